// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeInspection_h
#define segtreeInspection_h

#include "segtreeReadOptions.h"

namespace itk::segtree
{
/** Returns the metadata of an image, tree or model as JSON, with the keys of docs/command.md. */
std::string
InspectFile(const Path & path, const ReadOptions & options);

/** Converts the result of InspectFile to indented "key: value" lines. */
std::string
FormatInspection(const std::string & json);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTreeFile_h
#define segtreeTreeFile_h

#include "segtreeStagedFile.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Writes the HDF5 tree file that docs/formats.md describes. The caller commits `file`. */
void
WriteTree(const Tree & tree, const StagedFile & file, const Execution & execution);

/** Throws, citing `path` and the cause, unless the file holds a complete and valid tree. */
Tree
ReadTree(const std::filesystem::path & path);

/** Reads only the geometry, without the datasets. */
Geometry
ReadTreeGeometry(const std::filesystem::path & path);
} // namespace itk::segtree

#endif

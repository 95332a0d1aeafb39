// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeEmbeddedFiles_h
#define segtreeEmbeddedFiles_h

#include <map>
#include <string>
#include <string_view>

namespace itk::segtree
{
/** Returns the contents of the embedded models and networks, by file name. */
std::map<std::string, std::string_view>
GetEmbeddedFiles();
} // namespace itk::segtree

#endif

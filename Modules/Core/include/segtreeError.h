// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeError_h
#define segtreeError_h

#include <cstddef>
#include <string>

namespace itk::segtree
{

/** Throws an itk::ExceptionObject whose description is exactly `message`. */
[[noreturn]] void
ThrowError(const std::string & message);

/** Returns, for example, "1 region" or "2 regions". */
std::string
FormatCount(size_t count, const char * noun);

} // namespace itk::segtree

#endif

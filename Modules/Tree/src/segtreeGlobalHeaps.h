// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGlobalHeaps_h
#define segtreeGlobalHeaps_h

#include "itk_H5Cpp.h"

namespace itk::segtree
{
/** Throws if a global heap of `file` is corrupt. Call it before reading a variable-length string: the heaps have no
 * checksum, and HDF5 can loop forever on a corrupt one. See "Global Heap" in the HDF5 file format specification. */
void
VerifyGlobalHeaps(const H5::H5File & file);
} // namespace itk::segtree

#endif

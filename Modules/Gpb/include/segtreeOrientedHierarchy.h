// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOrientedHierarchy_h
#define segtreeOrientedHierarchy_h

#include "segtreeTree.h"

namespace itk::segtree
{
/** Runs the oriented watershed and ComputeUltrametricContourTree on a 2D image with one component per orientation. */
Tree
ComputeOrientedHierarchy(const ImageView & oriented, const Mask & mask, const Execution & execution);
} // namespace itk::segtree

#endif

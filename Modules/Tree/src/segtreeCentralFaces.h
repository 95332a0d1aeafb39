// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCentralFaces_h
#define segtreeCentralFaces_h

#include "segtreeTree.h"

#include <cmath>

namespace itk::segtree
{
struct CentralFace
{
  uint32_t pixel{};
  uint32_t neighbor{};
  /** Proportional to the L1 distance from the centroid of the boundary. Infinite if the regions are not adjacent. */
  double distance{ HUGE_VAL };
};

/** Returns, for each of the first `mergeCount` merges, the face nearest to the centroid of the boundary it removes. */
Buffer<CentralFace>
FindCentralFaces(const Tree & tree, size_t mergeCount, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBoykovJolly_h
#define segtreeBoykovJolly_h

#include "segtreeBoundaryMap.h"
#include "segtreeTensor.h"

namespace itk::segtree
{
/** Returns 1 - exp(-d^2 / (2 sigma^2)) for each face, where d is the difference across the face of the channel mean of
 * `image`, a result of ComputeUnitIntensities.
 *
 * Y. Boykov and M.-P. Jolly, "Interactive Graph Cuts for Optimal Boundary and Region Segmentation of Objects in N-D
 * Images", ICCV 2001. */
BoundaryMap
ComputeBoykovJollyStrength(const Tensor & image, const Grid & grid, double sigma, const Execution & execution);
} // namespace itk::segtree

#endif

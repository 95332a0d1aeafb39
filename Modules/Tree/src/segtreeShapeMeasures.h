// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeShapeMeasures_h
#define segtreeShapeMeasures_h

#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** The shape of a region in physical units, as ITK's ShapeLabelMapFilter measures it. */
struct ShapeMeasures
{
  /** Crofton's estimate of the perimeter in 2D, or of the surface area in 3D. */
  double perimeter{};
  /** The perimeter of the disc or ball of equal size, divided by `perimeter`. */
  double roundness{};
  /** The diameter of that disc or ball. */
  double equivalentDiameter{};
  /** The axes of the ellipse or ellipsoid with the second moments of the pixel centres, longest first. */
  std::array<double, 3> axisLengths{};
  /** Whether a pixel is on the border of the image. */
  bool touchesBorder{};
};

/** Returns the measures of regions 1 to `regionCount`, none of which may be empty. `regionOfLabel` maps superpixel
 * labels to regions, or to 0 to omit them. */
std::vector<ShapeMeasures>
ComputeShapeMeasures(const Superpixels &           superpixels,
                     const std::vector<uint32_t> & regionOfLabel,
                     size_t                        regionCount,
                     const Execution &             execution);
} // namespace itk::segtree

#endif

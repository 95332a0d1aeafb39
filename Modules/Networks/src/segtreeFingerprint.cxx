// SPDX-License-Identifier: Apache-2.0
#include "segtreeFingerprint.h"
#include <cmath>

namespace itk::segtree
{
std::optional<double>
DetectCtWaterValue(const IntensitySample & sample)
{
  for (const double water : { 0.0, 1024.0 })
  {
    const auto countBetween = [&](double low, double high) {
      return std::ranges::count_if(sample.GetValues(),
                                   [=](double value) { return value > water + low && value < water + high; });
    };
    // Most of a body is soft tissue, and some of it is fat or air.
    if (sample.GetRange().low < water - 80 && 2 * countBetween(-150, 200) > countBetween(-500, HUGE_VAL))
    {
      return water;
    }
  }
  return std::nullopt;
}

bool
HasPhysicalSpacing(const Geometry & geometry)
{
  const bool isResolution =
    geometry.unit == "pixel" || (geometry.dimension == 2 && !geometry.located && geometry.unit.empty());
  return !isResolution && (geometry.spacing != Lengths{ 1, 1, 1 } || geometry.HasPlacement());
}
} // namespace itk::segtree

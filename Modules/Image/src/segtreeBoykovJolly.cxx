// SPDX-License-Identifier: Apache-2.0
#include "segtreeBoykovJolly.h"

#include "segtreePlanes.h"

#include <cmath>

namespace itk::segtree
{
BoundaryMap
ComputeBoykovJollyStrength(const Tensor & image, const Grid & grid, double sigma, const Execution & execution)
{
  const auto scale = static_cast<float>(1 / (std::sqrt(2.0) * sigma * static_cast<double>(image.channels)));
  const auto computeStrength = [&](size_t pixel, size_t neighbor) {
    float difference = 0;
    for (size_t channel = 0; channel < image.channels; ++channel)
    {
      difference += (image[channel][pixel] - image[channel][neighbor]) * scale;
    }
    return 1 - std::exp(-difference * difference);
  };

  Planes planes = MakeZeroPlanes(grid.axes + 1, grid.GetPixelCount());
  execution.ForEachRange(grid.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
        const float strength = computeStrength(pixel, neighbor);
        planes.front()[pixel] += strength / static_cast<float>(2 * grid.axes);
        if (neighbor < pixel)
        {
          planes[axis + 1][pixel] = strength;
        }
      });
    }
  });
  return BoundaryMap(std::move(planes));
}
} // namespace itk::segtree

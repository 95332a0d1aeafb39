// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTensor_h
#define segtreeTensor_h

#include "segtreeIntensityCurve.h"

#include <array>

namespace itk::segtree
{
/** A multi-channel float image in planar (channel-first) order, as neural networks use it. */
struct Tensor
{
  using Size = std::array<size_t, 3>;

  Tensor() = default;

  /** The values are not initialised. */
  Tensor(const Size & extents, size_t channelCount)
    : size(extents)
    , channels(channelCount)
    , values(GetPixelCount() * channelCount)
  {}

  size_t
  GetPixelCount() const
  {
    return size[0] * size[1] * size[2];
  }

  float *
  operator[](size_t channel)
  {
    return values.data() + channel * GetPixelCount();
  }

  const float *
  operator[](size_t channel) const
  {
    return values.data() + channel * GetPixelCount();
  }

  Size          size{};
  size_t        channels{};
  Buffer<float> values;
};

/** Returns the distinct components of `image` on its Grid, mapped linearly to [0, 1] from `window`, or without one from
 * the range of each. RGB components have a common range. Pixels outside `mask` replicate the nearest pixel inside. */
Tensor
ComputeUnitIntensities(const ImageView &             image,
                       const Mask &                  mask,
                       const std::optional<Window> & window,
                       const Execution &             execution);

/** Resizes `image` by cubic interpolation, with antialiasing. Values are clamped to [0, 1]. */
Tensor
ResizeTensor(Tensor image, const Tensor::Size & size, const Execution & execution);
} // namespace itk::segtree

#endif

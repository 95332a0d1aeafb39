// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeWinograd_h
#define segtreeWinograd_h

#include "segtreeBuffer.h"

#include <array>

namespace itk::segtree
{
/** A convolution by the minimal filtering algorithm F(4x4, 3x3), with a quarter of the multiplications of the direct
 * sum: A. Lavin and S. Gray, "Fast Algorithms for Convolutional Neural Networks", CVPR 2016. A third axis is summed
 * directly.
 *
 * All feature maps have one layout: `width` channels for each grid point, and a margin of zeros of half the kernel. The
 * pointers address the first interior point. */
struct WinogradConvolution
{
  static constexpr size_t TileExtent = 4;
  static constexpr size_t WidthMultiple = 16;

  struct Axis
  {
    size_t extent;
    /** 3 for the first two axes, and 1 or 3 for the last. */
    size_t kernelExtent;
    /** The distances between neighbours in the feature maps and in the weights, in floats. */
    ptrdiff_t mapStride;
    ptrdiff_t weightStride;
  };

  std::array<Axis, 3> axes;
  size_t              width;

  const float * input{};
  /** For each tap, a matrix with a row for each input channel. */
  const float * weights{};
  float *       output{};
  /** As in Gemm. */
  const float * addend{};
  const float * biases{};
  bool          appliesRelu{ false };
  const float * mask{};

  /** For backpropagation, where `input` is dLoss/dOutput of a forward convolution, `weights` are its flipped and
   * transposed weights, and `mask` is its input. If not null, it receives dLoss/dWeights of that convolution, and is
   * addressed like `weights`. */
  float * weightGradient{};

  /** `workspace` grows as needed. */
  void
  Compute(Buffer<float> & workspace) const;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeUNet_h
#define segtreeUNet_h

#include "segtreeBuffer.h"
#include "segtreeMultilayerPerceptron.h"
#include "segtreeRandom.h"

#include <array>

namespace itk::segtree
{
/** A small residual U-Net for 2D and 3D (Ronneberger, Fischer and Brox, MICCAI 2015), which trains on a CPU within a
 * minute. docs/formats.md lists its layers. A block is a table with a row for each pixel, x fastest. */
struct UNet
{
  using Size = std::array<size_t, 3>;

  enum class Algorithm : uint8_t
  {
    /** Sums the products in the order of the weights. */
    Direct,
    /** Uses WinogradConvolution where it is faster. The results differ by rounding. */
    Winograd
  };

  struct Level
  {
    size_t width{};
    /** For each axis: the downsampling factor from the previous level (1 or 2), and the kernel extent (1 or 3). */
    Size stride{ 1, 1, 1 };
    Size kernel{ 1, 1, 1 };
  };

  size_t                                   inputs{};
  size_t                                   outputs{};
  std::vector<Level>                       levels;
  std::vector<MultilayerPerceptron::Layer> layers;
  /** The first layer reads this many last inputs only at the centre of its kernel. Their other weights are 0. */
  size_t pointwiseInputCount{};

  /** Returns whether the first layer uses the weights in `row`, one for each input of each tap. */
  bool
  IsFirstLayerRowUsed(size_t row) const
  {
    const Size & kernel = levels.front().kernel;
    return row % inputs < inputs - pointwiseInputCount || row / inputs == kernel[0] * kernel[1] * kernel[2] / 2;
  }

  /** Creates the layers, with random weights. */
  void
  Initialize(Random & random);

  /** Returns whether the number and the sizes of `layers` match `levels`. */
  bool
  HasValidLayers() const;

  /** The extents of a block must be multiples of these. */
  Size
  GetSizeMultiple() const;

  /** Returns the logits of each pixel. */
  Table<float>
  Predict(const Table<float> & block, const Size & size, Algorithm algorithm = Algorithm::Direct) const;
};

/** Converts one pixel's logits in place: by the logistic function before `firstClass`, and by softmax from there on. */
void
ConvertLogitsToProbabilities(float * outputs, size_t firstClass, size_t count);

} // namespace itk::segtree

#endif

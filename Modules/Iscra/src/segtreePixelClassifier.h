// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelClassifier_h
#define segtreePixelClassifier_h

#include "segtreeMultilayerPerceptron.h"
#include "segtreePlanes.h"

namespace itk::segtree
{
/** Predicts the probability of each geometric context class, such as sky, at each pixel of a 2D or 3D image.
 *
 * Features are computed on a coarse grid of blocks: the mean of each channel and of its absolute derivative along each
 * axis, box-filtered at several scales. */
struct PixelClassifier
{
  /** The edge length of a block, in units of the finest spacing. Probabilities are interpolated between blocks. */
  unsigned int cellSize{ 1 };
  /** Whether the normalised position of a block is a feature. */
  bool                 usesPosition{ false };
  MultilayerPerceptron network;

  /** Returns a plane for each class. Throws if the channel count or the dimension differs from that in training. */
  Planes
  Classify(const Planes & channels, const Grid & grid, const Execution & execution) const;

  /** Training samples: a row of `width` features and a class for each. */
  struct Examples
  {
    size_t               width{};
    std::vector<float>   features;
    std::vector<uint8_t> classes;
  };

  /** Draws up to `count` labelled blocks. `labels` holds the class of each pixel, from 1, or 0 if it is unknown. */
  Examples
  Sample(const Planes & channels, const Grid & grid, const uint8_t * labels, size_t count) const;

  /** Throws unless `images` contain at least two classes. */
  void
  Train(const std::vector<Examples> & images, const Execution & execution);
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelNetwork_h
#define segtreePixelNetwork_h

#include "segtreeAtlas.h"
#include "segtreeBoundaryMap.h"
#include "segtreeChannels.h"
#include "segtreePadding.h"
#include "segtreePlanes.h"
#include "segtreeProbabilityRows.h"
#include "segtreeUNet.h"

#include <utility>

namespace itk::segtree
{
/** Probabilities for each pixel of an image. */
struct PixelPredictions
{
  /** The probability that the pixel lies on a boundary. */
  Plane boundary;
  /** The probability that the previous pixel along the last axis is in another region. May be empty. */
  Plane across;
  /** One row for each pixel. The class count may be 0. */
  ProbabilityRows classes;

  /** Stores one row of a network's probabilities, which it clamps to at most 1. */
  void
  SetPixel(size_t pixel, float * outputs);

  /** Moves `boundary` and `across` into a boundary map. */
  BoundaryMap
  TakeBoundaries(const Grid & grid);
};

/** A normalised image, as a PixelNetwork takes it. */
struct NetworkInput
{
  const ImageView &   image;
  const Channels &    channels;
  const FieldOfView & fieldOfView;
  /** A crop of a training case may be far outside the fingerprint, but gets no warning. */
  bool isTrainingCase{ false };
};

/** The pixel classifier that training fits to raw images. It predicts boundaries, and classes if the truth has any. */
struct PixelNetwork
{
  static constexpr size_t MaximumClassCount = 255;
  static constexpr size_t MaximumChannelCount = 125;

  /** The outputs are in the order of PixelPredictions. It has no layers before training. */
  UNet network;
  /** For thick slices: `boundary` is in-plane only, and there is an output for `across`. */
  bool bySlice{ false };
  /** The additional input channels. */
  enum class Position : uint8_t
  {
    None,
    /** The coordinates relative to the extent of the image, in format version 1. */
    Box,
    /** See Atlas::WriteInputs. */
    Atlas
  };
  Position position{ Position::None };
  /** The label of each class, in ascending order. */
  std::vector<int64_t> classes;
  /** The name of each class, which may be empty. */
  std::vector<std::string> classNames;
  /** The number of most probable classes that each pixel keeps, or 0 for all. See ProbabilityRows. */
  size_t keptClassCount{};
  /** The median spacing of the training images, in their unit and in the order of NetworkFrame. */
  std::array<double, 3> spacing{ 1, 1, 1 };
  /** Scales the number of training steps. */
  double effort{ 1 };
  /** If unset, as in format version 1, images are neither resampled nor cropped. */
  std::optional<Fingerprint> fingerprint;
  /** It has structures if there is a fingerprint and IsAnatomical() is true. */
  Atlas atlas;
  /** Set if the two classes are the background and the foreground of objects. In pixels of `spacing`. */
  std::optional<double> minimumObjectSize;

  /** Whether the classes are structures with an orientation, so that images are reoriented to physical axes. */
  bool
  IsAnatomical() const
  {
    return fingerprint ? !classes.empty() && !minimumObjectSize : position == Position::Box;
  }

  /** Mirroring is not used with several foreground classes, whose identity may depend on the side (left or right). */
  bool
  UsesMirroring() const
  {
    return classes.size() <= 2;
  }

  size_t
  GetPositionInputCount() const
  {
    return std::array<size_t, 3>{ 0, 3, Atlas::InputCount }[std::to_underlying(position)];
  }

  size_t
  GetFirstClassOutput() const
  {
    return bySlice ? 2 : 1;
  }

  /** The values are not initialised. */
  PixelPredictions
  AllocatePredictions(size_t pixelCount) const;

  /** If UsesMirroring(), averages the logits of `block` with those of its flipped copy. */
  Table<float>
  ComputeLogits(const Table<float> & block, const Tensor::Size & size) const;

  /** Throws unless the image has as many channels as the training images. */
  PixelPredictions
  Predict(const NetworkInput & input, const Execution & execution) const;
};
} // namespace itk::segtree

#endif

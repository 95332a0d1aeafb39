// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAtlas_h
#define segtreeAtlas_h

#include "segtreeFingerprint.h"
#include "segtreeProbabilityRows.h"
#include "segtreeTensor.h"

namespace itk::segtree
{
/** The position and size of the pixels of one class. */
struct Structure
{
  /** The median coordinate along each axis, in pixels. */
  Lengths position{};
  /** 0 if the class is absent. */
  double pixelCount{};
  /** Whether nearly all of it is one connected component. */
  bool isConnected{};
};

/** Returns a Structure for each class of `classes`, the class index of each pixel. Indices from `classCount` on are
 * skipped. */
std::vector<Structure>
MeasureStructures(const Buffer<uint8_t> & classes, const Tensor::Size & size, size_t classCount);

/** The mean layout of the structures in the training cases, on the network's grid.
 *
 * It gives a network the position of each pixel in the body, independent of the field of view: a first pass without
 * positions finds some structures, their layout gives the origin of the atlas, and a second pass gets the coordinates
 * from that origin. */
struct Atlas
{
  /** One for each class. That of the background has no pixels. */
  std::vector<Structure> structures;
  /** The length, in pixels along each axis, of a unit of the network's coordinate inputs. */
  Lengths scale{ 1, 1, 1 };

  /** Returns the robust mean offset of the structures in `found` from those of the atlas, if any is in both. */
  std::optional<Lengths>
  EstimateOrigin(const std::vector<Structure> & found) const;

  /** The inputs of a network for an offset from the origin: three coordinates, and a flag for an unknown origin. */
  static constexpr size_t InputCount = 4;
  void
  WriteInputs(const std::optional<Lengths> & offset, float * inputs) const
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      inputs[axis] = offset ? std::clamp(static_cast<float>((*offset)[axis] / scale[axis]), -5.0F, 5.0F) : 0;
    }
    inputs[3] = offset ? 0 : 1;
  }

  /** For each structure that is connected in the atlas, removes the components that are much smaller than its largest
   * from `probabilities`. */
  void
  RemoveFragments(ProbabilityRows & probabilities, const Tensor::Size & size, const Execution & execution) const;
};

/** Returns the index of the most probable class of each of the first `rowCount` rows. */
Buffer<uint8_t>
FindMostProbableClasses(const ProbabilityRows & probabilities, size_t rowCount, const Execution & execution);
} // namespace itk::segtree

#endif

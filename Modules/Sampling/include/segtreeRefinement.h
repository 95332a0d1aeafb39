// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRefinement_h
#define segtreeRefinement_h

#include "segtreeBuffer.h"
#include "segtreeMask.h"

#include <optional>

namespace itk::segtree
{
/** The common refinement of label images. An atom is a maximal set of pixels with equal labels in every image. */
struct Refinement
{
  /** The region index of the ignore label. */
  static constexpr uint32_t Unknown = UINT32_MAX;

  Refinement(const std::vector<ImageView> & images, const Mask & mask, std::optional<uint64_t> ignore);

  /** The atom of each pixel, from 1 to `count`, or 0 outside the mask. */
  Buffer<uint32_t> atoms;
  uint32_t         count{};
  /** A row for each atom, with its zero-based region index in each image. Row 0 is all Unknown. */
  Table<uint32_t> regions;
};
} // namespace itk::segtree

#endif

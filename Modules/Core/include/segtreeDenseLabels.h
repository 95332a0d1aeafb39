// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDenseLabels_h
#define segtreeDenseLabels_h

#include "segtreeMask.h"

#include <optional>

namespace itk::segtree
{
/** User-supplied label ids. Signed ids are stored in two's complement. */
struct LabelIds
{
  std::vector<uint64_t> values;
  bool                  isSigned{ false };

  /** Returns the index of `id` in `values`, if it is present. */
  std::optional<uint32_t>
  Find(int64_t id) const;

  std::vector<int64_t>
  GetSignedValues() const;
};

/** A label image renumbered consecutively, in the raster order of each label's first pixel. */
struct DenseLabels
{
  /** 0 outside the mask; label k corresponds to ids.values[k - 1]. */
  Buffer<uint32_t> labels;
  LabelIds         ids;
};

/** Reads a label image of any integer, floating-point or colour type. Throws if a value is not an integer. */
DenseLabels
ReadLabels(const ImageView & image, const Mask & mask);
} // namespace itk::segtree

#endif

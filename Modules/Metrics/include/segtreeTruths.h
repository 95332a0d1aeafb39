// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTruths_h
#define segtreeTruths_h

#include "segtreeMask.h"

#include <optional>

namespace itk::segtree
{
/** The ground truth of one case: the annotators' label images, a mask and an ignore label. */
struct Truths
{
  /** `maskImage` may be empty. Throws unless `truths` holds at least one label image and all images share a grid. */
  Truths(std::vector<ImageView> truths,
         const ImageView &      maskImage,
         std::optional<int64_t> ignoreLabel,
         const Execution &      execution);

  /** One label image for each annotator. */
  std::vector<ImageView> images;
  /** Pixels outside the mask are excluded. */
  Mask mask;
  /** Pixels with this label in a truth are excluded. For unsigned 64-bit labels, -1 denotes the maximum value. */
  std::optional<uint64_t> ignore;

  /** Returns the geometry that defines distances. It is the truth's, unless the truth has no physical geometry and
   * `result` has one, or is 3D, or has a spacing unit. */
  Geometry
  GetCommonGeometry(const Geometry & result) const
  {
    const Geometry & truth = images.front().geometry;
    const bool       isUncalibrated2D = !result.located && result.dimension == 2 && result.unit.empty();
    return truth.located || isUncalibrated2D ? truth : result;
  }

  /** Throws unless each truth has the grid of `result`. */
  void
  Verify(const Geometry & result, const std::string & resultName) const;
};

/** Reports that all pixels of `truth` are masked or ignored. */
[[noreturn]] void
ThrowNoLabeledPixels(const ImageView & truth);
} // namespace itk::segtree

#endif

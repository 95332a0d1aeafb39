// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAnnotation_h
#define segtreeAnnotation_h

#include "segtreeOverlapTable.h"
#include "segtreeSuperpixels.h"
#include "segtreeTruths.h"

namespace itk::segtree
{
/** The overlaps of a result with one annotator's truth. Truth regions are numbered by their first pixel. */
struct Annotation
{
  OverlapTable table;
  /** The truth region with the label 0, which achievable Dice excludes. */
  std::optional<uint32_t> background;
};

/** Computes the overlaps of `labels` with each truth. The label 0 is result region 0. Throws if all pixels of a truth
 * are masked or ignored. */
std::vector<Annotation>
ComputeAnnotations(const ImageView & labels, const Truths & truths, const Execution & execution);

/** Superpixel i is result region i - 1. Pixels without a superpixel form region `superpixels.count`. */
std::vector<Annotation>
ComputeAnnotations(const Superpixels & superpixels, const Truths & truths, const Execution & execution);
} // namespace itk::segtree

#endif

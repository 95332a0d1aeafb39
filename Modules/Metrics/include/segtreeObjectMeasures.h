// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeObjectMeasures_h
#define segtreeObjectMeasures_h

#include "segtreeAnnotation.h"
#include "segtreeCut.h"
#include "segtreeScores.h"

/** Detection measures for label images with 0 for the background and one label per object. See docs/measures.md. */
namespace itk::segtree
{
/** The IoU thresholds are 0.5, 0.55, ..., 0.95. */
constexpr size_t IouThresholdCount = 10;

/** The result of matching objects one-to-one. Sums of counts pool annotators or cases. */
struct ObjectCounts
{
  double result{};
  double truth{};
  /** For each IoU threshold, the number of matches whose IoU is at least that. */
  std::array<double, IouThresholdCount> matches{};
  /** The sum of the IoU over all matches. */
  double iouSum{};

  void
  Add(const ObjectCounts & other, double weight = 1);

  ObjectCounts &
  operator+=(const ObjectCounts & other)
  {
    Add(other);
    return *this;
  }

  /** `threshold` is an index into `matches`. Returns NaN if neither result nor truth has an object. */
  double
  GetF1(size_t threshold = 0) const;
};

/** Matches the regions of `table`, other than the two backgrounds, at an IoU of at least 0.5. */
ObjectCounts
CountObjectMatches(const OverlapTable &    table,
                   std::optional<uint32_t> resultBackground,
                   std::optional<uint32_t> truthBackground);

/** Returns the mean counts over the annotators. */
ObjectCounts
CountObjectMatches(const ImageView & result, const Truths & truths, const Execution & execution);

/** As above, for `objects` of the superpixels that `annotations` describe. */
ObjectCounts
CountObjectMatches(const std::vector<Annotation> & annotations, const Partition & objects);

/** Returns the measures of the pooled counts, and the curve "by_iou". Several cases add their mean and spread. */
Scores
SummarizeObjects(const std::vector<ObjectCounts> & cases);
} // namespace itk::segtree

#endif

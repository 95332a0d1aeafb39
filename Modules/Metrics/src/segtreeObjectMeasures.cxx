// SPDX-License-Identifier: Apache-2.0
#include "segtreeObjectMeasures.h"

#include "segtreeOverlapMerging.h"
#include "segtreeSpread.h"

#include <ranges>
#include <span>

namespace itk::segtree
{
namespace
{
/** Threshold k is (IouThresholdCount + k) / IouDenominator, which allows an exact comparison in integers. */
constexpr uint64_t IouDenominator = 2 * IouThresholdCount;

double
DivideIfDefined(double numerator, double denominator)
{
  return denominator > 0 ? numerator / denominator : NAN;
}

NamedValues
ListValuesAtThreshold(const ObjectCounts & counts, size_t threshold)
{
  const double matches = counts.matches[threshold];
  // As for boundaries, an empty result has precision 0 if the truth has an object.
  return { { "object_f1", counts.GetF1(threshold) },
           { "object_precision", DivideIfDefined(matches, counts.result > 0 ? counts.result : counts.truth) },
           { "object_recall", DivideIfDefined(matches, counts.truth) },
           { "object_ap", DivideIfDefined(matches, counts.result + counts.truth - matches) } };
}

NamedValues
ListObjectMeasures(const ObjectCounts & counts)
{
  RunningMean averagePrecision;
  for (size_t threshold = 0; threshold < IouThresholdCount; ++threshold)
  {
    averagePrecision.Add(GetByKey(ListValuesAtThreshold(counts, threshold), "object_ap"));
  }
  NamedValues values = ListValuesAtThreshold(counts, 0);
  values.back().first = "object_ap_50";
  values.emplace_back("object_ap", averagePrecision.GetValue());
  values.emplace_back("panoptic_quality", DivideIfDefined(2 * counts.iouSum, counts.result + counts.truth));
  values.emplace_back("segmentation_quality", DivideIfDefined(counts.iouSum, counts.matches.front()));
  return values;
}

Curve
MakeIouCurve(const ObjectCounts & pooled, const std::vector<ObjectCounts> & cases)
{
  Curve curve;
  for (size_t threshold = 0; threshold < IouThresholdCount; ++threshold)
  {
    NamedValues row{ { "iou", static_cast<double>(IouThresholdCount + threshold) / IouDenominator } };
    row.append_range(ListValuesAtThreshold(pooled, threshold));
    if (cases.size() > 1)
    {
      std::vector<NamedValues> byCase(cases.size());
      std::ranges::transform(
        cases, byCase.begin(), [&](const ObjectCounts & counts) { return ListValuesAtThreshold(counts, threshold); });
      row.append_range(ComputeSpread(byCase, { "object_f1", "object_ap" }));
    }
    curve.resize(row.size());
    for (size_t column = 0; column < row.size(); ++column)
    {
      curve[column].first = row[column].first;
      curve[column].second.push_back(row[column].second);
    }
  }
  return curve;
}
} // namespace

void
ObjectCounts::Add(const ObjectCounts & other, double weight)
{
  result += weight * other.result;
  truth += weight * other.truth;
  iouSum += weight * other.iouSum;
  for (size_t threshold = 0; threshold < IouThresholdCount; ++threshold)
  {
    matches[threshold] += weight * other.matches[threshold];
  }
}

double
ObjectCounts::GetF1(size_t threshold) const
{
  return DivideIfDefined(2 * matches[threshold], result + truth);
}

ObjectCounts
CountObjectMatches(const OverlapTable &    table,
                   std::optional<uint32_t> resultBackground,
                   std::optional<uint32_t> truthBackground)
{
  const std::vector<uint64_t> & truthSizes = table.GetTruthSizes();
  ObjectCounts                  counts;
  for (uint32_t truth = 0; truth < truthSizes.size(); ++truth)
  {
    counts.truth += truthSizes[truth] > 0 && truth != truthBackground ? 1 : 0;
  }
  // An object has two candidates only if they are its exact halves, which have no other. Greedy matching is optimal.
  std::vector<bool> isMatched(truthSizes.size());
  table.ForEachResultRegion([&](const Overlap * first, const Overlap * last) {
    if (first->result == resultBackground)
    {
      return;
    }
    ++counts.result;
    const uint64_t size = SumPixelCounts(first, last);
    for (const Overlap & overlap : std::span(first, last))
    {
      const uint64_t unionSize = size + truthSizes[overlap.truth] - overlap.pixelCount;
      if (overlap.truth != truthBackground && 2 * overlap.pixelCount >= unionSize && !isMatched[overlap.truth])
      {
        isMatched[overlap.truth] = true;
        counts.iouSum += static_cast<double>(overlap.pixelCount) / static_cast<double>(unionSize);
        for (size_t threshold = 0; threshold < IouThresholdCount; ++threshold)
        {
          const bool isMatch = IouDenominator * overlap.pixelCount >= (IouThresholdCount + threshold) * unionSize;
          counts.matches[threshold] += isMatch ? 1 : 0;
        }
        return;
      }
    }
  });
  return counts;
}

ObjectCounts
CountObjectMatches(const ImageView & result, const Truths & truths, const Execution & execution)
{
  ObjectCounts mean;
  for (const Annotation & annotation : ComputeAnnotations(result, truths, execution))
  {
    mean.Add(CountObjectMatches(annotation.table, 0, annotation.background),
             1 / static_cast<double>(truths.images.size()));
  }
  return mean;
}

ObjectCounts
CountObjectMatches(const std::vector<Annotation> & annotations, const Partition & objects)
{
  ObjectCounts mean;
  for (const Annotation & annotation : annotations)
  {
    mean.Add(CountObjectMatches(MergeByPartition(annotation.table, objects), 0, annotation.background),
             1 / static_cast<double>(annotations.size()));
  }
  return mean;
}

Scores
SummarizeObjects(const std::vector<ObjectCounts> & cases)
{
  ObjectCounts             pooled;
  std::vector<NamedValues> byCase;
  for (const ObjectCounts & counts : cases)
  {
    pooled += counts;
    byCase.push_back(ListObjectMeasures(counts));
  }
  NamedValues values = ListObjectMeasures(pooled);
  const auto  keys = std::ranges::to<std::vector>(std::views::keys(values));
  values.append_range(NamedValues{
    { "objects", pooled.result }, { "true_objects", pooled.truth }, { "matched_objects", pooled.matches.front() } });
  if (cases.size() > 1)
  {
    values.emplace_back("cases", cases.size());
    values.append_range(ComputeSpread(byCase, keys));
  }
  return { values, {}, { { "by_iou", MakeIouCurve(pooled, cases) } } };
}
} // namespace itk::segtree

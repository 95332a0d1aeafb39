// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionMeasures.h"

#include "segtreeDisjointSets.h"
#include "segtreeOverlapMerging.h"

#include <map>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Sums over the regions of a partition, as doubles because the pair count of a large volume overflows 64 bits. */
struct PartitionSums
{
  double pairs{};
  /** The sum of n log2 n over the region sizes n. */
  double information{};

  void
  Add(uint64_t pixelCount)
  {
    static const auto smallLogs = [] {
      std::array<double, 1024> logs{};
      for (size_t count = 1; count < logs.size(); ++count)
      {
        logs[count] = std::log2(static_cast<double>(count));
      }
      return logs;
    }();
    const auto count = static_cast<double>(pixelCount);
    pairs += count * (count - 1) / 2;
    information += count * (pixelCount < smallLogs.size() ? smallLogs[pixelCount] : std::log2(count));
  }
};

/** The statistics of one truth region against the result. */
struct TruthMatch
{
  double bestOverlap{};
  /** Over the result regions in which it is the majority: their total size, and their overlap with it. */
  double assignedSize{};
  double correct{};
};

/** Returns 1, the perfect score, if `denominator` is 0. */
double
ComputePairRatio(double numerator, double denominator)
{
  return denominator > 0 ? numerator / denominator : 1;
}

void
SetPairMeasures(double truth, double result, double joint, Measures & measures)
{
  const double pairCount = measures.pixelCount * (measures.pixelCount - 1) / 2;
  const double discordant = (truth - joint) + (result - joint);
  const double expectedDiscordant =
    pairCount > 0 ? (truth * (pairCount - result) + result * (pairCount - truth)) / pairCount : 0;
  measures.pri = ComputePairRatio(pairCount - discordant, pairCount);
  measures.adjustedRandIndex = ComputePairRatio(expectedDiscordant - discordant, expectedDiscordant);
  measures.randPrecision = ComputePairRatio(joint, result);
  measures.randRecall = ComputePairRatio(joint, truth);
  measures.adaptedRandError = 1 - ComputePairRatio(2 * joint, truth + result);
}

void
SetEntropyMeasures(double truth, double result, double joint, Measures & measures)
{
  const double pixelCount = measures.pixelCount;
  measures.voiSplit = std::max(truth - joint, 0.0) / pixelCount;
  measures.voiMerge = std::max(result - joint, 0.0) / pixelCount;
  measures.voi = measures.voiSplit + measures.voiMerge;
  measures.normalizedVoi = measures.voi > 0 ? measures.voi / (std::log2(pixelCount) - joint / pixelCount) : 0;
}

/** Also raises each truth region's entry in `bestOverlaps` to its maximum intersection over union. */
Measures
MeasureAnnotation(const Annotation & annotation, std::vector<double> & bestOverlaps)
{
  const std::vector<uint64_t> & truthSizes = annotation.table.GetTruthSizes();
  std::vector<TruthMatch>       matches(truthSizes.size());
  PartitionSums                 joint;
  PartitionSums                 result;
  uint64_t                      pixelCount = 0;
  uint64_t                      leakedCount = 0;
  size_t                        regionCount = 0;
  annotation.table.ForEachResultRegion([&](const Overlap * first, const Overlap * last) {
    const uint64_t size = SumPixelCounts(first, last);
    result.Add(size);
    std::for_each(first, last, [&](const Overlap & overlap) {
      joint.Add(overlap.pixelCount);
      leakedCount += std::min(overlap.pixelCount, size - overlap.pixelCount);
      const auto unionSize = static_cast<double>(size + truthSizes[overlap.truth] - overlap.pixelCount);
      double &   best = matches[overlap.truth].bestOverlap;
      best = std::max(best, static_cast<double>(overlap.pixelCount) / unionSize);
    });
    const Overlap & majority = FindLargestOverlap(first, last);
    matches[majority.truth].assignedSize += static_cast<double>(size);
    matches[majority.truth].correct += static_cast<double>(majority.pixelCount);
    pixelCount += size;
    ++regionCount;
  });

  PartitionSums truth;
  double        covered = 0;
  double        correct = 0;
  double        dice = 0;
  double        structureCount = 0;
  bestOverlaps.resize(truthSizes.size());
  for (uint32_t region = 0; region < truthSizes.size(); ++region)
  {
    const auto size = static_cast<double>(truthSizes[region]);
    truth.Add(truthSizes[region]);
    covered += size * matches[region].bestOverlap;
    correct += matches[region].correct;
    bestOverlaps[region] = std::max(bestOverlaps[region], matches[region].bestOverlap);
    if (size > 0 && region != annotation.background)
    {
      dice += 2 * matches[region].correct / (matches[region].assignedSize + size);
      ++structureCount;
    }
  }

  Measures measures;
  measures.pixelCount = static_cast<double>(pixelCount);
  measures.regions = static_cast<double>(regionCount);
  measures.covering = covered / measures.pixelCount;
  measures.asa = correct / measures.pixelCount;
  measures.achievableDice = structureCount > 0 ? dice / structureCount : NAN;
  measures.undersegmentationError = static_cast<double>(leakedCount) / measures.pixelCount;
  SetPairMeasures(truth.pairs, result.pairs, joint.pairs, measures);
  // Equal partitions sum the same terms in different orders, which would give a rounding error instead of 0.
  const size_t entryCount = annotation.table.GetOverlaps().size();
  const size_t truthRegionCount = truthSizes.size() - std::ranges::count(truthSizes, 0);
  const double truthInformation = entryCount == truthRegionCount ? joint.information : truth.information;
  SetEntropyMeasures(truthInformation, result.information, joint.information, measures);
  return measures;
}

Measures
MeasureAnnotations(const std::vector<Annotation> & annotations, std::vector<std::vector<double>> & bestOverlaps)
{
  std::vector<Measures> measures;
  bestOverlaps.resize(annotations.size());
  for (size_t annotator = 0; annotator < annotations.size(); ++annotator)
  {
    measures.push_back(MeasureAnnotation(annotations[annotator], bestOverlaps[annotator]));
  }
  return PoolMeasures(measures);
}

/** Returns, after each number of merges, the number of pixels that have their region's majority label. */
std::vector<uint64_t>
CountMajorityPixels(const Tree & tree, const OverlapTable & table)
{
  const uint32_t        leafCount = tree.GetLeafCount();
  std::vector<uint64_t> majorities(size_t{ leafCount } + 1);
  std::vector<uint64_t> correct{ 0 };
  table.ForEachResultRegion([&](const Overlap * first, const Overlap * last) {
    correct.back() += majorities[first->result] = FindLargestOverlap(first, last).pixelCount;
  });
  // The pixels without a superpixel are not a node.
  majorities.pop_back();
  majorities.resize(leafCount + tree.merges.size());
  ForEachMergedOverlap(tree, table, [&](size_t merge, uint32_t /*truth*/, uint64_t pixelCount) {
    majorities[leafCount + merge] = std::max(majorities[leafCount + merge], pixelCount);
  });
  for (size_t merge = 0; merge < tree.merges.size(); ++merge)
  {
    const uint64_t first = majorities[tree.merges[merge][0]];
    const uint64_t second = majorities[tree.merges[merge][1]];
    uint64_t &     merged = majorities[leafCount + merge];
    merged = std::max({ merged, first, second });
    correct.push_back(correct.back() - first - second + merged);
  }
  return correct;
}
} // namespace

Measures
MeasureRegions(const std::vector<Annotation> & annotations)
{
  std::vector<std::vector<double>> bestOverlaps;
  return MeasureAnnotations(annotations, bestOverlaps);
}

CutMeasures
MeasureCuts(const Tree & tree, std::vector<Annotation> annotations, const std::vector<size_t> & mergeCounts)
{
  // A region is identified by its lowest superpixel index.
  std::vector<uint32_t> parents(size_t{ tree.GetLeafCount() } + 1);
  std::ranges::iota(parents, 0);
  std::vector<uint32_t> leafOfNode(parents.begin(), parents.end() - 1);

  std::map<size_t, Measures> measuresAfter;
  for (const size_t mergeCount : mergeCounts)
  {
    measuresAfter.try_emplace(mergeCount);
  }
  std::vector<std::vector<double>> bestOverlaps;
  std::vector<uint32_t>            removed;
  size_t                           row = 0;
  for (auto & [mergeCount, measures] : measuresAfter)
  {
    for (removed.clear(); row < mergeCount; ++row)
    {
      const auto [first, second] = std::minmax({ leafOfNode[tree.merges[row][0]], leafOfNode[tree.merges[row][1]] });
      parents[second] = first;
      leafOfNode.push_back(first);
      removed.push_back(second);
    }
    for (const uint32_t region : removed)
    {
      parents[region] = FindRoot(parents.data(), region);
    }
    for (Annotation & annotation : annotations)
    {
      annotation.table.MergeResultRegions(parents.data());
    }
    measures = MeasureAnnotations(annotations, bestOverlaps);
  }

  CutMeasures result;
  for (const size_t mergeCount : mergeCounts)
  {
    result.cuts.push_back(measuresAfter[mergeCount]);
  }
  for (size_t annotator = 0; annotator < bestOverlaps.size(); ++annotator)
  {
    const std::vector<uint64_t> & sizes = annotations[annotator].table.GetTruthSizes();
    result.bestCovering +=
      std::inner_product(sizes.begin(), sizes.end(), bestOverlaps[annotator].begin(), 0.0) / result.cuts[0].pixelCount;
  }
  return result;
}

std::vector<double>
ComputeAsaCurve(const Tree & tree, const std::vector<Annotation> & annotations)
{
  std::vector<double> asa(tree.merges.size() + 1);
  for (const Annotation & annotation : annotations)
  {
    const std::vector<uint64_t> & sizes = annotation.table.GetTruthSizes();
    const auto pixelCount = static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), uint64_t{}));
    const std::vector<uint64_t> correct = CountMajorityPixels(tree, annotation.table);
    for (size_t merges = 0; merges < asa.size(); ++merges)
    {
      asa[merges] += static_cast<double>(correct[merges]) / pixelCount / static_cast<double>(annotations.size());
    }
  }
  return asa;
}
} // namespace itk::segtree

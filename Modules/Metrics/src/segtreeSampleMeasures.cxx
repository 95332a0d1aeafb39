// SPDX-License-Identifier: Apache-2.0
#include "segtreeSampleMeasures.h"

#include "segtreeError.h"
#include "segtreeHellingerLoss.h"
#include "segtreeRegionMeasures.h"
#include "segtreeSampler.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** Returns the VOI between all pairs of `samples` (a region for each superpixel) and truths, in that order. */
Table<double>
ComputeVoiMatrix(const Agreement &                          agreement,
                 const std::vector<std::vector<uint32_t>> & samples,
                 const Execution &                          execution)
{
  const auto & histograms = agreement.GetHistograms();
  const auto & atomRegions = agreement.GetAtomRegions();
  const size_t count = samples.size() + atomRegions.GetWidth();
  const auto   getRegion = [&](size_t partition, size_t superpixel, uint32_t atom) {
    return partition < samples.size() ? samples[partition][superpixel] : atomRegions[atom][partition - samples.size()];
  };
  Table<double> distances(count, count);
  execution.ForEach(count, [&](size_t first) {
    distances[first][first] = 0;
    for (size_t second = 0; second < first; ++second)
    {
      std::vector<Overlap> overlaps;
      for (size_t label = 0; label < histograms.size(); ++label)
      {
        for (const auto [atom, pixelCount] : histograms[label])
        {
          const Overlap overlap{ getRegion(first, label, atom), getRegion(second, label, atom), pixelCount };
          if (overlap.result != Refinement::Unknown && overlap.truth != Refinement::Unknown)
          {
            overlaps.push_back(overlap);
          }
        }
      }
      const std::vector<Annotation> annotations{ { OverlapTable(overlaps), std::nullopt } };
      distances[first][second] = distances[second][first] = overlaps.empty() ? 0 : MeasureRegions(annotations).voi;
    }
  });
  return distances;
}

/** Computes all measures except the Hellinger loss. */
SampleMeasures
MeasureDistances(const Agreement &                          agreement,
                 const std::vector<std::vector<uint32_t>> & samples,
                 const Execution &                          execution)
{
  using Range = std::pair<size_t, size_t>;
  const Table<double> distances = ComputeVoiMatrix(agreement, samples, execution);
  const auto          averageRows = [&](const Range & rows, const auto & reduceRow) {
    double sum = 0;
    for (size_t row = rows.first; row < rows.second; ++row)
    {
      sum += reduceRow(distances[row]);
    }
    return sum / static_cast<double>(rows.second - rows.first);
  };
  const auto computeMean = [&](const Range & rows, const Range & columns) {
    const auto sumRow = [&](const double * row) {
      return std::accumulate(row + columns.first, row + columns.second, 0.0);
    };
    return averageRows(rows, sumRow) / static_cast<double>(columns.second - columns.first);
  };
  const auto computeMeanMinimum = [&](const Range & rows, const Range & columns) {
    return averageRows(
      rows, [&](const double * row) { return *std::min_element(row + columns.first, row + columns.second); });
  };

  const Range    drawn{ 0, samples.size() };
  const Range    truths{ samples.size(), distances.GetWidth() };
  SampleMeasures measures;
  measures.annotatorDiversity = computeMean(truths, truths);
  if (!samples.empty())
  {
    measures.sampleDiversity = computeMean(drawn, drawn);
    measures.energyDistance = 2 * computeMean(drawn, truths) - measures.sampleDiversity - measures.annotatorDiversity;
    measures.bestMatchPerSample = computeMeanMinimum(drawn, truths);
    measures.bestMatchPerAnnotator = computeMeanMinimum(truths, drawn);
  }
  return measures;
}

/** Equation 5, where the marginal of a pixel pair is the fraction of the samples that join it. */
double
ComputeSampleHellingerLoss(const Agreement & agreement, const Table<uint32_t> & regions, const Execution & execution)
{
  const auto &               histograms = agreement.GetHistograms();
  const auto                 samples = static_cast<double>(regions.GetWidth());
  std::vector<TreeAgreement> parts(histograms.size());
  execution.ForEach(histograms.size(), [&](size_t first) {
    // Entry k holds the pixel pairs that exactly k samples join.
    std::vector<PairSums> & byVotes = parts[first].merges;
    byVotes.resize(regions.GetWidth() + 1);
    parts[first].withinLeaves = agreement.SumPairsWithin(histograms[first]);
    for (size_t second = 0; second < first; ++second)
    {
      const size_t votes = std::transform_reduce(
        regions[first], regions[first + 1], regions[second], size_t{}, std::plus<>(), std::equal_to<>());
      byVotes[votes].Add(agreement.SumPairsBetween(histograms[first], histograms[second]));
    }
  });

  TreeAgreement       total{ {}, std::vector<PairSums>(regions.GetWidth() + 1), {} };
  std::vector<double> marginals;
  for (size_t votes = 0; votes < total.merges.size(); ++votes)
  {
    marginals.push_back(static_cast<double>(votes) / samples);
    std::ranges::for_each(parts, [&](const TreeAgreement & part) { total.merges[votes].Add(part.merges[votes]); });
  }
  std::ranges::for_each(parts, [&](const TreeAgreement & part) { total.withinLeaves.Add(part.withinLeaves); });
  return ComputeHellingerLoss(total, marginals);
}

Agreement
MakeAgreement(const Buffer<uint32_t> & superpixels, uint32_t count, const Truths & truths)
{
  Agreement agreement(superpixels, count, Refinement(truths.images, truths.mask, truths.ignore));
  if (std::ranges::all_of(agreement.GetHistograms(), std::ranges::empty))
  {
    ThrowNoLabeledPixels(truths.images.front());
  }
  return agreement;
}

/** Bins the merges by boundary probability. `joined` is the part of a merge's `weight` that the annotators join. */
template <typename TSums>
Calibration
ComputeCalibration(const std::vector<double> & marginals,
                   const std::vector<TSums> &  merges,
                   double TSums::* weight,
                   double TSums::* joined)
{
  Calibration  bins{};
  const double total = std::ranges::fold_left(std::views::transform(merges, weight), 0.0, std::plus<>());
  for (size_t row = 0; row < marginals.size() && total > 0; ++row)
  {
    const double probability = 1 - marginals[row];
    auto & [fraction, predicted, observed] =
      bins[std::min(static_cast<size_t>(probability * bins.size()), bins.size() - 1)];
    fraction += merges[row].*weight / total;
    predicted += merges[row].*weight * probability / total;
    observed += (merges[row].*weight - merges[row].*joined) / total;
  }
  return bins;
}
} // namespace

NamedValues
ListValues(const SampleMeasures & measures)
{
  return { { "hellinger", measures.hellinger },
           { "energy_distance", measures.energyDistance },
           { "best_match_per_sample", measures.bestMatchPerSample },
           { "best_match_per_annotator", measures.bestMatchPerAnnotator },
           { "sample_diversity", measures.sampleDiversity },
           { "annotator_diversity", measures.annotatorDiversity } };
}

SampleMeasures
MeasureSamples(const std::vector<ImageView> & samples, const Truths & truths, const Execution & execution)
{
  if (samples.empty())
  {
    ThrowError("there are no samples; expected at least one label image");
  }
  for (const ImageView & sample : samples)
  {
    truths.Verify(sample.geometry, sample.name);
  }
  const Refinement refinement(samples, truths.mask, std::nullopt);
  const Agreement  agreement = MakeAgreement(refinement.atoms, refinement.count, truths);

  std::vector<std::vector<uint32_t>> regions(samples.size());
  for (size_t sample = 0; sample < samples.size(); ++sample)
  {
    for (size_t atom = 0; atom <= refinement.count; ++atom)
    {
      regions[sample].push_back(refinement.regions[atom][sample]);
    }
  }
  SampleMeasures measures = MeasureDistances(agreement, regions, execution.WithProgressRange(0, 0.3));
  measures.hellinger = ComputeSampleHellingerLoss(agreement, refinement.regions, execution.WithProgressRange(0.3, 1));
  return measures;
}

SamplerScores
ScoreSampler(const Tree &                                   tree,
             const Truths &                                 truths,
             size_t                                         count,
             const std::vector<std::pair<size_t, double>> & cuts,
             const Execution &                              execution)
{
  const Agreement     agreement = MakeAgreement(tree.superpixels->labels, tree.GetLeafCount(), truths);
  const TreeAgreement sums = agreement.SumPairsByMerge(tree);

  std::vector<std::vector<uint32_t>> samples;
  for (size_t number = 0; number < count && tree.sampling != Sampling::None; ++number)
  {
    samples.push_back(Sampler(tree).Draw(0, number).labels);
  }
  SamplerScores scores;
  scores.measures = MeasureDistances(agreement, samples, execution);
  scores.measures.hellinger = samples.empty() ? NAN : ComputeHellingerLoss(sums, tree.marginals);
  scores.oracleLoss = ComputeOracleLoss(sums);
  scores.pairCalibration = ComputeCalibration(tree.marginals, sums.merges, &PairSums::pairs, &PairSums::together);
  scores.boundaryCalibration = ComputeCalibration(
    tree.marginals, agreement.ComputeMergeEntropies(tree), &MergeEntropy::added, &MergeEntropy::withinTruth);
  for (const auto & [merges, voi] : cuts)
  {
    std::vector<double> marginals(tree.merges.size());
    std::fill_n(marginals.begin(), merges, 1);
    scores.cutLosses.push_back(ComputeHellingerLoss(sums, marginals));
    scores.cutEnergyDistances.push_back(2 * voi - scores.measures.annotatorDiversity);
  }
  return scores;
}

void
SummarizeSamplers(const std::vector<SamplerScores> & cases, Scores & scores)
{
  const auto computeMean = [&cases](const auto & getValue) {
    const auto add = [&](double sum, const SamplerScores & sampler) { return sum + getValue(sampler); };
    return std::ranges::fold_left(cases, 0.0, add) / static_cast<double>(cases.size());
  };
  const auto findBestCutValue = [&](std::vector<double> SamplerScores::* values) {
    double best = HUGE_VAL;
    for (size_t cut = 0; cut < (cases.front().*values).size(); ++cut)
    {
      best = std::min(best, computeMean([&](const SamplerScores & sampler) { return (sampler.*values)[cut]; }));
    }
    return best;
  };

  for (const auto & entry : ListValues(SampleMeasures()))
  {
    const auto getValue = [&](const SamplerScores & sampler) {
      return GetByKey(ListValues(sampler.measures), entry.first);
    };
    scores.values.emplace_back(entry.first, computeMean(getValue));
  }
  scores.values.emplace_back("hellinger_hindsight", computeMean(std::mem_fn(&SamplerScores::oracleLoss)));
  scores.values.emplace_back("hellinger_best_cut", findBestCutValue(&SamplerScores::cutLosses));
  scores.values.emplace_back("energy_distance_best_cut", findBestCutValue(&SamplerScores::cutEnergyDistances));

  const auto makeCurve = [&](Calibration SamplerScores::* calibration) {
    Curve curve{ { "share", {} }, { "predicted", {} }, { "observed", {} } };
    for (size_t bin = 0; bin < Calibration().size(); ++bin)
    {
      for (size_t column = 0; column < curve.size(); ++column)
      {
        const double sum =
          computeMean([&](const SamplerScores & sampler) { return (sampler.*calibration)[bin][column]; });
        curve[column].second.push_back(column == 0 ? sum : sum / curve[0].second[bin]);
      }
    }
    return curve;
  };
  scores.curves.emplace_back("boundary_calibration", makeCurve(&SamplerScores::boundaryCalibration));
  scores.curves.emplace_back("pair_calibration", makeCurve(&SamplerScores::pairCalibration));
}
} // namespace itk::segtree

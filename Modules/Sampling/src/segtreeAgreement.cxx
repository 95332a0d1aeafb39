// SPDX-License-Identifier: Apache-2.0
#include "segtreeAgreement.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace itk::segtree
{
namespace
{
template <typename THistogram>
auto
FindBin(THistogram & histogram, uint32_t atom)
{
  return std::ranges::lower_bound(histogram, atom, {}, &Agreement::Bin::atom);
}

void
AddBin(const Agreement::Bin & bin, Agreement::Histogram & histogram)
{
  if (const auto position = FindBin(histogram, bin.atom); position != histogram.end() && position->atom == bin.atom)
  {
    position->pixelCount += bin.pixelCount;
  }
  else
  {
    histogram.insert(position, bin);
  }
}

double
CountHistogramPixels(const Agreement::Histogram & histogram)
{
  return std::ranges::fold_left(std::views::transform(histogram, &Agreement::Bin::pixelCount), 0U, std::plus<>());
}

/** Calls visit(row, smaller, larger) with the histograms of each merge's children, ordered by bin count. Returns a
 * histogram for each node; only those of the roots are non-empty. */
template <typename TVisitor>
std::vector<Agreement::Histogram>
MergeHistograms(const std::vector<Agreement::Histogram> & labelHistograms, const Tree & tree, const TVisitor & visit)
{
  std::vector<Agreement::Histogram> nodes(labelHistograms.begin() + 1, labelHistograms.end());
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    Agreement::Histogram smaller = std::move(nodes[tree.merges[row][0]]);
    Agreement::Histogram larger = std::move(nodes[tree.merges[row][1]]);
    if (larger.size() < smaller.size())
    {
      larger.swap(smaller);
    }
    visit(row, smaller, larger);
    Agreement::Add(smaller, larger);
    nodes.push_back(std::move(larger));
  }
  return nodes;
}

double
CountHistogramPixels(const Agreement::Histogram & histogram, uint32_t atom)
{
  const auto position = FindBin(histogram, atom);
  return position != histogram.end() && position->atom == atom ? position->pixelCount : 0;
}
} // namespace

double
ComputeSplitEntropy(double firstSize, double secondSize)
{
  return firstSize > 0 && secondSize > 0
           ? firstSize * std::log1p(secondSize / firstSize) + secondSize * std::log1p(firstSize / secondSize)
           : 0;
}

Agreement::Agreement(const Buffer<uint32_t> & superpixels, uint32_t count, const Refinement & truths)
  : m_Histograms(size_t{ count } + 1)
  , m_Regions(truths.regions)
  , m_SumsByVotes(m_Regions.GetWidth() + 1, m_Regions.GetWidth() + 1)
{
  for (size_t validCount = 1; validCount < m_SumsByVotes.GetWidth(); ++validCount)
  {
    for (size_t joinedCount = 0; joinedCount <= validCount; ++joinedCount)
    {
      const double q = static_cast<double>(joinedCount) / static_cast<double>(validCount);
      m_SumsByVotes[validCount][joinedCount] = { 1, q, std::sqrt(q), std::sqrt(1 - q) };
    }
  }

  const Buffer<uint32_t> & atoms = truths.atoms;
  for (size_t begin = 0, end = 1; end <= atoms.size(); ++end)
  {
    if (end == atoms.size() || atoms[end] != atoms[begin] || superpixels[end] != superpixels[begin])
    {
      if (SumPairsBetween(atoms[begin], atoms[begin]).pairs > 0)
      {
        AddBin({ atoms[begin], static_cast<uint32_t>(end - begin) }, m_Histograms[superpixels[begin]]);
      }
      begin = end;
    }
  }
}

void
Agreement::Add(const Histogram & added, Histogram & sum)
{
  for (const Bin & bin : added)
  {
    AddBin(bin, sum);
  }
}

PairSums
Agreement::SumPairsBetween(uint32_t firstAtom, uint32_t secondAtom) const
{
  const uint32_t * const first = m_Regions[firstAtom];
  const uint32_t * const second = m_Regions[secondAtom];
  unsigned int           validCount = 0;
  unsigned int           joinedCount = 0;
  for (size_t annotator = 0; annotator < m_Regions.GetWidth(); ++annotator)
  {
    const auto isValid =
      static_cast<unsigned int>(std::max(first[annotator], second[annotator]) != Refinement::Unknown);
    validCount += isValid;
    joinedCount += isValid & static_cast<unsigned int>(first[annotator] == second[annotator]);
  }
  return m_SumsByVotes[validCount][joinedCount];
}

PairSums
Agreement::SumPairsBetween(const Histogram & first, const Histogram & second) const
{
  PairSums sums;
  if (m_Regions.GetWidth() == 1)
  {
    // With one annotator the atoms are the truth regions, which can be too many for the quadratic loop.
    const auto & [smaller, larger] =
      std::minmax(first, second, [](const auto & a, const auto & b) { return a.size() < b.size(); });
    for (const Bin & bin : smaller)
    {
      sums.together += bin.pixelCount * CountHistogramPixels(larger, bin.atom);
    }
    const double pairs = CountHistogramPixels(first) * CountHistogramPixels(second);
    return { pairs, sums.together, sums.together, pairs - sums.together };
  }
  for (const Bin & firstBin : first)
  {
    for (const Bin & secondBin : second)
    {
      sums.Add(SumPairsBetween(firstBin.atom, secondBin.atom), 1.0 * firstBin.pixelCount * secondBin.pixelCount);
    }
  }
  return sums;
}

PairSums
Agreement::SumPairsWithin(const Histogram & histogram) const
{
  // Half of the ordered pairs, excluding the pairs of a pixel with itself.
  PairSums sums;
  sums.Add(SumPairsBetween(histogram, histogram), 0.5);
  sums.Add({ 1, 1, 1, 0 }, -CountHistogramPixels(histogram) / 2);
  return sums;
}

TreeAgreement
Agreement::SumPairsByMerge(const Tree & tree) const
{
  TreeAgreement agreement;
  for (const Histogram & histogram : m_Histograms)
  {
    agreement.withinLeaves.Add(SumPairsWithin(histogram));
  }

  const std::vector<Histogram> nodes =
    MergeHistograms(m_Histograms, tree, [&](size_t, const Histogram & smaller, const Histogram & larger) {
      agreement.merges.push_back(SumPairsBetween(smaller, larger));
    });

  Histogram previousRoots = m_Histograms.front();
  for (const Histogram & node : nodes)
  {
    if (!node.empty())
    {
      agreement.acrossRoots.Add(SumPairsBetween(node, previousRoots));
      Add(node, previousRoots);
    }
  }
  return agreement;
}

std::vector<MergeEntropy>
Agreement::ComputeMergeEntropies(const Tree & tree) const
{
  std::vector<MergeEntropy> entropies(tree.merges.size());
  for (size_t annotator = 0; annotator < m_Regions.GetWidth(); ++annotator)
  {
    std::vector<Histogram> regionHistograms(m_Histograms.size());
    for (size_t label = 0; label < regionHistograms.size(); ++label)
    {
      for (const auto [atom, pixelCount] : m_Histograms[label])
      {
        if (const uint32_t region = m_Regions[atom][annotator]; region != Refinement::Unknown)
        {
          AddBin({ region, pixelCount }, regionHistograms[label]);
        }
      }
    }
    MergeHistograms(regionHistograms, tree, [&](size_t row, const Histogram & smaller, const Histogram & larger) {
      entropies[row].added += ComputeSplitEntropy(CountHistogramPixels(smaller), CountHistogramPixels(larger));
      for (const auto [region, pixelCount] : smaller)
      {
        entropies[row].withinTruth += ComputeSplitEntropy(pixelCount, CountHistogramPixels(larger, region));
      }
    });
  }
  return entropies;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAgreement_h
#define segtreeAgreement_h

#include "segtreeRefinement.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Sums over a set of pixel pairs. For one pair, q is the fraction of the annotators who put both pixels in one region,
 * among those who labelled both. Pairs that no annotator labelled are excluded. */
struct PairSums
{
  double pairs{};
  /** The sum of q. */
  double together{};
  /** The sum of sqrt(q): the paper's Q, before division by the total pair count. */
  double sqrtTogether{};
  /** The sum of sqrt(1 - q): the paper's Q-tilde. */
  double sqrtApart{};

  void
  Add(const PairSums & sums, double weight = 1)
  {
    pairs += weight * sums.pairs;
    together += weight * sums.together;
    sqrtTogether += weight * sums.sqrtTogether;
    sqrtApart += weight * sums.sqrtApart;
  }
};

/** The sums over all pixel pairs, grouped by where a tree joins the pair. */
struct TreeAgreement
{
  PairSums              withinLeaves;
  std::vector<PairSums> merges;
  PairSums              acrossRoots;
};

/** Returns the entropy, in nats, of a split into parts of these pixel counts, multiplied by their sum. */
double
ComputeSplitEntropy(double firstSize, double secondSize);

/** The entropy that undoing a merge adds to a segmentation, weighted by pixels and summed over the annotators. */
struct MergeEntropy
{
  double added{};
  /** The part of `added` that splits truth regions, and so increases the VOI. The remainder decreases it. */
  double withinTruth{};
};

/** Computes the annotators' agreement on the pixel pairs between two sets of superpixels. Since q is constant between
 * two atoms of the truths' Refinement, each set is represented by a histogram of atoms. */
class Agreement
{
public:
  struct Bin
  {
    uint32_t atom;
    uint32_t pixelCount;
  };
  /** Sorted by atom. */
  using Histogram = std::vector<Bin>;

  Agreement() = default;

  /** `superpixels` holds the labels 1 to `count`, and 0 for pixels without a superpixel. */
  Agreement(const Buffer<uint32_t> & superpixels, uint32_t count, const Refinement & truths);

  /** Returns the histogram of each superpixel label, including 0. */
  const std::vector<Histogram> &
  GetHistograms() const
  {
    return m_Histograms;
  }

  /** Returns Refinement::regions. */
  const Table<uint32_t> &
  GetAtomRegions() const
  {
    return m_Regions;
  }

  static void
  Add(const Histogram & added, Histogram & sum);

  /** Returns the sums for a single pair of pixels in these atoms. */
  PairSums
  SumPairsBetween(uint32_t firstAtom, uint32_t secondAtom) const;

  PairSums
  SumPairsBetween(const Histogram & first, const Histogram & second) const;

  /** Returns the sums over the unordered pairs within a set. */
  PairSums
  SumPairsWithin(const Histogram & histogram) const;

  /** Pixels without a superpixel count as an additional root. */
  TreeAgreement
  SumPairsByMerge(const Tree & tree) const;

  /** Returns one element for each merge of `tree`. */
  std::vector<MergeEntropy>
  ComputeMergeEntropies(const Tree & tree) const;

private:
  std::vector<Histogram> m_Histograms;
  Table<uint32_t>        m_Regions;
  /** Indexed by the number of annotators who labelled a pair, then by the number who join it. */
  Table<PairSums> m_SumsByVotes;
};
} // namespace itk::segtree

#endif

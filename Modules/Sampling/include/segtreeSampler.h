// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSampler_h
#define segtreeSampler_h

#include "segtreeCut.h"
#include "segtreeRandom.h"

namespace itk::segtree
{
/** The uniform variates of one sample. Across a set of SetSize samples, each variate falls once in each of SetSize
 * equal strata of [0, 1), in its own random order. This has lower variance than independent sampling. */
class StratifiedUniforms
{
public:
  static constexpr uint64_t SetSize = 16;

  StratifiedUniforms(uint64_t seed, uint64_t number)
    : m_IndexInSet(number % SetSize)
    , m_Permutations(Random(Random(seed).Next() + number / SetSize).Next())
    , m_Offsets(Random(m_Permutations.Next() + m_IndexInSet).Next())
  {}

  double
  Next()
  {
    const uint64_t permutation = m_Permutations.Next();
    const uint64_t stratum = (((m_IndexInSet ^ permutation) * (permutation >> 8 | 1)) + (permutation >> 16)) % SetSize;
    return (static_cast<double>(stratum) + m_Offsets.DrawUniform()) / SetSize;
  }

private:
  uint64_t m_IndexInSet;
  Random   m_Permutations;
  Random   m_Offsets;
};

/** Draws segmentations from a tree with marginals. The tree must outlive it. */
class Sampler
{
public:
  /** Throws if `tree` has no marginals. */
  explicit Sampler(const Tree & tree);

  /** Returns sample `number` of `seed`. The result is identical on all platforms. */
  Partition
  Draw(uint64_t seed, uint64_t number) const;

  /** Returns the mode of the distribution. */
  Partition
  ComputeMostProbable() const;

private:
  const Tree & m_Tree;
  /** The success probability of each merge's Bernoulli variable. */
  std::vector<double> m_Probabilities;
};

/** Writes to `output` each pixel's maximum boundary probability over its faces, and 0 outside the mask. */
void
DrawBoundaryProbability(const Tree & tree, float * output, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeBoundaryExtraction.h"

#include "segtreeLabelRuns.h"

#include <algorithm>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
/** Runs one subiteration on 64 pixels per word, in an auto-vectorised loop. Returns whether a pixel was removed. */
template <bool VIsSecond>
bool
ThinWords(const uint64_t * HWY_RESTRICT input, uint64_t * HWY_RESTRICT output, size_t count, size_t rowWords)
{
  const auto shiftEast = [](const uint64_t * word) { return word[0] >> 1 | word[1] << 63; };
  const auto shiftWest = [](const uint64_t * word) { return word[0] << 1 | word[-1] >> 63; };
  const auto hasTwoOrMore = [](uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    return (a & b) | (c & d) | ((a | b) & (c | d));
  };
  uint64_t anyRemoved = 0;
  for (size_t index = 0; index < count; ++index)
  {
    const uint64_t * const center = input + index;
    const uint64_t         e = shiftEast(center);
    const uint64_t         ne = shiftEast(center - rowWords);
    const uint64_t         n = *(center - rowWords);
    const uint64_t         nw = shiftWest(center - rowWords);
    const uint64_t         w = shiftWest(center);
    const uint64_t         sw = shiftWest(center + rowWords);
    const uint64_t         s = center[rowWords];
    const uint64_t         se = shiftEast(center + rowWords);

    const std::array starts{ ~e & (ne | n), ~n & (nw | w), ~w & (sw | s), ~s & (se | e) };
    const uint64_t   hasOneComponent =
      (starts[0] | starts[1] | starts[2] | starts[3]) & ~hasTwoOrMore(starts[0], starts[1], starts[2], starts[3]);
    const uint64_t isNotEndpoint =
      hasTwoOrMore(e | ne, n | nw, w | sw, s | se) & hasTwoOrMore(ne | n, nw | w, sw | s, se | e);
    const uint64_t isSurrounded = (e | ne) & (n | nw) & (w | sw) & (s | se) & (ne | n) & (nw | w) & (sw | s) & (se | e);
    const uint64_t isOnOtherSide = VIsSecond ? (sw | s | ~nw) & w : (ne | n | ~se) & e;
    const uint64_t removed = *center & hasOneComponent & isNotEndpoint & ~isSurrounded & ~isOnOtherSide;
    output[index] = *center & ~removed;
    anyRemoved |= removed;
  }
  return anyRemoved != 0;
}

bool
RunThinningIteration(uint64_t * boundary, uint64_t * scratch, size_t count, size_t rowWords)
{
  const bool changed = ThinWords<false>(boundary, scratch, count, rowWords);
  return ThinWords<true>(scratch, boundary, count, rowWords) || changed;
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(RunThinningIteration);

namespace
{
/** The displacement from a pixel to the neighbour with which it is compared. */
struct NeighborStep
{
  std::array<size_t, 3> displacement;
  size_t                plane;

  size_t
  ComputeOffset(const std::array<size_t, 3> & stride) const
  {
    return displacement[0] * stride[0] + displacement[1] * stride[1] + displacement[2] * stride[2];
  }
};

constexpr std::array<NeighborStep, 3> NeighborSteps2D{ { { { 1, 0, 0 }, 0 }, { { 0, 1, 0 }, 0 }, { { 1, 1, 0 }, 0 } } };
constexpr std::array<NeighborStep, 3> NeighborSteps3D{ { { { 1, 0, 0 }, 0 }, { { 0, 1, 0 }, 1 }, { { 0, 0, 1 }, 2 } } };

void
KeepValidPairs(const SiteBitset & validPixels, size_t site, size_t neighbor, SiteBitset & bits)
{
  const uint64_t * const neighborWords = &validPixels[neighbor / 64];
  for (size_t word = 0; word < bits.size(); ++word)
  {
    bits[word] &= validPixels[site / 64 + word] &
                  (neighbor % 64 == 0 ? neighborWords[word] : neighborWords[word] >> 1 | neighborWords[word + 1] << 63);
  }
}
} // namespace

SiteBitset
ComputeValidPixels(const Lattice & lattice, const ImageView & truth, const Truths & truths, const Execution & execution)
{
  if (!truths.ignore && truths.mask.GetData() == nullptr)
  {
    return {};
  }
  const size_t width = lattice.grid.size[0];
  SiteBitset   validPixels(lattice.planeSiteCount / 64);
  execution.ForEachRange(
    lattice.grid.GetRowCount(), lattice.grid.GetRowGrain(4 * PixelGrain), [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row)
      {
        ForEachRun({ &truth }, truths.mask, row * width, (row + 1) * width, [&](const LabelRuns & runs) {
          for (size_t run = 0; run < runs.count; ++run)
          {
            const size_t last = lattice.GetRowSite(row) + runs.lastPixels[run] - row * width;
            for (size_t offset = 0; offset < runs.lengths[run] && runs.ids[0][run] != truths.ignore; ++offset)
            {
              SetBit(validPixels, last - offset);
            }
          }
        });
      }
    });
  return validPixels;
}

void
ForEachRowDifference(const Lattice &                                     lattice,
                     const ImageView &                                   labels,
                     const SiteBitset &                                  validPixels,
                     const Execution &                                   execution,
                     const std::function<void(const RowDifferences &)> & visit)
{
  const Grid & grid = lattice.grid;
  execution.ForEachRange(grid.GetRowCount(), grid.GetRowGrain(4 * PixelGrain), [&](size_t begin, size_t end) {
    SiteBitset bits((grid.size[0] + 63) / 64);
    for (size_t row = begin; row < end; ++row)
    {
      const size_t pixel = row * grid.size[0];
      const size_t site = lattice.GetRowSite(row);
      for (const NeighborStep & step : lattice.planeCount == 1 ? NeighborSteps2D : NeighborSteps3D)
      {
        if (row % grid.size[1] + step.displacement[1] == grid.size[1] ||
            row / grid.size[1] + step.displacement[2] == grid.size[2])
        {
          continue;
        }
        std::ranges::fill(bits, 0);
        MarkDifferences(
          labels, pixel, step.ComputeOffset(grid.stride), grid.size[0] - step.displacement[0], bits.data());
        if (!validPixels.empty())
        {
          KeepValidPairs(validPixels, site, site + step.ComputeOffset(lattice.stride), bits);
        }
        visit({ site + step.plane * lattice.planeSiteCount, pixel, step.ComputeOffset(grid.stride), bits });
      }
    }
  });
}

SiteBitset
ExtractBoundary(const Lattice &    lattice,
                const ImageView &  labels,
                const SiteBitset & validPixels,
                const Execution &  execution)
{
  SiteBitset boundary(lattice.GetWordCount());
  ForEachRowDifference(lattice, labels, validPixels, execution, [&boundary](const RowDifferences & row) {
    uint64_t * const words = &boundary[row.firstSite / 64];
    std::transform(row.bits.begin(), row.bits.end(), words, words, std::bit_or<>());
  });
  return boundary;
}

SiteBitset
ThinBoundary(const Lattice & lattice, SiteBitset boundary)
{
  const size_t first = lattice.firstSite / 64;
  const size_t rowWords = lattice.stride[1] / 64;
  bool         isThin = lattice.planeCount > 1;
  for (SiteBitset scratch(isThin ? 0 : boundary.size()); !isThin;)
  {
    isThin = !HWY_DYNAMIC_DISPATCH(RunThinningIteration)(
      &boundary[first], &scratch[first], rowWords * lattice.grid.size[1], rowWords);
  }
  return boundary;
}
} // namespace itk::segtree
#endif

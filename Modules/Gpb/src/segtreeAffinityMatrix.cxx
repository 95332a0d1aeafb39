// SPDX-License-Identifier: Apache-2.0
#include "segtreeAffinityMatrix.h"

#include <algorithm>
#include <cmath>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** `diagonals` has pairs of opposite offsets. Summing differences rather than values avoids cancellation. */
void
ApplyLaplacianToRow(const std::vector<AffinityMatrix::Diagonal> & diagonals,
                    const float *                                 affinityOfCode,
                    const float *                                 degrees,
                    const float *                                 vectors,
                    float *                                       result,
                    size_t                                        begin,
                    size_t                                        end)
{
  constexpr auto                    Width = static_cast<ptrdiff_t>(AffinityMatrix::Width);
  const hn::CappedTag<float, Width> d;
  for (size_t pixel = begin; pixel < end; ++pixel)
  {
    for (size_t lane = 0; lane < Width; lane += hn::Lanes(d))
    {
      const float * const values = vectors + pixel * Width + lane;
      const auto          center = hn::LoadU(d, values);
      const auto          accumulate = [&](const AffinityMatrix::Diagonal & diagonal, auto sum) HWY_ATTR {
        return hn::MulAdd(hn::Set(d, affinityOfCode[diagonal.codes[pixel]]),
                          hn::Sub(center, hn::LoadU(d, values + diagonal.step * Width)),
                          sum);
      };
      auto forward = hn::Zero(d);
      auto backward = hn::Zero(d);
      for (size_t pair = 0; pair < diagonals.size(); pair += 2)
      {
        forward = accumulate(diagonals[pair], forward);
        backward = accumulate(diagonals[pair + 1], backward);
      }
      hn::StoreU(hn::Mul(hn::Add(forward, backward), hn::Set(d, 1 / degrees[pixel])), d, result + pixel * Width + lane);
    }
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ApplyLaplacianToRow);

namespace
{
/** The code of the padding. Lower codes quantise the square root of the contour strength. */
constexpr uint8_t PaddingCode = 255;

/** Scales mPb to the range that the released affinities assume. Fitted on BSDS500's validation split. */
constexpr float ContourGain = 2.5F;

std::vector<std::array<int, 2>>
GetForwardOffsets()
{
  std::vector<std::array<int, 2>> offsets;
  for (int dy = 0; dy <= AffinityMatrix::Radius; ++dy)
  {
    for (int dx = dy == 0 ? 1 : -AffinityMatrix::Radius; dx <= AffinityMatrix::Radius; ++dx)
    {
      if (dx * dx + dy * dy <= AffinityMatrix::Radius * AffinityMatrix::Radius)
      {
        offsets.push_back({ dx, dy });
      }
    }
  }
  return offsets;
}

/** Returns the pixels on the line from (0, 0) to (dx, dy). They are 4-connected, so the line cannot cross a thin
 * contour without touching it. */
std::vector<std::array<int, 2>>
RasterizeLine(int dx, int dy)
{
  std::vector<std::array<int, 2>> pixels;
  for (int y = 0; y <= dy; ++y)
  {
    for (int x = std::min(dx, 0); x <= std::max(dx, 0); ++x)
    {
      if (2 * std::abs(x * dy - y * dx) <= std::abs(dx) + dy)
      {
        pixels.push_back({ x, y });
      }
    }
  }
  return pixels;
}

size_t
GetWindowIndex(int dx, int dy)
{
  return (dy + AffinityMatrix::Radius) * (2 * AffinityMatrix::Radius + 1) + dx + AffinityMatrix::Radius;
}
} // namespace

AffinityMatrix::AffinityMatrix(const Plane & contours, const Grid & grid, const Execution & execution)
  : m_Grid(grid)
  , m_Stride(grid.size[0] + Radius)
  , m_PaddedSize(GetPaddedIndex(Radius, grid.size[1] + Radius))
  , m_Degrees(m_PaddedSize, 1.0F)
{
  for (size_t code = 0; code < PaddingCode; ++code)
  {
    const double contour = std::pow(static_cast<double>(code) / (PaddingCode - 1), 2);
    const double sameSegmentProbability = 1 / (1 + std::exp(1.3113 * contour / 0.3130 - 1.8682));
    m_AffinityOfCode[code] = static_cast<float>(std::exp(-(1 - sameSegmentProbability) / 0.1));
  }
  Buffer<uint8_t> codes(m_PaddedSize, PaddingCode);
  for (size_t y = 0; y < grid.size[1]; ++y)
  {
    const float * const row = &contours[y * grid.size[0]];
    std::transform(row, row + grid.size[0], &codes[GetPaddedIndex(0, y)], [](float contour) {
      return static_cast<uint8_t>(
        contour > 0 ? std::lround(std::sqrt(std::min(ContourGain * contour, 1.0F)) * (PaddingCode - 1)) : 0);
    });
  }

  // W is symmetric, so a backward diagonal is the forward one shifted by its offset, which the padding accommodates.
  const auto   offsets = GetForwardOffsets();
  const size_t begin = GetPaddedIndex(0, 0);
  const size_t end = GetPaddedIndex(grid.size[0], grid.size[1] - 1);
  const auto   getStep = [this](int dx, int dy) { return dy * static_cast<ptrdiff_t>(m_Stride) + dx; };
  m_Codes = { offsets.size(), m_PaddedSize };
  execution.ForEach(offsets.size(), [&](size_t index) {
    const auto [dx, dy] = offsets[index];
    uint8_t * const maximumCodes = m_Codes[index];
    std::fill_n(maximumCodes, m_PaddedSize, PaddingCode);
    std::fill(maximumCodes + begin, maximumCodes + end, 0);
    for (const auto & [x, y] : RasterizeLine(dx, dy))
    {
      std::transform(maximumCodes + begin,
                     maximumCodes + end,
                     &codes[begin + getStep(x, y)],
                     maximumCodes + begin,
                     [](uint8_t first, uint8_t second) { return std::max(first, second); });
    }
  });
  for (const auto & [dx, dy] : offsets)
  {
    const uint8_t * const maximumCodes = m_Codes[m_Diagonals.size() / 2];
    m_DiagonalIndices[GetWindowIndex(dx, dy)] = static_cast<uint8_t>(m_Diagonals.size());
    m_DiagonalIndices[GetWindowIndex(-dx, -dy)] = static_cast<uint8_t>(m_Diagonals.size() + 1);
    m_Diagonals.push_back({ getStep(dx, dy), maximumCodes });
    m_Diagonals.push_back({ -getStep(dx, dy), maximumCodes - getStep(dx, dy) });
  }
  execution.ForEachRange(end - begin, PixelGrain / 4, [&](size_t first, size_t last) {
    for (const Diagonal & diagonal : m_Diagonals)
    {
      for (size_t pixel = begin + first; pixel < begin + last; ++pixel)
      {
        m_Degrees[pixel] += m_AffinityOfCode[diagonal.codes[pixel]];
      }
    }
  });
}

float
AffinityMatrix::GetAffinity(size_t index, int dx, int dy) const
{
  return dx == 0 && dy == 0 ? 1 : m_AffinityOfCode[m_Diagonals[m_DiagonalIndices[GetWindowIndex(dx, dy)]].codes[index]];
}

void
AffinityMatrix::ApplyLaplacian(const Plane & vectors, Plane & result, const Execution & execution) const
{
  execution.ForEachRange(m_Grid.size[1], m_Grid.GetRowGrain(PixelGrain / 2), [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y)
    {
      HWY_DYNAMIC_DISPATCH(ApplyLaplacianToRow)(m_Diagonals,
                                                m_AffinityOfCode.data(),
                                                m_Degrees.data(),
                                                vectors.data(),
                                                result.data(),
                                                GetPaddedIndex(0, y),
                                                GetPaddedIndex(m_Grid.size[0], y));
    }
  });
}
} // namespace itk::segtree
#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeLattice.h"

#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** Spacing has rounding errors, and a distance equal to the tolerance must be accepted. */
constexpr double ToleranceFactor = 1.0001;

size_t
RoundUpToWords(size_t siteCount)
{
  return (siteCount + 63) / 64 * 64;
}
} // namespace

Lattice::Lattice(const Grid & pixels, double radius)
  : grid(pixels)
  , planeCount(grid.GetDimension() == 3 ? 3 : 1)
{
  for (unsigned int axis = 0; axis < grid.GetDimension(); ++axis)
  {
    margin[axis] = static_cast<size_t>(
      std::clamp(ToleranceFactor * radius / grid.spacing[axis] + 0.5, 1.0, static_cast<double>(grid.size[axis])));
  }
  stride[0] = 1;
  stride[1] = RoundUpToWords(grid.size[0] + margin[0]);
  stride[2] = stride[1] * (grid.size[1] + margin[1]);
  firstSite = RoundUpToWords(margin[0]) + margin[1] * stride[1] + margin[2] * stride[2];
  planeSiteCount = 2 * firstSite + grid.size[2] * stride[2];
  if (planeCount * planeSiteCount > UINT32_MAX)
  {
    ThrowError("boundary matching needs {} sites, and the maximum is {}; reduce {} or measure only regions",
               planeCount * planeSiteCount,
               UINT32_MAX,
               GetParameterName("tolerance"));
  }
}

PointSet::PointSet(const SiteBitset & bits)
  : m_Blocks(8 * bits.size())
{
  static const auto relativeRanksByByte = [] {
    std::array<uint32_t, 256> relativeRanks{};
    for (uint32_t byte = 0; byte < relativeRanks.size(); ++byte)
    {
      for (uint32_t bit = 0; bit < 7; ++bit)
      {
        relativeRanks[byte] += (byte >> bit & 1) * (0x11111110U << 4 * bit);
      }
    }
    return relativeRanks;
  }();
  uint32_t count = 0;
  for (size_t block = 0; block < m_Blocks.size(); ++block)
  {
    const auto byte = static_cast<uint8_t>(bits[block / 8] >> block % 8 * 8);
    m_Blocks[block] = { count, relativeRanksByByte[byte] };
    count += (relativeRanksByByte[byte] >> 28) + (byte >> 7);
  }
  m_Sites.reserve(count);
  ForEachBit(bits.data(), bits.size(), [this](uint32_t site) { m_Sites.push_back(site); });
}

Neighborhood::Neighborhood(const Lattice & lattice, double tolerance)
  : m_PlaneSiteCount(lattice.planeSiteCount)
{
  const auto rowRadius = static_cast<int64_t>(lattice.margin[1]);
  const auto sliceRadius = static_cast<int64_t>(lattice.margin[2]);
  const auto getMinimumDistance = [this](const Span & span) {
    const uint16_t * const first = &m_Distances[span.firstDistance];
    return *std::min_element(first, first + span.length);
  };
  for (unsigned int sourcePlane = 0; sourcePlane < lattice.planeCount; ++sourcePlane)
  {
    for (unsigned int targetPlane = 0; targetPlane < lattice.planeCount; ++targetPlane)
    {
      for (int64_t z = -sliceRadius; z <= sliceRadius; ++z)
      {
        for (int64_t y = -rowRadius; y <= rowRadius; ++y)
        {
          AddSpan(lattice, tolerance, sourcePlane, targetPlane, y, z);
        }
      }
    }
    std::ranges::stable_sort(m_Spans[sourcePlane], {}, getMinimumDistance);
  }
}

void
Neighborhood::AddSpan(const Lattice & lattice,
                      double          tolerance,
                      unsigned int    sourcePlane,
                      unsigned int    targetPlane,
                      int64_t         y,
                      int64_t         z)
{
  // The center of a face is half a step along its own axis.
  const auto computeDisplacement = [&](unsigned int axis, int64_t steps) {
    return (static_cast<double>(steps) + (axis == targetPlane ? 0.5 : 0) - (axis == sourcePlane ? 0.5 : 0)) *
           lattice.grid.spacing[axis];
  };
  const auto columnRadius = static_cast<int64_t>(lattice.margin[0]);
  Span       span{ 0, 0, static_cast<uint32_t>(m_Distances.size()) };
  for (int64_t x = -columnRadius; x <= columnRadius; ++x)
  {
    const double distance = std::hypot(computeDisplacement(0, x), computeDisplacement(1, y), computeDisplacement(2, z));
    if (distance > ToleranceFactor * tolerance)
    {
      continue;
    }
    if (span.length++ == 0)
    {
      span.offset = static_cast<uint32_t>(x + y * lattice.stride[1] + z * lattice.stride[2] +
                                          targetPlane * lattice.planeSiteCount - sourcePlane * lattice.planeSiteCount);
    }
    m_Distances.push_back(static_cast<uint16_t>(distance > 0 ? std::lround(Resolution * distance / tolerance) : 0));
  }
  if (span.length > 0)
  {
    m_Spans[sourcePlane].push_back(span);
  }
}
} // namespace itk::segtree

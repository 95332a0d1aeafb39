// SPDX-License-Identifier: Apache-2.0
#include "segtreeKMeans.h"

#include "segtreeRandom.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** The nearest centre c maximises x.c - c.c / 2. Centres are scored in fours, padded by repeating the last. */
void
FindNearestCenters(const PointColumns &       points,
                   const Table<float> &       centers,
                   const std::vector<float> & biases,
                   uint8_t *                  nearest)
{
  const hn::CappedTag<float, 16> d;
  const size_t                   dimension = points.GetDimension();
  for (size_t first = 0; first < points.GetCount(); first += hn::Lanes(d))
  {
    auto       bestScore = hn::Set(d, -HUGE_VALF);
    auto       bestCenter = hn::Zero(d);
    const auto updateBest = [&](auto score, size_t center) HWY_ATTR {
      bestCenter = hn::IfThenElse(hn::Gt(score, bestScore), hn::Set(d, static_cast<float>(center)), bestCenter);
      bestScore = hn::Max(bestScore, score);
    };
    for (size_t center = 0; center < biases.size(); center += 4)
    {
      const auto       getCenter = [&](size_t step) { return std::min(center + step, biases.size() - 1); };
      const std::array rows{
        centers[getCenter(0)], centers[getCenter(1)], centers[getCenter(2)], centers[getCenter(3)]
      };
      auto score0 = hn::Set(d, biases[getCenter(0)]);
      auto score1 = hn::Set(d, biases[getCenter(1)]);
      auto score2 = hn::Set(d, biases[getCenter(2)]);
      auto score3 = hn::Set(d, biases[getCenter(3)]);
      for (size_t coordinate = 0; coordinate < dimension; ++coordinate)
      {
        const auto values = hn::LoadU(d, points[coordinate] + first);
        score0 = hn::MulAdd(values, hn::Set(d, rows[0][coordinate]), score0);
        score1 = hn::MulAdd(values, hn::Set(d, rows[1][coordinate]), score1);
        score2 = hn::MulAdd(values, hn::Set(d, rows[2][coordinate]), score2);
        score3 = hn::MulAdd(values, hn::Set(d, rows[3][coordinate]), score3);
      }
      updateBest(score0, getCenter(0));
      updateBest(score1, getCenter(1));
      updateBest(score2, getCenter(2));
      updateBest(score3, getCenter(3));
    }
    std::array<float, 16> lanes{};
    hn::StoreU(bestCenter, d, lanes.data());
    std::transform(lanes.data(),
                   lanes.data() + std::min(hn::Lanes(d), points.GetCount() - first),
                   nearest + first,
                   [](float center) { return static_cast<uint8_t>(center); });
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(FindNearestCenters);

KMeans::KMeans(const PointColumns & points, size_t centerCount, unsigned int iterationCount)
  : m_CenterCount(centerCount)
  , m_Centers(centerCount, points.GetDimension())
{
  const size_t dimension = points.GetDimension();
  Table<float> rows(points.GetCount(), dimension);
  for (size_t point = 0; point < points.GetCount(); ++point)
  {
    for (size_t coordinate = 0; coordinate < dimension; ++coordinate)
    {
      rows[point][coordinate] = points[coordinate][point];
    }
  }
  Random random(0);
  for (size_t center = 0; center < centerCount; ++center)
  {
    m_Centers.Set(center, rows[random.DrawInteger(points.GetCount())]);
  }

  std::vector<uint8_t> nearest(points.GetCount());
  Table<float>         sums(centerCount, dimension);
  for (unsigned int iteration = 0; iteration < iterationCount; ++iteration)
  {
    Assign(points, nearest.data());
    std::vector<float> sizes(centerCount);
    std::fill(sums[0], sums[centerCount], 0.0F);
    for (size_t point = 0; point < points.GetCount(); ++point)
    {
      sums.Add(nearest[point], rows[point]);
      ++sizes[nearest[point]];
    }
    for (size_t center = 0; center < centerCount; ++center)
    {
      if (const float size = sizes[center]; size > 0)
      {
        std::transform(sums[center], sums[center + 1], m_Centers[center], [size](float sum) { return sum / size; });
      }
    }
  }
}

void
KMeans::Assign(const PointColumns & points, uint8_t * nearest) const
{
  std::vector<float> biases(m_CenterCount);
  for (size_t center = 0; center < m_CenterCount; ++center)
  {
    biases[center] = -std::transform_reduce(m_Centers[center], m_Centers[center + 1], m_Centers[center], 0.0F) / 2;
  }
  HWY_DYNAMIC_DISPATCH(FindNearestCenters)(points, m_Centers, biases, nearest);
}
} // namespace itk::segtree
#endif

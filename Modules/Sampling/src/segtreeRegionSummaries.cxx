// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionSummaries.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace itk::segtree
{
void
RegionSummaries::Region::Merge(const Region & other)
{
  pixelCount += other.pixelCount;
  box.Include(other.box);
  for (size_t axis = 0; axis < centroid.size(); ++axis)
  {
    centroid[axis] += (other.centroid[axis] - centroid[axis]) * other.pixelCount / pixelCount;
  }
}

RegionSummaries::RegionSummaries(const Graph & graph, const MarginalInputs & inputs)
  : m_Grid(graph.superpixels->geometry)
  , m_HasGeometry(inputs.geometry)
  , m_Regions(graph.superpixels->count)
  , m_VisualMeans(m_Regions.size(), inputs.visual ? graph.visualSums.GetWidth() : 0)
{
  if (inputs.visual && graph.visualSums.GetWidth() == 0)
  {
    ThrowError("the marginal model uses visual features, but the graph was built without a network that provides them");
  }
  for (size_t index = 0; index < m_Regions.size(); ++index)
  {
    const uint64_t * const sums = graph.regionSums[index];
    Region &               region = m_Regions[index];
    region.pixelCount = static_cast<double>(sums[RegionSum::PixelCount]);
    region.box = m_HasGeometry ? graph.boxes[index] : BoundingBox();
    for (size_t axis = 0; axis < region.centroid.size(); ++axis)
    {
      const double mean = static_cast<double>(sums[RegionSum::Position + axis]) / region.pixelCount;
      region.centroid[axis] = (2 * mean + 1) / static_cast<double>(m_Grid.size[axis]) - 1;
    }
    for (size_t channel = 0; channel < m_VisualMeans.GetWidth(); ++channel)
    {
      m_VisualMeans[index][channel] =
        static_cast<float>(static_cast<double>(graph.visualSums[index][channel]) / (region.pixelCount * UnitVisual));
    }
  }
}

size_t
RegionSummaries::GetFeatureCount() const
{
  return m_VisualMeans.GetWidth() + (m_HasGeometry ? 14 * m_Grid.GetDimension() + 7 : 0);
}

void
RegionSummaries::Merge(uint32_t kept, uint32_t added)
{
  m_Regions[kept].Merge(m_Regions[added]);
  const auto fraction = static_cast<float>(GetPixelCount(added) / GetPixelCount(kept));
  const auto blend = [fraction](float mean, float addedMean) { return mean + (addedMean - mean) * fraction; };
  std::transform(m_VisualMeans[kept], m_VisualMeans[kept + 1], m_VisualMeans[added], m_VisualMeans[kept], blend);
}

uint32_t
RegionSummaries::CopyRegion(uint32_t region)
{
  m_Regions.push_back(m_Regions[region]);
  m_VisualMeans.Resize(m_Regions.size());
  m_VisualMeans.Set(m_Regions.size() - 1, m_VisualMeans[region]);
  return static_cast<uint32_t>(m_Regions.size() - 1);
}

float *
RegionSummaries::WriteFeatures(uint32_t left, uint32_t right, float * features) const
{
  const auto getDistance = [](float a, float b) { return std::abs(a - b); };
  features = std::transform(m_VisualMeans[left], m_VisualMeans[left + 1], m_VisualMeans[right], features, getDistance);
  if (GetPixelCount(left) < GetPixelCount(right))
  {
    std::swap(left, right);
  }
  return m_HasGeometry ? WriteGeometricFeatures(m_Regions[left], m_Regions[right], features) : features;
}

float *
RegionSummaries::WriteGeometricFeatures(const Region & left, const Region & right, float * features) const
{
  Region parent = left;
  parent.Merge(right);
  const auto append = [&features](auto... values) { ((*features++ = static_cast<float>(values)), ...); };
  for (unsigned int axis = 0; axis < m_Grid.GetDimension(); ++axis)
  {
    const double step = 2 / static_cast<double>(m_Grid.size[axis]);
    for (const Region * const region : { &std::as_const(parent), &left, &right })
    {
      const double first = region->box.first[axis] * step - 1;
      const double last = (region->box.last[axis] + 1) * step - 1;
      append(region->centroid[axis], first, last, last - first);
    }
    const double offset = left.centroid[axis] - right.centroid[axis];
    append(offset, std::abs(offset));
  }
  const double larger = left.pixelCount / static_cast<double>(m_Grid.GetPixelCount());
  const double smaller = right.pixelCount / static_cast<double>(m_Grid.GetPixelCount());
  // With the children ordered by size, the last three features are duplicates. They keep the paper's count.
  append(larger + smaller, larger, smaller, larger - smaller, larger - smaller, larger, smaller);
  return features;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreePairFeatures.h"

#include "segtreeFormat.h"
#include "segtreeIscraFeatures.h"
#include "segtreePairKernels.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
using namespace pairs;

std::vector<std::string>
PairFeatures::GetNames(unsigned int channelCount, bool hasVisual)
{
  return ListFeatureNames(channelCount, hasVisual);
}

std::vector<size_t>
PairFeatures::FindColumns(const Graph & graph, bool perChannel, const std::vector<std::string> & names)
{
  if (perChannel && !graph.layout.channelsOnEdges)
  {
    ThrowError("the model needs a graph with {}",
               SelectByInterface("channels on its edges", "ChannelsOnEdges", "channels_on_edges"));
  }
  const std::vector<std::string> available = GetNames(graph, perChannel);
  std::vector<size_t>            columns(names.empty() ? available.size() : 0);
  std::ranges::iota(columns, 0);
  for (const std::string & name : names)
  {
    if (columns.emplace_back(std::ranges::find(available, name) - available.begin()) == available.size())
    {
      ThrowError(
        "the model uses the feature '{}', which the graph lacks; the features of the ISCRA paper and of a network "
        "require the model's entire recipe, as in SegmentationTreeFilter",
        name);
    }
  }
  return columns;
}

std::vector<std::string>
PairFeatures::GetNames(const Graph & graph, bool perChannel)
{
  const GraphLayout & layout = graph.layout;
  return layout.iscra ? GetIscraFeatureNames(*layout.iscra)
                      : GetNames(perChannel ? layout.channels.count : 0, graph.visualSums.GetWidth() > 0);
}

PairFeatures::PairFeatures(const Graph & graph, bool perChannel, const Execution & execution)
  : m_Graph(graph)
  , m_Grid(graph.superpixels->geometry, MaximumBlockwisePixelCount)
  , m_PerChannel(perChannel)
  , m_Count(GetNames(graph, perChannel).size())
  , m_Perimeters(graph.superpixels->count, 2)
  , m_Descriptors(graph.superpixels->count,
                  (Descriptor::Means + graph.layout.channels.count + size_t{ 15 }) / 16 * 16) // padded to cache lines
  , m_VisualMeans(graph.superpixels->count, graph.visualSums.GetWidth())
{
  const uint32_t regionCount = graph.superpixels->count;
  std::fill(m_Perimeters[0], m_Perimeters[regionCount], 0);
  for (size_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    m_Perimeters.Add(graph.edges[edge].first, graph.edgeSums[edge]);
    m_Perimeters.Add(graph.edges[edge].second, graph.edgeSums[edge]);
  }
  execution.ForEachRange(regionCount, 1024, [this](size_t begin, size_t end) {
    for (size_t region = begin; region < end; ++region)
    {
      UpdateDescriptor(region);
    }
  });
}

void
PairFeatures::UpdateDescriptor(uint32_t region)
{
  if (m_Graph.layout.iscra)
  {
    return;
  }
  const ChannelLayout &  layout = m_Graph.layout.channels;
  const unsigned int     intensityCount = layout.GetIntensityCount();
  const uint64_t * const sums = m_Graph.regionSums[region];
  const auto             pixelCount = static_cast<double>(sums[RegionSum::PixelCount]);
  const auto             getMean = [sums, inverseCount = 1 / pixelCount](unsigned int column) {
    return static_cast<double>(sums[column]) * inverseCount;
  };
  float * const descriptor = m_Descriptors[region];
  const auto set = [descriptor](unsigned int column, double value) { descriptor[column] = static_cast<float>(value); };

  constexpr double      PerUnit = 1.0 / UnitValue;
  std::array<double, 2> variances{};
  for (unsigned int channel = 0; channel < layout.count; ++channel)
  {
    const double value = getMean(RegionSum::Channels + 2 * channel);
    set(Descriptor::Means + channel, value * PerUnit);
    variances[channel < intensityCount ? 0 : 1] +=
      std::max(getMean(RegionSum::Channels + 2 * channel + 1) * m_Graph.layout.squareUnit - value * value, 0.0) *
      (PerUnit * PerUnit);
  }

  std::transform(m_Graph.visualSums[region],
                 m_Graph.visualSums[region + 1],
                 m_VisualMeans[region],
                 [scale = 1 / (pixelCount * UnitVisual)](int64_t sum) {
                   return static_cast<float>(static_cast<double>(sum) * scale);
                 });

  const double pixelSize = m_Graph.layout.pixelSize.value_or(1);
  // The small additive constants keep the logarithms of constant and nearly constant regions close.
  const double perimeter = std::max(static_cast<double>(m_Perimeters[region][EdgeSum::Contact]), 1.0);
  set(Descriptor::Size, pixelCount * pixelSize * pixelSize * m_Grid.spacing[0] * m_Grid.spacing[1] * m_Grid.spacing[2]);
  set(Descriptor::Perimeter, (perimeter + static_cast<double>(sums[RegionSum::Border])) * (pixelSize / UnitFace));
  set(Descriptor::PerimeterStrength,
      static_cast<double>(m_Perimeters[region][EdgeSum::Strength]) / perimeter * PerUnit + 0.005);
  set(Descriptor::InteriorStrength, getMean(RegionSum::Strength) * PerUnit + 0.005);
  set(Descriptor::IntensitySpread, variances[0] / intensityCount + 2.5e-5);
  set(Descriptor::ChromaSpread, variances[1] + 1e-5);
  // Absolute values are used only for colour: the meaning of a scan's intensity depends on the modality.
  set(Descriptor::Lightness, 1);
  set(Descriptor::Saturation, 1);
  if (layout.hasChroma)
  {
    const float a = descriptor[Descriptor::Means + intensityCount] - 0.5F;
    const float b = descriptor[Descriptor::Means + intensityCount + 1] - 0.5F;
    set(Descriptor::Lightness, descriptor[Descriptor::Means] + 0.3);
    set(Descriptor::Saturation, a * a + b * b + 4e-4);
  }
  set(Descriptor::RawPerimeter, descriptor[Descriptor::Perimeter]);
  const auto dimension = static_cast<float>(m_Grid.GetDimension());
  ApplyLogarithms(descriptor, { 1 / dimension, 1 / (dimension - 1), 1, 1, 0.5, 0.5, 1, 0.5 });
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    set(Descriptor::Centroid + axis, getMean(RegionSum::Position + axis) * pixelSize * m_Grid.spacing[axis]);
  }
}

void
PairFeatures::ComputeBatch(const uint32_t * edges, size_t count, float * features) const
{
  if (m_Graph.layout.iscra)
  {
    for (size_t index = 0; index < count; ++index)
    {
      ComputeIscraFeatures(m_Graph, m_Grid, m_Perimeters, edges[index], features + index, BatchSize);
    }
    return;
  }
  ComputeFeatures({ m_Graph, m_Descriptors, m_VisualMeans, static_cast<float>(m_Grid.GetDimension()), m_PerChannel },
                  edges,
                  count,
                  features);
}

void
PairFeatures::ComputeRows(const std::vector<uint32_t> & edges, float * rows) const
{
  Buffer<float> features(m_Count * BatchSize);
  for (size_t index = 0; index < edges.size(); ++index)
  {
    if (index % BatchSize == 0)
    {
      ComputeBatch(&edges[index], std::min(BatchSize, edges.size() - index), features.data());
    }
    for (size_t feature = 0; feature < m_Count; ++feature)
    {
      *rows++ = features[feature * BatchSize + index % BatchSize];
    }
  }
}

void
PairFeatures::ComputeScores(const uint32_t *           edges,
                            size_t                     count,
                            const std::vector<float> & weights,
                            float *                    scores) const
{
  thread_local Buffer<float> features;
  features.resize(m_Count * BatchSize, 0.0F);
  for (size_t begin = 0; begin < count; begin += BatchSize)
  {
    const size_t size = std::min(BatchSize, count - begin);
    ComputeBatch(edges + begin, size, features.data());
    ComputeWeightedSums(features.data(), weights, size, scores + begin);
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetworkSteps.h"

#include "segtreeFormat.h"
#include "segtreeRecipeNetwork.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
Tensor
NetworkSteps::ComputeInputTensor(const Execution & execution) const
{
  constexpr double AreaTolerance = 1.4;
  constexpr double MaximumScale = 3;
  const double     areaRatio = static_cast<double>(m_Grid.GetPixelCount()) /
                               static_cast<double>(m_Recipe.trainingPixelCount.value_or(m_Grid.GetPixelCount()));
  if (areaRatio > 1 / AreaTolerance && areaRatio < AreaTolerance)
  {
    return m_Image.ComputeIntensities(execution);
  }
  const double scale = std::min(std::sqrt((areaRatio < 1 ? 1 : AreaTolerance) / areaRatio), MaximumScale);
  const auto   computeExtent = [&](size_t axis) {
    return static_cast<size_t>(std::ceil(scale * static_cast<double>(m_Grid.size[axis])));
  };
  return ResizeTensor(
    m_Image.ComputeIntensities(execution), { computeExtent(0), computeExtent(1), 1 }, execution.WithoutProgress());
}

bool
NetworkSteps::IsImageConstant() const
{
  for (unsigned int channel = 0; channel < m_Image.channels.GetLayout().count; ++channel)
  {
    if (const uint16_t * const values = m_Image.channels[channel];
        !std::equal(values + 1, values + m_Grid.GetPixelCount(), values))
    {
      return false;
    }
  }
  return true;
}

BoundaryMap
NetworkSteps::ComputeBoundaries(const Execution & execution)
{
  const auto network = OpenNetwork(m_Recipe, execution);
  const auto isProbability = [](float value) { return value >= 0 && value <= 1; };
  Planes     planes;
  RunNetwork(*network,
             ComputeInputTensor(execution),
             m_Image.view.name,
             { FindNetworkOutput(*network, "boundaries"), FindNetworkOutput(*network, "features") },
             execution,
             [&](const ImagePart &, std::vector<Tensor> & outputs) {
               Tensor & map = outputs.front();
               if (map.channels != 1 || !std::all_of(map[0], map[1], isProbability))
               {
                 ThrowError("the output 'boundaries' of the network {} must be 1 channel with values in [0, 1]",
                            network->GetName());
               }
               planes.push_back(ResizeTensor(std::move(map), m_Grid.size, execution.WithoutProgress()).values);
               m_Features = std::move(outputs.back());
             });
  // Padding causes faint responses near the border, even in a constant image.
  return BoundaryMap(IsImageConstant() ? MakeZeroPlanes(1, m_Grid.GetPixelCount()) : std::move(planes));
}

void
NetworkSteps::PoolFeatures(Graph & graph, const Execution & execution) const
{
  const ImagePart wholeImage{ 0, m_Grid.size };
  if (m_Recipe.trainingPixelCount)
  {
    graph.layout.pixelSize =
      std::sqrt(static_cast<double>(*m_Recipe.trainingPixelCount) / static_cast<double>(m_Grid.GetPixelCount()));
  }
  if (m_Features)
  {
    PoolInSuperpixels(*m_Features, wholeImage, *graph.superpixels, graph.visualSums);
    return;
  }
  const auto network = OpenNetwork(m_Recipe, execution);
  RunNetwork(*network,
             ComputeInputTensor(execution),
             m_Image.view.name,
             { FindNetworkOutput(*network, "features") },
             execution,
             [&](const ImagePart & part, const std::vector<Tensor> & outputs) {
               PoolInSuperpixels(outputs.front(),
                                 m_Recipe.trainingPixelCount ? wholeImage : part,
                                 *graph.superpixels,
                                 graph.visualSums);
             });
}
} // namespace itk::segtree

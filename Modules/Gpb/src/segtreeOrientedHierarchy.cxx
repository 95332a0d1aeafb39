// SPDX-License-Identifier: Apache-2.0
#include "segtreeOrientedHierarchy.h"

#include "segtreeFormat.h"
#include "segtreeGraphBuilder.h"
#include "segtreeLinkage.h"
#include "segtreeOrientedWatershed.h"
#include "segtreeProbabilityOfBoundary.h"
#include "segtreeWatershed.h"

namespace itk::segtree
{
Tree
ComputeOrientedHierarchy(const ImageView & oriented, const Mask & mask, const Execution & execution)
{
  const Grid grid(oriented.geometry);
  Require2D(grid, "the oriented watershed");
  if (oriented.components != GetNormals(grid).size())
  {
    ThrowError("{} has {} components; expected {}, one for each orientation",
               oriented.name,
               oriented.components,
               GetNormals(grid).size());
  }
  Planes planes = SplitIntoPlanes(oriented);
  for (Plane & plane : planes)
  {
    std::ranges::replace_if(plane, [](float value) { return std::isnan(value); }, 0.0F);
  }
  const Plane     maximum = ComputeMaximumResponse(planes);
  const ImageView heights = MakeArrayView(maximum.data(), oriented.geometry, oriented.name);
  const auto      superpixels =
    std::make_shared<Superpixels>(ComputeWatershed(heights, mask, execution.WithProgressRange(0, 0.2)));
  const Graph graph =
    BuildGraph(superpixels,
               Channels(heights, {}, mask, {}, execution.WithoutProgress()),
               ComputeOrientedBoundaryMap(planes, *superpixels, execution.WithProgressRange(0.2, 0.6)),
               false,
               execution.WithProgressRange(0.6, 0.8));
  return ComputeUltrametricContourTree(graph, execution.WithProgressRange(0.8, 1));
}
} // namespace itk::segtree

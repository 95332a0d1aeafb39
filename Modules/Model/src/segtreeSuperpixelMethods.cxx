// SPDX-License-Identifier: Apache-2.0
#include "segtreeSuperpixelMethods.h"

#include "segtreeJsonField.h"
#include "segtreeOrientedWatershed.h"
#include "segtreePipelineState.h"
#include "segtreeSplitSuperpixels.h"
#include "segtreeWatershed.h"

namespace itk::segtree
{
namespace
{
/** In a block, a plateau of the boundary map drains at most this far, in units of the finest spacing. */
constexpr float BlockPlateauRadius = 8;

Superpixels
RunWatershed(const PipelineState & state, bool bySlice, const Execution & execution)
{
  const ImageView heights =
    MakeArrayView(state.boundaries.value().GetPlane(), state.inputs.image.geometry, "the boundary map");
  if (const BlockContext * const block = state.options.block)
  {
    return ComputeBlockWatershed(heights, state.image.mask, bySlice, BlockPlateauRadius, block->exactRegion, execution);
  }
  return ComputeWatershed(heights, state.image.mask, execution, bySlice);
}
} // namespace

void
WatershedMethod::ReadParameters(const Field & field, const Recipe & recipe)
{
  SuperpixelMethod::ReadParameters(field, recipe);
  field["method"].Require(!recipe.detector->IsOriented(), "oriented_watershed, because the detector is oriented");
}

std::optional<Halo>
WatershedMethod::GetHalo(const Recipe &, const Grid & grid) const
{
  Halo halo;
  for (size_t axis = 0; axis < grid.axes; ++axis)
  {
    // The 2 covers the pixels adjacent to the core and their neighbours.
    halo.radius[axis] = static_cast<size_t>(BlockPlateauRadius / grid.spacing[axis]) + 2;
  }
  return halo;
}

Superpixels
WatershedMethod::ComputeSuperpixels(const PipelineState & state, const Execution & execution) const
{
  return RunWatershed(state, false, execution);
}

Superpixels
SliceWatershedMethod::ComputeSuperpixels(const PipelineState & state, const Execution & execution) const
{
  return RunWatershed(state, true, execution);
}

void
ObjectWatershedMethod::ReadParameters(const Field & field, const Recipe & recipe)
{
  SuperpixelMethod::ReadParameters(field, recipe);
  field["method"].Require(recipe.HasClasses(), "a different method, because the recipe predicts no foreground");
}

Superpixels
ObjectWatershedMethod::ComputeSuperpixels(const PipelineState & state, const Execution & execution) const
{
  const Grid &            grid = state.grid;
  const ProbabilityRows & classes = state.predictions.classes;
  const float * const     strengths = state.boundaries.value().GetPlane();
  Plane                   heights(strengths, strengths + grid.GetPixelCount());
  Plane                   smoothed(heights.size());
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    // The kernel (1 2 1) removes the checkerboard pattern of transposed convolutions, and so most spurious minima.
    if (const size_t stride = grid.stride[axis]; grid.spacing[axis] < 2)
    {
      execution.WithoutProgress().ForEachRange(heights.size(), PixelGrain, [&](size_t begin, size_t end) {
        for (size_t pixel = begin; pixel < end; ++pixel)
        {
          const size_t coordinate = pixel / stride % grid.size[axis];
          smoothed[pixel] = heights[pixel] / 2 + (heights[coordinate > 0 ? pixel - stride : pixel] +
                                                  heights[coordinate + 1 < grid.size[axis] ? pixel + stride : pixel]) /
                                                   4;
        }
      });
      std::swap(heights, smoothed);
    }
  }
  smoothed = Plane();
  for (size_t pixel = 0; pixel < heights.size(); ++pixel)
  {
    heights[pixel] += classes.GetMostProbable(pixel).classIndex == 0 ? 1 : 0;
  }
  const ImageView view = MakeArrayView(heights.data(), state.inputs.image.geometry, "the boundary map");
  return SplitByMostProbableClass(
    ComputeWatershed(view, state.image.mask, execution, false), classes, execution.WithoutProgress());
}

void
OrientedWatershedMethod::ReadParameters(const Field & field, const Recipe & recipe)
{
  field.AllowKeys({ "method" });
  field["method"].Require(recipe.detector->IsOriented(), "a different method, because the detector is not oriented");
}

void
OrientedWatershedMethod::RefineBoundaries(PipelineState &     state,
                                          const Superpixels & superpixels,
                                          const Execution &   execution) const
{
  if (!state.orientedResponses.empty())
  {
    state.boundaries = ComputeOrientedBoundaryMap(std::exchange(state.orientedResponses, {}), superpixels, execution);
  }
}
} // namespace itk::segtree

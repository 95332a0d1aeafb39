// SPDX-License-Identifier: Apache-2.0
#include "segtreeWatershed.h"

#include "segtreeDisjointSets.h"
#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"
#include "segtreePixelForest.h"
#include "segtreeSteepestDescent.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <queue>

namespace itk::segtree
{
namespace
{
/** Consecutive plateau pixels in a row. Adjacent plateau pixels always have equal heights. */
struct PlateauRun
{
  uint32_t begin;
  uint32_t end;
};

/** The priority queue of Dijkstra's algorithm for three edge lengths: one FIFO queue for each, which stays sorted. */
class PlateauQueue
{
public:
  struct Step
  {
    float    distance;
    uint32_t pixel;
    uint32_t from;
  };

  void
  Push(unsigned int axis, const Step & step)
  {
    m_Queues[axis].push(step);
  }

  std::optional<Step>
  PopNearest()
  {
    std::queue<Step> * nearest = nullptr;
    for (auto & queue : m_Queues)
    {
      if (!queue.empty() && (nearest == nullptr || queue.front().distance < nearest->front().distance))
      {
        nearest = &queue;
      }
    }
    if (nearest == nullptr)
    {
      return std::nullopt;
    }
    const Step step = nearest->front();
    nearest->pop();
    return step;
  }

private:
  std::array<std::queue<Step>, 3> m_Queues;
};

/** The plateaus in the rows of one task. */
struct Plateaus
{
  std::vector<PlateauRun> runs;
  /** For each axis, the steps from a pixel that has a lower neighbour to a plateau pixel of equal height. */
  std::array<std::vector<PlateauQueue::Step>, 3> entries;
};

/** Returns `image` as floats, with NaN outside `mask`. */
Buffer<float>
ConvertHeights(const ImageView & image, const Mask & mask, const Execution & execution)
{
  Buffer<float> heights(image.geometry.GetPixelCount());
  VisitPixels(image, [&](auto values) {
    execution.ForEachRange(heights.size(), PixelGrain, [&](size_t begin, size_t end) {
      for (size_t pixel = begin; pixel < end; ++pixel)
      {
        const double height =
          std::clamp<double>(static_cast<double>(values[pixel * image.components]), -FLT_MAX, FLT_MAX);
        heights[pixel] = mask.Contains(pixel) ? static_cast<float>(height) : NAN;
      }
    });
  });
  return heights;
}

void
FindEntries(const float *      heights,
            const Grid &       grid,
            const uint32_t *   parents,
            const PlateauRun & run,
            Plateaus &         plateaus)
{
  const float height = heights[run.begin];
  // Along the row, only the ends of a run have entries. Along the other axes, all its pixels share one offset.
  grid.ForEachNeighbor(run.begin, [&](size_t firstNeighbor, unsigned int axis) {
    const bool     isAfterInRow = axis == 0 && firstNeighbor > run.begin;
    const uint32_t begin = isAfterInRow ? run.end - 1 : run.begin;
    const uint32_t end = axis == 0 ? begin + 1 : run.end;
    if (isAfterInRow && run.end % grid.size[0] == 0)
    {
      return;
    }
    for (uint32_t pixel = begin; pixel < end; ++pixel)
    {
      const auto neighbor = static_cast<uint32_t>(firstNeighbor + pixel - run.begin);
      if (parents[neighbor] != OnPlateau && heights[neighbor] == height)
      {
        plateaus.entries[axis].push_back({ static_cast<float>(grid.spacing[axis]), pixel, neighbor });
      }
    }
  });
}

Plateaus
FindPlateaus(const float * heights, const Grid & grid, const uint32_t * parents, size_t beginRow, size_t endRow)
{
  Plateaus               plateaus;
  const uint32_t * const last = parents + endRow * grid.size[0];
  for (const uint32_t * end = parents + beginRow * grid.size[0];;)
  {
    const uint32_t * const begin = std::find(end, last, OnPlateau);
    if (begin == last)
    {
      return plateaus;
    }
    const uint32_t * const rowEnd = begin + grid.size[0] - (begin - parents) % grid.size[0];
    end = std::find_if(begin, rowEnd, [](uint32_t parent) { return parent != OnPlateau; });
    plateaus.runs.push_back({ static_cast<uint32_t>(begin - parents), static_cast<uint32_t>(end - parents) });
    FindEntries(heights, grid, parents, plateaus.runs.back(), plateaus);
  }
}

/** Sets the parents of plateau pixels along the shortest path to a lower pixel, up to `maximumDistance`. */
void
ResolvePlateaus(const std::vector<Plateaus> & taskPlateaus,
                const Grid &                  grid,
                float                         maximumDistance,
                uint32_t *                    parents)
{
  PlateauQueue queue;
  for (const Plateaus & plateaus : taskPlateaus)
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      for (const PlateauQueue::Step & entry : plateaus.entries[axis])
      {
        queue.Push(axis, entry);
      }
    }
  }
  while (const auto step = queue.PopNearest())
  {
    if (parents[step->pixel] != OnPlateau || step->distance > maximumDistance)
    {
      continue;
    }
    parents[step->pixel] = step->from;
    grid.ForEachNeighbor(step->pixel, [&](size_t neighbor, unsigned int axis) {
      if (parents[neighbor] == OnPlateau)
      {
        queue.Push(
          axis,
          { step->distance + static_cast<float>(grid.spacing[axis]), static_cast<uint32_t>(neighbor), step->pixel });
      }
    });
  }
}

/** Unites `run`, which is part of a regional minimum, with the adjacent earlier runs of equal height. */
void
UniteMinimumRun(const float * heights, const Grid & grid, const PlateauRun & run, uint32_t * parents)
{
  std::fill(parents + run.begin, parents + run.end, run.begin);
  grid.ForEachNeighbor(run.begin, [&](size_t firstNeighbor, unsigned int axis) {
    bool wasEqual = false;
    for (uint32_t step = 0; axis > 0 && firstNeighbor < run.begin && step < run.end - run.begin; ++step)
    {
      const bool isEqual = heights[firstNeighbor + step] == heights[run.begin];
      if (isEqual && !wasEqual)
      {
        UniteSets(parents, run.begin, static_cast<uint32_t>(firstNeighbor + step));
      }
      wasEqual = isEqual;
    }
  });
}

/** Makes a root of each pixel outside `validRegion`. Returns the remaining plateau heights, and NaN elsewhere. */
Buffer<float>
IsolateOutsidePixels(const float * heights, const Grid & grid, const Block & validRegion, uint32_t * parents)
{
  Buffer<float> plateauHeights(grid.GetPixelCount());
  for (size_t first = 0; first < plateauHeights.size(); first += grid.size[0])
  {
    auto start = grid.GetCoordinates(first);
    start[0] = validRegion.begin[0];
    const size_t length = validRegion.Contains(start) ? validRegion.GetSize()[0] : 0;
    for (size_t pixel = first, begin = first + start[0], end = first + grid.size[0]; pixel < end; ++pixel)
    {
      const bool isUnchanged = pixel - begin < length || parents[pixel] == OutsideForest;
      parents[pixel] = isUnchanged ? parents[pixel] : static_cast<uint32_t>(pixel);
      plateauHeights[pixel] = parents[pixel] == OnPlateau ? heights[pixel] : NAN;
    }
  }
  return plateauHeights;
}

Superpixels
LabelBasins(const ImageView & heights,
            const Mask &      mask,
            bool              bySlice,
            float             maximumDistance,
            const Block *     validRegion,
            const Execution & execution)
{
  if (CountDistinctComponents(heights, mask) != 1)
  {
    ThrowError("{} has {} components; expected a scalar image", heights.name, heights.components);
  }
  Grid grid(heights.geometry);
  grid.axes = bySlice ? std::min(grid.axes, 2U) : grid.axes;
  Buffer<float> converted;
  if (heights.type != IOComponentEnum::FLOAT || heights.components != 1 || mask.GetData() != nullptr)
  {
    converted = ConvertHeights(heights, mask, execution.WithProgressRange(0, 0.1));
  }
  const float * values = converted.empty() ? static_cast<const float *>(heights.data) : converted.data();

  Superpixels      superpixels{ heights.geometry, Buffer<uint32_t>(grid.GetPixelCount()), 0, {} };
  uint32_t * const parents = superpixels.labels.data();
  const size_t     grain = grid.GetRowGrain(PixelGrain);
  execution.WithProgressRange(0.1, 0.3).ForEachRange(
    grid.GetRowCount(), grain, [&](size_t begin, size_t end) { DescendRows(values, grid, begin, end, parents); });

  std::vector<Plateaus> taskPlateaus((grid.GetRowCount() + grain - 1) / grain);
  const auto            findPlateaus = [&](const Execution & stepExecution) {
    stepExecution.ForEachRange(grid.GetRowCount(), grain, [&](size_t begin, size_t end) {
      taskPlateaus[begin / grain] = FindPlateaus(values, grid, parents, begin, end);
    });
  };
  findPlateaus(execution.WithProgressRange(0.3, 0.4));
  ResolvePlateaus(taskPlateaus, grid, maximumDistance, parents);
  if (validRegion != nullptr)
  {
    converted = IsolateOutsidePixels(values, grid, *validRegion, parents);
    values = converted.data();
    findPlateaus(execution.WithProgressRange(0.4, 0.5));
  }
  for (const Plateaus & plateaus : taskPlateaus)
  {
    for (const PlateauRun & run : plateaus.runs)
    {
      if (parents[run.begin] == OnPlateau)
      {
        UniteMinimumRun(values, grid, run, parents);
      }
    }
  }

  superpixels.count = LabelPixelForest(superpixels.labels, execution.WithProgressRange(0.5, 1));
  return superpixels;
}
} // namespace

Superpixels
ComputeWatershed(const ImageView & heights, const Mask & mask, const Execution & execution, bool bySlice)
{
  return LabelBasins(heights, mask, bySlice, HUGE_VALF, nullptr, execution);
}

Superpixels
ComputeBlockWatershed(const ImageView & heights,
                      const Mask &      mask,
                      bool              bySlice,
                      float             maximumDistance,
                      const Block &     validRegion,
                      const Execution & execution)
{
  return LabelBasins(heights, mask, bySlice, maximumDistance, &validRegion, execution);
}
} // namespace itk::segtree

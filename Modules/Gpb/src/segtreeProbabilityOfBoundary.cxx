// SPDX-License-Identifier: Apache-2.0
#include "segtreeProbabilityOfBoundary.h"

#include "segtreeFormat.h"
#include "segtreeHistogramGradient.h"
#include "segtreeStencil.h"
#include "segtreeTextons.h"

#include <numeric>
#include <set>

namespace itk::segtree
{
namespace
{
using ScaleValues = std::array<double, 3>;

/** The parameters of one cue at three radii, as released with the paper. */
struct CueParameters
{
  /** The sigma of the histogram smoothing, in bins. */
  double      smoothing;
  ScaleValues radii;
  /** The weights in mPb and in gPb. */
  std::array<ScaleValues, 2> weights;
};

/** The released gPb weights assume differently scaled cues. These gains were fitted on BSDS500's validation split. */
constexpr double LocalGain = 6;
constexpr float  SpectralGain = 0.7F;

/** Returns the parameters of each channel, followed by those of the textons. */
std::vector<CueParameters>
GetCueParameters(const Cues & cues)
{
  std::vector<CueParameters> table{
    { 2.5, { 3, 5, 10 }, { { { 0.0146, 0.0145, 0.0163 }, { 0, 0, 0.0039 } } } },
    { 1.25, { 5, 10, 20 }, { { { 0.0210, 0.0243, 0.0287 }, { 0.0050, 0.0058, 0.0069 } } } },
    { 1.25, { 5, 10, 20 }, { { { 0.0166, 0.0185, 0.0204 }, { 0.0040, 0.0044, 0.0049 } } } },
    { 0, { 5, 10, 20 }, { { { 0.0101, 0.0111, 0.0141 }, { 0.0024, 0.0027, 0.0170 } } } }
  };
  if (!cues.color)
  {
    const double scale = 1 / static_cast<double>(cues.channels.size());
    table.assign(
      cues.channels.size(),
      { 2.5, { 3, 5, 10 }, { { { 0.0245 * scale, 0.0220 * scale, 0.0233 * scale }, { 0, 0, 0.0054 * scale } } } });
    table.push_back({ 0, { 5, 10, 20 }, { { { 0.0208, 0.0210, 0.0229 }, { 0.0048, 0.0049, 0.0264 } } } });
  }
  for (CueParameters & cue : table)
  {
    if (cues.grid.GetDimension() == 3)
    {
      // These balls enclose about as many pixels as the 2D discs.
      cue.radii = cue.radii[0] == 3 ? ScaleValues{ 2, 3, 4.2 } : ScaleValues{ 3, 4.2, 6.7 };
    }
  }
  return table;
}

/** Returns the Savitzky-Golay filter that fits a parabola along `normal` to the pixels in an ellipse. */
Stencil
MakeParabolicFilter(const Grid & grid, const Direction & normal, double radius)
{
  Stencil stencil = MakeEllipse(grid, normal, radius, std::max(radius / 4, 1.5));
  double  secondMoment = 0;
  double  fourthMoment = 0;
  for (const Tap & tap : stencil)
  {
    secondMoment += std::pow(tap.across, 2);
    fourthMoment += std::pow(tap.across, 4);
  }
  const double curvature = fourthMoment > 1e-9 ? secondMoment / fourthMoment : 0;
  for (Tap & tap : stencil)
  {
    tap.weight =
      (1 - curvature * tap.across * tap.across) / (static_cast<double>(stencil.size()) - curvature * secondMoment);
  }
  return stencil;
}

/** Adds the smoothed `responses` to `sums`, and resets `responses` to 0. */
void
AddSmoothedResponses(Planes & responses, const Grid & grid, double radius, Planes & sums, const Execution & execution)
{
  const std::vector<Direction> normals = GetNormals(grid);
  execution.ForEach(normals.size(), [&](size_t orientation) {
    const MirroredPlane<float> mirrored(responses[orientation].data(), grid, GetPixelRadius(grid, radius));
    const RowFilter            filter(MakeParabolicFilter(grid, normals[orientation], radius), mirrored, grid);
    Plane                      smoothed(grid.size[0] + RowFilter::Overrun);
    for (size_t row = 0; row < grid.GetRowCount(); ++row)
    {
      filter.Apply(row, smoothed.data());
      float * const sum = &sums[orientation][row * grid.size[0]];
      std::transform(sum, sum + grid.size[0], smoothed.begin(), sum, std::plus<>());
    }
    std::ranges::fill(responses[orientation], 0.0F);
  });
}

/** Returns mPb and, if `outputCount` is 2, the local part of gPb. Cues are summed before the linear smoothing. */
std::vector<Planes>
SumCues(const Cues & cues, size_t outputCount, const Execution & execution)
{
  constexpr unsigned int           BinCount = 25;
  constexpr unsigned int           TextonCount = 64;
  const Grid &                     grid = cues.grid;
  const std::vector<CueParameters> table = GetCueParameters(cues);
  std::vector<BinnedImage>         images;
  std::set<double>                 radii;
  double                           weightSum = 0;
  for (const CueParameters & cue : table)
  {
    images.push_back(
      &cue == &table.back()
        ? BinnedImage{ ComputeTextons(cues, TextonCount, execution.WithProgressRange(0, 0.15)), TextonCount, 0 }
        : BinnedImage{ QuantizeValues(cues.channels[images.size()], BinCount), BinCount, cue.smoothing });
    weightSum = std::accumulate(cue.weights[0].begin(), cue.weights[0].end(), weightSum);
    radii.insert(cue.radii.begin(), cue.radii.end());
  }

  std::vector<Planes> sums(outputCount, MakeZeroPlanes(GetNormals(grid).size(), grid.GetPixelCount()));
  std::vector<Planes> radiusSums = sums;
  const std::array    gains{ 1 / weightSum, LocalGain };
  size_t              stepIndex = 0;
  for (const double radius : radii)
  {
    for (size_t index = 0; index < table.size(); ++index)
    {
      if (const size_t scale = std::ranges::find(table[index].radii, radius) - table[index].radii.begin(); scale < 3)
      {
        std::vector<WeightedSum> weighted;
        for (size_t output = 0; output < outputCount; ++output)
        {
          weighted.push_back({ radiusSums[output], gains[output] * table[index].weights[output][scale] });
        }
        const Execution step = execution.WithProgressRange(0.15, 1).WithProgressStep(stepIndex++, 3 * table.size());
        AddHistogramGradients(images[index], grid, radius, weighted, step);
      }
    }
    for (size_t output = 0; output < outputCount; ++output)
    {
      AddSmoothedResponses(radiusSums[output], grid, radius, sums[output], execution.WithoutProgress());
    }
  }
  return sums;
}

/** Interpolates linearly at the point where the ray along `sign` * `normal` exits the 3x3(x3) neighbourhood. */
Stencil
MakeNeighborFilter(const Grid & grid, const Direction & normal, double sign)
{
  Direction step{};
  double    maximumStep = 0;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    step[axis] = sign * normal[axis] / grid.spacing[axis];
    maximumStep = std::max(maximumStep, std::abs(step[axis]));
  }
  Stencil stencil;
  for (unsigned int corner = 0; corner < 1U << grid.GetDimension(); ++corner)
  {
    Tap & tap = stencil.emplace_back(Tap{ {}, 0, 0, 1 });
    for (unsigned int axis = 0; axis < grid.GetDimension(); ++axis)
    {
      const bool isFar = (corner >> axis & 1) != 0;
      tap.offset[axis] = static_cast<ptrdiff_t>(std::copysign(isFar ? 1 : 0, step[axis]));
      tap.weight *= isFar ? std::abs(step[axis]) / maximumStep : 1 - std::abs(step[axis]) / maximumStep;
    }
  }
  return stencil;
}
} // namespace

void
Require2D(const Grid & grid, const std::string & method)
{
  if (grid.GetDimension() != 2)
  {
    ThrowError("{} is for 2D images only; for a volume, use the model generic, or mpb if it is textured", method);
  }
}

Planes
ComputeMultiScalePb(const Cues & cues, const Execution & execution)
{
  return std::move(SumCues(cues, 1, execution).front());
}

Plane
ComputeMaximumResponse(const Planes & oriented)
{
  Plane maxima(oriented.front().size(), 0.0F);
  for (const Plane & plane : oriented)
  {
    std::transform(maxima.begin(), maxima.end(), plane.begin(), maxima.begin(), [](float maximum, float value) {
      return std::min(std::max(maximum, value), 1.0F);
    });
  }
  return maxima;
}

Plane
SuppressNonMaxima(const Planes & oriented, const Grid & grid, const Execution & execution)
{
  Plane                      thinned = ComputeMaximumResponse(oriented);
  const MirroredPlane<float> maxima(thinned.data(), grid, { 1, 1, grid.GetDimension() == 3 ? 1 : 0 });
  std::vector<RowFilter>     neighbors;
  for (const Direction & normal : GetNormals(grid))
  {
    neighbors.emplace_back(MakeNeighborFilter(grid, normal, 1), maxima, grid);
    neighbors.emplace_back(MakeNeighborFilter(grid, normal, -1), maxima, grid);
  }
  execution.ForEachRange(grid.GetRowCount(), grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
    Plane neighborValues(grid.size[0] + RowFilter::Overrun);
    for (size_t row = begin; row < end; ++row)
    {
      float * const values = &thinned[row * grid.size[0]];
      for (size_t neighbor = 0; neighbor < neighbors.size(); ++neighbor)
      {
        neighbors[neighbor].Apply(row, neighborValues.data());
        const float * const responses = &oriented[neighbor / 2][row * grid.size[0]];
        for (size_t x = 0; x < grid.size[0]; ++x)
        {
          values[x] = responses[x] >= values[x] && neighborValues[x] > values[x] ? 0 : values[x];
        }
      }
    }
  });
  return thinned;
}

Planes
ComputeGlobalPb(const Cues & cues, const Execution & execution)
{
  Require2D(cues.grid, "gPb");
  std::vector<Planes> sums = SumCues(cues, 2, execution.WithProgressRange(0, 0.65));
  const Plane         contours = SuppressNonMaxima(sums.front(), cues.grid, execution.WithoutProgress());
  Planes              global = std::move(sums.back());
  sums.clear();
  const Planes spectral = ComputeSpectralPb(contours, cues.grid, execution.WithProgressRange(0.65, 1));
  const float  weight = SpectralGain * (cues.color ? 0.0074F : 0.009F);
  const auto   addWeighted = [weight](float local, float value) { return local + weight * value; };
  for (size_t orientation = 0; orientation < global.size(); ++orientation)
  {
    std::ranges::transform(global[orientation], spectral[orientation], global[orientation].begin(), addWeighted);
  }
  return global;
}
} // namespace itk::segtree

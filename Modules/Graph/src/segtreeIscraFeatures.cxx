// SPDX-License-Identifier: Apache-2.0
#include "segtreeIscraFeatures.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
constexpr std::array ShapeNames{
  "min_log_area", "max_log_area",   "min_log_perimeter",  "max_log_perimeter", "min_contact_share", "max_contact_share",
  "min_solidity", "max_solidity",   "min_eccentricity",   "max_eccentricity",  "min_euler",         "max_euler",
  "log_contact",  "joint_solidity", "joint_eccentricity", "joint_extent",      "box_overlap",       "log_distance",
  "upright"
};

float
ComputeChiSquareDistance(const uint32_t * first, float firstScale, const uint32_t * second, float secondScale)
{
  // Separate sums, so that compilers vectorise it.
  std::array<float, 4> sums{};
  for (size_t bin = 0; bin < WordBinCount; bin += sums.size())
  {
    for (size_t lane = 0; lane < sums.size(); ++lane)
    {
      const float p = static_cast<float>(static_cast<int32_t>(first[bin + lane])) * firstScale;
      const float q = static_cast<float>(static_cast<int32_t>(second[bin + lane])) * secondScale;
      sums[lane] += (p - q) * (p - q) / (p + q + 1e-20F);
    }
  }
  return (sums[0] + sums[1] + sums[2] + sums[3]) / 2;
}

/** Returns 0 for a disc or ball and 1 for a line, from the dispersion of the eigenvalues of the covariance matrix. In
 * 2D it is their difference divided by their sum, which increases with the eccentricity of the equivalent ellipse. */
double
ComputeEccentricity(const Moments & moments, const Grid & grid)
{
  const unsigned int dimension = grid.GetDimension();
  const double       inverseCount = 1 / moments.pixels;
  double             trace = 0;
  double             squares = 0;
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    for (unsigned int column = 0; column <= axis; ++column)
    {
      const double covariance =
        ((moments.second[axis][column] - moments.first[axis] * moments.first[column] * inverseCount) * inverseCount +
         (axis == column ? 1.0 / 12 : 0)) *
        grid.spacing[axis] * grid.spacing[column];
      trace += axis == column ? covariance : 0;
      squares += (axis == column ? 1 : 2) * covariance * covariance;
    }
  }
  return std::sqrt(std::max(dimension * squares / (trace * trace) - 1, 0.0) / (dimension - 1));
}

/** Returns the ratio of `pixelCount` to the size of the convex hull. In 3D, the hull's volume is approximated by the
 * square root of the product of three projected areas. */
template <typename TAreaGetter>
double
ComputeSolidity(double pixelCount, size_t hullCount, const TAreaGetter & getArea)
{
  return pixelCount / (hullCount == 1 ? getArea(0) : std::sqrt(getArea(0) * getArea(1) * getArea(2)));
}

double
ComputeBoxOverlap(const Moments & first, const Moments & second)
{
  double volume = 1;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    volume *=
      std::max(std::min(first.end[axis], second.end[axis]) - std::max(first.begin[axis], second.begin[axis]), 0);
  }
  return volume;
}

float
ComputeLog2(double value)
{
  return std::log2(static_cast<float>(value));
}

template <typename TWriter>
void
WriteShapeFeatures(const Graph &           graph,
                   const Grid &            grid,
                   const Table<uint64_t> & perimeters,
                   uint32_t                edge,
                   const TWriter &         write)
{
  const Edge   regions = graph.edges[edge];
  const auto   contact = static_cast<double>(graph.edgeSums[edge][EdgeSum::Contact]);
  const double pixelVolume = grid.spacing[0] * grid.spacing[1] * grid.spacing[2];
  const auto   writeMinMax = [&](const auto & getValue) {
    const double firstValue = getValue(regions.first);
    const double secondValue = getValue(regions.second);
    write(std::min(firstValue, secondValue));
    write(std::max(firstValue, secondValue));
  };
  const auto getPerimeter = [&](uint32_t region) {
    return static_cast<double>(perimeters[region][EdgeSum::Contact] + graph.regionSums[region][RegionSum::Border]);
  };
  writeMinMax([&](uint32_t region) { return ComputeLog2(graph.shapes[region].moments.pixels * pixelVolume); });
  writeMinMax([&](uint32_t region) { return ComputeLog2(getPerimeter(region) / UnitFace); });
  writeMinMax([&](uint32_t region) { return contact / getPerimeter(region); });
  writeMinMax([&](uint32_t region) {
    const RegionShape & shape = graph.shapes[region];
    return ComputeSolidity(
      shape.moments.pixels, shape.hulls.size(), [&](size_t projection) { return shape.hulls[projection].GetArea(); });
  });
  writeMinMax([&](uint32_t region) { return ComputeEccentricity(graph.shapes[region].moments, grid); });
  writeMinMax([&](uint32_t region) { return std::asinh(static_cast<float>(graph.shapes[region].euler - 1)); });

  const RegionShape & first = graph.shapes[regions.first];
  const RegionShape & second = graph.shapes[regions.second];
  Moments             joint = first.moments;
  joint.Add(second.moments);
  write(ComputeLog2(contact / UnitFace));
  write(ComputeSolidity(joint.pixels, first.hulls.size(), [&](size_t projection) {
    return ConvexHull::ComputeJointArea(first.hulls[projection], second.hulls[projection]);
  }));
  write(ComputeEccentricity(joint, grid));
  write(joint.pixels / ComputeBoxOverlap(joint, joint));
  write(ComputeBoxOverlap(first.moments, second.moments) /
        std::min(ComputeBoxOverlap(first.moments, first.moments), ComputeBoxOverlap(second.moments, second.moments)));

  std::array<double, 3> squares{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const double offset =
      (first.moments.first[axis] / first.moments.pixels - second.moments.first[axis] / second.moments.pixels) *
      grid.spacing[axis];
    squares[axis] = offset * offset;
  }
  const double squared = 1 + squares[0] + squares[1] + squares[2];
  write(ComputeLog2(squared) / 2);
  write(squares[grid.GetDimension() - 1] / squared);
}
} // namespace

std::vector<std::string>
GetIscraFeatureNames(const IscraLayout & layout)
{
  constexpr std::array     Groups{ "color_", "texture_", "context_", "sift_" };
  std::vector<std::string> names{ "bias" };
  for (size_t group = 0; group < Groups.size(); ++group)
  {
    for (size_t index = 0; index < layout.histograms[group]; ++index)
    {
      names.push_back(Format("{}{}", Groups[group], index));
    }
  }
  if (layout.hasShape)
  {
    names.insert(names.end(), ShapeNames.begin(), ShapeNames.end());
  }
  if (layout.hasBoundary)
  {
    names.insert(names.end(), { "log_strength", "log_contour_level" });
  }
  return names;
}

void
ComputeIscraFeatures(const Graph &           graph,
                     const Grid &            grid,
                     const Table<uint64_t> & perimeters,
                     uint32_t                edge,
                     float *                 features,
                     size_t                  stride)
{
  const auto write = [&features, stride](double value) {
    *std::exchange(features, features + stride) = static_cast<float>(value);
  };
  write(1);
  const auto [first, second] = graph.edges[edge];
  const float firstScale = 1 / static_cast<float>(graph.regionSums[first][RegionSum::PixelCount]);
  const float secondScale = 1 / static_cast<float>(graph.regionSums[second][RegionSum::PixelCount]);
  for (size_t bin = 0; bin < graph.words.GetWidth(); bin += WordBinCount)
  {
    write(std::sqrt(
      ComputeChiSquareDistance(graph.words[first] + bin, firstScale, graph.words[second] + bin, secondScale)));
  }
  const IscraLayout layout = graph.layout.iscra.value_or(IscraLayout());
  if (layout.hasShape)
  {
    WriteShapeFeatures(graph, grid, perimeters, edge, write);
  }
  if (layout.hasBoundary)
  {
    const uint64_t * const sums = graph.edgeSums[edge];
    write(ComputeLog2(graph.GetMeanStrength(edge) + 0.01));
    write(ComputeLog2(static_cast<double>(sums[graph.layout.GetEdgeSumCount()]) /
                        static_cast<double>(sums[EdgeSum::Contact]) / UnitValue +
                      0.01));
  }
}
} // namespace itk::segtree

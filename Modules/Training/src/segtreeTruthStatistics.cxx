// SPDX-License-Identifier: Apache-2.0
#include "segtreeTruthStatistics.h"

#include "segtreeConnectedComponents.h"
#include "segtreeDenseLabels.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** Up to this number of labels, their positions and their connected components are evidence of classes. */
constexpr size_t SmallLabelCount = 8;

/** Sums over the pixels of one label. */
struct LabelMoments
{
  double                pixelCount{};
  double                intensitySum{};
  double                squaredIntensitySum{};
  std::array<double, 3> coordinateSums{};
};

/** One pass over a truth and its image. */
struct TruthScan
{
  TruthScan(const ImageView & truth, const ImageView & image, const Mask & mask, std::optional<int64_t> ignore)
    : grid(image.geometry)
    , dense(ReadLabels(truth, mask))
    , zero(dense.ids.Find(0).value_or(UINT32_MAX - 1) + 1)
    , moments(dense.ids.values.size() + 1)
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      isSliceLabeled[axis].resize(grid.size[axis]);
    }
    std::vector<float> intensities(grid.size[0]);
    for (size_t row = 0; row < grid.GetRowCount(); ++row)
    {
      VisitPixels(image, [&](auto values) {
        for (size_t x = 0; x < grid.size[0]; ++x)
        {
          intensities[x] = static_cast<float>(values[(row * grid.size[0] + x) * image.components]);
        }
      });
      AddRow(row, intensities);
    }
    for (uint32_t label = 1; label < moments.size(); ++label)
    {
      if (label != zero && GetId(label) != ignore)
      {
        structures.push_back(label);
      }
    }
  }

  int64_t
  GetId(uint32_t label) const
  {
    return static_cast<int64_t>(dense.ids.values[label - 1]);
  }

  bool
  IsNonzero(uint32_t label) const
  {
    return label != 0 && label != zero;
  }

  void
  AddRow(size_t row, const std::vector<float> & intensities)
  {
    const uint32_t * const labels = &dense.labels[row * grid.size[0]];
    const size_t           y = row % grid.size[1];
    const size_t           z = row / grid.size[1];
    for (size_t begin = 0, end = 0; begin < grid.size[0]; begin = end)
    {
      const uint32_t label = labels[begin];
      end = std::find_if(labels + begin, labels + grid.size[0], [=](uint32_t next) { return next != label; }) - labels;
      if (begin > 0 && label != 0 && labels[begin - 1] != 0)
      {
        ++faceCount;
        zeroFaceCount += label == zero || labels[begin - 1] == zero ? 1 : 0;
      }
      LabelMoments & sums = moments[label];
      sums.pixelCount += static_cast<double>(end - begin);
      for (size_t x = begin; x < end && IsNonzero(label); ++x)
      {
        sums.intensitySum += intensities[x];
        sums.squaredIntensitySum += double{ intensities[x] } * intensities[x];
        sums.coordinateSums[0] += static_cast<double>(x);
        sums.coordinateSums[1] += static_cast<double>(y);
        sums.coordinateSums[2] += static_cast<double>(z);
        isSliceLabeled[0][x] = isSliceLabeled[1][y] = isSliceLabeled[2][z] = true;
      }
    }
  }

  Grid        grid;
  DenseLabels dense;
  /** The dense label of the id 0. No pixel has it if there is none. */
  uint32_t                  zero;
  std::vector<LabelMoments> moments;
  /** The dense labels of the structures, in raster order. */
  std::vector<uint32_t>            structures;
  std::array<std::vector<bool>, 3> isSliceLabeled;
  double                           faceCount{};
  double                           zeroFaceCount{};
};

/** Counts parts by their sizes, so that many tiny ones add little. */
struct EffectiveCounter
{
  double sum{};
  double squareSum{};

  void
  Add(double size)
  {
    sum += size;
    squareSum += size * size;
  }

  double
  GetCount() const
  {
    return sum * sum / squareSum;
  }
};

/** Returns the sum over the structures of their effective numbers of connected components. */
double
CountStructureComponents(const TruthScan & scan, const Geometry & geometry)
{
  const auto [labels, firstPixels] =
    FindConnectedComponents({ MakeArrayView(scan.dense.labels.data(), geometry, "the truth") },
                            [&scan](size_t pixel) { return scan.IsNonzero(scan.dense.labels[pixel]); },
                            {});
  std::vector<uint32_t> sizes(firstPixels.size() + 1);
  for (const uint32_t component : labels)
  {
    if (component != 0)
    {
      ++sizes[component];
    }
  }
  std::vector<EffectiveCounter> counters(scan.moments.size());
  for (size_t component = 0; component < firstPixels.size(); ++component)
  {
    counters[scan.dense.labels[firstPixels[component]]].Add(sizes[component + 1]);
  }
  return std::ranges::fold_left(
    scan.structures, 0.0, [&counters](double count, uint32_t label) { return count + counters[label].GetCount(); });
}

/** Returns the Dice overlap of the nonzero labels of two slices along `axis`. */
double
ComputeSliceOverlap(const TruthScan & scan, size_t axis, size_t firstSlice, size_t secondSlice)
{
  const Grid & grid = scan.grid;
  const size_t innerAxis = axis == 0 ? 1 : 0;
  const size_t outerAxis = axis == 2 ? 1 : 2;
  double       matchCount = 0;
  double       labeledCount = 0;
  for (size_t outer = 0; outer < grid.size[outerAxis]; ++outer)
  {
    for (size_t inner = 0; inner < grid.size[innerAxis]; ++inner)
    {
      const uint32_t * const line = &scan.dense.labels[outer * grid.stride[outerAxis] + inner * grid.stride[innerAxis]];
      const uint32_t         first = line[firstSlice * grid.stride[axis]];
      const uint32_t         second = line[secondSlice * grid.stride[axis]];
      matchCount += first == second && scan.IsNonzero(first) ? 2 : 0;
      labeledCount += (scan.IsNonzero(first) ? 1 : 0) + (scan.IsNonzero(second) ? 1 : 0);
    }
  }
  return matchCount / labeledCount;
}

/** Returns the number of slices along `axis` that are entirely 0 between two slices with similar labels, and the number
 * of labelled slices. */
std::pair<size_t, size_t>
CountUnlabeledSlices(const TruthScan & scan, size_t axis)
{
  constexpr double MinimumOverlap = 0.4;
  size_t           unlabeledCount = 0;
  size_t           labeledCount = 0;
  for (size_t slice = 0, previous = 0; slice < scan.grid.size[axis]; ++slice)
  {
    if (scan.isSliceLabeled[axis][slice])
    {
      if (labeledCount > 0 && slice > previous + 1 && ComputeSliceOverlap(scan, axis, previous, slice) > MinimumOverlap)
      {
        unlabeledCount += slice - previous - 1;
      }
      previous = slice;
      ++labeledCount;
    }
  }
  return { unlabeledCount, labeledCount };
}

/** Returns the features of each structure, centred on their mean. The unit of intensity is the standard deviation of
 * the structures' pixels, and that of position is the side length of a square or cube of their total size. */
std::vector<TruthStatistics::Features>
ComputeStructureFeatures(const TruthScan & scan)
{
  LabelMoments total;
  for (const uint32_t label : scan.structures)
  {
    total.pixelCount += scan.moments[label].pixelCount;
    total.intensitySum += scan.moments[label].intensitySum;
    total.squaredIntensitySum += scan.moments[label].squaredIntensitySum;
  }
  const double variance =
    total.squaredIntensitySum / total.pixelCount - std::pow(total.intensitySum / total.pixelCount, 2);
  const double sideLength = std::pow(total.pixelCount, 1.0 / scan.grid.GetDimension());

  std::vector<TruthStatistics::Features> rows;
  TruthStatistics::Features              mean{};
  for (const uint32_t label : scan.structures)
  {
    const LabelMoments &        sums = scan.moments[label];
    TruthStatistics::Features & row = rows.emplace_back();
    row[TruthStatistics::LogSize] = std::log(sums.pixelCount);
    row[TruthStatistics::Intensity] = variance > 0 ? sums.intensitySum / sums.pixelCount / std::sqrt(variance) : 0;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      row[TruthStatistics::Position + axis] = sums.coordinateSums[axis] / sums.pixelCount / sideLength;
    }
    std::ranges::transform(mean, row, mean.begin(), [&scan](double sum, double value) {
      return sum + value / static_cast<double>(scan.structures.size());
    });
  }
  for (TruthStatistics::Features & row : rows)
  {
    std::ranges::transform(row, mean, row.begin(), std::minus<>());
  }
  return rows;
}
} // namespace

std::optional<TruthType>
SelectTruthType(const std::string & name, bool learnsClasses)
{
  if (name.empty())
  {
    return learnsClasses ? std::optional(TruthType::Classes) : std::nullopt;
  }
  const auto * const found = std::ranges::find(TruthTypeNames, name);
  if (found == TruthTypeNames.end())
  {
    ThrowError("{} must be partition, objects or classes; got '{}'", GetParameterName("truth-type"), name);
  }
  const auto type = static_cast<TruthType>(found - TruthTypeNames.begin());
  if (learnsClasses && type != TruthType::Classes)
  {
    ThrowError("{} conflicts with {} {}",
               SelectByInterface("--classes", "LearnClasses", "learning classes"),
               GetParameterName("truth-type"),
               name);
  }
  return type;
}

TruthStatistics::TruthStatistics(const LabeledCase & labeled, std::optional<int64_t> ignore)
  : caseCount(1)
{
  const Mask mask(labeled.inputs.mask, { labeled.inputs.image }, {});
  for (const ImageView & truth : labeled.truths)
  {
    AddTruth(truth, labeled.inputs.image, mask, ignore);
  }
  if (ignore)
  {
    labels.erase(*ignore);
  }
}

void
TruthStatistics::AddTruth(const ImageView &      truth,
                          const ImageView &      image,
                          const Mask &           mask,
                          std::optional<int64_t> ignore)
{
  const TruthScan scan(truth, image, mask, ignore);
  for (uint32_t label = 1; label < scan.moments.size(); ++label)
  {
    labels[scan.GetId(label)] = 1;
    m_Sums[PixelCount] += scan.GetId(label) != ignore ? scan.moments[label].pixelCount : 0;
    m_Sums[ZeroPixelCount] += label == scan.zero ? scan.moments[label].pixelCount : 0;
  }
  m_Sums[FaceCount] += scan.faceCount;
  m_Sums[ZeroFaceCount] += scan.zeroFaceCount;
  if (scan.structures.empty())
  {
    return;
  }

  std::vector<int64_t> ids;
  EffectiveCounter     structureCounter;
  for (const uint32_t label : scan.structures)
  {
    ids.push_back(scan.GetId(label));
    structureCounter.Add(scan.moments[label].pixelCount);
  }
  m_Sums[TruthCount] += 1;
  m_Sums[ConsecutiveTruthCount] += std::ranges::max(ids) == std::ssize(ids) ? 1 : 0;
  m_Sums[RasterOrderTruthCount] += std::ranges::is_sorted(ids) ? 1 : 0;
  m_Sums[StructureCount] += static_cast<double>(ids.size());
  m_Sums[EffectiveStructureCount] += structureCounter.GetCount();
  m_Sums[EffectiveComponentCount] +=
    ids.size() <= SmallLabelCount ? CountStructureComponents(scan, image.geometry) : static_cast<double>(ids.size());
  if (scan.grid.axes == 3)
  {
    const auto [unlabeledCount, labeledCount] =
      std::max({ CountUnlabeledSlices(scan, 0), CountUnlabeledSlices(scan, 1), CountUnlabeledSlices(scan, 2) });
    m_Sums[UnlabeledSliceCount] += static_cast<double>(unlabeledCount);
    m_Sums[LabeledSliceCount] += static_cast<double>(labeledCount);
  }
  // Further annotators are not independent observations.
  if (m_FeatureSums.empty())
  {
    for (const auto & [id, features] : std::views::zip(ids, ComputeStructureFeatures(scan)))
    {
      FeatureSums & sums = m_FeatureSums[id] = { 1, features };
      std::ranges::transform(features, features, sums.squareSums.begin(), std::multiplies<>());
    }
  }
}

void
TruthStatistics::FeatureSums::Add(const FeatureSums & other)
{
  count += other.count;
  std::ranges::transform(sums, other.sums, sums.begin(), std::plus<>());
  std::ranges::transform(squareSums, other.squareSums, squareSums.begin(), std::plus<>());
}

void
TruthStatistics::Add(const TruthStatistics & other)
{
  caseCount += other.caseCount;
  for (const auto & [label, count] : other.labels)
  {
    labels[label] += count;
  }
  std::ranges::transform(m_Sums, other.m_Sums, m_Sums.begin(), std::plus<>());
  for (const auto & [label, sums] : other.m_FeatureSums)
  {
    m_FeatureSums[label].Add(sums);
  }
}

bool
TruthStatistics::HasUnlabeledSlices() const
{
  return 3 * m_Sums[UnlabeledSliceCount] > m_Sums[LabeledSliceCount];
}

bool
TruthStatistics::HasMembraneLabel() const
{
  const double zeroFraction = m_Sums[ZeroPixelCount] / m_Sums[PixelCount];
  const double meanRunLength = 2 * m_Sums[ZeroPixelCount] / m_Sums[ZeroFaceCount];
  if (labels.size() <= 3 || !labels.contains(0) || zeroFraction >= 1.0 / 3 || meanRunLength > 32 ||
      m_Sums[ZeroFaceCount] <= 0.8 * m_Sums[FaceCount])
  {
    return false;
  }
  // The gaps between densely packed cells cover as many pixels as thick membranes. But cells are of similar size,
  // unlike the profiles of neurites, and their gaps are wider than drawn lines.
  return zeroFraction < 0.18 || meanRunLength < 3 || HasUnequalSizes();
}

bool
TruthStatistics::HasBackground() const
{
  if (!labels.contains(0) || labels.size() < 2 || HasMembraneLabel())
  {
    return false;
  }
  // In a partition that is numbered from 0, label 0 has about the size and the perimeter of any other region.
  const double zeroFraction = m_Sums[ZeroPixelCount] / m_Sums[PixelCount];
  const double relativeSize = zeroFraction / (1 - zeroFraction) * m_Sums[StructureCount] / m_Sums[TruthCount];
  return IsBinary() || zeroFraction > 0.5 || (relativeSize > 2.5 && m_Sums[ZeroFaceCount] > 0.5 * m_Sums[FaceCount]) ||
         (relativeSize > 20 && zeroFraction > 0.2);
}

double
TruthStatistics::EstimateLabelVariance(size_t feature) const
{
  // One-way analysis of variance. The features have the mean 0.
  double observationCount = 0;
  double betweenSquares = 0;
  double totalSquares = 0;
  for (const FeatureSums & label : std::views::values(m_FeatureSums))
  {
    observationCount += label.count;
    betweenSquares += label.sums[feature] * label.sums[feature] / label.count;
    totalSquares += label.squareSums[feature];
  }
  const double betweenDegrees = static_cast<double>(m_FeatureSums.size()) - 1;
  const double withinDegrees = observationCount - betweenDegrees - 1;
  if (betweenDegrees < 1 || withinDegrees < std::min(observationCount / 4, 10.0))
  {
    return 0;
  }
  const double withinVariance = (totalSquares - betweenSquares) / withinDegrees;
  const double labelVariance = totalSquares / (observationCount - 1) - withinVariance;
  // Two standard deviations of log F under the null hypothesis.
  const double criticalRatio = std::exp(2 * std::sqrt(2 / betweenDegrees + 2 / withinDegrees));
  const bool   isSignificant = betweenSquares / betweenDegrees > criticalRatio * withinVariance;
  return isSignificant && labelVariance > 0.6 * withinVariance ? labelVariance : 0;
}

bool
TruthStatistics::HasPersistentLabels() const
{
  const auto labelCount = static_cast<double>(m_FeatureSums.size());
  if (caseCount == 1)
  {
    return labelCount <= 4 || HasUnequalSizes();
  }
  // Instances are numbered from 1 to a count that varies. Classes are missing anywhere in their range, if at all.
  if (m_Sums[ConsecutiveTruthCount] == 0 && HasUnequalSizes())
  {
    return true;
  }
  if (m_Sums[ConsecutiveTruthCount] == m_Sums[TruthCount] &&
      m_Sums[StructureCount] < 0.5 * labelCount * m_Sums[TruthCount])
  {
    return false;
  }
  // Tracked cells keep their labels too, but are many and of similar size.
  if (labelCount > 32)
  {
    return EstimateLabelVariance(LogSize) > 0.5;
  }
  // Numbering in raster order, or on a lattice, correlates the label of an instance with its position.
  const bool usesPosition =
    labelCount <= SmallLabelCount && (labelCount <= 3 || m_Sums[RasterOrderTruthCount] < m_Sums[TruthCount]);
  return std::ranges::any_of(std::views::iota(0, usesPosition ? int{ FeatureCount } : int{ Position }),
                             [this](size_t feature) { return EstimateLabelVariance(feature) > 0.01; });
}

TruthType
TruthStatistics::InferTruthType() const
{
  if (!HasBackground())
  {
    return TruthType::Partition;
  }
  // Unlabelled slices cut a structure into many components.
  const bool hasManyComponents = m_Sums[EffectiveComponentCount] > 3 * m_Sums[StructureCount] && !HasUnlabeledSlices();
  if (IsBinary())
  {
    return hasManyComponents ? TruthType::Objects : TruthType::Classes;
  }
  const bool areClasses =
    labels.size() <= PixelNetwork::MaximumClassCount && (hasManyComponents || HasPersistentLabels());
  return areClasses ? TruthType::Classes : TruthType::Objects;
}
} // namespace itk::segtree

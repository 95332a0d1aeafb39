// SPDX-License-Identifier: Apache-2.0
#include "segtreeResampler.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The pixels that linear interpolation reads, with their weights. */
struct Corners
{
  std::array<size_t, 8> pixels{};
  std::array<float, 8>  weights{ 1 };
  size_t                count{ 1 };

  /** Adds an axis, for the pixel `target` of `targetSize` on a line of `sourceSize` pixels. */
  Corners
  Extend(size_t target, size_t targetSize, size_t sourceSize) const
  {
    const double center =
      (static_cast<double>(target) + 0.5) * static_cast<double>(sourceSize) / static_cast<double>(targetSize) - 0.5;
    const double clamped = std::clamp(center, 0.0, static_cast<double>(sourceSize - 1));
    const auto   low = static_cast<size_t>(clamped);
    const auto   fraction = static_cast<float>(clamped - static_cast<double>(low));
    Corners      extended = *this;
    for (size_t index = 0; index < count; ++index)
    {
      extended.pixels[index] = pixels[index] * sourceSize + low;
      extended.weights[index] *= 1 - fraction;
      if (fraction > 0)
      {
        extended.pixels[extended.count] = extended.pixels[index] + 1;
        extended.weights[extended.count++] = weights[index] * fraction;
      }
    }
    return extended;
  }
};

/** Calls visit(row, x, corners) for each pixel of the target grid. */
template <typename TVisitor>
void
ForEachTargetPixel(const Tensor::Size & target,
                   const Tensor::Size & source,
                   const Execution &    execution,
                   const TVisitor &     visit)
{
  execution.ForEachRange(target[1] * target[2], PixelGrain / target[0] + 1, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
    {
      const Corners rows =
        Corners().Extend(row / target[1], target[2], source[2]).Extend(row % target[1], target[1], source[1]);
      for (size_t x = 0; x < target[0]; ++x)
      {
        visit(row, x, rows.Extend(x, target[0], source[0]));
      }
    }
  });
}

std::string
FormatLengths(const Lengths & lengths, size_t axisCount)
{
  return Format("{:.4g} x {:.4g}", lengths[0], lengths[1]) + (axisCount == 3 ? Format(" x {:.4g}", lengths[2]) : "");
}

/** Decides by how much to scale each axis of an image. */
struct ScalePlanner
{
  const PixelNetwork & classifier;
  const Fingerprint &  fingerprint;
  const NetworkFrame & frame;
  const std::string &  imageName;
  const Execution &    execution;
  size_t               axisCount{ std::min<size_t>(frame.grid.axes, fingerprint.maximumExtent[2] > 0 ? 3 : 2) };

  Lengths
  GetExtent(const Lengths & scales) const
  {
    Lengths extent{};
    for (size_t axis = 0; axis < axisCount; ++axis)
    {
      extent[axis] = static_cast<double>(frame.grid.size[axis]) * scales[axis] * classifier.spacing[axis];
    }
    return extent;
  }

  /** Returns the largest factor, at least 1, by which an extent lies outside those of the training images. */
  double
  ComputeExtentMismatch(const Lengths & scales) const
  {
    const Lengths extent = GetExtent(scales);
    double        mismatch = 1;
    for (size_t axis = 0; axis < axisCount; ++axis)
    {
      mismatch = std::max(
        { mismatch, extent[axis] / fingerprint.maximumExtent[axis], fingerprint.minimumExtent[axis] / extent[axis] });
    }
    return mismatch;
  }

  void
  WarnAboutSpacing(std::string_view consequence) const
  {
    execution.Warn(Format("{} has a spacing of {} where the model was trained on {}; {}",
                          imageName,
                          FormatLengths(frame.spacing, axisCount),
                          FormatLengths(classifier.spacing, axisCount),
                          consequence));
  }

  Lengths
  ChooseScales(bool hasSpacing) const
  {
    constexpr Lengths Unscaled{ 1, 1, 1 };
    // Spacings that differ by about a power of 1000 are in different units.
    const double unitRatio = std::pow(1000, std::round(std::log10(frame.spacing[0] / classifier.spacing[0]) / 3));
    Lengths      scales = Unscaled;
    double       maximumFactor = 1;
    // `across` refers to the slices as they are.
    for (size_t axis = 0; axis < std::min<size_t>(axisCount, classifier.bySlice ? 2 : 3); ++axis)
    {
      const double scale = frame.spacing[axis] / classifier.spacing[axis] / unitRatio;
      // Interpolation would lose more than a difference of 5% does.
      scales[axis] = std::abs(scale - 1) > 0.05 ? scale : 1;
      maximumFactor = std::max({ maximumFactor, scale, 1 / scale });
    }
    if (scales == Unscaled)
    {
      return scales;
    }
    // A spacing of 1 may be a default. It counts only if it gives the image the extent of the training images.
    const bool isPlausible =
      (hasSpacing && fingerprint.hasSpacing) || (ComputeExtentMismatch(scales) < ComputeExtentMismatch(Unscaled) &&
                                                 (classifier.IsAnatomical() || ComputeExtentMismatch(scales) < 1.05));
    const double meanScale =
      std::cbrt(scales[0] * scales[1] * (axisCount == 3 ? scales[2] : std::sqrt(scales[0] * scales[1])));
    if (!isPlausible || std::max(meanScale, 1 / meanScale) > 8 || maximumFactor > 30)
    {
      WarnAboutSpacing(Format("one of the two is taken to be unset or in another unit, and the image is not resampled. "
                              "If that is wrong, correct it with {}",
                              SelectByInterface("--spacing", "SetSpacing", "SetSpacing")));
      return Unscaled;
    }
    if (maximumFactor >= 2.5)
    {
      WarnAboutSpacing("it is resampled, but the result may be less accurate");
    }
    return scales;
  }
};
} // namespace

NetworkFrame
MakeNetworkFrame(const PixelNetwork & classifier, const Geometry & geometry, const Block & box)
{
  // Without classes there is no background to fill the padding with.
  const bool crops = classifier.fingerprint && !classifier.classes.empty();
  return { geometry, crops ? box : Block{ {}, Grid(geometry).size }, classifier.IsAnatomical() };
}

Resampler::Resampler(const PixelNetwork & classifier,
                     const Geometry &     geometry,
                     const Block &        box,
                     const std::string &  imageName,
                     const Execution &    execution)
  : m_ImagePixelCount(geometry.GetPixelCount())
  , m_FillsPadding(classifier.fingerprint && classifier.IsAnatomical())
  , m_Frame(MakeNetworkFrame(classifier, geometry, box))
  , m_Size(m_Frame.grid.size)
{
  const Fingerprint  fingerprint = classifier.fingerprint.value_or(Fingerprint{ false, {}, { 1, 1, 1 }, {}, {} });
  const ScalePlanner planner{ classifier, fingerprint, m_Frame, imageName, execution };
  if (!classifier.fingerprint)
  {
    for (size_t axis = 0; axis < m_Frame.grid.axes && geometry.located; ++axis)
    {
      if (std::abs(std::log2(m_Frame.spacing[axis] / classifier.spacing[axis])) >= 1)
      {
        planner.WarnAboutSpacing("unless only the unit differs, resample it, or train the model again");
        break;
      }
    }
    return;
  }
  const Lengths scales = planner.ChooseScales(HasPhysicalSpacing(geometry));
  Geometry      resampled;
  for (size_t axis = 0; axis < m_Frame.grid.axes; ++axis)
  {
    resampled.size[axis] = std::max<size_t>(std::lround(static_cast<double>(m_Size[axis]) * scales[axis]), 2);
  }
  resampled.dimension = 3;
  if (m_Size = resampled.size; resampled.GetPixelCount() > MaximumPixelCount)
  {
    ThrowError("at the model's spacing, {} would be {}; expected at most {} pixels",
               imageName,
               resampled.FormatSize(),
               MaximumPixelCount);
  }
  if (classifier.IsAnatomical() && planner.ComputeExtentMismatch(scales) > 2)
  {
    execution.Warn(Format("{} has an extent of {} where the model was trained on {} to {}; check the result",
                          imageName,
                          FormatLengths(planner.GetExtent(scales), planner.axisCount),
                          FormatLengths(fingerprint.minimumExtent, planner.axisCount),
                          FormatLengths(fingerprint.maximumExtent, planner.axisCount)));
  }
}

Table<uint16_t>
Resampler::ResampleChannels(const NetworkInput & input, const Execution & execution) const
{
  Table<uint16_t> values(m_Size[0] * m_Size[1] * m_Size[2], input.channels.GetLayout().count);
  for (unsigned int channel = 0; channel < values.GetWidth(); ++channel)
  {
    const auto getValue = [&, plane = input.channels[channel]](size_t pixel) {
      return m_FillsPadding && !input.fieldOfView.mask.Contains(pixel) ? IntensityCurve::Black : plane[pixel];
    };
    if (m_Size == m_Frame.grid.size)
    {
      m_Frame.ForEachPixel([&](size_t target, size_t source) { values[target][channel] = getValue(source); });
      continue;
    }
    Tensor plane(m_Frame.grid.size, 1);
    m_Frame.ForEachPixel(
      [&](size_t target, size_t source) { plane.values[target] = static_cast<float>(getValue(source)) / UnitValue; });
    plane = ResizeTensor(std::move(plane), m_Size, execution);
    for (size_t pixel = 0; pixel < plane.values.size(); ++pixel)
    {
      values[pixel][channel] = static_cast<uint16_t>(plane.values[pixel] * UnitValue);
    }
  }
  return values;
}

Buffer<uint32_t>
Resampler::ResampleLabels(const Buffer<uint32_t> & labels) const
{
  Buffer<uint32_t> framed(m_Frame.grid.GetPixelCount());
  m_Frame.ForEachPixel([&](size_t target, size_t source) { framed[target] = labels[source]; });
  if (m_Size == m_Frame.grid.size)
  {
    return framed;
  }
  Buffer<uint32_t> resampled(m_Size[0] * m_Size[1] * m_Size[2]);
  ForEachTargetPixel(m_Size, m_Frame.grid.size, Execution(), [&](size_t row, size_t x, const Corners & corners) {
    float maximumWeight = 0;
    for (size_t index = 0; index < corners.count && maximumWeight <= 0.5F; ++index)
    {
      const uint32_t label = framed[corners.pixels[index]];
      float          weight = 0;
      for (size_t other = index; other < corners.count; ++other)
      {
        weight += framed[corners.pixels[other]] == label ? corners.weights[other] : 0;
      }
      if (weight > maximumWeight)
      {
        maximumWeight = weight;
        resampled[row * m_Size[0] + x] = label;
      }
    }
  });
  return resampled;
}

PixelPredictions
Resampler::RestorePredictions(PixelPredictions predictions, const Execution & execution) const
{
  const ProbabilityRows & classes = predictions.classes;
  const Grid &            grid = m_Frame.grid;
  if (m_Size == grid.size && grid.GetPixelCount() == m_ImagePixelCount && m_Frame.IsInStorageOrder())
  {
    return predictions;
  }
  PixelPredictions restored{ Plane(m_ImagePixelCount, 0.0F),
                             Plane(predictions.across.empty() ? 0 : m_ImagePixelCount, 0.0F),
                             { m_ImagePixelCount, classes.GetClassCount(), classes.GetKeptCount() } };
  for (size_t pixel = 0; pixel < m_ImagePixelCount && grid.GetPixelCount() < m_ImagePixelCount; ++pixel)
  {
    restored.classes.SetSingleClass(pixel, 0);
  }
  ForEachTargetPixel(grid.size, m_Size, execution, [&](size_t row, size_t x, const Corners & corners) {
    const size_t pixel = m_Frame.GetImageIndex(row, x);
    const auto   interpolate = [&corners](const Plane & plane) {
      float sum = 0;
      for (size_t index = 0; index < corners.count; ++index)
      {
        sum += corners.weights[index] * plane[corners.pixels[index]];
      }
      return std::min(sum, 1.0F);
    };
    restored.boundary[pixel] = interpolate(predictions.boundary);
    if (!restored.across.empty())
    {
      restored.across[pixel] = interpolate(predictions.across);
    }
    corners.count == 1
      ? restored.classes.CopyRow(pixel, classes, corners.pixels[0])
      : restored.classes.SetWeightedSum(pixel, classes, corners.pixels.data(), corners.weights.data(), corners.count);
  });
  return restored;
}
} // namespace itk::segtree

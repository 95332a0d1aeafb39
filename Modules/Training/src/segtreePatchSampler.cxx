// SPDX-License-Identifier: Apache-2.0
#include "segtreePatchSampler.h"

#include "itk_eigen.h"
#include ITK_EIGEN(Geometry)

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace itk::segtree
{
namespace
{
using Point = Eigen::Vector3f;

/** The fraction of patches that are centred on any labelled pixel. The rest are centred on a boundary or a class. */
constexpr double UniformPatchFraction = 0.25;

/** Returns a uniform random number in [-limit, limit). */
float
DrawSymmetric(float limit, Random & random)
{
  return limit * static_cast<float>(2 * random.DrawUniform() - 1);
}

Point
MakePoint(const UNet::Size & size)
{
  return { static_cast<float>(size[0]), static_cast<float>(size[1]), static_cast<float>(size[2]) };
}

/** For tissue without an orientation: flips axes and permutes those of equal spacing, with no interpolation. */
Eigen::Matrix3f
DrawSymmetry(const PixelNetwork & classifier, const UNet::Size & size, Random & random)
{
  Eigen::Matrix3f transform = Eigen::Matrix3f::Identity();
  for (int axis = 0; axis < (classifier.bySlice ? 2 : 3); ++axis)
  {
    transform(axis, axis) = random.DrawInteger(2) == 0 ? 1 : -1;
    if (const auto swapAxis = static_cast<int>(random.DrawInteger(axis + 1));
        size[swapAxis] == size[axis] && std::abs(classifier.spacing[swapAxis] / classifier.spacing[axis] - 1) < 0.15)
    {
      transform.col(axis).swap(transform.col(swapAxis));
    }
  }
  return transform;
}

/** Returns whether the patch has enough thin slices along `axis` to be interpolated along it. */
bool
IsFineAxis(const PixelNetwork & classifier, const UNet::Size & size, size_t axis)
{
  const double finest = std::ranges::min(std::span(classifier.spacing).first(size[2] > 1 ? 3 : 2));
  return size[axis] > 8 && classifier.spacing[axis] < 2.5 * finest;
}

/** A rotation in physical space, and a scaling along each axis. */
Eigen::Matrix3f
DrawPose(const PixelNetwork & classifier, const UNet::Size & size, Random & random)
{
  const Point spacing = Eigen::Vector3d(classifier.spacing.data()).cast<float>();
  const float logScale = DrawSymmetric(classifier.minimumObjectSize ? 0.3F : 0.15F, random);
  Point       scales = Point::Ones();
  Point       rotationAxis = Point::Zero();
  for (int axis = 0; axis < 3; ++axis)
  {
    scales[axis] = IsFineAxis(classifier, size, axis) ? std::exp(logScale + DrawSymmetric(0.1F, random)) : 1;
    if (IsFineAxis(classifier, size, (axis + 1) % 3) && IsFineAxis(classifier, size, (axis + 2) % 3))
    {
      rotationAxis[axis] = DrawSymmetric(1, random);
    }
  }
  const float angle = rotationAxis.isZero() ? 0 : DrawSymmetric(classifier.minimumObjectSize ? 0.8F : 0.6F, random);
  return spacing.cwiseInverse().asDiagonal() * Eigen::AngleAxisf(angle, rotationAxis.normalized()).matrix() *
         scales.cwiseProduct(spacing).asDiagonal();
}

/** Imitates an image with thick slices along one axis that was resampled to the network's grid. */
void
ThickenSlices(Tensor & intensities, const PixelNetwork & classifier, Random & random)
{
  const UNet::Size size = intensities.size;
  if (const size_t axis = random.DrawInteger(3); IsFineAxis(classifier, size, axis))
  {
    UNet::Size reduced = size;
    reduced[axis] = static_cast<size_t>(static_cast<double>(size[axis]) / (1.5 + 2 * random.DrawUniform()));
    intensities = ResizeTensor(ResizeTensor(std::move(intensities), reduced, Execution()), size, Execution());
  }
}

/** Imitates a volume with a larger spacing along all axes. */
void
IncreaseSpacing(Tensor & intensities, Random & random)
{
  const UNet::Size size = intensities.size;
  UNet::Size       reduced{};
  std::ranges::transform(size, reduced.begin(), [factor = 1.2 + 0.7 * random.DrawUniform()](size_t extent) {
    return static_cast<size_t>(static_cast<double>(extent) / factor);
  });
  intensities = ResizeTensor(ResizeTensor(std::move(intensities), reduced, Execution()), size, Execution());
}

void
DrawResolution(Tensor & intensities, const PixelNetwork & classifier, Random & random)
{
  const auto isFine = [&](size_t axis) { return IsFineAxis(classifier, intensities.size, axis); };
  if (random.DrawUniform() < 0.2)
  {
    ThickenSlices(intensities, classifier, random);
  }
  // A scan with thick slices is usually oversampled in-plane.
  else if (isFine(0) && isFine(1) && isFine(2) && random.DrawUniform() < 0.3)
  {
    IncreaseSpacing(intensities, random);
  }
}

/** Returns the origin of the atlas in the patch that begins at `first`. If `augments`, it is inexact or withheld, as in
 * the two passes of inference. */
std::optional<Point>
DrawAtlasOrigin(const Atlas &           atlas,
                const LabeledBlock &    block,
                const Point &           first,
                const Eigen::Matrix3f & transform,
                bool                    augments,
                Random &                random)
{
  if (!block.origin || (augments && random.DrawUniform() <= 0.25))
  {
    return std::nullopt;
  }
  Point origin = transform.inverse() * (Eigen::Vector3d(block.origin->data()).cast<float>() - first);
  for (int axis = 0; axis < 3 && augments; ++axis)
  {
    origin[axis] +=
      (DrawSymmetric(1, random) + DrawSymmetric(1, random)) * 0.15F * static_cast<float>(atlas.scale[axis]);
  }
  return origin;
}

/** Writes the channels of `input`; if `augments`, with a random contrast, brightness and curvature. */
void
WriteIntensities(const Tensor &       intensities,
                 const PixelNetwork & classifier,
                 bool                 augments,
                 Random &             random,
                 Table<float> &       input)
{
  // CT is calibrated.
  const bool  isCt = classifier.fingerprint.value().ctWaterValue.has_value();
  const float strength = (isCt ? 0.1F : 0.2F) * static_cast<float>(augments);
  const float curvatureStrength = augments && !isCt && !classifier.classes.empty() ? 0.15F : 0;
  const float gain = std::exp(DrawSymmetric(strength, random));
  const float curvature = DrawSymmetric(curvatureStrength, random);
  for (size_t channel = 0; channel < intensities.channels; ++channel)
  {
    const float         shift = DrawSymmetric(strength, random);
    const float * const plane = intensities[channel];
    for (size_t pixel = 0, pixelCount = intensities.GetPixelCount(); pixel < pixelCount; ++pixel)
    {
      const float value = NormalizeIntensity(plane[pixel] * UnitValue);
      input[pixel][channel] = gain * (value + (channel == 0 ? curvature * (value * value - 2.25F) : 0)) + shift;
    }
  }
}

/** Calls visit(pixel, weight) for the pixels that linear interpolation at `point` reads, clamped to the block. */
template <typename TVisitor>
void
ForEachCorner(const UNet::Size & size, const Point & point, const TVisitor & visit)
{
  std::array<size_t, 3> low{};
  std::array<float, 3>  fraction{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const float coordinate = std::clamp(point[axis], 0.0F, static_cast<float>(size[axis] - 1));
    low[axis] = static_cast<uint32_t>(coordinate);
    fraction[axis] = coordinate - static_cast<float>(low[axis]);
  }
  const auto visitAxis = [&](size_t axis, const auto & next) {
    next(low[axis], 1 - fraction[axis]);
    if (fraction[axis] > 0)
    {
      next(low[axis] + 1, fraction[axis]);
    }
  };
  visitAxis(2, [&](size_t z, float weightZ) {
    visitAxis(1, [&](size_t y, float weightY) {
      visitAxis(0,
                [&](size_t x, float weightX) { visit((z * size[1] + y) * size[0] + x, weightX * weightY * weightZ); });
    });
  });
}

/** Returns the position of a patch's first pixel, such that the patch contains `anchor` and lies mostly in `block`. */
Point
DrawPatchOrigin(const LabeledBlock &    block,
                uint32_t                anchor,
                const Eigen::Matrix3f & transform,
                const UNet::Size &      size,
                Random &                random)
{
  const size_t row = anchor / block.size[0];
  const Point  half = (MakePoint(size) - Point::Ones()) / 2;
  Point        center = MakePoint({ anchor % block.size[0], row % block.size[1], row / block.size[1] });
  for (int axis = 0; axis < 3; ++axis)
  {
    const float middle = static_cast<float>(block.size[axis] - 1) / 2;
    const float maximumShift = std::max(middle - half[axis], 0.0F) + half[axis] / 4;
    center[axis] =
      std::clamp(center[axis] + DrawSymmetric(half[axis] / 2, random), middle - maximumShift, middle + maximumShift);
  }
  return (center - transform * half).array().round();
}
} // namespace

PatchSampler::PatchSampler(const PixelNetwork & classifier, const BlockList & blocks, const UNet::Size & size)
  : m_Classifier(classifier)
  , m_PatchSize(size)
{
  for (size_t stratum = 0; stratum < blocks.front()->counts.size(); ++stratum)
  {
    BlockList members = blocks;
    std::erase_if(members, [stratum](const LabeledBlock * block) { return block->counts[stratum] == 0; });
    if (!members.empty())
    {
      m_Strata.emplace_back(stratum, std::move(members));
    }
  }
}

Patch
PatchSampler::DrawPatch(bool augments, Random & random) const
{
  const bool isUniform = m_Strata.size() == 1 || random.DrawUniform() < UniformPatchFraction;
  const auto & [stratum, blocks] = m_Strata[isUniform ? 0 : 1 + random.DrawInteger(m_Strata.size() - 1)];
  const LabeledBlock & block = *blocks[static_cast<size_t>(random.DrawUniform() * static_cast<double>(blocks.size()))];
  // Interpolation blurs, so half of the patches are neither rotated nor scaled.
  Eigen::Matrix3f transform = augments && !m_Classifier.classes.empty() && random.DrawUniform() < 0.5
                                ? DrawPose(m_Classifier, m_PatchSize, random)
                                : Eigen::Matrix3f::Identity();
  if (augments && m_Classifier.UsesMirroring())
  {
    transform *= DrawSymmetry(m_Classifier, m_PatchSize, random);
  }
  const Point first = DrawPatchOrigin(
    block, block.anchors[stratum][random.DrawInteger(block.anchors[stratum].size())], transform, m_PatchSize, random);

  const std::optional<Point> atlasOrigin =
    DrawAtlasOrigin(m_Classifier.atlas, block, first, transform, augments, random);

  Tensor       intensities(m_PatchSize, block.values.GetWidth());
  const size_t pixelCount = intensities.GetPixelCount();
  const bool   isAnatomical = m_Classifier.IsAnatomical();
  // Scores of objects are pooled. Others are means over cases, so a small structure gets a larger weight per pixel.
  Patch patch{ { pixelCount, m_Classifier.network.inputs },
               std::vector<PixelTarget>(pixelCount),
               m_Classifier.minimumObjectSize ? 0.1F : 10 / std::sqrt(static_cast<float>(block.counts[1] + 10)) };
  std::ranges::fill(intensities.values, 0.0F);
  const Point limits = MakePoint(block.size) - Point::Constant(0.5F);
  for (size_t pixel = 0; pixel < pixelCount; ++pixel)
  {
    const auto  row = static_cast<uint32_t>(pixel) / static_cast<uint32_t>(m_PatchSize[0]);
    const Point position = MakePoint({ pixel - row * m_PatchSize[0], row % m_PatchSize[1], row / m_PatchSize[1] });
    const Point point = first + transform * position;
    const bool  isInside = (point.array() > -0.5F).all() && (point.array() < limits.array()).all();
    // The target is that of a random corner and annotator, which in expectation is their weighted mean.
    auto remainingWeight = isInside ? static_cast<float>(random.DrawUniform()) : -1;
    ForEachCorner(block.size, point, [&](size_t source, float weight) {
      for (size_t channel = 0; channel < intensities.channels; ++channel)
      {
        const float value = isInside || !isAnatomical ? block.values[source][channel] : IntensityCurve::Black;
        intensities.values[channel * pixelCount + pixel] += weight * value * (1.0F / UnitValue);
      }
      if (std::exchange(remainingWeight, remainingWeight - weight) >= 0 && remainingWeight < 0)
      {
        patch.targets[pixel] = block.targets[source][random.DrawInteger(block.targets.GetWidth())];
      }
    });
    if (m_Classifier.position == PixelNetwork::Position::Atlas)
    {
      const auto subtractFromPosition = [&position](const Point & origin) {
        return Lengths{ position[0] - origin[0], position[1] - origin[1], position[2] - origin[2] };
      };
      m_Classifier.atlas.WriteInputs(atlasOrigin.transform(subtractFromPosition),
                                     patch.input[pixel] + intensities.channels);
    }
  }
  if (augments && isAnatomical)
  {
    DrawResolution(intensities, m_Classifier, random);
  }
  WriteIntensities(intensities, m_Classifier, augments, random, patch.input);
  return patch;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeAffinityConvention.h"

#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"
#include "segtreeIntensityCurve.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace itk::segtree
{
namespace
{
/** Returns whether the first component varies along the last axis, and vice versa, clearly more than each does along
 * its own. The ratio of products is independent of anisotropy and of each component's scale. */
bool
HasReversedAxes(const ImageView & boundaries, const Mask & mask)
{
  constexpr double Margin = 1.25;
  const auto &     size = boundaries.geometry.size;
  const size_t     last = boundaries.geometry.dimension - 1;
  const std::array strides{ size_t{ 1 }, last == 1 ? size[0] : size[0] * size[1] };
  // Indexed by component and by axis: 0 for the first, 1 for the last.
  std::array<std::array<double, 2>, 2> variation{};
  VisitPixels(boundaries, [&](auto values) {
    // The first faces along each axis are padding. An odd step samples every column.
    const size_t step = (boundaries.geometry.GetPixelCount() >> 19) | 1;
    for (size_t pixel = 2 * strides[1]; pixel < boundaries.geometry.GetPixelCount(); pixel += step)
    {
      const bool isValid =
        pixel % size[0] > 1 && mask.Contains(pixel) && mask.Contains(pixel - 1) && mask.Contains(pixel - strides[1]);
      for (size_t entry = 0; isValid && entry < 4; ++entry)
      {
        const size_t component = entry / 2 * last;
        const auto   getValue = [&](size_t offset) {
          return static_cast<double>(values[offset * boundaries.components + component]);
        };
        variation[entry / 2][entry % 2] += std::abs(getValue(pixel) - getValue(pixel - strides[entry % 2]));
      }
    }
  });
  return variation[0][1] * variation[1][0] > Margin * variation[0][0] * variation[1][1];
}
} // namespace

AffinityConvention
ParseAffinityConvention(const std::string & text)
{
  AffinityConvention convention;
  std::istringstream words(text);
  for (std::string word; std::getline(words, word, ',');)
  {
    const bool isPytorch3dUnet = word == "pytorch-3dunet";
    const bool isInverted = word == "inverted" || word == "torch-em" || isPytorch3dUnet;
    if (!isInverted && word != "xyz" && word != "next")
    {
      ThrowError("unknown affinity convention '{}'; expected inverted, xyz, next, torch-em or pytorch-3dunet", word);
    }
    convention.isInverted |= isInverted;
    convention.isXFirst |= word == "xyz" || isPytorch3dUnet;
    convention.isToNextPixel |= word == "next" || isPytorch3dUnet;
  }
  return convention;
}

ImageView
ConvertAffinitiesToBoundaries(const ImageView & affinities, const AffinityConvention & convention)
{
  const unsigned int axisCount = affinities.components == 1 ? 1 : affinities.geometry.dimension;
  if (affinities.components < axisCount)
  {
    ThrowError("{} has {} components; expected 1, or one for each of {} axes",
               affinities.name,
               affinities.components,
               axisCount);
  }
  const size_t pixelCount = affinities.geometry.GetPixelCount();
  const auto   strengths = std::make_shared<Buffer<float>>(pixelCount * axisCount);
  const float  sign = convention.isInverted ? 1 : -1;
  VisitPixels(affinities, [&](auto values) {
    for (size_t axis = 0, stride = 1; axis < axisCount; stride *= affinities.geometry.size[axis++])
    {
      const size_t component = convention.isXFirst ? axis : axisCount - 1 - axis;
      const size_t shift = convention.isToNextPixel && axisCount > 1 ? stride : 0;
      // The first pixel along an axis has no previous face, so its value is unused.
      for (size_t pixel = 0; pixel < pixelCount; ++pixel)
      {
        const size_t source = pixel < shift ? pixel : pixel - shift;
        (*strengths)[pixel * axisCount + axis] =
          sign * static_cast<float>(values[source * affinities.components + component]);
      }
    }
  });
  return {
    strengths->data(), IOComponentEnum::FLOAT, axisCount, false, affinities.geometry, affinities.name, strengths
  };
}

BoundaryMapFault
FindBoundaryMapFault(const ImageView & boundaries, const ImageView & maskImage)
{
  constexpr size_t MinimumPixelCount = 1000;
  if (boundaries.components == 1 || boundaries.geometry.GetPixelCount() < MinimumPixelCount)
  {
    return BoundaryMapFault::None;
  }
  const Mask mask(maskImage, { boundaries }, {});
  if (CountDistinctComponents(boundaries, mask) == 1)
  {
    return BoundaryMapFault::None;
  }
  const Window        range = IntensitySample(boundaries, 0, boundaries.components, mask).GetRange();
  std::vector<double> highFractions;
  for (unsigned int component = 0; component < boundaries.components; ++component)
  {
    const IntensitySample sample(boundaries, component, 1, mask);
    const auto            highCount =
      std::ranges::count_if(sample.GetValues(), [&](double value) { return range.GetFraction(value) > 0.5; });
    highFractions.push_back(static_cast<double>(highCount) / static_cast<double>(sample.GetValues().size()));
  }
  if (std::ranges::fold_left(highFractions, 0.0, std::plus()) > 0.6 * boundaries.components)
  {
    return BoundaryMapFault::MostlyHigh;
  }
  if (const auto [minimum, maximum] = std::ranges::minmax(highFractions); maximum - minimum > 0.6)
  {
    return BoundaryMapFault::MixedPolarity;
  }
  return boundaries.components == boundaries.geometry.dimension && HasReversedAxes(boundaries, mask)
           ? BoundaryMapFault::ReversedAxes
           : BoundaryMapFault::None;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeValueDecoding.h"

#include "segtreeFormat.h"
#include "segtreeLabelRuns.h"
#include "segtreeRawValues.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace itk::segtree
{
namespace
{
template <typename T>
std::span<const T>
GetValues(const ImageView & image)
{
  return { static_cast<const T *>(image.data), image.geometry.GetPixelCount() * image.components };
}

/** Returns a copy of `image` with convert(value) for each value of type TSource. */
template <typename TSource, typename TConvert>
ImageView
TransformValues(const ImageView & image, const TConvert & convert, const Execution & execution)
{
  using Target = decltype(convert(TSource()));
  const auto      source = GetValues<TSource>(image);
  const ImageView values = AllocateValues(GetComponentEnum<Target>(), source.size());
  execution.ForEachRange(source.size(), 16 * PixelGrain, [&](size_t begin, size_t end) {
    std::ranges::transform(source.subspan(begin, end - begin), GetWritableData<Target>(values) + begin, convert);
  });
  return { values.data, values.type, image.components, image.color, image.geometry, image.name, values.owner };
}

/** Rounds the values if all are within `tolerance` of integers and not all round to 0. */
template <typename T>
ImageView
RoundLabels(const ImageView & image, double tolerance, const Execution & execution)
{
  const auto values = GetValues<T>(image);
  const auto getError = [](T value) { return std::abs(value - std::rint(value)); };
  if (std::ranges::none_of(values, [&](T value) { return getError(value) > 0; }) ||
      std::ranges::any_of(values, [&](T value) { return getError(value) > tolerance; }) ||
      std::ranges::none_of(values, [](T value) { return std::abs(value) > 0.5; }))
  {
    return image;
  }
  return TransformValues<T>(image, [](T value) { return std::rint(value); }, execution);
}

/** Whether isMember(first value, value) holds throughout some square of `extent` x `extent` pixels. */
template <typename TPredicate>
bool
HasBlock(const ImageView & image, size_t extent, const TPredicate & isMember)
{
  const auto   values = GetValues<uint8_t>(image);
  const auto & size = image.geometry.size;
  for (size_t first = 0; first < values.size(); ++first)
  {
    bool isBlock = isMember(values[first], values[first]) && first % size[0] + extent <= size[0] &&
                   first / size[0] % size[1] + extent <= size[1];
    for (size_t index = 1; isBlock && index < extent * extent; ++index)
    {
      isBlock = isMember(values[first], values[first + index / extent * size[0] + index % extent]);
    }
    if (isBlock)
    {
      return true;
    }
  }
  return false;
}

using Histogram = std::array<size_t, 256>;

Histogram
ComputeHistogram(const ImageView & image)
{
  Histogram histogram{};
  std::ranges::for_each(GetValues<uint8_t>(image), [&histogram](uint8_t value) { ++histogram[value]; });
  return histogram;
}

/** Returns the first component if an 8-bit image is grey within `tolerance`, else an absent view. */
ImageView
ExtractGrey(const ImageView & image, int tolerance)
{
  if (image.type != IOComponentEnum::UCHAR || (image.components > 1 && !image.color))
  {
    return {};
  }
  if (image.components == 1)
  {
    return image;
  }
  const auto values = GetValues<uint8_t>(image);
  ImageView  grey = AllocateValues(image.type, image.geometry.GetPixelCount());
  grey.geometry = image.geometry;
  grey.name = image.name;
  for (size_t pixel = 0, count = image.geometry.GetPixelCount(); pixel < count; ++pixel)
  {
    const auto [minimum, maximum] =
      std::ranges::minmax(values.subspan(pixel * image.components, image.IsRgb() ? 3 : 1));
    if (maximum - minimum > tolerance)
    {
      return {};
    }
    GetWritableData<uint8_t>(grey)[pixel] = values[pixel * image.components];
  }
  return grey;
}

ImageView
ApplyThreshold(const ImageView & grey, uint8_t foreground, const Execution & execution)
{
  execution.Warn(
    Format("{} is a binary mask with blurred edges, and is thresholded to 0 and {}", grey.name, int{ foreground }));
  return TransformValues<uint8_t>(
    grey, [foreground](uint8_t value) { return 2 * value > foreground ? foreground : uint8_t{}; }, execution);
}

ImageView
DecodeLossyMask(const ImageView & image, const Execution & execution)
{
  constexpr int ChromaTolerance = 32;
  constexpr int MinimumForeground = 32;
  if (ImageView grey = ExtractGrey(image, ChromaTolerance))
  {
    const Histogram histogram = ComputeHistogram(grey);
    const int       maximum = std::ranges::max(GetValues<uint8_t>(grey));
    const auto      mode = std::max_element(histogram.begin() + (maximum + 1) / 2, histogram.end()) - histogram.begin();
    const auto      foreground = static_cast<uint8_t>(mode >= 255 - MinimumForeground ? 255 : mode);
    // Compression artefacts oscillate, so a block of intermediate values is a third class.
    const auto isIntermediate = [foreground](uint8_t, uint8_t value) {
      return 16 * value > foreground && std::abs(value - foreground) > foreground / 8;
    };
    if (maximum == 0)
    {
      return grey;
    }
    if (foreground >= MinimumForeground && !HasBlock(grey, 5, isIntermediate))
    {
      return ApplyThreshold(grey, foreground, execution);
    }
  }
  ThrowError(
    "it is JPEG, which is lossy, and only a white mask on black can be recovered from that; save labels as PNG");
}

/** A mask of 0 and 255 that was resized with interpolation has many values between, none of which fills a region. */
bool
IsInterpolatedMask(const ImageView & grey)
{
  constexpr ptrdiff_t MinimumValueCount = 16;
  if (!std::ranges::contains(GetValues<uint8_t>(grey), 255))
  {
    return false;
  }
  const Histogram histogram = ComputeHistogram(grey);
  const auto      intermediate = std::span(histogram).subspan(1, 254);
  const size_t    intermediateCount = std::reduce(intermediate.begin(), intermediate.end());
  return std::ranges::count_if(intermediate, [](size_t count) { return count > 0; }) >= MinimumValueCount &&
         4 * std::min(histogram.front(), histogram.back()) > intermediateCount &&
         !HasBlock(grey, 3, [](uint8_t first, uint8_t value) { return first != 0 && first != 255 && value == first; });
}
} // namespace

IOComponentEnum
GetScaledType(const StoredImage & stored)
{
  if (stored.slope == 1 && stored.intercept == 0)
  {
    return stored.type;
  }
  if (stored.type == IOComponentEnum::USHORT && stored.slope == 1 && stored.intercept == INT16_MIN)
  {
    return IOComponentEnum::SHORT;
  }
  return GetValueSize(stored.type) <= 2 || stored.type == IOComponentEnum::FLOAT ? IOComponentEnum::FLOAT
                                                                                 : IOComponentEnum::DOUBLE;
}

ImageView
ApplyScaling(const ImageView & image, const StoredImage & stored, const Execution & execution)
{
  if (stored.slope == 1 && stored.intercept == 0)
  {
    return image;
  }
  if (GetScaledType(stored) == IOComponentEnum::SHORT)
  {
    return TransformValues<uint16_t>(
      image, [](uint16_t value) { return static_cast<int16_t>(value + INT16_MIN); }, execution);
  }
  return VisitPixels(image, [&](auto values) {
    using Source = Pointee<decltype(values)>;
    using Target = std::conditional_t<sizeof(Source) <= 2 || std::is_same_v<Source, float>, float, double>;
    const auto scale = [slope = stored.slope, intercept = stored.intercept](Source value) {
      return static_cast<Target>(static_cast<double>(value) * slope + intercept);
    };
    return TransformValues<Source>(image, scale, execution);
  });
}

bool
HasConstantLastComponent(const ImageView & image)
{
  return VisitPixels(image, [&](auto values) {
    const size_t count = image.geometry.GetPixelCount() * image.components;
    size_t       index = image.components - 1;
    while (index < count && values[index] == values[image.components - 1])
    {
      index += image.components;
    }
    return index >= count;
  });
}

ImageView
DecodeLabels(const ImageView & image, const StoredImage & stored, Role role, const Execution & execution)
{
  if (stored.isLossy)
  {
    return DecodeLossyMask(image, execution);
  }
  if (image.type == IOComponentEnum::FLOAT || image.type == IOComponentEnum::DOUBLE)
  {
    // Quantising with a slope moves a value by up to half a step.
    const double tolerance = std::max(0.02, std::abs(stored.slope) < 1 ? 0.501 * std::abs(stored.slope) : 0);
    return (image.type == IOComponentEnum::FLOAT ? RoundLabels<float>
                                                 : RoundLabels<double>)(image, tolerance, execution);
  }
  if (image.type == IOComponentEnum::CHAR && role != Role::Superpixels &&
      std::ranges::contains(GetValues<int8_t>(image), INT8_MIN) && !std::ranges::contains(GetValues<int8_t>(image), 0))
  {
    execution.Warn(image.name + " holds signed bytes with -128 and without 0, so 128 is added to its labels");
    return TransformValues<int8_t>(
      image, [](int8_t value) { return static_cast<uint8_t>(value - INT8_MIN); }, execution);
  }
  if (const ImageView grey = ExtractGrey(image, 0))
  {
    const bool mayBeResized = role != Role::Superpixels && !grey.geometry.located && grey.geometry.dimension == 2;
    return mayBeResized && IsInterpolatedMask(grey) ? ApplyThreshold(grey, 255, execution) : grey;
  }
  const bool hasColorLabels =
    image.color && (image.type == IOComponentEnum::UCHAR || image.type == IOComponentEnum::USHORT);
  return hasColorLabels ? RelabelImage(image, std::identity()) : image;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeLabelRuns.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
void
MarkUnequal(const T * left, const T * right, size_t count, uint64_t * bits)
{
  const hn::CappedTag<T, 64> tag;
  size_t                     index = 0;
  for (; index + 64 <= count; index += 64)
  {
    uint64_t word = 0;
    for (size_t lane = 0; lane < 64; lane += hn::Lanes(tag))
    {
      uint64_t unequal = 0;
      hn::StoreMaskBits(tag,
                        hn::Not(hn::Eq(hn::LoadU(tag, left + index + lane), hn::LoadU(tag, right + index + lane))),
                        reinterpret_cast<uint8_t *>(&unequal));
      word |= unequal << lane;
    }
    bits[index / 64] |= word;
  }
  for (; index < count; ++index)
  {
    bits[index / 64] |= static_cast<uint64_t>(left[index] != right[index]) << index % 64;
  }
}

void
MarkScalarDifferences(const ImageView & image, size_t first, size_t offset, size_t count, uint64_t * bits)
{
  VisitPixels(image, [=](auto values) { MarkUnequal(values + first, values + first + offset, count, bits); });
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(MarkScalarDifferences);

namespace
{
template <typename T>
uint64_t
GetLabelId(const T * values, size_t pixel, const ImageView & image)
{
  const T * const value = values + pixel * image.components;
  if constexpr (std::is_floating_point_v<T>)
  {
    if (std::trunc(*value) != *value || std::abs(*value) >= 0x1p63)
    {
      ThrowError("{} contains the value {}; expected integer labels", image.name, *value);
    }
  }
  else if constexpr (std::is_unsigned_v<T> && sizeof(T) <= 2)
  {
    if (image.components >= 3 && (value[0] != value[1] || value[0] != value[2]))
    {
      return sizeof(T) == 1 ? ColorLabelBase + (uint64_t{ value[0] } * 1000 + value[1]) * 1000 + value[2]
                            : uint64_t{ 1 } << 48 | uint64_t{ value[0] } << 32 | uint64_t{ value[1] } << 16 | value[2];
    }
  }
  return static_cast<uint64_t>(static_cast<std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>(*value));
}

/** Sets all members of `runs` except `ids`. */
void
FindRuns(std::initializer_list<const ImageView *> images, const Mask & mask, size_t begin, size_t end, LabelRuns & runs)
{
  std::array<uint64_t, LabelRuns::Capacity / 64> isLast{};
  const size_t                                   last = end - begin - 1;
  isLast[last / 64] = uint64_t{ 1 } << last % 64;
  for (const ImageView * const image : images)
  {
    MarkDifferences(*image, begin, 1, last, isLast.data());
  }
  const uint8_t * const inside = mask.GetData();
  if (inside != nullptr)
  {
    MarkDifferences(MakeArrayView(inside, {}, {}), begin, 1, last, isLast.data());
  }

  size_t count = 0;
  size_t first = begin;
  for (size_t word = 0; word < isLast.size(); ++word)
  {
    for (uint64_t bits = isLast[word]; bits != 0; bits &= bits - 1)
    {
      const size_t pixel = begin + 64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
      runs.lastPixels[count] = static_cast<uint32_t>(pixel);
      runs.lengths[count] = static_cast<uint32_t>(pixel + 1 - std::exchange(first, pixel + 1));
      count += inside == nullptr ? 1 : inside[pixel];
    }
  }
  runs.count = count;
}

/** Returns an empty view if a label does not fit T. */
template <typename T>
ImageView
RelabelAs(const ImageView & image, const std::function<int64_t(int64_t)> & mapLabel)
{
  const auto labels = std::make_shared<Buffer<T>>(image.geometry.GetPixelCount());
  bool       fits = true;
  ForEachRun({ &image }, {}, 0, labels->size(), [&](const LabelRuns & runs) {
    for (size_t run = 0; run < runs.count && fits; ++run)
    {
      const int64_t label = mapLabel(static_cast<int64_t>(runs.ids[0][run]));
      fits = std::in_range<T>(label);
      std::fill_n(labels->data() + runs.lastPixels[run] + 1 - runs.lengths[run], runs.lengths[run], label);
    }
  });
  return { fits ? labels->data() : nullptr, GetComponentEnum<T>(), 1, false, image.geometry, image.name, labels };
}
} // namespace

void
RequireLabelImage(const ImageView & image)
{
  const bool isColor = image.color && (image.type == IOComponentEnum::UCHAR || image.type == IOComponentEnum::USHORT);
  if (image.components > 1 && !isColor)
  {
    ThrowError("{} has {} components; expected one label per pixel", image.name, image.components);
  }
  [[maybe_unused]] const Grid sizeCheck(image.geometry);
}

bool
HasSignedIds(const ImageView & image)
{
  return VisitPixels(image, [](auto values) { return std::is_signed_v<Pointee<decltype(values)>>; });
}

std::vector<uint64_t>
GetLabelIds(const ImageView & image, const std::vector<uint32_t> & pixels)
{
  std::vector<uint64_t> ids(pixels.size());
  VisitPixels(image, [&](auto values) {
    std::ranges::transform(pixels, ids.begin(), [&](uint32_t pixel) { return GetLabelId(values, pixel, image); });
  });
  return ids;
}

void
MarkDifferences(const ImageView & image, size_t first, size_t offset, size_t count, uint64_t * bits)
{
  if (image.components == 1)
  {
    HWY_DYNAMIC_DISPATCH(MarkScalarDifferences)(image, first, offset, count, bits);
    return;
  }
  VisitPixels(image, [&](auto values) {
    for (size_t index = 0; index < count; ++index)
    {
      const bool differs =
        GetLabelId(values, first + index, image) != GetLabelId(values, first + index + offset, image);
      bits[index / 64] |= static_cast<uint64_t>(differs) << index % 64;
    }
  });
}

void
ForEachRun(std::initializer_list<const ImageView *>       images,
           const Mask &                                   mask,
           size_t                                         begin,
           size_t                                         end,
           const std::function<void(const LabelRuns &)> & visit)
{
  LabelRuns runs;
  for (; begin < end; begin += LabelRuns::Capacity)
  {
    FindRuns(images, mask, begin, std::min(end, begin + LabelRuns::Capacity), runs);
    for (size_t index = 0; index < images.size(); ++index)
    {
      const ImageView & image = *images.begin()[index];
      VisitPixels(image, [&](auto values) {
        for (size_t run = 0, count = runs.count; run < count; ++run)
        {
          runs.ids[index][run] = GetLabelId(values, runs.lastPixels[run], image);
        }
      });
    }
    visit(runs);
  }
}

ImageView
RelabelImage(const ImageView & image, const std::function<int64_t(int64_t)> & mapLabel)
{
  RequireLabelImage(image);
  if (ImageView result = RelabelAs<int32_t>(image, mapLabel))
  {
    return result;
  }
  return RelabelAs<int64_t>(image, mapLabel);
}
} // namespace itk::segtree
#endif

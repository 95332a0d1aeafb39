// SPDX-License-Identifier: Apache-2.0
#include "segtreeMask.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace itk::segtree
{
namespace
{
bool
ContainsNaN(const ImageView & image, const Execution & execution)
{
  std::atomic<bool> found{ false };
  VisitPixels(image, [&](auto values) {
    if constexpr (std::is_floating_point_v<Pointee<decltype(values)>>)
    {
      execution.ForEachRange(
        image.geometry.GetPixelCount() * image.components, 4 * PixelGrain, [&](size_t begin, size_t end) {
          if (std::count_if(values + begin, values + end, [](auto value) { return std::isnan(value); }) > 0)
          {
            found = true;
          }
        });
    }
  });
  return found;
}

/** Clears `inside` where `image` is NaN, and returns the number of pixels that it cleared. */
size_t
ExcludeNaN(const ImageView & image, Buffer<uint8_t> & inside)
{
  size_t excludedCount = 0;
  VisitPixels(image, [&](auto values) {
    for (size_t pixel = 0; pixel < inside.size(); ++pixel, values += image.components)
    {
      if (inside[pixel] != 0 &&
          std::any_of(values, values + image.components, [](auto value) { return std::isnan(value); }))
      {
        inside[pixel] = 0;
        ++excludedCount;
      }
    }
  });
  return excludedCount;
}

Buffer<uint8_t>
FindNonzeroPixels(const ImageView & mask, const Execution & execution)
{
  const bool         hasAlpha = mask.color && mask.components % 2 == 0;
  const unsigned int channelCount = mask.components - (hasAlpha ? 1 : 0);
  Buffer<uint8_t>    inside(mask.geometry.GetPixelCount());
  VisitPixels(mask, [&](auto values) {
    execution.ForEachRange(inside.size(), PixelGrain, [&](size_t begin, size_t end) {
      for (size_t pixel = begin; pixel < end; ++pixel)
      {
        const auto * const first = values + pixel * mask.components;
        inside[pixel] =
          std::any_of(first, first + channelCount, [](auto value) { return value != 0 && !std::isnan(value); });
      }
    });
  });
  return inside;
}
} // namespace

Mask::Mask(const ImageView & mask, const std::vector<ImageView> & images, const Execution & execution)
{
  const ImageView & reference = images.front();
  RequireSameGrid(reference, mask);
  if (mask)
  {
    m_Inside = FindNonzeroPixels(mask, execution.WithoutProgress());
    if (std::ranges::find(m_Inside, 1) == m_Inside.end())
    {
      ThrowError("{} is 0 everywhere; expected at least one nonzero pixel", mask.name);
    }
  }
  for (const ImageView & image : images)
  {
    RequireSameGrid(reference, image);
    if (!image || !ContainsNaN(image, execution.WithoutProgress()))
    {
      continue;
    }
    m_Inside.resize(reference.geometry.GetPixelCount(), 1);
    const size_t excludedCount = ExcludeNaN(image, m_Inside);
    if (std::ranges::find(m_Inside, 1) == m_Inside.end())
    {
      ThrowError("{} contains only NaN", image.name);
    }
    if (excludedCount > 0)
    {
      execution.Warn(
        Format("{} contains NaN in {}; NaN is treated as masked", image.name, FormatCount(excludedCount, "pixel")));
    }
  }
  if (std::ranges::find(m_Inside, 0) == m_Inside.end())
  {
    m_Inside = Buffer<uint8_t>();
  }
}

Mask
Mask::MakeBlockMask(const ImageView & mask, const std::vector<ImageView> & images, const Execution & execution)
{
  Mask block;
  block.m_Inside =
    mask ? FindNonzeroPixels(mask, execution) : Buffer<uint8_t>(images.front().geometry.GetPixelCount(), 1);
  for (const ImageView & image : images)
  {
    if (image && ContainsNaN(image, execution))
    {
      ExcludeNaN(image, block.m_Inside);
    }
  }
  return block;
}

void
Mask::PadOutside(const Grid & grid, const std::function<void(size_t, size_t)> & copy) const
{
  Buffer<uint8_t>       isFilled = m_Inside;
  std::vector<uint32_t> queue;
  for (uint32_t pixel = 0; pixel < isFilled.size(); ++pixel)
  {
    if (Contains(pixel))
    {
      queue.push_back(pixel);
    }
  }
  for (size_t next = 0; next < queue.size(); ++next)
  {
    const uint32_t pixel = queue[next];
    grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
      if (std::exchange(isFilled[neighbor], 1) == 0)
      {
        queue.push_back(static_cast<uint32_t>(neighbor));
        copy(pixel, neighbor);
      }
    });
  }
}
} // namespace itk::segtree

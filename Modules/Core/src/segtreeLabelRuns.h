// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLabelRuns_h
#define segtreeLabelRuns_h

#include "segtreeMask.h"

/** Access to label images of any pixel type, without conversion. An id is a 64-bit integer, in two's complement if it
 * is negative. The id of a grey RGB pixel is its red value. That of any other is the decimal number 1RRRGGGBBB for 8
 * bits, and 2^48 + 2^32 red + 2^16 green + blue for 16 bits. */
namespace itk::segtree
{
/** The leading digit of the id of an 8-bit colour. */
constexpr uint64_t ColorLabelBase = 1'000'000'000;

/** Throws unless `image` is scalar, or colour with 8 or 16 bits. */
void
RequireLabelImage(const ImageView & image);

/** Returns whether the component type of `image` is signed. */
bool
HasSignedIds(const ImageView & image);

/** Returns the ids at the offsets `pixels`. Throws if a value is not an integer. */
std::vector<uint64_t>
GetLabelIds(const ImageView & image, const std::vector<uint32_t> & pixels);

/** For each i below `count`, sets bit i if the pixels first + i and first + i + offset differ. Clears no bit. */
void
MarkDifferences(const ImageView & image, size_t first, size_t offset, size_t count, uint64_t * bits);

/** Runs of consecutive pixels on which one or two label images are constant. */
struct LabelRuns
{
  static constexpr size_t Capacity = 2048;

  size_t                                        count;
  std::array<uint32_t, Capacity>                lastPixels;
  std::array<uint32_t, Capacity>                lengths;
  std::array<std::array<uint64_t, Capacity>, 2> ids;
};

/** Calls `visit` with batches of the runs that cover the pixels of `mask` in [begin, end), in raster order. Throws if a
 * value is not an integer. */
void
ForEachRun(std::initializer_list<const ImageView *>       images,
           const Mask &                                   mask,
           size_t                                         begin,
           size_t                                         end,
           const std::function<void(const LabelRuns &)> & visit);

/** Returns a scalar image of mapLabel(id), of type int32_t if the results fit and int64_t otherwise. */
ImageView
RelabelImage(const ImageView & image, const std::function<int64_t(int64_t)> & mapLabel);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSegments_h
#define segtreeSegments_h

#include "segtreeStoredImage.h"

namespace itk::segtree
{
/** Adds the pixels offset + i, for each i below `count` at which isInside(i). */
template <typename TPredicate>
void
AppendRuns(Segment & segment, size_t offset, size_t count, const TPredicate & isInside)
{
  for (size_t index = 0; index < count; ++index)
  {
    const size_t begin = index;
    while (index < count && isInside(index))
    {
      ++index;
    }
    if (index > begin)
    {
      segment.runs.emplace_back(offset + begin, offset + index);
    }
  }
}

/** Returns a segment for each nonzero label, in ascending order. */
std::vector<Segment>
ExtractSegments(const ImageView & labels);

size_t
CountPixels(const Segment & segment);

enum class OverlapPolicy : uint8_t
{
  /** Throws, naming two segments, unless the overlap is negligible. */
  Reject,
  KeepSmaller,
  /** As KeepSmaller, without a warning. For masks. */
  Ignore
};

/** Rasterises `segments` into a label image on `grid`. Warnings start with `name`. */
ImageView
FlattenSegments(std::vector<Segment> segments,
                const SegmentNames & names,
                const Geometry &     grid,
                OverlapPolicy        policy,
                const std::string &  name,
                const Execution &    execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeConnectedComponents.h"

#include "segtreeDisjointSets.h"
#include "segtreeLabelRuns.h"

#include <bit>

namespace itk::segtree
{
namespace
{
/** A union-find forest. The root of a component is its first pixel, and a parent always precedes its child. */
class ComponentForest
{
public:
  explicit ComponentForest(const std::vector<ImageView> & images)
    : m_Images(images)
    , m_Grid(images.front().geometry)
    , m_Parents(m_Grid.GetPixelCount())
  {}

  /** Connects the pixels in [begin, end), which must be complete rows. Accesses no other parents. */
  void
  ConnectRows(size_t begin, size_t end)
  {
    LinkToRunStarts(begin, end);
    for (unsigned int axis = 1; axis < m_Grid.axes; ++axis)
    {
      JoinRuns(axis, begin + m_Grid.stride[axis], end);
    }
  }

  void
  ConnectToEarlierRows(size_t begin, size_t end)
  {
    for (unsigned int axis = 1; axis < m_Grid.axes; ++axis)
    {
      JoinRuns(axis, std::max(begin, m_Grid.stride[axis]), std::min(end, begin + m_Grid.stride[axis]));
    }
  }

  ConnectedComponents
  LabelComponents(const std::function<bool(size_t)> & isKept) &&
  {
    ConnectedComponents components{ std::move(m_Parents), {} };
    uint32_t * const    values = components.labels.data();
    for (uint32_t pixel = 0, pixelCount = components.labels.size(); pixel < pixelCount; ++pixel)
    {
      if (values[pixel] != pixel)
      {
        values[pixel] = values[values[pixel]];
      }
      else if (isKept(pixel))
      {
        components.firstPixels.push_back(pixel);
        values[pixel] = static_cast<uint32_t>(components.firstPixels.size());
      }
      else
      {
        values[pixel] = 0;
      }
    }
    return components;
  }

private:
  static constexpr size_t ChunkSize = 2048;
  using Bits = std::array<uint64_t, ChunkSize / 64>;

  /** Returns a bit for each pixel in [begin, end): set if its predecessor along `axis` differs or does not exist. */
  Bits
  FindBreaks(unsigned int axis, size_t begin, size_t end) const
  {
    const size_t stride = m_Grid.stride[axis];
    const size_t period = stride * m_Grid.size[axis];
    Bits         breaks{};
    for (const ImageView & image : m_Images)
    {
      if (image)
      {
        MarkDifferences(image, begin - stride, stride, end - begin, breaks.data());
      }
    }
    for (size_t border = begin - begin % period; border < end; border += period)
    {
      for (size_t pixel = std::max(border, begin); pixel < std::min(border + stride, end); ++pixel)
      {
        breaks[(pixel - begin) / 64] |= uint64_t{ 1 } << (pixel - begin) % 64;
      }
    }
    return breaks;
  }

  void
  LinkToRunStarts(size_t begin, size_t end)
  {
    uint32_t * const parents = m_Parents.data();
    uint32_t         start = parents[begin] = static_cast<uint32_t>(begin);
    for (size_t first = begin + 1; first < end; first += ChunkSize)
    {
      const size_t last = std::min(first + ChunkSize, end);
      size_t       pixel = first;
      for (uint64_t bits : FindBreaks(0, first, last))
      {
        for (const size_t stop = std::min(pixel + 64, last); pixel < stop; ++pixel, bits >>= 1)
        {
          parents[pixel] = start = std::max(start, static_cast<uint32_t>(pixel * (bits & 1)));
        }
      }
    }
  }

  /** Unites each run with the equal runs that precede it along `axis`, at the first pixel of each contact. */
  void
  JoinRuns(unsigned int axis, size_t begin, size_t end)
  {
    uint32_t * const parents = m_Parents.data();
    const size_t     stride = m_Grid.stride[axis];
    for (size_t first = begin; first < end; first += ChunkSize)
    {
      const size_t last = std::min(first + ChunkSize, end);
      const Bits   starts = FindBreaks(0, first, last);
      const Bits   breaks = FindBreaks(axis, first, last);
      for (size_t word = 0; first + 64 * word < last; ++word)
      {
        const size_t   offset = first + 64 * word;
        const uint64_t inRange = UINT64_MAX >> (64 - std::min<size_t>(last - offset, 64));
        const uint64_t followsBreak = breaks[word] << 1 | (word == 0 ? 1 : breaks[word - 1] >> 63);
        for (uint64_t joins = inRange & ~breaks[word] & (starts[word] | followsBreak); joins != 0; joins &= joins - 1)
        {
          // Two steps nearly always reach the root, which avoids an unpredictable branch in FindRoot.
          const size_t pixel = offset + std::countr_zero(joins);
          UniteSets(parents, parents[parents[pixel]], parents[parents[pixel - stride]]);
        }
      }
    }
  }

  const std::vector<ImageView> & m_Images;
  Grid                           m_Grid;
  Buffer<uint32_t>               m_Parents;
};
} // namespace

ConnectedComponents
FindConnectedComponents(const std::vector<ImageView> &      images,
                        const std::function<bool(size_t)> & isKept,
                        const Execution &                   execution)
{
  const Grid   grid(images.front().geometry);
  const size_t slabSize = grid.GetRowGrain((grid.GetPixelCount() - 1) / execution.GetWorkerCount() + 1) * grid.size[0];
  ComponentForest forest(images);
  execution.WithProgressRange(0, 0.7).ForEachRange(
    grid.GetPixelCount(), slabSize, [&forest](size_t begin, size_t end) { forest.ConnectRows(begin, end); });
  for (size_t begin = slabSize; begin < grid.GetPixelCount(); begin += slabSize)
  {
    forest.ConnectToEarlierRows(begin, std::min(begin + slabSize, grid.GetPixelCount()));
  }
  ConnectedComponents components = std::move(forest).LabelComponents(isKept);
  execution.ReportProgress(1);
  return components;
}
} // namespace itk::segtree

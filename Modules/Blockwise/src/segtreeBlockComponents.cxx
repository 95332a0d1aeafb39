// SPDX-License-Identifier: Apache-2.0
#include "segtreeBlockComponents.h"

#include "segtreeDisjointSets.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeSplitSuperpixels.h"

#include <hwy/contrib/sort/vqsort.h>

#include <numeric>

namespace itk::segtree
{
namespace
{
/** Set on a component's label in a face if the adjacent pixel of the halo is in the same region. */
constexpr uint32_t ContinuesFlag = uint32_t{ 1 } << 31;

struct Component
{
  /** The offset in the volume. */
  uint64_t firstPixel;
  /** The user-supplied superpixel id, or 0. */
  uint64_t sourceId;
};

std::string
GetFaceFileName(size_t axis, bool isLast)
{
  return Format("{}{}", isLast ? "last-face-" : "first-face-", axis);
}

std::vector<Component>
ListComponents(const Superpixels & components, const Block & core, const Geometry & volume)
{
  std::vector<Component> records;
  const uint32_t *       label = components.labels.data();
  core.ForEachPixel(volume.size, [&](size_t pixel) {
    if (*label++ > records.size())
    {
      records.push_back(
        { pixel, components.sourceIds.values.empty() ? 0 : components.sourceIds.values[records.size()] });
    }
  });
  return records;
}

/** Returns the component labels on one face of `core`, with ContinuesFlag. `core` is relative to `regions`, which
 * must extend beyond that face. */
std::vector<uint32_t>
ExtractFaceLabels(const Superpixels & components,
                  const Superpixels & regions,
                  const Block &       core,
                  size_t              axis,
                  bool                isLast)
{
  std::vector<uint32_t> face;
  core.GetRelativeTo(core).GetFace(axis, isLast).ForEachPixel(core.GetSize(), [&](size_t pixel) {
    face.push_back(components.labels[pixel]);
  });
  const size_t stride = Grid(regions.geometry).stride[axis];
  uint32_t *   label = face.data();
  core.GetFace(axis, isLast).ForEachPixel(regions.geometry.size, [&](size_t pixel) {
    const uint32_t region = regions.labels[pixel];
    *label++ |= region != 0 && region == regions.labels[isLast ? pixel + stride : pixel - stride] ? ContinuesFlag : 0;
  });
  return face;
}

/** A union-find forest over the components of all blocks. */
class ComponentForest
{
public:
  explicit ComponentForest(const BlockJob & job)
    : m_Job(job)
  {
    for (size_t block = 0; block < job.GetBlockCount(); ++block)
    {
      const Buffer<Component> blockComponents = job.GetDirectory().Read<Component>("components", block);
      m_Components.insert(m_Components.end(), blockComponents.begin(), blockComponents.end());
      m_Offsets.push_back(m_Components.size());
      if (m_Components.size() > MaximumPixelCount)
      {
        ThrowError("the blocks have more than {} superpixels; increase {}, or supply coarser superpixels",
                   MaximumPixelCount,
                   GetParameterName("block-stages"));
      }
    }
    m_Parents.resize(m_Components.size());
    std::ranges::iota(m_Parents, 0);
  }

  /** Unites the components that both blocks flag as continuing across their common face. */
  void
  JoinAcrossFace(size_t previousBlock, size_t nextBlock, size_t axis)
  {
    const auto last = m_Job.GetDirectory().Read<uint32_t>(GetFaceFileName(axis, true), previousBlock);
    const auto first = m_Job.GetDirectory().Read<uint32_t>(GetFaceFileName(axis, false), nextBlock);
    for (size_t pixel = 0; pixel < first.size(); ++pixel)
    {
      const auto previousComponent =
        static_cast<uint32_t>(m_Offsets[previousBlock] + (last[pixel] & ~ContinuesFlag) - 1);
      const auto nextComponent = static_cast<uint32_t>(m_Offsets[nextBlock] + (first[pixel] & ~ContinuesFlag) - 1);
      if ((last[pixel] & first[pixel] & ContinuesFlag) != 0 &&
          m_Components[previousComponent].sourceId == m_Components[nextComponent].sourceId)
      {
        UniteSets(m_Parents.data(), previousComponent, nextComponent);
      }
    }
  }

  uint32_t
  WriteSuperpixels()
  {
    Buffer<hwy::K64V64> order(m_Components.size());
    for (uint32_t component = 0; component < order.size(); ++component)
    {
      order[component].key = m_Components[component].firstPixel;
      order[component].value = FindRoot(m_Parents.data(), component);
    }
    hwy::VQSort(order.data(), order.size(), hwy::SortAscending());
    Buffer<uint32_t> labelOfRoot(order.size(), 0);
    uint32_t         count = 0;
    for (const hwy::K64V64 & component : order)
    {
      labelOfRoot[component.value] += labelOfRoot[component.value] == 0 ? ++count : 0;
    }
    for (size_t block = 0; block < m_Job.GetBlockCount(); ++block)
    {
      std::vector<uint32_t> labels{ 0 };
      for (size_t component = m_Offsets[block]; component < m_Offsets[block + 1]; ++component)
      {
        labels.push_back(labelOfRoot[FindRoot(m_Parents.data(), component)]);
      }
      m_Job.GetDirectory().Write("superpixels", block, labels);
    }
    return count;
  }

private:
  const BlockJob &    m_Job;
  Buffer<Component>   m_Components;
  std::vector<size_t> m_Offsets{ 0 };
  Buffer<uint32_t>    m_Parents;
};
} // namespace

Superpixels
SplitIntoComponents(const BlockJob & job, size_t block, const Superpixels & regions, const Execution & execution)
{
  const Block paddedBlock = job.GetPaddedBlock(block);
  const Block core = job.GetCore(block).GetRelativeTo(paddedBlock);
  Superpixels cropped{ regions.geometry, Buffer<uint32_t>(core.GetPixelCount()), regions.count, regions.sourceIds };
  cropped.geometry.size = core.GetSize();
  uint32_t * row = cropped.labels.data();
  core.ForEachRow(paddedBlock.GetSize(),
                  [&](size_t first, size_t last) { row = std::copy_n(&regions.labels[first], last - first, row); });

  Superpixels components = SplitIntoConnectedComponents(cropped, nullptr, execution);
  job.GetDirectory().Write(
    "components", block, ListComponents(components, job.GetCore(block), job.GetSettings().volume));
  for (size_t axis = 0; axis < 3; ++axis)
  {
    for (const bool isLast : { false, true })
    {
      if (isLast ? core.end[axis] < paddedBlock.GetSize()[axis] : core.begin[axis] > 0)
      {
        job.GetDirectory().Write(
          GetFaceFileName(axis, isLast), block, ExtractFaceLabels(components, regions, core, axis, isLast));
      }
    }
  }
  return components;
}

uint32_t
JoinComponents(const BlockJob & job)
{
  ComponentForest components(job);
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      if (const auto previousBlock = job.GetPreviousBlock(block, axis))
      {
        components.JoinAcrossFace(*previousBlock, block, axis);
      }
    }
  }
  return components.WriteSuperpixels();
}

Buffer<uint32_t>
GetComponentSuperpixels(const BlockJob & job, size_t block)
{
  return job.GetDirectory().Read<uint32_t>("superpixels", block);
}

Buffer<uint32_t>
GetComponentAndNeighborSuperpixels(const BlockJob & job, size_t block)
{
  Buffer<uint32_t> labels = GetComponentSuperpixels(job, block);
  for (size_t axis = 0; axis < 3; ++axis)
  {
    if (const auto previousBlock = job.GetPreviousBlock(block, axis))
    {
      const Buffer<uint32_t> previousLabels = GetComponentSuperpixels(job, *previousBlock);
      for (const uint32_t component : job.GetDirectory().Read<uint32_t>(GetFaceFileName(axis, true), *previousBlock))
      {
        labels.push_back(previousLabels[component & ~ContinuesFlag]);
      }
    }
  }
  return labels;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeVolumeStatistics.h"

#include "segtreeFormat.h"
#include "segtreeImportSuperpixels.h"

#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Of a block, or summed over all. */
struct BlockStatistics
{
  size_t              components{};
  size_t              insideCount{};
  ZeroLabelStatistics zero;
};

BlockStatistics
ReadBlockStatistics(const BlockJob & job, size_t block)
{
  return job.GetDirectory().Read<BlockStatistics>("statistics", block).at(0);
}

/** The intensity sample of one image component or of the boundary map, from one block or from all. */
struct PartialSample
{
  std::vector<double> values;
  std::vector<double> steps;
  Window              extremes{ HUGE_VAL, -HUGE_VAL };

  void
  Write(const BlockJob & job, size_t block, size_t source) const
  {
    std::vector<double> numbers{ extremes.low, extremes.high, static_cast<double>(values.size()) };
    numbers.insert(numbers.end(), values.begin(), values.end());
    numbers.insert(numbers.end(), steps.begin(), steps.end());
    job.GetDirectory().Write(Format("sample-{}", source), block, numbers);
  }

  void
  ReadAndAppend(const BlockJob & job, size_t block, size_t source)
  {
    const Buffer<double> numbers = job.GetDirectory().Read<double>(Format("sample-{}", source), block);
    const auto           firstStep = numbers.begin() + 3 + static_cast<ptrdiff_t>(numbers.at(2));
    extremes = { std::min(extremes.low, numbers[0]), std::max(extremes.high, numbers[1]) };
    values.insert(values.end(), numbers.begin() + 3, firstStep);
    steps.insert(steps.end(), firstStep, numbers.end());
  }
};

/** The sources are the image's components, followed by the boundary map. */
size_t
GetSampleSourceCount(const BlockJob & job)
{
  return GetChannelCount(job) + (job.GetSettings().boundariesGiven ? 1 : 0);
}

Mask
ComputeBlockMask(const Inputs & images, const Execution & execution)
{
  return Mask::MakeBlockMask(images.mask, { images.image, images.boundaries }, execution.WithoutProgress());
}

/** Converts `ranks`, among the volume's pixels within the mask in raster order, to ranks within each block. */
std::vector<std::vector<size_t>>
ComputeBlockRanks(const BlockJob & job, const std::vector<size_t> & ranks)
{
  std::vector<std::vector<size_t>> blockRanks(job.GetBlockCount());
  std::vector<size_t>              visitedCounts(job.GetBlockCount());
  size_t                           rank = 0;
  auto                             next = ranks.begin();
  const size_t                     layerBlockCount = job.GetBlockCounts()[0] * job.GetBlockCounts()[1];
  for (size_t layer = 0; layer < job.GetBlockCount(); layer += layerBlockCount)
  {
    std::vector<Buffer<uint32_t>> rowCounts;
    for (size_t block = layer; block < layer + layerBlockCount; ++block)
    {
      rowCounts.push_back(job.GetDirectory().Read<uint32_t>("row-counts", block));
    }
    for (size_t z = 0; z < job.GetCore(layer).GetSize()[2]; ++z)
    {
      for (size_t first = layer; first < layer + layerBlockCount; first += job.GetBlockCounts()[0])
      {
        const size_t height = job.GetCore(first).GetSize()[1];
        for (size_t row = z * height; row < (z + 1) * height; ++row)
        {
          for (size_t block = first; block < first + job.GetBlockCounts()[0]; ++block)
          {
            const size_t insideCount = rowCounts[block - layer].at(row);
            for (; next != ranks.end() && *next < rank + insideCount; ++next)
            {
              blockRanks[block].push_back(visitedCounts[block] + *next - rank);
            }
            visitedCounts[block] += insideCount;
            rank += insideCount;
          }
        }
      }
    }
  }
  return blockRanks;
}
} // namespace

void
ComputeBlockStatistics(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution)
{
  const Block  statisticsBlock = job.GetStatisticsBlock(block);
  const Block  core = job.GetCore(block).GetRelativeTo(statisticsBlock);
  const Inputs images = job.AssignGeometry(inputs, statisticsBlock);
  const Mask   mask = ComputeBlockMask(images, execution);

  BlockStatistics       statistics{ images.image.components, 0, {} };
  std::vector<uint32_t> rowCounts;
  core.ForEachRow(statisticsBlock.GetSize(), [&](size_t first, size_t last) {
    statistics.insideCount +=
      rowCounts.emplace_back(std::accumulate(mask.GetData() + first, mask.GetData() + last, 0U));
  });
  if (images.superpixels)
  {
    statistics.zero =
      ComputeZeroLabelStatistics(ReadLabels(images.superpixels, mask), Grid(images.image.geometry), core);
  }
  job.GetDirectory().Write("row-counts", block, rowCounts);
  job.GetDirectory().Write("statistics", block, std::array{ statistics });
}

void
PlanSample(const BlockJob & job)
{
  BlockStatistics total;
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    const BlockStatistics partial = ReadBlockStatistics(job, block);
    total = { partial.components,
              total.insideCount + partial.insideCount,
              { total.zero.pixels + partial.zero.pixels,
                total.zero.interiorCount + partial.zero.interiorCount,
                total.zero.separatesLabels || partial.zero.separatesLabels } };
  }
  if (total.insideCount == 0)
  {
    ThrowError("every pixel is outside the mask or is NaN");
  }
  if (const Cascade * const cascade = job.GetRecipe().GetCascade())
  {
    cascade->RequireChannels({ static_cast<unsigned int>(total.components), false }, "the image");
  }
  job.GetDirectory().Write("statistics", WorkDirectory::Volume, std::array{ total });
  const auto ranks = ComputeBlockRanks(job, ComputeSampleRanks(total.insideCount));
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    job.GetDirectory().Write("ranks", block, ranks[block]);
  }
}

void
SampleBlock(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution)
{
  const Block  statisticsBlock = job.GetStatisticsBlock(block);
  const Inputs images = job.AssignGeometry(inputs, statisticsBlock);
  const bool   isMasked =
    ReadBlockStatistics(job, WorkDirectory::Volume).insideCount < job.GetSettings().volume.GetPixelCount();
  const Mask           mask = isMasked ? ComputeBlockMask(images, execution) : Mask();
  const Buffer<size_t> ranks = job.GetDirectory().Read<size_t>("ranks", block);

  std::vector<size_t> pixels;
  size_t              rank = 0;
  job.GetCore(block).GetRelativeTo(statisticsBlock).ForEachPixel(statisticsBlock.GetSize(), [&](size_t pixel) {
    if (mask.Contains(pixel) && pixels.size() < ranks.size() && rank++ == ranks[pixels.size()])
    {
      pixels.push_back(pixel);
    }
  });
  for (unsigned int source = 0; source < GetSampleSourceCount(job); ++source)
  {
    const bool             isImage = source < images.image.components;
    const MaskedComponents component{ isImage ? images.image : images.boundaries, isImage ? source : 0, 1, mask };
    PartialSample          part;
    component.AppendSamples(pixels, part.values, part.steps);
    part.extremes = component.ComputeExtremes();
    part.Write(job, block, source);
  }
}

void
JoinSamples(const BlockJob & job)
{
  for (size_t source = 0; source < GetSampleSourceCount(job); ++source)
  {
    PartialSample total;
    for (size_t block = 0; block < job.GetBlockCount(); ++block)
    {
      total.ReadAndAppend(job, block, source);
    }
    total.Write(job, WorkDirectory::Volume, source);
  }
}

VolumeStatistics::VolumeStatistics(const BlockJob & job)
  : normalization(job.GetRecipe().normalization)
{
  const BlockStatistics statistics = ReadBlockStatistics(job, WorkDirectory::Volume);
  isMasked = statistics.insideCount < job.GetSettings().volume.GetPixelCount();
  hasLines = statistics.zero.IndicatesWatershedLines();
  normalization.window = job.GetSettings().window ? job.GetSettings().window : normalization.window;
  for (size_t source = 0; source < GetSampleSourceCount(job); ++source)
  {
    PartialSample total;
    total.ReadAndAppend(job, WorkDirectory::Volume, source);
    IntensitySample sample(std::move(total.values), std::move(total.steps), total.extremes);
    if (source < statistics.components)
    {
      normalization.samples.push_back(std::move(sample));
    }
    else
    {
      boundaryRange = sample.GetRange();
    }
  }
}

Mask
VolumeStatistics::ComputeMask(const Inputs & images, const Execution & execution) const
{
  // The masked gradient rounds differently even if all pixels are inside, so every block must take the same path.
  return isMasked ? ComputeBlockMask(images, execution) : Mask();
}

unsigned int
GetChannelCount(const BlockJob & job)
{
  return static_cast<unsigned int>(ReadBlockStatistics(job, WorkDirectory::Volume).components);
}
} // namespace itk::segtree

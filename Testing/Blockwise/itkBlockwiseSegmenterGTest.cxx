// SPDX-License-Identifier: Apache-2.0
#include "itkBlockwiseSegmenter.h"

#include "itkVectorImage.h"
#include "segtreeBlock.h"
#include "segtreeTestSupport.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
Block
MakeBlock(const std::vector<int64_t> & bounds)
{
  Block block{ {}, { 1, 1, 1 } };
  for (size_t axis = 0; axis < bounds.size() / 2; ++axis)
  {
    block.begin[axis] = bounds[2 * axis];
    block.end[axis] = bounds[2 * axis + 1];
  }
  return block;
}

DataObject::Pointer
CropImage(const ImageView & volume, const Block & block)
{
  if (!volume)
  {
    return nullptr;
  }
  std::vector<float> values;
  VisitPixels(volume, [&](auto data) {
    block.ForEachRow(volume.geometry.size, [&](size_t first, size_t last) {
      values.insert(values.end(), data + first * volume.components, data + last * volume.components);
    });
  });
  Geometry geometry = volume.geometry;
  geometry.size = block.GetSize();
  const ImageView cropped = MakeImage(geometry, std::move(values), volume.components);
  return geometry.dimension == 2 ? DataObject::Pointer(ConvertToImage<VectorImage<float, 2>>(cropped))
                                 : DataObject::Pointer(ConvertToImage<VectorImage<float, 3>>(cropped));
}

/** Runs the block-wise steps in one thread, in reverse block order. */
class SerialScheduler
{
public:
  SerialScheduler(Inputs inputs, const Sizes & blockSize)
    : m_Inputs(std::move(inputs))
  {
    const Geometry & geometry = m_Inputs.image.geometry;
    const auto       axisCount = static_cast<ptrdiff_t>(geometry.dimension);
    m_Segmenter->SetVolume({ geometry.size.begin(), geometry.size.begin() + axisCount },
                           { geometry.spacing.begin(), geometry.spacing.begin() + axisCount },
                           { blockSize.begin(), blockSize.begin() + axisCount });
    m_Segmenter->SetFolder(m_Directory / "work");
    m_Segmenter->SetBoundariesGiven(static_cast<bool>(m_Inputs.boundaries));
    m_Segmenter->SetSuperpixelsGiven(static_cast<bool>(m_Inputs.superpixels));
    m_Segmenter->SetComputeMarginals(m_Inputs.marginalsRequested);
  }

  BlockwiseSegmenter *
  operator->() const
  {
    return m_Segmenter;
  }

  /** Returns the tree, with the superpixel labels of the whole volume. */
  Tree
  Run() const
  {
    ForEachBlock(&BlockwiseSegmenter::GetSurveyBounds, [&](auto &&... images) { m_Segmenter->SurveyBlock(images...); });
    m_Segmenter->PlanSample();
    ForEachBlock(&BlockwiseSegmenter::GetSurveyBounds, [&](auto &&... images) { m_Segmenter->SampleBlock(images...); });
    m_Segmenter->JoinSamples();
    std::vector<Labels> componentLabels(m_Segmenter->GetNumberOfBlocks());
    ForEachBlock(&BlockwiseSegmenter::GetHaloBounds, [&](size_t block, auto &&... images) {
      componentLabels[block] = m_Segmenter->ReduceBlock(block, images...);
    });
    Tree tree = m_Segmenter->Merge()->GetContent();

    const Geometry & geometry = m_Inputs.image.geometry;
    Superpixels      volume{ geometry, Buffer<uint32_t>(geometry.GetPixelCount()), tree.GetLeafCount(), {} };
    for (size_t block = 0; block < componentLabels.size(); ++block)
    {
      const Labels superpixels = m_Segmenter->GetSuperpixelsOfBlock(block);
      auto         component = componentLabels[block].begin();
      MakeBlock(m_Segmenter->GetCoreBounds(block)).ForEachPixel(geometry.size, [&](size_t pixel) {
        volume.labels[pixel] = superpixels.at(*component++);
      });
    }
    tree.superpixels = std::make_shared<Superpixels>(std::move(volume));
    return tree;
  }

private:
  template <typename TBounds, typename TStep>
  void
  ForEachBlock(TBounds bounds, const TStep & step) const
  {
    for (size_t blockIndex = m_Segmenter->GetNumberOfBlocks(); blockIndex-- > 0;)
    {
      const Block block = MakeBlock(std::invoke(bounds, *m_Segmenter, blockIndex));
      step(blockIndex,
           CropImage(m_Inputs.image, block),
           CropImage(m_Inputs.mask, block),
           CropImage(m_Inputs.boundaries, block),
           CropImage(m_Inputs.superpixels, block));
    }
  }

  Inputs                      m_Inputs;
  TemporaryDirectory          m_Directory;
  BlockwiseSegmenter::Pointer m_Segmenter{ BlockwiseSegmenter::New() };
};

void
ExpectEqualToInMemoryTree(const Inputs & inputs, const Sizes & blockSize)
{
  SCOPED_TRACE(Format("{} in {}x{}x{}", inputs.image.geometry.FormatSize(), blockSize[0], blockSize[1], blockSize[2]));
  const Tree expected = ComputeTree(inputs);
  const Tree tree = SerialScheduler(inputs, blockSize).Run();
  ASSERT_EQ(GetLabels(*tree.superpixels), GetLabels(*expected.superpixels));
  ASSERT_EQ(tree.merges, expected.merges);
  EXPECT_EQ(tree.levels, expected.levels);
  EXPECT_EQ(tree.stages, expected.stages);
  EXPECT_EQ(tree.marginals, expected.marginals);
  EXPECT_EQ(tree.bestLevel, expected.bestLevel);
}

/** Returns an image much larger than the halo, with random optional inputs, and a block size. */
std::pair<Inputs, Sizes>
MakeRandomCase(Random & random)
{
  const bool isVolume = random.DrawInteger(2) == 0;
  Geometry   geometry =
    isVolume ? MakeGeometry(20 + random.DrawInteger(40), 20 + random.DrawInteger(20), 2 + random.DrawInteger(30))
             : MakeGeometry(60 + random.DrawInteger(90), 2 + random.DrawInteger(120));
  geometry.spacing[geometry.dimension - 1] = random.DrawInteger(3) == 0 ? 2.5 : 1;
  Inputs inputs = MakeCellPhantom(geometry, 12, random.Next(), 1 + random.DrawInteger(2)).inputs;
  if (random.DrawInteger(2) == 0)
  {
    std::vector<int> mask = GetValues<int>(MakeCellPhantom(geometry, 9, random.Next()).truths.front());
    std::ranges::for_each(mask, [](int & cell) { cell %= 3; });
    inputs.mask = MakeImage(geometry, mask);
  }
  if (random.DrawInteger(3) == 0)
  {
    inputs.boundaries = MakeNoiseImage(geometry, random.DrawInteger(2) == 0 ? 4 : 1000, random);
  }
  inputs.marginalsRequested = random.DrawInteger(2) == 0;
  Sizes blockSize{};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    blockSize[axis] = geometry.size[axis] / 4 + 1 + random.DrawInteger(geometry.size[axis] / 2 + 1);
  }
  return { inputs, blockSize };
}

/** Returns the fraction of the faces normal to x that separate regions: at multiples of `blockExtent`, and
 * elsewhere. */
std::array<double, 2>
ComputeBoundaryFractions(const Labels & labels, size_t width, size_t blockExtent)
{
  std::array<double, 2> faceCounts{};
  std::array<double, 2> boundaries{};
  for (size_t pixel = 1; pixel < labels.size(); ++pixel)
  {
    if (const size_t x = pixel % width; x > 0)
    {
      ++faceCounts[x % blockExtent == 0 ? 0 : 1];
      boundaries[x % blockExtent == 0 ? 0 : 1] += labels[pixel] != labels[pixel - 1] ? 1 : 0;
    }
  }
  return { boundaries[0] / faceCounts[0], boundaries[1] / faceCounts[1] };
}
} // namespace

TEST(Blockwise, MatchesTheInMemoryTree)
{
  Random random(1);
  for (int trial = 0; trial < 24; ++trial)
  {
    const auto [inputs, blockSize] = MakeRandomCase(random);
    ExpectEqualToInMemoryTree(inputs, blockSize);
  }
}

TEST(Blockwise, MatchesTheInMemoryTreeWithPrecomputedSuperpixels)
{
  Random random(2);
  for (int trial = 0; trial < 16; ++trial)
  {
    auto [inputs, blockSize] = MakeRandomCase(random);
    // Each id has several components, which may be connected only through other blocks.
    std::vector<int> ids = GetValues<int>(MakeCellPhantom(inputs.image.geometry, 150, random.Next()).truths.front());
    std::ranges::for_each(ids, [](int & id) { id %= 11; });
    inputs.superpixels = MakeImage(inputs.image.geometry, ids);
    ExpectEqualToInMemoryTree(inputs, blockSize);
  }
}

TEST(Blockwise, AcceptsBlocksOfOnePixel)
{
  Random random(3);
  ExpectEqualToInMemoryTree(MakeInputs(MakeNoiseImage(MakeGeometry(5, 4, 3), 200, random)), { 1, 1, 1 });
  ExpectEqualToInMemoryTree(MakeInputs(MakeNoiseImage(MakeGeometry(9, 8, 7), 200, random)), { 4, 1, 3 });
}

TEST(Blockwise, AbsorbsWatershedLines)
{
  Inputs           inputs = MakeCellPhantom(MakeGeometry(70, 60), 8, 4).inputs;
  std::vector<int> ids(inputs.image.geometry.GetPixelCount());
  for (size_t pixel = 0; pixel < ids.size(); ++pixel)
  {
    const size_t x = pixel % 70;
    const size_t y = pixel / 70;
    ids[pixel] = x % 8 == 7 || y % 8 == 7 ? 0 : static_cast<int>(y / 8 * 9 + x / 8 + 1);
  }
  inputs.superpixels = MakeImage(inputs.image.geometry, ids);
  ExpectEqualToInMemoryTree(inputs, { 15, 16, 1 });
}

TEST(Blockwise, TreatsNaNAsMaskedAndFlatBlocksAsOneRegion)
{
  const Geometry     geometry = MakeGeometry(200, 90);
  std::vector<float> values = GetValues<float>(MakeCellPhantom(geometry, 9, 5).inputs.image);
  Block{ { 40, 0, 0 }, { 160, 90, 1 } }.ForEachPixel(geometry.size, [&](size_t pixel) { values[pixel] = 7; });
  Block{ { 165, 0, 0 }, { 200, 50, 1 } }.ForEachPixel(geometry.size, [&](size_t pixel) { values[pixel] = NAN; });
  ExpectEqualToInMemoryTree(MakeInputs(MakeImage(geometry, values)), { 20, 20, 1 });
}

TEST(Blockwise, WidePlateauBecomesASeparateSuperpixel)
{
  Inputs             inputs = MakeCellPhantom(MakeGeometry(120, 40), 5, 6).inputs;
  std::vector<float> boundaries(inputs.image.geometry.GetPixelCount(), 0);
  Block{ { 15, 0, 0 }, { 105, 40, 1 } }.ForEachPixel({ 120, 40, 1 }, [&](size_t pixel) { boundaries[pixel] = 1; });
  inputs.boundaries = MakeImage(inputs.image.geometry, boundaries);
  for (const size_t blockExtent : { 13, 30, 120 })
  {
    const Labels labels = GetLabels(*SerialScheduler(inputs, { blockExtent, blockExtent, 1 }).Run().superpixels);
    for (size_t pixel = 0; pixel < labels.size(); ++pixel)
    {
      // The rim of the plateau drains downhill, together with the 8 pixels within the plateau radius.
      ASSERT_EQ(labels[pixel], 1U + (pixel % 120 >= 15 + 9 ? 1 : 0) + (pixel % 120 >= 105 - 9 ? 1 : 0));
    }
  }
}

TEST(Blockwise, BlockStagesLeaveNoSeams)
{
  const Inputs          inputs = MakeCellPhantom(MakeGeometry(96, 64, 48), 20, 7).inputs;
  const SerialScheduler scheduler(inputs, { 24, 32, 24 });
  scheduler->SetBlockStages(4);
  const Tree   tree = scheduler.Run();
  const Labels labels = GetLabels(*tree.superpixels);
  const Labels expected = GetLabels(ComputeTree(inputs), { Cut::By::Stage, 4 });
  VerifyTree(tree);
  EXPECT_EQ(labels, FloodFillComponents(labels, inputs.image.geometry));
  EXPECT_GT(tree.stages.front(), 4U);
  const double regionCount = *std::ranges::max_element(expected);
  EXPECT_NEAR(tree.GetLeafCount(), regionCount, 0.05 * regionCount);
  EXPECT_NEAR(ComputeBoundaryFractions(labels, 96, 24)[0] / ComputeBoundaryFractions(expected, 96, 24)[0], 1, 0.1);
}

TEST(Blockwise, RejectsInvalidSettingsAndInputs)
{
  Inputs                inputs = MakeCellPhantom(MakeGeometry(30, 20), 3, 8).inputs;
  const SerialScheduler scheduler(inputs, { 16, 16, 1 });
  EXPECT_ERROR(scheduler->Merge(), "the output of an earlier step");
  EXPECT_ERROR(scheduler->GetCoreBounds(4), "the block index is 4");
  EXPECT_ERROR(scheduler->SurveyBlock(0, CropImage(inputs.image, { {}, { 5, 5, 1 } }), nullptr, nullptr, nullptr),
               "the image is 5x5, but the block is 17x16");
  scheduler->SetBlockStages(1000);
  EXPECT_ERROR(scheduler.Run(), "BlockStages is 1000");
  scheduler->SetBlockStages(0);
  const auto model = SegmentationModel::New();
  model->Read("iscra");
  scheduler->SetModel(model);
  EXPECT_ERROR(scheduler.Run(), "needs the whole image");
  scheduler->SetVolume({ 20000, 20000, 20000 }, { 1, 1, 1 }, { 256, 256, 256 });
  EXPECT_ERROR(scheduler.Run(), "1 to 1099511627776 pixels");

  inputs.mask = MakeImage(inputs.image.geometry, std::vector<int>(600));
  EXPECT_ERROR(SerialScheduler(inputs, { 16, 16, 1 }).Run(), "every pixel is outside the mask");
}
} // namespace itk::segtree

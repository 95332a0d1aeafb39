// SPDX-License-Identifier: Apache-2.0
#include "itkClassProbabilityImageFilter.h"
#include "itkSegmentationTreeClassImageFilter.h"
#include "itkSegmentationTreeClickImageFilter.h"
#include "segtreeTestSupport.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
using TreeType = SegmentationTree<2>;

/** Returns a tree of one row, with a superpixel for each pixel and the classes 0, 5 and 9. */
Tree
MakeClassRowTree(const std::vector<std::array<float, 3>> & probabilities, size_t keptCount = 0)
{
  Superpixels superpixels{ MakeGeometry(probabilities.size()),
                           Buffer<uint32_t>(probabilities.size()),
                           static_cast<uint32_t>(probabilities.size()),
                           {} };
  std::ranges::iota(superpixels.labels, 1);
  superpixels.geometry.spacing = { 2, 1, 1 };
  superpixels.classes = { { 0, 5, 9 }, { "", "left, upper", "" }, { probabilities.size(), 3, keptCount } };
  for (size_t leaf = 0; leaf < probabilities.size(); ++leaf)
  {
    superpixels.classes.values.SetRow(leaf, probabilities[leaf].data());
  }
  Tree tree;
  tree.superpixels = std::make_shared<Superpixels>(superpixels);
  return tree;
}

TreeType::Pointer
MakeTreeObject(Tree tree)
{
  auto data = TreeType::New();
  data->SetContent(std::move(tree));
  return data;
}
} // namespace

TEST(Classes, AreMostProbableAfterFileRoundTrip)
{
  const TemporaryDirectory directory;
  MakeTreeObject(MakeClassRowTree({ { 0.5, 0.25, 0.25 }, { 0.25, 0.625, 0.125 }, { 0, 0, 1 } }))
    ->Write(directory / "tree.h5");
  const auto tree = TreeType::New();
  tree->Read(directory / "tree.h5");
  EXPECT_EQ(tree->GetClassNames(), (std::vector<std::string>{ "", "left, upper", "" }));

  const auto classes = SegmentationTreeClassImageFilter<TreeType>::New();
  classes->SetInput(tree);
  EXPECT_EQ(GetOutputValues(classes), (Labels{ 0, 5, 9 }));
  const auto probability = ClassProbabilityImageFilter<TreeType>::New();
  probability->SetInput(tree);
  EXPECT_EQ(GetOutputValues<float>(probability), (std::vector<float>{ 0.5, 0.75, 1 }));
  probability->SetLabel(5);
  EXPECT_EQ(GetOutputValues<float>(probability), (std::vector<float>{ 0.25, 0.625, 0 }));
  probability->SetLabel(6);
  EXPECT_ERROR(probability->Update(), "no class with the label 6");
  EXPECT_ERROR(ComputeMostProbableClasses(ComputeTree(MakeInputs(MakeRowImage({ 1 })))), "the tree has no classes");
}

TEST(Classes, SparseRowsGiveTheResultsOfDenseRows)
{
  std::vector<std::array<float, 3>> probabilities(30, { 1, 0, 0 });
  std::fill_n(probabilities.begin(), 10, std::array<float, 3>{ 0, 0.8F, 0.2F });
  std::fill_n(probabilities.begin() + 10, 5, std::array<float, 3>{ 0.6F, 0.4F, 0 });
  std::fill_n(probabilities.begin() + 25, 5, std::array<float, 3>{ 0.2F, 0, 0.8F });
  const Tree dense = MakeClassRowTree(probabilities);
  const Tree sparse = MakeClassRowTree(probabilities, 2);
  EXPECT_EQ(ComputeMostProbableClasses(sparse).labels, ComputeMostProbableClasses(dense).labels);

  const MaskSampler sampler(sparse);
  for (const auto & [index, label] : { std::pair(1, 5U), std::pair(2, 9U) })
  {
    std::vector<float> expected(30);
    std::ranges::transform(probabilities, expected.begin(), [column = index](const auto & row) { return row[column]; });
    std::vector<float> image(30);
    DrawClassProbability(sparse, label, image.data(), {});
    EXPECT_THAT(image, testing::Pointwise(testing::FloatNear(1e-5F), expected));
    std::vector<float> frequencies(30);
    for (uint64_t number = 0; number < 4000; ++number)
    {
      const Labels labels = sampler.Draw(1, number).labels;
      for (size_t leaf = 0; leaf < 30; ++leaf)
      {
        frequencies[leaf] += labels[leaf + 1] == label ? 1.0F / 4000 : 0;
      }
    }
    EXPECT_THAT(frequencies, testing::Pointwise(testing::FloatNear(0.025F), expected));
  }

  ClickEditor denseEditor(dense);
  ClickEditor sparseEditor(sparse);
  for (const Stroke & stroke : { Stroke{ 5, true, { 13 } }, Stroke{ 9, true, { 2 } }, Stroke{ 9, false, { 27 } } })
  {
    denseEditor.Apply(stroke);
    sparseEditor.Apply(stroke);
    EXPECT_EQ(sparseEditor.GetLabels().labels, denseEditor.GetLabels().labels);
  }
}

TEST(MaskSampler, FrequenciesMatchProbabilities)
{
  const std::vector<std::array<float, 3>> probabilities{
    { 0.7F, 0.2F, 0.1F }, { 0.1F, 0.3F, 0.6F }, { 1, 0, 0 }, { 0.5, 0.5, 0 }
  };
  const Tree                              tree = MakeClassRowTree(probabilities);
  const MaskSampler                       sampler(tree);
  std::vector<std::map<uint32_t, double>> frequencies(4);
  double                                  jointFrequency = 0;
  for (uint64_t number = 0; number < 4000; ++number)
  {
    const Labels labels = sampler.Draw(1, number).labels;
    for (size_t leaf = 0; leaf < 4; ++leaf)
    {
      frequencies[leaf][labels[leaf + 1]] += 1.0 / 4000;
    }
    EXPECT_FALSE(labels[1] != 0 && labels[2] == 0)
      << "a superpixel is foreground, but its more probable neighbour is not";
    jointFrequency += labels[1] != 0 && labels[4] != 0 ? 1.0 / 4000 : 0;
  }
  for (size_t leaf = 0; leaf < 4; ++leaf)
  {
    EXPECT_THAT((std::array{ frequencies[leaf][0], frequencies[leaf][5], frequencies[leaf][9] }),
                testing::Pointwise(testing::DoubleNear(0.025), probabilities[leaf]));
  }
  EXPECT_NEAR(jointFrequency, 0.3 * 0.5, 0.025) << "separate objects are drawn independently";
}

TEST(MaskSampler, ReportsSizeIntervalsAndAbsence)
{
  const Tree tree =
    MakeClassRowTree({ { 0.75, 0.25, 0 }, { 0.25, 0.75, 0 }, { 0.25, 0.75, 0 }, { 1, 0, 0 }, { 0, 0, 1 } });
  EXPECT_EQ(MaskSampler(tree).FormatSizeTable(),
            "label,name,area,mean,low,high,absent\n"
            "5,\"left, upper\",4,3.5,0,6,0.25\n"
            "9,,2,2,2,2,0\n");
}

TEST(Clicks, SelectEntireObjectAndSupportUndo)
{
  const Geometry     geometry = MakeGeometry(60, 40);
  std::vector<float> values(geometry.GetPixelCount());
  Labels             truth(values.size());
  for (size_t pixel = 0; pixel < values.size(); ++pixel)
  {
    const bool isInRows = pixel / 60 >= 10 && pixel / 60 < 30;
    truth[pixel] = isInRows && pixel % 60 >= 10 && pixel % 60 < 50 ? 4 + 2 * (pixel % 60 / 30) : 0;
    values[pixel] = static_cast<float>(truth[pixel]);
  }
  const auto filter = SegmentationTreeClickImageFilter<TreeType>::New();
  Inputs     inputs = MakeInputs(MakeImage(geometry, values));
  inputs.superpixels = MakeImage(geometry, truth);
  inputs.marginalsRequested = true;
  filter->SetInput(MakeTreeObject(ComputeTree(inputs)));
  const Labels empty = GetOutputValues(filter);
  EXPECT_EQ(empty, Labels(values.size()));

  filter->AddToStructure(4, { 12, 12 });
  const Labels first = GetOutputValues(filter);
  filter->AddToStructure(6, { 40, 20, 41, 20 });
  EXPECT_EQ(GetOutputValues(filter), truth);
  filter->RemoveFromStructure(4, { 40, 20 });
  EXPECT_EQ(GetOutputValues(filter), truth) << "a removal must not change other structures";
  filter->RemoveFromStructure(6, { 40, 20 });
  EXPECT_EQ(GetOutputValues(filter), first);
  for (const Labels & expected : { truth, truth, first, empty, empty })
  {
    filter->Undo();
    EXPECT_EQ(GetOutputValues(filter), expected);
  }
  EXPECT_ERROR(filter->AddToStructure(1, { 60, 0 }), "lies outside the image");
  EXPECT_ERROR(filter->AddToStructure(1, { 1, 2, 3 }), "expected 2 coordinates");
  EXPECT_ERROR(filter->AddToStructure(0, { 1, 2 }), "`label` is 0, which is the background");
  EXPECT_EQ(filter->GetNumberOfStrokes(), 0U);
}

TEST(Clicks, ConstrainTheirSuperpixelsAndUndoExactly)
{
  Random random(0);
  for (const bool hasMarginals : { true, false })
  {
    Inputs inputs = MakeCellPhantom(MakeGeometry(20, 18, 16), 8, 1).inputs;
    inputs.marginalsRequested = hasMarginals;
    const Tree               tree = ComputeTree(inputs);
    ClickEditor              editor(tree);
    std::vector<Labels>      history{ editor.GetLabels().labels };
    std::map<uint32_t, bool> constraints;
    for (int click = 0; click < 40; ++click)
    {
      const Stroke stroke{ 3, random.DrawInteger(3) > 0, { random.DrawInteger(tree.superpixels->labels.size()) } };
      editor.Apply(stroke);
      constraints[tree.superpixels->labels[stroke.pixels[0]]] = stroke.isAdditive;
      history.push_back(editor.GetLabels().labels);
      for (const auto & [superpixel, isInside] : constraints)
      {
        ASSERT_EQ(history.back()[superpixel], isInside ? 3U : 0U);
      }
    }
    EXPECT_GT(std::ranges::count(history.back(), 3), 60) << "clicks must affect neighbouring superpixels";
    for (history.pop_back(); !history.empty(); history.pop_back())
    {
      editor.Undo();
      ASSERT_EQ(editor.GetLabels().labels, history.back());
    }
  }
}

TEST(Clicks, FlipUncertainSuperpixelsFirst)
{
  std::vector<std::array<float, 3>> probabilities(40, { 0.9999F, 0.0001F, 0 });
  std::fill_n(probabilities.begin(), 20, std::array<float, 3>{ 0.01F, 0.99F, 0 });
  std::fill_n(probabilities.begin() + 20, 5, std::array<float, 3>{ 0.6F, 0.4F, 0 });
  ClickEditor editor(MakeClassRowTree(probabilities));
  editor.Apply({ 5, true, { 23 } });
  Labels expected(41);
  std::fill_n(expected.begin() + 1, 25, 5);
  EXPECT_EQ(editor.GetLabels().labels, expected);
}
} // namespace itk::segtree

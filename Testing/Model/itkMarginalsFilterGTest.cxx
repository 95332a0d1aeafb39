// SPDX-License-Identifier: Apache-2.0
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkSegmentationModelTrainer.h"
#include "itkSegmentationTreeMarginalsFilter.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using Volume = Image<float, 3>;
} // namespace

TEST(Marginals, AreEqualForAllFiltersAndThreadCounts)
{
  const Inputs inputs = MakeCellPhantom(MakeGeometry(50, 40, 30), 20, 1).inputs;
  const auto   segmenter = HierarchicalSegmentationImageFilter<Volume>::New();
  segmenter->SetInput(ConvertToImage<Volume>(inputs.image));
  const Labels labels = GetOutputValues(segmenter);
  EXPECT_FALSE(segmenter->GetTree()->HasMarginals());
  const auto deterministicTree = SegmentationTree<3>::New();
  deterministicTree->Graft(segmenter->GetTree());

  segmenter->ComputeMarginalsOn();
  segmenter->SetNumberOfWorkUnits(1);
  EXPECT_EQ(GetOutputValues(segmenter), labels);
  const std::vector<double> marginals = segmenter->GetTree()->GetMarginals();
  EXPECT_GT(marginals.front(), 0.9);
  EXPECT_LT(marginals.back(), 0.5);

  const auto graph = RegionGraph<3>::New();
  graph->SetContent(ComputeGraph(inputs));
  const auto filter = SegmentationTreeMarginalsFilter<SegmentationTree<3>>::New();
  filter->SetInput(deterministicTree);
  filter->SetGraph(graph);
  filter->SetNumberOfWorkUnits(7);
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetMarginals(), marginals);

  segmenter->SetHierarchy(deterministicTree);
  segmenter->Update();
  EXPECT_EQ(segmenter->GetTree()->GetMarginals(), marginals);

  graph->SetContent(ComputeGraph(MakeCellPhantom(MakeGeometry(50, 40, 30), 20, 2).inputs));
  EXPECT_ERROR(filter->Update(), "different superpixels");
}

TEST(Marginals, ATreeWithoutMergesCanStillBeSampled)
{
  Inputs inputs = MakeInputs(MakeRowImage({ 5, 5, 5 }));
  inputs.marginalsRequested = true;
  EXPECT_EQ(ComputeTree(inputs).sampling, Sampling::TopDown);
}

TEST(Marginals, TrainerAcceptsHierarchiesAndValidationCases)
{
  const auto trainer = SegmentationModelTrainer::New();
  for (unsigned int caseIndex = 0; caseIndex < 3; ++caseIndex)
  {
    const LabeledCase phantom = MakeCellPhantom(MakeGeometry(20, 20, 12), 6, caseIndex);
    const auto        tree = SegmentationTree<3>::New();
    tree->SetContent(ComputeTree(phantom.inputs));
    trainer->AddCase(ConvertToImage<Volume>(phantom.inputs.image), ConvertToImage<Volume>(phantom.truths.front()));
    trainer->SetHierarchy(caseIndex, tree);
  }
  trainer->Update();
  const Recipe withoutValidation = trainer->GetOutput()->GetContent().recipes.at(0);
  EXPECT_NE(withoutValidation.merger.GetIf<PrecomputedMerger>(), nullptr);
  trainer->UseForValidation(2);
  trainer->Update();
  EXPECT_NE(trainer->GetOutput()->GetContent().recipes.at(0).marginals.value().network.layers.at(0).weights,
            withoutValidation.marginals.value().network.layers.at(0).weights);

  EXPECT_ERROR(trainer->SetHierarchy(0, Volume::New()), "must be a SegmentationTree");
  trainer->SetHierarchy(2, nullptr);
  EXPECT_ERROR(trainer->Update(), "all need one");
}
} // namespace itk::segtree

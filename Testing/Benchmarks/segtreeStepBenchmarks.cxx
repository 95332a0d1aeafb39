// SPDX-License-Identifier: Apache-2.0
// Times SegmentationTreeFilter and each of its steps in process, or the measures of two label volumes.

#include "itkImageFileReader.h"
#include "itkPartitionMeasuresImageFilter.h"
#include "itkSegmentationTreeFilter.h"
#include "segtreeClickEditor.h"
#include "segtreeFormat.h"
#include "segtreeGradient.h"
#include "segtreeGraphBuilder.h"
#include "segtreeGraphPipeline.h"
#include "segtreeImportSuperpixels.h"
#include "segtreeLinkage.h"
#include "segtreeModel.h"
#include "segtreeRegisterBenchmark.h"
#include "segtreeSampler.h"
#include "segtreeWatershed.h"

namespace itk::segtree
{
namespace
{
Inputs
MakeInputs(const ImageView & image)
{
  Inputs inputs;
  inputs.image = image;
  return inputs;
}

/** The precomputed input of each step. */
struct StepInputs
{
  explicit StepInputs(const ImageView & view)
    : inputs(MakeInputs(view))
    , recipe(LoadModel(GenericModelName)->FindNearestRecipe(inputs.GetKind()))
    , channels(view, {}, {}, recipe.normalization, execution)
    , boundaries(Grid(view.geometry))
    , graph(ImageToGraph(inputs, recipe, {}, execution))
    , tree(GraphToTree(graph, recipe, execution))
    , stochastic(ComputeMarginals(tree, graph, recipe, execution))
  {
    ComputeGradient();
  }

  void
  ComputeGradient()
  {
    ComputeMultiScaleGradient(channels,
                              Grid(inputs.image.geometry),
                              {},
                              recipe.detector.GetIf<GradientDetector>()->sigmas,
                              boundaries.GetPlane(),
                              execution);
  }

  MultiThreaderBase::Pointer threader{ MultiThreaderBase::New() };
  Execution                  execution{ threader, nullptr, nullptr };
  Inputs                     inputs;
  const Recipe &             recipe;
  Channels                   channels;
  BoundaryMap                boundaries;
  Graph                      graph;
  Tree                       tree;
  Tree                       stochastic;
  std::optional<ClickEditor> editor;
};

void
RegisterSteps(const ImageView & view)
{
  // Initialised lazily, so that a run of one model reports that model's peak memory.
  const auto stepInputs = std::make_shared<std::optional<StepInputs>>();
  const auto addStep = [&](const char * name, auto function) {
    AddBenchmark(name, [=](benchmark::State & state) {
      if (!*stepInputs)
      {
        state.PauseTiming();
        stepInputs->emplace(view);
        state.ResumeTiming();
      }
      function(**stepInputs, state);
    });
  };
  addStep("Normalize", [](StepInputs & data, auto &) {
    Channels(data.inputs.image, {}, {}, data.recipe.normalization, data.execution);
  });
  addStep("Gradient", [](StepInputs & data, auto &) { data.ComputeGradient(); });
  addStep("Watershed", [](StepInputs & data, auto &) {
    ComputeWatershed(MakeArrayView(data.boundaries.GetPlane(), data.inputs.image.geometry, ""), {}, data.execution);
  });
  addStep("Import",
          [](StepInputs & data, auto &) { ImportSuperpixels(data.graph.superpixels->GetView(), {}, data.execution); });
  addStep("Boundaries", [](StepInputs & data, auto &) {
    const ImageView map = MakeArrayView(data.boundaries.GetPlane(), data.inputs.image.geometry, "");
    BoundaryMap(map, {}, BoundaryMap::Scaling::IfOutOfRange, data.execution);
  });
  addStep("Graph", [](StepInputs & data, auto &) {
    BuildGraph(data.graph.superpixels, data.channels, data.boundaries, false, data.execution);
  });
  addStep("GraphWithChannels", [](StepInputs & data, auto &) {
    BuildGraph(data.graph.superpixels, data.channels, data.boundaries, true, data.execution);
  });
  addStep("Cascade", [](StepInputs & data, benchmark::State & state) {
    state.PauseTiming();
    Graph graph = data.graph;
    state.ResumeTiming();
    MergeByCascade(std::move(graph), *data.recipe.GetCascade(), data.execution);
  });
  addStep("MeanBoundary",
          [](StepInputs & data, auto &) { MergeByLinkage(data.graph, Linkage::MeanBoundary, data.execution); });
  addStep("Cut", [](StepInputs & data, auto &) {
    Buffer<uint32_t> labels(data.inputs.image.geometry.GetPixelCount());
    PaintLabels(
      data.tree, ComputePartitionAfter(data.tree, data.tree.merges.size() / 2), labels.data(), data.execution);
  });
  addStep("Marginals",
          [](StepInputs & data, auto &) { ComputeMarginals(data.tree, data.graph, data.recipe, data.execution); });
  addStep("Sample", [](StepInputs & data, benchmark::State & state) {
    Buffer<uint32_t> labels(data.inputs.image.geometry.GetPixelCount());
    PaintLabels(data.stochastic, Sampler(data.stochastic).Draw(0, state.iterations()), labels.data(), data.execution);
  });
  addStep("Click", [](StepInputs & data, benchmark::State & state) {
    state.PauseTiming();
    ClickEditor & editor = data.editor ? *data.editor : data.editor.emplace(data.stochastic);
    state.ResumeTiming();
    Buffer<uint32_t> labels(data.inputs.image.geometry.GetPixelCount());
    editor.Apply({ 1, true, { Random(editor.GetStrokeCount()).DrawInteger(labels.size()) } });
    PaintLabels(data.stochastic, editor.GetLabels(), labels.data(), data.execution);
  });
  addStep("Uncertainty", [](StepInputs & data, auto &) {
    Buffer<float> probabilities(data.inputs.image.geometry.GetPixelCount());
    DrawBoundaryProbability(data.stochastic, probabilities.data(), data.execution);
  });
}

template <typename TImage>
void
RunStepBenchmarks(const char * path)
{
  const auto image = ReadImage<TImage>(path);
  for (const char * name : { "generic", "gpb-ucm", "iscra", "mpb", "photo", "photo-large" })
  {
    AddBenchmark(Format("Model_{}", name), [image, name](benchmark::State &) {
      const auto model = SegmentationModel::New();
      model->Read(name);
      const auto filter = SegmentationTreeFilter<TImage>::New();
      filter->SetInput(image);
      filter->SetModel(model);
      filter->Update();
    });
  }
  RegisterSteps(MakeView(*image, path));
  benchmark::RunSpecifiedBenchmarks();
}

/** Times the marginals and swaps of Snell and Zemel on the gPb tree of a 2D image, pruned to 1,000 leaves. */
void
RunStochastic(const char * path)
{
  const auto      image = ReadImage<Image<RGBPixel<uint8_t>, 2>>(path);
  const auto      threader = MultiThreaderBase::New();
  const Execution execution(threader, nullptr, nullptr);
  Inputs          inputs;
  inputs.image = MakeView(*image, path);
  const Tree       contours = ImageToTree(inputs, *LoadModel("gpb-ucm"), execution);
  Buffer<uint32_t> leaves(inputs.image.geometry.GetPixelCount());
  PaintLabels(contours,
              ComputePartitionAfter(contours, CountMergesBelow(contours, { Cut::By::Regions, 1000 }, execution)),
              leaves.data(),
              execution);
  inputs.superpixels = MakeArrayView(leaves.data(), inputs.image.geometry, "the leaves");

  const Recipe  recipe = LoadModel("sst-swaptree")->FindNearestRecipe(inputs.GetKind());
  const Graph   graph = ImageToGraph(inputs, recipe, {}, execution);
  const Tree    tree = GraphToTree(graph, recipe, execution);
  MarginalModel model = recipe.marginals.value();
  const auto    addMarginalsBenchmark = [&](const char * name) {
    AddBenchmark(name, [&, model](benchmark::State & state) {
      state.counters["leaves"] = AddMarginals(tree, graph, model, execution).GetLeafCount();
    });
  };
  model.swaps.value().count = 100;
  addMarginalsBenchmark("Swaps");
  // Without a margin the search does not run out of swaps.
  model.swaps.value().margin = 0;
  addMarginalsBenchmark("SwapsWithoutMargin");
  model.swaps.reset();
  addMarginalsBenchmark("Marginals");
  benchmark::RunSpecifiedBenchmarks();
}

void
RunMeasures(const char * resultPath, const char * truthPath)
{
  using LabelVolume = Image<uint64_t, 3>;
  AddBenchmark(
    "PartitionMeasures",
    [result = ReadImage<LabelVolume>(resultPath), truth = ReadImage<LabelVolume>(truthPath)](benchmark::State &) {
      const auto filter = PartitionMeasuresImageFilter<LabelVolume>::New();
      filter->SetInput(result);
      filter->SetTruthImage(truth);
      filter->Update();
    });
  benchmark::RunSpecifiedBenchmarks();
}
} // namespace
} // namespace itk::segtree

int
main(int argc, char ** argv)
try
{
  benchmark::Initialize(&argc, argv);
  const std::string kind = argc >= 3 ? argv[1] : "";
  if (kind == "photograph")
  {
    itk::segtree::RunStepBenchmarks<itk::Image<itk::RGBPixel<uint8_t>, 2>>(argv[2]);
  }
  else if (kind == "volume")
  {
    itk::segtree::RunStepBenchmarks<itk::Image<uint8_t, 3>>(argv[2]);
  }
  else if (kind == "sst")
  {
    itk::segtree::RunStochastic(argv[2]);
  }
  else if (kind == "labels" && argc == 4)
  {
    itk::segtree::RunMeasures(argv[2], argv[3]);
  }
  else
  {
    std::cerr << "Usage: " << argv[0]
              << " photograph FILE | volume FILE | sst FILE | labels RESULT TRUTH [Google Benchmark's options]\n";
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"

#include "itkPlatformMultiThreader.h"
#include "segtreeFormat.h"

#include <fstream>
#include <random>

namespace itk::segtree
{
Geometry
MakeGeometry(size_t width, size_t height, size_t depth)
{
  Geometry geometry;
  geometry.dimension = depth > 1 ? 3 : 2;
  geometry.size = { width, height, depth };
  return geometry;
}

ImageView
MakeNoiseImage(const Geometry & geometry, uint64_t levelCount, Random & random, unsigned int components)
{
  std::vector<float> values(geometry.GetPixelCount() * components);
  std::ranges::generate(values, [&] { return static_cast<float>(random.DrawInteger(levelCount)); });
  return MakeImage(geometry, values, components);
}

Geometry
MakeRandomGeometry(Random & random)
{
  const size_t width = 1 + random.DrawInteger(21);
  const size_t height = 1 + random.DrawInteger(12);
  Geometry     geometry = MakeGeometry(width, height, random.DrawInteger(2) == 0 ? 1 : 2 + random.DrawInteger(6));
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    geometry.spacing[axis] = random.DrawInteger(3) == 0 ? 2 : 1;
  }
  return geometry;
}

LabeledCase
MakeCellPhantom(const Geometry & geometry, size_t cellCount, uint64_t seed, unsigned int components)
{
  Random             random(seed);
  const Grid         grid(geometry);
  std::vector<Sizes> centers(cellCount);
  std::ranges::generate(centers, [&] { return grid.GetCoordinates(random.DrawInteger(grid.GetPixelCount())); });
  std::vector<float> intensities(cellCount * components);
  std::ranges::generate(intensities, [&] { return static_cast<float>(random.DrawInteger(201)); });

  std::vector<float> values;
  Labels             truth;
  for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
  {
    const auto computeSquaredDistance = [coordinates = grid.GetCoordinates(pixel)](const Sizes & center) {
      return std::inner_product(
        coordinates.begin(), coordinates.end(), center.begin(), size_t{}, std::plus<>(), [](size_t a, size_t b) {
          return (a - b) * (a - b);
        });
    };
    const size_t cell = std::ranges::min_element(centers,
                                                 [&](const Sizes & a, const Sizes & b) {
                                                   return computeSquaredDistance(a) < computeSquaredDistance(b);
                                                 }) -
                        centers.begin();
    truth.push_back(cell + 1);
    for (size_t component = 0; component < components; ++component)
    {
      values.push_back(intensities[cell * components + component] + static_cast<float>(random.DrawInteger(16)));
    }
  }
  return { MakeInputs(MakeImage(geometry, values, components)), { MakeImage(geometry, truth) } };
}

Execution
MakeExecution(unsigned int threadCount)
{
  static std::map<unsigned int, PlatformMultiThreader::Pointer> threaders;
  auto &                                                        threader = threaders[threadCount] =
    threaders.contains(threadCount) ? threaders[threadCount] : PlatformMultiThreader::New();
  threader->SetNumberOfWorkUnits(threadCount);
  return { threader, nullptr, nullptr };
}

WarningRecorder::WarningRecorder()
{
  static const auto threader = PlatformMultiThreader::New();
  execution = { threader, nullptr, [this](const std::string & warning) { warnings.push_back(warning); } };
}

Labels
GetLabels(const Superpixels & superpixels)
{
  return { superpixels.labels.begin(), superpixels.labels.end() };
}

Labels
GetLabels(const Tree & tree, const Cut & cut)
{
  Labels labels(tree.superpixels->labels.size());
  PaintLabels(tree, ComputePartitionAfter(tree, CountMergesBelow(tree, cut, {})), labels.data(), {});
  return labels;
}

Cut
MakeRegionCut(size_t count)
{
  return { Cut::By::Regions, static_cast<double>(count) };
}

Labels
FloodFillComponents(const Labels & labels, const Geometry & geometry)
{
  const Grid grid(geometry);
  Labels     components(labels.size());
  uint32_t   count = 0;
  for (size_t seed = 0; seed < labels.size(); ++seed)
  {
    if (labels[seed] == 0 || components[seed] != 0)
    {
      continue;
    }
    components[seed] = ++count;
    for (std::vector<size_t> stack{ seed }; !stack.empty();)
    {
      const size_t pixel = stack.back();
      stack.pop_back();
      grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
        if (labels[neighbor] == labels[seed] && components[neighbor] == 0)
        {
          components[neighbor] = count;
          stack.push_back(neighbor);
        }
      });
    }
  }
  return components;
}

Inputs
MakeInputs(const ImageView & image, const ImageView & mask)
{
  Inputs inputs;
  inputs.image = image;
  inputs.mask = mask;
  return inputs;
}

Graph
ComputeGraph(const Inputs & inputs, const Execution & execution)
{
  return ImageToGraph(inputs, LoadModel(GenericModelName)->FindNearestRecipe(inputs.GetKind()), { true }, execution);
}

Tree
ComputeTree(const Inputs & inputs, const Execution & execution)
{
  return ImageToTree(inputs, *LoadModel(GenericModelName), execution);
}

Model
MakeQuickInitialModel(double effort)
{
  Model model = *MakeUntrainedModel();
  model.recipes.front().pixelNetwork.value().effort = effort;
  return model;
}

std::string
GetErrorMessage(const std::function<void()> & function)
{
  try
  {
    function();
  }
  catch (const ExceptionObject & error)
  {
    return error.GetDescription();
  }
  return "no error";
}

TemporaryDirectory::TemporaryDirectory()
  : m_Path(std::filesystem::temp_directory_path() / Format("segtree-test-{}", std::random_device()()))
{
  std::filesystem::create_directories(m_Path);
}

TemporaryDirectory::~TemporaryDirectory()
{
  std::error_code ignored;
  std::filesystem::remove_all(m_Path, ignored);
}

std::vector<std::string>
TemporaryDirectory::ListEntries() const
{
  std::vector<std::string> names;
  for (const auto & entry : std::filesystem::directory_iterator(m_Path))
  {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string
ReadText(const std::string & path)
{
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

void
WriteText(const std::string & path, const std::string & text)
{
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
}
} // namespace itk::segtree

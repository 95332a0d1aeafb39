// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTestSupport_h
#define segtreeTestSupport_h

#include "itkImage.h"
#include "segtreeCut.h"
#include "segtreeFormat.h"
#include "segtreeGraphPipeline.h"
#include "segtreeImageAdapters.h"
#include "segtreeModelTraining.h"
#include "segtreeRandom.h"
#include "segtreeTruths.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <numeric>

namespace itk::segtree
{
using Labels = std::vector<uint32_t>;
using Sizes = std::array<size_t, 3>;

/** The geometry is 3D if depth > 1. */
Geometry
MakeGeometry(size_t width, size_t height = 1, size_t depth = 1);

/** A view that owns its values. */
template <typename T>
ImageView
MakeImage(const Geometry & geometry, std::vector<T> values, unsigned int components = 1, bool color = false)
{
  EXPECT_EQ(values.size(), geometry.GetPixelCount() * components);
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return { owner->data(), GetComponentEnum<T>(), components, color, geometry, "the array", owner };
}

/** An image of one row. */
template <typename T = float>
ImageView
MakeRowImage(std::vector<T> values)
{
  const Geometry geometry = MakeGeometry(values.size());
  return MakeImage(geometry, std::move(values));
}

template <typename T>
std::vector<T>
GetValues(const ImageView & view)
{
  return VisitPixels(view, [&view](auto values) {
    return std::vector<T>(values, values + view.geometry.GetPixelCount() * view.components);
  });
}

/** Copies `view` to an ITK image, converting the component type. */
template <typename TImage>
typename TImage::Pointer
ConvertToImage(const ImageView & view)
{
  using Component = typename DefaultConvertPixelTraits<typename TImage::PixelType>::ComponentType;
  auto image = TImage::New();
  SetGeometry(*image, view.geometry);
  image->SetRegions(image->GetLargestPossibleRegion());
  image->SetNumberOfComponentsPerPixel(view.components);
  image->Allocate();
  const auto values = GetValues<Component>(view);
  std::ranges::copy(values, reinterpret_cast<Component *>(image->GetBufferPointer()));
  return image;
}

/** Updates a filter and returns its output's pixels. */
template <typename T = uint32_t, typename TFilter>
std::vector<T>
GetOutputValues(const TFilter & filter)
{
  filter->UpdateLargestPossibleRegion();
  return GetValues<T>(MakeView(*filter->GetOutput(), "the output"));
}

/** Returns uniform integers in [0, levelCount). A small `levelCount` gives many ties and plateaus. */
ImageView
MakeNoiseImage(const Geometry & geometry, uint64_t levelCount, Random & random, unsigned int components = 1);

/** Returns a small 2D or 3D geometry, which may have a singleton axis or anisotropic spacing. */
Geometry
MakeRandomGeometry(Random & random);

/** Returns Voronoi cells with a random intensity in [0, 200] for each component, plus noise. The cells are the
 * ground truth. */
LabeledCase
MakeCellPhantom(const Geometry & geometry, size_t cellCount, uint64_t seed, unsigned int components = 1);

/** Uses `threadCount` work units, regardless of the number of cores. */
Execution
MakeExecution(unsigned int threadCount);

/** An execution that records its warnings. */
struct WarningRecorder
{
  WarningRecorder();
  mutable std::vector<std::string> warnings;
  Execution                        execution;
};

Labels
GetLabels(const Superpixels & superpixels);
Labels
GetLabels(const Tree & tree, const Cut & cut = {});
Cut
MakeRegionCut(size_t count);

/** Returns the face-connected components of `labels`, numbered in raster order. 0 stays 0. */
Labels
FloodFillComponents(const Labels & labels, const Geometry & geometry);

Inputs
MakeInputs(const ImageView & image, const ImageView & mask = {});

inline Truths
MakeTruths(const std::vector<ImageView> & images, std::optional<int64_t> ignore = std::nullopt)
{
  return { images, {}, ignore, {} };
}

/** Both use the generic model. */
Graph
ComputeGraph(const Inputs & inputs, const Execution & execution = {});
Tree
ComputeTree(const Inputs & inputs, const Execution & execution = {});

/** Returns MakeUntrainedModel() with the number of training steps scaled by `effort`. */
Model
MakeQuickInitialModel(double effort);

/** Returns the message of the exception that `function` throws, or "no error". */
std::string
GetErrorMessage(const std::function<void()> & function);

/** Removed when it goes out of scope. */
class TemporaryDirectory
{
public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory &) = delete;
  TemporaryDirectory &
  operator=(const TemporaryDirectory &) = delete;

  std::string
  operator/(const std::string & name) const
  {
    return (m_Path / name).string();
  }

  /** Returns the sorted names of the directory's entries. */
  std::vector<std::string>
  ListEntries() const;

private:
  std::filesystem::path m_Path;
};

std::string
ReadText(const std::string & path);
void
WriteText(const std::string & path, const std::string & text);
} // namespace itk::segtree

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT(::itk::segtree::GetErrorMessage([&] { (void)(statement); }), ::testing::HasSubstr(text))

#endif

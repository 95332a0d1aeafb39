// SPDX-License-Identifier: Apache-2.0
#include "segtreeRendering.h"

#include "segtreePolyData.h"
#include "segtreeRegionSizes.h"
#include "segtreeSlicerSegments.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellData.h>
#include <vtkLightKit.h>
#include <vtkOutlineSource.h>
#include <vtkPNGWriter.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkWindowToImageFilter.h>

#include <algorithm>
#include <map>
#include <set>

namespace itk::segtree
{
namespace
{
void
HideOccludingRegions(const Tree & tree, Partition & partition)
{
  const Buffer<RegionExtent>   extents = ComputeNodeExtents(tree);
  std::map<uint32_t, uint64_t> sizes;
  for (size_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    sizes[partition.labels[leaf + 1]] += extents[leaf].pixels;
  }
  sizes.erase(0);
  std::vector<std::pair<uint32_t, uint64_t>> largest(sizes.begin(), sizes.end());
  std::ranges::stable_sort(largest,
                           [](const auto & first, const auto & second) { return first.second > second.second; });

  constexpr size_t   MaximumRegionCount = 40;
  uint64_t           remainingPixelCount = tree.superpixels->labels.size() * 2 / 5;
  std::set<uint32_t> visibleLabels;
  for (const auto & [label, pixels] : largest)
  {
    if (pixels <= remainingPixelCount && visibleLabels.size() < MaximumRegionCount)
    {
      visibleLabels.insert(label);
      remainingPixelCount -= pixels;
    }
  }
  if (!visibleLabels.empty())
  {
    std::ranges::replace_if(partition.labels, [&](uint32_t label) { return !visibleLabels.contains(label); }, 0U);
  }
}

void
AssignLabelColors(vtkPolyData & surfaces)
{
  const vtkNew<vtkUnsignedCharArray> colors;
  colors->SetNumberOfComponents(3);
  vtkDataArray * const labels = surfaces.GetCellData()->GetArray("label");
  for (vtkIdType cell = 0; cell < surfaces.GetNumberOfCells(); ++cell)
  {
    const auto color = GetLabelColor(static_cast<int64_t>(labels->GetComponent(cell, 0)));
    colors->InsertNextTuple3(255 * color[0], 255 * color[1], 255 * color[2]);
  }
  surfaces.GetCellData()->SetScalars(colors);
}

vtkProperty &
AddActor(vtkAlgorithm * source, vtkRenderer * renderer)
{
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(source->GetOutputPort());
  const vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  renderer->AddActor(actor);
  return *actor->GetProperty();
}
} // namespace

std::string
RenderSurfaces(const Tree & tree, Partition partition)
{
  const bool isVolume = tree.superpixels->geometry.dimension == 3;
  if (isVolume)
  {
    HideOccludingRegions(tree, partition);
  }
  const auto surfaces = ComputeSurfaces(tree, partition);
  AssignLabelColors(*surfaces);

  const vtkNew<vtkRenderer>        renderer;
  const vtkNew<vtkPolyDataNormals> normals;
  normals->SetInputData(surfaces);
  normals->SetFeatureAngle(80);
  vtkProperty & property = AddActor(normals, renderer);
  property.SetLineWidth(2);
  property.SetLighting(isVolume);
  const vtkNew<vtkOutlineSource> outline;
  outline->SetBounds(surfaces->GetBounds());
  AddActor(outline, renderer).SetColor(0.6, 0.6, 0.6);
  vtkNew<vtkLightKit>()->AddLightsToRenderer(renderer);
  renderer->SetBackground(1, 1, 1);

  // In LPS, a volume is viewed from anterior, left and superior, and a 2D image with y pointing down.
  vtkCamera & camera = *renderer->GetActiveCamera();
  isVolume ? camera.SetPosition(0.6, -1, 0.45) : camera.SetPosition(0, 0, -1);
  isVolume ? camera.SetViewUp(0, 0, 1) : camera.SetViewUp(0, -1, 0);
  renderer->ResetCamera();

  const vtkNew<vtkRenderWindow> window;
  window->SetOffScreenRendering(1);
  window->SetSize(1000, 1000);
  window->AddRenderer(renderer);
  if (window->SupportsOpenGL() == 0)
  {
    ThrowError("there is no OpenGL for --picture; install Mesa");
  }
  window->Render();
  const vtkNew<vtkWindowToImageFilter> pixels;
  pixels->SetInput(window);
  const vtkNew<vtkPNGWriter> writer;
  writer->SetInputConnection(pixels->GetOutputPort());
  writer->WriteToMemoryOn();
  writer->Write();
  return { reinterpret_cast<const char *>(writer->GetResult()->GetPointer(0)),
           static_cast<size_t>(writer->GetResult()->GetNumberOfValues()) };
}
} // namespace itk::segtree

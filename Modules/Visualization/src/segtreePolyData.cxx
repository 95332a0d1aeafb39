// SPDX-License-Identifier: Apache-2.0
#include "segtreePolyData.h"

#include "segtreeJoinOrder.h"
#include "segtreeRegionSizes.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkSurfaceNets2D.h>
#include <vtkSurfaceNets3D.h>
#include <vtkUnsignedIntArray.h>

#include <cmath>
#include <set>

namespace itk::segtree
{
namespace
{
template <typename TArray>
TArray &
AddArray(vtkFieldData * data, const char * name)
{
  const vtkNew<TArray> array;
  array->SetName(name);
  data->AddArray(array);
  return *array.Get();
}

/** The arrays "level" and "boundary_probability" of VTK cells or points. */
class BoundaryArrays
{
public:
  BoundaryArrays(const Tree & tree, vtkFieldData * data)
    : m_Tree(tree)
    , m_Levels(AddArray<vtkFloatArray>(data, "level"))
    , m_Probabilities(tree.sampling != Sampling::None ? &AddArray<vtkFloatArray>(data, "boundary_probability")
                                                      : nullptr)
  {}

  void
  Append(double level, double probability)
  {
    m_Levels.InsertNextValue(static_cast<float>(level));
    if (m_Probabilities != nullptr)
    {
      m_Probabilities->InsertNextValue(static_cast<float>(probability));
    }
  }

  void
  AppendMerge(uint32_t row)
  {
    const bool isNever = row == JoinOrder::Never;
    Append(isNever ? 1 : m_Tree.levels[row], isNever || m_Probabilities == nullptr ? 1 : 1 - m_Tree.marginals[row]);
  }

private:
  const Tree &    m_Tree;
  vtkFloatArray & m_Levels;
  vtkFloatArray * m_Probabilities;
};

/** Returns one superpixel for each label of `partition`. */
std::vector<uint32_t>
SelectRepresentatives(const Partition & partition)
{
  std::vector<uint32_t> superpixels(size_t{ partition.regionCount } + 1);
  for (uint32_t label = 0; label < partition.labels.size(); ++label)
  {
    superpixels[partition.labels[label]] = label;
  }
  return superpixels;
}

/** Returns the labels in index space, padded with 0 so that the surfaces are closed. */
vtkSmartPointer<vtkImageData>
MakePaddedLabelImage(const Superpixels & superpixels, const Partition & partition)
{
  const auto & size = superpixels.geometry.size;
  const int    zPadding = superpixels.geometry.dimension == 3 ? 1 : 0;
  const auto   image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(
    static_cast<int>(size[0]) + 2, static_cast<int>(size[1]) + 2, static_cast<int>(size[2]) + 2 * zPadding);
  image->SetOrigin(-1, -1, -zPadding);
  image->AllocateScalars(VTK_UNSIGNED_INT, 1);
  image->GetPointData()->GetScalars()->Fill(0);
  for (size_t row = 0; row < size[1] * size[2]; ++row)
  {
    const uint32_t * const labels = &superpixels.labels[row * size[0]];
    std::transform(labels,
                   labels + size[0],
                   static_cast<uint32_t *>(image->GetScalarPointer(
                     1, static_cast<int>(row % size[1]) + 1, static_cast<int>(row / size[1]) + zPadding)),
                   [&partition](uint32_t label) { return partition.labels[label]; });
  }
  return image;
}

template <typename TNets>
vtkSmartPointer<vtkPolyData>
RunSurfaceNets(vtkImageData * image, const std::set<uint32_t> & labels)
{
  const vtkNew<TNets> nets;
  nets->SetInputData(image);
  nets->SetNumberOfLabels(static_cast<int>(labels.size()));
  int index = 0;
  for (const uint32_t label : labels)
  {
    nets->SetLabel(index++, label);
  }
  nets->Update();
  return nets->GetOutput();
}

vtkSmartPointer<vtkPolyData>
MakeEmptyPolyData()
{
  auto lines = vtkSmartPointer<vtkPolyData>::New();
  lines->SetPoints(vtkNew<vtkPoints>());
  lines->GetPoints()->SetDataTypeToDouble();
  lines->SetLines(vtkNew<vtkCellArray>());
  return lines;
}

void
AddPoints(const Buffer<RegionExtent> & extents, const Geometry & geometry, vtkPolyData & lines)
{
  auto & sizes = AddArray<vtkDoubleArray>(lines.GetPointData(), "size");
  lines.SetVerts(vtkNew<vtkCellArray>());
  for (const RegionExtent & extent : extents)
  {
    lines.GetPoints()->InsertNextPoint(extent.ComputeCentroid(geometry).data());
    sizes.InsertNextValue(static_cast<double>(extent.pixels) * ComputePixelSize(geometry));
  }
}
} // namespace

vtkSmartPointer<vtkPolyData>
ComputeSurfaces(const Tree & tree, const Partition & partition)
{
  const Geometry &   geometry = tree.superpixels->geometry;
  std::set<uint32_t> labels(partition.labels.begin(), partition.labels.end());
  labels.erase(0);
  auto surfaces = MakeEmptyPolyData();
  if (!labels.empty())
  {
    const auto image = MakePaddedLabelImage(*tree.superpixels, partition);
    surfaces = geometry.dimension == 3 ? RunSurfaceNets<vtkSurfaceNets3D>(image, labels)
                                       : RunSurfaceNets<vtkSurfaceNets2D>(image, labels);
  }
  for (vtkIdType point = 0; point < surfaces->GetNumberOfPoints(); ++point)
  {
    std::array<double, 3> offset{};
    surfaces->GetPoint(point, offset.data());
    surfaces->GetPoints()->SetPoint(point, geometry.GetPosition(offset).data());
  }

  const vtkSmartPointer<vtkDataArray> labelPairs = surfaces->GetCellData()->GetArray("BoundaryLabels");
  surfaces->GetCellData()->Initialize();
  surfaces->GetPointData()->Initialize();
  auto & higherLabels = AddArray<vtkUnsignedIntArray>(surfaces->GetCellData(), "label");
  auto & lowerLabels = AddArray<vtkUnsignedIntArray>(surfaces->GetCellData(), "other_label");
  for (vtkIdType cell = 0; cell < surfaces->GetNumberOfCells(); ++cell)
  {
    const auto [lower, higher] = std::minmax({ labelPairs->GetComponent(cell, 0), labelPairs->GetComponent(cell, 1) });
    higherLabels.InsertNextValue(static_cast<uint32_t>(higher));
    lowerLabels.InsertNextValue(static_cast<uint32_t>(lower));
  }
  surfaces->GetCellData()->SetActiveScalars("label");
  return surfaces;
}

vtkSmartPointer<vtkPolyData>
ComputeSurfaces(const Tree & tree, size_t mergeCount)
{
  const Partition             partition = ComputePartitionAfter(tree, mergeCount);
  const std::vector<uint32_t> superpixels = SelectRepresentatives(partition);
  const JoinOrder             joinOrder(tree);
  auto                        surfaces = ComputeSurfaces(tree, partition);
  vtkCellData * const         data = surfaces->GetCellData();
  BoundaryArrays              arrays(tree, data);
  const auto                  getSuperpixel = [&](vtkDataArray * labels, vtkIdType cell) {
    return superpixels[static_cast<size_t>(labels->GetComponent(cell, 0))];
  };
  CachedJoinOrder      cachedJoinOrder(joinOrder);
  vtkDataArray * const higherLabels = data->GetArray("label");
  vtkDataArray * const lowerLabels = data->GetArray("other_label");
  for (vtkIdType cell = 0; cell < surfaces->GetNumberOfCells(); ++cell)
  {
    arrays.AppendMerge(cachedJoinOrder(getSuperpixel(higherLabels, cell), getSuperpixel(lowerLabels, cell)));
  }
  return surfaces;
}

vtkSmartPointer<vtkPolyData>
ComputeGraphLines(const Tree & tree, size_t mergeCount)
{
  const Geometry &           geometry = tree.superpixels->geometry;
  const Partition            partition = ComputePartitionAfter(tree, mergeCount);
  const Buffer<RegionExtent> nodeExtents = ComputeNodeExtents(tree);
  Buffer<RegionExtent>       extents(partition.regionCount);
  for (size_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    extents[partition.labels[leaf + 1] - 1].Add(nodeExtents[leaf]);
  }
  auto lines = MakeEmptyPolyData();
  AddPoints(extents, geometry, *lines);
  auto & labels = AddArray<vtkUnsignedIntArray>(lines->GetPointData(), "label");
  for (uint32_t label = 1; label <= partition.regionCount; ++label)
  {
    labels.InsertNextValue(label);
  }

  std::vector<Contact> adjacencies = ComputeContacts(*tree.superpixels, partition.labels);
  std::ranges::sort(
    adjacencies, {}, [](const Contact & contact) { return std::pair(contact.edge.first, contact.edge.second); });
  const std::vector<uint32_t> superpixels = SelectRepresentatives(partition);
  const JoinOrder             joinOrder(tree);
  BoundaryArrays              arrays(tree, lines->GetCellData());
  auto &                      contacts = AddArray<vtkDoubleArray>(lines->GetCellData(), "contact");
  for (const auto & [edge, weight] : adjacencies)
  {
    lines->GetLines()->InsertNextCell({ edge.first - 1, edge.second - 1 });
    arrays.AppendMerge(joinOrder(superpixels[edge.first], superpixels[edge.second]));
    contacts.InsertNextValue(ConvertWeightToArea(weight, geometry));
  }
  return lines;
}

vtkSmartPointer<vtkPolyData>
ComputeTreeLines(const Tree & tree, size_t mergeCount)
{
  const Buffer<RegionExtent> nodeExtents = ComputeNodeExtents(tree);
  std::vector<vtkIdType>     pointIds(nodeExtents.size());
  for (size_t row = 0; row < mergeCount; ++row)
  {
    pointIds[tree.merges[row][0]] = pointIds[tree.merges[row][1]] = -1;
  }
  auto                 lines = MakeEmptyPolyData();
  auto &               nodes = AddArray<vtkUnsignedIntArray>(lines->GetPointData(), "node");
  BoundaryArrays       arrays(tree, lines->GetPointData());
  Buffer<RegionExtent> extents;
  for (uint32_t node = 0; node < nodeExtents.size(); ++node)
  {
    if (pointIds[node] < 0)
    {
      continue;
    }
    pointIds[node] = nodes.InsertNextValue(node);
    extents.push_back(nodeExtents[node]);
    node < tree.GetLeafCount() ? arrays.Append(0, 0) : arrays.AppendMerge(node - tree.GetLeafCount());
  }
  AddPoints(extents, tree.superpixels->geometry, *lines);
  for (size_t row = mergeCount; row < tree.merges.size(); ++row)
  {
    for (const uint32_t child : tree.merges[row])
    {
      lines->GetLines()->InsertNextCell({ pointIds[child], pointIds[tree.GetLeafCount() + row] });
    }
  }
  return lines;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkImageFileReader.h"
#include "itkRGBPixel.h"
#include "itkSegmentationTreeToVTKFilter.h"
#include "segtreeCommandTest.h"

#include <vtkCellData.h>
#include <vtkPointData.h>

#include <set>

namespace itk::segtree
{
namespace
{
/** Two boxes of 6 by 6 by 4 voxels side by side, in a mask, with the first axis reversed. */
Tree
MakeTwoBoxTree()
{
  Geometry geometry = MakeGeometry(14, 8, 6);
  geometry.spacing = { 1, 2, 3 };
  geometry.origin = { 100, 0, 0 };
  geometry.direction[0][0] = -1;
  Buffer<uint32_t> labels(geometry.GetPixelCount());
  for (size_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    const auto [x, y, z] = Grid(geometry).GetCoordinates(pixel);
    labels[pixel] = x % 13 == 0 || y % 7 == 0 || z % 5 == 0 ? 0 : 1 + x / 7;
  }
  Tree tree;
  tree.superpixels = std::make_shared<Superpixels>(Superpixels{ geometry, std::move(labels), 2, {} });
  tree.merges = { { 0, 1 } };
  tree.levels = { 0.75 };
  tree.sampling = Sampling::TopDown;
  tree.marginals = { 0.375 };
  return tree;
}

std::vector<double>
GetArrayValues(vtkFieldData * data, const char * name)
{
  std::vector<double> values;
  for (vtkIdType index = 0; index < data->GetArray(name)->GetNumberOfTuples(); ++index)
  {
    values.push_back(data->GetArray(name)->GetComponent(index, 0));
  }
  return values;
}
} // namespace

TEST(SegmentationTreeToVTKFilter, GivesSurfacesGraphAndTreeInPhysicalSpace)
{
  const auto tree = SegmentationTree<3>::New();
  tree->SetContent(MakeTwoBoxTree());
  const auto filter = SegmentationTreeToVTKFilter<SegmentationTree<3>>::New();
  filter->SetInput(tree);
  filter->Update();

  vtkPolyData & surfaces = *filter->GetSurfaces();
  EXPECT_THAT(std::vector(surfaces.GetBounds(), surfaces.GetBounds() + 6),
              testing::Pointwise(testing::DoubleNear(0.8), std::array{ 87.5, 99.5, 1.0, 13.0, 1.5, 13.5 }));
  std::set<std::array<double, 4>> faces;
  const auto       getColumn = [&](const char * name) { return GetArrayValues(surfaces.GetCellData(), name); };
  const std::array columns{
    getColumn("label"), getColumn("other_label"), getColumn("level"), getColumn("boundary_probability")
  };
  for (size_t cell = 0; cell < columns[0].size(); ++cell)
  {
    faces.insert({ columns[0][cell], columns[1][cell], columns[2][cell], columns[3][cell] });
  }
  EXPECT_EQ(faces, (std::set<std::array<double, 4>>{ { 1, 0, 1, 1 }, { 2, 0, 1, 1 }, { 2, 1, 0.75, 0.625 } }));

  vtkPolyData & graph = *filter->GetGraph();
  EXPECT_EQ(std::vector(graph.GetPoint(1), graph.GetPoint(1) + 3), (std::vector{ 90.5, 7.0, 7.5 }));
  EXPECT_EQ(GetArrayValues(graph.GetPointData(), "size"), (std::vector{ 864.0, 864.0 }));
  EXPECT_EQ(GetArrayValues(graph.GetCellData(), "contact"), std::vector{ 144.0 });
  EXPECT_EQ(GetArrayValues(filter->GetTree()->GetPointData(), "level"), (std::vector{ 0.0, 0.0, 0.75 }));
  EXPECT_EQ(filter->GetTree()->GetNumberOfLines(), 2);

  filter->SetNumberOfRegions(1);
  filter->Update();
  EXPECT_EQ(filter->GetGraph()->GetNumberOfLines(), 0);
  EXPECT_EQ(GetArrayValues(filter->GetTree()->GetPointData(), "node"), std::vector{ 2.0 });
}

TEST(SegmentationTreeToVTKFilter, GivesContoursIn2D)
{
  const Tree tree = ComputeTree(MakeCellPhantom(MakeGeometry(30, 20), 4, 0).inputs);
  const auto contours = ComputeSurfaces(tree, CountMergesBelow(tree, MakeRegionCut(4), {}));
  EXPECT_GT(contours->GetNumberOfLines(), 100);
  EXPECT_THAT(GetArrayValues(contours->GetCellData(), "label"), testing::IsSupersetOf({ 1, 2, 3, 4 }));
}

TEST_F(Command, ExportWritesForParaViewAndRendersWithoutADisplay)
{
  const StagedFile file(directory / "tree.h5");
  WriteTree(MakeTwoBoxTree(), file, {});
  file.Commit();
  ExpectSuccess("export tree.h5 -o out --picture picture.png");
  for (const std::string name : { "surfaces", "graph", "tree" })
  {
    EXPECT_THAT(ReadText(directory / ("out/" + name + ".vtp")), testing::HasSubstr("boundary_probability"));
  }
  const auto   rendering = ReadImage<Image<RGBPixel<uint8_t>, 2>>(directory / "picture.png");
  const auto * pixels = rendering->GetBufferPointer();
  EXPECT_GT(std::count_if(pixels,
                          pixels + rendering->GetPixelContainer()->Size(),
                          [](const auto & pixel) { return pixel[0] != pixel[2]; }),
            30000);

  ExpectFailure("export tree.h5 -o out --classes", "the tree has no classes");
  ExpectFailure("export tree.h5 -o out --picture picture.jpg", "needs the extension .png");
  ExpectFailure("export missing.h5 -o out", "cannot read missing.h5");
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
// Compares the filters with the values of MONAI and panoptica that Testing/Benchmarks/peer_measures.py stores.

#include "itkClassMeasuresImageFilter.h"
#include "itkObjectMeasuresImageFilter.h"
#include "segtreeTestSupport.h"

#include <nlohmann/json.hpp>

namespace itk::segtree
{
namespace
{
/** A 2D case is one slice. */
using PeerImage = Image<uint8_t, 3>;

nlohmann::json
ReadPeerMeasures()
{
  return nlohmann::json::parse(ReadText(SEGTREE_STORED_FILES "/../Metrics/peer_measures.json"));
}

/** Ball i of the list `key`, given as centre and squared radius, has the label i + 1. */
PeerImage::Pointer
DrawPeerBalls(const nlohmann::json & peerCase, const char * key)
{
  const size_t dimension = peerCase["size"].size();
  Geometry     geometry = MakeGeometry(2, 2, 2);
  geometry.size[2] = 1;
  for (size_t axis = 0; axis < dimension; ++axis)
  {
    geometry.size[axis] = peerCase["size"][axis];
    geometry.spacing[axis] = peerCase["spacing"][axis];
  }
  const Grid grid(geometry);
  Labels     labels(grid.GetPixelCount());
  uint32_t   label = 0;
  for (const auto & ball : peerCase[key].get<std::vector<std::vector<double>>>())
  {
    ++label;
    for (size_t pixel = 0; pixel < labels.size(); ++pixel)
    {
      double squaredDistance = 0;
      for (size_t axis = 0; axis < dimension; ++axis)
      {
        const double offset = static_cast<double>(grid.GetCoordinates(pixel)[axis]) - ball[axis];
        squaredDistance += offset * offset;
      }
      labels[pixel] = squaredDistance <= ball.back() ? label : labels[pixel];
    }
  }
  return ConvertToImage<PeerImage>(MakeImage(geometry, labels));
}
} // namespace

TEST(PeerMeasures, ClassMeasuresEqualMonai)
{
  const nlohmann::json peers = ReadPeerMeasures();
  ASSERT_EQ(peers["cases"].size(), 4U);
  for (const auto & peerCase : peers["cases"])
  {
    const auto filter = ClassMeasuresImageFilter<PeerImage>::New();
    filter->SetInput(DrawPeerBalls(peerCase, "result"));
    filter->SetTruthImage(DrawPeerBalls(peerCase, "truth"));
    filter->SetTolerance(peers["tolerance"]);
    filter->Update();
    for (const auto & [label, measures] : peerCase["classes"].items())
    {
      for (const auto & [key, expected] : measures.items())
      {
        EXPECT_NEAR(filter->GetOutput()->GetMeasureOfClass(std::stoll(label), key), expected, 1e-5) << label << key;
      }
    }
    filter->SetTolerance(-1);
    EXPECT_ERROR(filter->Update(), "Tolerance is -1");
  }
}

TEST(PeerMeasures, ObjectMeasuresEqualPanoptica)
{
  const nlohmann::json peers = ReadPeerMeasures();
  for (const auto & peerCase : peers["cases"])
  {
    const auto filter = ObjectMeasuresImageFilter<PeerImage>::New();
    filter->SetInput(DrawPeerBalls(peerCase, "result"));
    filter->SetTruthImage(DrawPeerBalls(peerCase, "truth"));
    filter->Update();
    for (const auto & [key, expected] : peerCase["objects"].items())
    {
      EXPECT_NEAR(filter->GetMeasure(key), expected, 1e-12) << key;
    }
    EXPECT_THAT(filter->GetOutput()->GetCurve("by_iou", "object_f1"),
                testing::Pointwise(testing::DoubleNear(1e-12), peerCase["f1_by_iou"].get<std::vector<double>>()));
  }
}
} // namespace itk::segtree

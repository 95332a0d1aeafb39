// SPDX-License-Identifier: Apache-2.0
#include "segtreeEigenvectors.h"
#include "segtreeKMeans.h"
#include "segtreeOrientations.h"
#include "segtreePixelClassifier.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
TEST(KMeans, SeparatesTwoClusters)
{
  Random       random(1);
  PointColumns points(3, 101);
  for (size_t point = 0; point < points.GetCount(); ++point)
  {
    for (size_t coordinate = 0; coordinate < 3; ++coordinate)
    {
      points[coordinate][point] = static_cast<float>(random.DrawUniform() + (point < 40 ? 5 : 0));
    }
  }
  std::vector<uint8_t> nearest(points.GetCount());
  KMeans(points, 2, 10).Assign(points, nearest.data());
  std::vector<uint8_t> expected(40, nearest[0]);
  expected.resize(nearest.size(), 1 - nearest[0]);
  EXPECT_EQ(nearest, expected);
}

TEST(Eigenvectors, OfPathGraphLaplacianAreCosines)
{
  for (const uint32_t nodeCount : { 50, 700 })
  {
    SparseMatrix laplacian;
    for (uint32_t node = 0; node < nodeCount; ++node)
    {
      float degree = 0;
      for (const uint32_t neighbor : { node - 1, node + 1 })
      {
        if (neighbor < nodeCount)
        {
          laplacian.entries.push_back({ neighbor, -1 });
          ++degree;
        }
      }
      laplacian.entries.push_back({ node, degree });
      laplacian.rowStarts.push_back(laplacian.entries.size());
    }
    const Eigenpairs pairs = ComputeSmallestEigenpairs(laplacian, 17, MakeExecution(2));
    for (size_t index = 1; index < 17; ++index)
    {
      const double frequency = Pi * static_cast<double>(index) / nodeCount;
      EXPECT_NEAR(pairs.values.at(index) / (2 - 2 * std::cos(frequency)), 1, 5e-3);
      double dotProduct = 0;
      for (size_t node = 0; node < nodeCount; ++node)
      {
        dotProduct += pairs.vectors[node][index] * std::cos(frequency * (static_cast<double>(node) + 0.5)) *
                      std::sqrt(2.0 / nodeCount);
      }
      EXPECT_GT(std::abs(dotProduct), 0.99);
    }
  }
}

TEST(PixelClassifier, LearnsBoundariesIn2DAnd3D)
{
  for (const Geometry & geometry : { MakeGeometry(70, 60), MakeGeometry(24, 20, 18) })
  {
    const Grid grid(geometry);
    const auto computeClasses = [&grid](const LabeledCase & phantom) {
      const Labels         truth = GetValues<uint32_t>(phantom.truths[0]);
      std::vector<uint8_t> classes(truth.size(), 1);
      for (size_t pixel = 0; pixel < truth.size(); ++pixel)
      {
        grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
          classes[pixel] = truth[neighbor] != truth[pixel] ? 2 : classes[pixel];
        });
      }
      return classes;
    };
    PixelClassifier                        classifier;
    std::vector<PixelClassifier::Examples> examples;
    for (uint64_t seed = 0; seed < 4; ++seed)
    {
      const LabeledCase phantom = MakeCellPhantom(geometry, 10, seed, 2);
      examples.push_back(
        classifier.Sample(SplitIntoPlanes(phantom.inputs.image), grid, computeClasses(phantom).data(), 3000));
    }
    classifier.Train(examples, {});

    const LabeledCase          phantom = MakeCellPhantom(geometry, 10, 9, 2);
    const std::vector<uint8_t> classes = computeClasses(phantom);
    const Plane boundary = classifier.Classify(SplitIntoPlanes(phantom.inputs.image), grid, MakeExecution(2)).at(1);
    const auto  errorCount = std::transform_reduce(
      classes.begin(), classes.end(), boundary.begin(), 0, std::plus<>(), [](uint8_t truth, float probability) {
        return (truth == 2) != (probability > 0.5) ? 1 : 0;
      });
    EXPECT_LT(errorCount, std::ranges::count(classes, 2) / 4);
    EXPECT_ERROR(classifier.Classify({ boundary }, grid, {}), "the channel count and dimension of the image");
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeGraphBuilder.h"
#include "segtreeImportSuperpixels.h"
#include "segtreePixelBins.h"
#include "segtreeTestSupport.h"

#include <span>

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;

Graph
MakeGraph(const ImageView & labels,
          const ImageView & strength,
          const ImageView & image,
          const Mask &      mask = {},
          const Execution & execution = {})
{
  return BuildGraph(std::make_shared<Superpixels>(ImportSuperpixels(labels, mask, {})),
                    Channels(image, {}, mask, {}, {}),
                    BoundaryMap(strength, mask, BoundaryMap::Scaling::IfOutOfRange, {}),
                    true,
                    execution);
}

Graph
MakeGraph(const ImageView & labels)
{
  return MakeGraph(labels, labels, labels);
}

struct Contact
{
  double area{};
  double strength{};
  double contrast{};
};

/** The key is (second region, first region), which is the order of the graph's edges. */
std::map<std::pair<uint32_t, uint32_t>, Contact>
ComputeContactsByBruteForce(const Superpixels & superpixels, const float * strength, const uint16_t * values)
{
  const Grid                                       grid(superpixels.geometry);
  const auto &                                     spacing = superpixels.geometry.spacing;
  std::map<std::pair<uint32_t, uint32_t>, Contact> contacts;
  for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
  {
    grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
      if (superpixels.labels[neighbor] != 0 && superpixels.labels[neighbor] < superpixels.labels[pixel])
      {
        Contact &    contact = contacts[{ superpixels.labels[pixel] - 1, superpixels.labels[neighbor] - 1 }];
        const double area = spacing[0] * spacing[1] * spacing[2] / spacing[grid.imageAxis[axis]];
        contact.area += area;
        contact.strength += area * (strength[pixel] + strength[neighbor]) / 2;
        contact.contrast += area * std::abs(values[pixel] - values[neighbor]);
      }
    });
  }
  return contacts;
}

void
ExpectEdges(const Graph & graph, const float * strength, const uint16_t * values)
{
  const auto contacts = ComputeContactsByBruteForce(*graph.superpixels, strength, values);
  ASSERT_EQ(graph.edges.size(), contacts.size());
  size_t edge = 0;
  for (const auto & [regions, contact] : contacts)
  {
    ASSERT_EQ(graph.edges[edge], (Edge{ regions.second, regions.first }));
    ASSERT_NEAR(graph.GetContactArea(edge), contact.area, 1e-9);
    ASSERT_NEAR(graph.GetMeanStrength(edge), contact.strength / contact.area, 2e-5);
    ASSERT_NEAR(static_cast<double>(graph.edgeSums[edge][EdgeSum::Contrast]) /
                  static_cast<double>(graph.edgeSums[edge][EdgeSum::Contact]),
                contact.contrast / contact.area,
                1e-6);
    ++edge;
  }
}

void
ExpectRegions(const Graph & graph, const uint16_t * values)
{
  const Grid                                           grid(graph.superpixels->geometry);
  std::vector<std::array<uint64_t, 7>>                 expected(graph.superpixels->count + 1);
  std::vector<std::array<uint32_t, HistogramBinCount>> histograms(expected.size());
  for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
  {
    const Sizes coordinates = grid.GetCoordinates(pixel);
    const auto  weights = ComputeFaceWeights(grid);
    uint64_t    border = 2 * std::accumulate(weights.begin(), weights.begin() + std::max(grid.axes, 1U), uint64_t{});
    grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
      border -= graph.superpixels->labels[neighbor] != 0 ? weights[axis] : 0;
    });
    const std::array<uint64_t, 7> terms{ 1,
                                         border,
                                         coordinates[0],
                                         coordinates[1],
                                         coordinates[2],
                                         values[pixel],
                                         uint64_t{ values[pixel] } * values[pixel] };
    auto &                        sums = expected[graph.superpixels->labels[pixel]];
    std::transform(sums.begin(), sums.end(), terms.begin(), sums.begin(), std::plus<>());
    ++histograms[graph.superpixels->labels[pixel]][GetBinTable(graph.layout.channels, 0)[values[pixel] >> 8]];
  }
  for (size_t region = 0; region < graph.superpixels->count; ++region)
  {
    const uint64_t * const sums = graph.regionSums[region];
    const uint64_t * const position = sums + RegionSum::Position;
    ASSERT_THAT(expected[region + 1],
                ElementsAre(sums[RegionSum::PixelCount],
                            sums[RegionSum::Border],
                            position[0],
                            position[1],
                            position[2],
                            sums[RegionSum::Channels],
                            sums[RegionSum::Channels + 1]));
    std::vector<uint32_t> counts(graph.histograms.GetWidth());
    graph.histograms.GetCounts(region, sums[RegionSum::PixelCount], counts.data());
    ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), uint64_t{}), 2 * sums[RegionSum::PixelCount]);
    ASSERT_TRUE(std::ranges::equal(std::span(counts).first(HistogramBinCount), histograms[region + 1]));
  }
}
} // namespace

TEST(GraphBuilder, EdgesUseFaceConnectivity)
{
  EXPECT_THAT(MakeGraph(MakeImage<int>(MakeGeometry(2, 2), { 1, 2, 3, 4 })).edges,
              ElementsAre(Edge{ 0, 1 }, Edge{ 0, 2 }, Edge{ 1, 3 }, Edge{ 2, 3 }));
  EXPECT_THAT(MakeGraph(MakeImage<int>(MakeGeometry(4, 2), { 0, 0, 1, 1, 0, 0, 1, 1 })).edges,
              ElementsAre(Edge{ 0, 1 }));
  EXPECT_THAT(MakeGraph(MakeRowImage({ 1, 1, 0, 2, 2 })).edges, ElementsAre(Edge{ 0, 1 }));
}

TEST(GraphBuilder, ContactAreaIsPhysical)
{
  const auto computeArea = [](const Sizes & size) {
    Geometry geometry = MakeGeometry(1, 1, 2);
    geometry.size = size;
    geometry.spacing = { 4, 4, 40 };
    return MakeGraph(MakeImage<int>(geometry, { 1, 2 })).GetContactArea(0);
  };
  EXPECT_DOUBLE_EQ(computeArea({ 2, 1, 1 }), 160);
  EXPECT_DOUBLE_EQ(computeArea({ 1, 1, 2 }), 16);
}

TEST(GraphBuilder, AcceptsPerAxisStrengths)
{
  const ImageView labels = MakeImage<int>(MakeGeometry(2, 2), { 1, 2, 3, 4 });
  const Graph     graph =
    MakeGraph(labels, MakeImage<float>(MakeGeometry(2, 2), { 0, 0, 0.1, 0, 0, 0.2, 0.4, 0.3 }, 2), labels);
  for (size_t edge = 0; edge < 4; ++edge)
  {
    EXPECT_NEAR(graph.GetMeanStrength(edge), 0.1 * static_cast<double>(edge + 1), 2e-5);
  }
  EXPECT_ERROR(MakeGraph(labels, MakeImage(MakeGeometry(2, 2), std::vector<float>(12), 3), labels),
               "has 3 components; expected 1, or one for each of 2 axes");
}

TEST(GraphBuilder, StrengthOutOfRangeIsRescaled)
{
  const Graph graph =
    MakeGraph(MakeRowImage({ 1, 2, 3 }), MakeRowImage<uint8_t>({ 0, 0, 200 }), MakeRowImage({ 0, 0, 0 }));
  EXPECT_NEAR(graph.GetMeanStrength(1), 0.5, 2e-5);
}

TEST(GraphBuilder, SumsLongRunsOfBrightPixels)
{
  const Geometry       geometry = MakeGeometry(1500, 2);
  std::vector<uint8_t> values(geometry.GetPixelCount(), 255);
  std::fill_n(values.begin(), 300, 0);
  const ImageView image = MakeImage(geometry, values);
  ExpectRegions(MakeGraph(MakeImage(geometry, std::vector<int>(geometry.GetPixelCount(), 1)), image, image),
                Channels(image, {}, {}, {}, {})[0]);
}

TEST(GraphBuilder, AgreesWithBruteForceForAnyThreadCount)
{
  Random random(1);
  for (int trial = 0; trial < 90; ++trial)
  {
    SCOPED_TRACE(trial);
    const Geometry  geometry = MakeRandomGeometry(random);
    const ImageView image = MakeNoiseImage(geometry, 256, random);
    const ImageView labels = MakeNoiseImage(geometry, 2 + trial % 4, random);
    const Mask mask(trial % 2 == 0 && geometry.GetPixelCount() > 9 ? MakeNoiseImage(geometry, 5, random) : ImageView(),
                    { image },
                    {});
    std::vector<float> strength(geometry.GetPixelCount());
    std::ranges::generate(strength, [&] { return static_cast<float>(random.DrawUniform()); });

    const Graph    graph = MakeGraph(labels, MakeImage(geometry, strength), image, mask, MakeExecution(2 + trial % 6));
    const Channels channels(image, {}, mask, {}, {});
    ExpectEdges(graph, strength.data(), channels[0]);
    ExpectRegions(graph, channels[0]);
    const Graph serial = MakeGraph(labels, MakeImage(geometry, strength), image, mask);
    EXPECT_TRUE(std::tie(graph.regionSums, graph.edgeSums) == std::tie(serial.regionSums, serial.edgeSums));
    EXPECT_TRUE(std::equal(graph.histograms.GetRoots(0),
                           graph.histograms.GetRoots(graph.superpixels->count),
                           serial.histograms.GetRoots(0)));
  }
}
} // namespace itk::segtree

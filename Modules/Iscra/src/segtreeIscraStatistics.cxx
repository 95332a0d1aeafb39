// SPDX-License-Identifier: Apache-2.0
#include "segtreeIscraStatistics.h"

#include "segtreeDenseSift.h"
#include "segtreeFormat.h"
#include "segtreeJoinOrder.h"
#include "segtreeTextons.h"

#include <cmath>

namespace itk::segtree
{
namespace
{
using Words = std::vector<Buffer<uint8_t>>;

Words
QuantizePlanes(const Planes & planes)
{
  Words words(planes.size());
  std::ranges::transform(
    planes, words.begin(), [](const Plane & plane) { return QuantizeValues(plane, WordBinCount); });
  return words;
}

Planes
ReadClassProbabilities(const std::vector<ImageView> & classMaps, const Superpixels & superpixels)
{
  Planes probabilities;
  for (const ImageView & map : classMaps)
  {
    const float scale =
      VisitPixels(map, [](auto values) { return static_cast<float>(FullScale<Pointee<decltype(values)>>); });
    Planes planes = SplitIntoPlanes(map);
    planes.resize(CountDistinctComponents(map, {}));
    for (Plane & plane : planes)
    {
      std::transform(
        plane.begin(), plane.end(), superpixels.labels.begin(), plane.begin(), [&](float value, uint32_t label) {
          if (label != 0 && std::abs(value / scale - 0.5F) > 0.501F)
          {
            ThrowError("{} holds {:g}, but class probabilities of this type must be in [0, 1]", map.name, value);
          }
          return label == 0 ? 0 : std::max(value / scale, 0.0F);
        });
      probabilities.push_back(std::move(plane));
    }
  }
  return probabilities;
}

Table<uint32_t>
CountWords(const Words & words, const Superpixels & superpixels, const Execution & execution)
{
  Table<uint32_t> counts(superpixels.count, words.size() * WordBinCount);
  std::fill(counts[0], counts[superpixels.count], 0);
  execution.ForEach(words.size(), [&](size_t histogram) {
    for (size_t pixel = 0; pixel < superpixels.labels.size(); ++pixel)
    {
      if (const uint32_t label = superpixels.labels[pixel]; label != 0)
      {
        ++counts[label - 1][histogram * WordBinCount + words[histogram][pixel]];
      }
    }
  });
  return counts;
}

void
AddContourLevels(Graph & graph, const Tree & contours)
{
  const JoinOrder joinOrder(contours);
  const size_t    width = graph.edgeSums.GetWidth();
  Table<uint64_t> sums(graph.edges.size(), width + 1);
  for (size_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    const double level = contours.levels[joinOrder(graph.edges[edge].first + 1, graph.edges[edge].second + 1)];
    std::copy_n(graph.edgeSums[edge], width, sums[edge]);
    sums[edge][width] = sums[edge][EdgeSum::Contact] * std::lround(level * UnitValue);
  }
  graph.edgeSums = std::move(sums);
}
} // namespace

Planes
GetContextChannels(const Cues & cues)
{
  const Plane neutral(cues.color ? 0 : cues.grey.size(), 73.0F / (73 + 95));
  return cues.color ? cues.channels : Planes{ cues.grey, neutral, neutral };
}

void
AddIscraStatistics(Graph &                        graph,
                   const IscraRecipe &            recipe,
                   const Cues &                   cues,
                   const std::vector<ImageView> & classMaps,
                   const Tree &                   contours,
                   const Execution &              execution)
{
  const bool is2D = cues.grid.GetDimension() == 2;
  Words      colors = recipe.uses[IscraRecipe::Color] ? QuantizePlanes(cues.channels) : Words();
  Words      textons;
  if (recipe.uses[IscraRecipe::Texture])
  {
    textons.push_back(ComputeTextons(cues, WordBinCount, execution.WithProgressRange(0, 0.3)));
  }
  Words contexts;
  if (recipe.uses[IscraRecipe::Context] && (!classMaps.empty() || (recipe.context && is2D)))
  {
    contexts = QuantizePlanes(
      classMaps.empty()
        ? recipe.context->Classify(GetContextChannels(cues), cues.grid, execution.WithProgressRange(0.3, 0.5))
        : ReadClassProbabilities(classMaps, *graph.superpixels));
  }
  // Task 0 computes the shapes; each other task computes the SIFT words of one channel.
  Words sifts(recipe.uses[IscraRecipe::Sift] && is2D ? 2 * cues.channels.size() : 0);
  execution.WithProgressRange(0.5, 0.9).ForEach(1 + sifts.size() / 2, [&](size_t task) {
    if (task > 0)
    {
      auto words = ComputeSiftWords(cues.channels[task - 1], cues.grid);
      std::ranges::move(words, &sifts[2 * (task - 1)]);
    }
    else if (recipe.uses[IscraRecipe::Shape])
    {
      graph.shapes = ComputeShapes(*graph.superpixels);
    }
  });

  graph.layout.iscra = { { colors.size(), textons.size(), contexts.size(), sifts.size() },
                         recipe.uses[IscraRecipe::Shape],
                         recipe.uses[IscraRecipe::Boundary] };
  Words allWords;
  for (Words * const group : { &colors, &textons, &contexts, &sifts })
  {
    std::move(group->begin(), group->end(), std::back_inserter(allWords));
  }
  graph.words = CountWords(allWords, *graph.superpixels, execution.WithProgressRange(0.9, 1));
  AddContourLevels(graph, contours);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeMarginalModel.h"

#include "segtreeMarginalFeatures.h"
#include "segtreeMarginalSteps.h"
#include "segtreeSwapFeatures.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Sorts the merges by decreasing marginal, and sets each level to 1 - marginal. */
void
OrderByMarginals(Tree & tree)
{
  // No merge has a higher marginal than its children, so the stable sort keeps the topological order.
  std::vector<uint32_t> order(tree.merges.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](uint32_t row) { return tree.marginals[row]; });

  const Tree            unordered = tree;
  std::vector<uint32_t> nodes(tree.GetLeafCount() + order.size());
  std::ranges::iota(nodes, 0);
  for (uint32_t row = 0; row < order.size(); ++row)
  {
    nodes[tree.GetLeafCount() + order[row]] = tree.GetLeafCount() + row;
    tree.merges[row] = { nodes[unordered.merges[order[row]][0]], nodes[unordered.merges[order[row]][1]] };
    tree.marginals[row] = unordered.marginals[order[row]];
    tree.levels[row] = 1 - tree.marginals[row];
  }
  tree.stages.clear();
}
} // namespace

void
EstimateMarginals(Tree & tree, Graph graph, const MarginalModel & model, const Execution & execution)
{
  const std::vector<double> sizes = ComputeNodeSizes(tree, graph);
  std::vector<Evidence>     evidence(tree.merges.size());
  MergeFeatures             features(tree, std::move(graph), model, execution.WithProgressRange(0, 0.3));
  // Swaps create merges outside the training distribution of the first network, so the swap network adds its evidence.
  // That network is trained only with the Hellinger loss.
  std::vector<const MultilayerPerceptron *> networks{ &model.network };
  if (model.swaps && model.loss == MarginalModel::Loss::Hellinger)
  {
    networks.push_back(&model.swaps->network);
  }
  for (const MultilayerPerceptron * const network : networks)
  {
    RequireInputCount(*network, features.GetCount());
  }
  features.ForEachBatch(
    execution.WithProgressRange(0.3, 0.9), [&](const std::vector<uint32_t> & rows, const Table<float> & values) {
      for (const MultilayerPerceptron * const network : networks)
      {
        std::vector<float> marginals(rows.size());
        network->Predict(values[0], rows.size(), marginals.data());
        for (size_t index = 0; index < rows.size(); ++index)
        {
          const auto [left, right] = tree.merges[rows[index]];
          const double weight = model.loss == MarginalModel::Loss::Hellinger
                                  ? sizes[left] * sizes[right]
                                  : ComputeSplitEntropy(sizes[left], sizes[right]);
          evidence[rows[index]] =
            evidence[rows[index]] + Evidence::FromMarginal(weight, ClampProbability(marginals[index]));
        }
      }
    });
  tree.marginals = FitMarginals(tree, evidence, model.sampling);
  tree.sampling = model.sampling;
}

Tree
AddMarginals(Tree tree, Graph graph, const MarginalModel & model, const Execution & execution)
{
  if (model.network.layers.empty() || (model.swaps && model.swaps->network.layers.empty()))
  {
    ThrowError("the marginal model has no weights; train it first");
  }
  if (model.inputs.geometry && graph.boxes.empty())
  {
    graph.ComputeBoundingBoxes();
  }
  if (!model.swaps)
  {
    EstimateMarginals(tree, std::move(graph), model, execution);
    return tree;
  }
  SwappableTree swappable(tree, graph);
  SearchSwaps(swappable, graph, model, execution.WithProgressRange(0, 0.9));
  Tree swapped = swappable.ToTree();
  EstimateMarginals(swapped, std::move(graph), model, execution.WithProgressRange(0.9, 1));
  OrderByMarginals(swapped);
  return swapped;
}
} // namespace itk::segtree

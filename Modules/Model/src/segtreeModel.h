// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeModel_h
#define segtreeModel_h

#include "segtreeRecipe.h"
#include "segtreeStagedFile.h"

#include <map>

namespace itk::segtree
{
/** One recipe for each kind of input that the model was trained on. */
struct Model
{
  std::vector<Recipe> recipes;
  /** A user-supplied network. It predicts the boundary map if the inputs have none. */
  std::optional<NetworkRecipe> boundaryNetwork{ std::nullopt };

  /** Returns the recipe that best matches `input`, comparing boundariesGiven first, then dimension, then color. */
  const Recipe &
  FindNearestRecipe(const InputKind & input) const;

  /** Maps the class labels of all recipes to their names, which may be empty. */
  std::map<int64_t, std::string>
  GetClassNames() const;
};

/** Runs the recipe's merger. See Merger::Merge for `completedStageCount`. */
Tree
GraphToTree(Graph graph, const Recipe & recipe, const Execution & execution, size_t completedStageCount = 0);

/** Returns `tree` with the recipe's swaps and marginals. `graph` is that of its superpixels. */
Tree
ComputeMarginals(Tree tree, Graph graph, const Recipe & recipe, const Execution & execution);

/** The name of the embedded model that accepts any image. */
constexpr const char * GenericModelName = "generic";

/** Returns the embedded model of that name, or else reads the file. The ONNX file `network`, if not empty, replaces
 * the recipes' network, or becomes Model::boundaryNetwork if they have none. */
std::shared_ptr<const Model>
LoadModel(const std::string & nameOrPath, const std::filesystem::path & network = {});

/** Returns `model` with the non-default members of `options` applied to its boundary network. Throws if one is set
 * and there is no boundary network. */
std::shared_ptr<const Model>
ApplyNetworkOptions(std::shared_ptr<const Model> model, const NetworkOptions & options);

/** Returns the default initial model of training: LearnedDetector and a scheduled cascade, without weights. The
 * ONNX file `network`, if not empty, replaces the learned detector. */
std::shared_ptr<const Model>
MakeUntrainedModel(const std::filesystem::path & network = {});

/** Writes a model file atomically. */
void
WriteModel(const Model & model, const std::filesystem::path & path);

/** Convert to and from the JSON of docs/formats.md. ParseModel throws on an unknown key or an invalid value. */
std::string
FormatModel(const Model & model);
Model
ParseModel(std::string_view text);
} // namespace itk::segtree

#endif

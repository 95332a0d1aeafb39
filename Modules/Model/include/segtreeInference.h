// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeInference_h
#define segtreeInference_h

#include "segtreeChannels.h"
#include "segtreeGraph.h"
#include "segtreeTree.h"

namespace itk::segtree
{
struct Model;

/** The kind of input that a recipe was trained on. */
struct InputKind
{
  unsigned int dimension{ 2 };
  /** The user supplies the boundary map. Otherwise the recipe's detector makes it. */
  bool boundariesGiven{ false };
  /** The image is in colour, and is used as L*a*b*. */
  bool color{ false };

  bool
  operator==(const InputKind & other) const
  {
    return dimension == other.dimension && boundariesGiven == other.boundariesGiven && color == other.color;
  }

  /** Such as "3D images with a boundary map". */
  std::string
  GetDescription() const;
};

/** An image and the optional user-supplied inputs. */
struct Inputs
{
  ImageView              image;
  std::vector<ImageView> featureMaps;
  ImageView              mask;
  ImageView              boundaries;
  /** An alternative to `boundaries`: high within regions, with one component for each axis in NumPy order. */
  ImageView affinities;
  /** The convention of `affinities`, or of those that the model's network predicts. See ParseAffinityConvention. */
  std::string affinityConvention;
  /** One component for each class, starting at class 0. The boundary map is derived from them if there is none. */
  ImageView probabilities;
  ImageView superpixels;
  /** Seed labels; 0 is unseeded. Regions with different seeds are never merged. */
  ImageView seeds;
  /** A network's feature maps, which are pooled in the superpixels without normalisation. */
  ImageView visualFeatures;
  /** Overrides the recipe's normalisation. */
  std::optional<Window> window;
  /** A precomputed tree, which replaces the superpixel and merging steps. The model adds only marginals and swaps. */
  std::shared_ptr<const Tree> hierarchy;
  /** Whether to compute marginals, if the model has them. */
  bool marginalsRequested{ false };
  /** Whether to throw, before any computation, if the tree would have no classes. */
  bool classesRequested{ false };

  bool
  HasBoundaries() const
  {
    return boundaries || affinities || probabilities;
  }

  /** An RGB image with equal channels counts as greyscale. */
  InputKind
  GetKind() const;

  /** Returns "photo" for a 2D colour image without feature maps or boundaries, if ONNX Runtime is available, and
   * otherwise "generic". */
  const char *
  GetDefaultModelName() const;
};

/** Returns the embedded model inputs.GetDefaultModelName(). */
const Model &
GetDefaultModel(const Inputs & inputs);

/** Builds the graph of inputs.superpixels and inputs.boundaries with the default normalisation. With `boundariesGiven`
 * the map is rescaled as in ImageToTree; otherwise it is a detector's output, and is kept if it lies in [0, 1]. */
Graph
SuperpixelsToGraph(const Inputs & inputs, bool channelsOnEdges, bool boundariesGiven, const Execution & execution);

/** Runs the merger of the recipe that best matches `graph` and `boundariesGiven`. */
Tree
GraphToTree(const Graph & graph, const Model & model, bool boundariesGiven, const Execution & execution);

/** Returns `tree` with that recipe's swaps and marginals. Throws unless `graph` has the same superpixels. */
Tree
ComputeMarginals(const Tree &      tree,
                 const Graph &     graph,
                 const Model &     model,
                 bool              boundariesGiven,
                 const Execution & execution);

/** Runs ImageToGraph, GraphToTree and ComputeMarginals with the recipe that best matches `inputs`. Throws if they lack
 * an input that the model needs. */
Tree
ImageToTree(const Inputs & inputs, const Model & model, const Execution & execution);
} // namespace itk::segtree

#endif

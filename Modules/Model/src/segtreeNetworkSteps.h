// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetworkSteps_h
#define segtreeNetworkSteps_h

#include "segtreeNormalizedImage.h"

namespace itk::segtree
{
/** The steps of a recipe that run its ONNX network on one image. The recipe and the image must outlive this. */
class NetworkSteps
{
public:
  NetworkSteps(const NetworkRecipe & recipe, const NormalizedImage & image)
    : m_Recipe(recipe)
    , m_Image(image)
    , m_Grid(image.view.geometry)
  {}

  /** Also caches the output "features" of the same run, for PoolFeatures. */
  BoundaryMap
  ComputeBoundaries(const Execution & execution);

  /** Fills the graph's visualSums. */
  void
  PoolFeatures(Graph & graph, const Execution & execution) const;

private:
  /** Returns the intensities, resized towards NetworkRecipe::trainingPixelCount if that is set. */
  Tensor
  ComputeInputTensor(const Execution & execution) const;

  bool
  IsImageConstant() const;

  const NetworkRecipe &   m_Recipe;
  const NormalizedImage & m_Image;
  Grid                    m_Grid;
  std::optional<Tensor>   m_Features;
};
} // namespace itk::segtree

#endif

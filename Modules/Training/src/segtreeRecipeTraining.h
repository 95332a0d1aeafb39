// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRecipeTraining_h
#define segtreeRecipeTraining_h

#include "segtreePixelNetworkTraining.h"

namespace itk::segtree
{
struct RecipeTrainingOptions
{
  /** See TrainingOptions. */
  bool anyChannels{};
  /** See AnnotatedGraph::FillGaps. */
  bool                fillsGaps{};
  PixelNetworkOptions pixelNetwork;
  /** That of each training case. */
  std::vector<Geometry> geometries;
};

/** Trains `recipe` on `cases`, and tunes it on `validation` unless that is empty. `model` supplies the boundary
 * network. */
void
TrainRecipe(Recipe &                      recipe,
            const Model &                 model,
            const CaseSource &            cases,
            const CaseSource &            validation,
            const RecipeTrainingOptions & options,
            const Execution &             overall);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeValidation_h
#define segtreeValidation_h

#include "segtreeAgreement.h"
#include "segtreeCascadeTraining.h"
#include "segtreeClassMeasures.h"
#include "segtreeModel.h"
#include "segtreeObjects.h"
#include "segtreeOptima.h"

namespace itk::segtree
{
/** The data of a case that training needs after its graph is built. It holds no pixels. */
struct ReducedCase : AnnotatedGraph
{
  Agreement agreement;
  Tree      tree;
  /** The measures of its most probable classes, if the recipe has any. */
  ClassMeasures classes;
  /** Set if the recipe finds objects. */
  std::optional<ObjectFinder> objects;
};
using ReducedCases = std::vector<ReducedCase>;

/** Returns the measures of each case's tree at each candidate level of `recipe`. */
std::vector<Sweep>
SweepLevels(const Recipe & recipe, const ReducedCases & cases, const Execution & execution);

/** Like SweepLevels, but for cascades that are each trained without one of three folds. Requires recipe.IsScheduled(),
 * so that levels are comparable. With fewer than three cases, a fold is a slab of each, and entire cases are
 * scored. */
std::vector<Sweep>
CrossValidate(const Recipe & recipe, const ReducedCases & cases, const Execution & execution);

/** Sets recipe.bestLevel to minimise the normalised VOI, and returns the measures at that level. Unnormalised VOI would
 * prefer a single region whenever the truth is mostly background. */
Measures
ChooseLevel(Recipe & recipe, const std::vector<Sweep> & sweeps);

/** Sets recipe.bestLevel and the minimum object size to maximise the pooled object F1 of the cases, and returns that.
 */
double
ChooseObjectCut(Recipe & recipe, const ReducedCases & cases, const Execution & execution);
} // namespace itk::segtree

#endif

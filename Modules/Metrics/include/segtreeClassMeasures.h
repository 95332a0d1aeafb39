// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeClassMeasures_h
#define segtreeClassMeasures_h

#include "segtreeBoundaryMeasures.h"
#include "segtreeScores.h"

#include <map>

/** Measures for label images whose labels are classes, with 0 for the background. docs/measures.md defines them. */
namespace itk::segtree
{
/** The measures of one class, averaged over the annotators. Volumes and distances are in physical units. */
struct ClassMeasure
{
  double dice{ NAN };
  /** The fraction of both surfaces that is within the tolerance of the other. */
  double surfaceDice{ NAN };
  /** The image diagonal if only one of result and truth contains the class; NaN if neither does. */
  double hausdorff95{ NAN };
  double volume{};
  double trueVolume{};
  /** `missed` is 1 if only the truth contains the class, and `spurious` is 1 if only the result does. */
  double missed{};
  double spurious{};
};

/** The measures of each nonzero label in the result or in a truth. */
using ClassMeasures = std::map<int64_t, ClassMeasure>;

NamedValues
ListValues(const ClassMeasure & measure);

/** `tolerance` is that of surface Dice. The default is twice the minimum spacing. */
ClassMeasures
MeasureClasses(const ImageView & result,
               const Truths &    truths,
               const Execution & execution,
               const Tolerance & tolerance = {});

/** Returns the group "classes", with each class's means over the cases that contain it, and their means over the
 * classes as `values`. The counts of missed and spurious classes are summed. Several cases add their spread. */
Scores
SummarizeClasses(const std::vector<ClassMeasures> & cases);

/** Computes the generalised energy distance, with 1 - IoU as the distance, and its two diversity terms. */
NamedValues
MeasureMaskSamples(const std::vector<ImageView> & samples, const Truths & truths, const Execution & execution);

/** Applies SummarizeClasses to several results for one image. With `asSamples`, appends MeasureMaskSamples. */
Scores
ScoreClasses(const std::vector<ImageView> & results,
             const Truths &                 truths,
             const Tolerance &              tolerance,
             bool                           asSamples,
             const Execution &              execution);
} // namespace itk::segtree

#endif

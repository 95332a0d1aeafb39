// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOptima_h
#define segtreeOptima_h

#include "segtreeMeasures.h"

/** The optimal scales of hierarchies, by the conventions of the BSDS500 benchmark. */
namespace itk::segtree
{
/** The measures of a case or a data set at a sequence of scales. */
using Sweep = std::vector<Measures>;

/** Pools the cases at each scale. A shorter sweep is extended with its last element. */
Sweep
PoolSweeps(const std::vector<Sweep> & cases);

/** Returns the index of the optimal scale. Ties go to the first, which in a sweep over levels is the finest. */
size_t
FindBestScale(const Sweep & sweep, Measure measure, Preference better);

/** Pools the cases, each at its optimal scale (OIS). Ties go to the last scale. */
Measures
PoolAtOptimalScales(const std::vector<Sweep> & cases, Measure measure, Preference better);

struct Optimum
{
  double   scale{};
  Measures measures;
};

/** Maximises the boundary F-score, with precision, recall and region count interpolated linearly between scales. */
Optimum
FindBestInterpolatedF(const Sweep & sweep);

/** Returns the area under the boundary precision-recall curve, or NaN if it has fewer than two distinct recalls. */
double
ComputeAveragePrecision(const Sweep & sweep);
} // namespace itk::segtree

#endif

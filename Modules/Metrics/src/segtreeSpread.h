// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSpread_h
#define segtreeSpread_h

#include "segtreeScores.h"

/** The distribution of a measure over cases. */
namespace itk::segtree
{
/** The statistics that follow a measure's key and an underscore, in the order of ComputeSpread. */
constexpr std::array SpreadStatistics{ "mean", "std", "q1", "median", "q3" };

/** Returns the values that are not NaN, in ascending order. */
std::vector<double>
SortDefinedValues(std::vector<double> values);

/** Interpolates linearly between ranks, as NumPy does by default. Returns NaN if `sorted` is empty. */
double
ComputeSortedQuantile(const std::vector<double> & sorted, double quantile);

/** Returns the mean, the sample standard deviation and the quartiles of each of `keys`, over the cases that define it.
 */
NamedValues
ComputeSpread(const std::vector<NamedValues> & cases, const std::vector<std::string> & keys);

/** Returns the mean of each key over the cases that define it. All cases have the same keys. */
NamedValues
AverageValues(const std::vector<NamedValues> & cases);
} // namespace itk::segtree

#endif

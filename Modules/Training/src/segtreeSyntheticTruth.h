// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSyntheticTruth_h
#define segtreeSyntheticTruth_h

#include "segtreeSuperpixels.h"

#include <string_view>

/** Derives several truths from one class image, as in appendix B.1 of Snell and Zemel, UAI 2017. */
namespace itk::segtree
{
/** Sets of classes that are merged. A class in no set remains separate. */
using ClassGroups = std::vector<std::vector<int64_t>>;

/** Parses a JSON list with the groups of each truth, such as [[], [[1, 2], [3, 4]]]. `name` is for errors. */
std::vector<ClassGroups>
ParseClassTable(std::string_view text, const std::string & name);

/** Returns the connected components of `classes` after merging each group. */
Superpixels
MakeSyntheticTruth(const ImageView & classes, const ClassGroups & groups);
} // namespace itk::segtree

#endif

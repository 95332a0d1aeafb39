// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCaseTransforms_h
#define segtreeCaseTransforms_h

#include "segtreeModelTraining.h"

/** Case sources that are derived from another as its cases are loaded. */
namespace itk::segtree
{
CaseSource
SelectCases(const CaseSource & cases, const std::vector<size_t> & indices);

/** Crops each case that has more than `maximumPixelCount` pixels around the median of its true boundaries. */
CaseSource
CropLargeCases(const CaseSource & cases, size_t maximumPixelCount);

/** Returns the two parts of the first case on either side of the median of its true boundaries, along its longest
 * axis. */
CaseSource
SplitFirstCase(const CaseSource & cases);

/** Gives each connected component of a nonzero label its own label. */
CaseSource
LabelTruthComponents(const CaseSource & cases);
} // namespace itk::segtree

#endif

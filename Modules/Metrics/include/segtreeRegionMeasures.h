// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRegionMeasures_h
#define segtreeRegionMeasures_h

#include "segtreeAnnotation.h"
#include "segtreeMeasures.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Computes the region measures, averaged over the annotators. */
Measures
MeasureRegions(const std::vector<Annotation> & annotations);

struct CutMeasures
{
  std::vector<Measures> cuts;
  /** The covering when each truth region takes its best match from any of the cuts. */
  double bestCovering{};
};

/** Computes the region measures after each of `mergeCounts`. `annotations` are those of the tree's superpixels. */
CutMeasures
MeasureCuts(const Tree & tree, std::vector<Annotation> annotations, const std::vector<size_t> & mergeCounts);

/** Returns the ASA after k merges, for k = 0 to tree.merges.size(). It is non-increasing. */
std::vector<double>
ComputeAsaCurve(const Tree & tree, const std::vector<Annotation> & annotations);
} // namespace itk::segtree

#endif

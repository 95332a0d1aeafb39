// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeIscraFeatures_h
#define segtreeIscraFeatures_h

#include "segtreeGraph.h"

/** The features of section 5.1 of the ISCRA paper. docs/iscra.md defines each. */
namespace itk::segtree
{
/** The first feature is the constant 1. */
std::vector<std::string>
GetIscraFeatureNames(const IscraLayout & layout);

/** Writes feature f of `edge` to features[f * stride]. `perimeters` has each region's contact with all neighbours. */
void
ComputeIscraFeatures(const Graph &           graph,
                     const Grid &            grid,
                     const Table<uint64_t> & perimeters,
                     uint32_t                edge,
                     float *                 features,
                     size_t                  stride);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelTargets_h
#define segtreePixelTargets_h

#include "segtreeDenseLabels.h"
#include "segtreeLabeledBlock.h"

namespace itk::segtree
{
/** Returns the index among the classes of `classifier` of each of `labels`, which number `ids` from 1, or
 * PixelTarget::Unknown. */
Buffer<uint8_t>
GetClassIndices(const PixelNetwork &     classifier,
                const Buffer<uint32_t> & labels,
                const LabelIds &         ids,
                std::optional<int64_t>   ignore);

/** Returns the entire image on the network's grid, with its targets and without anchors. */
LabeledBlock
ComputePixelTargets(const PixelNetwork &           classifier,
                    const NetworkInput &           input,
                    const Mask &                   mask,
                    const std::vector<ImageView> & truths,
                    std::optional<int64_t>         ignore);
} // namespace itk::segtree

#endif

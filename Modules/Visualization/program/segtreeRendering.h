// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRendering_h
#define segtreeRendering_h

#include "segtreeCut.h"

#include <string>

namespace itk::segtree
{
/** Renders the label surfaces off-screen and returns the PNG bytes. To limit occlusion, a volume shows at most 40
 * regions, largest first, that fill at most 40% of it. */
std::string
RenderSurfaces(const Tree & tree, Partition partition);
} // namespace itk::segtree

#endif

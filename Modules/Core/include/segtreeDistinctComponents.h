// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDistinctComponents_h
#define segtreeDistinctComponents_h

#include "segtreeMask.h"

namespace itk::segtree
{
/** Returns the number of components, excluding alpha. A grey image that is stored as RGB has one. */
unsigned int
CountDistinctComponents(const ImageView & image, const Mask & mask);
} // namespace itk::segtree

#endif

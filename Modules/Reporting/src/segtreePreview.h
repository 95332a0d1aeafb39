// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePreview_h
#define segtreePreview_h

#include "segtreeCut.h"
#include "segtreeIntensityCurve.h"

namespace itk::segtree
{
/** An RGB image of labels, tinted and outlined over the image and dimmed outside `maskImage`, which may be absent. A
 * volume is shown as its three middle slices in physical proportions. If it is located in a patient, they are the
 * axial, coronal and sagittal ones as radiologists view them, with a letter for the direction on each side. */
ImageView
DrawPreview(const ImageView &             image,
            const std::optional<Window> & window,
            const ImageView &             labels,
            const ImageView &             maskImage);

/** As above, for a partition of `tree`. */
ImageView
DrawPreview(const ImageView &             image,
            const std::optional<Window> & window,
            const Tree &                  tree,
            const Partition &             partition);
} // namespace itk::segtree

#endif

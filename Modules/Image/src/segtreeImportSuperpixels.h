// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImportSuperpixels_h
#define segtreeImportSuperpixels_h

#include "segtreeBlock.h"
#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** Statistics that decide whether the label 0 marks watershed lines. They are additive over the blocks of an image. */
struct ZeroLabelStatistics
{
  size_t pixels{};
  /** The number of pixels with label 0 that are adjacent to no other label. */
  size_t interiorCount{};
  /** Whether any pixel with label 0 has two different labels on opposite sides. */
  bool separatesLabels{};

  /** Tolerates 2% of interior pixels: ITK's watershed leaves a few where many basins meet. */
  bool
  IndicatesWatershedLines() const
  {
    return separatesLabels && 50 * interiorCount <= pixels;
  }
};

ZeroLabelStatistics
ComputeZeroLabelStatistics(const DenseLabels & dense, const Grid & grid, const Block & block);

/** Dilates the other regions into the label 0, one layer of pixels at a time. */
void
AbsorbWatershedLines(DenseLabels & dense, const Grid & grid);

/** Converts a user-supplied label image, with any ids, to superpixels.
 *
 * Only `mask` excludes pixels. The label 0 is an ordinary region unless it marks watershed lines, which are absorbed.
 * A disconnected label becomes one superpixel for each connected component, with a warning. */
Superpixels
ImportSuperpixels(const ImageView & image, const Mask & mask, const Execution & execution);
} // namespace itk::segtree

#endif

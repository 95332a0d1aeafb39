// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHistogramGradient_h
#define segtreeHistogramGradient_h

#include "segtreeExecution.h"
#include "segtreePlanes.h"

namespace itk::segtree
{
/** An image of histogram bin indices in [0, count). */
struct BinnedImage
{
  Buffer<uint8_t> bins;
  unsigned int    count;
  /** The sigma of the Gaussian that smooths the histograms, in bins. */
  double smoothing;
};

/** Throws unless the pixels of `image` are integers from 0 to 255. */
BinnedImage
ReadBins(const ImageView & image, double smoothing);

/** An accumulator: `weight` times the response at each orientation is added to the corresponding plane. */
struct WeightedSum
{
  Planes & planes;
  double   weight;
};

/** Adds to `sums`, for each pixel and each normal of GetNormals, the chi-square distance in [0, 1] between the
 * histograms of the two halves of a disc or ball. `radius` is in units of the finest spacing, and the image is mirrored
 * at its border. Throws if `radius` is below 1 or encloses more than 4,000 pixels. */
void
AddHistogramGradients(const BinnedImage &              image,
                      const Grid &                     grid,
                      double                           radius,
                      const std::vector<WeightedSum> & sums,
                      const Execution &                execution);
} // namespace itk::segtree

#endif

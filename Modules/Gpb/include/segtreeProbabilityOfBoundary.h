// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeProbabilityOfBoundary_h
#define segtreeProbabilityOfBoundary_h

#include "segtreeCues.h"
#include "segtreeOrientations.h"

/** The boundary detectors of P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image
 * Segmentation", PAMI 2011. An oriented response has one plane for each normal of GetNormals. */
namespace itk::segtree
{
/** Returns oriented mPb, in 2D or 3D: histogram gradients of the channels and of textons at three radii, each smoothed
 * by a parabolic fit along the normal. It is about 1 at an ideal boundary in every cue. */
Planes
ComputeMultiScalePb(const Cues & cues, const Execution & execution);

/** Returns the maximum over the orientations, clipped to [0, 1]. */
Plane
ComputeMaximumResponse(const Planes & oriented);

/** Returns ComputeMaximumResponse, set to 0 where it is not a local maximum along the boundary normal. */
Plane
SuppressNonMaxima(const Planes & oriented, const Grid & grid, const Execution & execution);

/** Returns oriented sPb from thin 2D `contours`: the directional derivatives of the 16 smoothest eigenvectors of the
 * intervening-contour affinity graph. */
Planes
ComputeSpectralPb(const Plane & contours, const Grid & grid, const Execution & execution);

/** Returns oriented gPb, in 2D: a weighted sum of sPb and the cues of mPb. */
Planes
ComputeGlobalPb(const Cues & cues, const Execution & execution);

/** Throws, citing `method`, unless `grid` is 2D. */
void
Require2D(const Grid & grid, const std::string & method);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAffinityConvention_h
#define segtreeAffinityConvention_h

#include "segtreeMask.h"

namespace itk::segtree
{
/** By default, affinities are high inside regions, the components are in the order (z,) y, x, and a pixel stores its
 * affinity with the previous pixel. */
struct AffinityConvention
{
  bool isInverted{};
  bool isXFirst{};
  bool isToNextPixel{};
};

/** Parses a comma-separated list of inverted, xyz, next, torch-em and pytorch-3dunet. Throws on any other word. */
AffinityConvention
ParseAffinityConvention(const std::string & text);

/** Returns a boundary map with one component for each axis, x first. Long-range affinities are dropped. */
ImageView
ConvertAffinitiesToBoundaries(const ImageView & affinities, const AffinityConvention & convention);

/** The reason why a boundary map with one component for each axis is implausible. */
enum class BoundaryMapFault : uint8_t
{
  None,
  /** Most values are high, although boundaries cover a minority of any image. */
  MostlyHigh,
  /** Some components are mostly high and others mostly low, so they are not the same quantity. */
  MixedPolarity,
  /** The axes are in reverse order: a component should vary most along its own axis. */
  ReversedAxes
};

BoundaryMapFault
FindBoundaryMapFault(const ImageView & boundaries, const ImageView & maskImage);
} // namespace itk::segtree

#endif

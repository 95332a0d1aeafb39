// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFingerprint_h
#define segtreeFingerprint_h

#include "segtreeIntensityCurve.h"

namespace itk::segtree
{
/** A length for each axis of a NetworkFrame. */
using Lengths = std::array<double, 3>;

/** The properties of the training images that decide how an image is prepared for a network, as in nnU-Net (Isensee et
 * al., Nature Methods 2021). The target spacing is PixelNetwork::spacing. */
struct Fingerprint
{
  /** False if no training image stated its spacing. */
  bool hasSpacing{};
  /** The range of the physical extents without padding. Both are 0 for the third axis of 2D images. */
  Lengths minimumExtent{};
  Lengths maximumExtent{};
  /** The median of the images' IntensitySample::GetRange, for the first component. */
  Window intensityRange;
  /** Set for CT, which is normalised in fixed units: the value of water. */
  std::optional<double> ctWaterValue;
};

/** Returns the value of water if `sample` is distributed like CT: 0 for Hounsfield units, or 1024 for their unsigned
 * form. */
std::optional<double>
DetectCtWaterValue(const IntensitySample & sample);

/** Returns false if the spacing is a default or a print resolution. */
bool
HasPhysicalSpacing(const Geometry & geometry);
} // namespace itk::segtree

#endif

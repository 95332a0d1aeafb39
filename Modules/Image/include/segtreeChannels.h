// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeChannels_h
#define segtreeChannels_h

#include "segtreeChannelLayout.h"
#include "segtreeDistinctComponents.h"
#include "segtreeIntensityCurve.h"

namespace itk::segtree
{
enum class ColorUse : uint8_t
{
  LabUnlessGrey,
  /** Converts to CIE L*a*b* even if all pixels are grey. */
  Lab,
  /** Treats red, green and blue as three intensities. */
  Separate
};

/** The parameters that map intensities to a common scale. */
struct Normalization
{
  /** The weight of histogram equalisation, in [0, 1]; see IntensityCurve. It does not apply to colour. */
  double equalization{ 0.75 };
  /** If set, the image's values are mapped linearly from this range. It does not apply to feature maps. */
  std::optional<Window> window;
  /** The conversion of an RGB image. */
  ColorUse color{ ColorUse::LabUnlessGrey };
  /** If set, this exponent replaces the sRGB transfer function. */
  std::optional<double> gamma{ std::nullopt };
  /** For a block of a larger image: the intensity sample of each component of the entire image. */
  std::vector<IntensitySample> samples{}; // NOLINT(readability-redundant-member-init): optional in initialisers
  /** If set, the first component is CT, with this value for water; see IntensityCurve::MakeForCt. */
  std::optional<double> ctWaterValue{ std::nullopt };
};

/** An image and its feature maps as planes of 16-bit values on a common scale, 0 outside the mask. */
class Channels
{
public:
  /** Vector loops may read this many values past the end of a plane. */
  static constexpr size_t Padding = 64;

  /** Converts colour to CIE L*a*b*, drops alpha, and reduces grey RGB to one channel. Every other component is
   * normalised independently. The planes are the intensities of `image`, then those of `featureMaps`, then chroma.
   * The statistics are those of the pixels in `sampleMask`, or if that is null, in `mask`. */
  Channels(const ImageView &              image,
           const std::vector<ImageView> & featureMaps,
           const Mask &                   mask,
           const Normalization &          normalization,
           const Execution &              execution,
           const Mask *                   sampleMask = nullptr);

  const ChannelLayout &
  GetLayout() const
  {
    return m_Layout;
  }

  const uint16_t *
  operator[](unsigned int channel) const
  {
    return m_Planes[channel].data();
  }

private:
  ChannelLayout                 m_Layout;
  std::vector<Buffer<uint16_t>> m_Planes;
};

/** Returns the inputs that a Mask must check for NaN. */
std::vector<ImageView>
ListValueImages(const ImageView & image, const std::vector<ImageView> & featureMaps, const ImageView & boundaries = {});
} // namespace itk::segtree

#endif

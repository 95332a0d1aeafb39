// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeChannelLayout_h
#define segtreeChannelLayout_h

#include <cstdint>
#include <string>

namespace itk::segtree
{
/** The fixed-point value of 1, for intensities and boundary strengths. */
constexpr uint32_t UnitValue = 65535;

/** The number and meaning of the channels of an image. */
struct ChannelLayout
{
  unsigned int count{ 1 };
  /** Whether the last two channels are a* and b* of a colour image. All other channels are intensities. */
  bool hasChroma{ false };

  unsigned int
  GetIntensityCount() const
  {
    return count - (hasChroma ? 2 : 0);
  }
  bool
  operator==(const ChannelLayout & other) const
  {
    return count == other.count && hasChroma == other.hasChroma;
  }

  /** Returns, for example, "a colour image" or "2 channels". */
  std::string
  GetDescription() const;
};

} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "itkMultiChannelImageFilter.h"

namespace itk
{
std::ostream &
operator<<(std::ostream & out, MultiChannelImageFilterEnums::Components value)
{
  constexpr std::array names{ "FromPixelType", "Color", "Independent" };
  return out << "itk::MultiChannelImageFilterEnums::Components::" << names.at(static_cast<size_t>(value));
}
} // namespace itk

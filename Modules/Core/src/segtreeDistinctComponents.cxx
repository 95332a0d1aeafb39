// SPDX-License-Identifier: Apache-2.0
#include "segtreeDistinctComponents.h"

#include "segtreeFormat.h"

namespace itk::segtree
{
unsigned int
CountDistinctComponents(const ImageView & image, const Mask & mask)
{
  if (!image.color)
  {
    return image.components;
  }
  if (image.components > 4)
  {
    ThrowError("{} has {} components; a colour image has at most 4", image.name, image.components);
  }
  return VisitPixels(image, [&](auto values) {
    for (size_t pixel = 0; image.components >= 3 && pixel < image.geometry.GetPixelCount();
         ++pixel, values += image.components)
    {
      if ((values[0] != values[1] || values[0] != values[2]) && mask.Contains(pixel))
      {
        return 3U;
      }
    }
    return 1U;
  });
}
} // namespace itk::segtree

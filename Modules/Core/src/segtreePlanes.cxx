// SPDX-License-Identifier: Apache-2.0
#include "segtreePlanes.h"

namespace itk::segtree
{
Planes
MakeZeroPlanes(size_t count, size_t pixelCount)
{
  Planes planes(count);
  for (Plane & plane : planes)
  {
    plane.assign(pixelCount, 0.0F);
  }
  return planes;
}

Planes
SplitIntoPlanes(const ImageView & image)
{
  Planes planes = MakeZeroPlanes(image.components, image.geometry.GetPixelCount());
  VisitPixels(image, [&](auto values) {
    for (size_t pixel = 0; pixel < planes.front().size(); ++pixel)
    {
      for (Plane & plane : planes)
      {
        plane[pixel] = static_cast<float>(*values++);
      }
    }
  });
  return planes;
}

void
InterleavePlanes(const Planes & planes, const Mask & mask, float * components)
{
  for (size_t pixel = 0; pixel < planes.front().size(); ++pixel)
  {
    for (const Plane & plane : planes)
    {
      *components++ = mask.Contains(pixel) ? plane[pixel] : 0;
    }
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBoundaryMap_h
#define segtreeBoundaryMap_h

#include "segtreeIntensityCurve.h"

namespace itk::segtree
{
/** The boundary strength of the faces between pixels, in [0, 1].
 *
 * With one plane, the strength of a face is the mean of its two pixels. With one plane for each grid axis, a pixel
 * stores the strength of the face between it and the previous pixel along that axis. */
class BoundaryMap
{
public:
  enum class Scaling : uint8_t
  {
    /** Rescales the range of the map to [0, 1]. */
    Always,
    /** Rescales the map only if it has values outside [0, 1]. */
    IfOutOfRange
  };

  /** Allocates one uninitialised plane, to be filled through GetPlane. */
  explicit BoundaryMap(const Grid & grid);

  /** `planes` is the per-pixel plane, optionally followed by one plane for each grid axis. */
  explicit BoundaryMap(std::vector<Buffer<float>> planes)
    : m_Planes(std::move(planes))
    , m_PerAxis(m_Planes.size() > 1)
  {}

  /** Imports `image`, which must have one component, or one for each image axis. */
  BoundaryMap(const ImageView & image, const Mask & mask, Scaling scaling, const Execution & execution);

  /** Imports `image`, mapping `window` to [0, 1]. */
  BoundaryMap(const ImageView & image, const Mask & mask, const Window & window, const Execution & execution);

  bool
  IsPerAxis() const
  {
    return m_PerAxis;
  }

  /** Returns the plane that applies to the faces across the grid axis `axis`. */
  const float *
  GetFaceStrengths(unsigned int axis) const
  {
    return m_Planes[m_PerAxis ? axis + 1 : 0].data();
  }

  /** Returns one value for each pixel. For a per-axis map, that is the mean over the pixel's faces. */
  const float *
  GetPlane() const
  {
    return m_Planes.front().data();
  }
  float *
  GetPlane()
  {
    return m_Planes.front().data();
  }

private:
  std::vector<Buffer<float>> m_Planes;
  bool                       m_PerAxis{ false };
};
} // namespace itk::segtree

#endif

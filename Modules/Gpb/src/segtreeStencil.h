// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeStencil_h
#define segtreeStencil_h

#include "segtreeOrientations.h"
#include "segtreePlanes.h"

#include <algorithm>

namespace itk::segtree
{
using Offset = std::array<ptrdiff_t, 3>;

/** Converts `distance`, in units of the finest spacing, to a pixel count along each axis. */
inline Offset
GetPixelRadius(const Grid & grid, double distance)
{
  Offset radius{};
  for (unsigned int axis = 0; axis < grid.GetDimension(); ++axis)
  {
    radius[axis] = static_cast<ptrdiff_t>(distance / grid.spacing[axis] + 1e-9);
  }
  return radius;
}

inline Direction
ScaleBySpacing(const Grid & grid, const Offset & offset)
{
  return { static_cast<double>(offset[0]) * grid.spacing[0],
           static_cast<double>(offset[1]) * grid.spacing[1],
           static_cast<double>(offset[2]) * grid.spacing[2] };
}

/** A copy of a plane with mirrored margins. Vector loops may read up to Padding values past the end of a row. */
template <typename T>
class MirroredPlane
{
public:
  MirroredPlane(const T * values, const Grid & grid, const Offset & margin)
    : m_Margin(margin)
  {
    std::array<std::vector<size_t>, 3> sources;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto size = static_cast<ptrdiff_t>(grid.size[axis]);
      for (ptrdiff_t coordinate = -margin[axis]; coordinate < size + margin[axis]; ++coordinate)
      {
        const ptrdiff_t wrapped = (coordinate % (2 * size) + 2 * size) % (2 * size);
        sources[axis].push_back(std::min(wrapped, 2 * size - 1 - wrapped) * grid.stride[axis]);
      }
    }
    m_Stride = { 1,
                 static_cast<ptrdiff_t>(sources[0].size()),
                 static_cast<ptrdiff_t>(sources[0].size() * sources[1].size()) };
    constexpr size_t Padding = 256;
    m_Values.resize(m_Stride[2] * sources[2].size() + Padding);
    T * next = m_Values.data();
    for (const size_t z : sources[2])
    {
      for (const size_t y : sources[1])
      {
        const auto getValue = [row = values + z + y](size_t x) { return row[x]; };
        next = std::transform(sources[0].begin(), sources[0].begin() + margin[0], next, getValue);
        next = std::copy_n(values + z + y, grid.size[0], next);
        next = std::transform(sources[0].end() - margin[0], sources[0].end(), next, getValue);
      }
    }
    std::fill_n(next, Padding, T{});
  }

  ptrdiff_t
  GetStep(const Offset & offset) const
  {
    return offset[0] + offset[1] * m_Stride[1] + offset[2] * m_Stride[2];
  }

  const T *
  GetPointer(const Offset & pixel) const
  {
    return m_Values.data() + GetStep(m_Margin) + GetStep(pixel);
  }

private:
  Offset    m_Margin;
  Offset    m_Stride{};
  Buffer<T> m_Values;
};

struct Tap
{
  Offset offset;
  /** The distances from the centre: signed along the normal, and perpendicular to it. */
  double across;
  double along;
  double weight;
};

/** A linear filter of any shape. */
using Stencil = std::vector<Tap>;

/** Returns the unit-weight taps of an ellipse or spheroid with semi-axes `across` (along `normal`) and `along`. */
Stencil
MakeEllipse(const Grid & grid, const Direction & normal, double across, double along);

/** Shifts and scales the weights to zero mean and unit L1 norm. */
void
NormalizeStencil(Stencil & stencil);

/** Correlates rows of a plane with a stencil, which must fit within the margins of the plane. */
class RowFilter
{
public:
  /** Vector loops may write this many values past a row. */
  static constexpr size_t Overrun = 128;

  RowFilter(const Stencil & stencil, const MirroredPlane<float> & plane, const Grid & grid);

  void
  Apply(size_t row, float * output) const;

private:
  const MirroredPlane<float> & m_Plane;
  const Grid &                 m_Grid;
  std::vector<ptrdiff_t>       m_Steps;
  std::vector<float>           m_Weights;
};
} // namespace itk::segtree

#endif

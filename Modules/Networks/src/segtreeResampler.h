// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeResampler_h
#define segtreeResampler_h

#include "segtreeNetworkFrame.h"
#include "segtreePixelNetwork.h"

namespace itk::segtree
{
/** Converts between an image's grid and a network's: cropped to the field of view, reoriented, and at the target
 * spacing. The outer faces of the two grids coincide. */
class Resampler
{
public:
  /** Warns if the image is far outside the fingerprint. `box` is that of its FieldOfView. */
  Resampler(const PixelNetwork & classifier,
            const Geometry &     geometry,
            const Block &        box,
            const std::string &  imageName,
            const Execution &    execution);

  /** Returns the size of the network's grid. */
  const Tensor::Size &
  GetSize() const
  {
    return m_Size;
  }

  /** Returns the number of the network's pixels for each pixel of the image. */
  double
  GetPixelRatio() const
  {
    return static_cast<double>(m_Size[0] * m_Size[1] * m_Size[2]) / static_cast<double>(m_Frame.grid.GetPixelCount());
  }

  /** Returns a row of channel values for each pixel of the network's grid, by cubic interpolation. */
  Table<uint16_t>
  ResampleChannels(const NetworkInput & input, const Execution & execution) const;

  /** Returns, for each pixel of the network's grid, the label with the largest weight in linear interpolation. */
  Buffer<uint32_t>
  ResampleLabels(const Buffer<uint32_t> & labels) const;

  /** Interpolates `predictions` linearly on the image's grid. Pixels outside the frame are background. */
  PixelPredictions
  RestorePredictions(PixelPredictions predictions, const Execution & execution) const;

private:
  size_t       m_ImagePixelCount;
  bool         m_FillsPadding;
  NetworkFrame m_Frame;
  Tensor::Size m_Size;
};

/** Returns the frame in which `classifier` reads an image. */
NetworkFrame
MakeNetworkFrame(const PixelNetwork & classifier, const Geometry & geometry, const Block & box);
} // namespace itk::segtree

#endif

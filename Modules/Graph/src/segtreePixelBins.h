// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelBins_h
#define segtreePixelBins_h

#include "segtreeChannels.h"
#include "segtreeHistograms.h"

namespace itk::segtree
{
/** The histogram bin for each value of a channel's upper 8 bits. */
using BinTable = std::array<uint8_t, 256>;

/** Intensity bins are uniform. Chroma bins are narrower near grey, where most pixels of a photograph are. */
const BinTable &
GetBinTable(const ChannelLayout & layout, unsigned int channel);

/** Assigns each pixel one of HistogramBinCount texture codes, from the intensity differences along and across its row.
 */
class TextureCoder
{
public:
  /** Pixels whose label is 0 are outside the mask. */
  TextureCoder(const Channels & channels, const Grid & grid, const uint32_t * labels);

  /** Returns the codes of `row`. They are valid until the next call. */
  const uint8_t *
  EncodeRow(size_t row);

private:
  const Channels &      m_Channels;
  const Grid &          m_Grid;
  const uint32_t *      m_Labels;
  std::vector<uint32_t> m_Along;
  std::vector<uint32_t> m_Across;
  std::vector<uint8_t>  m_Codes;
};
} // namespace itk::segtree

#endif

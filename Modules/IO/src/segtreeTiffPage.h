// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTiffPage_h
#define segtreeTiffPage_h

#include "segtreeImageView.h"
#include "segtreeReadOptions.h"

#if __has_include("itk_tiff.h")
#  include "itk_tiff.h"
#else
#  include <tiffio.h>
#endif

namespace itk::segtree
{
using TiffFile = std::unique_ptr<TIFF, void (*)(TIFF *)>;

/** Returns null on failure. `mode` is as for TIFFOpen. */
TiffFile
OpenTiff(const Path & path, const char * mode);

template <typename T>
T
GetTag(TIFF * tiff, uint32_t tag, T defaultValue = {})
{
  T value{};
  return TIFFGetField(tiff, tag, &value) == 1 ? value : defaultValue;
}

/** Returns the ImageDescription tag of the first page. */
std::string
ReadTiffDescription(const Path & path);

/** How the current page stores its pixels. */
struct TiffPage
{
  explicit TiffPage(TIFF * tiff);

  bool
  operator==(const TiffPage &) const = default;

  /** Returns the type of a stored sample. For 16-bit floats it is uint16. */
  IOComponentEnum
  GetStoredType() const;

  /** Writes the samples in stored order, each as GetStoredType. */
  void
  ReadSamples(TIFF * tiff, char * samples) const;

  /** Writes 8-bit RGB, converted from a palette or another colour space. */
  void
  ReadRgb(TIFF * tiff, char * samples) const;

  size_t width;
  size_t height;
  size_t sampleCount;
  size_t bitCount;
  size_t format;
  bool   isPlanar;
};

/** Returns the offset of each page's directory, skipping thumbnails. Throws if the chain of directories is broken. */
std::vector<uint64_t>
ListTiffPages(TIFF * tiff);
} // namespace itk::segtree

#endif

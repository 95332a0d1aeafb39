// SPDX-License-Identifier: Apache-2.0
// Fuzzes the ImageJ, OME and tifffile descriptions of TIFF files, and the metadata of JPEG and PNG files.

#include "segtreeExif.h"
#include "segtreeFuzzing.h"
#include "segtreeTiffDescription.h"

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t * bytes, size_t size)
{
  using namespace itk::segtree;
  const std::string text(reinterpret_cast<const char *>(bytes), size);
  const ReadOptions options;
  for (const size_t pageCount : { 1, 6 })
  {
    const TiffPages pages{ "absent/image.tif", pageCount, "yx", { 5, 6 } };
    TryCall([&] { ParseTiffDescription(text, pages, { Role::Image, options }); });
  }
  TryCall([&] { ParseJpegSegments(text); });
  TryCall([&] { ParsePngChunks(text); });
  return 0;
}

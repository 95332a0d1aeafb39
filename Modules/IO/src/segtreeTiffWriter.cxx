// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormat.h"
#include "segtreeFormatWriters.h"
#include "segtreeRawValues.h"
#include "segtreeTiffPage.h"

#include <cerrno>

namespace itk::segtree
{
void
WriteTiff(const ImageView & image, const Path & path)
{
  const Geometry &  geometry = image.geometry;
  const size_t      bytes = GetValueSize(image.type);
  const size_t      rowBytes = geometry.size[0] * bytes;
  const TiffFile    file = OpenTiff(path, geometry.GetPixelCount() * bytes < INT32_MAX ? "w" : "w8");
  const double      scale = geometry.unit.empty() ? 0.1 : 1;
  const std::string description = Format("ImageJ=1.11a\nimages={}\nslices={}\nunit={}\nspacing={:.12g}\n",
                                         geometry.size[2],
                                         geometry.size[2],
                                         geometry.unit.empty() ? "cm" : geometry.unit,
                                         scale * geometry.spacing[2]);
  bool              isWritten = file != nullptr;
  for (size_t slice = 0; slice < geometry.size[2] && isWritten; ++slice)
  {
    TIFF * const tiff = file.get();
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(geometry.size[0]));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(geometry.size[1]));
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(geometry.size[1]));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytes));
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, geometry.unit.empty() ? RESUNIT_CENTIMETER : RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / (scale * geometry.spacing[0]));
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / (scale * geometry.spacing[1]));
    if (slice == 0)
    {
      TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    }
    // Without a predictor, the library leaves the pixels as they are.
    char * const pixels = GetWritableData(image) + slice * geometry.size[1] * rowBytes;
    isWritten = TIFFWriteEncodedStrip(tiff, 0, pixels, static_cast<tmsize_t>(geometry.size[1] * rowBytes)) >= 0 &&
                TIFFWriteDirectory(tiff) != 0;
  }
  if (!isWritten)
  {
    ThrowError(std::generic_category().message(errno));
  }
}
} // namespace itk::segtree

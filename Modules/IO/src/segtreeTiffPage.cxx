// SPDX-License-Identifier: Apache-2.0
#include "segtreeTiffPage.h"

#include "segtreeBuffer.h"
#include "segtreeFormat.h"
#include "segtreeRawValues.h"

#include <algorithm>
#include <cstring>

namespace itk::segtree
{
namespace
{
[[noreturn]] void
ThrowDecodingError(TIFF * tiff)
{
  if (TIFFIsCODECConfigured(GetTag<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE)) == 0)
  {
    ThrowError("its compression is not supported; save it with deflate or LZW");
  }
  ThrowTruncatedError();
}

/** Samples of fewer than 16 bits are packed with the most significant bit first. */
void
UnpackBits(const char * packed, size_t bitCount, size_t count, char * samples)
{
  for (size_t index = 0; index < count; ++index)
  {
    uint16_t value = 0;
    for (size_t bit = index * bitCount; bit < (index + 1) * bitCount; ++bit)
    {
      value = 2 * value + (static_cast<uint8_t>(packed[bit / 8]) >> (7 - bit % 8) & 1);
    }
    if (bitCount < 8)
    {
      samples[index] = static_cast<char>(value);
    }
    else
    {
      std::memcpy(samples + 2 * index, &value, 2);
    }
  }
}
} // namespace

TiffFile
OpenTiff(const Path & path, const char * mode)
{
  // Failures become exceptions, and private tags are no cause for a warning.
  [[maybe_unused]] static const auto previous = (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr));
  return { TIFFOpen(path.c_str(), mode), TIFFClose };
}

std::string
ReadTiffDescription(const Path & path)
{
  const TiffFile file = OpenTiff(path, "r");
  return file != nullptr ? GetTag<const char *>(file.get(), TIFFTAG_IMAGEDESCRIPTION, "") : "";
}

TiffPage::TiffPage(TIFF * tiff)
  : width(GetTag<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH))
  , height(GetTag<uint32_t>(tiff, TIFFTAG_IMAGELENGTH))
  , sampleCount(GetTag<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1))
  , bitCount(GetTag<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1))
  , format(GetTag<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT))
  , isPlanar(sampleCount > 1 && GetTag<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
{}

IOComponentEnum
TiffPage::GetStoredType() const
{
  const bool isUnsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if ((isUnsigned && bitCount > 0 && bitCount < 16) || (format == SAMPLEFORMAT_IEEEFP && bitCount == 16))
  {
    return bitCount <= 8 ? IOComponentEnum::UCHAR : IOComponentEnum::USHORT;
  }
  if (bitCount % 8 != 0 || format < SAMPLEFORMAT_UINT || format > SAMPLEFORMAT_VOID)
  {
    ThrowError("its pixels, of {} bits, are of an unsupported type; save them as 8 or 16-bit integers or 32-bit floats",
               bitCount);
  }
  return GetValueType("uifu"[format - 1], bitCount / 8);
}

void
TiffPage::ReadSamples(TIFF * tiff, char * samples) const
{
  // A block is a tile or a strip.
  const bool   isTiled = TIFFIsTiled(tiff) != 0;
  const size_t planeCount = isPlanar ? sampleCount : 1;
  const size_t pixelBytes = sampleCount / planeCount * GetValueSize(GetStoredType());
  const size_t blockWidth = isTiled ? GetTag<uint32_t>(tiff, TIFFTAG_TILEWIDTH) : width;
  const size_t blockHeight = isTiled
                               ? GetTag<uint32_t>(tiff, TIFFTAG_TILELENGTH)
                               : std::min<size_t>(GetTag<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX), height);
  // A tile may be larger than a small image, but only a damaged header makes it that much larger.
  constexpr size_t MaximumExcessBytes = size_t{ 1 } << 28;
  if (blockWidth == 0 || blockHeight == 0 ||
      blockWidth * blockHeight > 4 * width * height + MaximumExcessBytes / pixelBytes)
  {
    ThrowTruncatedError();
  }
  const size_t rowBytes = (blockWidth * sampleCount / planeCount * bitCount + 7) / 8;
  const size_t blocksPerRow = (width + blockWidth - 1) / blockWidth;
  const size_t blocksPerPlane = blocksPerRow * ((height + blockHeight - 1) / blockHeight);
  const bool   isDirect = !isTiled && bitCount % 8 == 0;
  Buffer<char> block(isDirect ? 0 : rowBytes * blockHeight);
  for (uint32_t index = 0; index < planeCount * blocksPerPlane; ++index)
  {
    const size_t left = index % blocksPerRow * blockWidth;
    const size_t top = index % blocksPerPlane / blocksPerRow * blockHeight;
    const size_t rowCount = std::min(blockHeight, height - top);
    const size_t columnCount = std::min(blockWidth, width - left);
    char * const target = samples + ((index / blocksPerPlane * height + top) * width + left) * pixelBytes;
    const auto   byteCount = static_cast<tmsize_t>(rowBytes * (isTiled ? blockHeight : rowCount));
    if ((isTiled ? TIFFReadEncodedTile
                 : TIFFReadEncodedStrip)(tiff, index, isDirect ? target : block.data(), byteCount) < byteCount)
    {
      ThrowDecodingError(tiff);
    }
    for (size_t row = 0; !isDirect && row < rowCount; ++row)
    {
      if (bitCount % 8 == 0)
      {
        std::memcpy(target + row * width * pixelBytes, &block[row * rowBytes], columnCount * pixelBytes);
      }
      else
      {
        UnpackBits(
          &block[row * rowBytes], bitCount, columnCount * sampleCount / planeCount, target + row * width * pixelBytes);
      }
    }
  }
}

void
TiffPage::ReadRgb(TIFF * tiff, char * samples) const
{
  // Asking for the file's own orientation keeps the stored order.
  Buffer<uint32_t> pixels(width * height);
  if (TIFFReadRGBAImageOriented(
        tiff, width, height, pixels.data(), GetTag<uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), 1) == 0)
  {
    ThrowDecodingError(tiff);
  }
  for (const uint32_t pixel : pixels)
  {
    samples = std::ranges::copy(std::array{ TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel) }, samples).out;
  }
}

std::vector<uint64_t>
ListTiffPages(TIFF * tiff)
{
  std::vector<uint64_t> offsets;
  bool                  isLast = false;
  do
  {
    if ((GetTag<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0 || offsets.empty())
    {
      offsets.push_back(TIFFCurrentDirOffset(tiff));
    }
    isLast = TIFFLastDirectory(tiff) != 0;
  } while (!isLast && TIFFReadDirectory(tiff) != 0);
  if (!isLast)
  {
    ThrowError("it is truncated or damaged after page {}", offsets.size());
  }
  return offsets;
}
} // namespace itk::segtree

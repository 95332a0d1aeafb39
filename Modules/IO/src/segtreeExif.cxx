// SPDX-License-Identifier: Apache-2.0
#include "segtreeExif.h"

#include <cstdint>

namespace itk::segtree
{
namespace
{
/** Returns 0 if the number extends past the end of `bytes`. */
size_t
ReadUnsigned(std::string_view bytes, size_t offset, size_t byteCount, bool isBigEndian = true)
{
  size_t value = 0;
  for (size_t index = 0; index < byteCount && offset + byteCount <= bytes.size(); ++index)
  {
    value = 256 * value + static_cast<uint8_t>(bytes[offset + (isBigEndian ? index : byteCount - 1 - index)]);
  }
  return value;
}

/** EXIF data is a TIFF header and its directories. The orientation is an entry of the first. */
unsigned int
ParseOrientation(std::string_view exif)
{
  constexpr size_t OrientationTag = 0x0112;
  constexpr size_t EntrySize = 12;
  const bool       isBigEndian = exif.starts_with("MM");
  const size_t     directory = ReadUnsigned(exif, 4, 4, isBigEndian);
  for (size_t entry = 0; entry < ReadUnsigned(exif, directory, 2, isBigEndian); ++entry)
  {
    const size_t offset = directory + 2 + entry * EntrySize;
    const size_t value = ReadUnsigned(exif, offset + 8, 2, isBigEndian);
    if (ReadUnsigned(exif, offset, 2, isBigEndian) == OrientationTag && value >= 1 && value <= 8)
    {
      return value;
    }
  }
  return 1;
}
} // namespace

ContainerMetadata
ParseJpegSegments(std::string_view bytes)
{
  constexpr std::string_view ExifPrefix("Exif\0\0", 6);
  ContainerMetadata          metadata;
  // Segments are skipped by their length, as a search would find the markers of a thumbnail.
  for (size_t offset = bytes.find('\xff'); offset < bytes.size() && !metadata.isComplete;
       offset = bytes.find('\xff', offset))
  {
    const size_t marker = ReadUnsigned(bytes, ++offset, 1);
    metadata.isComplete = marker == 0xd9;
    if (marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd9) && offset + 2 < bytes.size())
    {
      const size_t           length = ReadUnsigned(bytes, offset + 1, 2);
      const std::string_view content = bytes.substr(offset + 3, length);
      if (marker == 0xe1 && content.starts_with(ExifPrefix))
      {
        metadata.orientation = ParseOrientation(content.substr(ExifPrefix.size()));
      }
      offset += 1 + length;
    }
  }
  return metadata;
}

ContainerMetadata
ParsePngChunks(std::string_view bytes)
{
  ContainerMetadata metadata;
  for (size_t offset = 8; offset + 12 <= bytes.size(); offset += 12 + ReadUnsigned(bytes, offset, 4))
  {
    const std::string_view type = bytes.substr(offset + 4, 4);
    metadata.isComplete = metadata.isComplete || type == "IEND";
    if (type == "eXIf")
    {
      metadata.orientation = ParseOrientation(bytes.substr(offset + 8, ReadUnsigned(bytes, offset, 4)));
    }
  }
  return metadata;
}
} // namespace itk::segtree

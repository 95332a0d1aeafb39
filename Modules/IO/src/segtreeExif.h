// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeExif_h
#define segtreeExif_h

#include <string_view>

namespace itk::segtree
{
/** The metadata in the segments of a JPEG file or the chunks of a PNG file. */
struct ContainerMetadata
{
  /** The EXIF code, 1 to 8. */
  unsigned int orientation{ 1 };
  /** The file reaches its end marker. */
  bool isComplete{};
};

ContainerMetadata
ParseJpegSegments(std::string_view bytes);

ContainerMetadata
ParsePngChunks(std::string_view bytes);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeStoredImage_h
#define segtreeStoredImage_h

#include "segtreeExecution.h"
#include "segtreeImageView.h"
#include "segtreeReadOptions.h"
#include "segtreeSlicerSegments.h"

#include <optional>

namespace itk::segtree
{
/** The purpose of an input. Superpixels and the later roles hold labels. */
enum class Role : uint8_t
{
  Image,
  Channel,
  Boundaries,
  Affinities,
  Probabilities,
  Superpixels,
  Labels,
  Mask
};

inline bool
HoldsLabels(Role role)
{
  return role >= Role::Superpixels;
}

struct ReadContext
{
  Role                role;
  const ReadOptions & options;
  /** For a secondary input, the grid of its image, which disambiguates the file's axes. */
  const Geometry * reference{};
};

/** The pixels of one segment. Segments may overlap. */
struct Segment
{
  int64_t label{};
  /** Half-open ranges of pixel offsets. */
  std::vector<std::pair<uint32_t, uint32_t>> runs;
};

/** A format-independent image header. Each format's reader fills it in, and ImageFile interprets it. */
struct StoredImage
{
  static constexpr char UnnamedAxis = '?';

  std::string format;
  /** For each stored axis, the slowest first: t, z, y, x, c for channels, s for colour samples, or UnnamedAxis. */
  std::string         axes;
  std::vector<size_t> shape;
  /** Of four unnamed axes, the first is the channel axis by convention, even if the second is shorter. */
  bool isChannelAxisFirst{};
  /** The EXIF and TIFF code, 1 to 8. */
  unsigned int orientation{ 1 };

  /** The size is unused. With dimension 3, a single slice remains a volume. */
  Geometry geometry;
  /** A second transform in the file, such as the unselected one of NIfTI's qform and sform. */
  std::optional<Geometry> alternativeGeometry;
  /** The format crops its grid to the segments. */
  bool isCroppedToSegments{};

  IOComponentEnum type{ IOComponentEnum::UCHAR };
  double          slope{ 1 };
  double          intercept{};
  bool            isLossy{};
  /** The channels are RGB and a fourth of no stated meaning, which is padding if it is constant. */
  bool mayHavePadding{};

  SegmentNames classNames;
  /** The classes have names only, and the reader has numbered them. */
  bool hasAssignedLabels{};

  /** All files that hold part of the image. */
  std::vector<Path> files;
  /** Each is printed after the file name. */
  std::vector<std::string> warnings;

  /** Returns a view with `data`, `type` and `owner` set, in stored order. Thread-safe. */
  std::function<ImageView(const Execution &)> readValues;
  /** If set, it replaces readValues, and the axes are (z,) y, x. */
  std::function<std::vector<Segment>(const Execution &)> readSegments;

  /** Returns the product of `shape`. Throws if an extent is 0 or the product overflows. */
  size_t
  GetValueCount() const;

  /** Sets the axes to (z,) y, x with the size of `grid`, and the geometry to `grid`. */
  void
  SetGrid(const Geometry & grid);
};

/** A non-interleaved extra axis above this extent is interpreted as time. */
constexpr size_t MaximumStackedChannels = 64;
} // namespace itk::segtree

#endif

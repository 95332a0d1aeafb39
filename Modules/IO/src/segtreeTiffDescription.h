// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTiffDescription_h
#define segtreeTiffDescription_h

#include "segtreeStoredImage.h"

namespace itk::segtree
{
/** The pages of a TIFF file, before its description is read. */
struct TiffPages
{
  Path   path;
  size_t count{};
  /** The axes and shape of one page, as in StoredImage. */
  std::string         axes;
  std::vector<size_t> shape;
};

/** The array that the ImageDescription tag of a TIFF file describes. */
struct TiffStack
{
  std::string format{ "TIFF" };
  /** The axes and shape of the whole array, including those of a page. */
  std::string         axes;
  std::vector<size_t> shape;
  /** The file and page of each plane, in stored order. If empty, the planes are the pages. */
  std::vector<std::pair<Path, size_t>> planes;
  /** There is one page, and the other planes follow its pixels. */
  bool isContiguous{};
  /** A palette is only for display. */
  bool hasDisplayPalette{};

  /** In `unit`, for each axis that has a stated spacing. */
  std::array<std::optional<double>, 3> spacing{};
  std::string                          unit;
  /** The length of the unit of the y resolution, relative to `unit`. */
  double yScale{ 1 };
  double slope{ 1 };
  double intercept{};

  std::vector<Path>        metadataFiles;
  std::vector<std::string> warnings;

  /** Prepends axes to those of a page. */
  void
  SetAxes(const std::string & outerAxes, const std::vector<size_t> & outerShape, const TiffPages & pages);
};

/** Parses a description by ImageJ, OME or tifffile. Without one, the pages form one unnamed axis. */
TiffStack
ParseTiffDescription(const std::string & description, const TiffPages & pages, const ReadContext & context);

/** Returns nullopt if `xml` is not OME-XML. */
std::optional<TiffStack>
ParseOmeXml(const std::string & xml, const TiffPages & pages, const ReadContext & context);

[[noreturn]] void
ThrowPageCountError(size_t planeCount, size_t pageCount);

constexpr size_t MaximumPlaneCount = 10'000'000;
} // namespace itk::segtree

#endif

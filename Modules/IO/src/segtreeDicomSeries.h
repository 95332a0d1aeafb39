// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDicomSeries_h
#define segtreeDicomSeries_h

#include "segtreeGeometry.h"
#include "segtreeReadOptions.h"

#include <memory>

namespace itk::segtree
{
struct DicomHeader;

/** Tests the extension or, if that is unknown, the signature. */
bool
IsDicomFile(const Path & path);

/** Whether it is a directory with a DICOM file in it or below it. */
bool
IsDicomDirectory(const Path & path);

/** Returns the SEG and RTSTRUCT files under `directory`, recursively. */
std::vector<Path>
ListDicomSegmentations(const Path & directory);

/** The frames of one DICOM image, in the order of their positions. */
struct DicomSeries
{
  /** `path` is a file, a directory with one series, or DIRECTORY/series-N. Localisers and segmentations are excluded.
   * Throws on several series, or unless the slices are parallel, equally sized, evenly spaced and not sheared. */
  explicit DicomSeries(const Path & path);

  struct Slice
  {
    std::shared_ptr<const DicomHeader> header;
    size_t                             frameIndex;
    double                             slope;
    double                             intercept;
  };

  std::vector<Slice> slices;
  Geometry           geometry;
  /** All files, including the excluded ones. */
  std::vector<Path>        files;
  std::vector<std::string> warnings;
};
} // namespace itk::segtree

#endif

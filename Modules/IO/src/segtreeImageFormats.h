// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageFormats_h
#define segtreeImageFormats_h

#include "segtreeGeometry.h"
#include "segtreeReadOptions.h"

namespace itk::segtree
{
/** The code that reads and writes a format. */
enum class Codec : uint8_t
{
  Nifti,
  Nrrd,
  Tiff,
  Hdf5,
  Mrc,
  Dicom,
  Itk
};

struct ImageFormat
{
  std::string_view extension;
  Codec            codec;
  /** 0 if the format is read-only. */
  uint64_t     maximumLabel;
  unsigned int maximumDimension;
  /** Whether the format stores an origin and a direction. */
  bool isLocated;
  /** The extension of the data file, if the header is detached. */
  std::string_view dataExtension{}; // NOLINT(readability-redundant-member-init): optional in initialisers
};

/** Matches the extension case-insensitively. Returns null if it is not that of an image format. */
const ImageFormat *
FindFormat(const Path & path);

bool
HasCodec(const Path & path, Codec codec);

bool
IsSlicerFile(const Path & path);

/** Throws unless the path's format can hold a result of this dimension. DICOM holds only classes. */
const ImageFormat &
RequireOutputFormat(const Path & path, unsigned int dimension, bool isClassImage = false);

/** Throws unless `path` is empty or has the extension .png. */
void
RequirePng(const Path & path);

/** Throws if the output path of a table has an image extension. */
void
RequireTableName(const Path & path);

/** Throws if `path` has an image extension and is not an existing directory. */
void
RequireDirectoryName(const Path & path);

/** Returns the extension of `image` if its format can store labels, else that of the closest format that can. */
std::string
GetLabelExtension(const Path & image, const Geometry & geometry);

/** Returns the file name without its single or double extension: "scan" for scan.nii.gz. */
std::string
GetCaseName(const Path & path);

/** Returns the data file of a detached header, or an empty path for other formats. */
Path
GetDataFilePath(const Path & header);
} // namespace itk::segtree

#endif

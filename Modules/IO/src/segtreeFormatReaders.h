// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFormatReaders_h
#define segtreeFormatReaders_h

#include "segtreeStoredImage.h"

/** Each Describe function reads only headers. Its exceptions state the cause without the file name. */
namespace itk::segtree
{
/** Accepts any supported file, a directory (DICOM, slices, class masks), DIRECTORY/series-N or FILE.h5/DATASET. */
StoredImage
DescribeImage(const Path & path, const ReadContext & context);

StoredImage
DescribeNifti(const Path & path, const ReadContext & context);

StoredImage
DescribeNrrd(const Path & path, const ReadContext & context);

StoredImage
DescribeTiff(const Path & path, const ReadContext & context);

/** With an empty `dataset`, the file must hold only one image. */
StoredImage
DescribeHdf5(const Path & path, const std::string & dataset);

StoredImage
DescribeMrc(const Path & path);

/** `path` is an image, SEG or RTSTRUCT file, a directory with one series, or DIRECTORY/series-N. */
StoredImage
DescribeDicom(const Path & path, const ReadContext & context);

/** For the formats that ITK's ImageIO classes read. */
StoredImage
DescribeWithItk(const Path & path, const ReadContext & context);

/** Describes consecutively numbered 2D files as one volume. */
StoredImage
DescribeSlices(const std::vector<Path> & files, const ReadContext & context);

/** Describes binary masks, one per class, as one label image. The file names are the class names. */
StoredImage
DescribeClassFiles(const std::vector<Path> & files, const ReadContext & context);

/** Whether the file is HDF5 with the format attribute of a tree. */
bool
HasTreeAttribute(const Path & path);

[[noreturn]] void
ThrowHeaderError(const std::string & cause = "");

/** Returns the line of a third-party error message that states the cause. */
std::string
ExtractCause(const std::string & message);

/** Runs `task`, and rethrows any error as one line that starts with `prefix`. */
void
RunWithErrorPrefix(const std::string & prefix, const std::function<void()> & task);

/** Returns `--axes zyx`, `SetAxes("zyx")` or `axes="zyx"`, according to the calling interface. */
std::string
FormatSetting(std::string_view option, std::string_view value);
} // namespace itk::segtree

#endif

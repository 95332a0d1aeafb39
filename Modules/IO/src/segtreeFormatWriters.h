// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFormatWriters_h
#define segtreeFormatWriters_h

#include "segtreeImageView.h"
#include "segtreeReadOptions.h"
#include "segtreeSlicerSegments.h"

/** Each function writes a new file. Its exceptions state the cause without the file name. */
namespace itk::segtree
{
/** For scalar images. Names go into a Caret label table, as TotalSegmentator's do. */
void
WriteNifti(const ImageView & image, const SegmentNames & names, const Path & path);

/** For scalar images. Names go into 3D Slicer's fields. */
void
WriteNrrd(const ImageView & image, const SegmentNames & names, const Path & path);

/** For scalar unsigned images. Both ImageJ and ITK read the same spacing as from the source image. */
void
WriteTiff(const ImageView & image, const Path & path);

/** A binary DICOM SEG with a segment for each of `names` but 0, for labels on the DICOM image `source`. */
void
WriteDicomSeg(const ImageView & labels, const SegmentNames & names, const Path & source, const Path & path);

/** Writes PNG or MetaImage. */
void
WriteWithItk(const ImageView & image, const Path & path);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeReferenceImage_h
#define segtreeReferenceImage_h

#include "itkDataObject.h"
#include "segtreeImageFile.h"

namespace itk::segtree
{
/** The reference of a reader or writer: an image in memory, a file, or both. */
struct ReferenceImage
{
  ReferenceImage(const DataObject * image, const Path & path, const ReadOptions & options);

  /** Empty if neither an image nor a path is given. */
  std::optional<GridReference> grid;
  SegmentNames                 classNames;
  std::vector<Path>            files;
};
} // namespace itk::segtree

#endif

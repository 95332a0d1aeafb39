// SPDX-License-Identifier: Apache-2.0
#include "segtreeReferenceImage.h"

#include "segtreeImageAdapters.h"

namespace itk::segtree
{
ReferenceImage::ReferenceImage(const DataObject * image, const Path & path, const ReadOptions & options)
{
  if (image != nullptr)
  {
    grid = { path.empty() ? "the reference image" : path.string(),
             MakeDynamicView(image, "the reference image").geometry,
             {},
             {} };
    classNames = ParseSegmentNames(image->GetMetaDataDictionary());
  }
  const ImageFile file(path, { Role::Image, options, grid ? &grid->geometry : nullptr });
  files = file.GetStored().files;
  if (!file)
  {
    return;
  }
  if (!grid)
  {
    grid = file.GetGridReference();
    classNames = file.GetClassNames();
    return;
  }
  // The file adds its second transform, and the positions that an image with a replaced spacing has lost.
  if (GridReference stated = file.GetGridReference(); IsSameGrid(stated.geometry, grid->geometry))
  {
    stated.overriddenGeometry =
      stated.geometry.spacing != grid->geometry.spacing ? std::optional(grid->geometry) : std::nullopt;
    grid = stated;
  }
}
} // namespace itk::segtree

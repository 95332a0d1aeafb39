// SPDX-License-Identifier: Apache-2.0
#include "segtreeHierarchyFile.h"

#include "segtreeContourMap.h"
#include "segtreeContourMapImport.h"
#include "segtreeFormat.h"
#include "segtreeImageFile.h"
#include "segtreeImageFormats.h"
#include "segtreeTreeFile.h"

namespace itk::segtree
{

bool
IsTreeFile(const Path & path)
{
  return FindFormat(path) == nullptr || HasCodec(path, Codec::Hdf5);
}

std::vector<Path>
ListHierarchyFiles(const Path & path)
{
  return IsTreeFile(path) ? std::vector{ path } : ImageFile(path, { Role::Boundaries, {} }).GetStored().files;
}

Tree
ReadHierarchy(const Path & path, const Execution & execution)
{
  if (IsTreeFile(path))
  {
    return ReadTree(path);
  }
  const ImageFile map(path, { Role::Boundaries, {} });
  return ImportContourMap(
    map.Read(execution), GetGeometryFromContours(map.GetGeometry(), path.string()), {}, execution);
}

void
RequireMatchingHierarchy(const Path & path, const Geometry & image, const std::string & imageName)
{
  if (IsTreeFile(path))
  {
    Geometry stored = ReadTreeGeometry(path);
    stored.located = stored.HasPlacement();
    RequireSameGrid(image, imageName, stored, path.string());
  }
  else if (const Geometry stored = ImageFile(path, { Role::Boundaries, {} }).GetGeometry();
           !IsContourGrid(stored, image))
  {
    ThrowError("{} is {}, but a contour map of {} is {}",
               path.string(),
               stored.FormatSize(),
               imageName,
               GetContourGeometry(image).FormatSize());
  }
}

Tree
ReadMatchingHierarchy(const Path & path, const Geometry & image, const Mask & mask, const Execution & execution)
{
  if (!IsTreeFile(path))
  {
    return ImportContourMap(ImageFile(path, { Role::Boundaries, {} }).Read(execution), image, mask, execution);
  }
  Tree        tree = ReadTree(path);
  Superpixels superpixels = *tree.superpixels;
  superpixels.geometry.located = false;
  RequireSameGrid(image, "the image", superpixels.geometry, path.string());
  superpixels.geometry = image;
  tree.superpixels = std::make_shared<Superpixels>(std::move(superpixels));
  return tree;
}
} // namespace itk::segtree

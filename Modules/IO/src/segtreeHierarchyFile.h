// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHierarchyFile_h
#define segtreeHierarchyFile_h

#include "segtreeReadOptions.h"
#include "segtreeTree.h"

/** Files that hold a hierarchy: tree files, and contour maps. */
namespace itk::segtree
{
/** Returns true if `path` has an HDF5 extension or no image extension. */
bool
IsTreeFile(const Path & path);

/** Returns `path`, and the data file of a contour map with a detached header. */
std::vector<Path>
ListHierarchyFiles(const Path & path);

/** Reads a tree file, or imports a contour map with the geometry that it implies. */
Tree
ReadHierarchy(const Path & path, const Execution & execution);

/** Throws unless the file's header matches the grid of `image`. */
void
RequireMatchingHierarchy(const Path & path, const Geometry & image, const std::string & imageName);

/** As ReadHierarchy, but the tree has the geometry of `image`. `mask` applies only to a contour map. */
Tree
ReadMatchingHierarchy(const Path & path, const Geometry & image, const Mask & mask, const Execution & execution);
} // namespace itk::segtree

#endif

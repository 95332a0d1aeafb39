// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCutTables_h
#define segtreeCutTables_h

#include "segtreeCut.h"

/** CSV tables that describe a cut. docs/formats.md lists the columns. */
namespace itk::segtree
{
/** Returns a row for each nonzero label: its size, centroid, mean intensities unless `image` is empty, and shape. */
std::string
FormatRegionTable(const Tree & tree, const Partition & partition, const ImageView & image, const Execution & execution);

/** Returns the region label of each user-supplied superpixel ID, or of each superpixel label if there are no IDs. */
std::string
FormatIdTable(const Tree & tree, const Partition & partition);

/** Returns the first `mergeCount` merges in ascending order of marginal, each with a pixel on its boundary.
 * `partition` holds the regions after those merges, or their objects. A merge outside an object is omitted. */
std::string
FormatMergeTable(const Tree & tree, size_t mergeCount, const Partition & partition, const Execution & execution);
} // namespace itk::segtree

#endif

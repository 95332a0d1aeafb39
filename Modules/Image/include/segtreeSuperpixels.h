// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSuperpixels_h
#define segtreeSuperpixels_h

#include "segtreeDenseLabels.h"
#include "segtreeProbabilityRows.h"

#include <map>

namespace itk::segtree
{
/** The class probabilities of the superpixels. */
struct ClassProbabilities
{
  /** The user-supplied label of each class, in ascending order, starting with the background. Empty without classes. */
  std::vector<int64_t> ids;
  /** Empty, or one name for each class. A name may be empty. */
  std::vector<std::string> names;
  /** One row for each superpixel: the mean probabilities of its pixels. */
  ProbabilityRows values;

  std::map<int64_t, std::string>
  GetNames() const
  {
    std::map<int64_t, std::string> byLabel;
    for (size_t index = 0; index < ids.size(); ++index)
    {
      byLabel[ids[index]] = names.empty() ? "" : names[index];
    }
    return byLabel;
  }
};

/** The finest partition of an image: the nodes of a region graph and the leaves of a tree. */
struct Superpixels
{
  Geometry geometry;
  /** 0 outside the mask, else 1 to `count` in the raster order of first pixels. Each superpixel is face-connected. */
  Buffer<uint32_t> labels;
  uint32_t         count{};
  /** For user-supplied superpixels, the original id of each. Otherwise empty. */
  LabelIds           sourceIds;
  ClassProbabilities classes{};

  ImageView
  GetView() const
  {
    return MakeArrayView(labels.data(), geometry, "the superpixels");
  }
};
} // namespace itk::segtree

#endif

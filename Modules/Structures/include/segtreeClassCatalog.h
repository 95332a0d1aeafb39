// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeClassCatalog_h
#define segtreeClassCatalog_h

#include "segtreeImageView.h"
#include "segtreeSlicerSegments.h"

namespace itk::segtree
{
/** Assigns one label to each class name across images that number their classes differently. */
class ClassCatalog
{
public:
  /** Registers `names`. A new name keeps its label if that is free, and otherwise gets the maximum label plus 1. */
  void
  Add(const SegmentNames & names);

  /** Returns the name of each assigned label. */
  const SegmentNames &
  GetNames() const
  {
    return m_Names;
  }

  /** Returns the labels that change in an image with `names`, which must have been added. */
  std::map<int64_t, int64_t>
  GetLabelMap(const SegmentNames & names) const;

  /** Applies GetLabelMap. */
  ImageView
  Relabel(const ImageView & image, const SegmentNames & names) const;

private:
  /** Keyed by the normalised name and the index of its occurrence within one image. */
  std::map<std::pair<std::string, size_t>, int64_t> m_Labels;
  SegmentNames                                      m_Names;
};

/** Converts to lower case, and replaces spaces and hyphens by underscores. */
std::string
NormalizeClassName(std::string name);

/** Labels that are not in `labelMap` are unchanged. */
ImageView
ApplyLabelMap(const ImageView & image, const std::map<int64_t, int64_t> & labelMap);
} // namespace itk::segtree

#endif

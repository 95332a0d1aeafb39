// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSlicerSegments_h
#define segtreeSlicerSegments_h

#include "itkMetaDataDictionary.h"
#include "segtreeGeometry.h"

#include <map>
#include <vector>

namespace itk::segtree
{
/** The name of each label of a label image. A name may be empty. */
using SegmentNames = std::map<int64_t, std::string>;

/** Adds to `dictionary` the fields with which 3D Slicer opens a NRRD file as a segmentation. */
void
AddSegmentFields(const SegmentNames & names, const Geometry & geometry, MetaDataDictionary & dictionary);

struct SlicerSegment
{
  /** Empty if the name was generated automatically. */
  std::string name;
  size_t      layer{};
  /** The pixel value within the layer. */
  int64_t value{};
  /** Unique across layers: `value`, or a new label if an earlier segment has that value. */
  int64_t label{};
};

/** The inverse of AddSegmentFields, for any number of layers. */
std::vector<SlicerSegment>
ParseSegments(const MetaDataDictionary & dictionary);

SegmentNames
ParseSegmentNames(const MetaDataDictionary & dictionary);

/** Returns whether `name` is a default such as "Segment_3", which does not identify a class. */
bool
IsGeneratedName(const std::string & name);

/** Returns RGB in [0, 1]. Consecutive labels get dissimilar hues. */
std::array<double, 3>
GetLabelColor(int64_t label);
} // namespace itk::segtree

#endif

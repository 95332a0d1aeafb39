// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDicomHeader_h
#define segtreeDicomHeader_h

#include "segtreeAffineMap.h"
#include "segtreeDicomDataSet.h"
#include "segtreeStoredImage.h"

#include <gdcmTransferSyntax.h>

namespace itk::segtree
{
/** One 2D image of a classic or a multi-frame file. */
struct DicomFrame
{
  /** The geometry of this slice, with the normal as the third axis. */
  Geometry geometry;
  bool     hasPosition{};
  double   slope{ 1 };
  double   intercept{};
  double   thickness{};
  /** 0 if it is not stated. */
  double   sliceSpacing{};
  uint32_t segmentNumber{};
};

struct DicomHeader
{
  enum class Kind : uint8_t
  {
    Image,
    Segmentation,
    StructureSet,
    Other
  };

  /** Throws unless GDCM parses the file and it is long enough for its pixels. */
  DicomHeader(Path file, bool withPixels);

  std::vector<DicomFrame>
  ListFrames() const;

  Path                 path;
  DicomItem            root;
  gdcm::TransferSyntax transferSyntax;
  Kind                 kind{};
};

StoredImage
DescribeDicomSeg(const DicomHeader & header, const ReadContext & context);

/** The contours are rasterised on `grid`. */
StoredImage
DescribeRtStruct(const DicomHeader & header, const Geometry & grid);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRegionSummaries_h
#define segtreeRegionSummaries_h

#include "segtreeMarginalModel.h"

namespace itk::segtree
{
/** The per-region statistics for the paper's features. The first rows are the superpixels. */
class RegionSummaries
{
public:
  RegionSummaries(const Graph & graph, const MarginalInputs & inputs);

  /** Returns the number of visual and geometric features. */
  size_t
  GetFeatureCount() const;

  double
  GetPixelCount(uint32_t region) const
  {
    return m_Regions[region].pixelCount;
  }

  /** Merges region `added` into region `kept`. */
  void
  Merge(uint32_t kept, uint32_t added);

  /** Appends a copy of `region` and returns its index. */
  uint32_t
  CopyRegion(uint32_t region);

  /** Writes the features of a pair, with the larger region as the left child. Returns the end of the written range. */
  float *
  WriteFeatures(uint32_t left, uint32_t right, float * features) const;

private:
  /** Coordinates are normalised to [-1, 1] over the image. */
  struct Region
  {
    double                pixelCount{};
    std::array<double, 3> centroid{};
    BoundingBox           box;

    void
    Merge(const Region & other);
  };

  float *
  WriteGeometricFeatures(const Region & left, const Region & right, float * features) const;

  Grid                m_Grid;
  bool                m_HasGeometry;
  std::vector<Region> m_Regions;
  Table<float>        m_VisualMeans;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePairKernels_h
#define segtreePairKernels_h

#include "segtreeGraph.h"

/** The SIMD kernels of PairFeatures. */
namespace itk::segtree::pairs
{
/** The number of edges whose features are computed together. */
constexpr size_t BatchSize = 64;

/** Columns of a region's descriptor. */
namespace Descriptor
{
/** Each of the first RankedCount columns gives two features: the minimum and the maximum over the two regions. */
constexpr unsigned int Size = 0;
constexpr unsigned int Perimeter = 1;
constexpr unsigned int PerimeterStrength = 2;
constexpr unsigned int InteriorStrength = 3;
constexpr unsigned int IntensitySpread = 4;
constexpr unsigned int ChromaSpread = 5;
constexpr unsigned int Lightness = 6;
constexpr unsigned int Saturation = 7;
constexpr unsigned int RankedCount = 8;
constexpr unsigned int Centroid = 8;
constexpr unsigned int RawPerimeter = 11;
/** The first of one column for each channel. */
constexpr unsigned int Means = 12;
} // namespace Descriptor

std::vector<std::string>
ListFeatureNames(unsigned int channelCount, bool hasVisual);

struct FeatureInputs
{
  const Graph &        graph;
  const Table<float> & descriptors;
  const Table<float> & visualMeans;
  float                dimension;
  bool                 perChannel;
};

/** Replaces each ranked column of `descriptor` by its logarithm times the corresponding entry of `factors`. */
void
ApplyLogarithms(float * descriptor, const std::array<float, Descriptor::RankedCount> & factors);

void
ComputeFeatures(const FeatureInputs & inputs, const uint32_t * edges, size_t count, float * features);

void
ComputeWeightedSums(const float * features, const std::vector<float> & weights, size_t count, float * scores);
} // namespace itk::segtree::pairs

#endif

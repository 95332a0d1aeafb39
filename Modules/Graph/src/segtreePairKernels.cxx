// SPDX-License-Identifier: Apache-2.0
#include "segtreePairKernels.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cmath>
#include <utility>

// Highway includes this file once for each instruction set.
#ifndef segtreePairKernels_cxx
#  define segtreePairKernels_cxx
namespace itk::segtree::pairs
{
/** The rows of a batch of features, in the order of PairFeatures::GetNames. Nearly all are logarithms, and none grows
 * faster: a stage must extrapolate to regions of far greater size and contrast than in its training data. */
namespace Feature
{
constexpr unsigned int Bias = 0;
constexpr unsigned int FirstRanked = 1;
constexpr unsigned int MinLogSize = FirstRanked + 2 * Descriptor::Size;

/** A new pair feature needs an enumerator here, its name in Names, and its formula in GatherStatistics or
 * TransformStatistics. Stored models give it the weight 0. */
enum : uint8_t // NOLINT(readability-enum-initial-value): two enumerators follow groups of rows
{
  Strength = FirstRanked + 2 * Descriptor::RankedCount,
  Contrast,
  ChromaContrast,
  IntensityOffset,
  ChromaOffset,
  IntensityHistogram,
  ChromaHistogram,
  TextureHistogram,
  /** The three histogram distances without the logarithm. */
  FirstRawHistogram,
  Contact = FirstRawHistogram + 3,
  Distance,
  ContactFraction,
  JointPerimeter,
  Separation,
  FirstProduct
};

constexpr std::array Names{ "log_strength",         "log_contrast",
                            "log_chroma_contrast",  "log_intensity_offset",
                            "log_chroma_offset",    "log_intensity_histogram",
                            "log_chroma_histogram", "log_texture_histogram",
                            "intensity_histogram",  "chroma_histogram",
                            "texture_histogram",    "log_contact",
                            "log_distance",         "contact_share",
                            "log_joint_outline",    "separation" };
static_assert(Names.size() == FirstProduct - Strength);

/** Interaction terms, with which a linear stage can weight one feature by another, such as region size. */
constexpr std::array<std::array<unsigned int, 2>, 8> Products{ { { MinLogSize, ContactFraction },
                                                                 { MinLogSize, Separation },
                                                                 { MinLogSize, IntensityHistogram },
                                                                 { MinLogSize, ChromaHistogram },
                                                                 { MinLogSize, TextureHistogram },
                                                                 { Strength, ChromaHistogram },
                                                                 { IntensityHistogram, ChromaHistogram },
                                                                 { TextureHistogram, ChromaHistogram } } };

constexpr unsigned int PooledCount = FirstProduct + Products.size();
constexpr unsigned int PerChannelCount = 4;
/** After the per-channel rows: the mean strength, and the contact fraction below each of WeakFaceThresholds. */
constexpr unsigned int StrengthFeatureCount = 1 + WeakFaceThresholds.size();
} // namespace Feature

/** The last rows, if the graph has visualSums. */
constexpr std::array VisualFeatureNames{ "visual_offset",
                                         "log_visual_offset",
                                         "visual_cosine",
                                         "min_log_visual_spread",
                                         "max_log_visual_spread",
                                         "min_log_size*log_visual_offset",
                                         "log_strength*log_visual_offset",
                                         "strength",
                                         "min_log_size*strength" };

std::vector<std::string>
ListFeatureNames(unsigned int channelCount, bool hasVisual)
{
  std::vector<std::string> names{ "bias" };
  for (const char * name : { "size",
                             "outline",
                             "outline_strength",
                             "interior_strength",
                             "intensity_spread",
                             "chroma_spread",
                             "lightness",
                             "saturation" })
  {
    names.push_back(Format("min_log_{}", name));
    names.push_back(Format("max_log_{}", name));
  }
  names.insert(names.end(), Feature::Names.begin(), Feature::Names.end());
  for (const auto & [first, second] : Feature::Products)
  {
    names.push_back(names[first] + '*' + names[second]);
  }
  for (unsigned int channel = 0; channel < channelCount; ++channel)
  {
    for (const char * name : { "min_mean", "max_mean", "root_offset", "on_edge" })
    {
      names.push_back(Format("channel_{}_{}", channel, name));
    }
  }
  if (channelCount > 0)
  {
    names.emplace_back("mean_strength");
    for (const float strength : WeakFaceThresholds)
    {
      names.push_back(Format("root_share_below_{:g}", strength));
    }
  }
  if (hasVisual)
  {
    names.insert(names.end(), VisualFeatureNames.begin(), VisualFeatureNames.end());
  }
  return names;
}
} // namespace itk::segtree::pairs
#endif

#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::pairs::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** Approximates log2(value), for value > 0, to within 0.008: the exponent plus a parabola in the mantissa. */
template <typename TTag>
HWY_INLINE hn::Vec<TTag>
Log2(TTag d, hn::Vec<TTag> value)
{
  const hn::RebindToSigned<TTag> integers;
  const auto linear = hn::Mul(hn::ConvertTo(d, hn::Sub(hn::BitCast(integers, value), hn::Set(integers, 127 << 23))),
                              hn::Set(d, 0x1p-23F));
  const auto fraction = hn::Sub(linear, hn::Floor(linear));
  return hn::MulAdd(hn::NegMulAdd(fraction, fraction, fraction), hn::Set(d, 0.346607F), linear);
}

void
ApplyLogarithms(float * descriptor, const std::array<float, Descriptor::RankedCount> & factors)
{
  const hn::CappedTag<float, Descriptor::RankedCount> d;
  for (size_t column = 0; column < Descriptor::RankedCount; column += hn::Lanes(d))
  {
    hn::StoreU(hn::Mul(Log2(d, hn::LoadU(d, descriptor + column)), hn::LoadU(d, factors.data() + column)),
               d,
               descriptor + column);
  }
}

/** Returns twice the squared Hellinger distance, times RootScale^2, over the bins [begin, end). */
HWY_INLINE float
ComputeSquaredDistance(const int16_t * first, const int16_t * second, size_t begin, size_t end)
{
  const hn::CappedTag<int32_t, HistogramBinCount / 2> d;
  const hn::Repartition<int16_t, decltype(d)>         words;
  auto                                                sum = hn::Zero(d);
  for (size_t bin = begin; bin < end; bin += hn::Lanes(words))
  {
    const auto difference = hn::Sub(hn::LoadU(words, first + bin), hn::LoadU(words, second + bin));
    sum = hn::Add(sum, hn::WidenMulPairwiseAdd(d, difference, difference));
  }
  return static_cast<float>(hn::ReduceSum(d, sum));
}

HWY_INLINE float
ToFloat(uint64_t sum)
{
  return static_cast<float>(static_cast<int64_t>(sum >> 1)) * 2; // Signed numbers convert in one instruction.
}

/** Copies the raw statistics of each edge to `features`. */
template <bool VHasChroma>
HWY_INLINE void
GatherStatistics(const FeatureInputs & inputs, const uint32_t * edges, size_t count, float * HWY_RESTRICT features)
{
  const size_t intensityCount = inputs.graph.layout.channels.GetIntensityCount();
  const size_t chromaBins = intensityCount * HistogramBinCount;
  const size_t textureBins = chromaBins + (VHasChroma ? 2 * HistogramBinCount : 0);
  for (size_t index = 0; index < count; ++index)
  {
    // Edges are mostly requested in ascending order.
    const Edge upcoming = inputs.graph.edges[std::min(size_t{ edges[index] } + 16, inputs.graph.edges.size() - 1)];
    for (const uint32_t region : { upcoming.first, upcoming.second })
    {
      hwy::Prefetch(inputs.descriptors[region]);
      hwy::Prefetch(inputs.graph.histograms.GetRoots(region));
    }

    const auto             set = [column = features + index](size_t feature, float value)
                                   HWY_ATTR { column[feature * BatchSize] = value; };
    const Edge             edge = inputs.graph.edges[edges[index]];
    const uint64_t * const sums = inputs.graph.edgeSums[edges[index]];
    set(Feature::Contact, ToFloat(sums[EdgeSum::Contact]));
    set(Feature::Strength, ToFloat(sums[EdgeSum::Strength]));
    set(Feature::Contrast, ToFloat(sums[EdgeSum::Contrast]));

    const float * const first = inputs.descriptors[edge.first];
    const float * const second = inputs.descriptors[edge.second];
    const auto          getSquaredDistance = [=](size_t begin, size_t size) HWY_ATTR {
      float sum = 0;
      for (size_t column = begin; column < begin + size; ++column)
      {
        sum += (first[column] - second[column]) * (first[column] - second[column]);
      }
      return sum;
    };
    for (size_t column = 0; column < Descriptor::RankedCount; ++column)
    {
      set(Feature::FirstRanked + 2 * column, first[column]);
      set(Feature::FirstRanked + 2 * column + 1, second[column]);
    }
    set(Feature::JointPerimeter, first[Descriptor::RawPerimeter] + second[Descriptor::RawPerimeter]);
    set(Feature::Distance, getSquaredDistance(Descriptor::Centroid, 3));
    set(Feature::IntensityOffset, getSquaredDistance(Descriptor::Means, intensityCount));

    const int16_t * const firstRoots = inputs.graph.histograms.GetRoots(edge.first);
    const int16_t * const secondRoots = inputs.graph.histograms.GetRoots(edge.second);
    set(Feature::IntensityHistogram, ComputeSquaredDistance(firstRoots, secondRoots, 0, chromaBins));
    set(Feature::TextureHistogram,
        ComputeSquaredDistance(firstRoots + textureBins, secondRoots + textureBins, 0, HistogramBinCount));
    if constexpr (VHasChroma)
    {
      set(Feature::ChromaContrast, ToFloat(sums[GraphLayout::ChromaContrast]));
      set(Feature::ChromaOffset, getSquaredDistance(Descriptor::Means + intensityCount, 2));
      set(
        Feature::ChromaHistogram,
        ComputeSquaredDistance(firstRoots + chromaBins, secondRoots + chromaBins, 0, size_t{ 2 } * HistogramBinCount));
    }
    else
    {
      set(Feature::ChromaContrast, 0);
      set(Feature::ChromaOffset, 0);
      set(Feature::ChromaHistogram, 0);
    }
  }
}

/** Converts the raw statistics to features in place, one SIMD vector of edges at a time. */
HWY_INLINE void
TransformStatistics(const FeatureInputs & inputs, size_t count, float * HWY_RESTRICT features)
{
  const hn::CappedTag<float, BatchSize> d;
  const float perIntensity = 1 / static_cast<float>(inputs.graph.layout.channels.GetIntensityCount());
  const auto  perFace = static_cast<float>(inputs.graph.layout.pixelSize.value_or(1) / UnitFace);
  const float contactPower = 1 / (inputs.dimension - 1);
  for (size_t index = 0; index < count; index += hn::Lanes(d))
  {
    const auto get = [&](size_t feature) HWY_ATTR { return hn::LoadU(d, features + feature * BatchSize + index); };
    const auto set = [&](size_t feature, auto value)
                       HWY_ATTR { hn::StoreU(value, d, features + feature * BatchSize + index); };
    const auto scale = [&](auto value, float factor) HWY_ATTR { return hn::Mul(value, hn::Set(d, factor)); };
    const auto setLog = [&](size_t feature, auto value, float epsilon)
                          HWY_ATTR { set(feature, Log2(d, hn::Add(value, hn::Set(d, epsilon)))); };

    set(Feature::Bias, hn::Set(d, 1));
    if (inputs.graph.layout.pixelSize)
    {
      for (const size_t feature : { Feature::Contrast, Feature::ChromaContrast, Feature::TextureHistogram })
      {
        set(feature, hn::Zero(d));
      }
    }
    for (size_t feature = Feature::FirstRanked; feature < Feature::Strength; feature += 2)
    {
      const auto first = get(feature);
      const auto second = get(feature + 1);
      set(feature, hn::Min(first, second));
      set(feature + 1, hn::Max(first, second));
    }

    const auto contact = hn::Max(get(Feature::Contact), hn::Set(d, 1));
    const auto perContact = hn::Div(hn::Set(d, 1.0F / UnitValue), contact);
    for (const size_t feature : { Feature::Strength, Feature::Contrast, Feature::ChromaContrast })
    {
      setLog(feature, hn::Mul(get(feature), perContact), 0.005F);
    }
    setLog(Feature::IntensityOffset, hn::Sqrt(scale(get(Feature::IntensityOffset), perIntensity)), 0.003F);
    setLog(Feature::ChromaOffset, hn::Sqrt(get(Feature::ChromaOffset)), 0.005F);
    for (size_t histogram = 0; histogram < 3; ++histogram)
    {
      const auto distance =
        scale(get(Feature::IntensityHistogram + histogram), 0.5F / Histograms::RootScale / Histograms::RootScale);
      set(Feature::FirstRawHistogram + histogram, distance);
      setLog(Feature::IntensityHistogram + histogram, distance, 0.002F);
    }

    const auto logContact = scale(Log2(d, scale(contact, perFace)), contactPower);
    set(Feature::Contact, logContact);
    set(Feature::Distance, scale(Log2(d, hn::Add(get(Feature::Distance), hn::Set(d, 1))), 0.5F));
    const auto logRatio = hn::Sub(get(Feature::FirstRanked + 2 * Descriptor::Perimeter), logContact);
    set(Feature::ContactFraction, hn::Div(hn::Set(d, 1), hn::Add(hn::Abs(logRatio), hn::Set(d, 1))));
    const auto jointPerimeter = hn::NegMulAdd(contact, hn::Set(d, 2 * perFace), get(Feature::JointPerimeter));
    set(Feature::JointPerimeter, scale(Log2(d, hn::Add(hn::Abs(jointPerimeter), hn::Set(d, 4))), contactPower));
    const auto separation =
      hn::Sub(get(Feature::IntensityOffset), get(Feature::FirstRanked + 2 * Descriptor::IntensitySpread + 1));
    set(Feature::Separation, hn::ZeroIfNegative(hn::Sub(separation, hn::Set(d, 0.5F))));
    for (size_t product = 0; product < Feature::Products.size(); ++product)
    {
      set(Feature::FirstProduct + product,
          hn::Mul(get(Feature::Products[product][0]), get(Feature::Products[product][1])));
    }
  }
}

void
GatherChannels(const FeatureInputs & inputs, const uint32_t * edges, size_t count, float * features)
{
  const GraphLayout & layout = inputs.graph.layout;
  for (size_t channel = 0; channel < layout.channels.count; ++channel)
  {
    float * const rows = features + (Feature::PooledCount + Feature::PerChannelCount * channel) * BatchSize;
    for (size_t index = 0; index < count; ++index)
    {
      const Edge             edge = inputs.graph.edges[edges[index]];
      const uint64_t * const sums = inputs.graph.edgeSums[edges[index]];
      const float            first = inputs.descriptors[edge.first][Descriptor::Means + channel];
      const float            second = inputs.descriptors[edge.second][Descriptor::Means + channel];
      rows[index] = std::min(first, second);
      rows[BatchSize + index] = std::max(first, second);
      rows[2 * BatchSize + index] = std::sqrt(std::abs(first - second));
      rows[3 * BatchSize + index] = ToFloat(sums[layout.GetFirstChannelColumn() + channel]) /
                                    std::max(ToFloat(sums[EdgeSum::Contact]), 1.0F) / UnitValue;
    }
  }
}

void
GatherStrengths(const Graph & graph, const uint32_t * edges, size_t count, float * rows)
{
  for (size_t index = 0; index < count; ++index)
  {
    const uint64_t * const sums = graph.edgeSums[edges[index]];
    const float            perContact = 1 / std::max(ToFloat(sums[EdgeSum::Contact]), 1.0F);
    rows[index] = ToFloat(sums[EdgeSum::Strength]) * perContact / UnitValue;
    for (size_t threshold = 0; threshold < WeakFaceThresholds.size(); ++threshold)
    {
      rows[(1 + threshold) * BatchSize + index] =
        std::sqrt(ToFloat(sums[graph.layout.GetFirstWeakFaceColumn() + threshold]) * perContact);
    }
  }
}

/** Writes the rows of VisualFeatureNames. The pixel features are unit vectors, so their spread is 1 - |mean|^2. */
void
ComputeVisualFeatures(const FeatureInputs & inputs,
                      const uint32_t *      edges,
                      size_t                count,
                      const float *         features,
                      float *               rows)
{
  const hn::CappedTag<float, BatchSize / 4> d;
  const size_t                              width = inputs.visualMeans.GetWidth();
  std::fill_n(rows, 4 * BatchSize, 0.0F);
  for (size_t index = 0; index < count; ++index)
  {
    const Edge             edge = inputs.graph.edges[edges[index]];
    const uint64_t * const sums = inputs.graph.edgeSums[edges[index]];
    auto                   product = hn::Zero(d);
    auto                   firstSquare = product;
    auto                   secondSquare = product;
    for (size_t column = 0; column < width; column += hn::Lanes(d))
    {
      const auto first = hn::LoadN(d, inputs.visualMeans[edge.first] + column, width - column);
      const auto second = hn::LoadN(d, inputs.visualMeans[edge.second] + column, width - column);
      product = hn::MulAdd(first, second, product);
      firstSquare = hn::MulAdd(first, first, firstSquare);
      secondSquare = hn::MulAdd(second, second, secondSquare);
    }
    rows[index] = hn::ReduceSum(d, product);
    rows[BatchSize + index] = hn::ReduceSum(d, firstSquare);
    rows[2 * BatchSize + index] = hn::ReduceSum(d, secondSquare);
    rows[3 * BatchSize + index] =
      ToFloat(sums[EdgeSum::Strength]) / std::max(ToFloat(sums[EdgeSum::Contact]), 1.0F) / UnitValue;
  }

  for (size_t index = 0; index < count; index += hn::Lanes(d))
  {
    const auto product = hn::LoadU(d, rows + index);
    const auto first = hn::LoadU(d, rows + BatchSize + index);
    const auto second = hn::LoadU(d, rows + 2 * BatchSize + index);
    const auto size = hn::LoadU(d, features + Feature::MinLogSize * BatchSize + index);
    const auto logStrength = hn::LoadU(d, features + Feature::Strength * BatchSize + index);
    const auto strength = hn::LoadU(d, rows + 3 * BatchSize + index);
    const auto offset = hn::Sqrt(hn::ZeroIfNegative(hn::NegMulAdd(hn::Set(d, 2), product, hn::Add(first, second))));
    const auto logOffset = Log2(d, hn::Add(offset, hn::Set(d, 0.02F)));
    const auto computeLogSpread = [&](auto square) HWY_ATTR {
      return Log2(d, hn::Add(hn::AbsDiff(hn::Set(d, 1), square), hn::Set(d, 0.002F)));
    };

    float *    row = rows + index;
    const auto append = [&](auto value) HWY_ATTR { hn::StoreU(value, d, std::exchange(row, row + BatchSize)); };
    append(offset);
    append(logOffset);
    append(hn::Div(product, hn::Sqrt(hn::MulAdd(first, second, hn::Set(d, 1e-12F)))));
    append(computeLogSpread(hn::Max(first, second)));
    append(computeLogSpread(hn::Min(first, second)));
    append(hn::Mul(size, logOffset));
    append(hn::Mul(logStrength, logOffset));
    append(strength);
    append(hn::Mul(size, strength));
  }
}

void
ComputeFeatures(const FeatureInputs & inputs, const uint32_t * edges, size_t count, float * features)
{
  if (count < BatchSize)
  {
    std::fill_n(features, Feature::PooledCount * BatchSize, 0.0F);
  }
  if (inputs.graph.layout.channels.hasChroma)
  {
    GatherStatistics<true>(inputs, edges, count, features);
  }
  else
  {
    GatherStatistics<false>(inputs, edges, count, features);
  }
  TransformStatistics(inputs, count, features);
  size_t row = Feature::PooledCount;
  if (inputs.perChannel)
  {
    GatherChannels(inputs, edges, count, features);
    row += size_t{ Feature::PerChannelCount } * inputs.graph.layout.channels.count;
    GatherStrengths(inputs.graph, edges, count, features + row * BatchSize);
    row += Feature::StrengthFeatureCount;
  }
  if (inputs.visualMeans.GetWidth() > 0)
  {
    ComputeVisualFeatures(inputs, edges, count, features, features + row * BatchSize);
  }
}

void
ComputeWeightedSums(const float * features, const std::vector<float> & weights, size_t count, float * scores)
{
  const hn::CappedTag<float, BatchSize / 4> d;
  const size_t                              lanes = hn::Lanes(d);
  std::array<float, BatchSize>              sums; // Written before it is read.
  for (size_t index = 0; index < count; index += 4 * lanes)
  {
    auto          sum0 = hn::Zero(d);
    auto          sum1 = sum0;
    auto          sum2 = sum0;
    auto          sum3 = sum0;
    const float * row = features + index;
    for (const float value : weights)
    {
      const auto weight = hn::Set(d, value);
      sum0 = hn::MulAdd(weight, hn::LoadU(d, row), sum0);
      sum1 = hn::MulAdd(weight, hn::LoadU(d, row + lanes), sum1);
      sum2 = hn::MulAdd(weight, hn::LoadU(d, row + 2 * lanes), sum2);
      sum3 = hn::MulAdd(weight, hn::LoadU(d, row + 3 * lanes), sum3);
      row += BatchSize;
    }
    hn::StoreU(sum0, d, &sums[index]);
    hn::StoreU(sum1, d, &sums[index + lanes]);
    hn::StoreU(sum2, d, &sums[index + 2 * lanes]);
    hn::StoreU(sum3, d, &sums[index + 3 * lanes]);
  }
  std::copy_n(sums.begin(), count, scores);
}
} // namespace itk::segtree::pairs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree::pairs
{
void
ApplyLogarithms(float * descriptor, const std::array<float, Descriptor::RankedCount> & factors)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(ApplyLogarithms)(descriptor, factors);
}

void
ComputeFeatures(const FeatureInputs & inputs, const uint32_t * edges, size_t count, float * features)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(ComputeFeatures)(inputs, edges, count, features);
}

void
ComputeWeightedSums(const float * features, const std::vector<float> & weights, size_t count, float * scores)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(ComputeWeightedSums)(features, weights, count, scores);
}
} // namespace itk::segtree::pairs
#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTruthStatistics_h
#define segtreeTruthStatistics_h

#include "segtreeModelTraining.h"

namespace itk::segtree
{
/** Returns the truth type that the user chose by one of TruthTypeNames or by `learnsClasses`, if any. Throws if `name`
 * is neither empty nor known, or if the two conflict. */
std::optional<TruthType>
SelectTruthType(const std::string & name, bool learnsClasses);

/** Label statistics of the truths, from which training infers the meaning of the labels. They are sums over the cases,
 * with a few numbers for each label. */
class TruthStatistics
{
public:
  TruthStatistics() = default;
  TruthStatistics(const LabeledCase & labeled, std::optional<int64_t> ignore);

  void
  Add(const TruthStatistics & other);

  /** Returns Partition unless label 0 is a background. Then returns Classes if a label denotes the same structure in
   * each case, and otherwise Objects. */
  TruthType
  InferTruthType() const;

  /** Returns whether label 0 marks membranes between regions: it is thin and borders most boundaries. */
  bool
  HasMembraneLabel() const;

  /** Returns whether the only labels are 0 and one other. The instances are then its connected components. */
  bool
  IsBinary() const
  {
    return labels.size() == 2 && labels.contains(0);
  }

  /** Returns whether many slices through the structures are entirely 0, between slices in which they are labelled. */
  bool
  HasUnlabeledSlices() const;

  size_t caseCount{};
  /** The number of cases that contain each label, except the ignored one. */
  std::map<int64_t, size_t> labels;

  /** The features of a label, relative to the other labels of its case. */
  enum Feature : uint8_t
  {
    LogSize = 0,
    Intensity = 1,
    /** The first of three coordinates. */
    Position = 2,
    FeatureCount = Position + 3
  };
  using Features = std::array<double, FeatureCount>;

private:
  /** The sums over all truths. A structure is a label other than 0 and the ignored one, in one truth. */
  enum Sum : uint8_t
  {
    PixelCount,
    ZeroPixelCount,
    /** The faces along x between different labels, and those of them that touch label 0. */
    FaceCount,
    ZeroFaceCount,
    /** The truths with a structure. Those whose labels are 1 to K, and those whose labels are in raster order. */
    TruthCount,
    ConsecutiveTruthCount,
    RasterOrderTruthCount,
    StructureCount,
    /** The number of equally large structures with the same sum of sizes and of squared sizes. */
    EffectiveStructureCount,
    /** The same for the connected components of each structure. In a truth with many structures, each has one. */
    EffectiveComponentCount,
    /** The slices along the axis with the most unlabelled ones. */
    LabeledSliceCount,
    UnlabeledSliceCount,
    SumCount
  };

  struct FeatureSums
  {
    double   count{};
    Features sums{};
    Features squareSums{};

    void
    Add(const FeatureSums & other);
  };

  void
  AddTruth(const ImageView & truth, const ImageView & image, const Mask & mask, std::optional<int64_t> ignore);

  bool
  HasBackground() const;

  /** Returns whether the structures of a truth differ in size far more than cells do. */
  bool
  HasUnequalSizes() const
  {
    return m_Sums[StructureCount] > 2.5 * m_Sums[EffectiveStructureCount];
  }

  /** Returns whether the labels recur across the cases with their size, intensity or position. The labels of a single
   * case are assumed to if they are few or of unequal size. */
  bool
  HasPersistentLabels() const;

  /** Returns the variance of `feature` between the labels, or 0 if their variance across cases can explain it. */
  double
  EstimateLabelVariance(size_t feature) const;

  std::array<double, SumCount> m_Sums{};
  /** The features of each structure in the first annotator's truths. */
  std::map<int64_t, FeatureSums> m_FeatureSums;
};
} // namespace itk::segtree

#endif

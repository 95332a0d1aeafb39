// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCaseSurvey_h
#define segtreeCaseSurvey_h

#include "segtreeModelTraining.h"

namespace itk::segtree
{
/** What the planning of a pixel network needs to know of a training case. It holds no pixels. */
struct CaseSurvey
{
  Geometry geometry;
  /** That of the FieldOfView. */
  Block                 box;
  Window                intensityRange;
  std::optional<double> ctWaterValue;
  size_t                annotatorCount{};
  /** The number of the first annotator's labels that are not ignored. */
  size_t labelCount{};
  /** Of the pixels in the network's frame, by the first annotator. */
  double labeledFraction{};
  /** For an anatomical network. In the pixels of its frame. */
  std::vector<Structure> structures;
  /** A hash of the image and the truths. */
  uint64_t hash{};
};

/** `classifier` must have its classes and a fingerprint, whose values are not read. */
std::vector<CaseSurvey>
SurveyCases(const CaseSource & cases, const PixelNetwork & classifier, const Execution & execution);

/** Sets the fingerprint and the target spacing of `classifier`. */
void
ComputeFingerprint(const std::vector<CaseSurvey> & cases, PixelNetwork & classifier);

/** Aligns the structures of `cases` to each other and averages them in classifier.atlas. Structures that it already has
 * are the reference, and are kept if no case has them. */
void
UpdateAtlas(const std::vector<CaseSurvey> & cases, PixelNetwork & classifier);

/** Returns the size of a case on the network's grid. */
UNet::Size
GetResampledSize(const CaseSurvey & survey, const PixelNetwork & classifier);

template <typename TGetter>
auto
ComputeCaseMedian(const std::vector<CaseSurvey> & cases, const TGetter & getValue)
{
  std::vector<decltype(getValue(cases.front()))> values(cases.size());
  std::ranges::transform(cases, values.begin(), getValue);
  std::ranges::sort(values);
  return values[values.size() / 2];
}
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCaseSurvey.h"
#include "segtreeCheckpoint.h"
#include "segtreePixelTargets.h"
#include <cmath>
#include <ranges>

namespace itk::segtree
{
namespace
{
uint64_t
HashImage(uint64_t seed, const ImageView & image)
{
  return VisitPixels(image, [&](auto values) {
    return HashValues(
      HashValues(seed, image.geometry.spacing.data(), 3), values, image.geometry.GetPixelCount() * image.components);
  });
}

/** Returns the structures of a case on the network's grid. */
std::vector<Structure>
ResampleStructures(const CaseSurvey & survey, const PixelNetwork & classifier)
{
  const UNet::Size       frameSize = MakeNetworkFrame(classifier, survey.geometry, survey.box).grid.size;
  const UNet::Size       size = GetResampledSize(survey, classifier);
  std::vector<Structure> structures = survey.structures;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const double scale = static_cast<double>(size[axis]) / static_cast<double>(frameSize[axis]);
    for (Structure & structure : structures)
    {
      structure.position[axis] = (structure.position[axis] + 0.5) * scale - 0.5;
      structure.pixelCount *= scale;
    }
  }
  return structures;
}

/** Moves the origin to the centre of the structures, and sets the scale to their physical spread. */
void
CenterAtlas(PixelNetwork & classifier)
{
  auto         present = classifier.atlas.structures |
                         std::views::filter([](const Structure & structure) { return structure.pixelCount > 0; });
  const auto   count = static_cast<double>(std::ranges::distance(present));
  const bool   isVolume = classifier.fingerprint.value().maximumExtent[2] > 0;
  const auto & spacing = classifier.spacing;
  double       variance = 0;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    double mean = 0;
    std::ranges::for_each(present, [&](const Structure & structure) { mean += structure.position[axis] / count; });
    for (Structure & structure : present)
    {
      structure.position[axis] -= mean;
      const double side =
        std::pow(structure.pixelCount * spacing[0] * spacing[1] * spacing[2], isVolume ? 1.0 / 3 : 0.5);
      variance += (std::pow(structure.position[axis] * spacing[axis], 2) + side * side / 12) / count / 3;
    }
  }
  std::ranges::transform(spacing, classifier.atlas.scale.begin(), [=](double length) {
    return variance > 0 ? std::sqrt(variance) / length : 1;
  });
}
} // namespace

std::vector<CaseSurvey>
SurveyCases(const CaseSource & cases, const PixelNetwork & classifier, const Execution & execution)
{
  std::vector<CaseSurvey> surveys(cases.count);
  cases.ForEach(execution, [&](size_t index, const LabeledCase & labeled, const Execution &) {
    const ImageView &     image = labeled.inputs.image;
    const Mask            mask(labeled.inputs.mask, { image }, Execution());
    const FieldOfView     fieldOfView = FindFieldOfView(image, mask);
    const IntensitySample sample(image, 0, 1, fieldOfView.mask);
    CaseSurvey &          survey = surveys[index];
    survey.geometry = image.geometry;
    survey.box = fieldOfView.box;
    survey.intensityRange = sample.GetRange();
    survey.ctWaterValue = DetectCtWaterValue(sample);
    survey.annotatorCount = labeled.truths.size();
    survey.hash = std::ranges::fold_left(labeled.truths, HashImage(0, image), HashImage);

    const NetworkFrame frame = MakeNetworkFrame(classifier, image.geometry, survey.box);
    const DenseLabels  truth = ReadLabels(labeled.truths.front(), mask);
    Buffer<uint32_t>   labels(frame.grid.GetPixelCount());
    frame.ForEachPixel([&](size_t target, size_t source) { labels[target] = truth.labels[source]; });
    const uint32_t ignored = cases.ignore ? truth.ids.Find(*cases.ignore).value_or(UINT32_MAX) + 1 : 0;
    const auto     labeledCount =
      std::ranges::count_if(labels, [=](uint32_t label) { return label != 0 && label != ignored; });
    survey.labelCount = truth.ids.values.size() - (ignored != 0 ? 1 : 0);
    survey.labeledFraction = static_cast<double>(labeledCount) / static_cast<double>(labels.size());
    if (classifier.IsAnatomical())
    {
      survey.structures = MeasureStructures(
        GetClassIndices(classifier, labels, truth.ids, cases.ignore), frame.grid.size, classifier.classes.size());
    }
  });
  return surveys;
}

void
ComputeFingerprint(const std::vector<CaseSurvey> & cases, PixelNetwork & classifier)
{
  Fingerprint & fingerprint = classifier.fingerprint.emplace();
  const auto    makeFrame = [&](const CaseSurvey & survey) {
    return MakeNetworkFrame(classifier, survey.geometry, survey.box);
  };
  fingerprint.hasSpacing = std::ranges::any_of(cases, HasPhysicalSpacing, &CaseSurvey::geometry);
  for (size_t axis = 0; axis < makeFrame(cases.front()).grid.GetDimension(); ++axis)
  {
    classifier.spacing[axis] =
      ComputeCaseMedian(cases, [&](const CaseSurvey & survey) { return makeFrame(survey).spacing[axis]; });
    fingerprint.minimumExtent[axis] = HUGE_VAL;
    for (const CaseSurvey & survey : cases)
    {
      const NetworkFrame frame = makeFrame(survey);
      const double       extent = static_cast<double>(frame.grid.size[axis]) *
                                  (fingerprint.hasSpacing ? frame.spacing : classifier.spacing)[axis];
      fingerprint.minimumExtent[axis] = std::min(fingerprint.minimumExtent[axis], extent);
      fingerprint.maximumExtent[axis] = std::max(fingerprint.maximumExtent[axis], extent);
    }
  }
  fingerprint.intensityRange = {
    ComputeCaseMedian(cases, [](const CaseSurvey & survey) { return survey.intensityRange.low; }),
    ComputeCaseMedian(cases, [](const CaseSurvey & survey) { return survey.intensityRange.high; })
  };
  const auto water = ComputeCaseMedian(cases, [](const CaseSurvey & survey) { return survey.ctWaterValue; });
  if (classifier.IsAnatomical() &&
      10 * std::ranges::count(cases, water, &CaseSurvey::ctWaterValue) >= 8 * std::ssize(cases))
  {
    fingerprint.ctWaterValue = water;
  }
}

void
UpdateAtlas(const std::vector<CaseSurvey> & cases, PixelNetwork & classifier)
{
  std::vector<std::vector<Structure>> layouts;
  for (const CaseSurvey & survey : cases)
  {
    layouts.push_back(ResampleStructures(survey, classifier));
  }
  Atlas &    atlas = classifier.atlas;
  const bool isNew = atlas.structures.empty();
  if (isNew)
  {
    atlas.structures = *std::ranges::min_element(
      layouts, {}, [](const auto & layout) { return std::ranges::count(layout, 0.0, &Structure::pixelCount); });
    CenterAtlas(classifier);
  }
  for (int iteration = 0; iteration < (isNew ? 10 : 1); ++iteration)
  {
    std::vector<Lengths> origins;
    std::ranges::transform(layouts, std::back_inserter(origins), [&](const auto & layout) {
      return atlas.EstimateOrigin(layout).value_or(Lengths());
    });
    for (size_t index = 1; index < atlas.structures.size(); ++index)
    {
      // Larger instances weigh more, because a smaller one may be cut by the field of view.
      Structure sum;
      double    squareSum = 0;
      size_t    caseCount = 0;
      size_t    connectedCount = 0;
      for (const auto & [layout, origin] : std::views::zip(layouts, origins))
      {
        const auto & [position, pixelCount, isConnected] = layout[index];
        for (size_t axis = 0; axis < 3; ++axis)
        {
          sum.position[axis] += pixelCount * (position[axis] - origin[axis]);
        }
        sum.pixelCount += pixelCount;
        squareSum += pixelCount * pixelCount;
        caseCount += pixelCount > 0 ? 1 : 0;
        connectedCount += pixelCount > 0 && isConnected ? 1 : 0;
      }
      if (caseCount > 0)
      {
        std::ranges::for_each(sum.position, [&sum](double & value) { value /= sum.pixelCount; });
        // A sole structure may be a lesion, of which the next patient has several.
        atlas.structures[index] = { sum.position,
                                    squareSum / sum.pixelCount,
                                    atlas.structures.size() > 2 && 10 * connectedCount >= 9 * caseCount };
      }
    }
  }
  if (isNew)
  {
    CenterAtlas(classifier);
  }
}

UNet::Size
GetResampledSize(const CaseSurvey & survey, const PixelNetwork & classifier)
{
  return Resampler(classifier, survey.geometry, survey.box, "a training image", Execution()).GetSize();
}
} // namespace itk::segtree

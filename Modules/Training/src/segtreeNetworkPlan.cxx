// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetworkPlan.h"
#include "segtreeFormat.h"
#include "segtreeUNetOptimizer.h"
#include <cmath>

namespace itk::segtree
{
namespace
{
using Size = UNet::Size;

/** As in nnU-Net, an axis is downsampled and convolved only once the other axes have about the same spacing. */
std::vector<UNet::Level>
PlanLevels(Size size, Lengths spacing, size_t classCount)
{
  const auto getFinestSpacing = [&] {
    double minimum = HUGE_VAL;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      minimum = size[axis] > 1 ? std::min(minimum, spacing[axis]) : minimum;
    }
    return minimum;
  };
  // The last layer tells the classes apart by the channels of the first level.
  std::vector<size_t> widths{ classCount > 16 ? 32U : 16U, 32, 48, 64 };
  if (size[2] == 1 || spacing[2] > 3 * getFinestSpacing())
  {
    widths.push_back(64);
  }
  std::vector<UNet::Level> levels;
  for (const size_t width : widths)
  {
    UNet::Level & level = levels.emplace_back(UNet::Level{ width });
    const double  finestSpacing = getFinestSpacing();
    for (size_t axis = 0; axis < 3 && levels.size() > 1; ++axis)
    {
      level.stride[axis] = size[axis] >= 4 && spacing[axis] < 2 * finestSpacing ? 2 : 1;
      size[axis] /= level.stride[axis];
      spacing[axis] *= static_cast<double>(level.stride[axis]);
    }
    for (size_t axis = 0; axis < 3; ++axis)
    {
      level.kernel[axis] = size[axis] > 1 && spacing[axis] <= 3 * getFinestSpacing() ? 3 : 1;
    }
  }
  return levels;
}

/** Returns a patch size that is as close to a cube in physical space as `imageSize` allows. */
Size
ChoosePatchSize(const Size & imageSize, const PixelNetwork & classifier)
{
  const size_t targetPixelCount = imageSize[2] > 1 ? 32 * 32 * 32 : 64 * 64;
  const Size   sizeMultiple = classifier.network.GetSizeMultiple();
  Size         size = sizeMultiple;
  while (size[0] * size[1] * size[2] < targetPixelCount)
  {
    Lengths extents{};
    for (size_t axis = 0; axis < 3; ++axis)
    {
      extents[axis] =
        size[axis] < imageSize[axis] ? static_cast<double>(size[axis]) * classifier.spacing[axis] : HUGE_VAL;
    }
    const size_t shortest = std::ranges::min_element(extents) - extents.begin();
    if (extents[shortest] == HUGE_VAL)
    {
      break;
    }
    size[shortest] += sizeMultiple[shortest];
  }
  return size;
}

/** Returns the total pixel count of all training patches. */
double
GetPixelBudget(const PixelNetwork & classifier, bool isVolume)
{
  if (!classifier.IsAnatomical())
  {
    const double planarBudget = classifier.classes.empty() ? 80e6 : 150e6;
    return isVolume ? 400e6 : planarBudget;
  }
  // Larger and more numerous structures take longer to learn.
  double foregroundCount = 0;
  std::ranges::for_each(classifier.atlas.structures,
                        [&](const Structure & structure) { foregroundCount += structure.pixelCount; });
  return isVolume ? 300e6 * std::clamp(std::pow(foregroundCount / 5000, 0.2), 1.0, 3.0) : 200e6;
}

/** Copies the weights of `initial` for the inputs and the outputs that `classifier` shares with it. */
void
CopyWeights(const PixelNetwork & initial, PixelNetwork & classifier)
{
  const UNet & source = initial.network;
  UNet &       target = classifier.network;
  Random       random(0);
  target.Initialize(random);
  std::copy(source.layers.begin() + 1, source.layers.end() - 1, target.layers.begin() + 1);

  const size_t width = source.levels.front().width;
  target.layers.front().biases = source.layers.front().biases;
  std::ranges::fill(target.layers.front().weights, 0.0F);
  for (size_t tap = 0; tap < source.layers.front().weights.size() / source.inputs / width; ++tap)
  {
    // The coordinates of Position::Box mean something else.
    const size_t count =
      initial.position == classifier.position ? source.inputs : source.inputs - initial.GetPositionInputCount();
    std::copy_n(&source.layers.front().weights[tap * source.inputs * width],
                count * width,
                &target.layers.front().weights[tap * target.inputs * width]);
  }

  const size_t firstClass = classifier.GetFirstClassOutput();
  for (size_t output = 0; output < source.outputs; ++output)
  {
    const size_t column =
      output < firstClass ? output
                          : firstClass + (std::ranges::find(classifier.classes, initial.classes[output - firstClass]) -
                                          classifier.classes.begin());
    target.layers.back().biases[column] = source.layers.back().biases[output];
    for (size_t row = 0; row < width; ++row)
    {
      target.layers.back().weights[row * target.outputs + column] =
        source.layers.back().weights[row * source.outputs + output];
    }
  }
}

/** Keeps the grid and the normalisation on which the weights of `initial` depend. */
void
InheritFingerprint(const PixelNetwork & initial, PixelNetwork & classifier)
{
  Fingerprint & fingerprint = classifier.fingerprint.value();
  if (const auto & previous = initial.fingerprint)
  {
    fingerprint.ctWaterValue = previous->ctWaterValue;
    if (!previous->hasSpacing || !fingerprint.hasSpacing)
    {
      return;
    }
    for (size_t axis = 0; axis < 3; ++axis)
    {
      fingerprint.minimumExtent[axis] = std::min(fingerprint.minimumExtent[axis], previous->minimumExtent[axis]);
      fingerprint.maximumExtent[axis] = std::max(fingerprint.maximumExtent[axis], previous->maximumExtent[axis]);
    }
    classifier.spacing = initial.spacing;
  }
  if (!initial.atlas.structures.empty())
  {
    classifier.atlas = { std::vector<Structure>(classifier.classes.size()), initial.atlas.scale };
    for (size_t index = 0; index < initial.classes.size(); ++index)
    {
      classifier.atlas
        .structures[std::ranges::find(classifier.classes, initial.classes[index]) - classifier.classes.begin()] =
        initial.atlas.structures[index];
    }
  }
}
} // namespace

NetworkPlan
PlanNetwork(const std::vector<CaseSurvey> & cases,
            size_t                          channelCount,
            const PixelNetwork *            initial,
            PixelNetwork &                  classifier)
{
  ComputeFingerprint(cases, classifier);
  if (initial != nullptr)
  {
    InheritFingerprint(*initial, classifier);
  }
  if (classifier.IsAnatomical())
  {
    UpdateAtlas(cases, classifier);
    // With fewer structures their layout says too little, and would only repeat the errors of the first pass.
    classifier.position = classifier.classes.size() > 3 ? PixelNetwork::Position::Atlas : PixelNetwork::Position::None;
  }
  Size size{};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    size[axis] =
      ComputeCaseMedian(cases, [&](const CaseSurvey & survey) { return GetResampledSize(survey, classifier)[axis]; });
  }
  classifier.keptClassCount = 4;
  classifier.network = { channelCount + classifier.GetPositionInputCount(),
                         classifier.GetFirstClassOutput() + classifier.classes.size(),
                         initial != nullptr ? initial->network.levels
                                            : PlanLevels(size, classifier.spacing, classifier.classes.size()),
                         {},
                         classifier.GetPositionInputCount() };
  NetworkPlan plan{ ChoosePatchSize(size, classifier) };
  // Dice would make the probabilities overconfident where annotators disagree.
  plan.diceWeight = classifier.IsAnatomical() && cases.front().annotatorCount == 1 ? 1 : 0;

  // A small data set needs fewer steps than the budget allows.
  constexpr double MaximumEpochCount = 150;
  constexpr double MinimumStepCount = 1000;
  double           labeledCount = 0;
  for (const CaseSurvey & survey : cases)
  {
    const Size caseSize = GetResampledSize(survey, classifier);
    labeledCount += survey.labeledFraction * static_cast<double>(caseSize[0] * caseSize[1] * caseSize[2]);
  }
  const auto pixelsPerStep =
    static_cast<double>(plan.patchSize[0] * plan.patchSize[1] * plan.patchSize[2] * UNetOptimizer::BatchSize);
  const double pixelCount = std::min(std::max(MaximumEpochCount * labeledCount, MinimumStepCount * pixelsPerStep),
                                     GetPixelBudget(classifier, size[2] > 1));
  plan.stepCount = std::lround(classifier.effort * pixelCount / pixelsPerStep);

  if (initial != nullptr)
  {
    if (const size_t count = initial->network.inputs - initial->GetPositionInputCount(); count != channelCount)
    {
      ThrowError("the model to fine-tune needs {}, but the cases have {}", FormatCount(count, "channel"), channelCount);
    }
    CopyWeights(*initial, classifier);
    plan.stepCount /= 2;
    plan.rateScale = 0.5F;
  }
  return plan;
}
} // namespace itk::segtree

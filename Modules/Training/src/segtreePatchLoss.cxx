// SPDX-License-Identifier: Apache-2.0
#include "segtreePatchLoss.h"
#include "itk_eigen.h"
#include "segtreeSoftmax.h"
#include ITK_EIGEN(Core)
#include <algorithm>
#include <cmath>

namespace itk::segtree
{
void
PatchSums::Blend(const PatchSums & other, float rate)
{
  std::ranges::transform(values, other.values, values.begin(), [rate](float a, float b) { return a + rate * (b - a); });
}

PatchSums
PatchSums::ComputeMean(const std::vector<PatchSums> & sums)
{
  PatchSums mean = sums.front();
  for (size_t index = 1; index < sums.size(); ++index)
  {
    mean.Blend(sums[index], 1 / static_cast<float>(index + 1));
  }
  return mean;
}

double
PatchSums::GetMeanDice() const
{
  const size_t classCount = (values.size() - FirstClass) / 2;
  double       sum = 0;
  double       count = 0;
  for (size_t index = FirstClass + 1; index < FirstClass + classCount; ++index)
  {
    if (values[index + classCount] > 0)
    {
      sum += 2 * values[index] / values[index + classCount];
      ++count;
    }
  }
  return count > 0 ? sum / count : 0;
}

PatchSums
ComputeLossGradient(const PixelNetwork & classifier,
                    const Patch &        patch,
                    const PatchSums &    average,
                    float                diceWeight,
                    Table<float> &       logits)
{
  const size_t               firstClass = classifier.GetFirstClassOutput();
  const auto                 classCount = std::ssize(classifier.classes);
  PatchSums                  sums(classCount);
  Eigen::Map<Eigen::ArrayXf> intersections(sums.values.data() + PatchSums::FirstClass, classCount);
  Eigen::Map<Eigen::ArrayXf> totals(intersections.data() + classCount, classCount);

  // The derivative of the Dice term by the probability of a class is its cost, less its reward if it is the target.
  Eigen::ArrayXf costs = Eigen::ArrayXf::Zero(classCount);
  Eigen::ArrayXf rewards = costs;
  for (ptrdiff_t index = 1; index < classCount && average.values[PatchSums::Weight] > 0; ++index)
  {
    const float * const means = &average.values[PatchSums::FirstClass + index];
    const float         total = means[classCount] + 1e-4F * average.values[PatchSums::Weight];
    rewards[index] = 2 * diceWeight * average.values[PatchSums::Weight] / static_cast<float>(classCount - 1) / total;
    costs[index] = rewards[index] * means[0] / total;
  }

  constexpr size_t ChunkSize = 64;
  for (size_t pixel = 0; pixel < patch.targets.size(); ++pixel)
  {
    float * const row = logits[pixel];
    if (pixel % ChunkSize == 0)
    {
      ApplySigmoidAndSoftmax(row, std::min(ChunkSize, patch.targets.size() - pixel), logits.GetWidth(), firstClass);
    }
    const auto [boundary, across, classIndex, pixelWeight] = patch.targets[pixel];
    const float weight = patch.weight * static_cast<float>(pixelWeight);
    // The loss is only displayed, so a sample suffices.
    if (constexpr size_t Stride = 17; pixel % Stride == 0 && boundary != PixelTarget::Unknown)
    {
      const float target = static_cast<float>(boundary) / PixelTarget::Certain;
      sums.values[PatchSums::CrossEntropy] -=
        Stride * (target * std::log(row[0]) + (1 - target) * std::log(1.000001F - row[0]) +
                  (classIndex != PixelTarget::Unknown ? std::log(row[firstClass + classIndex]) : 0));
    }
    sums.values[PatchSums::Weight] += boundary != PixelTarget::Unknown ? 1 : 0;
    for (size_t output = 0; output < firstClass; ++output)
    {
      const uint8_t target = output == 0 ? boundary : across;
      row[output] =
        target == PixelTarget::Unknown ? 0 : weight * (row[output] - static_cast<float>(target) / PixelTarget::Certain);
    }
    Eigen::Map<Eigen::ArrayXf> probabilities(row + firstClass, classCount);
    if (classIndex == PixelTarget::Unknown)
    {
      probabilities.setZero();
      continue;
    }
    const float probability = probabilities[classIndex];
    totals += probabilities;
    totals[classIndex] += 1;
    intersections[classIndex] += probability;
    const float meanCost = (probabilities * costs).sum() - probability * rewards[classIndex];
    probabilities *= weight * (costs + (1 - meanCost));
    probabilities[classIndex] -= weight * (1 + probability * rewards[classIndex]);
  }
  std::ranges::for_each(sums.values, [&patch](float & value) { value *= patch.weight; });
  return sums;
}

PatchSums
ScorePatches(const PixelNetwork &       classifier,
             const std::vector<Patch> & patches,
             const UNet::Size &         size,
             const Execution &          execution)
{
  const size_t           classCount = std::max<size_t>(classifier.classes.size(), 2);
  std::vector<PatchSums> sums(patches.size(), PatchSums(classCount));
  execution.ForEach(patches.size(), [&](size_t index) {
    const Table<float> logits = classifier.network.Predict(patches[index].input, size, UNet::Algorithm::Winograd);
    float * const      intersections = &sums[index].values[PatchSums::FirstClass];
    for (size_t pixel = 0; pixel < patches[index].targets.size(); ++pixel)
    {
      const PixelTarget & target = patches[index].targets[pixel];
      const bool          hasClasses = !classifier.classes.empty();
      if ((hasClasses ? target.classIndex : target.boundary) != PixelTarget::Unknown)
      {
        const float * const first = logits[pixel] + classifier.GetFirstClassOutput();
        const size_t        predicted =
          hasClasses ? std::max_element(first, logits[pixel + 1]) - first : size_t{ logits[pixel][0] > 0 };
        const size_t expected = hasClasses ? target.classIndex : target.boundary / PixelTarget::Certain;
        intersections[expected] += predicted == expected ? 1 : 0;
        ++intersections[classCount + predicted];
        ++intersections[classCount + expected];
      }
    }
  });
  return PatchSums::ComputeMean(sums);
}
} // namespace itk::segtree

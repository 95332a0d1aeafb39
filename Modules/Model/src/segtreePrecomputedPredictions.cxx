// SPDX-License-Identifier: Apache-2.0
#include "segtreePrecomputedPredictions.h"

#include "segtreeAffinityConvention.h"
#include "segtreeFormat.h"
#include "segtreeNetworkOutputs.h"
#include "segtreeParameterNames.h"
#include "segtreeRecipeNetwork.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace itk::segtree
{
namespace
{
ImageView
MakeOwningView(Buffer<float> values, const Geometry & geometry, const std::string & name)
{
  const auto owner = std::make_shared<Buffer<float>>(std::move(values));
  const auto components = static_cast<unsigned int>(owner->size() / geometry.GetPixelCount());
  return { owner->data(), IOComponentEnum::FLOAT, components, false, geometry, name, owner };
}

void
RequirePlausibleBoundaries(const Inputs & inputs)
{
  const BoundaryMapFault fault = FindBoundaryMapFault(inputs.boundaries, inputs.mask);
  if (fault == BoundaryMapFault::MostlyHigh)
  {
    ThrowError("{} is high nearly everywhere, so it is not a boundary map; give it as affinities",
               inputs.boundaries.name);
  }
  if (fault == BoundaryMapFault::ReversedAxes)
  {
    ThrowError("the components of {} appear to be in the order (z,) y, x; expected x, y(, z) for a boundary map; "
               "give it as affinities, with {} set to inverted",
               inputs.boundaries.name,
               GetParameterName("affinity-convention"));
  }
}

/** Returns inputs.affinities as a boundary map. Throws, with `hint` appended to the message, if their values
 * contradict inputs.affinityConvention. */
ImageView
ConvertAndVerifyAffinities(const Inputs & inputs, const std::string & hint)
{
  const AffinityConvention convention = ParseAffinityConvention(inputs.affinityConvention);
  ImageView                boundaries = ConvertAffinitiesToBoundaries(inputs.affinities, convention);
  const BoundaryMapFault   fault = FindBoundaryMapFault(boundaries, inputs.mask);
  const std::string        parameter = GetParameterName("affinity-convention");
  if (fault == BoundaryMapFault::MostlyHigh && convention.isInverted)
  {
    ThrowError("{} is mostly high, so its affinities are not inverted; remove inverted from {}{}",
               boundaries.name,
               parameter,
               hint);
  }
  if (fault == BoundaryMapFault::MostlyHigh)
  {
    ThrowError("{} is mostly low, but affinities are high within regions. If these are high on boundaries, set {} to "
               "inverted (torch-em) or inverted,xyz,next (pytorch-3dunet){}",
               boundaries.name,
               parameter,
               hint);
  }
  if (fault == BoundaryMapFault::MixedPolarity)
  {
    ThrowError("{} has both mostly high and mostly low channels, so they are not affinities{}", boundaries.name, hint);
  }
  if (fault == BoundaryMapFault::ReversedAxes)
  {
    ThrowError("the channels of {} appear to be in the order {} {}{}",
               boundaries.name,
               convention.isXFirst ? "(z,) y, x; remove xyz from" : "x, y(, z); add xyz to",
               parameter,
               hint);
  }
  return boundaries;
}

/** Returns, for each pixel, the maximum absolute difference in any class probability from a face neighbour. */
ImageView
ComputeClassBoundaries(const ImageView & probabilities, const Mask & mask, const Execution & execution)
{
  const ProbabilityRows rows = ReadProbabilityRows(probabilities, mask);
  const Grid            grid(probabilities.geometry);
  Buffer<float>         strengths(grid.GetPixelCount(), 0.0F);
  execution.ForEachRange(grid.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
        if (mask.Contains(neighbor))
        {
          rows.ForEachEntry(pixel, [&](uint32_t index, float probability) {
            strengths[pixel] = std::max(strengths[pixel], std::abs(probability - rows.GetProbability(neighbor, index)));
          });
        }
      });
      strengths[pixel] = mask.Contains(pixel) ? strengths[pixel] : NAN;
    }
  });
  return MakeOwningView(std::move(strengths), probabilities.geometry, probabilities.name);
}

bool
AreProbabilities(const Buffer<float> & values)
{
  return std::ranges::all_of(values, [](float value) { return value > -1e-3F && value < 1 + 1e-3F; });
}

/** Applies softmax or sigmoid unless `values` are in [0, 1]. Networks are often exported without their final
 * activation. */
void
ActivateLogits(Buffer<float> & values, size_t channelCount, bool areClasses)
{
  if (AreProbabilities(values))
  {
    return;
  }
  for (size_t first = 0; first < values.size(); first += channelCount)
  {
    ConvertLogitsToProbabilities(&values[first], areClasses && channelCount > 1 ? 0 : channelCount, channelCount);
  }
}

bool
AreChannelsNormalized(const Buffer<float> & values, size_t channelCount, const Mask & mask)
{
  for (size_t first = 0; first < values.size(); first += channelCount)
  {
    if (mask.Contains(first / channelCount) &&
        std::abs(std::accumulate(&values[first], values.data() + first + channelCount, -1.0F)) > 0.01F)
    {
      return false;
    }
  }
  return true;
}

std::string
GetNetworkHint()
{
  return Format(". Set {} to specify the kind of output, or {} to select one zero-based channel",
                GetParameterName("network-output"),
                GetParameterName("network-channel"));
}

/** Returns whether the minority class of two is a thin sheet: most of its pixels have the other class on both
 * sides. */
bool
HasMembraneClass(const Buffer<float> & values, const Grid & grid)
{
  constexpr size_t      Radius = 3;
  std::array<size_t, 2> pixelCounts{};
  std::array<size_t, 2> thinCounts{};
  const auto            getClass = [&](size_t pixel) { return values[2 * pixel + 1] > values[2 * pixel] ? 1 : 0; };
  for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
  {
    const int  pixelClass = getClass(pixel);
    const auto index = grid.GetCoordinates(pixel);
    bool       isThin = false;
    for (size_t axis = 0; axis < 2; ++axis)
    {
      const size_t step = Radius * grid.stride[axis];
      isThin = isThin || (index[axis] >= Radius && index[axis] + Radius < grid.size[axis] &&
                          getClass(pixel - step) != pixelClass && getClass(pixel + step) != pixelClass);
    }
    ++pixelCounts[pixelClass];
    thinCounts[pixelClass] += isThin ? 1 : 0;
  }
  const size_t minorityClass = pixelCounts[1] < pixelCounts[0] ? 1 : 0;
  return 2 * thinCounts[minorityClass] > pixelCounts[minorityClass];
}

/** Returns one of BoundaryOutputNames, inferred from `values`, for an output with any other name. */
std::string
InferOutputKind(const Buffer<float> & values,
                size_t                channelCount,
                const Inputs &        inputs,
                const Mask &          mask,
                const Network &       network)
{
  if (channelCount == 1)
  {
    return "boundaries";
  }
  if (AreChannelsNormalized(values, channelCount, mask))
  {
    if (channelCount == 2 && !inputs.classesRequested && HasMembraneClass(values, Grid(inputs.image.geometry)))
    {
      ThrowError(
        "the 2 channels of the network {} sum to 1 and one is thin, so it may be either a class or a boundary map{}",
        network.GetName(),
        GetNetworkHint());
    }
    return "classes";
  }
  if (!AreProbabilities(values) || channelCount < network.GetSignature().dimension)
  {
    ThrowError("cannot infer the kind of output from the {} channels of the network {}{}",
               channelCount,
               network.GetName(),
               GetNetworkHint());
  }
  return "affinities";
}

/** Clips to `window`, if set, and standardises each channel to zero mean and unit variance within `mask`. */
Tensor
ComputeZScores(const ImageView &             image,
               const Mask &                  mask,
               const std::optional<Window> & window,
               const Execution &             execution)
{
  Window range{ HUGE_VAL, -HUGE_VAL };
  VisitPixels(image, [&](auto values) {
    for (size_t index = 0; index < image.geometry.GetPixelCount() * image.components; ++index)
    {
      if (const auto value = static_cast<double>(values[index]);
          std::isfinite(value) && mask.Contains(index / image.components))
      {
        range = { std::min(range.low, value), std::max(range.high, value) };
      }
    }
  });
  Tensor tensor = ComputeUnitIntensities(image, mask, window || range.low >= range.high ? window : range, execution);
  for (size_t channel = 0; channel < tensor.channels; ++channel)
  {
    double count = 0;
    double sum = 0;
    double squareSum = 0;
    for (size_t pixel = 0; pixel < tensor.GetPixelCount(); ++pixel)
    {
      const double value = mask.Contains(pixel) ? tensor[channel][pixel] : 0;
      count += mask.Contains(pixel) ? 1 : 0;
      sum += value;
      squareSum += value * value;
    }
    const double mean = sum / count;
    const double deviation = std::sqrt(std::max(squareSum / count - mean * mean, 1e-16));
    std::transform(tensor[channel], tensor[channel + 1], tensor[channel], [=](float value) {
      return static_cast<float>((value - mean) / deviation);
    });
  }
  return tensor;
}

Buffer<float>
SelectChannel(const Buffer<float> & values, size_t channelCount, size_t channel)
{
  Buffer<float> selected(values.size() / channelCount);
  for (size_t pixel = 0; pixel < selected.size(); ++pixel)
  {
    selected[pixel] = values[pixel * channelCount + channel];
  }
  return selected;
}

void
RunBoundaryNetwork(const NetworkRecipe &         recipe,
                   const std::optional<Window> & window,
                   Inputs &                      inputs,
                   const Execution &             execution)
{
  const NetworkOptions & options = recipe.options;
  const auto             network = OpenNetwork(recipe, execution);
  const std::string      output = FindBoundaryOutput(*network);
  const Mask mask(inputs.mask, ListValueImages(inputs.image, inputs.featureMaps), execution.ForNestedTask());

  const auto normalize = options.input == "zscore" ? ComputeZScores : ComputeUnitIntensities;
  Tensor     image = normalize(inputs.image, mask, window, execution.WithProgressRange(0, 0.05));
  for (const ImageView & featureMap : inputs.featureMaps)
  {
    const Tensor featureTensor = normalize(featureMap, mask, std::nullopt, execution.WithoutProgress());
    image.values.insert(image.values.end(), featureTensor.values.begin(), featureTensor.values.end());
    image.channels += featureTensor.channels;
  }
  Buffer<float> values =
    RunNetworkInTiles(*network, image, mask, inputs.image.name, output, execution.WithProgressRange(0.05, 1));
  size_t channelCount = values.size() / image.GetPixelCount();
  if (options.channel)
  {
    if (*options.channel >= channelCount)
    {
      ThrowError("{} is {} (zero-based), but the network {} gives {}",
                 GetParameterName("network-channel"),
                 *options.channel,
                 network->GetName(),
                 FormatCount(channelCount, "channel"));
    }
    values = SelectChannel(values, std::exchange(channelCount, 1), *options.channel);
  }

  std::string outputKind = options.output;
  if (outputKind.empty())
  {
    outputKind = std::ranges::contains(BoundaryOutputNames, output)
                   ? output
                   : InferOutputKind(values, channelCount, inputs, mask, *network);
    execution.Warn(Format("the output of the network {} is taken as {}", network->GetName(), outputKind));
  }
  ActivateLogits(values, channelCount, outputKind == "classes");
  constexpr std::array DestinationMembers{ &Inputs::boundaries, &Inputs::affinities, &Inputs::probabilities };
  inputs.*DestinationMembers.at(std::ranges::find(BoundaryOutputNames, outputKind) - BoundaryOutputNames.begin()) =
    MakeOwningView(std::move(values), inputs.image.geometry, "the output of the network " + network->GetName());
  inputs.affinityConvention =
    inputs.affinityConvention.empty() ? options.affinityConvention : inputs.affinityConvention;
  if (inputs.boundaries && FindBoundaryMapFault(inputs.boundaries, inputs.mask) != BoundaryMapFault::None)
  {
    ThrowError("the {} channels of the network {} are not one boundary map for each axis{}",
               channelCount,
               network->GetName(),
               GetNetworkHint());
  }
}
} // namespace

ProbabilityRows
ReadProbabilityRows(const ImageView & probabilities, const Mask & mask)
{
  // Integer types are scaled by their maximum, unless the image is binary.
  const float        fullScale = VisitPixels(probabilities, [&](auto values) {
    const size_t count = probabilities.geometry.GetPixelCount() * probabilities.components;
    const bool   isBinary = std::all_of(values, values + count, [](auto value) { return value <= 1; });
    return isBinary ? 1 : static_cast<float>(FullScale<Pointee<decltype(values)>>);
  });
  const size_t       componentCount = probabilities.components;
  std::vector<float> row(std::max<size_t>(componentCount, 2));
  ProbabilityRows    rows(probabilities.geometry.GetPixelCount(), row.size());
  const auto         storeRow = [&](size_t pixel) {
    row.front() = componentCount == 1 ? fullScale - row.back() : row.front();
    float total = 0;
    for (float & value : row)
    {
      if (mask.Contains(pixel) && (value < -1e-3F * fullScale || value > 1.001F * fullScale))
      {
        ThrowError("{} contains {:g}; expected class probabilities in [0, {:g}]", probabilities.name, value, fullScale);
      }
      total += value = mask.Contains(pixel) ? std::max(value, 0.0F) : 0;
    }
    for (float & value : row)
    {
      value = total > 0 ? value / total : static_cast<float>(&value == &row.front());
    }
    rows.SetRow(pixel, row.data());
  };
  VisitPixels(probabilities, [&](auto values) {
    for (size_t pixel = 0; pixel < probabilities.geometry.GetPixelCount(); ++pixel)
    {
      std::copy_backward(values + pixel * componentCount, values + (pixel + 1) * componentCount, row.end());
      storeRow(pixel);
    }
  });
  return rows;
}

Inputs
ResolveBoundaries(Inputs inputs, const Model & model, const Execution & execution)
{
  if (inputs.boundaries && inputs.affinities)
  {
    ThrowError("specify a boundary map or affinities for {}, not both", inputs.image.name);
  }
  RequireSameGrid(inputs.image, inputs.affinities);
  RequireSameGrid(inputs.image, inputs.probabilities);
  RequireSameGrid(inputs.image, inputs.boundaries);
  RequirePlausibleBoundaries(inputs);
  const bool runsNetwork = model.boundaryNetwork && !inputs.HasBoundaries();
  if (runsNetwork)
  {
    RunBoundaryNetwork(*model.boundaryNetwork,
                       inputs.window ? inputs.window : model.recipes.front().normalization.window,
                       inputs,
                       execution);
  }
  if (inputs.affinities)
  {
    inputs.boundaries = ConvertAndVerifyAffinities(inputs, runsNetwork ? GetNetworkHint() : "");
    inputs.affinities = {};
  }
  if (inputs.probabilities && !inputs.boundaries)
  {
    const Mask mask(inputs.mask, { inputs.probabilities }, execution.ForNestedTask());
    inputs.boundaries = ComputeClassBoundaries(inputs.probabilities, mask, execution.WithoutProgress());
  }
  return inputs;
}
} // namespace itk::segtree

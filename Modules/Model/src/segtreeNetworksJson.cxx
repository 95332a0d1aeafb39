// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetworksJson.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <set>

namespace itk::segtree
{
namespace
{
constexpr std::array NetworkStringOptions{ std::pair("output", &NetworkOptions::output),
                                           std::pair("input", &NetworkOptions::input),
                                           std::pair("affinity_convention", &NetworkOptions::affinityConvention) };

constexpr std::array InputNames{ "visual", "geometry", "level", "pairs" };
constexpr std::array InputMembers{ &MarginalInputs::visual,
                                   &MarginalInputs::geometry,
                                   &MarginalInputs::level,
                                   &MarginalInputs::pairs };
constexpr std::array Losses{ "hellinger", "energy" };

MultilayerPerceptron
ReadEstimator(const Field & field)
{
  MultilayerPerceptron perceptron = ReadPerceptron(field);
  field.Require(perceptron.layers.empty() || perceptron.GetOutputCount() == 1,
                "an array of layers, the last with 1 output");
  return perceptron;
}

template <typename T, typename TRead>
std::array<T, 3>
ReadTriple(const Field & field, const TRead & read)
{
  const std::vector<Field> elements = field.GetElements();
  field.Require(elements.size() == 3, "an array of 3 numbers");
  return { read(elements[0]), read(elements[1]), read(elements[2]) };
}

UNet::Level
ReadLevel(const Field & field, bool isFirst)
{
  field.AllowKeys({ "width", "stride", "kernel" });
  UNet::Level level{ field["width"].GetNumber<size_t>(1, 128) };
  level.stride = ReadTriple<size_t>(
    field["stride"], [=](const Field & element) { return element.GetNumber<size_t>(1, isFirst ? 1 : 2); });
  level.kernel = ReadTriple<size_t>(field["kernel"], [](const Field & element) {
    element.Require(element.GetNumber<size_t>(1, 3) != 2, "1 or 3");
    return element.GetNumber<size_t>(1, 3);
  });
  return level;
}

Lengths
ReadLengths(const Field & field, double minimum)
{
  return ReadTriple<double>(field, [minimum](const Field & length) { return length.GetNumber(minimum, DBL_MAX); });
}

Json
WriteFingerprint(const Fingerprint & fingerprint)
{
  Json json{ { "has_spacing", fingerprint.hasSpacing },
             { "minimum_extent", fingerprint.minimumExtent },
             { "maximum_extent", fingerprint.maximumExtent },
             { "low_intensity", fingerprint.intensityRange.low },
             { "high_intensity", fingerprint.intensityRange.high } };
  if (fingerprint.ctWaterValue)
  {
    json["ct_water"] = *fingerprint.ctWaterValue;
  }
  return json;
}

Fingerprint
ReadFingerprint(const Field & field)
{
  field.AllowKeys({ "has_spacing", "minimum_extent", "maximum_extent", "low_intensity", "high_intensity", "ct_water" });
  return { field["has_spacing"].GetBoolean(),
           ReadLengths(field["minimum_extent"], 0),
           ReadLengths(field["maximum_extent"], 0),
           { field["low_intensity"].GetNumber(-DBL_MAX, DBL_MAX),
             field["high_intensity"].GetNumber(-DBL_MAX, DBL_MAX) },
           field.HasKey("ct_water") ? std::optional(field["ct_water"].GetNumber(-1e6, 1e6)) : std::nullopt };
}

Json
WriteAtlas(const Atlas & atlas)
{
  Json json{ { "scale", atlas.scale }, { "structures", Json::array() } };
  for (const auto & [position, pixelCount, isConnected] : atlas.structures)
  {
    json["structures"].push_back({ { "position", position }, { "pixels", pixelCount }, { "connected", isConnected } });
  }
  return json;
}

Atlas
ReadAtlas(const Field & field, size_t classCount)
{
  field.AllowKeys({ "scale", "structures" });
  Atlas atlas{ {}, ReadLengths(field["scale"], DBL_MIN) };
  for (const Field & structure : field["structures"].GetElements())
  {
    structure.AllowKeys({ "position", "pixels", "connected" });
    atlas.structures.push_back({ ReadLengths(structure["position"], -DBL_MAX),
                                 structure["pixels"].GetNumber(0.0, DBL_MAX),
                                 structure["connected"].GetBoolean() });
  }
  field["structures"].Require(atlas.structures.size() == classCount, "an array with one element for each class");
  return atlas;
}

void
ReadClasses(const Field & field, PixelNetwork & classifier)
{
  for (const Field & entry : field.GetElements())
  {
    entry.AllowKeys({ "label", "name" });
    const auto label = entry["label"].GetNumber<int64_t>(0, UINT32_MAX);
    entry["label"].Require(classifier.classes.empty() || label > classifier.classes.back(),
                           "greater than the previous label");
    classifier.classes.push_back(label);
    classifier.classNames.push_back(entry["name"].GetString());
  }
  field.Require(classifier.classes.size() != 1 && classifier.classes.size() <= PixelNetwork::MaximumClassCount,
                Format("empty, or an array of 2 to {} classes", PixelNetwork::MaximumClassCount));
}
} // namespace

std::vector<double>
RoundToShortest(const std::vector<float> & values)
{
  std::vector<double> numbers;
  for (const float value : values)
  {
    std::array<char, 32> digits{};
    double               shortest = 0;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr, shortest);
    numbers.push_back(static_cast<float>(shortest) == value ? shortest : value);
  }
  return numbers;
}

std::vector<std::string>
ReadFeatureNames(const Field & field, const std::vector<std::string> & known)
{
  const std::set<std::string> allowed(known.begin(), known.end());
  std::set<std::string>       used;
  std::vector<std::string>    names;
  for (const Field & element : field.GetElements())
  {
    const std::string & name = names.emplace_back(element.GetString());
    element.Require(used.insert(name).second, "a unique name");
    element.Require(known.empty() || allowed.contains(name), "the name of a known pair feature");
  }
  field.Require(!names.empty(), "an array of at least one name");
  return names;
}

Json
WritePerceptron(const MultilayerPerceptron & perceptron)
{
  Json layers = Json::array();
  for (const auto & [weights, biases] : perceptron.layers)
  {
    layers.push_back({ { "weights", RoundToShortest(weights) }, { "biases", RoundToShortest(biases) } });
  }
  return layers;
}

MultilayerPerceptron
ReadPerceptron(const Field & field)
{
  MultilayerPerceptron perceptron;
  auto &               layers = perceptron.layers;
  for (const Field & layer : field.GetElements())
  {
    layer.AllowKeys({ "weights", "biases" });
    const MultilayerPerceptron::Layer parsed{ layer["weights"].GetWeights(), layer["biases"].GetWeights() };
    layer["biases"].Require(!parsed.biases.empty(), "one number for each output");
    const size_t inputCount =
      layers.empty() ? parsed.weights.size() / parsed.biases.size() : layers.back().biases.size();
    layer["weights"].Require(inputCount > 0 && parsed.weights.size() == inputCount * parsed.biases.size(),
                             "one number for each input and output");
    layers.push_back(parsed);
  }
  return perceptron;
}

Json
WriteNetwork(const NetworkRecipe & network)
{
  Json json{ { "name", network.name }, { "fingerprint", RoundToShortest(network.fingerprint) } };
  if (network.trainingPixelCount)
  {
    json["picture_pixels"] = *network.trainingPixelCount;
  }
  for (const auto & [key, member] : NetworkStringOptions)
  {
    if (!(network.options.*member).empty())
    {
      json[key] = network.options.*member;
    }
  }
  if (network.options.channel)
  {
    json["channel"] = *network.options.channel;
  }
  return json;
}

NetworkRecipe
ReadNetwork(const Field & field)
{
  field.AllowKeys({ "name", "fingerprint", "picture_pixels", "output", "channel", "input", "affinity_convention" });
  NetworkRecipe network;
  network.name = field["name"].GetString();
  field["name"].Require(!network.name.empty() &&
                          network.name.find_first_of(std::string("/\\:\0", 4)) == std::string::npos,
                        "a name, not a path");
  network.fingerprint = field["fingerprint"].GetWeights();
  if (field.HasKey("picture_pixels"))
  {
    network.trainingPixelCount = field["picture_pixels"].GetNumber<size_t>(1024, MaximumPixelCount);
  }
  for (const auto & [key, member] : NetworkStringOptions)
  {
    network.options.*member = field.HasKey(key) ? field[key].GetString() : "";
  }
  if (field.HasKey("channel"))
  {
    network.options.channel = field["channel"].GetNumber(0U, UINT32_MAX);
  }
  network.options.Verify();
  return network;
}

Json
WritePixelNetwork(const PixelNetwork & classifier)
{
  const UNet & network = classifier.network;
  Json         json{ { "effort", classifier.effort },
                     { "by_slice", classifier.bySlice },
                     { "position", classifier.position != PixelNetwork::Position::None },
                     { "spacing", classifier.spacing },
                     { "classes", Json::array() },
                     { "inputs", network.inputs },
                     { "levels", Json::array() } };
  for (size_t index = 0; index < classifier.classes.size(); ++index)
  {
    json["classes"].push_back({ { "label", classifier.classes[index] }, { "name", classifier.classNames[index] } });
  }
  for (const UNet::Level & level : network.levels)
  {
    json["levels"].push_back({ { "width", level.width }, { "stride", level.stride }, { "kernel", level.kernel } });
  }
  if (classifier.fingerprint)
  {
    json["fingerprint"] = WriteFingerprint(*classifier.fingerprint);
    json["kept_classes"] = classifier.keptClassCount;
  }
  if (!classifier.atlas.structures.empty())
  {
    json["atlas"] = WriteAtlas(classifier.atlas);
  }
  if (classifier.minimumObjectSize)
  {
    json["minimum_object_size"] = *classifier.minimumObjectSize;
  }
  json["layers"] = WritePerceptron({ network.layers });
  return json;
}

PixelNetwork
ReadPixelNetwork(const Field & field)
{
  field.AllowKeys({ "effort",
                    "by_slice",
                    "position",
                    "spacing",
                    "classes",
                    "inputs",
                    "levels",
                    "layers",
                    "fingerprint",
                    "kept_classes",
                    "atlas",
                    "minimum_object_size" });
  PixelNetwork classifier;
  classifier.effort = field["effort"].GetNumber(0.01, 1000.0);
  classifier.bySlice = field["by_slice"].GetBoolean();
  classifier.spacing = ReadLengths(field["spacing"], DBL_MIN);
  ReadClasses(field["classes"], classifier);
  if (field.HasKey("fingerprint"))
  {
    classifier.fingerprint = ReadFingerprint(field["fingerprint"]);
    classifier.keptClassCount = field["kept_classes"].GetNumber<size_t>(0, ProbabilityRows::MaximumKeptCount);
    if (field.HasKey("minimum_object_size"))
    {
      classifier.minimumObjectSize = field["minimum_object_size"].GetNumber(0.0, 1e9);
      field["classes"].Require(classifier.classes.size() == 2,
                               "an array of 2 classes, because the model finds objects");
    }
    if (classifier.IsAnatomical())
    {
      classifier.atlas = ReadAtlas(field["atlas"], classifier.classes.size());
    }
  }
  if (field["position"].GetBoolean())
  {
    classifier.position = classifier.fingerprint ? PixelNetwork::Position::Atlas : PixelNetwork::Position::Box;
    field["position"].Require(classifier.IsAnatomical(), "false, because there is no atlas");
  }

  UNet & network = classifier.network;
  if (field["layers"].GetElements().empty() && field["levels"].GetElements().empty())
  {
    // Training chooses the inputs and the levels.
    return classifier;
  }
  network.inputs = field["inputs"].GetNumber<size_t>(classifier.GetPositionInputCount() + 1,
                                                     PixelNetwork::MaximumChannelCount + Atlas::InputCount);
  network.pointwiseInputCount = classifier.position == PixelNetwork::Position::Atlas ? Atlas::InputCount : 0;
  network.outputs = classifier.GetFirstClassOutput() + classifier.classes.size();
  for (const Field & level : field["levels"].GetElements())
  {
    network.levels.push_back(ReadLevel(level, network.levels.empty()));
  }
  field["levels"].Require(!network.levels.empty() && network.levels.size() <= 5, "an array of 1 to 5 levels");
  for (const Field & layer : field["layers"].GetElements())
  {
    layer.AllowKeys({ "weights", "biases" });
    network.layers.push_back({ layer["weights"].GetWeights(), layer["biases"].GetWeights() });
  }
  field["layers"].Require(network.layers.empty() || network.HasValidLayers(), "empty, or consistent with the levels");
  return classifier;
}

Json
WriteMarginals(const MarginalModel & model)
{
  Json json{ { "inputs", Json::array() } };
  for (size_t input = 0; input < InputNames.size(); ++input)
  {
    if (model.inputs.*InputMembers[input])
    {
      json["inputs"].push_back(InputNames[input]);
    }
  }
  json["hidden"] = model.hiddenWidths;
  json["dropout"] = model.dropout;
  json["loss"] = Losses[static_cast<size_t>(model.loss)];
  json["sampler"] = SamplingNames[static_cast<size_t>(model.sampling)];
  json["layers"] = WritePerceptron(model.network);
  if (model.swaps)
  {
    json["swaps"] = { { "count", model.swaps->count },
                      { "margin", model.swaps->margin },
                      { "layers", WritePerceptron(model.swaps->network) } };
  }
  return json;
}

MarginalModel
ReadMarginals(const Field & field)
{
  field.AllowKeys({ "inputs", "hidden", "dropout", "loss", "sampler", "layers", "swaps", "pair_features" });
  MarginalModel model;
  model.inputs = { false, false, false, false };
  for (const Field & input : field["inputs"].GetElements())
  {
    model.inputs.*InputMembers[input.GetChoiceIndex(InputNames)] = true;
  }
  field["inputs"].Require(!field["inputs"].GetElements().empty(), "an array of at least one input");
  model.hiddenWidths.clear();
  for (const Field & width : field["hidden"].GetElements())
  {
    model.hiddenWidths.push_back(width.GetNumber(1U, 4096U));
  }
  model.dropout = field["dropout"].GetNumber(0.0, 0.9);
  model.loss = static_cast<MarginalModel::Loss>(field["loss"].GetChoiceIndex(Losses));
  model.sampling =
    static_cast<Sampling>(1 + field["sampler"].GetChoiceIndex(std::array{ SamplingNames[1], SamplingNames[2] }));
  model.network = ReadEstimator(field["layers"]);
  if (field.HasKey("swaps"))
  {
    const Field swaps = field["swaps"];
    swaps.AllowKeys({ "count", "margin", "layers" });
    field["inputs"].Require(!model.inputs.pairs, "an array without \"pairs\" if there are swaps");
    model.swaps = { swaps["count"].GetNumber(0U, 100000U),
                    swaps["margin"].GetNumber(0.0, 1.0),
                    ReadEstimator(swaps["layers"]) };
  }
  return model;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeOnnxExport.h"

#include "segtreeNetworksJson.h"
#include "segtreeUNetOnnx.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
/** Returns the entries of the model file that describe the network's input and outputs, with JSON values. */
onnx::Metadata
DescribePixelNetwork(Recipe recipe)
{
  UNet & network = recipe.pixelNetwork.value().network;
  network.layers.clear();
  const Json stored = Json::parse(FormatModel({ { recipe } })).at("recipes").at(0);
  Json       entries = stored.at("pixel_network");
  entries.erase("layers");
  entries["size_multiple"] = network.GetSizeMultiple();
  for (const char * const key : { "dimension", "color", "normalization" })
  {
    entries[key] = stored.at(key);
  }
  onnx::Metadata metadata;
  for (const auto & [key, value] : entries.items())
  {
    metadata[key] = value.dump();
  }
  return metadata;
}
} // namespace

void
WriteOnnxNetwork(const Model & model, const std::filesystem::path & path)
{
  const auto hasNetwork = [](const Recipe & recipe) {
    return recipe.pixelNetwork && !recipe.pixelNetwork->network.layers.empty();
  };
  const auto networkCount = std::ranges::count_if(model.recipes, hasNetwork);
  if (networkCount == 0)
  {
    ThrowError("the model has no trained pixel network to export; training fits one only to images without a boundary "
               "map or a boundary network");
  }
  if (networkCount > 1)
  {
    ThrowError("the model has {} pixel networks, one for each kind of image, and an ONNX file holds one; train a model "
               "on one kind",
               networkCount);
  }
  const Recipe &       recipe = *std::ranges::find_if(model.recipes, hasNetwork);
  const PixelNetwork & classifier = recipe.pixelNetwork.value();
  const StagedFile     file(path);
  file.Write(FormatOnnx(
    classifier.network, recipe.input.dimension, classifier.GetFirstClassOutput(), DescribePixelNetwork(recipe)));
  file.Commit();
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeInspection.h"

#include "segtreeCut.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeImageFile.h"
#include "segtreeModel.h"
#include "segtreeRawValues.h"
#include "segtreeTables.h"
#include "segtreeTreeFile.h"
#include "segtreeValueDecoding.h"

#include <nlohmann/json.hpp>

#include <set>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
using Json = nlohmann::ordered_json;

void
DescribeGeometry(const Geometry & geometry, Json & json)
{
  const auto truncate = [&geometry](const auto & values) {
    std::vector head(values.begin(), values.begin() + geometry.dimension);
    // Adding 0 turns -0 into 0.
    std::ranges::for_each(head, [](auto & value) { value += 0; });
    return head;
  };
  json["dimension"] = geometry.dimension;
  json["size"] = truncate(geometry.size);
  json["spacing"] = truncate(geometry.spacing);
  json["unit"] = geometry.unit.empty() && (geometry.located || geometry.spacing[0] != 1) ? "mm" : geometry.unit;
  json["located"] = geometry.located;
  json["origin"] = truncate(geometry.GetPosition({}));
  for (size_t row = 0; row < geometry.dimension; ++row)
  {
    json["direction"].push_back(truncate(geometry.direction[row]));
  }
}

Json
DescribeClasses(const SegmentNames & names)
{
  // An ordered object takes linear time for each key.
  std::vector<std::pair<std::string, Json>> classes;
  for (const auto & [label, name] : names)
  {
    classes.emplace_back(std::to_string(label), name);
  }
  return Json::object_t(classes.begin(), classes.end());
}

Json
InspectImage(const Path & path, const ReadOptions & options)
{
  // A directory of class masks, or a file with segment layers, can be read only as labels.
  ImageFile file;
  try
  {
    file = { path, { Role::Image, options } };
  }
  catch (const ExceptionObject &)
  {
    if (!fs::is_directory(path) || IsDicomDirectory(path))
    {
      throw;
    }
  }
  if (!file || !file.GetClassNames().empty())
  {
    file = { path, { Role::Labels, options } };
  }
  const StoredImage & stored = file.GetStored();
  const AxisMapping & mapping = file.GetAxisMapping();
  Json                json{ { "kind", "image" },
                            { "format", stored.format },
                            { "files", std::set(stored.files.begin(), stored.files.end()).size() },
                            { "axes", mapping.axes },
                            { "shape", stored.shape } };
  DescribeGeometry(file.GetGeometry(), json);
  json["exif_orientation"] = stored.orientation;
  json["channels"] = mapping.layout.componentOffsets.size();
  json["color"] = mapping.isColor;
  json["type"] = GetTypeName(GetScaledType(stored));
  json["slope"] = stored.slope;
  json["intercept"] = stored.intercept;
  json["classes"] = DescribeClasses(file.GetClassNames());
  json["notes"] = stored.warnings;
  if (!mapping.warning.empty())
  {
    json["notes"].push_back(mapping.warning);
  }
  return json;
}

Json
InspectTree(const Path & path)
{
  const Tree tree = ReadTree(path);
  Json       json{ { "kind", "tree" } };
  DescribeGeometry(tree.superpixels->geometry, json);
  json["superpixels"] = tree.GetLeafCount();
  json["merges"] = tree.merges.size();
  json["stages"] = tree.stages.empty() ? 0 : std::ranges::max(tree.stages);
  json["best_level"] = tree.bestLevel;
  json["regions_at_best_level"] = tree.GetLeafCount() - CountMergesBelow(tree, {}, {});
  json["sampler"] = SamplingNames[static_cast<size_t>(tree.sampling)];
  json["classes"] = DescribeClasses(tree.superpixels->classes.GetNames());
  return json;
}

/** Replaces each list of weights with its length, and removes the fingerprint and the class list. */
void
RemoveWeights(Json & json)
{
  for (const char * const key : { "stages", "layers", "features", "levels" })
  {
    if (json.contains(key) && json[key].is_array())
    {
      json[key] = json[key].size();
    }
  }
  json.erase("fingerprint");
  json.erase("classes");
  for (Json & value : json)
  {
    if (value.is_object())
    {
      RemoveWeights(value);
    }
  }
}

Json
InspectModel(const Path & path)
{
  const auto model = LoadModel(path.string());
  Json       json{ { "kind", "model" } };
  json.update(Json::parse(FormatModel(*model)));
  json.erase("format");
  RemoveWeights(json);
  for (Json & recipe : json["recipes"])
  {
    RemoveWeights(recipe);
    recipe.emplace("training_summary", nullptr);
  }
  json["classes"] = DescribeClasses(model->GetClassNames());
  return json;
}

std::string
FormatValue(const Json & value)
{
  if (value.is_null())
  {
    return "not recorded";
  }
  if (value.is_structured())
  {
    const char * const separator = !value.empty() && value.front().is_number() ? ", " : "; ";
    std::string        text;
    for (const Json & element : value)
    {
      text += (text.empty() ? "" : separator) + FormatValue(element);
    }
    return value.empty() ? "none" : text;
  }
  if (value.is_string())
  {
    return FormatOnOneLine(value);
  }
  return value.is_number_float() ? Format("{:g}", value.get<double>()) : value.dump();
}

void
AppendLines(const Json & object, size_t indent, std::string & text)
{
  for (const auto & [key, value] : object.items())
  {
    const bool isNested = value.is_structured() && !value.empty() && (value.is_object() || value.front().is_object());
    text += std::string(indent, ' ') + key + (isNested ? ":\n" : ": " + FormatValue(value) + '\n');
    if (isNested)
    {
      AppendLines(value, indent + 2, text);
    }
  }
}
} // namespace

std::string
InspectFile(const Path & path, const ReadOptions & options)
{
  options.Verify();
  Json json;
  if (path.extension() == ".json" || (!fs::exists(path) && !path.has_parent_path() && !path.has_extension()))
  {
    json = InspectModel(path);
  }
  else
  {
    json = fs::is_regular_file(path) && HasTreeAttribute(path) ? InspectTree(path) : InspectImage(path, options);
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string
FormatInspection(const std::string & json)
{
  std::string text;
  AppendLines(Json::parse(json), 0, text);
  return text;
}
} // namespace itk::segtree

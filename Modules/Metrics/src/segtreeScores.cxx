// SPDX-License-Identifier: Apache-2.0
#include "segtreeScores.h"

#include "segtreeFormat.h"

#include <nlohmann/json.hpp>

namespace itk::segtree
{
namespace
{
using Json = nlohmann::ordered_json;

template <typename T>
Json
ConvertToJson(const T & value)
{
  return value;
}

template <typename T>
Json
ConvertToJson(const KeyedList<T> & values)
{
  Json object = Json::object();
  for (const auto & [key, value] : values)
  {
    object[key] = ConvertToJson(value);
  }
  return object;
}
} // namespace

NamedValues
ListValues(const Measures & measures, MeasureSelection families)
{
  NamedValues values;
  for (const NamedMeasure & measure : ListMeasures(families))
  {
    values.emplace_back(measure.key, measures.*measure.member);
  }
  return values;
}

std::string
ToJson(const Scores & scores)
{
  Json json = ConvertToJson(scores.values);
  if (json.contains("cases"))
  {
    json["cases"] = json["cases"].get<size_t>();
  }
  json.update(ConvertToJson(scores.groups));
  json.update(ConvertToJson(scores.curves));
  for (const auto & [label, name] : scores.classNames)
  {
    if (json.contains("classes") && json["classes"].contains(Format("{}", label)))
    {
      json["class_names"][Format("{}", label)] = name;
    }
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeJsonField.h"

#include "segtreeFormat.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
Field::Field(std::string_view text, std::string path)
  : m_Path(std::move(path))
{
  try
  {
    m_Value = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
  }
  catch (const nlohmann::json::exception & error)
  {
    const std::string_view cause = error.what();
    ThrowError(
      "{}{}invalid or truncated JSON: {}", m_Path, m_Path.empty() ? "" : " is ", cause.substr(cause.find(' ') + 1));
  }
}

Field::Field(const Field & parent, const nlohmann::json & value, std::string path)
  : m_Value(parent.m_Value, &value)
  , m_Path(std::move(path))
{}

bool
Field::HasKey(const char * key) const
{
  return m_Value->is_object() && m_Value->contains(key);
}

Field
Field::operator[](const char * key) const
{
  if (!HasKey(key))
  {
    ThrowError("{} is missing", GetChildPath(key));
  }
  return { *this, (*m_Value)[key], GetChildPath(key) };
}

void
Field::AllowKeys(std::initializer_list<std::string_view> keys) const
{
  Require(m_Value->is_object(), "an object");
  for (const auto & [key, value] : m_Value->get_ref<const nlohmann::json::object_t &>())
  {
    if (std::ranges::find(keys, key) == keys.end())
    {
      ThrowError("{} is not a known key", GetChildPath(key));
    }
  }
}

std::vector<Field>
Field::GetElements() const
{
  Require(m_Value->is_array(), "an array");
  std::vector<Field> elements;
  for (const nlohmann::json & element : m_Value->get_ref<const nlohmann::json::array_t &>())
  {
    elements.push_back({ *this, element, Format("{}[{}]", m_Path, elements.size()) });
  }
  return elements;
}

template <typename T>
T
Field::GetNumber(T minimum, T maximum) const
{
  const bool isInteger = std::is_signed_v<T> ? m_Value->is_number_integer() : m_Value->is_number_unsigned();
  if (!(std::is_integral_v<T> ? isInteger : m_Value->is_number()) || *m_Value < minimum || *m_Value > maximum)
  {
    Require(false, Format("{} in [{}, {}]", std::is_integral_v<T> ? "an integer" : "a number", minimum, maximum));
  }
  return m_Value->get<T>();
}

template double
Field::GetNumber(double, double) const;
template unsigned int
Field::GetNumber(unsigned int, unsigned int) const;
template int64_t
Field::GetNumber(int64_t, int64_t) const;
template uint64_t
Field::GetNumber(uint64_t, uint64_t) const;

std::vector<double>
Field::GetNumbers(double minimum, double maximum) const
{
  std::vector<double> numbers;
  for (const Field & element : GetElements())
  {
    numbers.push_back(element.GetNumber(minimum, maximum));
  }
  return numbers;
}

bool
Field::GetBoolean() const
{
  Require(m_Value->is_boolean(), "true or false");
  return m_Value->get<bool>();
}

std::string
Field::GetString() const
{
  Require(m_Value->is_string(), "a string");
  return m_Value->get_ref<const std::string &>();
}

bool
Field::IsEqual(std::string_view text) const
{
  return m_Value->is_string() && m_Value->get_ref<const std::string &>() == text;
}

std::vector<float>
Field::GetWeights() const
{
  constexpr double MaximumMagnitude = 1e20;
  Require(m_Value->is_array(), "an array");
  std::vector<float> weights;
  for (const nlohmann::json & value : m_Value->get_ref<const nlohmann::json::array_t &>())
  {
    // A model has up to a million weights, so a path is built only for an invalid one.
    const bool isValid = value.is_number() && std::abs(value.get<double>()) <= MaximumMagnitude;
    weights.push_back(static_cast<float>(
      isValid ? value.get<double>() : GetElements()[weights.size()].GetNumber(-MaximumMagnitude, MaximumMagnitude)));
  }
  return weights;
}

size_t
Field::GetChoiceIndex(std::span<const char * const> choices) const
{
  std::string list;
  for (size_t index = 0; index < choices.size(); ++index)
  {
    if (IsEqual(choices[index]))
    {
      return index;
    }
    list += Format(R"({}"{}")", index > 0 ? "," : "", choices[index]);
  }
  Require(false, Format("one of [{}]", list));
  std::unreachable();
}

void
Field::Require(bool condition, std::string_view expectation) const
{
  if (!condition)
  {
    ThrowError("{} must be {}{}", m_Path, expectation, m_Value->is_primitive() ? "; got " + m_Value->dump() : "");
  }
}

std::string
Field::GetChildPath(std::string_view key) const
{
  return Format("{}{}{}", m_Path, m_Path.empty() ? "" : ".", key);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeScores_h
#define segtreeScores_h

#include "segtreeError.h"
#include "segtreeMeasures.h"

#include <algorithm>
#include <map>
#include <string>

namespace itk::segtree
{
/** Key-value pairs in display order. */
template <typename T>
using KeyedList = std::vector<std::pair<std::string, T>>;

template <typename T>
bool
HasKey(const KeyedList<T> & values, const std::string & key)
{
  return std::any_of(values.begin(), values.end(), [&](const auto & value) { return value.first == key; });
}

/** Throws, listing the valid keys, if `key` is absent. */
template <typename T>
const T &
GetByKey(const KeyedList<T> & values, const std::string & key)
{
  const auto found = std::find_if(values.begin(), values.end(), [&](const auto & value) { return value.first == key; });
  if (found == values.end())
  {
    std::string keys;
    for (const auto & value : values)
    {
      keys += ' ' + value.first;
    }
    ThrowError("unknown key '" + key + "'; valid keys:" + (keys.empty() ? " none" : keys));
  }
  return found->second;
}

using NamedValues = KeyedList<double>;
/** Columns of equal length. */
using Curve = KeyedList<std::vector<double>>;

/** The output of an evaluator, under the keys of docs/measures.md. */
struct Scores
{
  NamedValues values;
  /** Named tables, such as "cuts" with the values at each cut. */
  KeyedList<KeyedList<NamedValues>> groups;
  KeyedList<Curve>                  curves;
  /** The names of those labels in the group "classes" that are named. */
  std::map<int64_t, std::string> classNames{}; // NOLINT(readability-redundant-member-init): optional in initialisers
};

NamedValues
ListValues(const Measures & measures, MeasureSelection families);

/** NaN is written as null. */
std::string
ToJson(const Scores & scores);
} // namespace itk::segtree

#endif

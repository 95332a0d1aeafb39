// SPDX-License-Identifier: Apache-2.0
#include "segtreeClassCatalog.h"

#include "itksys/SystemTools.hxx"
#include "segtreeLabelRuns.h"

#include <algorithm>
#include <set>

namespace itk::segtree
{
namespace
{
/** Returns the catalog key of each named nonzero label. */
std::map<int64_t, std::pair<std::string, size_t>>
GetCatalogKeys(const SegmentNames & names)
{
  std::map<int64_t, std::pair<std::string, size_t>> keys;
  std::map<std::string, size_t>                     repetitions;
  for (const auto & [label, name] : names)
  {
    if (label != 0 && !name.empty())
    {
      const std::string normalized = NormalizeClassName(name);
      keys[label] = { normalized, repetitions[normalized]++ };
    }
  }
  return keys;
}

int64_t
GetMaximumLabel(const SegmentNames & first, const SegmentNames & second)
{
  return std::max(first.empty() ? 0 : first.rbegin()->first, second.empty() ? 0 : second.rbegin()->first);
}
} // namespace

void
ClassCatalog::Add(const SegmentNames & names)
{
  for (const auto & [label, key] : GetCatalogKeys(names))
  {
    if (!m_Labels.contains(key))
    {
      const int64_t assigned = m_Names.contains(label) ? GetMaximumLabel(m_Names, names) + 1 : label;
      m_Labels[key] = assigned;
      m_Names[assigned] = names.at(label);
    }
  }
}

std::map<int64_t, int64_t>
ClassCatalog::GetLabelMap(const SegmentNames & names) const
{
  std::map<int64_t, int64_t> labelMap;
  std::set<int64_t>          targets;
  for (const auto & [label, key] : GetCatalogKeys(names))
  {
    targets.insert(labelMap[label] = m_Labels.at(key));
  }
  // An unnamed segment must not merge with a named one that takes its label.
  int64_t maximum = GetMaximumLabel(m_Names, names);
  for (const auto & [label, name] : names)
  {
    if (name.empty() && targets.contains(label))
    {
      labelMap[label] = ++maximum;
    }
  }
  std::erase_if(labelMap, [](const auto & entry) { return entry.first == entry.second; });
  return labelMap;
}

ImageView
ClassCatalog::Relabel(const ImageView & image, const SegmentNames & names) const
{
  return ApplyLabelMap(image, GetLabelMap(names));
}

std::string
NormalizeClassName(std::string name)
{
  std::ranges::replace_if(name, [](char character) { return character == ' ' || character == '-'; }, '_');
  return itksys::SystemTools::LowerCase(name);
}

ImageView
ApplyLabelMap(const ImageView & image, const std::map<int64_t, int64_t> & labelMap)
{
  return labelMap.empty() ? image : RelabelImage(image, [&labelMap](int64_t label) {
    const auto entry = labelMap.find(label);
    return entry != labelMap.end() ? entry->second : label;
  });
}
} // namespace itk::segtree

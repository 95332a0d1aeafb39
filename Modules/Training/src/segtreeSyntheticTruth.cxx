// SPDX-License-Identifier: Apache-2.0
#include "segtreeSyntheticTruth.h"

#include "segtreeFormat.h"
#include "segtreeImportSuperpixels.h"
#include "segtreeJsonField.h"

#include <numeric>
#include <set>

namespace itk::segtree
{
std::vector<ClassGroups>
ParseClassTable(std::string_view text, const std::string & name)
{
  const std::vector<Field> truths = Field(text, name).GetElements();
  if (truths.empty())
  {
    ThrowError("{} must be a JSON list with the groups of classes for each truth, such as [[], [[1, 2], [3, 4]]]",
               name);
  }
  std::vector<ClassGroups> table;
  for (const Field & truth : truths)
  {
    ClassGroups &     groups = table.emplace_back();
    std::set<int64_t> seen;
    for (const Field & group : truth.GetElements())
    {
      groups.emplace_back();
      for (const Field & id : group.GetElements())
      {
        groups.back().push_back(id.GetNumber<int64_t>(0, INT64_MAX));
        id.Require(seen.insert(groups.back().back()).second, "a class that is in no other group of its truth");
      }
    }
  }
  return table;
}

Superpixels
MakeSyntheticTruth(const ImageView & classes, const ClassGroups & groups)
{
  DenseLabels           dense = ReadLabels(classes, {});
  std::vector<uint32_t> merged(dense.ids.values.size() + 1);
  std::ranges::iota(merged, 0);
  for (size_t group = 0; group < groups.size(); ++group)
  {
    for (const int64_t id : groups[group])
    {
      if (const auto found = dense.ids.Find(id))
      {
        merged[*found + 1] = static_cast<uint32_t>(merged.size() + group);
      }
    }
  }
  std::ranges::transform(dense.labels, dense.labels.begin(), [&](uint32_t label) { return merged[label]; });
  Superpixels regions =
    ImportSuperpixels(MakeArrayView(dense.labels.data(), classes.geometry, classes.name), {}, Execution());
  regions.sourceIds = {};
  return regions;
}
} // namespace itk::segtree

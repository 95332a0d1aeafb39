// SPDX-License-Identifier: Apache-2.0
#include "segtreeDenseLabels.h"

#include "segtreeLabelRuns.h"
#include "segtreeNumbering.h"

#include <algorithm>

namespace itk::segtree
{
std::optional<uint32_t>
LabelIds::Find(int64_t id) const
{
  const auto found = std::ranges::find(values, static_cast<uint64_t>(id));
  if (found == values.end() || (id < 0 && !isSigned))
  {
    return std::nullopt;
  }
  return static_cast<uint32_t>(found - values.begin());
}

std::vector<int64_t>
LabelIds::GetSignedValues() const
{
  return { values.begin(), values.end() };
}

DenseLabels
ReadLabels(const ImageView & image, const Mask & mask)
{
  RequireLabelImage(image);
  Buffer<uint32_t> labels(image.geometry.GetPixelCount(), 0);
  Numbering        numbering;
  ForEachRun({ &image }, mask, 0, labels.size(), [&](const LabelRuns & runs) {
    for (size_t run = 0; run < runs.count; ++run)
    {
      uint32_t * const end = labels.data() + runs.lastPixels[run] + 1;
      std::fill(end - runs.lengths[run], end, numbering.GetOrInsert(runs.ids[0][run]) + 1);
    }
  });
  return { std::move(labels), { numbering.GetIds(), HasSignedIds(image) } };
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRefinement.h"

#include "segtreeLabelRuns.h"
#include "segtreeNumbering.h"

#include <algorithm>

namespace itk::segtree
{
Refinement::Refinement(const std::vector<ImageView> & images, const Mask & mask, std::optional<uint64_t> ignore)
  : atoms(images.front().geometry.GetPixelCount(), 0)
  , regions(1, images.size())
{
  std::fill(regions[0], regions[1], Unknown);
  for (size_t index = 0; index < images.size(); ++index)
  {
    RequireLabelImage(images[index]);
    const ImageView  coarser = MakeArrayView(atoms.data(), images[index].geometry, "the refinement");
    Buffer<uint32_t> finer(atoms.size(), 0);
    Numbering        ids;
    Numbering        pairs;
    ForEachRun({ &coarser, &images[index] }, mask, 0, atoms.size(), [&](const LabelRuns & runs) {
      for (size_t run = 0; run < runs.count; ++run)
      {
        const uint32_t   region = runs.ids[1][run] == ignore ? Unknown : ids.GetOrInsert(runs.ids[1][run]);
        uint32_t * const end = finer.data() + runs.lastPixels[run] + 1;
        std::fill(end - runs.lengths[run], end, pairs.GetOrInsert(runs.ids[0][run] << 32 | region) + 1);
      }
    });

    count = static_cast<uint32_t>(pairs.GetIds().size());
    Table<uint32_t> rows(size_t{ count } + 1, images.size());
    rows.Set(0, regions[0]);
    for (size_t atom = 0; atom < count; ++atom)
    {
      rows.Set(atom + 1, regions[pairs.GetIds()[atom] >> 32]);
      rows[atom + 1][index] = static_cast<uint32_t>(pairs.GetIds()[atom]);
    }
    regions = std::move(rows);
    atoms = std::move(finer);
  }
}
} // namespace itk::segtree

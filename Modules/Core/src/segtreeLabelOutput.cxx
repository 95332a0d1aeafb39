// SPDX-License-Identifier: Apache-2.0
#include "segtreeLabelOutput.h"

#include "segtreeFormat.h"

#include <algorithm>

namespace itk::segtree
{

void
RequireLabelsFit(size_t regionCount, uint64_t maximumLabel, const std::string & destination)
{
  if (regionCount > maximumLabel)
  {
    ThrowError("{} regions do not fit {}, whose largest label is {}", regionCount, destination, maximumLabel);
  }
}

void
WriteLabelPixels(const Buffer<uint32_t> & labels,
                 const uint32_t *         lookupTable,
                 size_t                   regionCount,
                 const LabelOutput &      output,
                 const Execution &        execution)
{
  RequireLabelsFit(regionCount, output.maximumLabel, "the output's pixel type");
  ImageView view;
  view.type = output.type;
  VisitPixels(view, [&]<typename TLabel>(const TLabel *) {
    execution.ForEachRange(
      labels.size(),
      4 * PixelGrain,
      [lookupTable, source = labels.data(), target = static_cast<TLabel *>(output.data)](size_t begin, size_t end) {
        if (lookupTable == nullptr)
        {
          std::transform(
            source + begin, source + end, target + begin, [](uint32_t label) { return static_cast<TLabel>(label); });
        }
        else
        {
          std::transform(source + begin, source + end, target + begin, [=](uint32_t label) {
            return static_cast<TLabel>(lookupTable[label]);
          });
        }
      });
  });
}

} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTruths.h"

#include "segtreeFormat.h"
#include "segtreeLabelRuns.h"

namespace itk::segtree
{
Truths::Truths(std::vector<ImageView> truths,
               const ImageView &      maskImage,
               std::optional<int64_t> ignoreLabel,
               const Execution &      execution)
  : images(std::move(truths))
  , ignore(ignoreLabel)
{
  if (images.empty())
  {
    ThrowError("there is no truth; expected at least one label image");
  }
  for (const ImageView & truth : images)
  {
    RequireLabelImage(truth);
    RequireSameGrid(images.front(), truth);
  }
  if (maskImage)
  {
    RequireSameGrid(images.front(), maskImage);
    mask = Mask(maskImage, { maskImage }, execution);
  }
}

void
Truths::Verify(const Geometry & result, const std::string & resultName) const
{
  for (const ImageView & truth : images)
  {
    RequireSameGrid(result, resultName, truth.geometry, truth.name);
  }
}

void
ThrowNoLabeledPixels(const ImageView & truth)
{
  ThrowError("{} has no pixel that is inside the mask and not ignored", truth.name);
}
} // namespace itk::segtree

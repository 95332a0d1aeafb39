// SPDX-License-Identifier: Apache-2.0
#include "segtreeNormalizedImage.h"
#include "segtreeFormat.h"

namespace itk::segtree
{
namespace
{
const Fingerprint *
GetFingerprint(const Recipe & recipe)
{
  return recipe.pixelNetwork && recipe.pixelNetwork->fingerprint ? &*recipe.pixelNetwork->fingerprint : nullptr;
}

Normalization
ChooseNormalization(const Inputs & inputs, const Recipe & recipe, const Mask & sampleMask, const Execution & execution)
{
  Normalization normalization{ recipe.normalization.equalization,
                               inputs.window ? inputs.window : recipe.normalization.window,
                               recipe.input.color ? ColorUse::Lab : ColorUse::Separate };
  if (const Fingerprint * const fingerprint = GetFingerprint(recipe);
      fingerprint != nullptr && fingerprint->ctWaterValue && !normalization.window)
  {
    const IntensitySample sample(inputs.image, 0, 1, sampleMask);
    if (normalization.ctWaterValue = DetectCtWaterValue(sample); !normalization.ctWaterValue)
    {
      normalization.ctWaterValue = fingerprint->ctWaterValue;
      execution.Warn(
        Format("{} does not look like CT: it has values of {:g} to {:g} where the model was trained on {:g} to {:g}",
               inputs.image.name,
               sample.GetRange().low,
               sample.GetRange().high,
               fingerprint->intensityRange.low,
               fingerprint->intensityRange.high));
    }
  }
  return normalization;
}
} // namespace

NormalizedImage::NormalizedImage(const Inputs &       inputs,
                                 const Recipe &       recipe,
                                 const Execution &    execution,
                                 const BlockContext * block)
  : view(inputs.image)
  , mask(block != nullptr ? block->mask
                          : Mask(inputs.hierarchy ? inputs.hierarchy->superpixels->GetView() : inputs.mask,
                                 ListValueImages(inputs.image, inputs.featureMaps, inputs.boundaries),
                                 execution))
  , fieldOfView(block == nullptr && GetFingerprint(recipe) != nullptr
                  ? FindFieldOfView(view, mask)
                  : FieldOfView{ { {}, Grid(view.geometry).size }, mask })
  , normalization(block != nullptr ? block->normalization
                                   : ChooseNormalization(inputs, recipe, fieldOfView.mask, execution))
  , channels(inputs.image, inputs.featureMaps, mask, normalization, execution, &fieldOfView.mask)
{}
} // namespace itk::segtree

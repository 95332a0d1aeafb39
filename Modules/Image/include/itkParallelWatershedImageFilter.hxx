// SPDX-License-Identifier: Apache-2.0
#ifndef itkParallelWatershedImageFilter_hxx
#define itkParallelWatershedImageFilter_hxx

#include "segtreeLabelOutput.h"
#include "segtreeWatershed.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
ParallelWatershedImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  const segtree::Execution execution(*this);
  const segtree::ImageView heights = segtree::MakeView(*this->GetInput(), "the image");
  const segtree::Mask      mask(
    segtree::GetAlignedView(this->GetMaskImage(), "the mask", this->GetInput(), segtree::PixelMeaning::Labels),
    { heights },
    execution);
  const segtree::Superpixels superpixels =
    segtree::ComputeWatershed(heights, mask, execution.WithProgressRange(0, 0.9));
  segtree::WriteLabelPixels(
    superpixels.labels, nullptr, superpixels.count, this->AllocatePixels(), execution.WithProgressRange(0.9, 1));
}
} // namespace itk

#endif

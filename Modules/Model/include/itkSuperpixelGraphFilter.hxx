// SPDX-License-Identifier: Apache-2.0
#ifndef itkSuperpixelGraphFilter_hxx
#define itkSuperpixelGraphFilter_hxx

#include "segtreeInference.h"

namespace itk
{
template <typename TInputImage>
SuperpixelGraphFilter<TInputImage>::SuperpixelGraphFilter()
{
  this->AddRequiredInputName("SuperpixelImage");
  this->AddRequiredInputName("BoundaryImage");
  this->AddOptionalInputName("SeedImage");
  this->AddOptionalInputName("VisualFeatureImage");
}

template <typename TInputImage>
void
SuperpixelGraphFilter<TInputImage>::GenerateData()
{
  using segtree::PixelMeaning;
  const segtree::Execution execution(*this);
  const auto * const       image = this->GetInput();
  segtree::Inputs          inputs;
  inputs.image = this->GetInputView();
  inputs.featureMaps = this->GetFeatureViews();
  inputs.mask = this->GetMaskView();
  inputs.superpixels =
    segtree::GetAlignedView(this->GetSuperpixelImage(), "the superpixel image", image, PixelMeaning::Partition);
  inputs.boundaries =
    segtree::GetAlignedView(this->GetBoundaryImage(), "the boundary image", image, PixelMeaning::FaceValues);
  inputs.seeds = segtree::GetAlignedView(this->GetSeedImage(), "the seed image", image, PixelMeaning::Labels);
  inputs.visualFeatures = segtree::GetAlignedView(
    this->GetVisualFeatureImage(), "the visual feature image", image, PixelMeaning::Intensities);
  inputs.window = this->GetNormalization().window;
  this->GetOutput()->SetContent(segtree::SuperpixelsToGraph(inputs, m_ChannelsOnEdges, m_BoundariesGiven, execution));
}

template <typename TInputImage>
void
SuperpixelGraphFilter<TInputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "ChannelsOnEdges: " << m_ChannelsOnEdges << '\n';
  os << indent << "BoundariesGiven: " << m_BoundariesGiven << '\n';
}
} // namespace itk

#endif

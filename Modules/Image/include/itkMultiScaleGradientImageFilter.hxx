// SPDX-License-Identifier: Apache-2.0
#ifndef itkMultiScaleGradientImageFilter_hxx
#define itkMultiScaleGradientImageFilter_hxx

#include "itkPrintHelper.h"
#include "segtreeGradient.h"

namespace itk
{
template <typename TInputImage>
void
MultiScaleGradientImageFilter<TInputImage>::SetSigmas(const SigmasType & sigmas)
{
  if (m_Sigmas != sigmas)
  {
    m_Sigmas = sigmas;
    this->Modified();
  }
}

template <typename TInputImage>
void
MultiScaleGradientImageFilter<TInputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (!m_Sigmas.empty())
  {
    segtree::VerifySigmas(m_Sigmas);
  }
}

template <typename TInputImage>
void
MultiScaleGradientImageFilter<TInputImage>::GenerateData()
{
  const segtree::Execution              execution(*this);
  const segtree::ImageView              image = this->GetInputView();
  const std::vector<segtree::ImageView> featureMaps = this->GetFeatureViews();
  const segtree::Grid                   grid(image.geometry);
  const segtree::Mask     mask(this->GetMaskView(), segtree::ListValueImages(image, featureMaps), execution);
  const segtree::Channels channels(
    image, featureMaps, mask, this->GetNormalization(), execution.WithProgressRange(0, 0.2));
  segtree::ComputeMultiScaleGradient(channels,
                                     grid,
                                     mask,
                                     m_Sigmas.empty() ? segtree::GetDefaultSigmas(grid.GetDimension()) : m_Sigmas,
                                     this->AllocatePixels(),
                                     execution.WithProgressRange(0.2, 1));
}

template <typename TInputImage>
void
MultiScaleGradientImageFilter<TInputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  using print_helper::operator<<;
  os << indent << "Sigmas: " << m_Sigmas << '\n';
}
} // namespace itk

#endif

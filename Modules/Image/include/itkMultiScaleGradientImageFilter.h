// SPDX-License-Identifier: Apache-2.0
#ifndef itkMultiScaleGradientImageFilter_h
#define itkMultiScaleGradientImageFilter_h

#include "itkMultiChannelImageFilter.h"

namespace itk
{
/** \class MultiScaleGradientImageFilter
 * \brief Boundary strength in [0, 1] from the Gaussian gradient of all channels at several scales.
 *
 * Derivatives are in physical space, and smoothing uses only the pixels inside the mask. Outside it the output is 0.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT MultiScaleGradientImageFilter
  : public MultiChannelImageFilter<TInputImage, Image<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MultiScaleGradientImageFilter);

  using Self = MultiScaleGradientImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, Image<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(MultiScaleGradientImageFilter);

  using SigmasType = std::vector<double>;

  /** The standard deviations of the Gaussians, in units of the finest spacing, each in [0, 64]. The default, an empty
   * list, selects those of the generic model: 1.5 and 3 in 2D, and 0.7 in 3D. */
  void
  SetSigmas(const SigmasType & sigmas);
  const SigmasType &
  GetSigmas() const
  {
    return m_Sigmas;
  }

protected:
  MultiScaleGradientImageFilter() = default;
  ~MultiScaleGradientImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  VerifyPreconditions() const override;
  void
  GenerateData() override;

private:
  SigmasType m_Sigmas;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkMultiScaleGradientImageFilter.hxx"
#endif

#endif

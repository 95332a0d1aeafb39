// SPDX-License-Identifier: Apache-2.0
#ifndef itkParallelWatershedImageFilter_h
#define itkParallelWatershedImageFilter_h

#include "itkWholeImageFilter.h"

namespace itk
{
/** \class ParallelWatershedImageFilter
 * \brief Labels the catchment basin of each regional minimum of a scalar image, without watershed lines.
 *
 * Each pixel follows the steepest descent among its face neighbours in physical space. A plateau pixel follows the
 * shortest path to a lower pixel. Heights are compared in single precision. Labels are 1 to n in the raster order of
 * each basin's first pixel, and 0 outside the mask or where the input is NaN.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned int, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT ParallelWatershedImageFilter : public WholeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParallelWatershedImageFilter);

  using Self = ParallelWatershedImageFilter;
  using Superclass = WholeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ParallelWatershedImageFilter);

  using typename Superclass::ImageBaseType;

  /** An optional mask of any pixel type. Pixels where it is 0 are excluded. */
  itkSetInputMacro(MaskImage, ImageBaseType);
  itkGetInputMacro(MaskImage, ImageBaseType);

protected:
  ParallelWatershedImageFilter() { this->AddOptionalInputName("MaskImage"); }
  ~ParallelWatershedImageFilter() override = default;

  void
  GenerateData() override;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkParallelWatershedImageFilter.hxx"
#endif

#endif

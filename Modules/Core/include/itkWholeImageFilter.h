// SPDX-License-Identifier: Apache-2.0
#ifndef itkWholeImageFilter_h
#define itkWholeImageFilter_h

#include "itkImageToImageFilter.h"
#include "segtreeBuffer.h"
#include "segtreeExecution.h"
#include "segtreeImageAdapters.h"

namespace itk
{
/** \class WholeImageFilter
 * \brief Base class for filters that require the largest possible region of every input and output.
 *
 * Inputs are compared when the filter runs: their sizes must be equal, and corresponding pixels must be at most 0.1
 * pixel apart. This replaces ImageToImageFilter's check, which ignores sizes and rejects the rounding error of a NIfTI
 * header.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT WholeImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(WholeImageFilter);

  using Self = WholeImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(WholeImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == TOutputImage::ImageDimension,
                "The input and the output must have the same dimension");

  /** An image of any pixel type. */
  using ImageBaseType = ImageBase<ImageDimension>;

protected:
  WholeImageFilter() = default;
  ~WholeImageFilter() override = default;

  void
  VerifyInputInformation() const override
  {}

  void
  GenerateInputRequestedRegion() override
  {
    this->ProcessObject::GenerateInputRequestedRegion(); // NOLINT(bugprone-parent-virtual-call): largest regions
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

#ifndef ITK_WRAPPING_PARSER
  /** Allocates the output image and returns its buffer. It requests huge pages, because the page faults of small pages
   * take longer than writing the pixels. */
  template <typename TImage = TOutputImage>
  typename TImage::InternalPixelType *
  AllocatePixels()
  {
    this->AllocateOutputs();
    auto & pixels = *this->GetOutput()->GetPixelContainer();
    segtree::PreferHugePages(pixels.GetBufferPointer(), pixels.Size() * sizeof(typename TImage::InternalPixelType));
    return pixels.GetBufferPointer();
  }
#endif
};
} // namespace itk

#endif

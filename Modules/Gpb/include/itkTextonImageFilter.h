// SPDX-License-Identifier: Apache-2.0
#ifndef itkTextonImageFilter_h
#define itkTextonImageFilter_h

#include "itkMultiChannelImageFilter.h"
#include "segtreeTextons.h"

namespace itk
{
/** \class TextonImageFilter
 * \brief Labels each pixel with its texton, from 1. The output is 0 outside the mask.
 *
 * The textons are the k-means clusters of the image's responses to oriented and centre-surround filters, in 2D or 3D.
 *
 * J. Malik, S. Belongie, T. Leung and J. Shi, "Contour and Texture Analysis for Image Segmentation", IJCV 2001.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT TextonImageFilter
  : public MultiChannelImageFilter<TInputImage, Image<unsigned int, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(TextonImageFilter);

  using Self = TextonImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, Image<unsigned int, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(TextonImageFilter);

  /** The number of k-means clusters, from 1 to 256. The default is 64. */
  itkSetMacro(NumberOfTextons, unsigned int);
  itkGetConstMacro(NumberOfTextons, unsigned int);

protected:
  TextonImageFilter() = default;
  ~TextonImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "NumberOfTextons: " << m_NumberOfTextons << '\n';
  }

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    segtree::VerifyTextonCount(m_NumberOfTextons);
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Cues      cues = this->GetCues(execution.WithProgressRange(0, 0.05));
    segtree::WriteTextonLabels(cues, m_NumberOfTextons, this->AllocatePixels(), execution.WithProgressRange(0.05, 1));
  }

private:
  unsigned int m_NumberOfTextons{ 64 };
};
} // namespace itk

#endif

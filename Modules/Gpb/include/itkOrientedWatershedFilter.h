// SPDX-License-Identifier: Apache-2.0
#ifndef itkOrientedWatershedFilter_h
#define itkOrientedWatershedFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeOrientedHierarchy.h"

namespace itk
{
/** \class OrientedWatershedFilter
 * \brief Converts the eight components of GlobalPbImageFilter to a hierarchy (OWT-UCM).
 *
 * The superpixels are the watershed of the maximum over the components. Each arc between two superpixels takes the
 * component that matches its orientation, and regions merge in ascending order of mean boundary strength.
 * ContourMapImageFilter converts the result to an image.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT OrientedWatershedFilter
  : public WholeImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OrientedWatershedFilter);

  using Self = OrientedWatershedFilter;
  using Superclass = WholeImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OrientedWatershedFilter);

  using typename Superclass::ImageBaseType;

  /** An optional mask of any pixel type. Pixels where it is 0 are excluded. */
  itkSetInputMacro(MaskImage, ImageBaseType);
  itkGetInputMacro(MaskImage, ImageBaseType);

protected:
  OrientedWatershedFilter() { this->AddOptionalInputName("MaskImage"); }
  ~OrientedWatershedFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::ImageView oriented = segtree::MakeView(*this->GetInput(), "the input");
    const segtree::Mask      mask(
      segtree::GetAlignedView(this->GetMaskImage(), "the mask", this->GetInput(), segtree::PixelMeaning::Labels),
      { oriented },
      execution);
    this->GetOutput()->SetContent(segtree::ComputeOrientedHierarchy(oriented, mask, execution));
  }
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkContourMapToTreeFilter_h
#define itkContourMapToTreeFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeContourMapImport.h"

namespace itk
{
/** \class ContourMapToTreeFilter
 * \brief Converts an ultrametric contour map to a segmentation tree: the inverse of ContourMapImageFilter.
 *
 * The input is on the double grid, with 2n + 1 grid points along an axis of n pixels. Its levels are in [0, 1];
 * unsigned 8-bit and 16-bit values are divided by the maximum of their type. Pixels connected by faces of level 0 form
 * the superpixels, and the other faces merge in ascending order of level. Ties are broken by pixel index, then by axis.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT ContourMapToTreeFilter
  : public WholeImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ContourMapToTreeFilter);

  using Self = ContourMapToTreeFilter;
  using Superclass = WholeImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ContourMapToTreeFilter);

protected:
  ContourMapToTreeFilter() = default;
  ~ContourMapToTreeFilter() override = default;

  void
  GenerateOutputInformation() override
  {
    segtree::SetGeometry(*this->GetOutput(),
                         segtree::GetGeometryFromContours(segtree::GetImageGeometry(*this->GetInput()), "the input"));
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::ImageView contours = segtree::MakeView(*this->GetInput(), "the input");
    this->GetOutput()->SetContent(segtree::ImportContourMap(
      contours, segtree::GetGeometryFromContours(contours.geometry, contours.name), {}, execution));
  }
};
} // namespace itk

#endif

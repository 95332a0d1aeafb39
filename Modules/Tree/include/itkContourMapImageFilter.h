// SPDX-License-Identifier: Apache-2.0
#ifndef itkContourMapImageFilter_h
#define itkContourMapImageFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeContourMap.h"

namespace itk
{
/** \class ContourMapImageFilter
 * \brief Converts a segmentation tree to an ultrametric contour map (UCM).
 *
 * The output is on the double grid, with 2n + 1 grid points along an axis of n pixels, and is aligned with the image in
 * physical space. Each grid point holds the level at which its adjacent pixels merge, or 1 if they never do.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT ContourMapImageFilter : public WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ContourMapImageFilter);

  using Self = ContourMapImageFilter;
  using Superclass = WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ContourMapImageFilter);

protected:
  ContourMapImageFilter() = default;
  ~ContourMapImageFilter() override = default;

  void
  GenerateOutputInformation() override
  {
    segtree::SetGeometry(*this->GetOutput(), segtree::GetContourGeometry(segtree::GetImageGeometry(*this->GetInput())));
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    segtree::DrawContourMap(this->GetInput()->GetContent(), this->AllocatePixels(), execution);
  }
};
} // namespace itk

#endif

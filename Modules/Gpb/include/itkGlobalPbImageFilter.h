// SPDX-License-Identifier: Apache-2.0
#ifndef itkGlobalPbImageFilter_h
#define itkGlobalPbImageFilter_h

#include "itkMultiChannelImageFilter.h"
#include "itkVectorImage.h"
#include "segtreeProbabilityOfBoundary.h"

namespace itk
{
/** \class GlobalPbImageFilter
 * \brief The globalised probability of boundary (gPb) of a 2D image, at eight orientations.
 *
 * Component k is the response to a boundary whose normal is at the angle k pi / 8 from the first axis towards the
 * second. The output is 0 outside the mask. OrientedWatershedFilter converts it to a hierarchy.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT GlobalPbImageFilter
  : public MultiChannelImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(GlobalPbImageFilter);

  using Self = GlobalPbImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(GlobalPbImageFilter);

protected:
  GlobalPbImageFilter() = default;
  ~GlobalPbImageFilter() override = default;

  void
  GenerateOutputInformation() override
  {
    Superclass::GenerateOutputInformation();
    this->GetOutput()->SetNumberOfComponentsPerPixel(
      segtree::GetNormals(segtree::Grid(segtree::GetImageGeometry(*this->GetInput()))).size());
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Cues      cues = this->GetCues(execution.WithProgressRange(0, 0.02));
    const segtree::Planes    oriented = segtree::ComputeGlobalPb(cues, execution.WithProgressRange(0.02, 1));
    segtree::InterleavePlanes(oriented, cues.mask, this->AllocatePixels());
  }
};
} // namespace itk

#endif

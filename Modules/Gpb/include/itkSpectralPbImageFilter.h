// SPDX-License-Identifier: Apache-2.0
#ifndef itkSpectralPbImageFilter_h
#define itkSpectralPbImageFilter_h

#include "itkVectorImage.h"
#include "itkWholeImageFilter.h"
#include "segtreeProbabilityOfBoundary.h"

namespace itk
{
/** \class SpectralPbImageFilter
 * \brief The spectral component of gPb (sPb): the globally salient boundaries, from thin 2D contours in [0, 1].
 *
 * The input is the output of MultiScalePbImageFilter with Thin on. The output has the orientations of
 * GlobalPbImageFilter, and sums the directional derivatives of 16 eigenvectors of the normalised cut.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT SpectralPbImageFilter
  : public WholeImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SpectralPbImageFilter);

  using Self = SpectralPbImageFilter;
  using Superclass = WholeImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SpectralPbImageFilter);

protected:
  SpectralPbImageFilter() = default;
  ~SpectralPbImageFilter() override = default;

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
    static_assert(std::is_floating_point_v<typename TInputImage::PixelType>,
                  "The input pixel type must be floating-point");
    const segtree::Execution execution(*this);
    const segtree::ImageView contours = segtree::MakeView(*this->GetInput(), "the input");
    const segtree::Planes    oriented = segtree::ComputeSpectralPb(
      segtree::SplitIntoPlanes(contours).front(), segtree::Grid(contours.geometry), execution);
    segtree::InterleavePlanes(oriented, {}, this->AllocatePixels());
  }
};
} // namespace itk

#endif

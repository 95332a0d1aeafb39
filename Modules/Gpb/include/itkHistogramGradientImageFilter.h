// SPDX-License-Identifier: Apache-2.0
#ifndef itkHistogramGradientImageFilter_h
#define itkHistogramGradientImageFilter_h

#include "itkVectorImage.h"
#include "itkWholeImageFilter.h"
#include "segtreeHistogramGradient.h"
#include "segtreeOrientations.h"

namespace itk
{
/** \class HistogramGradientImageFilter
 * \brief The chi-square distance, in [0, 1], between the histograms of the two halves of a disc or ball.
 *
 * The input pixels are bin indices: integers from 0 to 255, such as textons or quantised intensities. The output has a
 * component for each orientation. In 2D, the normal of component k of 8 is at the angle k pi / 8 from the first axis
 * towards the second. In 3D the 9 normals are x, y, z, x + y, y - x, y + z, y - z, x + z and x - z.
 *
 * D. Martin, C. Fowlkes and J. Malik, "Learning to Detect Natural Image Boundaries Using Local Brightness, Color, and
 * Texture Cues", PAMI 2004.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT HistogramGradientImageFilter
  : public WholeImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HistogramGradientImageFilter);

  using Self = HistogramGradientImageFilter;
  using Superclass = WholeImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HistogramGradientImageFilter);

  /** In units of the finest spacing; default 5. Must be at least 1 and enclose at most 4,000 pixels. */
  itkSetMacro(Radius, double);
  itkGetConstMacro(Radius, double);

  /** The sigma of the histogram smoothing, in bins, from 0 to 256. The default, 0, suits unordered bins (textons). */
  itkSetClampMacro(Smoothing, double, 0, 256);
  itkGetConstMacro(Smoothing, double);

protected:
  HistogramGradientImageFilter() = default;
  ~HistogramGradientImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Radius: " << m_Radius << '\n';
    os << indent << "Smoothing: " << m_Smoothing << '\n';
  }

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
    const segtree::ImageView bins = segtree::MakeView(*this->GetInput(), "the input");
    const segtree::Grid      grid(bins.geometry);
    segtree::Planes          oriented = segtree::MakeZeroPlanes(segtree::GetNormals(grid).size(), grid.GetPixelCount());
    segtree::AddHistogramGradients(
      segtree::ReadBins(bins, m_Smoothing), grid, m_Radius, { { oriented, 1 } }, execution);
    segtree::InterleavePlanes(oriented, {}, this->AllocatePixels());
  }

private:
  double m_Radius{ 5 };
  double m_Smoothing{ 0 };
};
} // namespace itk

#endif

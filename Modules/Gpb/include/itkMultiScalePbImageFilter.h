// SPDX-License-Identifier: Apache-2.0
#ifndef itkMultiScalePbImageFilter_h
#define itkMultiScalePbImageFilter_h

#include "itkMultiChannelImageFilter.h"
#include "segtreeProbabilityOfBoundary.h"

namespace itk
{
/** \class MultiScalePbImageFilter
 * \brief Boundary strength in [0, 1] from changes of brightness, colour and texture (mPb), in 2D or 3D.
 *
 * The output is the maximum over the orientations of a weighted sum of histogram gradients at three radii, and 0
 * outside the mask. No training is required.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT MultiScalePbImageFilter
  : public MultiChannelImageFilter<TInputImage, Image<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MultiScalePbImageFilter);

  using Self = MultiScalePbImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, Image<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(MultiScalePbImageFilter);

  /** Applies non-maximum suppression along the boundary normal, as SpectralPbImageFilter requires. Off by default. */
  itkSetMacro(Thin, bool);
  itkGetConstMacro(Thin, bool);
  itkBooleanMacro(Thin);

protected:
  MultiScalePbImageFilter() = default;
  ~MultiScalePbImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Thin: " << m_Thin << '\n';
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Cues      cues = this->GetCues(execution.WithProgressRange(0, 0.02));
    const segtree::Planes    oriented = segtree::ComputeMultiScalePb(cues, execution.WithProgressRange(0.02, 1));
    segtree::InterleavePlanes({ m_Thin ? segtree::SuppressNonMaxima(oriented, cues.grid, execution.WithoutProgress())
                                       : segtree::ComputeMaximumResponse(oriented) },
                              cues.mask,
                              this->AllocatePixels());
  }

private:
  bool m_Thin{ false };
};
} // namespace itk

#endif

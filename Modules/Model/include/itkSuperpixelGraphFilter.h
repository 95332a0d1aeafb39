// SPDX-License-Identifier: Apache-2.0
#ifndef itkSuperpixelGraphFilter_h
#define itkSuperpixelGraphFilter_h

#include "itkMultiChannelImageFilter.h"
#include "itkRegionGraph.h"

namespace itk
{
/** \class SuperpixelGraphFilter
 * \brief Reduces an image, its superpixels and its boundary strength to a region graph.
 *
 * This is the last step that reads pixels. The statistics are integer sums, the same for any number of threads.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT SuperpixelGraphFilter
  : public MultiChannelImageFilter<TInputImage, RegionGraph<TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SuperpixelGraphFilter);

  using Self = SuperpixelGraphFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, RegionGraph<TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SuperpixelGraphFilter);

  using typename Superclass::ImageBaseType;

  /** Labels of any pixel type and with any ids, 0 included. Watershed lines are absorbed, and a disconnected label is
   * split into its connected components, with a warning. */
  itkSetInputMacro(SuperpixelImage, ImageBaseType);
  itkGetInputMacro(SuperpixelImage, ImageBaseType);

  /** The boundary map, of any pixel type. It is rescaled if any value is outside [0, 1]. With one component for
   * each axis, each value is the strength of the face shared with the previous pixel on that axis. */
  itkSetInputMacro(BoundaryImage, ImageBaseType);
  itkGetInputMacro(BoundaryImage, ImageBaseType);

  /** Optional seed labels; 0 is unseeded. A superpixel that contains different seeds is split, and regions with
   * different seeds are never merged. */
  itkSetInputMacro(SeedImage, ImageBaseType);
  itkGetInputMacro(SeedImage, ImageBaseType);

  /** Optional feature maps, such as the output of NetworkImageFilter. They are pooled in the superpixels without
   * normalisation. */
  itkSetInputMacro(VisualFeatureImage, ImageBaseType);
  itkGetInputMacro(VisualFeatureImage, ImageBaseType);

  /** Whether edges also accumulate each channel, as a model with per-channel weights requires. On by default. The
   * generic model does not need it. */
  itkSetMacro(ChannelsOnEdges, bool);
  itkGetConstMacro(ChannelsOnEdges, bool);
  itkBooleanMacro(ChannelsOnEdges);

  /** Whether the boundary image is user-supplied, and so is rescaled as in SegmentationTreeFilter even if it lies
   * in [0, 1]. Off by default, for the output of a boundary filter. Set it as in CascadeMergeFilter. */
  itkSetMacro(BoundariesGiven, bool);
  itkGetConstMacro(BoundariesGiven, bool);
  itkBooleanMacro(BoundariesGiven);

protected:
  SuperpixelGraphFilter();
  ~SuperpixelGraphFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  bool m_ChannelsOnEdges{ true };
  bool m_BoundariesGiven{ false };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkSuperpixelGraphFilter.hxx"
#endif

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkNetworkImageFilter_h
#define itkNetworkImageFilter_h

#include "itkMultiChannelImageFilter.h"
#include "itkVectorImage.h"
#include "segtreeNetworkOutputs.h"

namespace itk
{
/** \class NetworkImageFilter
 * \brief Runs an ONNX model on an image, with ONNX Runtime.
 *
 * The model must have one floating-point input with a batch axis, a channel axis, and two or three spatial axes. It
 * receives intensities in [0, 1], mapped linearly from the Window, in overlapping tiles, so the image may have any
 * size. A single-channel image is replicated to each input channel, and a 2D model processes a volume slice by slice.
 * The channels of the model's output become the components of the output image, on the input's grid. A coarser output
 * is upsampled by nearest-neighbour interpolation. Pixels outside the mask are 0.
 *
 * \sa SuperpixelGraphFilter
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT NetworkImageFilter
  : public MultiChannelImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(NetworkImageFilter);

  using Self = NetworkImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, VectorImage<float, TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(NetworkImageFilter);

  /** The path of the ONNX model. Required. */
  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** The name of the output tensor. It is ignored if the model has only one. The default is "features". */
  itkSetStringMacro(NetworkOutput);
  itkGetStringMacro(NetworkOutput);

protected:
  NetworkImageFilter() = default;
  ~NetworkImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

  void
  VerifyPreconditions() const override;

  void
  GenerateOutputInformation() override;

  void
  GenerateData() override;

private:
  std::string m_FileName;
  std::string m_NetworkOutput{ "features" };

  std::unique_ptr<segtree::Network> m_Network;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkNetworkImageFilter.hxx"
#endif

#endif

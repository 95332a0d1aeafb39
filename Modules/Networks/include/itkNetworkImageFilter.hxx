// SPDX-License-Identifier: Apache-2.0
#ifndef itkNetworkImageFilter_hxx
#define itkNetworkImageFilter_hxx

namespace itk
{
template <typename TInputImage>
void
NetworkImageFilter<TInputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (m_FileName.empty())
  {
    segtree::ThrowError("NetworkImageFilter: FileName is empty; expected the path of an ONNX model");
  }
  if (this->GetNumberOfFeatureImages() > 0)
  {
    segtree::ThrowError("NetworkImageFilter takes no feature image; pass additional channels as input components");
  }
}

template <typename TInputImage>
void
NetworkImageFilter<TInputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  const unsigned int threadCount =
    std::min(this->GetNumberOfWorkUnits(), this->GetMultiThreader()->GetMaximumNumberOfThreads());
  m_Network = std::make_unique<segtree::Network>(m_FileName, threadCount);
  const segtree::Tensor testOutput =
    segtree::RunOnTestPattern(*m_Network, segtree::FindNetworkOutput(*m_Network, m_NetworkOutput));
  this->GetOutput()->SetNumberOfComponentsPerPixel(testOutput.channels);
}

template <typename TInputImage>
void
NetworkImageFilter<TInputImage>::GenerateData()
{
  const segtree::Execution     execution(*this);
  const segtree::ImageView     image = this->GetInputView();
  const segtree::Mask          mask(this->GetMaskView(), { image }, execution);
  auto &                       output = *this->GetOutput();
  const segtree::Buffer<float> components = segtree::RunNetworkInTiles(
    *m_Network,
    segtree::ComputeUnitIntensities(image, mask, this->GetNormalization().window, execution.WithProgressRange(0, 0.05)),
    mask,
    image.name,
    segtree::FindNetworkOutput(*m_Network, m_NetworkOutput),
    execution.WithProgressRange(0.05, 1));
  output.SetNumberOfComponentsPerPixel(components.size() / image.geometry.GetPixelCount());
  std::copy_n(components.data(), components.size(), this->AllocatePixels());
}

template <typename TInputImage>
void
NetworkImageFilter<TInputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
  os << indent << "NetworkOutput: " << m_NetworkOutput << '\n';
}
} // namespace itk

#endif

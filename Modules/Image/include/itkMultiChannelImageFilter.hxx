// SPDX-License-Identifier: Apache-2.0
#ifndef itkMultiChannelImageFilter_hxx
#define itkMultiChannelImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
MultiChannelImageFilter<TInputImage, TOutputImage>::SetFeatureImage(unsigned int index, const ImageBaseType * image)
{
  if (index > this->GetNumberOfFeatureImages())
  {
    segtree::ThrowError("the feature image index is " + std::to_string(index) + "; expected at most " +
                        std::to_string(this->GetNumberOfFeatureImages()));
  }
  this->SetNthInput(index + 1, const_cast<ImageBaseType *>(image));
}

template <typename TInputImage, typename TOutputImage>
auto
MultiChannelImageFilter<TInputImage, TOutputImage>::GetFeatureImage(unsigned int index) const -> const ImageBaseType *
{
  return dynamic_cast<const ImageBaseType *>(this->ProcessObject::GetInput(index + 1));
}

template <typename TInputImage, typename TOutputImage>
unsigned int
MultiChannelImageFilter<TInputImage, TOutputImage>::GetNumberOfFeatureImages() const
{
  return std::max<unsigned int>(this->GetNumberOfIndexedInputs(), 1) - 1;
}

template <typename TInputImage, typename TOutputImage>
void
MultiChannelImageFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (const auto window = this->GetNormalization().window)
  {
    window->Verify();
  }
}

template <typename TInputImage, typename TOutputImage>
segtree::ImageView
MultiChannelImageFilter<TInputImage, TOutputImage>::GetInputView() const
{
  segtree::ImageView view = segtree::MakeView(*this->GetInput(), "the image");
  if (m_Components != ComponentsEnum::FromPixelType)
  {
    view.color = m_Components == ComponentsEnum::Color;
  }
  return view;
}

template <typename TInputImage, typename TOutputImage>
std::vector<segtree::ImageView>
MultiChannelImageFilter<TInputImage, TOutputImage>::GetFeatureViews() const
{
  std::vector<segtree::ImageView> views;
  for (unsigned int index = 0; index < this->GetNumberOfFeatureImages(); ++index)
  {
    if (const ImageBaseType * const image = this->GetFeatureImage(index))
    {
      views.push_back(segtree::GetAlignedView(
        image, "feature image " + std::to_string(index), this->GetInput(), segtree::PixelMeaning::Intensities));
    }
  }
  return views;
}

template <typename TInputImage, typename TOutputImage>
segtree::Normalization
MultiChannelImageFilter<TInputImage, TOutputImage>::GetNormalization() const
{
  segtree::Normalization normalization;
  normalization.window = segtree::Window::MakeIfSet(m_Window[0], m_Window[1]);
  return normalization;
}

template <typename TInputImage, typename TOutputImage>
segtree::Cues
MultiChannelImageFilter<TInputImage, TOutputImage>::GetCues(const segtree::Execution & execution) const
{
  if (!this->GetFeatureViews().empty())
  {
    segtree::ThrowError(std::string(this->GetNameOfClass()) +
                        " takes no feature image; pass additional channels as components of its input");
  }
  const segtree::ImageView image = this->GetInputView();
  segtree::Normalization   normalization = this->GetNormalization();
  normalization.equalization = 0;
  return { image, segtree::Mask(this->GetMaskView(), { image }, execution), normalization, execution };
}

template <typename TInputImage, typename TOutputImage>
void
MultiChannelImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Window: " << m_Window << '\n';
  os << indent << "Components: " << m_Components << '\n';
}
} // namespace itk

#endif

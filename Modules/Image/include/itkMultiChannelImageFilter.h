// SPDX-License-Identifier: Apache-2.0
#ifndef itkMultiChannelImageFilter_h
#define itkMultiChannelImageFilter_h

#include "itkWholeImageFilter.h"
#include "segtreeCues.h"

namespace itk
{
/** \class MultiChannelImageFilterEnums
 * \brief The enumerations of MultiChannelImageFilter.
 * \ingroup SegmentationTrees
 */
class MultiChannelImageFilterEnums
{
public:
  /** The interpretation of the components of a pixel. */
  enum class Components : uint8_t
  {
    /** Color for RGBPixel and RGBAPixel, and Independent for other pixel types. */
    FromPixelType,
    /** Grey and alpha, sRGB, or sRGB and alpha. */
    Color,
    /** Each component is a separate intensity channel. */
    Independent
  };
};

std::ostream &
operator<<(std::ostream & out, MultiChannelImageFilterEnums::Components value);

/** \class MultiChannelImageFilter
 * \brief Base class for filters that read the intensities of a scalar, colour or multi-channel image.
 *
 * Intensities are normalised first, so their range does not matter. Colour is converted to CIE L*a*b*, alpha is
 * dropped, and a grey image that is stored as RGB has one channel. Pixels that are outside the mask or NaN affect no
 * result.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT MultiChannelImageFilter : public WholeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MultiChannelImageFilter);

  using Self = MultiChannelImageFilter;
  using Superclass = WholeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(MultiChannelImageFilter);

  using typename Superclass::ImageBaseType;
  using ComponentsEnum = MultiChannelImageFilterEnums::Components;
  using WindowType = FixedArray<double, 2>;

  /** An optional mask of any pixel type. Pixels where it is 0 are excluded. */
  itkSetInputMacro(MaskImage, ImageBaseType);
  itkGetInputMacro(MaskImage, ImageBaseType);

  /** Appends an optional image of any pixel type, whose components become additional channels. */
  void
  AddFeatureImage(const ImageBaseType * image)
  {
    this->SetFeatureImage(this->GetNumberOfFeatureImages(), image);
  }
  /** Replaces or appends a feature image. Throws if `index` exceeds GetNumberOfFeatureImages(). */
  void
  SetFeatureImage(unsigned int index, const ImageBaseType * image);
  const ImageBaseType *
  GetFeatureImage(unsigned int index) const;
  unsigned int
  GetNumberOfFeatureImages() const;

  /** The intensity range (low, high) that is mapped linearly, in the units of the input. Values outside it are clamped.
   * The default, (0, 0), selects automatic normalisation. */
  itkSetMacro(Window, WindowType);
  itkGetConstReferenceMacro(Window, WindowType);

  /** Whether the components of the input are colour. The default is FromPixelType. */
  itkSetEnumMacro(Components, ComponentsEnum);
  itkGetEnumMacro(Components, ComponentsEnum);

protected:
  MultiChannelImageFilter() { this->AddOptionalInputName("MaskImage"); }
  ~MultiChannelImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  VerifyPreconditions() const override;

#ifndef ITK_WRAPPING_PARSER
  segtree::ImageView
  GetInputView() const;
  segtree::ImageView
  GetMaskView() const
  {
    return segtree::GetAlignedView(this->GetMaskImage(), "the mask", this->GetInput(), segtree::PixelMeaning::Labels);
  }
  std::vector<segtree::ImageView>
  GetFeatureViews() const;
  segtree::Normalization
  GetNormalization() const;
  /** Returns the input of the gPb filters, without histogram equalisation. Throws if a feature image is set. */
  segtree::Cues
  GetCues(const segtree::Execution & execution) const;
#endif

private:
  WindowType     m_Window{};
  ComponentsEnum m_Components{ ComponentsEnum::FromPixelType };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkMultiChannelImageFilter.hxx"
#endif

#endif

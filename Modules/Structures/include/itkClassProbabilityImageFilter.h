// SPDX-License-Identifier: Apache-2.0
#ifndef itkClassProbabilityImageFilter_h
#define itkClassProbabilityImageFilter_h

#include "itkOptionalMacro.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeClasses.h"

namespace itk
{
/** \class ClassProbabilityImageFilter
 * \brief Outputs each pixel's probability of a class, which is that of its superpixel, and 0 outside the mask.
 *
 * \sa SegmentationTreeClassImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT ClassProbabilityImageFilter
  : public WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ClassProbabilityImageFilter);

  using Self = ClassProbabilityImageFilter;
  using Superclass = WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ClassProbabilityImageFilter);

  /** The label of the class. Default: unset, which gives the probability of all foreground classes together. */
  itkOptionalMacro(Label, unsigned int);

protected:
  ClassProbabilityImageFilter() = default;
  ~ClassProbabilityImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Label: " << (m_Label ? std::to_string(*m_Label) : "none") << '\n';
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    segtree::DrawClassProbability(this->GetInput()->GetContent(), m_Label, this->AllocatePixels(), execution);
  }

private:
  std::optional<unsigned int> m_Label;
};
} // namespace itk

#endif

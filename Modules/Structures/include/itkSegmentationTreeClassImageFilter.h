// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeClassImageFilter_h
#define itkSegmentationTreeClassImageFilter_h

#include "itkOptionalMacro.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeClasses.h"
#include "segtreeSlicerSegments.h"

namespace itk
{
/** \class SegmentationTreeClassImageFilter
 * \brief Labels each superpixel of a tree with its most probable class, or samples a mask from the probabilities.
 *
 * The output has the class labels of the training data, and 0 outside the mask. Its metadata holds the class names, so
 * that it can be written as a .seg.nrrd for 3D Slicer. The tree must come from a model with classes, or from a
 * probability image.
 *
 * \sa ClassProbabilityImageFilter, SegmentationTreeClickImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree, typename TOutputImage = Image<unsigned int, TTree::ImageDimension>>
class ITK_TEMPLATE_EXPORT SegmentationTreeClassImageFilter : public WholeImageFilter<TTree, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeClassImageFilter);

  using Self = SegmentationTreeClassImageFilter;
  using Superclass = WholeImageFilter<TTree, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeClassImageFilter);

  /** The sample to draw, as by `segtree sample --classes`. Default: unset, for the most probable classes. */
  itkOptionalMacro(SampleNumber, unsigned int);

  /** The random seed. Default: 0. */
  itkSetMacro(Seed, uint64_t);
  itkGetConstMacro(Seed, uint64_t);

  /** Returns, as CSV, each structure's physical size and its interval over samples. Does not update the input. */
  std::string
  ComputeSizeTable() const
  {
    if (this->GetInput() == nullptr)
    {
      segtree::ThrowError("SegmentationTreeClassImageFilter has no input");
    }
    return segtree::MaskSampler(this->GetInput()->GetContent()).FormatSizeTable();
  }

protected:
  SegmentationTreeClassImageFilter() = default;
  ~SegmentationTreeClassImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "SampleNumber: " << (m_SampleNumber ? std::to_string(*m_SampleNumber) : "none") << '\n';
    os << indent << "Seed: " << m_Seed << '\n';
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInput()->GetContent();
    const segtree::Partition partition = m_SampleNumber ? segtree::MaskSampler(tree).Draw(m_Seed, *m_SampleNumber)
                                                        : segtree::ComputeMostProbableClasses(tree);
    segtree::PaintLabels(tree, partition, this->AllocatePixels(), execution);
    MetaDataDictionary dictionary;
    segtree::AddSegmentFields(tree.superpixels->classes.GetNames(), tree.superpixels->geometry, dictionary);
    this->GetOutput()->SetMetaDataDictionary(dictionary);
  }

private:
  std::optional<unsigned int> m_SampleNumber;
  uint64_t                    m_Seed{};
};
} // namespace itk

#endif

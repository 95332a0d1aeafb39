// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeObjectImageFilter_h
#define itkSegmentationTreeObjectImageFilter_h

#include "itkCutMacro.h"
#include "itkOptionalMacro.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeObjects.h"

namespace itk
{
/** \class SegmentationTreeObjectImageFilter
 * \brief Labels the objects of a cut or a sample of a tree 1 to K, and the background 0.
 *
 * An object is a connected set of foreground superpixels within one region. The tree must come from a model that was
 * trained on objects or classes, or from a probability image. All classes but the first are the foreground.
 *
 * \sa SegmentationTreeCutImageFilter, SegmentationTreeSampleImageFilter, SegmentationTreeTablesFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree, typename TOutputImage = Image<unsigned int, TTree::ImageDimension>>
class ITK_TEMPLATE_EXPORT SegmentationTreeObjectImageFilter : public WholeImageFilter<TTree, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeObjectImageFilter);

  using Self = SegmentationTreeObjectImageFilter;
  using Superclass = WholeImageFilter<TTree, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeObjectImageFilter);

  /** The cut: SetNumberOfRegions, which counts the regions of the background too, SetLevel, SetStage, or UseBestLevel,
   * which is the default. */
  itkCutMacro();

#ifndef ITK_WRAPPING_PARSER
  itkSetMacro(Cut, segtree::Cut);
#endif

  /** Objects with fewer pixels become background. Default: unset, for the value that the tree stores. */
  itkOptionalMacro(MinimumObjectSize, unsigned int);

  /** The sample to draw instead of the cut, as by `segtree sample --objects`. Default: unset. */
  itkOptionalMacro(SampleNumber, unsigned int);

  /** The random seed. Default: 0. */
  itkSetMacro(Seed, uint64_t);
  itkGetConstMacro(Seed, uint64_t);

  /** Whether to use the most probable segmentation instead of the cut or a sample. Default: off. */
  itkSetMacro(MostProbable, bool);
  itkGetConstMacro(MostProbable, bool);
  itkBooleanMacro(MostProbable);

  /** Returns, as CSV, the number and the total physical size of the objects in each of the first `sampleCount` samples.
   * Does not update the input. */
  std::string
  ComputeCountTable(unsigned int sampleCount) const
  {
    if (this->GetInput() == nullptr)
    {
      segtree::ThrowError("SegmentationTreeObjectImageFilter has no input");
    }
    return segtree::ObjectSampler(this->GetInput()->GetContent(), m_MinimumObjectSize, {})
      .FormatCountTable(m_Seed, sampleCount);
  }

protected:
  SegmentationTreeObjectImageFilter() = default;
  ~SegmentationTreeObjectImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Cut: " << m_Cut << '\n';
    os << indent << "MinimumObjectSize: " << (m_MinimumObjectSize ? std::to_string(*m_MinimumObjectSize) : "none")
       << '\n';
    os << indent << "SampleNumber: " << (m_SampleNumber ? std::to_string(*m_SampleNumber) : "none") << '\n';
    os << indent << "Seed: " << m_Seed << '\n';
    os << indent << "MostProbable: " << m_MostProbable << '\n';
  }

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    m_Cut.Verify();
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInput()->GetContent();
    segtree::Partition       objects;
    if (m_MostProbable || m_SampleNumber)
    {
      const segtree::ObjectSampler sampler(tree, m_MinimumObjectSize, execution);
      objects = m_MostProbable ? sampler.ComputeMostProbable() : sampler.Draw(m_Seed, this->GetSampleNumber());
    }
    else
    {
      const size_t mergeCount = segtree::CountMergesBelow(tree, m_Cut, execution);
      objects =
        segtree::ComputeObjects(tree, segtree::ComputePartitionAfter(tree, mergeCount), m_MinimumObjectSize, execution);
    }
    segtree::PaintLabels(tree, objects, this->AllocatePixels(), execution);
  }

private:
  segtree::Cut                m_Cut;
  std::optional<unsigned int> m_MinimumObjectSize;
  std::optional<unsigned int> m_SampleNumber;
  uint64_t                    m_Seed{};
  bool                        m_MostProbable{ false };
};
} // namespace itk

#endif

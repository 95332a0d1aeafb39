// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeSampleImageFilter_h
#define itkSegmentationTreeSampleImageFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeSampler.h"

namespace itk
{
/** \class SegmentationTreeSampleImageFilter
 * \brief Samples a segmentation from a tree with marginals.
 *
 * Labels are numbered as by SegmentationTreeCutImageFilter. Seed and SampleNumber determine the output, which equals
 * that of `segtree sample`.
 *
 * J. Snell and R. Zemel, "Stochastic Segmentation Trees for Multiple Ground Truths", UAI 2017.
 *
 * \sa SegmentationTreeMarginalsFilter, BoundaryProbabilityImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree, typename TOutputImage = Image<unsigned int, TTree::ImageDimension>>
class ITK_TEMPLATE_EXPORT SegmentationTreeSampleImageFilter : public WholeImageFilter<TTree, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeSampleImageFilter);

  using Self = SegmentationTreeSampleImageFilter;
  using Superclass = WholeImageFilter<TTree, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeSampleImageFilter);

  /** The random seed. Default: 0. */
  itkSetMacro(Seed, uint64_t);
  itkGetConstMacro(Seed, uint64_t);

  /** The index of the sample in the seed's sequence. Default: 0. */
  itkSetMacro(SampleNumber, unsigned int);
  itkGetConstMacro(SampleNumber, unsigned int);

  /** Whether to output the most probable segmentation instead of a sample. Default: off. */
  itkSetMacro(MostProbable, bool);
  itkGetConstMacro(MostProbable, bool);
  itkBooleanMacro(MostProbable);

protected:
  SegmentationTreeSampleImageFilter() = default;
  ~SegmentationTreeSampleImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Seed: " << m_Seed << '\n';
    os << indent << "SampleNumber: " << m_SampleNumber << '\n';
    os << indent << "MostProbable: " << m_MostProbable << '\n';
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInput()->GetContent();
    const segtree::Sampler   sampler(tree);
    const segtree::Partition partition =
      m_MostProbable ? sampler.ComputeMostProbable() : sampler.Draw(m_Seed, m_SampleNumber);
    segtree::PaintLabels(tree, partition, this->AllocatePixels(), execution);
  }

private:
  uint64_t     m_Seed{};
  unsigned int m_SampleNumber{};
  bool         m_MostProbable{ false };
};
} // namespace itk

#endif

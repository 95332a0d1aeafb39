// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeMarginalsFilter_h
#define itkSegmentationTreeMarginalsFilter_h

#include "itkRegionGraph.h"
#include "itkSegmentationModel.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeInference.h"

namespace itk
{
/** \class SegmentationTreeMarginalsFilter
 * \brief Makes a tree stochastic by predicting, for each merge, the probability that an annotator would make it.
 *
 * A model with swaps also rearranges the tree. SegmentationTreeFilter includes this step if ComputeMarginals is on.
 *
 * J. Snell and R. Zemel, "Stochastic Segmentation Trees for Multiple Ground Truths", UAI 2017.
 *
 * \sa SegmentationTreeSampleImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT SegmentationTreeMarginalsFilter : public WholeImageFilter<TTree, TTree>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeMarginalsFilter);

  using Self = SegmentationTreeMarginalsFilter;
  using Superclass = WholeImageFilter<TTree, TTree>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeMarginalsFilter);

  using GraphType = RegionGraph<TTree::ImageDimension>;

  /** The graph from which the tree was computed, built with the parameters of the model's recipe. */
  itkSetInputMacro(Graph, GraphType);
  itkGetInputMacro(Graph, GraphType);

  /** The generic model by default. */
  itkSetInputMacro(Model, SegmentationModel);
  itkGetInputMacro(Model, SegmentationModel);

  /** As in CascadeMergeFilter. */
  itkSetMacro(BoundariesGiven, bool);
  itkGetConstMacro(BoundariesGiven, bool);
  itkBooleanMacro(BoundariesGiven);

protected:
  SegmentationTreeMarginalsFilter()
  {
    this->AddRequiredInputName("Graph");
    this->AddRequiredInputName("Model");
    Self::SetModel(SegmentationModel::New());
  }
  ~SegmentationTreeMarginalsFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "BoundariesGiven: " << m_BoundariesGiven << '\n';
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    this->GetOutput()->SetContent(segtree::ComputeMarginals(this->GetInput()->GetContent(),
                                                            this->GetGraph()->GetContent(),
                                                            this->GetModel()->GetContent(),
                                                            m_BoundariesGiven,
                                                            execution));
  }

private:
  bool m_BoundariesGiven{ false };
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkCascadeMergeFilter_h
#define itkCascadeMergeFilter_h

#include "itkEdgeScorer.h"
#include "itkRegionGraph.h"
#include "itkSegmentationModel.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"

namespace itk
{
/** \class CascadeMergeFilter
 * \brief Merges the regions of a graph with a model's cascade of boundary classifiers (ISCRA).
 *
 * Stage t of T has the level t / (T + 1). The remaining merges follow the last stage. The graph must be built with the
 * parameters of the model's recipe; the defaults of the upstream filters match the generic model.
 *
 * Z. Ren and G. Shakhnarovich, "Image Segmentation by Cascaded Region Agglomeration", CVPR 2013.
 *
 * \ingroup SegmentationTrees
 */
template <typename TRegionGraph>
class ITK_TEMPLATE_EXPORT CascadeMergeFilter
  : public WholeImageFilter<TRegionGraph, SegmentationTree<TRegionGraph::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CascadeMergeFilter);

  using Self = CascadeMergeFilter;
  using Superclass = WholeImageFilter<TRegionGraph, SegmentationTree<TRegionGraph::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CascadeMergeFilter);

  /** The generic model by default. */
  itkSetInputMacro(Model, SegmentationModel);
  itkGetInputMacro(Model, SegmentationModel);

  /** Whether the graph was built from a user-supplied boundary map instead of the gradient. This selects the
   * model's recipe. Off by default. */
  itkSetMacro(BoundariesGiven, bool);
  itkGetConstMacro(BoundariesGiven, bool);
  itkBooleanMacro(BoundariesGiven);

  /** Optional: scores the edges at each stage, in place of the model. */
  itkSetObjectMacro(Scorer, EdgeScorer);
  itkGetModifiableObjectMacro(Scorer, EdgeScorer);

  /** The number of stages that a scorer runs, from 1 to 10,000. 20 by default. Ignored without a scorer. */
  itkSetMacro(NumberOfStages, unsigned int);
  itkGetConstMacro(NumberOfStages, unsigned int);

  /** Includes the modification time of the scorer. */
  ModifiedTimeType
  GetMTime() const override;

protected:
  CascadeMergeFilter();
  ~CascadeMergeFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  bool                m_BoundariesGiven{ false };
  EdgeScorer::Pointer m_Scorer;
  unsigned int        m_NumberOfStages{ 20 };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCascadeMergeFilter.hxx"
#endif

#endif

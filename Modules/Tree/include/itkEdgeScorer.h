// SPDX-License-Identifier: Apache-2.0
#ifndef itkEdgeScorer_h
#define itkEdgeScorer_h

#include "itkObject.h"
#include "itkObjectFactory.h"

#include <functional>

namespace itk
{
#ifndef ITK_WRAPPING_PARSER
/** Edges of the region graph, as it is before one stage of a cascade. */
struct EdgeBatch
{
  /** Counted from 1. The sweeps that finish the tree after the last stage repeat its number. */
  unsigned int stage;
  /** At most 65,536. */
  size_t numberOfEdges;
  size_t numberOfFeatures;
  /** Row-major, one row for each edge, with the columns of RegionGraph::GetEdgeFeatureNames. */
  const float * features;
};
#endif

/** \class EdgeScorer
 * \brief A user-supplied classifier that CascadeMergeFilter calls in place of a model's stages.
 *
 * At each stage the filter computes the features of all remaining edges and calls the function on batches of them, on
 * the thread that called Update. It merges across edges with a positive score, the highest first.
 *
 * \ingroup SegmentationTrees
 */
class EdgeScorer : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EdgeScorer);

  using Self = EdgeScorer;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(EdgeScorer);

#ifndef ITK_WRAPPING_PARSER
  /** Writes batch.numberOfEdges values to `scores`. NaN is an error. An exception aborts the update. */
  using FunctionType = std::function<void(const EdgeBatch & batch, float * scores)>;

  void
  SetFunction(FunctionType function)
  {
    m_Function = std::move(function);
    this->Modified();
  }
  itkGetConstReferenceMacro(Function, FunctionType);
#endif

protected:
  EdgeScorer() = default;
  ~EdgeScorer() override = default;

#ifndef ITK_WRAPPING_PARSER
private:
  FunctionType m_Function;
#endif
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkBoundaryProbabilityImageFilter_h
#define itkBoundaryProbabilityImageFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeSampler.h"

namespace itk
{
/** \class BoundaryProbabilityImageFilter
 * \brief Computes the boundary probability at each pixel from a tree with marginals.
 *
 * Each pixel gets the maximum, over its faces, of the probability that a sample has a boundary there. The value is
 * computed exactly from the marginals; values near 0.5 indicate uncertain boundaries. The output has the geometry of
 * the tree's image.
 *
 * \sa SegmentationTreeSampleImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT BoundaryProbabilityImageFilter
  : public WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BoundaryProbabilityImageFilter);

  using Self = BoundaryProbabilityImageFilter;
  using Superclass = WholeImageFilter<TTree, Image<float, TTree::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(BoundaryProbabilityImageFilter);

protected:
  BoundaryProbabilityImageFilter() = default;
  ~BoundaryProbabilityImageFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    segtree::DrawBoundaryProbability(this->GetInput()->GetContent(), this->AllocatePixels(), execution);
  }
};
} // namespace itk

#endif

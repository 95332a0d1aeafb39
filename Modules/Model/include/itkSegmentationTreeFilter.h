// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeFilter_h
#define itkSegmentationTreeFilter_h

#include "itkModelImageFilter.h"
#include "itkSegmentationTree.h"
#include "segtreeInference.h"

namespace itk
{
/** \class SegmentationTreeFilter
 * \brief Turns an image into a segmentation tree by a model's recipe: boundary strength, superpixels, graph, merging.
 *
 * It keeps no intermediate results, and so needs less time and memory than a chain of the single-step filters.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT SegmentationTreeFilter
  : public ModelImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeFilter);

  using Self = SegmentationTreeFilter;
  using Superclass = ModelImageFilter<TInputImage, SegmentationTree<TInputImage::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeFilter);

#ifndef ITK_WRAPPING_PARSER
  /** Whether an update throws, before any computation, if the tree would have no classes. The output does not depend on
   * it, so it does not modify the filter. */
  void
  RequireClasses(bool isRequired)
  {
    m_RequiresClasses = isRequired;
  }
#endif

protected:
  SegmentationTreeFilter() = default;
  ~SegmentationTreeFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    segtree::Inputs          inputs;
    inputs.image = this->GetInputView();
    inputs.featureMaps = this->GetFeatureViews();
    inputs.mask = this->GetMaskView();
    inputs.boundaries = segtree::GetAlignedView(
      this->GetBoundaryImage(), "the boundary image", this->GetInput(), segtree::PixelMeaning::FaceValues);
    inputs.affinities = segtree::GetAlignedView(
      this->GetAffinityImage(), "the affinity image", this->GetInput(), segtree::PixelMeaning::FaceValues);
    inputs.probabilities = segtree::GetAlignedView(
      this->GetProbabilityImage(), "the probability image", this->GetInput(), segtree::PixelMeaning::Intensities);
    inputs.seeds =
      segtree::GetAlignedView(this->GetSeedImage(), "the seed image", this->GetInput(), segtree::PixelMeaning::Labels);
    inputs.superpixels = segtree::GetAlignedView(
      this->GetSuperpixelImage(), "the superpixel image", this->GetInput(), segtree::PixelMeaning::Partition);
    inputs.affinityConvention = this->GetAffinityConvention();
    inputs.window = this->GetNormalization().window;
    inputs.marginalsRequested = this->GetComputeMarginals();
    inputs.classesRequested = m_RequiresClasses;
    if (const auto * const hierarchy = this->GetHierarchy())
    {
      inputs.hierarchy = std::make_shared<segtree::Tree>(hierarchy->GetContent());
    }
    const auto * const model = this->GetModel();
    this->GetOutput()->SetContent(segtree::ImageToTree(
      inputs, model != nullptr ? model->GetContent() : segtree::GetDefaultModel(inputs), execution));
  }

private:
  bool m_RequiresClasses{ false };
};
} // namespace itk

#endif

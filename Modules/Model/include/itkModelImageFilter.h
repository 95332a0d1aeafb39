// SPDX-License-Identifier: Apache-2.0
#ifndef itkModelImageFilter_h
#define itkModelImageFilter_h

#include "itkMultiChannelImageFilter.h"
#include "itkSegmentationModel.h"
#include "itkSegmentationTree.h"

namespace itk
{
/** \class ModelImageFilter
 * \brief Base class for filters that run a model's recipe on an image.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT ModelImageFilter : public MultiChannelImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ModelImageFilter);

  using Self = ModelImageFilter;
  using Superclass = MultiChannelImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(ModelImageFilter);

  using typename Superclass::ImageBaseType;

  /** By default, photo for a 2D colour image and otherwise generic. */
  itkSetInputMacro(Model, SegmentationModel);
  itkGetInputMacro(Model, SegmentationModel);

  /** Optional boundary map, which replaces the detector: high on boundaries, of any pixel type and range. See
   * SuperpixelGraphFilter for a map with one component for each axis. */
  itkSetInputMacro(BoundaryImage, ImageBaseType);
  itkGetInputMacro(BoundaryImage, ImageBaseType);

  /** Optional alternative to BoundaryImage: high within regions, with one component for each axis in NumPy order (z
   * first). Each value is the affinity with the previous pixel on that axis. Additional components are ignored. */
  itkSetInputMacro(AffinityImage, ImageBaseType);
  itkGetInputMacro(AffinityImage, ImageBaseType);

  /** Deviations from that convention, as a comma-separated list of "inverted" (high on boundaries), "xyz" (x first)
   * and "next" (affinity with the next pixel); or "torch-em" or "pytorch-3dunet". Empty by default. */
  itkSetStringMacro(AffinityConvention);
  itkGetStringMacro(AffinityConvention);

  /** Optional class probabilities: one component for each class, starting at class 0, or a single one for class 1.
   * The tree stores them. Without a BoundaryImage, the boundary map is derived from them. */
  itkSetInputMacro(ProbabilityImage, ImageBaseType);
  itkGetInputMacro(ProbabilityImage, ImageBaseType);

  /** Optional seed labels; 0 is unseeded. Regions with different seeds are never merged, and a superpixel that
   * contains different seeds is split. */
  itkSetInputMacro(SeedImage, ImageBaseType);
  itkGetInputMacro(SeedImage, ImageBaseType);

  /** Optional superpixels, which replace the watershed. See SuperpixelGraphFilter. */
  itkSetInputMacro(SuperpixelImage, ImageBaseType);
  itkGetInputMacro(SuperpixelImage, ImageBaseType);

  using TreeType = SegmentationTree<TInputImage::ImageDimension>;

  /** Optional precomputed tree, which replaces the superpixel and merging steps. The model adds only marginals and
   * swaps. */
  itkSetInputMacro(Hierarchy, TreeType);
  itkGetInputMacro(Hierarchy, TreeType);

  /** Whether to compute the marginals, which sampling requires. Off by default. */
  itkSetMacro(ComputeMarginals, bool);
  itkGetConstMacro(ComputeMarginals, bool);
  itkBooleanMacro(ComputeMarginals);

protected:
  ModelImageFilter()
  {
    for (const char * const name :
         { "Model", "Hierarchy", "BoundaryImage", "AffinityImage", "ProbabilityImage", "SeedImage", "SuperpixelImage" })
    {
      this->AddOptionalInputName(name);
    }
  }
  ~ModelImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "ComputeMarginals: " << m_ComputeMarginals << '\n';
    os << indent << "AffinityConvention: " << m_AffinityConvention << '\n';
  }

private:
  bool        m_ComputeMarginals{ false };
  std::string m_AffinityConvention;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTree_h
#define itkSegmentationTree_h

#include "itkMultiThreaderBase.h"
#include "itkRegionData.h"
#include "segtreeTreeExchange.h"
#include "segtreeTreeFile.h"

namespace itk
{
/** \class SegmentationTree
 * \brief A hierarchy of regions: superpixels, and the order in which they merge.
 *
 * With n superpixels, merge k joins two nodes and creates node n + k, as in SciPy's linkage. If a mask has several
 * connected components, there is one root for each.
 *
 * \sa SegmentationTreeCutImageFilter, SegmentationTreeSampleImageFilter, ContourMapImageFilter
 *
 * \ingroup SegmentationTrees
 */
template <unsigned int VDimension>
class ITK_TEMPLATE_EXPORT SegmentationTree : public RegionData<segtree::Tree, VDimension>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTree);

  using Self = SegmentationTree;
  using Superclass = RegionData<segtree::Tree, VDimension>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTree);

  /** An image of any pixel type. */
  using ImageBaseType = ImageBase<VDimension>;

  SizeValueType
  GetNumberOfMerges() const
  {
    return this->GetContent().merges.size();
  }

  /** Returns the two child nodes of each merge, interleaved. */
  std::vector<uint32_t>
  GetMerges() const
  {
    return segtree::FlattenMerges(this->GetContent());
  }

  /** Returns the level of each merge: non-decreasing values in [0, 1]. */
  const std::vector<double> &
  GetLevels() const
  {
    return this->GetContent().levels;
  }

  /** Returns the cascade stage of each merge, from 1. Empty if the tree was not built by a cascade. */
  const std::vector<uint32_t> &
  GetStages() const
  {
    return this->GetContent().stages;
  }

  /** Returns whether segmentations can be sampled from the tree. See SegmentationTreeMarginalsFilter. */
  bool
  HasMarginals() const
  {
    return this->GetContent().sampling != segtree::Sampling::None;
  }

  /** Returns, for each merge, the probability that its two children are in one segment of a sample. */
  const std::vector<double> &
  GetMarginals() const
  {
    return this->GetContent().marginals;
  }

  /** Returns the user-supplied label of each class, background first. Empty if the tree has no classes. */
  std::vector<int64_t>
  GetClassLabels() const
  {
    return this->GetContent().superpixels->classes.ids;
  }

  /** Returns the name of each class, in the order of GetClassLabels. A name may be empty. */
  std::vector<std::string>
  GetClassNames() const
  {
    return segtree::GetClassNames(this->GetContent());
  }

  /** Returns the level of the default cut. */
  double
  GetBestLevel() const
  {
    return this->GetContent().bestLevel;
  }

  /** Returns the default minimum size of an object, in pixels. */
  uint32_t
  GetMinimumObjectSize() const
  {
    return this->GetContent().minimumObjectSize;
  }

  /** Returns SciPy's linkage matrix, row-major: for each merge, two nodes, the level and the superpixel count. The
   * roots of a forest are joined at infinity. */
  std::vector<double>
  GetLinkage() const
  {
    return segtree::ComputeLinkageMatrix(this->GetContent());
  }

  /** Returns Higra's parent array for the nodes of GetLinkage. */
  std::vector<int64_t>
  GetParents() const
  {
    return segtree::ConvertLinkageToParents(this->GetLinkage()).parents;
  }

  /** Returns the level of each node of GetParents. */
  std::vector<double>
  GetAltitudes() const
  {
    return segtree::ConvertLinkageToParents(this->GetLinkage()).altitudes;
  }

  /** Imports a tree in Higra's representation.
   * \param superpixels A label image. Its labels, in ascending order, are the leaves. If it has one label more than
   * there are leaves, label 0 is outside the mask.
   * \param parents The parent of each node. Leaves come first, children precede parents, and a root is its own parent.
   * \param altitudes The level of each node. Divided by the maximum if that exceeds 1. */
  void
  SetParents(const ImageBaseType *        superpixels,
             const std::vector<int64_t> & parents,
             const std::vector<double> &  altitudes)
  {
    if (superpixels == nullptr)
    {
      segtree::ThrowError("`superpixels` is null; expected a label image");
    }
    this->SetContent(segtree::ConvertParentsToTree(segtree::MakeDynamicView(superpixels, "the superpixel image"),
                                                   { parents, altitudes }));
  }

  /** Imports SciPy's linkage matrix, in the layout of GetLinkage. `superpixels` is as in SetParents. */
  void
  SetLinkage(const ImageBaseType * superpixels, const std::vector<double> & linkage)
  {
    const segtree::ParentArray nodes = segtree::ConvertLinkageToParents(linkage);
    this->SetParents(superpixels, nodes.parents, nodes.altitudes);
  }

  /** Reads a tree file. Throws if its dimension is not VDimension. */
  void
  Read(const std::string & fileName)
  {
    this->SetContent(segtree::ReadTree(fileName));
  }

  /** Writes a tree file atomically. */
  void
  Write(const std::string & fileName) const
  {
    const segtree::StagedFile file(fileName);
    const auto                threader = MultiThreaderBase::New();
    segtree::WriteTree(this->GetContent(), file, { threader, nullptr, nullptr });
    file.Commit();
  }

protected:
  SegmentationTree() = default;
  ~SegmentationTree() override = default;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeTablesFilter_h
#define itkSegmentationTreeTablesFilter_h

#include "itkOptionalMacro.h"
#include "itkSimpleDataObjectDecorator.h"
#include "itkTreeCutProcessObject.h"
#include "segtreeCutTables.h"
#include "segtreeObjects.h"

namespace itk
{
/** \class SegmentationTreeTablesFilter
 * \brief Describes a cut of a tree in three tables of comma-separated values.
 *
 * The labels are those of SegmentationTreeCutImageFilter. docs/formats.md lists the columns.
 *
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT SegmentationTreeTablesFilter : public TreeCutProcessObject<TTree>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeTablesFilter);

  using Self = SegmentationTreeTablesFilter;
  using Superclass = TreeCutProcessObject<TTree>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeTablesFilter);

  /** An image of any pixel type. */
  using ImageBaseType = ImageBase<TTree::ImageDimension>;

  /** Optional. The mean of each component in each region is added to the region table. */
  itkSetInputMacro(IntensityImage, ImageBaseType);
  itkGetInputMacro(IntensityImage, ImageBaseType);

  /** Whether to label objects instead of regions, as SegmentationTreeObjectImageFilter does. Default: off. */
  itkSetMacro(Objects, bool);
  itkGetConstMacro(Objects, bool);
  itkBooleanMacro(Objects);

  /** With Objects, the minimum number of pixels of an object. Default: unset, for the value that the tree stores. */
  itkOptionalMacro(MinimumObjectSize, unsigned int);

  /** Returns the size, centroid, mean intensity and shape of each region. */
  std::string
  GetRegionTable() const
  {
    return this->GetTable(0);
  }

  /** Returns the region label of each user-supplied superpixel ID. */
  std::string
  GetIdTable() const
  {
    return this->GetTable(1);
  }

  /** Returns the merges below the cut, in ascending order of marginal probability. */
  std::string
  GetMergeTable() const
  {
    return this->GetTable(2);
  }

protected:
  SegmentationTreeTablesFilter()
  {
    this->AddOptionalInputName("IntensityImage");
    for (unsigned int index = 0; index < 3; ++index)
    {
      this->SetNthOutput(index, Self::MakeOutput(index));
    }
  }
  ~SegmentationTreeTablesFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Objects: " << m_Objects << '\n';
    os << indent << "MinimumObjectSize: " << (m_MinimumObjectSize ? std::to_string(*m_MinimumObjectSize) : "none")
       << '\n';
  }

  using Superclass::MakeOutput;

  DataObject::Pointer
  MakeOutput(ProcessObject::DataObjectPointerArraySizeType) override
  {
    return TableType::New().GetPointer();
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInputTree();
    const size_t             mergeCount = segtree::CountMergesBelow(tree, this->GetCut(), execution);
    const segtree::Partition regions = segtree::ComputePartitionAfter(tree, mergeCount);
    const segtree::Partition partition =
      m_Objects ? segtree::ComputeObjects(tree, regions, m_MinimumObjectSize, execution) : regions;
    const auto setTable = [&](unsigned int index, const std::string & table) {
      static_cast<TableType *>(this->GetOutput(index))->Set(table);
      execution.ReportProgress((index + 1) / 3.0);
    };
    const segtree::ImageView intensities =
      segtree::AlignLosslessly(segtree::MakeDynamicView(this->GetIntensityImage(), "the intensity image"),
                               tree.superpixels->geometry,
                               segtree::PixelMeaning::Intensities);
    setTable(0, segtree::FormatRegionTable(tree, partition, intensities, execution.WithProgressStep(0, 3)));
    setTable(1, segtree::FormatIdTable(tree, partition));
    setTable(2, segtree::FormatMergeTable(tree, mergeCount, partition, execution.WithoutProgress()));
  }

private:
  using TableType = SimpleDataObjectDecorator<std::string>;

  std::string
  GetTable(unsigned int index) const
  {
    return static_cast<const TableType *>(this->GetOutput(index))->Get();
  }

  bool                        m_Objects{ false };
  std::optional<unsigned int> m_MinimumObjectSize;
};
} // namespace itk

#endif

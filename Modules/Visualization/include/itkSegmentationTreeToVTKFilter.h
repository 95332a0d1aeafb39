// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeToVTKFilter_h
#define itkSegmentationTreeToVTKFilter_h

#include "itkSimpleDataObjectDecorator.h"
#include "itkTreeCutProcessObject.h"
#include "segtreePolyData.h"

namespace itk
{
/** \class SegmentationTreeToVTKFilter
 * \brief Turns a cut of a tree into VTK data in physical space: its surfaces, its graph, and the tree above it.
 *
 * Each carries levels and, if the tree has marginals, the probabilities of the boundaries. docs/formats.md lists the
 * arrays. It needs the library SegmentationTrees::Visualization.
 *
 * S. Frisken, "SurfaceNets for Multi-Label Segmentations with Preservation of Sharp Boundaries", JCGT 2022.
 *
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT SegmentationTreeToVTKFilter : public TreeCutProcessObject<TTree>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeToVTKFilter);

  using Self = SegmentationTreeToVTKFilter;
  using Superclass = TreeCutProcessObject<TTree>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeToVTKFilter);

  /** Smooth surfaces of the regions, or outlines in 2D. These outputs are null before the first update. */
  vtkPolyData *
  GetSurfaces() const
  {
    return this->GetPolyData(0);
  }

  /** Lines between the centroids of adjacent regions. */
  vtkPolyData *
  GetGraph() const
  {
    return this->GetPolyData(1);
  }

  /** Lines from the centroid of each region, and of each later merge, to that of its parent. */
  vtkPolyData *
  GetTree() const
  {
    return this->GetPolyData(2);
  }

protected:
  SegmentationTreeToVTKFilter()
  {
    for (unsigned int index = 0; index < 3; ++index)
    {
      this->SetNthOutput(index, Self::MakeOutput(index));
    }
  }
  ~SegmentationTreeToVTKFilter() override = default;

  using Superclass::MakeOutput;

  DataObject::Pointer
  MakeOutput(ProcessObject::DataObjectPointerArraySizeType) override
  {
    return OutputType::New().GetPointer();
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInputTree();
    const size_t             mergeCount = segtree::CountMergesBelow(tree, this->GetCut(), execution);
    const auto               setOutput = [&](unsigned int index, const vtkSmartPointer<vtkPolyData> & data) {
      static_cast<OutputType *>(this->GetOutput(index))->Set(data);
      execution.ReportProgress((index + 1) / 3.0);
    };
    setOutput(0, segtree::ComputeSurfaces(tree, mergeCount));
    setOutput(1, segtree::ComputeGraphLines(tree, mergeCount));
    setOutput(2, segtree::ComputeTreeLines(tree, mergeCount));
  }

private:
  using OutputType = SimpleDataObjectDecorator<vtkSmartPointer<vtkPolyData>>;

  vtkPolyData *
  GetPolyData(unsigned int index) const
  {
    return static_cast<const OutputType *>(this->GetOutput(index))->Get();
  }
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeClickImageFilter_h
#define itkSegmentationTreeClickImageFilter_h

#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeClickEditor.h"
#include "segtreeSlicerSegments.h"

namespace itk
{
/** \class SegmentationTreeClickImageFilter
 * \brief Draws and corrects structures by clicks and scribbles, at the scale that a tree suggests.
 *
 * The initial labels are the tree's most probable classes, or background if it has none. An update applies only the new
 * strokes, at the resolution of the superpixels. The output's metadata holds the structure names, so that it can be
 * written as a .seg.nrrd for 3D Slicer.
 *
 * \sa SegmentationTreeClassImageFilter
 * \ingroup SegmentationTrees
 */
template <typename TTree, typename TOutputImage = Image<unsigned int, TTree::ImageDimension>>
class ITK_TEMPLATE_EXPORT SegmentationTreeClickImageFilter : public WholeImageFilter<TTree, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeClickImageFilter);

  using Self = SegmentationTreeClickImageFilter;
  using Superclass = WholeImageFilter<TTree, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeClickImageFilter);

  /** Appends a stroke that adds to a structure.
   * \param label The label of the structure; not 0.
   * \param indices The ITK index (x first) of a click, or the concatenated indices of the pixels of a scribble. */
  void
  AddToStructure(unsigned int label, const std::vector<int64_t> & indices)
  {
    this->AppendStroke({ label, true, indices });
  }

  /** Appends a stroke that removes from a structure. The parameters are those of AddToStructure. */
  void
  RemoveFromStructure(unsigned int label, const std::vector<int64_t> & indices)
  {
    this->AppendStroke({ label, false, indices });
  }

  /** Removes the last stroke, if there is one. */
  void
  Undo();

  SizeValueType
  GetNumberOfStrokes() const
  {
    return m_Strokes.size();
  }

  /** Overrides the tree's name for the structure `label`. */
  void
  SetStructureName(unsigned int label, const std::string & name);

protected:
  SegmentationTreeClickImageFilter() = default;
  ~SegmentationTreeClickImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

  void
  GenerateData() override;

private:
  struct IndexedStroke
  {
    unsigned int         label;
    bool                 isAdditive;
    std::vector<int64_t> indices;
  };

  void
  AppendStroke(IndexedStroke stroke);

  /** Converts indices to buffer offsets. Throws if an index lies outside the input. */
  segtree::Stroke
  ConvertStroke(const IndexedStroke & stroke) const;

  std::vector<IndexedStroke> m_Strokes;
  segtree::SegmentNames      m_Names;
  /** Holds a prefix of m_Strokes, applied to the input with the modification time m_TreeTime. */
  std::unique_ptr<segtree::ClickEditor> m_Editor;
  ModifiedTimeType                      m_TreeTime{};
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkSegmentationTreeClickImageFilter.hxx"
#endif

#endif

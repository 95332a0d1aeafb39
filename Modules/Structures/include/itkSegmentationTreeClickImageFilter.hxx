// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeClickImageFilter_hxx
#define itkSegmentationTreeClickImageFilter_hxx

namespace itk
{
template <typename TTree, typename TOutputImage>
void
SegmentationTreeClickImageFilter<TTree, TOutputImage>::AppendStroke(IndexedStroke stroke)
{
  if (stroke.label == 0)
  {
    segtree::ThrowError("`label` is 0, which is the background; expected the label of a structure");
  }
  if (stroke.indices.empty() || stroke.indices.size() % TTree::ImageDimension != 0)
  {
    segtree::ThrowError("`indices` has " + segtree::FormatCount(stroke.indices.size(), "value") + "; expected " +
                        std::to_string(TTree::ImageDimension) + " coordinates for each pixel");
  }
  if (this->GetInput() != nullptr && this->GetInput()->GetLargestPossibleRegion().GetNumberOfPixels() > 0)
  {
    this->ConvertStroke(stroke);
  }
  m_Strokes.push_back(std::move(stroke));
  this->Modified();
}

template <typename TTree, typename TOutputImage>
segtree::Stroke
SegmentationTreeClickImageFilter<TTree, TOutputImage>::ConvertStroke(const IndexedStroke & stroke) const
{
  const auto      region = this->GetInput()->GetLargestPossibleRegion();
  segtree::Stroke converted{ stroke.label, stroke.isAdditive, {} };
  for (size_t first = 0; first < stroke.indices.size(); first += TTree::ImageDimension)
  {
    typename TTree::IndexType index;
    std::copy_n(&stroke.indices[first], TTree::ImageDimension, index.begin());
    if (!region.IsInside(index))
    {
      itkExceptionMacro("the stroke's index " << index << " lies outside the image of size " << region.GetSize());
    }
    size_t & pixel = converted.pixels.emplace_back(0);
    for (unsigned int axis = TTree::ImageDimension; axis-- > 0;)
    {
      pixel = pixel * region.GetSize(axis) + (index[axis] - region.GetIndex(axis));
    }
  }
  return converted;
}

template <typename TTree, typename TOutputImage>
void
SegmentationTreeClickImageFilter<TTree, TOutputImage>::Undo()
{
  if (m_Strokes.empty())
  {
    return;
  }
  m_Strokes.pop_back();
  if (m_Editor && m_Editor->GetStrokeCount() > m_Strokes.size())
  {
    m_Editor->Undo();
  }
  this->Modified();
}

template <typename TTree, typename TOutputImage>
void
SegmentationTreeClickImageFilter<TTree, TOutputImage>::SetStructureName(unsigned int label, const std::string & name)
{
  if (std::exchange(m_Names[label], name) != name)
  {
    this->Modified();
  }
}

template <typename TTree, typename TOutputImage>
void
SegmentationTreeClickImageFilter<TTree, TOutputImage>::GenerateData()
{
  const segtree::Execution execution(*this);
  const segtree::Tree &    tree = this->GetInput()->GetContent();
  if (const ModifiedTimeType time = this->GetInput()->GetMTime(); !m_Editor || time != m_TreeTime)
  {
    m_Editor = std::make_unique<segtree::ClickEditor>(tree);
    m_TreeTime = time;
  }
  while (m_Editor->GetStrokeCount() < m_Strokes.size())
  {
    m_Editor->Apply(this->ConvertStroke(m_Strokes[m_Editor->GetStrokeCount()]));
  }
  segtree::PaintLabels(tree, m_Editor->GetLabels(), this->AllocatePixels(), execution);

  segtree::SegmentNames names = tree.superpixels->classes.GetNames();
  for (const IndexedStroke & stroke : m_Strokes)
  {
    names.try_emplace(stroke.label);
  }
  for (const auto & [label, name] : m_Names)
  {
    names[label] = name;
  }
  MetaDataDictionary dictionary;
  segtree::AddSegmentFields(names, tree.superpixels->geometry, dictionary);
  this->GetOutput()->SetMetaDataDictionary(dictionary);
}

template <typename TTree, typename TOutputImage>
void
SegmentationTreeClickImageFilter<TTree, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "NumberOfStrokes: " << m_Strokes.size() << '\n';
}
} // namespace itk

#endif

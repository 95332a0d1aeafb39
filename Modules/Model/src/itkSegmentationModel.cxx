// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationModel.h"

#include "segtreeModel.h"
#include "segtreeOnnxExport.h"

namespace itk
{
SegmentationModel::SegmentationModel()
  : m_Content(segtree::LoadModel(segtree::GenericModelName))
{}

void
SegmentationModel::Read(const std::string & nameOrFileName, const std::string & networkFileName)
{
  this->SetContent(segtree::LoadModel(nameOrFileName, networkFileName));
}

void
SegmentationModel::PrepareForTraining(const std::string & networkFileName)
{
  this->SetContent(segtree::MakeUntrainedModel(networkFileName));
}

void
SegmentationModel::SetNetworkOutput(const std::string & kind)
{
  this->SetContent(segtree::ApplyNetworkOptions(m_Content, { kind, {}, {}, {} }));
}

void
SegmentationModel::SetNetworkChannel(unsigned int channel)
{
  this->SetContent(segtree::ApplyNetworkOptions(m_Content, { {}, channel, {}, {} }));
}

void
SegmentationModel::SetNetworkInput(const std::string & normalization)
{
  this->SetContent(segtree::ApplyNetworkOptions(m_Content, { {}, {}, normalization, {} }));
}

void
SegmentationModel::Write(const std::string & fileName) const
{
  segtree::WriteModel(this->GetContent(), fileName);
}

void
SegmentationModel::WriteNetwork(const std::string & fileName) const
{
  segtree::WriteOnnxNetwork(this->GetContent(), fileName);
}

void
SegmentationModel::Initialize()
{
  Superclass::Initialize();
  m_Content.reset();
}

void
SegmentationModel::Graft(const DataObject * data)
{
  const auto * const other = dynamic_cast<const Self *>(data);
  if (other == nullptr)
  {
    itkExceptionMacro("cannot graft " << (data != nullptr ? data->GetNameOfClass() : "null"));
  }
  this->SetContent(other->m_Content);
}

const segtree::Model &
SegmentationModel::GetContent() const
{
  if (m_Content == nullptr)
  {
    segtree::ThrowError("the SegmentationModel is empty; call Update() on its trainer");
  }
  return *m_Content;
}

void
SegmentationModel::SetContent(std::shared_ptr<const segtree::Model> content)
{
  if (m_Content != content)
  {
    m_Content = std::move(content);
    this->Modified();
  }
}

void
SegmentationModel::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  if (m_Content != nullptr)
  {
    for (const segtree::Recipe & recipe : m_Content->recipes)
    {
      os << indent << "Recipe: " << recipe.input.GetDescription() << ", " << recipe.detector.GetName() << ", "
         << recipe.superpixels.GetName() << ", " << recipe.merger.GetName() << '\n';
    }
  }
}
} // namespace itk

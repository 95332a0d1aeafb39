// SPDX-License-Identifier: Apache-2.0
#include "itkTruthProcessObject.h"

#include "itkSegmentationTree.h"
#include "segtreeFormat.h"
#include "segtreeImageAdapters.h"

namespace itk
{
std::string
TruthProcessObject::GetInputName(const char * role, const std::string & suffix, unsigned int index)
{
  return index == 0 ? segtree::Format("the {}{}", role, suffix) : segtree::Format("{} {}{}", role, index, suffix);
}

unsigned int
TruthProcessObject::CountInputs(const char * role, const std::string & suffix) const
{
  unsigned int count = 0;
  while (this->GetInput(GetInputName(role, suffix, count)) != nullptr)
  {
    ++count;
  }
  return count;
}

void
TruthProcessObject::SetRoleInput(const char * role, const std::string & suffix, const DataObject * input)
{
  for (unsigned int index = this->CountInputs(role, suffix); index-- > 1;)
  {
    this->RemoveInput(GetInputName(role, suffix, index));
  }
  this->SetInput(GetInputName(role, suffix), const_cast<DataObject *>(input));
}

void
TruthProcessObject::AddRoleInput(const char * role, const std::string & suffix, const DataObject * input)
{
  const std::string name = GetInputName(role, suffix, this->CountInputs(role, suffix));
  if (input == nullptr)
  {
    segtree::ThrowError("{} is null", name);
  }
  this->SetInput(name, const_cast<DataObject *>(input));
}

segtree::ImageView
TruthProcessObject::GetRoleView(const char * role, const std::string & suffix, segtree::PixelMeaning meaning) const
{
  const std::vector<segtree::ImageView> views = this->GetRoleViews(role, suffix, meaning);
  return views.empty() ? segtree::MakeDynamicView(nullptr, GetInputName(role, suffix)) : views.front();
}

std::vector<segtree::ImageView>
TruthProcessObject::GetRoleViews(const char *                  role,
                                 const std::string &           suffix,
                                 segtree::PixelMeaning         meaning,
                                 const segtree::ClassCatalog * catalog) const
{
  const DataObject * const reference =
    suffix.empty() ? this->GetPrimaryInput() : this->GetInput(GetInputName("input", suffix));
  std::vector<segtree::ImageView> views(this->CountInputs(role, suffix));
  for (unsigned int index = 0; index < views.size(); ++index)
  {
    const std::string        name = GetInputName(role, suffix, index);
    const DataObject * const image = this->GetInput(name);
    views[index] = segtree::GetAlignedView(image, name, reference, meaning);
    if (catalog != nullptr)
    {
      views[index] = catalog->Relabel(views[index], segtree::ParseSegmentNames(image->GetMetaDataDictionary()));
    }
  }
  return views;
}

void
TruthProcessObject::AddClassNames(const char * role, const std::string & suffix, segtree::ClassCatalog & catalog) const
{
  for (unsigned int index = 0, count = this->CountInputs(role, suffix); index < count; ++index)
  {
    catalog.Add(segtree::ParseSegmentNames(this->GetInput(GetInputName(role, suffix, index))->GetMetaDataDictionary()));
  }
}

bool
TruthProcessObject::IsTree(const DataObject * input)
{
  return dynamic_cast<const SegmentationTree<2> *>(input) != nullptr ||
         dynamic_cast<const SegmentationTree<3> *>(input) != nullptr;
}

const segtree::Tree *
TruthProcessObject::GetRoleTree(const char * role, const std::string & suffix) const
{
  const DataObject * const input = this->GetInput(GetInputName(role, suffix));
  if (const auto * const tree2D = dynamic_cast<const SegmentationTree<2> *>(input))
  {
    return &tree2D->GetContent();
  }
  const auto * const tree3D = dynamic_cast<const SegmentationTree<3> *>(input);
  return tree3D != nullptr ? &tree3D->GetContent() : nullptr;
}

segtree::Truths
TruthProcessObject::GetTruths(const std::string &           suffix,
                              const segtree::Execution &    execution,
                              const segtree::ClassCatalog * catalog) const
{
  return { this->GetRoleViews("truth", suffix, segtree::PixelMeaning::Labels, catalog),
           this->GetRoleView("mask", suffix, segtree::PixelMeaning::Labels),
           m_IgnoreLabel,
           execution };
}

void
TruthProcessObject::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "IgnoreLabel: " << (m_IgnoreLabel ? segtree::Format("{}", *m_IgnoreLabel) : "none") << '\n';
}
} // namespace itk

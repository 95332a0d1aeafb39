// SPDX-License-Identifier: Apache-2.0
#ifndef itkTreeCutProcessObject_h
#define itkTreeCutProcessObject_h

#include "itkCutMacro.h"
#include "itkProcessObject.h"
#include "itkSegmentationTree.h"

namespace itk
{
/** \class TreeCutProcessObject
 * \brief Base class for filters that compute non-image outputs from a cut of a tree.
 *
 * \ingroup SegmentationTrees
 */
template <typename TTree>
class ITK_TEMPLATE_EXPORT TreeCutProcessObject : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(TreeCutProcessObject);

  using Self = TreeCutProcessObject;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(TreeCutProcessObject);

  void
  SetInput(const TTree * tree)
  {
    this->SetPrimaryInput(const_cast<TTree *>(tree));
  }

  /** The cut: SetNumberOfRegions (at least 1), SetLevel (in [0, 1]), SetStage (the number of cascade stages to apply),
   * or UseBestLevel (the level stored in the tree), which is the default. */
  itkCutMacro();

protected:
  TreeCutProcessObject() { this->SetNumberOfRequiredInputs(1); }
  ~TreeCutProcessObject() override = default;

  using Superclass::SetInput;

  itkSetMacro(Cut, segtree::Cut);
  itkGetConstReferenceMacro(Cut, segtree::Cut);

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Cut: " << m_Cut << '\n';
  }

#ifndef ITK_WRAPPING_PARSER
  const segtree::Tree &
  GetInputTree() const
  {
    return static_cast<const TTree *>(this->GetPrimaryInput())->GetContent();
  }
#endif

private:
  segtree::Cut m_Cut;
};
} // namespace itk

#endif

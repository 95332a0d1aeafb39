// SPDX-License-Identifier: Apache-2.0
#ifndef itkTruthProcessObject_h
#define itkTruthProcessObject_h

#include "itkOptionalMacro.h"
#include "itkProcessObject.h"
#include "segtreeAlignment.h"
#include "segtreeClassCatalog.h"
#include "segtreeTree.h"
#include "segtreeTruths.h"

namespace itk
{
/** \class TruthProcessObject
 * \brief Base class for process objects that take ground truth: the evaluators and the trainer.
 *
 * The images are 2D or 3D, of any pixel type, and are stored as named inputs.
 *
 * \ingroup SegmentationTrees
 */
class TruthProcessObject : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(TruthProcessObject);

  using Self = TruthProcessObject;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(TruthProcessObject);

  /** The truth label that marks unlabelled pixels, which are excluded. Default: unset. */
  itkOptionalMacro(IgnoreLabel, int64_t);

protected:
  TruthProcessObject() = default;
  ~TruthProcessObject() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateOutputInformation() override
  {}

  /** Returns a name such as "the truth" or "truth 1", from a role and an index in it. `suffix` identifies the case. */
  static std::string
  GetInputName(const char * role, const std::string & suffix, unsigned int index = 0);
  void
  SetRoleInput(const char * role, const std::string & suffix, const DataObject * input);
  void
  AddRoleInput(const char * role, const std::string & suffix, const DataObject * input);

#ifndef ITK_WRAPPING_PARSER
  /** Views are aligned to the input of their case. */
  segtree::ImageView
  GetRoleView(const char * role, const std::string & suffix, segtree::PixelMeaning meaning) const;
  /** If `catalog` is not null, labels are remapped by the class names in each image's metadata. */
  std::vector<segtree::ImageView>
  GetRoleViews(const char *                  role,
               const std::string &           suffix,
               segtree::PixelMeaning         meaning,
               const segtree::ClassCatalog * catalog = nullptr) const;

  void
  AddClassNames(const char * role, const std::string & suffix, segtree::ClassCatalog & catalog) const;

  static bool
  IsTree(const DataObject * input);

  /** Returns null unless the input is a SegmentationTree. */
  const segtree::Tree *
  GetRoleTree(const char * role, const std::string & suffix) const;

  /** Collects the inputs with the roles "truth" and "mask". */
  segtree::Truths
  GetTruths(const std::string &           suffix,
            const segtree::Execution &    execution,
            const segtree::ClassCatalog * catalog = nullptr) const;

  std::optional<int64_t>
  GetOptionalIgnoreLabel() const
  {
    return m_IgnoreLabel;
  }
#endif

private:
  unsigned int
  CountInputs(const char * role, const std::string & suffix) const;

  std::optional<int64_t> m_IgnoreLabel;
};
} // namespace itk

#endif

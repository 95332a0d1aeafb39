// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationFileInspector_h
#define itkSegmentationFileInspector_h

#include "itkFileProcessObject.h"

namespace itk
{
/** \class SegmentationFileInspector
 * \brief Reports the metadata of an image, a tree or a model, as "segtree inspect" does.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationFileInspector : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationFileInspector);

  using Self = SegmentationFileInspector;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationFileInspector);

  /** Any path that SegmentationImageReader takes, a tree file, a model file, or an embedded model. */
  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** The description as JSON. Valid after Update(). */
  itkGetStringMacro(Json);

protected:
  SegmentationFileInspector() = default;
  ~SegmentationFileInspector() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::string m_FileName;
  std::string m_Json;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkFileProcessObject_h
#define itkFileProcessObject_h

#include "itkProcessObject.h"
#include "segtreeReadOptions.h"

namespace itk
{
/** \class FileProcessObject
 * \brief Base class for the classes that work on files, with the options for ambiguous ones.
 *
 * These classes are not pipeline sources: each Update reads the files again. docs/files.md describes the options.
 *
 * \ingroup SegmentationTrees
 */
class FileProcessObject : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FileProcessObject);

  using Self = FileProcessObject;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(FileProcessObject);

  /** A letter of "tzyxcs" for each stored axis, slowest first, such as "zyxc". Default: inferred from the file. */
  itkSetStringMacro(Axes);
  itkGetStringMacro(Axes);

  /** Overrides the spacing of images, in physical units. For a 2D image, omit z. */
  void
  SetSpacing(double x, double y, double z = 0);

  /** Resample a secondary input that is on a different grid than its image. Default: off. */
  itkSetMacro(Resample, bool);
  itkGetConstMacro(Resample, bool);
  itkBooleanMacro(Resample);

  /** Pair the pixels of a secondary input with those of its image by index. Default: off. */
  itkSetMacro(IgnoreGeometry, bool);
  itkGetConstMacro(IgnoreGeometry, bool);
  itkBooleanMacro(IgnoreGeometry);

  /** Restricts reading to the segments whose names are added. Default: all segments. */
  void
  AddSegment(const std::string & name);

  /** Where segments overlap, keep the smaller one instead of throwing. Default: off. */
  itkSetMacro(ResolveOverlaps, bool);
  itkGetConstMacro(ResolveOverlaps, bool);
  itkBooleanMacro(ResolveOverlaps);

  /** The meaning of several truth files per case: "annotators" or "classes". Default: detected. */
  itkSetStringMacro(TruthFiles);
  itkGetStringMacro(TruthFiles);

  void
  Update() override;
  void
  UpdateLargestPossibleRegion() override
  {
    this->Update();
  }

protected:
  FileProcessObject() = default;
  ~FileProcessObject() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

#ifndef ITK_WRAPPING_PARSER
  segtree::ReadOptions
  GetReadOptions() const;
#endif

private:
  std::string              m_Axes;
  std::vector<double>      m_Spacing;
  bool                     m_Resample{ false };
  bool                     m_IgnoreGeometry{ false };
  std::vector<std::string> m_Segments;
  bool                     m_ResolveOverlaps{ false };
  std::string              m_TruthFiles;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkDataSetProcessObject_h
#define itkDataSetProcessObject_h

#include "itkTruthProcessObject.h"

namespace itk
{
/** \class DataSetProcessObject
 * \brief Base class for process objects whose input is a data set: a list of cases, each with its truths.
 *
 * \ingroup SegmentationTrees
 */
class DataSetProcessObject : public TruthProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DataSetProcessObject);

  using Self = DataSetProcessObject;
  using Superclass = TruthProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(DataSetProcessObject);

  /** Adds a case with its first truth, and returns its zero-based `caseNumber`. Throws if an argument is null. */
  unsigned int
  AddCase(const DataObject * input, const DataObject * truth);

  itkGetConstMacro(NumberOfCases, unsigned int);

  /** Adds the label image of another annotator. */
  void
  AddTruth(unsigned int caseNumber, const DataObject * truth);

  /** Sets the optional mask of a case. Pixels where it is 0 are excluded. */
  void
  SetMaskImage(unsigned int caseNumber, const DataObject * image);

protected:
  DataSetProcessObject() = default;
  ~DataSetProcessObject() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  VerifyPreconditions() const override;

  /** Returns the suffix of the case's input names. Throws if `caseNumber` is out of range. */
  std::string
  GetCaseSuffix(size_t caseNumber) const;

private:
  unsigned int m_NumberOfCases{};
};
} // namespace itk

#endif

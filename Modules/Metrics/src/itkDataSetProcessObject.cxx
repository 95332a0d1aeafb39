// SPDX-License-Identifier: Apache-2.0
#include "itkDataSetProcessObject.h"

#include "segtreeFormat.h"

namespace itk
{
unsigned int
DataSetProcessObject::AddCase(const DataObject * input, const DataObject * truth)
{
  if (input == nullptr || truth == nullptr)
  {
    segtree::ThrowError("AddCase: `{}` is null", input == nullptr ? "input" : "truth");
  }
  const unsigned int caseNumber = m_NumberOfCases++;
  this->SetRoleInput("input", this->GetCaseSuffix(caseNumber), input);
  this->AddTruth(caseNumber, truth);
  return caseNumber;
}

void
DataSetProcessObject::AddTruth(unsigned int caseNumber, const DataObject * truth)
{
  this->AddRoleInput("truth", this->GetCaseSuffix(caseNumber), truth);
}

void
DataSetProcessObject::SetMaskImage(unsigned int caseNumber, const DataObject * image)
{
  this->SetRoleInput("mask", this->GetCaseSuffix(caseNumber), image);
}

std::string
DataSetProcessObject::GetCaseSuffix(size_t caseNumber) const
{
  if (caseNumber >= m_NumberOfCases)
  {
    segtree::ThrowError("there is no case {}; the number of cases is {}", caseNumber, m_NumberOfCases);
  }
  return segtree::Format(" of case {}", caseNumber);
}

void
DataSetProcessObject::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (m_NumberOfCases == 0)
  {
    segtree::ThrowError("there are no cases; add at least one before updating");
  }
}

void
DataSetProcessObject::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "NumberOfCases: " << m_NumberOfCases << '\n';
}
} // namespace itk

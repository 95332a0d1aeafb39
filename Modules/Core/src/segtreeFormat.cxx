// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormat.h"

#include "itkMacro.h"

namespace itk::segtree
{

std::string
FormatArguments(std::string_view format, std::format_args arguments)
{
  return std::vformat(format, arguments);
}

std::string
FormatCount(size_t count, const char * noun)
{
  return Format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void
ThrowError(const std::string & message)
{
  throw ExceptionObject("SegmentationTrees", 0, message);
}

} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFormat_h
#define segtreeFormat_h

#include "segtreeError.h"

#include <format>

namespace itk::segtree
{

/** std::vformat, instantiated once. Each translation unit that calls it directly compiles seconds longer. */
std::string
FormatArguments(std::string_view format, std::format_args arguments);

/** Equivalent to std::format. */
template <typename... TArguments>
std::string
Format(std::format_string<const TArguments &...> format, const TArguments &... arguments)
{
  return FormatArguments(format.get(), std::make_format_args(arguments...));
}

/** Throws the formatted message. */
template <typename TFirst, typename... TRest>
[[noreturn]] void
ThrowError(std::format_string<const TFirst &, const TRest &...> format, const TFirst & first, const TRest &... rest)
{
  ThrowError(FormatArguments(format.get(), std::make_format_args(first, rest...)));
}

} // namespace itk::segtree

#endif

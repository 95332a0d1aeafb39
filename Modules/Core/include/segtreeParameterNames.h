// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeParameterNames_h
#define segtreeParameterNames_h

#include <cstdint>
#include <string>
#include <string_view>

/** Messages name parameters in the terms of the interface through which the library is called. */
namespace itk::segtree
{

enum class Interface : uint8_t
{
  Command,
  Cxx,
  Python
};

/** Called once, by the command's main function or by the Python extension. The default is Cxx. */
void
SetCallingInterface(Interface caller);

/** Returns the argument that belongs to the calling interface. */
std::string
SelectByInterface(std::string_view command, std::string_view cxx, std::string_view python);

/** Converts "ignore-geometry" to "--ignore-geometry", "IgnoreGeometry" or "ignore_geometry". */
std::string
GetParameterName(std::string_view option);

} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeParameterNames.h"

#include <array>
#include <atomic>
#include <cctype>
#include <utility>

namespace itk::segtree
{
namespace
{
std::atomic callingInterface{ Interface::Cxx };
} // namespace

void
SetCallingInterface(Interface caller)
{
  callingInterface = caller;
}

std::string
SelectByInterface(std::string_view command, std::string_view cxx, std::string_view python)
{
  return std::string(std::array{ command, cxx, python }[std::to_underlying(callingInterface.load())]);
}

std::string
GetParameterName(std::string_view option)
{
  std::string camelCase;
  std::string snakeCase;
  for (char previous = '-'; const char character : option)
  {
    snakeCase += character == '-' ? '_' : character;
    if (character != '-')
    {
      camelCase += previous == '-' ? static_cast<char>(std::toupper(character)) : character;
    }
    previous = character;
  }
  return SelectByInterface("--" + std::string(option), camelCase, snakeCase);
}

} // namespace itk::segtree

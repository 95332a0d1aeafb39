// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCsv_h
#define segtreeCsv_h

#include <array>
#include <charconv>
#include <string>
#include <type_traits>

namespace itk::segtree
{
/** Builds comma-separated text, independent of the locale. */
class Csv
{
public:
  template <typename T>
  Csv &
  operator<<(const T & value)
  {
    if (!text.empty() && text.back() != '\n')
    {
      text += ',';
    }
    if constexpr (std::is_arithmetic_v<T>)
    {
      std::array<char, 32> digits{};
      char * const         end = digits.data() + digits.size();
      if constexpr (std::is_integral_v<T>)
      {
        text.append(digits.data(), std::to_chars(digits.data(), end, value).ptr);
      }
      else
      {
        text.append(digits.data(), std::to_chars(digits.data(), end, value, std::chars_format::general, 9).ptr);
      }
    }
    else
    {
      AppendText(value);
    }
    return *this;
  }

  void
  EndRow()
  {
    text += '\n';
  }

  std::string text;

private:
  void
  AppendText(std::string_view value)
  {
    // A spreadsheet evaluates a cell that starts like a formula, unless an apostrophe precedes it.
    const bool             isFormula = value.find_first_of("=+-@\t\r") == 0;
    const std::string_view quote = isFormula || value.find_first_of(",\"\r\n") != std::string_view::npos ? "\"" : "";
    text += quote;
    text += isFormula ? "'" : "";
    for (const char character : value)
    {
      text.append(character == '"' ? 2 : 1, character);
    }
    text += quote;
  }
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeReadOptions.h"

#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
void
ReadOptions::Verify() const
{
  const auto isValid = [this](char name) {
    return std::string_view("tzyxcs").contains(name) && std::ranges::count(axes, name) == 1;
  };
  if (!axes.empty() && !(std::ranges::all_of(axes, isValid) && axes.contains('x') && axes.contains('y')))
  {
    ThrowError(
      "{} must have y, x and optionally t, z, c and s, each once, and is '{}'", GetParameterName("axes"), axes);
  }
  for (const double value : spacing)
  {
    if (!std::isfinite(value) || value <= 0)
    {
      ThrowError("each value of {} must be positive, and one is {:g}", GetParameterName("spacing"), value);
    }
  }
  if (resample && ignoreGeometry)
  {
    ThrowError("{} excludes {}", GetParameterName("resample"), GetParameterName("ignore-geometry"));
  }
  if (!truthFiles.empty() && truthFiles != "annotators" && truthFiles != "classes")
  {
    ThrowError("{} must be annotators or classes, and is '{}'", GetParameterName("truth-files"), truthFiles);
  }
}
} // namespace itk::segtree

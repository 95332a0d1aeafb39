// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePlot_h
#define segtreePlot_h

#include "segtreeScores.h"

namespace itk::segtree
{
enum class Scale : uint8_t
{
  Linear,
  Logarithmic,
  /** Linear from 0 to 1. */
  Unit
};

struct Axis
{
  std::string         label;
  std::vector<double> values;
  Scale               scale;
};

/** Returns an SVG line plot of the points that are not NaN, or "" if there are none. */
std::string
FormatSvgPlot(const Axis & x, const Axis & y);

/** Returns an SVG plot with a labelled row for each of `rows`, which shows its values that are not NaN and the box of
 * their quartiles. The height grows with the row count. Returns "" if there are no values. */
std::string
FormatSvgBoxPlot(const std::string & label, Scale scale, const KeyedList<std::vector<double>> & rows);

/** Escapes the characters that are markup in HTML and SVG. */
std::string
EscapeHtml(const std::string & text);
} // namespace itk::segtree

#endif

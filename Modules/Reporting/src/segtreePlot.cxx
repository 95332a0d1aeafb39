// SPDX-License-Identifier: Apache-2.0
#include "segtreePlot.h"

#include "segtreeFormat.h"
#include "segtreeSpread.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
constexpr double Left = 62;
constexpr double Right = 342;
constexpr double Top = 10;
constexpr double Bottom = 216;

/** The ticks of an axis, and the mapping from values to SVG coordinates in [begin, end]. */
class AxisLayout
{
public:
  AxisLayout(const std::vector<double> & values, Scale scale, double begin, double end)
    : m_IsLogarithmic(scale == Scale::Logarithmic)
    , m_Begin(begin)
    , m_End(end)
  {
    const auto [minimum, maximum] = std::ranges::minmax_element(values);
    const double low = scale == Scale::Unit ? 0 : ApplyScale(*minimum);
    const double high = scale == Scale::Unit ? 1 : ApplyScale(*maximum);
    const double step = m_IsLogarithmic ? 1 : RoundUpStep(std::max(high - low, 0.001) / 5);
    const long   first = std::lround(std::floor(low / step + 1e-9));
    for (long tick = first; tick <= std::max(first + 1, std::lround(std::ceil(high / step - 1e-9))); ++tick)
    {
      const double linear = static_cast<double>(tick) * step;
      m_Ticks.push_back(m_IsLogarithmic ? std::pow(10, linear) : linear);
    }
  }

  const std::vector<double> &
  GetTicks() const
  {
    return m_Ticks;
  }

  double
  GetCoordinate(double value) const
  {
    const double first = ApplyScale(m_Ticks.front());
    return m_Begin + (m_End - m_Begin) * (ApplyScale(value) - first) / (ApplyScale(m_Ticks.back()) - first);
  }

private:
  /** Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minimum`. */
  static double
  RoundUpStep(double minimum)
  {
    const double power = std::pow(10, std::floor(std::log10(minimum)));
    for (const double factor : { 1, 2, 5 })
    {
      if (factor * power >= minimum)
      {
        return factor * power;
      }
    }
    return 10 * power;
  }

  double
  ApplyScale(double value) const
  {
    return m_IsLogarithmic ? std::log10(value) : value;
  }

  bool                m_IsLogarithmic;
  double              m_Begin;
  double              m_End;
  std::vector<double> m_Ticks;
};

std::string
FormatLabel(const std::string & text, double x, double y, const char * anchor, int rotationDegrees = 0)
{
  return Format("<text transform='translate({:g} {:g}) rotate({})' text-anchor='{}'>{}</text>",
                x,
                y,
                rotationDegrees,
                anchor,
                text);
}

/** Replaces the middle of a long UTF-8 `text` by an ellipsis, because related names differ at either end. */
std::string
ShortenLabel(const std::string & text)
{
  constexpr size_t KeptByteCount = 13;
  if (text.size() <= 2 * KeptByteCount + 2)
  {
    return text;
  }
  const auto findCharacterStart = [&text](size_t offset) {
    while (offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xc0) == 0x80)
    {
      ++offset;
    }
    return offset;
  };
  return text.substr(0, findCharacterStart(KeptByteCount)) + "..." +
         text.substr(findCharacterStart(text.size() - KeptByteCount));
}

/** Draws the quartile box and the points of `values`, centred on `y`. */
std::string
FormatBox(const std::vector<double> & values, const AxisLayout & layout, double y)
{
  const std::vector<double> sorted = SortDefinedValues(values);
  if (sorted.empty())
  {
    return {};
  }
  const auto  getX = [&](double quantile) { return layout.GetCoordinate(ComputeSortedQuantile(sorted, quantile)); };
  std::string points;
  for (size_t index = 0; index < sorted.size(); ++index)
  {
    // A vertical offset separates equal values.
    const double offset = sorted.size() > 1 ? static_cast<double>(index * 3 % 7) - 3 : 0;
    points += Format("M{:.1f} {:g}h0", layout.GetCoordinate(sorted[index]), y + offset);
  }
  return Format("<path class='box' d='M{:.1f} {:g}H{:.1f}v10H{:.1f}z'/>", getX(0.25), y - 5, getX(0.75), getX(0.25)) +
         Format("<path class='points' d='{}'/><path class='median' d='M{:.1f} {:g}v12'/>", points, getX(0.5), y - 6);
}
} // namespace

std::string
EscapeHtml(const std::string & text)
{
  std::string escaped;
  for (const char character : text)
  {
    const bool isMarkup = std::string_view("&<>\"'").contains(character);
    escaped += isMarkup ? Format("&#{};", int{ character }) : std::string(1, character);
  }
  return escaped;
}

std::string
FormatSvgBoxPlot(const std::string & label, Scale scale, const KeyedList<std::vector<double>> & rows)
{
  std::vector<double> allValues;
  size_t              labelLength = 0;
  for (const auto & [name, values] : rows)
  {
    allValues.append_range(SortDefinedValues(values));
    labelLength = std::max(labelLength, ShortenLabel(name).size());
  }
  if (allValues.empty())
  {
    return {};
  }

  constexpr double RowHeight = 16;
  constexpr double RowsTop = 36;
  const double     left = 14 + 5.6 * static_cast<double>(labelLength);
  const double     bottom = RowsTop + RowHeight * static_cast<double>(rows.size());
  const AxisLayout layout(allValues, scale, left, Right);
  std::string      grid;
  std::string      content = FormatLabel(label, (left + Right) / 2, 12, "middle");
  for (const double tick : layout.GetTicks())
  {
    grid += Format("M{:g} {:g}V{:g}", layout.GetCoordinate(tick), RowsTop, bottom);
    for (const double y : { RowsTop - 5, bottom + 13 })
    {
      content += FormatLabel(Format("{:g}", tick), layout.GetCoordinate(tick), y, "middle");
    }
  }
  for (size_t row = 0; row < rows.size(); ++row)
  {
    const auto & [name, values] = rows[row];
    const double y = RowsTop + RowHeight * (static_cast<double>(row) + 0.5);
    grid += Format("M{:g} {:g}H{:g}", left, y, Right);
    content += Format("<g><title>{}</title>{}{}</g>",
                      EscapeHtml(name),
                      FormatLabel(EscapeHtml(ShortenLabel(name)), left - 6, y + 3.5, "end"),
                      FormatBox(values, layout, y));
  }
  return Format(
           "<svg class='boxes' viewBox='0 0 360 {:g}' role='img' aria-label='{} of each case'>", bottom + 18, label) +
         Format("<path stroke='#d8dee4' d='{}'/>{}</svg>", grid, content);
}

std::string
FormatSvgPlot(const Axis & x, const Axis & y)
{
  std::vector<double> xs;
  std::vector<double> ys;
  for (size_t index = 0; index < x.values.size(); ++index)
  {
    if (!std::isnan(x.values[index] + y.values[index]))
    {
      xs.push_back(x.values[index]);
      ys.push_back(y.values[index]);
    }
  }
  if (xs.empty())
  {
    return {};
  }

  const AxisLayout xLayout(xs, x.scale, Left, Right);
  const AxisLayout yLayout(ys, y.scale, Bottom, Top);
  std::string      grid;
  std::string      labels = FormatLabel(x.label, (Left + Right) / 2, Bottom + 36, "middle") +
                            FormatLabel(y.label, 12, (Top + Bottom) / 2, "middle", -90);
  for (const double tick : xLayout.GetTicks())
  {
    grid += Format("M{:g} {:g}V{:g}", xLayout.GetCoordinate(tick), Top, Bottom);
    labels += FormatLabel(Format("{:g}", tick), xLayout.GetCoordinate(tick), Bottom + 17, "middle");
  }
  for (const double tick : yLayout.GetTicks())
  {
    grid += Format("M{:g} {:g}H{:g}", Left, yLayout.GetCoordinate(tick), Right);
    labels += FormatLabel(Format("{:g}", tick), Left - 6, yLayout.GetCoordinate(tick) + 4, "end");
  }
  std::string line;
  std::string markers;
  for (size_t index = 0; index < xs.size(); ++index)
  {
    const double left = xLayout.GetCoordinate(xs[index]);
    const double top = yLayout.GetCoordinate(ys[index]);
    line += Format("{:g},{:g} ", left, top);
    markers +=
      Format("<circle r='2' cx='{:g}' cy='{:g}'><title>{:g}, {:g}</title></circle>", left, top, xs[index], ys[index]);
  }
  return Format("<svg viewBox='0 0 360 260' role='img' aria-label='{} against {}'>", y.label, x.label) +
         Format("<path stroke='#d8dee4' d='{}'/>{}", grid, labels) +
         Format("<polyline fill='none' stroke='#0969da' stroke-width='1.5' points='{}'/>", line) +
         Format("<g fill='#0969da'>{}</g></svg>", markers);
}
} // namespace itk::segtree

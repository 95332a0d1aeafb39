// SPDX-License-Identifier: Apache-2.0
#include "segtreePreview.h"

#include "segtreeChannels.h"
#include "segtreeClasses.h"
#include "segtreeLabelRuns.h"
#include "segtreeRandom.h"

#include <cmath>

namespace itk::segtree
{
namespace
{
using Color = std::array<uint8_t, 3>;

/** An axis of the image, as it is drawn from left to right or from top to bottom. */
struct ViewAxis
{
  unsigned int axis;
  bool         isReversed;
  /** The anatomical directions at its start and its end, such as "RL", or empty. */
  std::string_view letters;
};

/** A slice of the image, and where it is drawn. */
struct Panel
{
  std::array<ViewAxis, 2> axes;
  /** The offset of its first pixel. */
  size_t                first;
  std::array<size_t, 2> size;
  size_t                left;
};

/** Returns the axes toward left, posterior and inferior, or without a patient frame x, y and reversed z. */
std::array<ViewAxis, 3>
SelectViewAxes(const Geometry & geometry)
{
  std::array<ViewAxis, 3> axes{ { { 0, false, "" }, { 1, false, "" }, { 2, true, "" } } };
  if (geometry.dimension < 3 || !geometry.HasPlacement() || !geometry.unit.empty())
  {
    return axes;
  }
  constexpr std::array        Letters{ "RL", "AP", "SI" };
  std::array<unsigned int, 3> order{ 0, 1, 2 };
  double                      maximumCosineSum = 0;
  do
  {
    const auto getCosine = [&](size_t row) { return geometry.direction[row][order[row]]; };
    if (const double sum = std::abs(getCosine(0)) + std::abs(getCosine(1)) + std::abs(getCosine(2));
        sum > maximumCosineSum)
    {
      maximumCosineSum = sum;
      for (size_t row = 0; row < 3; ++row)
      {
        axes[row] = { order[row], (getCosine(row) < 0) != (row == 2), Letters[row] };
      }
    }
  } while (std::ranges::next_permutation(order).found);
  return axes;
}

std::vector<Panel>
ComputePanelLayout(const Geometry & geometry)
{
  const Grid            grid(geometry);
  std::array<double, 3> lengths{ 1, 1, 1 };
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    lengths[grid.imageAxis[axis]] = static_cast<double>(grid.size[axis]) * grid.spacing[axis];
  }
  // Small images are magnified by an integer factor, and large ones reduced to 4096 pixels.
  const double extent = std::ranges::max(lengths);
  const double zoom = extent > 4096 ? 4096 / extent : std::ceil(400 / extent);
  const auto   getLength = [&](const ViewAxis & view) {
    return std::max<size_t>(1, std::lround(lengths[view.axis] * zoom));
  };

  constexpr size_t   Gap = 8;
  const auto &       size = geometry.size;
  const std::array   strides{ size_t{ 1 }, size[0], size[0] * size[1] };
  const auto         axes = SelectViewAxes(geometry);
  std::vector<Panel> panels;
  for (const auto & [horizontal, vertical, fixed] : { std::array{ 0U, 1U, 2U }, { 0U, 2U, 1U }, { 1U, 2U, 0U } })
  {
    const unsigned int normal = axes[fixed].axis;
    if (grid.axes == 3 || (panels.empty() && size[normal] == 1))
    {
      // The middle is counted in the direction of view, so the order of storage does not change the slice.
      const size_t middle = axes[fixed].isReversed != (fixed == 2) ? (size[normal] - 1) / 2 : size[normal] / 2;
      panels.push_back({ { axes[horizontal], axes[vertical] },
                         middle * strides[normal],
                         { getLength(axes[horizontal]), getLength(axes[vertical]) },
                         panels.empty() ? 0 : panels.back().left + panels.back().size[0] + Gap });
    }
  }
  return panels;
}

/** Returns the offset of the image pixel under each panel pixel, in row-major order. */
std::vector<uint32_t>
ListPixels(const Panel & panel, const Geometry & geometry)
{
  const auto &     size = geometry.size;
  const std::array strides{ size_t{ 1 }, size[0], size[0] * size[1] };
  const auto       getOffset = [&](size_t panelAxis, size_t position) {
    const ViewAxis & view = panel.axes[panelAxis];
    const size_t     index = position * size[view.axis] / panel.size[panelAxis];
    return (view.isReversed ? size[view.axis] - 1 - index : index) * strides[view.axis];
  };
  std::vector<uint32_t> pixels;
  for (size_t y = 0; y < panel.size[1]; ++y)
  {
    for (size_t x = 0; x < panel.size[0]; ++x)
    {
      pixels.push_back(panel.first + getOffset(0, x) + getOffset(1, y));
    }
  }
  return pixels;
}

/** Draws the orientation letters. `corner` is the panel's first pixel, in rows of `rowLength` pixels. */
void
DrawLetters(const Panel & panel, Color * corner, size_t rowLength)
{
  // 5x7 bitmaps, one row per byte.
  const std::map<char, uint64_t> glyphs{ { 'A', 0x0e11111f111111 }, { 'I', 0x0e04040404040e },
                                         { 'L', 0x1010101010101f }, { 'P', 0x1e11111e101010 },
                                         { 'R', 0x1e11111e141211 }, { 'S', 0x0f10100e01011e } };
  constexpr size_t               GlyphScale = 2;
  constexpr std::array           BoxSize{ 7 * GlyphScale, 9 * GlyphScale };
  for (size_t letter = 0;
       letter < 4 && !panel.axes[0].letters.empty() && panel.size[0] >= BoxSize[0] && panel.size[1] >= BoxSize[1];
       ++letter)
  {
    const size_t panelAxis = letter / 2;
    std::array   start{ (panel.size[0] - BoxSize[0]) / 2, (panel.size[1] - BoxSize[1]) / 2 };
    start[panelAxis] = letter % 2 * (panel.size[panelAxis] - BoxSize[panelAxis]);
    const uint64_t glyph = glyphs.at(panel.axes[panelAxis].letters[letter % 2]);
    for (size_t y = 0; y < BoxSize[1]; ++y)
    {
      for (size_t x = 0; x < BoxSize[0]; ++x)
      {
        const size_t column = x / GlyphScale - 1;
        const size_t row = y / GlyphScale - 1;
        const bool   isSet = column < 5 && row < 7 && (glyph >> (8 * (6 - row) + 4 - column) & 1) != 0;
        corner[(start[1] + y) * rowLength + start[0] + x].fill(isSet ? 255 : 0);
      }
    }
  }
}

/** Returns the display colour by pixel offset: RGB for a colour image, else the normalised first channel. */
std::function<Color(size_t)>
MakeColorMapper(const ImageView & image, const std::optional<Window> & window, const Mask & mask)
{
  const bool            isColor = image.color && CountDistinctComponents(image, mask) == 3;
  const IntensitySample sample(image, 0, isColor ? 3 : 1, mask);
  const IntensityCurve  curve =
    window ? IntensityCurve(*window) : IntensityCurve(sample, isColor ? 0 : Normalization().equalization);
  return VisitPixels(image, [&](auto values) -> std::function<Color(size_t)> {
    return [=, components = image.components](size_t pixel) {
      Color color{};
      for (size_t component = 0; component < 3; ++component)
      {
        const auto   value = static_cast<double>(values[pixel * components + (isColor ? component : 0)]);
        const double brightness =
          std::isnan(value) ? 0 : Window{ IntensityCurve::Black, IntensityCurve::White }.GetFraction(curve(value));
        color[component] = static_cast<uint8_t>(255 * std::clamp(brightness, 0.0, 1.0));
      }
      return color;
    };
  });
}

/** Blends `color` with the label's colour. Label 0 is unchanged inside the mask and dimmed outside. */
Color
TintColor(Color color, uint64_t label, bool isInside)
{
  if (label == 0 && isInside)
  {
    return color;
  }
  Random random(label);
  for (uint8_t & value : color)
  {
    value = static_cast<uint8_t>(label == 0 ? value / 3 : (4 * uint64_t{ value } + random.DrawInteger(256)) / 5);
  }
  return color;
}
} // namespace

ImageView
DrawPreview(const ImageView &             image,
            const std::optional<Window> & window,
            const ImageView &             labels,
            const ImageView &             maskImage)
{
  RequireLabelImage(labels);
  RequireSameGrid(image, labels);
  constexpr Color          BoundaryColor{ 255, 220, 0 };
  const Mask               mask(maskImage, { image }, Execution());
  const auto               getColor = MakeColorMapper(image, window, mask);
  const std::vector<Panel> panels = ComputePanelLayout(image.geometry);

  Geometry geometry;
  geometry.size[0] = panels.back().left + panels.back().size[0];
  geometry.size[1] = std::max(panels.front().size[1], panels.back().size[1]);
  const auto colors = std::make_shared<std::vector<Color>>(geometry.GetPixelCount());
  for (const Panel & panel : panels)
  {
    const std::vector<uint32_t> pixels = ListPixels(panel, image.geometry);
    const std::vector<uint64_t> ids = GetLabelIds(labels, pixels);
    const size_t                width = panel.size[0];
    for (size_t index = 0; index < pixels.size(); ++index)
    {
      const bool isBoundary =
        (index % width > 0 && ids[index - 1] != ids[index]) || (index >= width && ids[index - width] != ids[index]);
      (*colors)[index / width * geometry.size[0] + panel.left + index % width] =
        isBoundary ? BoundaryColor : TintColor(getColor(pixels[index]), ids[index], mask.Contains(pixels[index]));
    }
    DrawLetters(panel, colors->data() + panel.left, geometry.size[0]);
  }
  return { colors->data(), IOComponentEnum::UCHAR, 3, true, geometry, "the preview", colors };
}

ImageView
DrawPreview(const ImageView &             image,
            const std::optional<Window> & window,
            const Tree &                  tree,
            const Partition &             partition)
{
  return DrawPreview(image, window, MakeLabelView(tree, partition, {}), tree.superpixels->GetView());
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeWinograd.h"

#include "segtreeGemm.h"

#include <algorithm>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

namespace winograd
{
using Tag = hn::CappedTag<float, WinogradConvolution::WidthMultiple>;
using Vector = hn::Vec<Tag>;

template <size_t VRowCount, size_t VColumnCount>
using Matrix = std::array<std::array<float, VColumnCount>, VRowCount>;

template <size_t VRowCount, size_t VColumnCount>
constexpr Matrix<VColumnCount, VRowCount>
TransposeMatrix(const Matrix<VRowCount, VColumnCount> & matrix)
{
  Matrix<VColumnCount, VRowCount> result{};
  for (size_t index = 0; index < VRowCount * VColumnCount; ++index)
  {
    result[index % VColumnCount][index / VColumnCount] = matrix[index / VColumnCount][index % VColumnCount];
  }
  return result;
}

// The matrices B^T, G and A^T of Lavin and Gray, and the adjoints of the last two.
constexpr Matrix<6, 6> InputTransform{ { { 4, 0, -5, 0, 1, 0 },
                                         { 0, -4, -4, 1, 1, 0 },
                                         { 0, 4, -4, -1, 1, 0 },
                                         { 0, -2, -1, 2, 1, 0 },
                                         { 0, 2, -1, -2, 1, 0 },
                                         { 0, 4, 0, -5, 0, 1 } } };
constexpr Matrix<6, 3> WeightTransform{ { { 1.0F / 4, 0, 0 },
                                          { -1.0F / 6, -1.0F / 6, -1.0F / 6 },
                                          { -1.0F / 6, 1.0F / 6, -1.0F / 6 },
                                          { 1.0F / 24, 1.0F / 12, 1.0F / 6 },
                                          { 1.0F / 24, -1.0F / 12, 1.0F / 6 },
                                          { 0, 0, 1 } } };
constexpr Matrix<4, 6> OutputTransform{
  { { 1, 1, 1, 1, 1, 0 }, { 0, 1, -1, 2, -2, 0 }, { 0, 1, 1, 4, 4, 0 }, { 0, 1, -1, 8, -8, 1 } }
};
constexpr Matrix<3, 6> WeightAdjoint = TransposeMatrix(WeightTransform);
constexpr Matrix<6, 4> OutputAdjoint = TransposeMatrix(OutputTransform);

constexpr size_t TileExtent = WinogradConvolution::TileExtent;
constexpr size_t WindowExtent = TileExtent + 2;
/** A transformed tile has this many components, each of which needs one matrix product. */
constexpr size_t ComponentCount = WindowExtent * WindowExtent;
/** The preferred number of tiles in a batch, chosen so that their components fit in the L2 cache. */
constexpr size_t TileBatchSize = 48;

/** Multiplies VMatrix by a vector. Unrolling eliminates the coefficients 0 and 1. */
template <const auto & VMatrix>
HWY_INLINE void
TransformLine(const auto & load, const auto & store)
{
  const Tag d;
#pragma GCC unroll 6
  for (size_t row = 0; row < VMatrix.size(); ++row)
  {
    Vector sum = hn::Set(d, -0.0F);
#pragma GCC unroll 6
    for (size_t column = 0; column < VMatrix[0].size(); ++column)
    {
      if (VMatrix[row][column] != 0)
      {
        sum = hn::Add(sum, hn::Mul(hn::Set(d, VMatrix[row][column]), load(column)));
      }
    }
    store(row, sum);
  }
}

/** Applies VMatrix along both axes of a tile of vectors, which `load(x, y)` and `store(x, y, vector)` access. */
template <const auto & VMatrix>
HWY_INLINE void
TransformTile(const auto & load, const auto & store)
{
  const Tag d;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): each element is written before it is read
  HWY_ALIGN std::array<float, ComponentCount * hn::MaxLanes(d)> buffer;
  const auto locate = [&](size_t x, size_t y) { return &buffer[(y * WindowExtent + x) * hn::MaxLanes(d)]; };
  for (size_t y = 0; y < VMatrix[0].size(); ++y)
  {
    TransformLine<VMatrix>([&](size_t x) HWY_ATTR { return load(x, y); },
                           [&](size_t x, Vector value) HWY_ATTR { hn::Store(value, d, locate(x, y)); });
  }
  for (size_t x = 0; x < VMatrix.size(); ++x)
  {
    TransformLine<VMatrix>([&](size_t y) HWY_ATTR { return hn::Load(d, locate(x, y)); },
                           [&](size_t y, Vector value) HWY_ATTR { store(x, y, value); });
  }
}

/** An array for each component. */
struct Components
{
  float * values;
  size_t  stride;

  float *
  operator[](size_t component) const
  {
    return values + component * stride;
  }
  auto
  MakeLoader(size_t index) const
  {
    return [*this, index](size_t x, size_t y)
             HWY_ATTR { return hn::LoadU(Tag(), (*this)[y * WindowExtent + x] + index); };
  }
  auto
  MakeStorer(size_t index) const
  {
    return [*this, index](size_t x, size_t y, Vector value)
             HWY_ATTR { hn::StoreU(value, Tag(), (*this)[y * WindowExtent + x] + index); };
  }
};

/** A tile in all planes of the last axis. Its components have a row for each plane, margin included, so that the rows
 * under the kernel are contiguous. */
struct Stack
{
  /** The offsets of the input window along the first two axes. Those beyond the feature map address its margin. */
  std::array<std::array<ptrdiff_t, WindowExtent>, 2> offsets{};
  /** The extents of the part of the tile that lies inside the feature map. */
  std::array<size_t, 2> extents{};

  Stack(const WinogradConvolution & convolution, size_t index)
  {
    for (size_t axis = 0; axis < 2; ++axis)
    {
      const size_t extent = convolution.axes[axis].extent;
      const size_t tileCount = hwy::DivCeil(extent, TileExtent);
      const size_t first = index % tileCount * TileExtent;
      index /= tileCount;
      extents[axis] = std::min(TileExtent, extent - first);
      for (size_t point = 0; point < WindowExtent; ++point)
      {
        offsets[axis][point] =
          (static_cast<ptrdiff_t>(std::min(first + point, extent + 1)) - 1) * convolution.axes[axis].mapStride;
      }
    }
  }

  /** `margin` is 0 for coordinates in the window, and 1 for those in the tile. */
  ptrdiff_t
  GetOffset(size_t x, size_t y, size_t margin) const
  {
    return offsets[0][x + margin] + offsets[1][y + margin];
  }
};

/** Calls visit(stack, offset in the feature maps, index in the components) for each vector of channels of each tile of
 * the stacks [firstStack, endStack). */
HWY_INLINE void
ForEachTile(const WinogradConvolution & convolution, size_t firstStack, size_t endStack, const auto & visit)
{
  const WinogradConvolution::Axis & axis = convolution.axes[2];
  for (size_t index = firstStack; index < endStack; ++index)
  {
    const Stack stack(convolution, index);
    for (size_t plane = 0; plane < axis.extent; ++plane)
    {
      const size_t row = (index - firstStack) * (axis.extent + axis.kernelExtent - 1) + plane;
      for (size_t channel = 0; channel < convolution.width; channel += hn::Lanes(Tag()))
      {
        visit(stack,
              static_cast<ptrdiff_t>(plane) * axis.mapStride + static_cast<ptrdiff_t>(channel),
              row * convolution.width + channel);
      }
    }
  }
}

/** Calls visit(getOffset, tap, row, column) for each vector of weights, where `tap` is along the last axis, and
 * getOffset(x, y) returns the offset in the weights. */
HWY_INLINE void
ForEachWeight(const WinogradConvolution & convolution, const auto & visit)
{
  const std::array axes = convolution.axes;
  const size_t     width = convolution.width;
  for (size_t tap = 0; tap < axes[2].kernelExtent; ++tap)
  {
    for (size_t row = 0; row < width; ++row)
    {
      for (size_t column = 0; column < width; column += hn::Lanes(Tag()))
      {
        const auto getOffset = [&](size_t x, size_t y) {
          return static_cast<ptrdiff_t>(x) * axes[0].weightStride + static_cast<ptrdiff_t>(y) * axes[1].weightStride +
                 static_cast<ptrdiff_t>(tap) * axes[2].weightStride + static_cast<ptrdiff_t>(row * width + column);
        };
        visit(getOffset, tap, row, column);
      }
    }
  }
}

/** Transforms the windows of the stacks [firstStack, endStack) of `map`, or their tiles if VMatrix has four columns. */
template <const auto & VMatrix>
HWY_FLATTEN HWY_NOINLINE void
ReadTiles(const WinogradConvolution & convolution,
          size_t                      firstStack,
          size_t                      endStack,
          const float *               map,
          Components                  target)
{
  constexpr size_t Margin = (WindowExtent - VMatrix[0].size()) / 2;
  ForEachTile(convolution, firstStack, endStack, [&](const Stack & stack, ptrdiff_t offset, size_t index) HWY_ATTR {
    TransformTile<VMatrix>([&](size_t x, size_t y)
                             HWY_ATTR { return hn::LoadU(Tag(), map + offset + stack.GetOffset(x, y, Margin)); },
                           target.MakeStorer(index));
  });
}

HWY_FLATTEN HWY_NOINLINE void
WriteTiles(const WinogradConvolution convolution, size_t firstStack, size_t endStack, Components source)
{
  const Tag d;
  ForEachTile(convolution, firstStack, endStack, [&](const Stack & stack, ptrdiff_t offset, size_t index) HWY_ATTR {
    const Vector bias =
      convolution.biases != nullptr ? hn::LoadU(d, convolution.biases + index % convolution.width) : hn::Zero(d);
    TransformTile<OutputTransform>(source.MakeLoader(index), [&](size_t x, size_t y, Vector value) HWY_ATTR {
      if (x >= stack.extents[0] || y >= stack.extents[1])
      {
        return;
      }
      const ptrdiff_t point = offset + stack.GetOffset(x, y, 1);
      value =
        hn::Add(value, convolution.addend != nullptr ? hn::Add(bias, hn::LoadU(d, convolution.addend + point)) : bias);
      value = convolution.appliesRelu ? hn::Max(value, hn::Zero(d)) : value;
      if (convolution.mask != nullptr)
      {
        value = hn::IfThenElseZero(hn::Gt(hn::LoadU(d, convolution.mask + point), hn::Zero(d)), value);
      }
      hn::StoreU(value, d, convolution.output + point);
    });
  });
}
} // namespace winograd

HWY_FLATTEN void
ComputeWinogradConvolution(const WinogradConvolution & convolution, Buffer<float> & workspace)
{
  using namespace winograd;
  const std::array axes = convolution.axes;
  const size_t     width = convolution.width;
  const size_t     tapCount = axes[2].kernelExtent;
  const size_t     innerCount = tapCount * width;
  const size_t     stackRowCount = axes[2].extent + tapCount - 1;
  const size_t     stackCount = hwy::DivCeil(axes[0].extent, TileExtent) * hwy::DivCeil(axes[1].extent, TileExtent);
  const size_t     batchStackCount =
    hwy::DivCeil(stackCount, std::max<size_t>(1, stackCount * axes[2].extent / TileBatchSize));

  // An odd number of cache lines between components spreads them over the sets of the cache.
  const size_t tileStride = (batchStackCount * stackRowCount * width) | WinogradConvolution::WidthMultiple;
  const size_t weightStride = (innerCount * width) | WinogradConvolution::WidthMultiple;
  workspace.resize(std::max(workspace.size(), 2 * ComponentCount * (tileStride + weightStride)));
  const Components windows{ workspace.data(), tileStride };
  const Components tiles{ windows[ComponentCount], tileStride };
  const Components weights{ tiles[ComponentCount], weightStride };
  const Components gradient{ weights[ComponentCount], weightStride };

  const Offsets channels = MakeStridedOffsets(innerCount, 1);
  const Offsets weightRows = MakeStridedOffsets(innerCount, width);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the transpose of weightRows
  const Offsets gradientRows = MakeStridedOffsets(width, innerCount);
  Offsets       tileRows;
  for (size_t row = 0; row < batchStackCount * stackRowCount; ++row)
  {
    const size_t plane = row % stackRowCount;
    if (plane < axes[2].extent)
    {
      tileRows.push_back(static_cast<int32_t>(row * width));
    }
    for (size_t component = 0; component < ComponentCount && plane - tapCount / 2 >= axes[2].extent; ++component)
    {
      std::fill_n(windows[component] + row * width, width, 0.0F);
    }
  }

  ForEachWeight(convolution,
                [&, source = convolution.weights](const auto & getOffset, size_t tap, size_t row, size_t column)
                  HWY_ATTR {
                    TransformTile<WeightTransform>([&](size_t x, size_t y)
                                                     HWY_ATTR { return hn::LoadU(Tag(), source + getOffset(x, y)); },
                                                   weights.MakeStorer((tap * width + row) * width + column));
                  });
  for (size_t first = 0; first < stackCount; first += batchStackCount)
  {
    const size_t end = std::min(first + batchStackCount, stackCount);
    const size_t tileCount = (end - first) * axes[2].extent;
    ReadTiles<InputTransform>(
      convolution, first, end, convolution.input, { windows.values + tapCount / 2 * width, tileStride });
    if (convolution.weightGradient != nullptr)
    {
      ReadTiles<OutputAdjoint>(convolution, first, end, convolution.mask, tiles);
    }
    for (size_t component = 0; component < ComponentCount; ++component)
    {
      if (convolution.weightGradient != nullptr)
      {
        Gemm{ { tiles[component], channels.data(), tileRows.data() },
              { windows[component], tileRows.data() },
              { gradient[component], gradientRows.data() },
              width,
              tileCount,
              innerCount,
              first > 0 ? gradient[component] : nullptr }
          .Compute();
      }
      Gemm{ { windows[component], tileRows.data(), channels.data() },
            { weights[component], weightRows.data() },
            { tiles[component], tileRows.data() },
            tileCount,
            innerCount,
            width }
        .Compute();
    }
    WriteTiles(convolution, first, end, tiles);
  }
  if (float * const target = convolution.weightGradient; target != nullptr)
  {
    ForEachWeight(convolution, [&](const auto & getOffset, size_t tap, size_t row, size_t column) HWY_ATTR {
      TransformTile<WeightAdjoint>(gradient.MakeLoader(row * innerCount + tap * width + column),
                                   [&](size_t x, size_t y, Vector value)
                                     HWY_ATTR { hn::StoreU(value, Tag(), target + getOffset(x, y)); });
    });
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ComputeWinogradConvolution);

void
WinogradConvolution::Compute(Buffer<float> & workspace) const
{
  HWY_DYNAMIC_DISPATCH(ComputeWinogradConvolution)(*this, workspace);
}
} // namespace itk::segtree
#endif

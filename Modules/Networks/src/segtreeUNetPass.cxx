// SPDX-License-Identifier: Apache-2.0
#include "segtreeUNetPass.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace itk::segtree
{
namespace
{
using Kind = Connection::Kind;

/** The number of grid points in a batch, chosen so that they and their windows fit in the L1 cache. */
constexpr size_t PointBatchSize = 96;

/** With fewer grid points, transforming the weights costs more than WinogradConvolution saves. */
constexpr size_t MinimumWinogradPointCount = 200;

const float *
ShiftPointer(const float * pointer, ptrdiff_t offset)
{
  return pointer != nullptr ? pointer + offset : nullptr;
}

/** The input and the output of a residual layer have the same layout. */
bool
IsResidual(const Connection & connection)
{
  return connection.kind == Kind::Convolution && connection.addend > 0;
}

template <typename TVisitor>
void
ForEachPoint(const UNet::Size & size, const TVisitor & visit)
{
  for (size_t z = 0; z < size[2]; ++z)
  {
    for (size_t y = 0; y < size[1]; ++y)
    {
      for (size_t x = 0; x < size[0]; ++x)
      {
        visit(x, y, z);
      }
    }
  }
}
} // namespace

std::vector<Connection>
GetConnections(const UNet & network)
{
  const std::vector<UNet::Level> & levels = network.levels;
  std::vector<Connection> connections{ { Kind::Convolution, 0, levels[0].kernel, network.inputs, levels[0].width, 0 } };
  const auto              addResidual = [&](size_t level) {
    const size_t width = levels[level].width;
    connections.push_back({ Kind::Convolution, level, levels[level].kernel, width, width, connections.size() });
  };

  std::vector<size_t> skips;
  for (size_t level = 1; level < levels.size(); ++level)
  {
    skips.push_back(connections.size());
    connections.push_back({ Kind::Down, level, levels[level].stride, levels[level - 1].width, levels[level].width, 0 });
    addResidual(level);
  }
  for (size_t level = levels.size() - 1; level > 0; --level)
  {
    addResidual(level);
    connections.push_back(
      { Kind::Up, level - 1, levels[level].stride, levels[level - 1].width, levels[level].width, skips[level - 1] });
  }
  connections.push_back({ Kind::Convolution, 0, { 1, 1, 1 }, levels[0].width, network.outputs, 0 });
  return connections;
}

PackedLayer::PackedLayer(const MultilayerPerceptron::Layer & layer)
  : weights(layer.weights.begin(), layer.weights.end())
  , biases(layer.biases.begin(), layer.biases.end())
{}

void
PackedLayer::TransposeWeights(const Connection & connection)
{
  const size_t rowCount = connection.GetBlockRowCount();
  const size_t width = connection.pointChannelCount;
  transposed.resize(weights.size());
  for (size_t first = 0; first < weights.size(); first += rowCount * width)
  {
    for (size_t column = 0; column < width; ++column)
    {
      for (size_t row = 0; row < rowCount; ++row)
      {
        transposed[first + column * rowCount + row] = weights[first + row * width + column];
      }
    }
  }
}

std::vector<PackedLayer>
PackLayers(const UNet & network, bool forTraining)
{
  std::vector<PackedLayer> layers;
  for (const Connection & connection : GetConnections(network))
  {
    PackedLayer & layer = layers.emplace_back(network.layers[layers.size()]);
    if (forTraining || connection.kind == Connection::Kind::Up)
    {
      layer.TransposeWeights(connection);
    }
  }
  return layers;
}

UNetPass::FeatureMap::FeatureMap(const UNet::Size & extents, const UNet::Size & kernel, size_t channels)
  : width(channels)
  , size(extents)
  , margin{ kernel[0] / 2, kernel[1] / 2, kernel[2] / 2 }
{
  points.reserve(size[0] * size[1] * size[2]);
  ForEachPoint(size, [this](size_t x, size_t y, size_t z) {
    points.push_back(GetOffset(x + margin[0], y + margin[1], z + margin[2]));
  });
}

int32_t
UNetPass::FeatureMap::GetOffset(size_t x, size_t y, size_t z) const
{
  return static_cast<int32_t>(((z * (size[1] + 2 * margin[1]) + y) * (size[0] + 2 * margin[0]) + x) * width);
}

size_t
UNetPass::FeatureMap::GetValueCount() const
{
  return GetOffset(0, 0, size[2] + 2 * margin[2]);
}

UNetPass::UNetPass(const UNet & network, const UNet::Size & size, Algorithm algorithm)
  : m_Connections(GetConnections(network))
{
  std::vector<UNet::Size> sizes;
  for (const UNet::Level & level : network.levels)
  {
    const UNet::Size previousSize = sizes.empty() ? size : sizes.back();
    std::ranges::transform(previousSize, level.stride, sizes.emplace_back().begin(), std::divides<>());
  }
  m_Maps.emplace_back(size, network.levels[0].kernel, network.inputs);
  for (const Connection & connection : m_Connections)
  {
    const size_t layer = m_OffsetTables.size();
    // The last map has no margin, because it is the caller's table of logits.
    const bool isLast = layer + 1 == m_Connections.size();
    m_Maps.back().values.resize(m_Maps.back().GetValueCount(), 0.0F);
    m_Maps[connection.addend].sum = connection.addend > 0 ? layer + 1 : 0;
    m_Maps.emplace_back(sizes[connection.level],
                        isLast ? connection.window : network.levels[connection.level].kernel,
                        connection.kind == Kind::Up ? connection.windowChannelCount : connection.pointChannelCount);
    const FeatureMap & map = GetWindowMap(layer);
    const UNet::Size   window = connection.window;
    const auto         getCorner = [&](size_t axis, size_t point) {
      return map.margin[axis] +
             (connection.kind == Kind::Convolution ? point - window[axis] / 2 : point * window[axis]);
    };
    OffsetTable & offsets = m_OffsetTables.emplace_back();
    ForEachPoint(GetPointMap(layer).size, [&](size_t x, size_t y, size_t z) {
      offsets.windows.push_back(map.GetOffset(getCorner(0, x), getCorner(1, y), getCorner(2, z)));
    });
    ForEachPoint(window, [&](size_t x, size_t y, size_t z) {
      const int32_t first = map.GetOffset(x, y, z);
      offsets.withinWindow.append_range(std::views::iota(first, first + static_cast<int32_t>(map.width)));
    });
    offsets.weightRows = MakeStridedOffsets(connection.GetRowCount(), connection.pointChannelCount);
    for (size_t row = connection.GetRowCount(); layer == 0 && row-- > 0;)
    {
      if (!network.IsFirstLayerRowUsed(row))
      {
        offsets.withinWindow.erase(offsets.withinWindow.begin() + static_cast<ptrdiff_t>(row));
        offsets.weightRows.erase(offsets.weightRows.begin() + static_cast<ptrdiff_t>(row));
      }
    }
    offsets.withinPoint = MakeStridedOffsets(connection.pointChannelCount, 1);
    const size_t tapCount = IsResidual(connection) ? window[0] * window[1] * window[2] : 1;
    for (size_t tap = tapCount; tap-- > 0;)
    {
      for (size_t row = tap * connection.pointChannelCount; row < (tap + 1) * connection.pointChannelCount; ++row)
      {
        offsets.transposedRows.push_back(static_cast<int32_t>(row * connection.GetBlockRowCount()));
      }
    }
    if (algorithm == Algorithm::Winograd && IsResidual(connection))
    {
      PlanWinogradConvolution(layer);
    }
  }
}

auto
UNetPass::GetWindowMap(size_t layer) -> FeatureMap &
{
  return m_Maps[m_Connections[layer].kind == Kind::Up ? layer + 1 : layer];
}

auto
UNetPass::GetPointMap(size_t layer) -> FeatureMap &
{
  return m_Maps[m_Connections[layer].kind == Kind::Up ? layer : layer + 1];
}

Gemm
UNetPass::MakeGatherProduct(size_t layer, const PackedLayer & packed, const float * windows, float * points)
{
  const OffsetTable & offsets = m_OffsetTables[layer];
  return { { windows, offsets.windows.data(), offsets.withinWindow.data() },
           { packed.weights.data(), offsets.weightRows.data() },
           { points, GetPointMap(layer).points.data() },
           offsets.windows.size(),
           offsets.withinWindow.size(),
           offsets.withinPoint.size() };
}

/** Returns the product for the first block of the transposed weights. The windows must not overlap. */
Gemm
UNetPass::MakeScatterProduct(size_t layer, const PackedLayer & packed, const float * points, float * windows)
{
  const OffsetTable & offsets = m_OffsetTables[layer];
  return { { points, GetPointMap(layer).points.data(), offsets.withinPoint.data() },
           { packed.transposed.data(), offsets.transposedRows.data() },
           { windows, offsets.windows.data() },
           offsets.windows.size(),
           offsets.withinPoint.size(),
           m_Connections[layer].GetBlockRowCount() };
}

/** Computes the batch of rows of `product` that starts at `first`, and if `scatters` does so for each block. */
void
UNetPass::ComputeBatch(size_t layer, Gemm product, bool scatters, size_t first) const
{
  product.left.rowOffsets += first;
  product.result.rowOffsets += first;
  product.rowCount = std::min(PointBatchSize, product.rowCount - first);
  const Offsets & withinWindow = m_OffsetTables[layer].withinWindow;
  for (size_t row = 0; row < (scatters ? withinWindow.size() : 1); row += product.columnCount)
  {
    Gemm block = product;
    block.right.values += row * product.innerCount;
    block.result.values += withinWindow[row];
    block.addend = ShiftPointer(product.addend, withinWindow[row]);
    block.mask = ShiftPointer(product.mask, withinWindow[row]);
    block.Compute();
  }
}

void
UNetPass::PlanWinogradConvolution(size_t layer)
{
  const FeatureMap &  map = m_Maps[layer];
  const UNet::Size    kernel = m_Connections[layer].window;
  const auto          tapStride = static_cast<ptrdiff_t>(map.width * map.width);
  WinogradConvolution convolution{
    { { { map.size[0], kernel[0], map.GetOffset(1, 0, 0), tapStride },
        { map.size[1], kernel[1], map.GetOffset(0, 1, 0), tapStride * static_cast<ptrdiff_t>(kernel[0]) },
        { map.size[2],
          kernel[2],
          map.GetOffset(0, 0, 1),
          tapStride * static_cast<ptrdiff_t>(kernel[0] * kernel[1]) } } },
    map.width
  };
  std::ranges::stable_sort(convolution.axes, std::greater<>(), &WinogradConvolution::Axis::kernelExtent);
  if (convolution.axes[1].kernelExtent == 3 && map.width % WinogradConvolution::WidthMultiple == 0 &&
      map.points.size() >= MinimumWinogradPointCount)
  {
    m_OffsetTables[layer].winograd = convolution;
  }
}

/** Computes the convolution that `product` describes. With `weightGradient`, it is the backward one. */
void
UNetPass::ConvolveByWinograd(WinogradConvolution convolution, const Gemm & product, float * weightGradient)
{
  const int32_t origin = product.result.rowOffsets[0];
  const int32_t firstTap = product.right.innerOffsets[0];
  convolution.input = product.left.values + origin;
  convolution.weights = product.right.values + firstTap;
  convolution.output = product.result.values + origin;
  convolution.addend = ShiftPointer(product.addend, origin);
  convolution.biases = product.biases;
  convolution.appliesRelu = product.appliesRelu;
  convolution.mask = ShiftPointer(product.mask, origin);
  if (weightGradient != nullptr)
  {
    convolution.weightGradient = weightGradient + firstTap;
    std::ranges::for_each(convolution.axes, [](WinogradConvolution::Axis & axis) { axis.weightStride *= -1; });
  }
  convolution.Compute(m_Workspace);
}

Table<float>
UNetPass::Forward(const std::vector<PackedLayer> & layers, const Table<float> & block)
{
  Table<float> logits;
  Forward(layers, block, logits);
  return logits;
}

void
UNetPass::Forward(const std::vector<PackedLayer> & layers, const Table<float> & block, Table<float> & logits)
{
  FeatureMap & first = m_Maps.front();
  for (size_t pixel = 0; pixel < first.points.size(); pixel += first.size[0])
  {
    std::copy(block[pixel], block[pixel + first.size[0]], &first.values[first.points[pixel]]);
  }
  if (logits.GetWidth() != m_Maps.back().width)
  {
    logits = Table<float>(0, m_Maps.back().width);
  }
  logits.Resize(first.points.size());

  for (size_t layer = 0; layer < layers.size(); ++layer)
  {
    const Connection &  connection = m_Connections[layer];
    const bool          isLast = layer + 1 == layers.size();
    const bool          isUp = connection.kind == Kind::Up;
    const float * const input = m_Maps[layer].values.data();
    float * const       output = isLast ? logits[0] : m_Maps[layer + 1].values.data();
    Gemm                product = isUp ? MakeScatterProduct(layer, layers[layer], input, output)
                                       : MakeGatherProduct(layer, layers[layer], input, output);
    product.addend = connection.addend > 0 ? m_Maps[connection.addend].values.data() : nullptr;
    product.biases = isUp ? nullptr : layers[layer].biases.data();
    product.appliesRelu = !isLast;
    if (const std::optional<WinogradConvolution> & winograd = m_OffsetTables[layer].winograd)
    {
      ConvolveByWinograd(*winograd, product, nullptr);
      continue;
    }
    for (size_t point = 0; point < product.rowCount; point += PointBatchSize)
    {
      ComputeBatch(layer, product, isUp, point);
    }
  }
}

/** The source of a skip connection shares the gradient of its sum, which the layer that reads it updates in place. */
float *
UNetPass::GetGradient(size_t map)
{
  FeatureMap & owner = m_Maps[m_Connections[map].kind == Kind::Down ? m_Maps[map].sum : map];
  owner.gradient.resize(owner.values.size(), 0.0F);
  return owner.gradient.data();
}

void
UNetPass::BackpropagateLayer(size_t              layer,
                             const PackedLayer & packed,
                             const float *       outputGradient,
                             PackedLayer &       result)
{
  const Connection &  connection = m_Connections[layer];
  const OffsetTable & offsets = m_OffsetTables[layer];
  const FeatureMap &  input = m_Maps[layer];
  const Offsets &     points = GetPointMap(layer).points;
  const bool          isUp = connection.kind == Kind::Up;
  const bool          scatters = !isUp && !IsResidual(connection);
  result.weights.resize(connection.GetWeightCount(), 0.0F);
  result.biases.assign(connection.GetBiasCount(), 0.0F);

  float * const inputGradient = layer > 0 ? GetGradient(layer) : nullptr;
  Gemm          product = scatters ? MakeScatterProduct(layer, packed, outputGradient, inputGradient)
                                   : MakeGatherProduct(layer, packed, outputGradient, inputGradient);
  if (IsResidual(connection))
  {
    product.right = { packed.transposed.data(), offsets.transposedRows.data() };
  }
  product.addend = input.sum > 0 ? GetGradient(input.sum) : nullptr;
  product.mask = input.values.data();
  if (offsets.winograd)
  {
    ConvolveByWinograd(*offsets.winograd, product, result.weights.data());
  }

  // All three gradients of a batch are computed while it is in the cache.
  for (size_t first = 0; first < points.size(); first += PointBatchSize)
  {
    const size_t count = std::min(PointBatchSize, points.size() - first);
    if (!offsets.winograd)
    {
      Gemm{ { isUp ? outputGradient : input.values.data(), offsets.withinWindow.data(), &offsets.windows[first] },
            { isUp ? input.values.data() : outputGradient, &points[first] },
            { result.weights.data(), offsets.weightRows.data() },
            offsets.withinWindow.size(),
            count,
            offsets.withinPoint.size(),
            first > 0 ? result.weights.data() : nullptr }
        .Compute();
    }
    if (!offsets.winograd && layer > 0)
    {
      ComputeBatch(layer, product, scatters, first);
    }
    AddColumnSums({ outputGradient, &points[first] }, count, result.biases.size(), result.biases.data());
  }
}

void
UNetPass::Backward(const std::vector<PackedLayer> & layers,
                   const Table<float> &             gradient,
                   std::vector<PackedLayer> &       result)
{
  result.resize(layers.size());
  for (size_t layer = layers.size(); layer-- > 0;)
  {
    BackpropagateLayer(
      layer, layers[layer], layer + 1 < layers.size() ? GetGradient(layer + 1) : gradient[0], result[layer]);
  }
}
} // namespace itk::segtree

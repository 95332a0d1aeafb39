// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeUNetPass_h
#define segtreeUNetPass_h

#include "segtreeGemm.h"
#include "segtreeUNet.h"
#include "segtreeWinograd.h"

#include <optional>

namespace itk::segtree
{
/** The topology of a UNet layer. Feature map 0 is the input, and layer k computes map k + 1.
 *
 * A layer connects a window of grid points in one map to a single grid point in the other. The weights have a row for
 * each channel of each point of the window, and a column for each channel of the single point. */
struct Connection
{
  enum class Kind : uint8_t
  {
    Convolution,
    /** A strided convolution to the next coarser level. */
    Down,
    /** A transposed convolution to the next finer level, without biases. */
    Up
  };

  Kind       kind;
  size_t     level;
  UNet::Size window;
  size_t     windowChannelCount;
  size_t     pointChannelCount;
  /** The index of the feature map that is added to the output, or 0 for none. */
  size_t addend;

  size_t
  GetRowCount() const
  {
    return window[0] * window[1] * window[2] * windowChannelCount;
  }
  /** The number of rows in each block of PackedLayer::transposed: those of one tap, or of a line of strided taps. */
  size_t
  GetBlockRowCount() const
  {
    return (kind == Kind::Convolution ? 1 : window[0]) * windowChannelCount;
  }
  size_t
  GetWeightCount() const
  {
    return GetRowCount() * pointChannelCount;
  }
  size_t
  GetBiasCount() const
  {
    return kind == Kind::Up ? 0 : pointChannelCount;
  }
};

std::vector<Connection>
GetConnections(const UNet & network);

/** A layer's parameters in SIMD-aligned buffers, with a copy of the weights in which each block of rows is transposed.
 */
struct PackedLayer
{
  Buffer<float> weights;
  Buffer<float> biases;
  Buffer<float> transposed;

  PackedLayer() = default;
  explicit PackedLayer(const MultilayerPerceptron::Layer & layer);

  void
  TransposeWeights(const Connection & connection);
};

/** Unless `forTraining`, only the layers of Kind::Up get transposed weights. */
std::vector<PackedLayer>
PackLayers(const UNet & network, bool forTraining);

/** The forward and backward passes of a UNet, with the feature maps for one block size. */
class UNetPass
{
public:
  using Algorithm = UNet::Algorithm;

  UNetPass(const UNet & network, const UNet::Size & size, Algorithm algorithm);

  /** Returns the logits. Only layers of Kind::Up need their transposed weights. */
  Table<float>
  Forward(const std::vector<PackedLayer> & layers, const Table<float> & block);
  /** Reuses the memory of `logits`. */
  void
  Forward(const std::vector<PackedLayer> & layers, const Table<float> & block, Table<float> & logits);

  /** Backpropagates `gradient` (dLoss/dLogits) and writes the parameter gradients to `result`. */
  void
  Backward(const std::vector<PackedLayer> & layers, const Table<float> & gradient, std::vector<PackedLayer> & result);

private:
  /** Zero-padded by `margin` along each convolved axis. `points` holds the offset of each interior grid point. */
  struct FeatureMap
  {
    size_t        width{};
    UNet::Size    size{};
    UNet::Size    margin{};
    Offsets       points;
    Buffer<float> values;
    /** dLoss/dValues before the ReLU. */
    Buffer<float> gradient;
    /** The index of the map to which this one is added, or 0 for none. */
    size_t sum{};

    FeatureMap(const UNet::Size & extents, const UNet::Size & kernel, size_t channels);

    int32_t
    GetOffset(size_t x, size_t y, size_t z) const;
    size_t
    GetValueCount() const;
  };

  /** The Gemm offsets of a layer's windows and weights, and its geometry if it uses WinogradConvolution. */
  struct OffsetTable
  {
    Offsets windows;
    Offsets withinWindow;
    Offsets weightRows;
    /** For a convolution, those of the flipped kernel. Otherwise those within a block. */
    Offsets                            transposedRows;
    Offsets                            withinPoint;
    std::optional<WinogradConvolution> winograd;
  };

  FeatureMap &
  GetWindowMap(size_t layer);
  FeatureMap &
  GetPointMap(size_t layer);

  void
  PlanWinogradConvolution(size_t layer);
  void
  ConvolveByWinograd(WinogradConvolution convolution, const Gemm & product, float * weightGradient);

  Gemm
  MakeGatherProduct(size_t layer, const PackedLayer & packed, const float * windows, float * points);
  Gemm
  MakeScatterProduct(size_t layer, const PackedLayer & packed, const float * points, float * windows);
  void
  ComputeBatch(size_t layer, Gemm product, bool scatters, size_t first) const;
  float *
  GetGradient(size_t map);
  void
  BackpropagateLayer(size_t layer, const PackedLayer & packed, const float * outputGradient, PackedLayer & result);

  std::vector<Connection>  m_Connections;
  std::vector<FeatureMap>  m_Maps;
  std::vector<OffsetTable> m_OffsetTables;
  Buffer<float>            m_Workspace;
};
} // namespace itk::segtree

#endif

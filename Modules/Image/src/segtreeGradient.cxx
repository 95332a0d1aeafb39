// SPDX-License-Identifier: Apache-2.0
#include "segtreeGradient.h"

#include "segtreeGradientKernels.h"

#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
static_assert(Channels::Padding >= rows::RowPadding);

/** Half of a Gaussian, from its centre outward. */
struct GaussianKernel
{
  GaussianKernel() = default;

  explicit GaussianKernel(double sigma)
    : radius(std::max<ptrdiff_t>(1, std::lround(2.5 * sigma)))
  {
    // The weights are at least 1e-6: the gradient at the mask's border needs a smoothed value one pixel outside.
    for (ptrdiff_t tap = 1; tap <= radius; ++tap)
    {
      weights.push_back(
        static_cast<float>(std::max(std::exp(-0.5 * std::pow(static_cast<double>(tap) / sigma, 2)), 1e-6)));
    }
    const float total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0F) - 1;
    for (float & weight : weights)
    {
      weight /= total;
    }
  }

  ptrdiff_t          radius{};
  std::vector<float> weights{ 1 };
};

/** A half-open range of rows or slices. */
struct Interval
{
  ptrdiff_t begin;
  ptrdiff_t end;

  ptrdiff_t
  GetSize() const
  {
    return end - begin;
  }
  ptrdiff_t
  Clamp(ptrdiff_t index) const
  {
    return std::clamp(index, begin, end - 1);
  }
  Interval
  GetPadded(ptrdiff_t margin, const Interval & limits) const
  {
    return { std::max(begin - margin, limits.begin), std::min(end + margin, limits.end) };
  }
};

/** Zero-initialised rows `ys` of the slices `zs`, each with a margin on both sides. */
class RowBuffer
{
public:
  RowBuffer(size_t width, size_t margin, const Interval & ys, const Interval & zs)
    : m_Margin((margin + 15) / 16 * 16)
    , m_Stride((width + 15) / 16 * 16 + 2 * m_Margin + rows::RowPadding)
    , m_Ys(ys)
    , m_Zs(zs)
    , m_Values(m_Stride * ys.GetSize() * zs.GetSize(), 0.0F)
  {}

  /** The slices form a ring buffer: `z` may exceed zs.end. */
  float *
  operator()(ptrdiff_t y, ptrdiff_t z = 0)
  {
    const ptrdiff_t slice = m_Zs.GetSize() == 1 ? 0 : (z - m_Zs.begin) % m_Zs.GetSize();
    return m_Values.data() + (slice * m_Ys.GetSize() + y - m_Ys.begin) * m_Stride + m_Margin;
  }

private:
  size_t        m_Margin;
  size_t        m_Stride;
  Interval      m_Ys;
  Interval      m_Zs;
  Buffer<float> m_Values;
};

void
ReplicateEnds(float * row, ptrdiff_t width, ptrdiff_t margin)
{
  std::fill(row - margin, row, row[0]);
  std::fill_n(row + width, margin, row[width - 1]);
}

/** Computes the gradient of the rows `ys` of the slices `zs`. A tile is small enough to stay in cache. */
class GradientTile
{
public:
  GradientTile(const Grid & grid, const Interval & ys, const Interval & zs, ptrdiff_t maximumRadius)
    : m_Grid(grid)
    , m_Width(static_cast<ptrdiff_t>(grid.size[0]))
    , m_AllYs{ 0, static_cast<ptrdiff_t>(grid.size[1]) }
    , m_AllZs{ 0, static_cast<ptrdiff_t>(grid.size[2]) }
    , m_Ys(ys)
    , m_Zs(zs)
    , m_HaloYs(ys.GetPadded(1, m_AllYs))
    , m_HaloZs(zs.GetPadded(1, m_AllZs))
    , m_AlongZ(m_Width, 0, m_HaloYs.GetPadded(maximumRadius, m_AllYs), { 0, 1 })
    , m_AlongY(m_Width, maximumRadius, { 0, 1 }, { 0, 1 })
    , m_Smoothed(m_Width, 1, m_HaloYs, { 0, std::min<ptrdiff_t>(3, m_AllZs.end) })
    , m_Squares(m_Width, 0, ys, zs)
    , m_Sums(m_Width, 0, ys, zs)
  {}

  /** Enables normalised convolution: division by the smoothed mask gives outside pixels no weight. */
  void
  SmoothMask(const uint16_t * mask, const std::array<GaussianKernel, 3> & kernels)
  {
    RowBuffer & coverage = m_Coverage.emplace(m_Width, 0, m_HaloYs, m_HaloZs);
    for (ptrdiff_t z = m_HaloZs.begin; z < m_HaloZs.end; ++z)
    {
      SmoothSlice(mask, kernels, z, coverage);
    }
  }

  void
  AddChannel(const uint16_t * channel, const std::array<GaussianKernel, 3> & kernels, double weight)
  {
    std::array<float, 3> scales{};
    std::ranges::transform(
      m_Grid.spacing, scales.begin(), [&](double spacing) { return static_cast<float>(weight / (2 * spacing)); });

    for (ptrdiff_t z = m_Zs.begin, next = m_HaloZs.begin; z < m_Zs.end; ++z)
    {
      for (; next <= m_HaloZs.Clamp(z + 1); ++next)
      {
        SmoothSlice(channel, kernels, next, m_Smoothed);
        for (ptrdiff_t y = m_HaloYs.begin; y < m_HaloYs.end; ++y)
        {
          if (m_Coverage)
          {
            rows::DivideElementwise(m_Smoothed(y, next), (*m_Coverage)(y, next), m_Width);
          }
          ReplicateEnds(m_Smoothed(y, next), m_Width, 1);
        }
      }
      for (ptrdiff_t y = m_Ys.begin; y < m_Ys.end; ++y)
      {
        const auto getNeighborRows = [&](ptrdiff_t step) {
          return std::array<const float *, 3>{ m_Smoothed(y, z) + step,
                                               m_Smoothed(m_AllYs.Clamp(y + step), z),
                                               m_Smoothed(y, m_AllZs.Clamp(z + step)) };
        };
        rows::AddSquaredDifferences(getNeighborRows(-1), getNeighborRows(1), scales, m_Width, m_Squares(y, z));
      }
    }
  }

  void
  FinishScale()
  {
    ForEachRow([&](ptrdiff_t y, ptrdiff_t z) { rows::AddSquareRoots(m_Squares(y, z), m_Width, m_Sums(y, z)); });
  }

  /** Quantises to 16 bits, which removes the rounding noise of normalised convolution from constant areas. */
  void
  Write(const Mask & mask, float * strength)
  {
    ForEachRow([&](ptrdiff_t y, ptrdiff_t z) {
      const ptrdiff_t first = GetOffset(y, z);
      rows::Quantize(m_Sums(y, z), m_Width, strength + first);
      for (ptrdiff_t pixel = first; mask.GetData() != nullptr && pixel < first + m_Width; ++pixel)
      {
        strength[pixel] = mask.Contains(pixel) ? strength[pixel] : 0;
      }
    });
  }

private:
  ptrdiff_t
  GetOffset(ptrdiff_t y, ptrdiff_t z) const
  {
    return (z * m_AllYs.end + y) * m_Width;
  }

  template <typename TVisitor>
  void
  ForEachRow(const TVisitor & visit) const
  {
    for (ptrdiff_t z = m_Zs.begin; z < m_Zs.end; ++z)
    {
      for (ptrdiff_t y = m_Ys.begin; y < m_Ys.end; ++y)
      {
        visit(y, z);
      }
    }
  }

  template <typename TSource>
  void
  Convolve(const GaussianKernel & kernel, const TSource & getSource, float * output) const
  {
    thread_local std::vector<decltype(getSource(0))> sources;
    sources.resize(2 * kernel.radius + 1);
    for (ptrdiff_t tap = -kernel.radius; tap <= kernel.radius; ++tap)
    {
      sources[kernel.radius + tap] = getSource(tap);
    }
    rows::Convolve(sources.data() + kernel.radius, kernel.weights.data(), kernel.radius, m_Width, output);
  }

  void
  SmoothSlice(const uint16_t * plane, const std::array<GaussianKernel, 3> & kernels, ptrdiff_t z, RowBuffer & output)
  {
    const Interval inputYs = m_HaloYs.GetPadded(kernels[1].radius, m_AllYs);
    for (ptrdiff_t y = inputYs.begin; y < inputYs.end; ++y)
    {
      Convolve(kernels[2], [&](ptrdiff_t tap) { return plane + GetOffset(y, m_AllZs.Clamp(z + tap)); }, m_AlongZ(y));
    }
    float * const row = m_AlongY(0);
    for (ptrdiff_t y = m_HaloYs.begin; y < m_HaloYs.end; ++y)
    {
      Convolve(kernels[1], [&](ptrdiff_t tap) -> const float * { return m_AlongZ(m_AllYs.Clamp(y + tap)); }, row);
      ReplicateEnds(row, m_Width, kernels[0].radius);
      Convolve(kernels[0], [&](ptrdiff_t tap) -> const float * { return row + tap; }, output(y, z));
    }
  }

  const Grid &             m_Grid;
  ptrdiff_t                m_Width;
  Interval                 m_AllYs;
  Interval                 m_AllZs;
  Interval                 m_Ys;
  Interval                 m_Zs;
  Interval                 m_HaloYs;
  Interval                 m_HaloZs;
  RowBuffer                m_AlongZ;
  RowBuffer                m_AlongY;
  RowBuffer                m_Smoothed;
  RowBuffer                m_Squares;
  RowBuffer                m_Sums;
  std::optional<RowBuffer> m_Coverage;
};

/** A step edge of the full 16-bit range has a strength of about 1 at sigma 1.5. */
constexpr double Gain = 4.0 / UnitValue;

double
GetChannelWeight(const ChannelLayout & layout, unsigned int channel)
{
  // In photographs, chroma has a much smaller range than lightness, and is a better cue for object boundaries.
  constexpr double ChromaWeight = 3;
  return channel < layout.GetIntensityCount() ? 1 / std::sqrt(layout.GetIntensityCount()) : ChromaWeight;
}
} // namespace

void
VerifySigmas(const std::vector<double> & sigmas)
{
  if (sigmas.empty() || !std::ranges::all_of(sigmas, [](double sigma) { return sigma >= 0 && sigma <= 64; }))
  {
    ThrowError("the gradient requires at least one sigma, and each must be in [0, 64]");
  }
}

std::vector<double>
GetDefaultSigmas(unsigned int dimension)
{
  return dimension == 2 ? std::vector{ 1.5, 3.0 } : std::vector{ 0.7 };
}

size_t
GetGradientRadius(const std::vector<double> & sigmas, double spacing)
{
  VerifySigmas(sigmas);
  return GaussianKernel(*std::ranges::max_element(sigmas) / spacing).radius + 1;
}

void
ComputeMultiScaleGradient(const Channels &            channels,
                          const Grid &                grid,
                          const Mask &                mask,
                          const std::vector<double> & sigmas,
                          float *                     strength,
                          const Execution &           execution)
{
  VerifySigmas(sigmas);
  std::vector<std::array<GaussianKernel, 3>> kernels(sigmas.size());
  ptrdiff_t                                  maximumRadius = 1;
  for (size_t scale = 0; scale < sigmas.size(); ++scale)
  {
    for (unsigned int axis = 0; axis < grid.axes; ++axis)
    {
      kernels[scale][axis] = GaussianKernel(sigmas[scale] / grid.spacing[axis]);
      maximumRadius = std::max(maximumRadius, kernels[scale][axis].radius);
    }
  }
  Buffer<uint16_t> maskPlane;
  if (mask.GetData() != nullptr)
  {
    maskPlane.resize(grid.GetPixelCount() + rows::RowPadding, 0);
    std::copy_n(mask.GetData(), grid.GetPixelCount(), maskPlane.begin());
  }

  constexpr size_t TileRowCount = 42;
  constexpr size_t TileSliceCount = 16;
  const size_t     tileCountY = (grid.size[1] + TileRowCount - 1) / TileRowCount;
  const size_t     tileCountZ = (grid.size[2] + TileSliceCount - 1) / TileSliceCount;
  const auto       getInterval = [](size_t index, size_t tileCount, size_t size) {
    return Interval{ static_cast<ptrdiff_t>(index * size / tileCount),
                     static_cast<ptrdiff_t>((index + 1) * size / tileCount) };
  };
  execution.ForEach(tileCountY * tileCountZ, [&](size_t index) {
    GradientTile tile(grid,
                      getInterval(index % tileCountY, tileCountY, grid.size[1]),
                      getInterval(index / tileCountY, tileCountZ, grid.size[2]),
                      maximumRadius);
    for (size_t scale = 0; scale < sigmas.size(); ++scale)
    {
      if (!maskPlane.empty())
      {
        tile.SmoothMask(maskPlane.data(), kernels[scale]);
      }
      for (unsigned int channel = 0; channel < channels.GetLayout().count; ++channel)
      {
        tile.AddChannel(channels[channel],
                        kernels[scale],
                        Gain / static_cast<double>(sigmas.size()) * GetChannelWeight(channels.GetLayout(), channel));
      }
      tile.FinishScale();
    }
    tile.Write(mask, strength);
  });
}
} // namespace itk::segtree

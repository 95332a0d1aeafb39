// SPDX-License-Identifier: Apache-2.0
#include "segtreeTextons.h"

#include "segtreeFormat.h"
#include "segtreeKMeans.h"
#include "segtreeStencil.h"

namespace itk::segtree
{
namespace
{
double
EvaluateGaussian(double x)
{
  return std::exp(-x * x / 2);
}

/** Evaluates the Hilbert transform of the second derivative of a Gaussian by integrating its spectrum. */
double
EvaluateOddProfile(double x)
{
  double sum = 0;
  for (int step = 1; step <= 20; ++step)
  {
    const double frequency = 0.25 * step;
    sum += frequency * frequency * EvaluateGaussian(frequency) * std::sin(frequency * x);
  }
  return sum;
}

std::vector<double>
GetTextonScales(const Grid & grid)
{
  return grid.GetDimension() == 2 ? std::vector{ 2.0, std::sqrt(8.0) } : std::vector{ 2.0 };
}

std::vector<Stencil>
MakeFilterBank(const Grid & grid)
{
  std::vector<Stencil> bank;
  for (const double sigma : GetTextonScales(grid))
  {
    const auto addFilter = [&](const Direction & normal, double across, const auto & profile) {
      for (Tap & tap : bank.emplace_back(MakeEllipse(grid, normal, across, 3 * sigma)))
      {
        tap.weight = profile(tap.across / sigma, tap.along / sigma);
      }
      NormalizeStencil(bank.back());
    };
    for (const Direction & normal : GetNormals(grid))
    {
      addFilter(normal, 1.4 * sigma, [](double across, double along) {
        return (9 * across * across - 1) * EvaluateGaussian(3 * across) * EvaluateGaussian(along);
      });
      addFilter(normal, 1.4 * sigma, [](double across, double along) {
        return EvaluateOddProfile(3 * across) * EvaluateGaussian(along);
      });
    }
    addFilter({ 1, 0, 0 }, 3 * sigma, [gain = std::pow(2, grid.GetDimension() / 2.0)](double across, double along) {
      const double surround = EvaluateGaussian(std::hypot(across, along));
      return surround - gain * surround * surround;
    });
  }
  return bank;
}

void
ApplyFilters(const std::vector<RowFilter> & filters, size_t row, PointColumns & responses)
{
  static_assert(PointColumns::Padding >= RowFilter::Overrun);
  for (size_t filter = 0; filter < filters.size(); ++filter)
  {
    filters[filter].Apply(row, responses[filter]);
  }
}

/** Returns the filter responses at up to 8,192 evenly distributed pixels. */
PointColumns
SampleResponses(const std::vector<RowFilter> & filters, const Grid & grid, const Execution & execution)
{
  const size_t columnCount = std::min<size_t>(grid.size[0], 160);
  const size_t rowCount = std::min(grid.GetRowCount(), 8192 / columnCount);
  PointColumns sample(filters.size(), rowCount * columnCount);
  execution.ForEach(rowCount, [&](size_t index) {
    PointColumns responses(filters.size(), grid.size[0]);
    // The golden-ratio jitter prevents the sampled rows of different slices from aligning.
    const double jitter = std::fmod(0.6180339887 * static_cast<double>(index), 1.0);
    ApplyFilters(filters,
                 static_cast<size_t>((static_cast<double>(index) + jitter) * static_cast<double>(grid.GetRowCount()) /
                                     static_cast<double>(rowCount)),
                 responses);
    for (size_t filter = 0; filter < filters.size(); ++filter)
    {
      for (size_t column = 0; column < columnCount; ++column)
      {
        sample[filter][index * columnCount + column] = responses[filter][column * grid.size[0] / columnCount];
      }
    }
  });
  return sample;
}
} // namespace

void
VerifyTextonCount(unsigned int count)
{
  if (count < 1 || count > 256)
  {
    ThrowError("the number of textons must be from 1 to 256; got {}", count);
  }
}

Buffer<uint8_t>
ComputeTextons(const Cues & cues, unsigned int count, const Execution & execution)
{
  VerifyTextonCount(count);
  const Grid &               grid = cues.grid;
  const MirroredPlane<float> grey(cues.grey.data(), grid, GetPixelRadius(grid, 3 * GetTextonScales(grid).back()));
  std::vector<RowFilter>     filters;
  for (const Stencil & stencil : MakeFilterBank(grid))
  {
    filters.emplace_back(stencil, grey, grid);
  }
  const KMeans means(SampleResponses(filters, grid, execution.WithProgressRange(0, 0.1)), count, 8);

  Buffer<uint8_t> textons(grid.GetPixelCount());
  execution.WithProgressRange(0.3, 1).ForEachRange(
    grid.GetRowCount(), grid.GetRowGrain(PixelGrain / 2), [&](size_t begin, size_t end) {
      PointColumns responses(filters.size(), grid.size[0]);
      for (size_t row = begin; row < end; ++row)
      {
        ApplyFilters(filters, row, responses);
        means.Assign(responses, &textons[row * grid.size[0]]);
      }
    });
  return textons;
}

void
WriteTextonLabels(const Cues & cues, unsigned int count, unsigned int * output, const Execution & execution)
{
  const Buffer<uint8_t> textons = ComputeTextons(cues, count, execution);
  for (size_t pixel = 0; pixel < textons.size(); ++pixel)
  {
    output[pixel] = cues.mask.Contains(pixel) ? textons[pixel] + 1 : 0;
  }
}
} // namespace itk::segtree

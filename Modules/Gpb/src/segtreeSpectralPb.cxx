// SPDX-License-Identifier: Apache-2.0
// Solves (D - W) v = lambda D v in the subspace that is interpolated from every fourth pixel without crossing contours,
// then applies two Jacobi smoothing iterations on the full graph.

#include "segtreeAffinityMatrix.h"
#include "segtreeEigenvectors.h"
#include "segtreeProbabilityOfBoundary.h"
#include "segtreeStencil.h"

namespace itk::segtree
{
namespace
{
constexpr size_t Width = AffinityMatrix::Width;

/** The nodes at every fourth pixel and the last along each axis, with the weights that interpolate the other pixels. */
class CoarseLattice
{
public:
  CoarseLattice(const AffinityMatrix & affinities, const Grid & grid, const Execution & execution)
    : m_Affinities(affinities)
    , m_Grid(grid)
    , m_Size{ (grid.size[0] + Spacing - 2) / Spacing + 1, (grid.size[1] + Spacing - 2) / Spacing + 1 }
    , m_Weights(grid.GetPixelCount())
  {
    execution.ForEachRange(grid.size[1], grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
      ForEachPixel(begin, end, [&](size_t x, size_t y, size_t paddedIndex, const Corners &) {
        m_Weights[y * grid.size[0] + x] = ComputeWeights(x, y, paddedIndex);
      });
    });
  }

  size_t
  GetNodeCount() const
  {
    return m_Size[0] * m_Size[1];
  }

  /** Interpolates Width values for each node to Width values for each padded pixel index. */
  void
  Interpolate(const Table<float> & coarse, Plane & fine, const Execution & execution) const
  {
    execution.ForEachRange(m_Grid.size[1], m_Grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
      ForEachPixel(begin, end, [&](size_t x, size_t y, size_t paddedIndex, const Corners & nodes) {
        const auto &             weights = m_Weights[y * m_Grid.size[0] + x];
        std::array<float, Width> values{};
        for (size_t lane = 0; lane < Width; ++lane)
        {
          values[lane] = weights[0] * coarse[nodes[0]][lane] + weights[1] * coarse[nodes[1]][lane] +
                         weights[2] * coarse[nodes[2]][lane] + weights[3] * coarse[nodes[3]][lane];
        }
        std::ranges::copy(values, &fine[paddedIndex * Width]);
      });
    });
  }

  /** Returns the Galerkin projection of the Laplacian, symmetrised by the node masses, and writes their inverse square
   * roots to `scales`. Nodes interact only within a 5x5 block, so 25 probe vectors recover all entries. */
  SparseMatrix
  Project(Plane & fine, Plane & scratch, std::vector<float> & scales, const Execution & execution) const
  {
    std::array<Table<float>, 2> responses;
    for (size_t pass = 0; pass < responses.size(); ++pass)
    {
      Table<float> probes(GetNodeCount(), Width);
      for (size_t node = 0; node < GetNodeCount(); ++node)
      {
        for (size_t lane = 0; lane < Width; ++lane)
        {
          probes[node][lane] = pass * Width + lane == GetProbeIndex(node) ? 1.0F : 0.0F;
        }
      }
      Interpolate(probes, fine, execution);
      m_Affinities.ApplyLaplacian(fine, scratch, execution);
      responses[pass] = Restrict(scratch, scales);
    }
    std::ranges::transform(scales, scales.begin(), [](float mass) { return 1 / std::sqrt(mass); });

    SparseMatrix matrix;
    for (size_t node = 0; node < GetNodeCount(); ++node)
    {
      const size_t x = node % m_Size[0];
      const size_t y = node / m_Size[0];
      for (size_t row = y - std::min<size_t>(y, 2); row < std::min(y + 3, m_Size[1]); ++row)
      {
        for (size_t neighbor = row * m_Size[0] + x - std::min<size_t>(x, 2);
             neighbor < row * m_Size[0] + std::min(x + 3, m_Size[0]);
             ++neighbor)
        {
          const float value = responses[GetProbeIndex(neighbor) / Width][node][GetProbeIndex(neighbor) % Width];
          matrix.entries.push_back({ static_cast<uint32_t>(neighbor), value * scales[node] * scales[neighbor] });
        }
      }
      matrix.rowStarts.push_back(matrix.entries.size());
    }
    return matrix;
  }

private:
  static constexpr size_t Spacing = 4;
  using Corners = std::array<size_t, 4>;

  template <typename TVisitor>
  void
  ForEachPixel(size_t beginRow, size_t endRow, const TVisitor & visit) const
  {
    for (size_t y = beginRow; y < endRow; ++y)
    {
      const size_t above = y / Spacing * m_Size[0];
      const size_t below = std::min(y / Spacing + 1, m_Size[1] - 1) * m_Size[0];
      for (size_t x = 0; x < m_Grid.size[0]; ++x)
      {
        const size_t left = x / Spacing;
        const size_t right = std::min(left + 1, m_Size[0] - 1);
        visit(
          x, y, m_Affinities.GetPaddedIndex(x, y), Corners{ above + left, above + right, below + left, below + right });
      }
    }
  }

  /** Returns the bilinear weight of each corner times its affinity to the pixel, normalised to sum to 1. */
  std::array<float, 4>
  ComputeWeights(size_t x, size_t y, size_t paddedIndex) const
  {
    const auto getAxisWeight = [](size_t coordinate, size_t size, bool isUpper) {
      const auto  lowerDistance = static_cast<int>(coordinate % Spacing);
      const auto  upperDistance = static_cast<int>(std::min(Spacing - lowerDistance, size - 1 - coordinate));
      const float weight =
        static_cast<float>(lowerDistance) / static_cast<float>(std::max(lowerDistance + upperDistance, 1));
      return isUpper ? std::pair(upperDistance, weight) : std::pair(-lowerDistance, 1 - weight);
    };
    std::array<float, 4> weights{};
    float                sum = 0;
    for (size_t corner = 0; corner < 4; ++corner)
    {
      const auto [dx, weightX] = getAxisWeight(x, m_Grid.size[0], corner % 2 == 1);
      const auto [dy, weightY] = getAxisWeight(y, m_Grid.size[1], corner >= 2);
      sum += weights[corner] =
        weightX * weightY > 0 ? weightX * weightY * m_Affinities.GetAffinity(paddedIndex, dx, dy) : 0;
    }
    std::ranges::transform(weights, weights.begin(), [sum](float weight) { return weight / sum; });
    return weights;
  }

  size_t
  GetProbeIndex(size_t node) const
  {
    return node / m_Size[0] % 5 * 5 + node % m_Size[0] % 5;
  }

  /** Applies the transpose of Interpolate to D `fine`, and to the diagonal of D to obtain `masses`. */
  Table<float>
  Restrict(const Plane & fine, std::vector<float> & masses) const
  {
    Table<float> coarse(GetNodeCount(), Width);
    std::fill(coarse[0], coarse[GetNodeCount()], 0.0F);
    masses.assign(GetNodeCount(), 0);
    ForEachPixel(0, m_Grid.size[1], [&](size_t x, size_t y, size_t paddedIndex, const Corners & nodes) {
      std::array<float, Width> values{};
      std::copy_n(&fine[paddedIndex * Width], Width, values.begin());
      for (size_t corner = 0; corner < 4; ++corner)
      {
        const float   weight = m_Weights[y * m_Grid.size[0] + x][corner] * m_Affinities.GetDegree(paddedIndex);
        float * const sums = coarse[nodes[corner]];
        std::transform(
          values.begin(), values.end(), sums, sums, [weight](float value, float sum) { return sum + weight * value; });
        masses[nodes[corner]] += weight;
      }
    });
    return coarse;
  }

  const AffinityMatrix &       m_Affinities;
  const Grid &                 m_Grid;
  std::array<size_t, 2>        m_Size;
  Buffer<std::array<float, 4>> m_Weights;
};

/** Returns the non-constant eigenvectors, each scaled to unit range and divided by sqrt(eigenvalue). */
Planes
ComputeScaledEigenvectors(const Plane & contours, const Grid & grid, const Execution & execution)
{
  const Execution      withoutProgress = execution.WithoutProgress();
  const AffinityMatrix affinities(contours, grid, withoutProgress);
  const CoarseLattice  lattice(affinities, grid, withoutProgress);
  Plane                fine(affinities.GetPaddedSize() * Width, 0.0F);
  Plane                residual = fine;
  std::vector<float>   scales;
  const Eigenpairs     pairs = ComputeSmallestEigenpairs(
    lattice.Project(fine, residual, scales, withoutProgress), Width + 1, execution.WithProgressRange(0.3, 0.8));

  Table<float> coarse(lattice.GetNodeCount(), Width);
  for (size_t node = 0; node < lattice.GetNodeCount(); ++node)
  {
    std::fill_n(coarse[node], Width, 0.0F);
    std::transform(pairs.vectors[node] + 1, pairs.vectors[node + 1], coarse[node], [&](float value) {
      return value * scales[node];
    });
  }
  lattice.Interpolate(coarse, fine, withoutProgress);
  for (int iteration = 0; iteration < 2; ++iteration)
  {
    affinities.ApplyLaplacian(fine, residual, withoutProgress);
    std::transform(fine.begin(), fine.end(), residual.begin(), fine.begin(), std::minus<>());
  }

  Planes vectors(pairs.values.size() - 1);
  execution.WithProgressRange(0.9, 1).ForEach(vectors.size(), [&](size_t index) {
    Plane & vector = vectors[index];
    vector.resize(grid.GetPixelCount());
    for (size_t y = 0; y < grid.size[1]; ++y)
    {
      std::generate_n(
        &vector[y * grid.size[0]], grid.size[0], [&, paddedIndex = affinities.GetPaddedIndex(0, y)]() mutable {
          return fine[paddedIndex++ * Width + index];
        });
    }
    const auto [minimum, maximum] = std::ranges::minmax_element(vector);
    const auto scale = static_cast<float>(
      1 / std::max((*maximum - *minimum) * std::sqrt(std::max(pairs.values[index + 1], 1e-9)), 1e-20));
    std::ranges::transform(vector, vector.begin(), [scale](float value) { return scale * value; });
  });
  return vectors;
}

/** Returns the derivative along `direction` of a Gaussian with sigma 1. */
Stencil
MakeGaussianDerivative(const Grid & grid, const Direction & direction)
{
  Stencil stencil = MakeEllipse(grid, direction, 3, 3);
  for (Tap & tap : stencil)
  {
    tap.weight = tap.across * std::exp(-(tap.across * tap.across + tap.along * tap.along) / 2);
  }
  NormalizeStencil(stencil);
  return stencil;
}
} // namespace

Planes
ComputeSpectralPb(const Plane & contours, const Grid & grid, const Execution & execution)
{
  Require2D(grid, "sPb");
  const std::vector<Direction> normals = GetNormals(grid);
  Planes                       oriented = MakeZeroPlanes(normals.size(), grid.GetPixelCount());
  for (const Plane & vector : ComputeScaledEigenvectors(contours, grid, execution.WithProgressRange(0, 0.9)))
  {
    const MirroredPlane<float> mirrored(vector.data(), grid, GetPixelRadius(grid, 3));
    const RowFilter            alongX(MakeGaussianDerivative(grid, { 1, 0, 0 }), mirrored, grid);
    const RowFilter            alongY(MakeGaussianDerivative(grid, { 0, 1, 0 }), mirrored, grid);
    execution.WithoutProgress().ForEachRange(grid.size[1], grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
      Plane dx(grid.size[0] + RowFilter::Overrun);
      Plane dy(dx.size());
      for (size_t y = begin; y < end; ++y)
      {
        alongX.Apply(y, dx.data());
        alongY.Apply(y, dy.data());
        for (size_t orientation = 0; orientation < normals.size(); ++orientation)
        {
          const auto    cosine = static_cast<float>(normals[orientation][0]);
          const auto    sine = static_cast<float>(normals[orientation][1]);
          float * const sums = &oriented[orientation][y * grid.size[0]];
          for (size_t x = 0; x < grid.size[0]; ++x)
          {
            sums[x] += std::abs(cosine * dx[x] + sine * dy[x]);
          }
        }
      }
    });
  }
  execution.ReportProgress(1);
  return oriented;
}
} // namespace itk::segtree

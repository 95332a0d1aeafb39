// SPDX-License-Identifier: Apache-2.0
#include "segtreeShapeMeasures.h"

#include "itkLabelMap.h"
#include "itkShapeLabelMapFilter.h"
#include "itkShapeLabelObject.h"

#include <numeric>
#include <span>

namespace itk::segtree
{
namespace
{
/** The maximal runs along x of each region, in raster order. */
class RegionRuns
{
public:
  struct Run
  {
    uint32_t firstPixel;
    uint32_t length;
  };

  RegionRuns(const Superpixels & superpixels, const std::vector<uint32_t> & regionOfLabel, size_t regionCount)
    : m_Ends(regionCount + 2)
  {
    const auto forEachRun = [&, width = superpixels.geometry.size[0]](const auto & visit) {
      const Buffer<uint32_t> & labels = superpixels.labels;
      for (size_t rowEnd = width, pixel = 0; rowEnd <= labels.size(); rowEnd += width)
      {
        while (pixel < rowEnd)
        {
          const size_t   first = pixel;
          const uint32_t region = regionOfLabel[labels[first]];
          while (pixel < rowEnd && regionOfLabel[labels[pixel]] == region)
          {
            ++pixel;
          }
          if (region != 0)
          {
            visit(region, Run{ static_cast<uint32_t>(first), static_cast<uint32_t>(pixel - first) });
          }
        }
      }
    };
    // A counting sort.
    forEachRun([this](size_t region, Run) { ++m_Ends[region + 1]; });
    std::partial_sum(m_Ends.begin(), m_Ends.end(), m_Ends.begin());
    m_Runs.resize(m_Ends.back());
    forEachRun([this](size_t region, Run run) { m_Runs[m_Ends[region]++] = run; });
  }

  std::span<const Run>
  GetRuns(size_t region) const
  {
    return std::span(m_Runs).subspan(m_Ends[region - 1], m_Ends[region] - m_Ends[region - 1]);
  }

private:
  std::vector<size_t> m_Ends;
  std::vector<Run>    m_Runs;
};

/** Applies the filter to one label object at a time. A LabelMap of all regions would take over 1 kB for each region
 * and 32 bytes for each run. */
template <unsigned int VDimension>
class ShapeCalculator : public ShapeLabelMapFilter<LabelMap<ShapeLabelObject<uint32_t, VDimension>>>
{
public:
  using Self = ShapeCalculator;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  /** The measures are invariant to the origin and the direction, which would only add rounding error. */
  void
  SetGrid(const Geometry & geometry)
  {
    Size<VDimension> size{};
    std::copy_n(geometry.size.begin(), VDimension, size.begin());
    this->GetOutput()->SetRegions(size);
    this->GetOutput()->SetSpacing(geometry.spacing.data());
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      m_MomentTolerance += 1e-14 * std::pow(static_cast<double>(size[axis]) * geometry.spacing[axis], 2);
    }
  }

  /** Thread-safe. */
  ShapeMeasures
  MeasureRegion(std::span<const RegionRuns::Run> runs)
  {
    const auto   object = ShapeLabelObject<uint32_t, VDimension>::New();
    const auto & labelMap = *this->GetOutput();
    for (const auto [firstPixel, length] : runs)
    {
      object->AddLine(labelMap.ComputeIndex(firstPixel), length);
    }
    this->ThreadedProcessLabelObject(object);

    ShapeMeasures measures{ object->GetPerimeter(),
                            object->GetRoundness(),
                            2 * object->GetEquivalentSphericalRadius(),
                            {},
                            object->GetNumberOfPixelsOnBorder() > 0 };
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      // The variance of a solid ellipsoid along a semi-axis r is r^2 / (VDimension + 2).
      const double moment = object->GetPrincipalMoments()[VDimension - 1 - axis];
      measures.axisLengths[axis] = moment > m_MomentTolerance ? 2 * std::sqrt((VDimension + 2) * moment) : 0;
    }
    return measures;
  }

private:
  /** Smaller moments are rounding error. */
  double m_MomentTolerance{};
};

template <unsigned int VDimension>
std::vector<ShapeMeasures>
MeasureRegionShapes(const Geometry & geometry, const RegionRuns & runs, size_t regionCount, const Execution & execution)
{
  const auto calculator = ShapeCalculator<VDimension>::New();
  calculator->SetGrid(geometry);
  std::vector<ShapeMeasures> measures(regionCount);
  execution.ForEachRange(regionCount, 1, [&](size_t index, size_t) {
    measures[index] = calculator->MeasureRegion(runs.GetRuns(index + 1));
  });
  return measures;
}
} // namespace

std::vector<ShapeMeasures>
ComputeShapeMeasures(const Superpixels &           superpixels,
                     const std::vector<uint32_t> & regionOfLabel,
                     size_t                        regionCount,
                     const Execution &             execution)
{
  const RegionRuns runs(superpixels, regionOfLabel, regionCount);
  return superpixels.geometry.dimension == 3
           ? MeasureRegionShapes<3>(superpixels.geometry, runs, regionCount, execution)
           : MeasureRegionShapes<2>(superpixels.geometry, runs, regionCount, execution);
}
} // namespace itk::segtree

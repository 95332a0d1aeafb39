// SPDX-License-Identifier: Apache-2.0
#include "segtreeOptima.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
Measures
MakeCoveringMeasures(double covering, double pixelCount)
{
  Measures measures;
  measures.covering = covering;
  measures.pixelCount = pixelCount;
  return measures;
}

Measures
MakeBoundaryMeasures(double precision, double recall)
{
  Measures measures;
  measures.SetBoundary({ 1, precision, 1, recall });
  return measures;
}
} // namespace

TEST(Optima, OdsUsesCommonScaleAndOisPerCaseScale)
{
  const std::vector<Sweep> cases{ { MakeCoveringMeasures(0.9, 1), MakeCoveringMeasures(0.1, 1) },
                                  { MakeCoveringMeasures(0.2, 3), MakeCoveringMeasures(0.6, 3) } };
  const Sweep              pooled = PoolSweeps(cases);
  EXPECT_EQ(FindBestScale(pooled, &Measures::covering, Preference::Higher), 1);
  EXPECT_DOUBLE_EQ(pooled[1].covering, (0.1 + 3 * 0.6) / 4);
  EXPECT_DOUBLE_EQ(PoolAtOptimalScales(cases, &Measures::covering, Preference::Higher).covering, (0.9 + 3 * 0.6) / 4);
  EXPECT_EQ(FindBestScale(
              { MakeCoveringMeasures(NAN, 1), MakeCoveringMeasures(0.3, 1) }, &Measures::covering, Preference::Lower),
            1);
}

TEST(Optima, BestFScoreIsInterpolated)
{
  const Optimum best = FindBestInterpolatedF({ MakeBoundaryMeasures(0.2, 0.8), MakeBoundaryMeasures(0.8, 0.2) });
  EXPECT_NEAR(best.measures.boundaryF, 0.5, 1e-4);
  EXPECT_NEAR(best.scale, 0.5, 0.01);
}

TEST(Optima, AveragePrecisionIntegratesAttainedRecalls)
{
  EXPECT_NEAR(
    ComputeAveragePrecision({ MakeBoundaryMeasures(0.4, 0.75), MakeBoundaryMeasures(0.8, 0.25) }), 0.51 * 0.6, 1e-12);
  EXPECT_TRUE(
    std::isnan(ComputeAveragePrecision({ MakeBoundaryMeasures(0.4, 0.75), MakeBoundaryMeasures(0.4, 0.75) })));
}
} // namespace itk::segtree

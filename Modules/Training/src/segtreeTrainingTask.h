// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTrainingTask_h
#define segtreeTrainingTask_h

#include "segtreeTruthStatistics.h"

namespace itk::segtree
{
/** What the truths mean, and so what the pixel network predicts. */
class TrainingTask
{
public:
  /** Takes the truth type from `options`, else from `initial`, the network to fine-tune, else from `statistics`, and
   * reports it. It infers classes or objects only if `learnsPixels`. Throws if the truths do not fit the type. */
  TrainingTask(const TruthStatistics & statistics,
               std::optional<int64_t>  ignore,
               const TrainingOptions & options,
               const PixelNetwork *    initial,
               bool                    learnsPixels,
               const Execution &       execution);

  /** Sets the outputs of recipe.pixelNetwork, or removes it if neither the detector nor the truth type needs it. */
  void
  ConfigurePixelNetwork(Recipe & recipe, bool isThick, const PixelNetwork * initial) const;

  /** Ignores membranes, and separates the objects of binary masks. */
  CaseSource
  PrepareCases(CaseSource cases) const;

private:
  void
  SelectClasses(const TruthStatistics & statistics, std::optional<int64_t> ignore, const PixelNetwork * initial);

  const TrainingOptions & m_Options;
  TruthType               m_Type{};
  /** The name of each class, by label. */
  std::map<int64_t, std::string> m_Classes;
  bool                           m_IgnoresMembranes{};
  bool                           m_LabelsComponents{};
};

/** Returns the truth type that `classifier` was trained on. */
TruthType
GetTruthType(const PixelNetwork & classifier);
} // namespace itk::segtree

#endif

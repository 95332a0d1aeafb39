// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFeatureSets_h
#define segtreeFeatureSets_h

#include "segtreeIscraStatistics.h"
#include "segtreeStep.h"

namespace itk::segtree
{
/** The pair features that the cascade weighs. In a model file, a set is selected by the presence of its Name as a key
 * of the merger. */
class FeatureSet : public Method
{
public:
  /** Adds the statistics that the features need beyond those of BuildGraph. */
  virtual void
  AddStatistics(Graph & /*graph*/, PipelineState & /*state*/, const Execution & /*execution*/) const
  {}
};

/** The default: features of the integer sums of BuildGraph. */
struct PooledFeatureSet : FeatureSet
{
  static constexpr const char * Name = "pooled_features";

  std::optional<Halo>
  GetHalo(const Recipe &, const Grid &) const override
  {
    return Halo();
  }
};

/** Section 5.1 of the ISCRA paper. */
struct IscraFeatureSet : FeatureSet
{
  static constexpr const char * Name = "paper_features";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  WriteParameters(Json & json, const Recipe & recipe) const override;
  void
  AddStatistics(Graph & graph, PipelineState & state, const Execution & execution) const override;

  IscraRecipe settings;
};

using FeatureStep = Step<FeatureSet, PooledFeatureSet, IscraFeatureSet>;
} // namespace itk::segtree

#endif

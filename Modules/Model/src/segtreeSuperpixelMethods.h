// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSuperpixelMethods_h
#define segtreeSuperpixelMethods_h

#include "segtreeStep.h"

namespace itk::segtree
{
/** Partitions the image into the nodes of the graph, unless the user supplies superpixels or a hierarchy. */
class SuperpixelMethod : public Method
{
public:
  virtual Superpixels
  ComputeSuperpixels(const PipelineState & state, const Execution & execution) const = 0;

  /** As Detector::RefineBoundaries. */
  virtual void
  RefineBoundaries(PipelineState & /*state*/,
                   const Superpixels & /*superpixels*/,
                   const Execution & /*execution*/) const
  {}
};

/** One superpixel for each regional minimum of the boundary map. */
struct WatershedMethod : SuperpixelMethod
{
  static constexpr const char * Name = "watershed";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  std::optional<Halo>
  GetHalo(const Recipe & recipe, const Grid & grid) const override;
  Superpixels
  ComputeSuperpixels(const PipelineState & state, const Execution & execution) const override;
};

/** For thick slices: the watershed of each slice. */
struct SliceWatershedMethod : WatershedMethod
{
  static constexpr const char * Name = "watershed_by_slice";

  Superpixels
  ComputeSuperpixels(const PipelineState & state, const Execution & execution) const override;
};

/** For objects: the watershed of the smoothed map, in which the foreground cannot drain into the background. */
struct ObjectWatershedMethod : SuperpixelMethod
{
  static constexpr const char * Name = "object_watershed";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  Superpixels
  ComputeSuperpixels(const PipelineState & state, const Execution & execution) const override;
};

/** The watershed, after which each face takes the response at the orientation of its arc. */
struct OrientedWatershedMethod : WatershedMethod
{
  static constexpr const char * Name = "oriented_watershed";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  RefineBoundaries(PipelineState & state, const Superpixels & superpixels, const Execution & execution) const override;
};

using SuperpixelStep =
  Step<SuperpixelMethod, WatershedMethod, SliceWatershedMethod, ObjectWatershedMethod, OrientedWatershedMethod>;
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGraphPipeline_h
#define segtreeGraphPipeline_h

#include "itkMacro.h"
#include "segtreePipelineState.h"

namespace itk::segtree
{
/** Runs a recipe's steps from the pixels to the region graph. All filters, training and the block-wise path use it.
 *
 * Call ComputeSuperpixels once, then ComputeGraph for the superpixels or for any regions made from them. */
class GraphPipeline
{
public:
  /** Verifies and normalises `inputs`, which must have passed ResolveBoundaries. `inputs`, `recipe` and options.block
   * must outlive this. */
  GraphPipeline(const Inputs & inputs, const Recipe & recipe, const PipelineOptions & options, Execution execution);
  ITK_DISALLOW_COPY_AND_MOVE(GraphPipeline);
  ~GraphPipeline() = default;

  /** Runs the pixel network, the detector and the superpixel method, each unless the inputs hold its result. */
  std::shared_ptr<const Superpixels>
  ComputeSuperpixels();

  Graph
  ComputeGraph(std::shared_ptr<const Superpixels> superpixels);

private:
  enum class Phase : uint8_t
  {
    Normalization,
    Prediction,
    Detection,
    Superpixels,
    Graph,
    Features
  };

  /** Returns the execution with the progress range of `phase`. */
  Execution
  GetExecution(Phase phase) const;

  /** Returns the labels and names of the classes of m_State.predictions. */
  ClassProbabilities
  PredictPixels();

  Superpixels
  PartitionImage() const;

  const Inputs & m_Inputs;
  const Recipe & m_Recipe;
  /** Null if no step reads the boundary map. */
  const Detector *      m_Detector;
  Execution             m_Execution;
  PipelineState         m_State;
  std::vector<uint32_t> m_Seeds;
};

/** Runs all of a GraphPipeline. */
Graph
ImageToGraph(const Inputs &          inputs,
             const Recipe &          recipe,
             const PipelineOptions & options,
             const Execution &       execution);

/** Returns the sum of the steps' halos, or nullopt if a step needs the whole image. */
std::optional<Halo>
ComputeHalo(const Recipe & recipe, const Grid & grid, bool boundariesGiven);
} // namespace itk::segtree

#endif

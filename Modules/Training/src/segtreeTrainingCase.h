// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTrainingCase_h
#define segtreeTrainingCase_h

#include "segtreeAgglomeration.h"
#include "segtreeCascadeTraining.h"

#include <span>

namespace itk::segtree
{
/** The training state of one image: its current regions, and the label of each edge. */
class TrainingCase
{
public:
  /** The image is divided into `partCount` slabs. Each stage uses a slab either for training or for tuning. */
  TrainingCase(AnnotatedGraph annotated, bool perChannel, size_t partCount);

  Agglomeration &
  GetState()
  {
    return m_State;
  }
  size_t
  GetEdgeCount() const
  {
    return m_State.GetGraph().edges.size();
  }

  /** Returns the fraction of annotators who put the edge's regions together, or NaN if none labels both. */
  float
  GetLabel(size_t edge) const
  {
    return m_Labels[edge];
  }

  /** Returns the edge's contact area divided by the number of labelled pixels, so that a small or sparsely labelled
   * case has the same total weight as any other. */
  double
  GetNormalizedContact(size_t edge) const;

  /** Returns the fourth root of the VOI that a wrong decision on the edge would add. The root increases the weight of
   * small regions, whose errors grow in later stages. */
  float
  ComputeSampleWeight(size_t edge) const;

  /** Returns the remaining fraction of the superpixels' true boundary, or NaN if there was none. */
  double
  GetRecall() const
  {
    return m_Recall;
  }

  size_t
  GetPartIndex(size_t edge) const
  {
    return size_t{ m_State.GetGraph().edges[edge].second } * m_PartCount / m_SuperpixelCount;
  }

  /** The true boundary in the selected parts, and how much a stage removes, relative to the case's initial total. */
  struct BoundaryLoss
  {
    double total{};
    double lost{};
  };
  BoundaryLoss
  MeasureBoundaryLoss(const std::vector<Join> & joins, std::span<const uint8_t> isSelectedPart) const;

  void
  RunStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution);

private:
  double
  GetTrueBoundary(size_t edge) const;
  void
  UpdateLabels();

  std::vector<Annotation> m_Annotations;
  size_t                  m_PartCount;
  size_t                  m_SuperpixelCount;
  Agglomeration           m_State;
  std::vector<float>      m_Labels;
  double                  m_LabeledPixelCount{};
  double                  m_InitialBoundary{};
  double                  m_Recall{};
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetworkPlan_h
#define segtreeNetworkPlan_h

#include "segtreeCaseSurvey.h"

namespace itk::segtree
{
/** The settings with which a pixel network is trained. */
struct NetworkPlan
{
  UNet::Size patchSize{};
  /** Over all phases. */
  size_t stepCount{};
  /** See ComputeLossGradient. */
  float diceWeight{};
  /** Multiplies the learning rates. */
  float rateScale{ 1 };
};

/** Completes `classifier`, which has its classes, with a fingerprint, an atlas and an architecture for `cases`. If
 * `initial` is not null, it supplies those and the weights instead; otherwise there are no weights. */
NetworkPlan
PlanNetwork(const std::vector<CaseSurvey> & cases,
            size_t                          channelCount,
            const PixelNetwork *            initial,
            PixelNetwork &                  classifier);
} // namespace itk::segtree

#endif

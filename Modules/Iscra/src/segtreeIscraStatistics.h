// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeIscraStatistics_h
#define segtreeIscraStatistics_h

#include "segtreeCues.h"
#include "segtreeGraph.h"
#include "segtreePixelClassifier.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** The feature groups of the ISCRA paper that a recipe uses. */
struct IscraRecipe
{
  enum Group : uint8_t
  {
    Color,
    Texture,
    Context,
    Sift,
    Shape,
    Boundary,
    Groups
  };
  std::array<bool, Groups> uses{ true, true, true, true, true, true };
  /** Predicts the geometric context in 2D, unless the user supplies class probability maps. */
  std::optional<PixelClassifier> context;
};

/** Returns the inputs of the geometric context classifier: L*, a* and b*. For a grey image, a* and b* are neutral. */
Planes
GetContextChannels(const Cues & cues);

/** Adds to `graph` the statistics of section 5.1 of the ISCRA paper. `classMaps` hold class probabilities, and
 * `contours` is the UCM hierarchy of the same superpixels. */
void
AddIscraStatistics(Graph &                        graph,
                   const IscraRecipe &            recipe,
                   const Cues &                   cues,
                   const std::vector<ImageView> & classMaps,
                   const Tree &                   contours,
                   const Execution &              execution);
} // namespace itk::segtree

#endif

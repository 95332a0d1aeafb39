// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLab_h
#define segtreeLab_h

#include "segtreeIntensityCurve.h"

namespace itk::segtree
{
/** a* and b* are stored as ChromaZero + ChromaScale times their value. */
constexpr float ChromaZero = 32768;
constexpr float ChromaScale = 300;

/** Converts sRGB to CIE L*a*b* (D65), with the bounds of `window` as black and white. L* ranges from
 * IntensityCurve::Black to White. If set, `gamma` replaces the sRGB transfer function. Pixels outside `mask` are set
 * to 0. Each of `planes` needs Channels::Padding extra values. */
void
ConvertToLab(const ImageView &                 image,
             const Window &                    window,
             std::optional<double>             gamma,
             const Mask &                      mask,
             const std::array<uint16_t *, 3> & planes,
             const Execution &                 execution);
} // namespace itk::segtree

#endif

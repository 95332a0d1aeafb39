// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLabelOutput_h
#define segtreeLabelOutput_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"
#include "segtreeImageView.h"

namespace itk::segtree
{

/** The largest integer up to which TLabel represents every integer. */
template <typename TLabel>
constexpr uint64_t MaximumLabel = ~uint64_t{} >> (64 - std::numeric_limits<TLabel>::digits);

/** A writable pixel array of any arithmetic type. */
struct LabelOutput
{
  template <typename TLabel>
  LabelOutput(TLabel * pixels)
    : data(pixels)
    , type(GetComponentEnum<TLabel>())
    , maximumLabel(MaximumLabel<TLabel>)
  {}

  void *          data;
  IOComponentEnum type;
  uint64_t        maximumLabel;
};

/** Throws if `regionCount` exceeds `maximumLabel`. `destination` names the pixel type or file format in the message. */
void
RequireLabelsFit(size_t regionCount, uint64_t maximumLabel, const std::string & destination);

/** Writes lookupTable[label] for each of `labels`, or the label itself if `lookupTable` is null. Throws if `output`
 * cannot represent `regionCount`. */
void
WriteLabelPixels(const Buffer<uint32_t> & labels,
                 const uint32_t *         lookupTable,
                 size_t                   regionCount,
                 const LabelOutput &      output,
                 const Execution &        execution);

} // namespace itk::segtree

#endif

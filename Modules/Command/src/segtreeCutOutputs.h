// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCutOutputs_h
#define segtreeCutOutputs_h

#include "segtreeCut.h"
#include "segtreeOutputs.h"

namespace itk::segtree
{
/** What the labels of an output denote: regions, unless one of the flags is set. */
struct LabelOptions
{
  bool                    classes{ false };
  bool                    objects{ false };
  std::optional<uint32_t> minimumObjectSize;
};

/** The output files of segment and cut. All but `labels` may be empty. */
struct CutOutputs
{
  Path labels;
  Path contours;
  Path table;
  Path idMap;
  Path merges;
  /** Each foreground class is written to this path with its label appended to the stem. */
  Path probabilities;
  /** The source image, which DICOM SEG output references. */
  Path         source;
  LabelOptions labelOptions;

  std::vector<Path>
  ListPaths() const
  {
    return { labels, contours, table, idMap, merges, probabilities };
  }

  /** Throws unless each format can store its result for `geometry`. Warns if the origin and direction are lost. */
  void
  Verify(const Geometry & geometry, const Cut & cut, const Execution & execution) const;

  /** Writes the regions or objects of `cut`, or the classes, and returns that partition. No output may overwrite
   * one of `inputs`. `image` may be absent. */
  Partition
  Write(const Tree &              tree,
        const Cut &               cut,
        const ImageView &         image,
        const std::vector<Path> & inputs,
        Outputs &                 outputs,
        const Execution &         execution) const;
};

/** Returns, for example, "12 regions", "7 objects" or "2 structures". */
std::string
FormatSummary(const Tree & tree, const Partition & partition, const LabelOptions & options);

/** Adds a file per foreground class: `path` with the label appended. Throws if one is in `reservedPaths`. */
void
WriteClassProbabilities(const Tree &              tree,
                        const Path &              path,
                        const std::vector<Path> & reservedPaths,
                        Outputs &                 outputs,
                        const Execution &         execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeReadOptions_h
#define segtreeReadOptions_h

#include <filesystem>
#include <string>
#include <vector>

namespace itk::segtree
{
using Path = std::filesystem::path;

/** Options that disambiguate files. docs/files.md describes each. */
struct ReadOptions
{
  /** A letter of "tzyxcs" for each stored axis, the slowest first. */
  std::string axes;
  /** Overrides the spacing of the image, x first. */
  std::vector<double> spacing;
  /** Resample a secondary input that is on a different grid than its image. */
  bool resample{};
  /** Pair the pixels of a secondary input with those of its image by index. Excludes `resample`. */
  bool ignoreGeometry{};
  /** If not empty, the names of the only segments to read. */
  std::vector<std::string> segments;
  /** Where segments overlap, the smaller one is kept. */
  bool resolveOverlaps{};
  /** The meaning of several truth files per case: "annotators", "classes", or empty to detect it. */
  std::string truthFiles;

  /** Throws, naming the option, on an invalid value. */
  void
  Verify() const;
};
} // namespace itk::segtree

#endif

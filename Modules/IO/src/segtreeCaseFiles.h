// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCaseFiles_h
#define segtreeCaseFiles_h

#include "segtreeClassCatalog.h"
#include "segtreeImageFile.h"
#include "segtreeModelTraining.h"
#include "segtreeTruths.h"

namespace itk::segtree
{
/** The input paths of one case. `image` or `results` is required; the others may be empty. */
struct CasePaths
{
  std::string       name;
  Path              image;
  std::vector<Path> channels;
  Path              mask;
  Path              boundaries;
  Path              affinities;
  Path              probabilities;
  Path              superpixels;
  Path              seeds;
  /** A tree file or a contour map. */
  Path hierarchy;
  /** Files or directories, for annotators or for classes. */
  std::vector<Path> truths;
  /** The default for truths that do not name their classes. */
  SegmentNames classNames;
  /** Label images to score. */
  std::vector<Path> results;
};

/** The inputs of one case, with their headers read and aligned to one grid. */
struct CaseFiles
{
  CaseFiles() = default;

  /** Opens all inputs but the truths, which OpenCases adds. Throws unless each can be aligned with the image. */
  CaseFiles(const CasePaths & paths, const ReadOptions & options);

  /** Returns every file that is read, including detached data files and slices. */
  std::vector<Path>
  ListFiles() const;

  LabeledCase
  Read(const Execution & execution) const;

  /** Reads only the truths and the mask. */
  Truths
  ReadTruths(std::optional<int64_t> ignore, const Execution & execution) const;

  std::string            name;
  ImageFile              image;
  std::vector<ImageFile> channels;
  ImageFile              mask;
  ImageFile              boundaries;
  ImageFile              affinities;
  ImageFile              probabilities;
  ImageFile              superpixels;
  ImageFile              seeds;
  Path                   hierarchy;
  /** One for each annotator. */
  std::vector<ImageFile> truths;
  std::vector<ImageFile> results;
};

/** Opens cases with their truths. Named classes are added to `catalog`, and are read with its labels. */
std::vector<CaseFiles>
OpenCases(const std::vector<CasePaths> & paths,
          const ReadOptions &            options,
          ClassCatalog &                 catalog,
          const Execution &              execution);
} // namespace itk::segtree

#endif

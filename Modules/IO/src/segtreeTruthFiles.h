// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTruthFiles_h
#define segtreeTruthFiles_h

#include "segtreeImageFile.h"

/** Several truth files of one case are annotators, the masks of classes, or the slices of one volume. */
namespace itk::segtree
{
struct TruthGroup
{
  /** A directory among them is one volume. */
  std::vector<Path> files;
  /** If it is not empty, the files were listed from it. */
  Path     directory;
  Geometry reference;
};

/** Replaces each directory that is not one volume by its files. Throws if there is none. */
TruthGroup
ListTruthFiles(const std::vector<Path> & paths, const Geometry & reference);

/** Whether the files of each case are the masks of classes: binary, not named like annotators, and hardly overlapping.
 * ReadOptions::truthFiles overrides it. */
bool
DetectClassFiles(const std::vector<TruthGroup> & groups, const ReadOptions & options, const Execution & execution);

/** Returns one ImageFile per annotator. */
std::vector<ImageFile>
OpenTruths(const TruthGroup & group, bool areClassFiles, const ReadOptions & options);
} // namespace itk::segtree

#endif

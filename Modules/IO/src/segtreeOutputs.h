// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOutputs_h
#define segtreeOutputs_h

#include "segtreeReadOptions.h"
#include "segtreeStagedFile.h"

#include <list>

namespace itk::segtree
{
/** Throws if an output, or the data file of a detached header, is also an input, another output, or the data file of
 * some other header. Empty paths are skipped. */
void
RequireSeparateFiles(const std::vector<Path> & inputs, const std::vector<Path> & outputs);

/** Throws if a file cannot be created, so that long computations fail early. Empty paths are skipped. */
void
RequireWritable(const std::vector<Path> & outputs);

/** Creates `directory` and its parents, unless it exists. */
void
MakeDirectory(const Path & directory);

/** Staged files that are committed together, once all are written. */
class Outputs
{
public:
  const StagedFile &
  Add(const Path & path)
  {
    return m_Files.emplace_back(path);
  }

  /** On Commit, removes the images that an earlier run left in `directory`: those named `prefix` and a number that are
   * neither among the outputs added so far nor among `inputs`. */
  void
  RemoveStaleImages(const Path & directory, const std::string & prefix, const std::vector<Path> & inputs);

  void
  Commit() const;

private:
  std::list<StagedFile> m_Files;
  std::vector<Path>     m_StaleFiles;
};
} // namespace itk::segtree

#endif

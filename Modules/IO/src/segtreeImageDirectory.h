// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageDirectory_h
#define segtreeImageDirectory_h

#include "segtreeStoredImage.h"

namespace itk::segtree
{
bool
IsHidden(const Path & path);

/** Returns the sorted non-hidden subdirectories, or none if `directory` does not exist. */
std::vector<Path>
ListSubdirectories(const Path & directory);

/** The images in a directory, by case name. A subdirectory that holds images is one entry. Hidden files and files of
 * other kinds are skipped. */
class ImageDirectory
{
public:
  explicit ImageDirectory(Path directory);

  const std::map<std::string, Path> &
  GetEntries() const
  {
    return m_Entries;
  }

  bool
  Contains(const std::string & name) const
  {
    return m_Entries.contains(name);
  }

  /** Throws if there is no such entry. */
  const Path &
  Find(const std::string & name) const;

  /** A tree file takes precedence over an image. */
  Path
  FindHierarchy(const std::string & name) const;

  /** Returns the entries that are files, sorted by case name. */
  std::vector<Path>
  ListFiles() const;

private:
  Path                        m_Directory;
  std::map<std::string, Path> m_Entries;
};

/** Keys two or more `files` by the one number in which their names differ. Otherwise returns an empty map. */
std::map<uint64_t, Path>
SortByNumber(const std::vector<Path> & files);

/** Whether numbered files are the slices of one volume: 2D, and as many as the reference has if there is one. */
bool
AreSlices(const std::vector<Path> & files, const ReadContext & context);
} // namespace itk::segtree

#endif

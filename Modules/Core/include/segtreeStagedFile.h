// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeStagedFile_h
#define segtreeStagedFile_h

#include <filesystem>
#include <string_view>
#include <vector>

namespace itk::segtree
{
/** An output file that is created atomically.
 *
 * It is written under its final name in a hidden directory beside the destination, which also supports formats with
 * separate header and data files. Without Commit, the destructor removes it. It replaces only regular files. */
class StagedFile
{
public:
  explicit StagedFile(const std::filesystem::path & destination);
  ~StagedFile();
  StagedFile(const StagedFile &) = delete;
  StagedFile &
  operator=(const StagedFile &) = delete;

  const std::filesystem::path &
  GetDestination() const
  {
    return m_Destination;
  }

  /** Returns the temporary path to write to. */
  std::filesystem::path
  GetPath() const
  {
    return m_StagingDirectory / m_Destination.filename();
  }

  /** Writes `bytes` as the entire content. */
  void
  Write(std::string_view bytes) const;

  void
  Commit() const
  {
    CommitAll({ this });
  }

  /** Commits `files` and removes `obsolete` under a lock on their directories, so concurrent runs do not interleave. */
  static void
  CommitAll(const std::vector<const StagedFile *> & files, const std::vector<std::filesystem::path> & obsolete = {});

  /** Removes all uncommitted files before the program exits on a signal. Any later use of the class blocks. */
  static void
  AbandonAll();

private:
  std::filesystem::path m_Destination;
  std::filesystem::path m_StagingDirectory;
};

/** Throws, with the cause, unless `path` is a readable, non-empty file. */
void
RequireReadableFile(const std::filesystem::path & path);
} // namespace itk::segtree

#endif

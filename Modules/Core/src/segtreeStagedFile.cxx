// SPDX-License-Identifier: Apache-2.0
#include "segtreeStagedFile.h"

#include "segtreeFormat.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <list>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
std::mutex stagingMutex;

std::set<fs::path> &
GetStagingDirectories()
{
  // Never freed, because a signal may arrive during static destruction.
  static auto & directories = *new std::set<fs::path>;
  return directories;
}

/** Renaming over a link, a FIFO or a device would replace it. */
void
RequireReplaceable(const fs::path & path)
{
  std::error_code       error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::is_directory(status) || !path.has_filename())
  {
    ThrowError("cannot write {}: it is a directory", path.string());
  }
  if (fs::is_symlink(status))
  {
    ThrowError("cannot write {}: it is a symbolic link; specify its target, or remove it", path.string());
  }
  if (fs::is_other(status))
  {
    ThrowError("cannot write {}: it is a FIFO, a socket or a device, and an output must be a regular file",
               path.string());
  }
}

/** An advisory lock. The timeout prevents a deadlock with a parent process that holds it, as flock(1) does. */
class DirectoryLock
{
public:
  explicit DirectoryLock(const fs::path & directory)
    : m_Descriptor(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))
  {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    while (flock(m_Descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           std::chrono::steady_clock::now() < deadline)
    {
      std::this_thread::sleep_for(1ms);
    }
  }
  ~DirectoryLock() { close(m_Descriptor); }
  DirectoryLock(const DirectoryLock &) = delete;
  DirectoryLock &
  operator=(const DirectoryLock &) = delete;

private:
  int m_Descriptor;
};
} // namespace

StagedFile::StagedFile(const fs::path & destination)
  : m_Destination(destination)
  , m_StagingDirectory(destination.parent_path() /
                       Format(".segtree-{:x}{:x}", std::random_device()(), std::random_device()()))
{
  RequireReplaceable(destination);
  std::error_code        error;
  const std::scoped_lock lock(stagingMutex);
  if (!fs::create_directory(m_StagingDirectory, error))
  {
    ThrowError("cannot write {}: {}",
               destination.string(),
               error == std::errc::no_such_file_or_directory ? "its directory does not exist" : error.message());
  }
  GetStagingDirectories().insert(m_StagingDirectory);
}

StagedFile::~StagedFile()
{
  const std::scoped_lock lock(stagingMutex);
  std::error_code        ignored;
  fs::remove_all(m_StagingDirectory, ignored);
  GetStagingDirectories().erase(m_StagingDirectory);
}

void
StagedFile::AbandonAll()
{
  stagingMutex.lock();
  std::error_code ignored;
  for (const fs::path & directory : GetStagingDirectories())
  {
    // Other threads are still writing. Renaming the directory first prevents them from adding files.
    const fs::path renamed = fs::path(directory) += "-abandoned";
    fs::rename(directory, renamed, ignored);
    fs::remove_all(renamed, ignored);
  }
}

void
StagedFile::Write(std::string_view bytes) const
{
  std::ofstream stream(GetPath(), std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream)
  {
    ThrowError("cannot write {}: {}", m_Destination.string(), std::generic_category().message(errno));
  }
}

void
StagedFile::CommitAll(const std::vector<const StagedFile *> & files, const std::vector<fs::path> & obsolete)
{
  std::vector<std::pair<fs::path, fs::path>> renames;
  std::set<fs::path>                         directories;
  for (const StagedFile * const file : files)
  {
    // The main file is renamed last, because it may be a header that refers to the others.
    for (const fs::path & path : fs::directory_iterator(file->m_StagingDirectory))
    {
      if (path != file->GetPath())
      {
        renames.emplace_back(path, file->m_Destination.parent_path() / path.filename());
      }
    }
    renames.emplace_back(file->GetPath(), file->m_Destination);
    directories.insert(fs::canonical(file->m_StagingDirectory).parent_path());
  }
  // All processes lock in the same order.
  const std::list<DirectoryLock> directoryLocks(directories.begin(), directories.end());
  const std::scoped_lock         lock(stagingMutex);
  for (const auto & [source, destination] : renames)
  {
    RequireReplaceable(destination);
  }
  for (const auto & [source, destination] : renames)
  {
    std::error_code error;
    fs::rename(source, destination, error);
    if (error)
    {
      ThrowError("cannot write {}: {}", destination.string(), error.message());
    }
  }
  for (const fs::path & path : obsolete)
  {
    fs::remove(path);
  }
}

void
RequireReadableFile(const fs::path & path)
{
  std::error_code error;
  const auto      byteCount = fs::file_size(path, error);
  if (error)
  {
    ThrowError("cannot read {}: {}", path.string(), error.message());
  }
  if (byteCount == 0 || !std::ifstream(path))
  {
    ThrowError("cannot read {}: {}", path.string(), byteCount == 0 ? "the file is empty" : "permission denied");
  }
}
} // namespace itk::segtree

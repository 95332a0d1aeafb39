// SPDX-License-Identifier: Apache-2.0
#include "segtreeImageDirectory.h"

#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeImageFile.h"
#include "segtreeImageFormats.h"

#include <algorithm>
#include <charconv>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
bool
IsImageFile(const Path & path)
{
  return !IsHidden(path) && FindFormat(path) != nullptr;
}

bool
IsImageEntry(const Path & path)
{
  if (!fs::is_directory(path))
  {
    return IsImageFile(path);
  }
  return !IsHidden(path) && (std::any_of(fs::directory_iterator(path), {}, IsImageFile) || IsDicomDirectory(path));
}

/** Ranks entries with one case name: an image file, then an HDF5 file (possibly its tree), then a directory. */
int
GetPrecedence(const Path & path)
{
  return fs::is_directory(path) ? 0 : 2 - static_cast<int>(HasCodec(path, Codec::Hdf5));
}
} // namespace

bool
IsHidden(const Path & path)
{
  return path.filename().string().starts_with('.');
}

std::vector<Path>
ListSubdirectories(const Path & directory)
{
  std::vector<Path> directories;
  if (fs::is_directory(directory))
  {
    std::copy_if(fs::directory_iterator(directory), {}, std::back_inserter(directories), [](const Path & path) {
      return fs::is_directory(path) && !IsHidden(path);
    });
  }
  std::ranges::sort(directories);
  return directories;
}

ImageDirectory::ImageDirectory(Path directory)
  : m_Directory(std::move(directory))
{
  if (!fs::is_directory(m_Directory))
  {
    ThrowError("{} is not a directory", m_Directory.string());
  }
  for (const Path & path : fs::directory_iterator(m_Directory))
  {
    if (!IsImageEntry(path))
    {
      continue;
    }
    const auto [entry, isNew] = m_Entries.try_emplace(GetCaseName(path), path);
    if (!isNew && GetPrecedence(path) == GetPrecedence(entry->second))
    {
      ThrowError("{} and {} are both the case {}", entry->second.string(), path.string(), entry->first);
    }
    if (!isNew && GetPrecedence(path) > GetPrecedence(entry->second))
    {
      entry->second = path;
    }
  }
}

const Path &
ImageDirectory::Find(const std::string & name) const
{
  const auto found = m_Entries.find(name);
  if (found == m_Entries.end())
  {
    ThrowError("{} has no image for the case {}", m_Directory.string(), name);
  }
  return found->second;
}

Path
ImageDirectory::FindHierarchy(const std::string & name) const
{
  const Path tree = m_Directory / (name + ".h5");
  return fs::exists(tree) ? tree : Find(name);
}

std::vector<Path>
ImageDirectory::ListFiles() const
{
  std::vector<Path> files;
  for (const auto & [name, path] : m_Entries)
  {
    if (!fs::is_directory(path))
    {
      files.push_back(path);
    }
  }
  return files;
}

std::map<uint64_t, Path>
SortByNumber(const std::vector<Path> & files)
{
  if (files.size() < 2)
  {
    return {};
  }
  // The number starts where the first two names differ, or at the digits just before that.
  const std::string first = files[0].filename().string();
  const std::string second = files[1].filename().string();
  std::string       prefix(first.begin(), std::ranges::mismatch(first, second).in1);
  prefix.erase(prefix.find_last_not_of("0123456789") + 1);
  const std::string suffix = first.substr(std::min(first.find_first_not_of("0123456789", prefix.size()), first.size()));

  std::map<uint64_t, Path> sorted;
  for (const Path & file : files)
  {
    const std::string name = file.filename().string();
    uint64_t          number = 0;
    const auto [end, error] =
      std::from_chars(name.data() + std::min(prefix.size(), name.size()), name.data() + name.size(), number);
    if (!name.starts_with(prefix) || error != std::errc() || end != suffix || !sorted.emplace(number, file).second)
    {
      return {};
    }
  }
  return sorted;
}

bool
AreSlices(const std::vector<Path> & files, const ReadContext & context)
{
  return (context.reference == nullptr || context.reference->size[2] == files.size()) && !SortByNumber(files).empty() &&
         ImageFile(files.front(), { context.role, {} }).GetGeometry().size[2] == 1;
}
} // namespace itk::segtree

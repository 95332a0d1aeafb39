// SPDX-License-Identifier: Apache-2.0
#include "segtreeOutputs.h"

#include "segtreeFormat.h"
#include "segtreeImageFormats.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
Path
ResolvePath(const Path & path)
{
  return path.empty() ? path : fs::weakly_canonical(fs::absolute(path));
}
} // namespace

void
RequireSeparateFiles(const std::vector<Path> & inputs, const std::vector<Path> & outputs)
{
  const std::set<Path> inputPaths(std::from_range, inputs | std::views::transform(ResolvePath));
  std::set<Path>       outputPaths;
  for (const Path & output : outputs)
  {
    const Path dataFile = GetDataFilePath(output);
    for (const Path & file : { output, dataFile })
    {
      const std::string subject = file == output ? "it" : "its data file " + file.string();
      if (!file.empty() && inputPaths.contains(ResolvePath(file)))
      {
        ThrowError("cannot write {}: {} is an input", output.string(), subject);
      }
      if (!file.empty() && !outputPaths.insert(ResolvePath(file)).second)
      {
        ThrowError("cannot write {}: two outputs have this name", output.string());
      }
    }
    if (!dataFile.empty() && fs::exists(dataFile) && !fs::exists(output))
    {
      ThrowError("cannot write {}: its data file {} exists, and may belong to another header",
                 output.string(),
                 dataFile.string());
    }
  }
}

void
RequireWritable(const std::vector<Path> & outputs)
{
  for (const Path & output : outputs)
  {
    if (!output.empty())
    {
      const StagedFile probe(output);
    }
  }
}

void
MakeDirectory(const Path & directory)
{
  std::error_code error;
  fs::create_directories(directory, error);
  if (error)
  {
    ThrowError("cannot make the directory {}: {}", directory.string(), error.message());
  }
}

void
Outputs::RemoveStaleImages(const Path & directory, const std::string & prefix, const std::vector<Path> & inputs)
{
  std::set<Path> outputPaths;
  for (const StagedFile & file : m_Files)
  {
    outputPaths.insert(ResolvePath(file.GetDestination()));
  }
  for (const Path & path : fs::directory_iterator(directory))
  {
    const std::string name = GetCaseName(path);
    const Path        resolved = ResolvePath(path);
    const bool        isNumbered = name.size() > prefix.size() && name.starts_with(prefix) &&
                                   name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
    if (isNumbered && FindFormat(path) != nullptr && fs::is_regular_file(path) && !outputPaths.contains(resolved) &&
        !std::ranges::contains(inputs, resolved, ResolvePath))
    {
      m_StaleFiles.push_back(path);
      if (const Path dataFile = GetDataFilePath(path); !dataFile.empty())
      {
        m_StaleFiles.push_back(dataFile);
      }
    }
  }
}

void
Outputs::Commit() const
{
  std::vector<const StagedFile *> files;
  std::ranges::transform(m_Files, std::back_inserter(files), [](const StagedFile & file) { return &file; });
  StagedFile::CommitAll(files, m_StaleFiles);
}
} // namespace itk::segtree

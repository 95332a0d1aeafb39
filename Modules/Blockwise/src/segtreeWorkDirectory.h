// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeWorkDirectory_h
#define segtreeWorkDirectory_h

#include "segtreeBuffer.h"
#include "segtreeFormat.h"
#include "segtreeStagedFile.h"

#include <fstream>

namespace itk::segtree
{
/** The directory through which the steps of a job exchange arrays, as raw bytes. All workers must share it. */
class WorkDirectory
{
public:
  /** The block index of volume-wide arrays. */
  static constexpr size_t Volume = SIZE_MAX;

  explicit WorkDirectory(std::filesystem::path directory)
    : m_Directory(std::move(directory))
  {}

  template <typename TVector>
  void
  Write(const std::string & name, size_t block, const TVector & values) const
  {
    static_assert(std::is_trivially_copyable_v<typename TVector::value_type>);
    std::filesystem::create_directories(GetFilePath(name, block).parent_path());
    const StagedFile file(GetFilePath(name, block));
    file.Write({ reinterpret_cast<const char *>(values.data()), values.size() * sizeof(values[0]) });
    file.Commit();
  }

  template <typename T>
  Buffer<T>
  Read(const std::string & name, size_t block) const
  {
    const std::filesystem::path path = GetFilePath(name, block);
    std::ifstream               stream(path, std::ios::binary | std::ios::ate);
    Buffer<T>                   values(stream ? static_cast<size_t>(stream.tellg()) / sizeof(T) : 0);
    if (!stream.seekg(0).read(reinterpret_cast<char *>(values.data()),
                              static_cast<std::streamsize>(values.size() * sizeof(T))))
    {
      ThrowError("cannot read {}, the output of an earlier step; all workers must share its directory", path.string());
    }
    return values;
  }

private:
  std::filesystem::path
  GetFilePath(const std::string & name, size_t block) const
  {
    return m_Directory / (block == Volume ? "volume" : Format("{}", block)) / name;
  }

  std::filesystem::path m_Directory;
};
} // namespace itk::segtree

#endif

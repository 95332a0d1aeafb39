// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCheckpoint_h
#define segtreeCheckpoint_h

#include "segtreeUNetOptimizer.h"

#include <filesystem>
#include <map>

namespace itk::segtree
{
/** The saved states of the phases of a training run. Its file is temporary, and only for the build that wrote it. */
class Checkpoint
{
public:
  using State = UNetOptimizer::State;

  /** An empty `path` saves nothing. If `resumes` is set and the file exists, reads it. */
  Checkpoint(std::filesystem::path path, bool resumes);

  /** Returns null if the phase `key`, a hash of its data and settings, was not saved. Throws if the file has states,
   * but not that of the first phase. */
  const State *
  Find(uint64_t key);

  /** Replaces the file atomically. */
  void
  Save(uint64_t key, State state);

private:
  std::filesystem::path     m_Path;
  std::map<uint64_t, State> m_States;
  bool                      m_IsFirstPhase{ true };
};

/** Returns a hash of `seed` and the bytes of `count` values. */
template <typename T>
uint64_t
HashValues(uint64_t seed, const T * values, size_t count)
{
  const std::string_view bytes(reinterpret_cast<const char *>(values), count * sizeof(T));
  return Random(seed).Next() ^ std::hash<std::string_view>()(bytes);
}
} // namespace itk::segtree

#endif

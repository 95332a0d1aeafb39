// SPDX-License-Identifier: Apache-2.0
#include "segtreeCheckpoint.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeStagedFile.h"
#include <cstring>
#include <fstream>
#include <sstream>

namespace itk::segtree
{
// The file is a hash of the rest, followed by a key, a count and that many floats for each array of each state.

Checkpoint::Checkpoint(std::filesystem::path path, bool resumes)
  : m_Path(std::move(path))
{
  if (!resumes || !std::filesystem::exists(m_Path))
  {
    return;
  }
  RequireReadableFile(m_Path);
  const std::string file = (std::ostringstream() << std::ifstream(m_Path, std::ios::binary).rdbuf()).str();
  std::string_view  rest = file;
  const auto        require = [this](bool condition) {
    if (!condition)
    {
      ThrowError(
        "the checkpoint {} is damaged; train without {} to start again", m_Path.string(), GetParameterName("resume"));
    }
  };
  const auto readInteger = [&] {
    uint64_t value = 0;
    require(rest.size() >= sizeof(value));
    std::memcpy(&value, rest.data(), sizeof(value));
    rest.remove_prefix(sizeof(value));
    return value;
  };
  const uint64_t hash = readInteger();
  require(hash == HashValues(0, rest.data(), rest.size()));
  while (!rest.empty())
  {
    State &        state = m_States[readInteger()];
    const uint64_t count = readInteger();
    require(count <= rest.size() / sizeof(float));
    rest.remove_prefix(rest.copy(reinterpret_cast<char *>(state.emplace_back(count).data()), count * sizeof(float)));
  }
}

auto
Checkpoint::Find(uint64_t key) -> const State *
{
  const auto found = m_States.find(key);
  if (std::exchange(m_IsFirstPhase, false) && !m_States.empty() && found == m_States.end())
  {
    ThrowError("the checkpoint {} is from a run with other data or options; repeat those, or train without {}",
               m_Path.string(),
               GetParameterName("resume"));
  }
  return found != m_States.end() ? &found->second : nullptr;
}

void
Checkpoint::Save(uint64_t key, State state)
{
  if (m_Path.empty())
  {
    return;
  }
  m_States[key] = std::move(state);
  std::string bytes(sizeof(uint64_t), 0);
  for (const auto & [phaseKey, arrays] : m_States)
  {
    for (const std::vector<float> & values : arrays)
    {
      const std::array<uint64_t, 2> header{ phaseKey, values.size() };
      bytes.append(reinterpret_cast<const char *>(header.data()), sizeof(header));
      bytes.append(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(float));
    }
  }
  const uint64_t hash = HashValues(0, bytes.data() + sizeof(uint64_t), bytes.size() - sizeof(uint64_t));
  std::memcpy(bytes.data(), &hash, sizeof(hash));
  const StagedFile file(m_Path);
  file.Write(bytes);
  file.Commit();
}
} // namespace itk::segtree

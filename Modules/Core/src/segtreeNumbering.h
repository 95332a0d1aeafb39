// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNumbering_h
#define segtreeNumbering_h

#include <cstddef>
#include <cstdint>
#include <vector>

namespace itk::segtree
{
/** Assigns consecutive numbers from 0 to 64-bit ids, in the order of insertion. */
class Numbering
{
public:
  uint32_t
  GetOrInsert(uint64_t id)
  {
    uint32_t & slot = FindSlot(id);
    if (slot != EmptySlot)
    {
      return slot;
    }
    const uint32_t number = slot = static_cast<uint32_t>(m_Ids.size());
    m_Ids.push_back(id);
    if (2 * m_Ids.size() > m_Slots.size())
    {
      Rehash();
    }
    return number;
  }

  const std::vector<uint64_t> &
  GetIds() const
  {
    return m_Ids;
  }

private:
  static constexpr uint32_t EmptySlot = UINT32_MAX;

  /** Open addressing. Ids that differ only in their lowest four bits have adjacent slots, which share a cache line. */
  uint32_t &
  FindSlot(uint64_t id)
  {
    for (size_t slot = ((id >> 4) * 0x9e3779b97f4a7c15 >> m_Shift) + (id & 15);; slot += 17)
    {
      if (uint32_t & number = m_Slots[slot & (m_Slots.size() - 1)]; number == EmptySlot || m_Ids[number] == id)
      {
        return number;
      }
    }
  }

  void
  Rehash()
  {
    m_Slots.assign(4 * m_Slots.size(), EmptySlot);
    m_Shift -= 2;
    for (uint32_t number = 0; number < m_Ids.size(); ++number)
    {
      FindSlot(m_Ids[number]) = number;
    }
  }

  std::vector<uint64_t> m_Ids;
  std::vector<uint32_t> m_Slots = std::vector<uint32_t>(256, EmptySlot);
  unsigned int          m_Shift{ 64 - 8 };
};
} // namespace itk::segtree

#endif

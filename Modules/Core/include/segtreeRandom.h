// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRandom_h
#define segtreeRandom_h

#include <cstdint>
#include <utility>
#include <vector>

namespace itk::segtree
{
/** SplitMix64 (Steele, Lea and Flood, 2014). Unlike the standard distributions, it is identical on all platforms. */
class Random
{
public:
  explicit Random(uint64_t seed)
    : m_State(seed)
  {}

  uint64_t
  Next()
  {
    uint64_t value = m_State += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
  }

  /** Returns an integer in [0, bound). `bound` must not exceed 2^32. */
  uint64_t
  DrawInteger(uint64_t bound)
  {
    return (Next() >> 32) * bound >> 32;
  }

  /** Returns a value in [0, 1). */
  double
  DrawUniform()
  {
    return static_cast<double>(Next() >> 11) * 0x1p-53;
  }

  template <typename T>
  void
  Shuffle(std::vector<T> & values)
  {
    for (auto count = values.size(); count > 1; --count)
    {
      std::swap(values[count - 1], values[DrawInteger(count)]);
    }
  }

private:
  uint64_t m_State;
};
} // namespace itk::segtree

#endif

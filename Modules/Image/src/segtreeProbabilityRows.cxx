// SPDX-License-Identifier: Apache-2.0
#include "segtreeProbabilityRows.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace itk::segtree
{
namespace
{
/** Selects the most probable classes for a sparse row, by insertion sort. Ties go to the lower class index. */
class TopClasses
{
public:
  /** A lower probability is rounded to 0. */
  static constexpr float MinimumProbability = 0.5F / UINT16_MAX;

  explicit TopClasses(size_t capacity)
    : m_Capacity(capacity)
  {}

  /** Ignores NaN. */
  void
  Insert(uint32_t classIndex, float probability)
  {
    if (probability >= m_Threshold)
    {
      const ProbabilityRows::Entry entry{ classIndex, std::min(probability, 1.0F) };
      size_t                       index = m_Count;
      for (; index > 0 && Precedes(entry, m_Entries[index - 1]); --index)
      {
        m_Entries[index] = m_Entries[index - 1];
      }
      m_Entries[index] = entry;
      m_Count = std::min(m_Count + 1, m_Capacity);
      m_Threshold = m_Count == m_Capacity ? m_Entries[m_Count - 1].probability : m_Threshold;
    }
  }

  void
  StoreNormalized(ProbabilityRows & rows, size_t row)
  {
    if (m_Count == 0)
    {
      Insert(0, 1);
    }
    float total = 0;
    for (const auto & entry : std::span(m_Entries.data(), m_Count))
    {
      total += entry.probability;
    }
    for (auto & entry : std::span(m_Entries.data(), m_Count))
    {
      entry.probability /= total;
    }
    rows.SetEntries(row, m_Entries.data(), m_Count);
  }

private:
  static bool
  Precedes(const ProbabilityRows::Entry & first, const ProbabilityRows::Entry & second)
  {
    return first.probability > second.probability ||
           (first.probability == second.probability && first.classIndex < second.classIndex);
  }

  size_t m_Capacity;
  size_t m_Count{};
  float  m_Threshold{ MinimumProbability };
  /** The extra element receives the entry that an insertion evicts. */
  std::array<ProbabilityRows::Entry, ProbabilityRows::MaximumKeptCount + 1> m_Entries;
};
} // namespace

ProbabilityRows::ProbabilityRows(size_t rowCount, size_t classCount, size_t keptCount)
  : m_ClassCount(classCount)
{
  if (keptCount == 0 || keptCount >= classCount)
  {
    m_Dense = { rowCount, classCount };
    return;
  }
  if (classCount > MaximumSparseClassCount || keptCount > MaximumKeptCount)
  {
    ThrowError("sparse class probabilities keep at most {} of at most {} classes; got {} of {}",
               MaximumKeptCount,
               MaximumSparseClassCount,
               keptCount,
               classCount);
  }
  m_Indices = { rowCount, keptCount };
  m_Quantized = { rowCount, keptCount };
}

float
ProbabilityRows::GetProbability(size_t row, size_t classIndex) const
{
  if (!IsSparse())
  {
    return m_Dense[row][classIndex];
  }
  float result = 0;
  ForEachEntry(row, [&](uint32_t index, float probability) { result = index == classIndex ? probability : result; });
  return result;
}

auto
ProbabilityRows::GetMostProbable(size_t row) const -> Entry
{
  if (IsSparse())
  {
    return { m_Indices[row][0], static_cast<float>(m_Quantized[row][0]) / UnitProbability };
  }
  const float * const maximum = std::max_element(m_Dense[row], m_Dense[row + 1]);
  return { static_cast<uint32_t>(maximum - m_Dense[row]), *maximum };
}

void
ProbabilityRows::SetRow(size_t row, const float * probabilities)
{
  if (!IsSparse())
  {
    m_Dense.Set(row, probabilities);
    return;
  }
  TopClasses top(GetKeptCount());
  for (uint32_t index = 0; index < m_ClassCount; ++index)
  {
    top.Insert(index, probabilities[index]);
  }
  top.StoreNormalized(*this, row);
}

void
ProbabilityRows::SetEntries(size_t row, const Entry * entries, size_t entryCount)
{
  if (!IsSparse())
  {
    std::fill(m_Dense[row], m_Dense[row + 1], 0.0F);
    for (const auto [classIndex, probability] : std::span(entries, entryCount))
    {
      m_Dense[row][classIndex] = probability;
    }
    return;
  }
  uint8_t * const  indices = m_Indices[row];
  uint16_t * const quantized = m_Quantized[row];
  for (size_t column = 0, width = GetKeptCount(); column < width; ++column)
  {
    const float probability = column < entryCount ? entries[column].probability : 0;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is not negative, and std::lround is a library call
    quantized[column] = static_cast<uint16_t>(probability * UnitProbability + 0.5F);
    indices[column] = quantized[column] != 0 ? entries[column].classIndex : 0;
  }
}

void
ProbabilityRows::SetSingleClass(size_t row, size_t classIndex)
{
  const Entry entry{ static_cast<uint32_t>(classIndex), 1 };
  SetEntries(row, &entry, 1);
}

void
ProbabilityRows::CopyRow(size_t row, const ProbabilityRows & source, size_t sourceRow)
{
  m_Dense.Set(row, source.m_Dense[sourceRow]);
  m_Indices.Set(row, source.m_Indices[sourceRow]);
  m_Quantized.Set(row, source.m_Quantized[sourceRow]);
}

void
ProbabilityRows::SetWeightedSum(size_t                  row,
                                const ProbabilityRows & source,
                                const size_t *          sourceRows,
                                const float *           weights,
                                size_t                  termCount)
{
  if (!IsSparse())
  {
    for (size_t index = 0; index < m_ClassCount; ++index)
    {
      float sum = 0;
      for (size_t term = 0; term < termCount; ++term)
      {
        sum += weights[term] * source.m_Dense[sourceRows[term]][index];
      }
      m_Dense[row][index] = std::min(sum, 1.0F);
    }
    return;
  }
  // Each call restores the zeros, so that it touches only the classes of its terms.
  thread_local std::array<float, MaximumSparseClassCount> threadSums{};
  float * const                                           sums = threadSums.data();
  // The classes with a nonzero sum. The extra element receives writes that are not counted.
  std::array<uint8_t, MaximumSparseClassCount + 1> classIndices;
  size_t                                           count = 0;
  for (size_t term = 0, width = GetKeptCount(); term < termCount; ++term)
  {
    const uint8_t * const  indices = source.m_Indices[sourceRows[term]];
    const uint16_t * const quantized = source.m_Quantized[sourceRows[term]];
    for (size_t column = 0; column < width && quantized[column] != 0 && weights[term] > 0; ++column)
    {
      const uint8_t index = classIndices[count] = indices[column];
      count += sums[index] == 0 ? 1 : 0;
      sums[index] += weights[term] * static_cast<float>(quantized[column]);
    }
  }
  TopClasses top(GetKeptCount());
  for (const uint8_t index : std::span(classIndices.data(), count))
  {
    top.Insert(index, std::exchange(sums[index], 0.0F) / UnitProbability);
  }
  top.StoreNormalized(*this, row);
}

void
ProbabilityRows::RemoveClass(size_t row, size_t classIndex)
{
  if (GetProbability(row, classIndex) == 0)
  {
    return;
  }
  if (IsSparse())
  {
    TopClasses top(GetKeptCount());
    ForEachEntry(row,
                 [&](uint32_t index, float probability) { top.Insert(index, index == classIndex ? 0 : probability); });
    top.StoreNormalized(*this, row);
    return;
  }
  m_Dense[row][classIndex] = 0;
  if (const float total = std::accumulate(m_Dense[row], m_Dense[row + 1], 0.0F); total > 0)
  {
    std::transform(m_Dense[row], m_Dense[row + 1], m_Dense[row], [total](float value) { return value / total; });
    return;
  }
  SetSingleClass(row, 0);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBuffer_h
#define segtreeBuffer_h

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

namespace itk::segtree
{
void *
AllocateBytes(size_t byteCount);
void
FreeBytes(void * memory, size_t byteCount) noexcept;

/** Requests huge pages for an array from another allocator. Call it before the first write. */
void
PreferHugePages(void * memory, size_t byteCount) noexcept;

/** Returns the physical pages of the byte range [begin, end) to the system. The addresses stay valid. */
void
ReleaseBytes(void * memory, size_t begin, size_t end) noexcept;

/** Leaves new elements uninitialised, so that the page faults of a large array occur in the threads that fill it. */
template <typename T>
struct BufferAllocator
{
  using value_type = T;

  BufferAllocator() = default;
  template <typename U>
  BufferAllocator(const BufferAllocator<U> &) noexcept
  {}

  // NOLINTBEGIN(readability-identifier-naming): the standard library's names
  T *
  allocate(size_t count)
  {
    return static_cast<T *>(AllocateBytes(count * sizeof(T)));
  }
  void
  deallocate(T * memory, size_t count) noexcept
  {
    FreeBytes(memory, count * sizeof(T));
  }
  template <typename U>
  void
  construct(U * element) noexcept
  {
    ::new (static_cast<void *>(element)) U;
  }
  // NOLINTEND(readability-identifier-naming)

  bool
  operator==(const BufferAllocator &) const
  {
    return true;
  }
  bool
  operator!=(const BufferAllocator &) const
  {
    return false;
  }
};

/** A flat array. Buffer(n) and resize(n) do not initialise; Buffer(n, value) does. */
template <typename T>
using Buffer = std::vector<T, BufferAllocator<T>>;

/** Shrinks `buffer` to `size` elements without reallocating, and releases the remaining pages. */
template <typename T>
void
Truncate(Buffer<T> & buffer, size_t size)
{
  ReleaseBytes(buffer.data(), size * sizeof(T), buffer.size() * sizeof(T));
  buffer.resize(size);
}

/** A row-major matrix. */
template <typename T>
class Table
{
public:
  Table() = default;

  /** The rows are not initialised. */
  Table(size_t rowCount, size_t width)
    : m_Width(width)
    , m_Values(rowCount * width)
  {}

  size_t
  GetWidth() const
  {
    return m_Width;
  }
  T *
  operator[](size_t row)
  {
    return m_Values.data() + row * m_Width;
  }
  const T *
  operator[](size_t row) const
  {
    return m_Values.data() + row * m_Width;
  }
  void
  Resize(size_t rowCount)
  {
    m_Values.resize(rowCount * m_Width);
  }
  void
  Truncate(size_t rowCount)
  {
    segtree::Truncate(m_Values, rowCount * m_Width);
  }

  bool
  operator==(const Table & other) const
  {
    return m_Width == other.m_Width && m_Values == other.m_Values;
  }

  /** Copies GetWidth() values to `row`. Rows are short, so a loop is faster than memcpy. */
  void
  Set(size_t row, const T * values)
  {
    T * const target = (*this)[row];
    for (size_t column = 0, width = m_Width; column < width; ++column)
    {
      target[column] = values[column];
    }
  }

  /** Adds GetWidth() values to `row`. */
  void
  Add(size_t row, const T * values)
  {
    T * const target = (*this)[row];
    for (size_t column = 0, width = m_Width; column < width; ++column)
    {
      target[column] += values[column];
    }
  }

private:
  size_t    m_Width{};
  Buffer<T> m_Values;
};
} // namespace itk::segtree

/** Explicitly instantiates the members of Buffer<T> that loop over its elements when they are not optimised. The Python
 * wrappers are compiled without optimisation, and call the library's instances instead. */
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define SEGTREE_INSTANTIATE_BUFFER(specifier, T)                                      \
  specifier std::vector<T, itk::segtree::BufferAllocator<T>>::vector(const vector &); \
  specifier std::vector<T, itk::segtree::BufferAllocator<T>>::~vector()
// NOLINTEND(bugprone-macro-parentheses)

SEGTREE_INSTANTIATE_BUFFER(extern template, uint8_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, int16_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, uint16_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, uint32_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, int64_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, uint64_t);
SEGTREE_INSTANTIATE_BUFFER(extern template, float);

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeBuffer.h"

#ifdef __linux__
#  include <sys/mman.h>
#endif

namespace itk::segtree
{
namespace
{
constexpr std::align_val_t CacheLineAlignment{ 64 };

#ifdef __linux__
// Large arrays use mmap: huge pages make the first access several times cheaper, and munmap frees memory at once.
constexpr size_t HugePageBytes = size_t{ 2 } << 20;

/** Linux aligns a mapping whose size is a multiple of the huge page size; any other gets small pages at its ends. */
size_t
RoundUpToHugePages(size_t byteCount)
{
  return (byteCount + HugePageBytes - 1) / HugePageBytes * HugePageBytes;
}

/** Calls madvise on the huge pages inside [firstByte, endByte). Partial pages may be shared with another array. */
void
AdviseHugePages(void * memory, size_t firstByte, size_t endByte, int advice)
{
  const size_t misalignment = reinterpret_cast<uintptr_t>(memory) % HugePageBytes;
  const size_t begin = RoundUpToHugePages(misalignment + firstByte);
  if (const size_t end = (misalignment + endByte) / HugePageBytes * HugePageBytes; begin < end)
  {
    madvise(static_cast<char *>(memory) + (begin - misalignment), end - begin, advice);
  }
}
#endif
} // namespace

void *
AllocateBytes(size_t byteCount)
{
#ifdef __linux__
  if (byteCount >= HugePageBytes)
  {
    byteCount = RoundUpToHugePages(byteCount);
    void * const memory = mmap(nullptr, byteCount, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
    {
      throw std::bad_alloc();
    }
    madvise(memory, byteCount, MADV_HUGEPAGE);
    return memory;
  }
#endif
  return ::operator new(byteCount, CacheLineAlignment);
}

void
FreeBytes(void * memory, [[maybe_unused]] size_t byteCount) noexcept
{
#ifdef __linux__
  if (byteCount >= HugePageBytes)
  {
    munmap(memory, RoundUpToHugePages(byteCount));
    return;
  }
#endif
  ::operator delete(memory, CacheLineAlignment);
}

void
PreferHugePages([[maybe_unused]] void * memory, [[maybe_unused]] size_t byteCount) noexcept
{
#ifdef __linux__
  AdviseHugePages(memory, 0, byteCount, MADV_HUGEPAGE);
#endif
}

void
ReleaseBytes([[maybe_unused]] void * memory, [[maybe_unused]] size_t begin, [[maybe_unused]] size_t end) noexcept
{
#ifdef __linux__
  AdviseHugePages(memory, begin, end, MADV_DONTNEED);
#endif
}
} // namespace itk::segtree

SEGTREE_INSTANTIATE_BUFFER(template, uint8_t);
SEGTREE_INSTANTIATE_BUFFER(template, int16_t);
SEGTREE_INSTANTIATE_BUFFER(template, uint16_t);
SEGTREE_INSTANTIATE_BUFFER(template, uint32_t);
SEGTREE_INSTANTIATE_BUFFER(template, int64_t);
SEGTREE_INSTANTIATE_BUFFER(template, uint64_t);
SEGTREE_INSTANTIATE_BUFFER(template, float);

// SPDX-License-Identifier: Apache-2.0
#include "segtreeGlobalHeaps.h"

#include "segtreeBuffer.h"
#include "segtreeFormat.h"

#include <fstream>

namespace itk::segtree
{
namespace
{
constexpr std::string_view HeapSignature = "GCOL\x01";
/** The header size of a heap and of each object in it. Bytes 8 to 15 hold a little-endian size. */
constexpr size_t HeaderBytes = 16;

uint64_t
DecodeSize(std::string_view header, size_t sizeBytes)
{
  uint64_t size = 0;
  for (size_t byte = std::min<size_t>(sizeBytes, 8); byte-- > 0;)
  {
    size = size << 8 | static_cast<uint8_t>(header[8 + byte]);
  }
  return size;
}

/** Returns whether each object has a nonzero length and ends within `heap`. */
bool
IsValidHeap(std::string_view heap, size_t sizeBytes)
{
  for (size_t step = HeaderBytes; heap.size() >= step + HeaderBytes;)
  {
    heap.remove_prefix(step);
    const uint64_t size = DecodeSize(heap, sizeBytes);
    const bool     isFreeSpace = heap[0] == 0 && heap[1] == 0;
    step = isFreeSpace ? size : HeaderBytes + (size + 7) / 8 * 8;
    if (step == 0 || std::max(step, size) > heap.size())
    {
      return false;
    }
  }
  return true;
}
} // namespace

void
VerifyGlobalHeaps(const H5::H5File & file)
{
  size_t addressBytes = 0;
  size_t sizeBytes = 0;
  file.getCreatePlist().getSizes(addressBytes, sizeBytes);

  // HDF5 does not expose the heap addresses, so the entire file is searched for the signature.
  Buffer<char>  bytes(file.getFileSize());
  std::ifstream stream(file.getFileName(), std::ios::binary);
  stream.read(bytes.data(), std::ssize(bytes));
  const std::string_view contents(bytes.data(), stream.gcount());
  for (size_t offset = 0; (offset = contents.find(HeapSignature, offset)) != std::string_view::npos; ++offset)
  {
    if (const std::string_view rest = contents.substr(offset);
        rest.size() >= HeaderBytes && DecodeSize(rest, sizeBytes) <= rest.size() &&
        !IsValidHeap(rest.substr(0, DecodeSize(rest, sizeBytes)), sizeBytes))
    {
      ThrowError("corrupt HDF5 global heap at byte {}", offset);
    }
  }
}
} // namespace itk::segtree

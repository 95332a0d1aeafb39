// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRawValues_h
#define segtreeRawValues_h

#include "segtreeImageView.h"
#include "segtreeReadOptions.h"

/** Arrays of numbers, as bytes in files and in memory. */
namespace itk::segtree
{
/** Returns the size of one value in bytes. */
size_t
GetValueSize(IOComponentEnum type);

/** Returns the NumPy name, such as "uint8". */
std::string
GetTypeName(IOComponentEnum type);

/** `kind` is 'u', 'i' or 'f'. Throws if there is no such type. */
IOComponentEnum
GetValueType(char kind, size_t byteCount);

/** Returns a view that owns `count` uninitialised values. */
ImageView
AllocateValues(IOComponentEnum type, size_t count);

template <typename T = char>
T *
GetWritableData(const ImageView & view)
{
  return static_cast<T *>(const_cast<void *>(view.data));
}

[[noreturn]] void
ThrowTruncatedError();

struct RawArray
{
  Path            path;
  uint64_t        offset{};
  IOComponentEnum type{};
  size_t          count{};
  bool            isByteSwapped{};
  bool            isGzipped{};
};

/** Throws if the file is too short. */
ImageView
ReadRawArray(const RawArray & array);

/** Converts `count` 16-bit floats to 32-bit floats. */
ImageView
WidenHalfFloats(const ImageView & values, size_t count);

std::string
ReadFileBytes(const Path & path, size_t maximumCount = SIZE_MAX);

/** Appends the parts to the file, as one gzip stream if `compress` is set. */
void
AppendBytes(const Path & path, std::initializer_list<std::string_view> parts, bool compress);

std::string_view
GetPixelBytes(const ImageView & image);

/** Returns the length of a unit such as "nm" or "micron" in micrometres, or 0 if it is unknown. */
double
GetMicrometers(std::string_view unit);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRawValues.h"

#include "itk_zlib.h"
#include "segtreeBuffer.h"
#include "segtreeFormat.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <fstream>
#include <map>
#include <span>

namespace itk::segtree
{
namespace
{
using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

/** zlib counts bytes in an int. */
constexpr size_t MaximumChunkSize = size_t{ 1 } << 30;
constexpr size_t GzipBufferSize = size_t{ 1 } << 17;

template <typename T>
void
SwapBytes(const ImageView & values, size_t count)
{
  for (T & value : std::span(GetWritableData<T>(values), count))
  {
    value = std::byteswap(value);
  }
}

bool
ReadGzipped(const RawArray & array, std::span<char> bytes)
{
  const GzipFile file(gzopen(array.path.c_str(), "rb"), gzclose);
  bool           isRead = file != nullptr && gzbuffer(file.get(), GzipBufferSize) == 0 &&
                          gzseek(file.get(), static_cast<z_off_t>(array.offset), SEEK_SET) >= 0;
  for (size_t first = 0; isRead && first < bytes.size(); first += MaximumChunkSize)
  {
    const auto count = static_cast<int>(std::min(MaximumChunkSize, bytes.size() - first));
    isRead = gzread(file.get(), &bytes[first], count) == count;
  }
  return isRead;
}
} // namespace

size_t
GetValueSize(IOComponentEnum type)
{
  return VisitPixels({ nullptr, type, 1, false, {}, "it", {} }, [](auto values) { return sizeof(*values); });
}

std::string
GetTypeName(IOComponentEnum type)
{
  return VisitPixels({ nullptr, type, 1, false, {}, "it", {} }, [](auto values) {
    using Value = Pointee<decltype(values)>;
    return Format(
      "{}{}{}", std::is_unsigned_v<Value> ? "u" : "", std::is_integral_v<Value> ? "int" : "float", 8 * sizeof(Value));
  });
}

IOComponentEnum
GetValueType(char kind, size_t byteCount)
{
  using enum IOComponentEnum;
  for (const auto & [typeKind, type] : { std::pair('u', UCHAR),
                                         { 'u', USHORT },
                                         { 'u', UINT },
                                         { 'u', ULONGLONG },
                                         { 'i', CHAR },
                                         { 'i', SHORT },
                                         { 'i', INT },
                                         { 'i', LONGLONG },
                                         { 'f', FLOAT },
                                         { 'f', DOUBLE } })
  {
    if (typeKind == kind && GetValueSize(type) == byteCount)
    {
      return type;
    }
  }
  ThrowError("its pixels, of {} bits, are of an unsupported type; save them as 8 or 16-bit integers or 32-bit floats",
             8 * byteCount);
}

ImageView
AllocateValues(IOComponentEnum type, size_t count)
{
  const auto bytes = std::make_shared<Buffer<char>>(count * GetValueSize(type));
  return { bytes->data(), type, 1, false, {}, {}, bytes };
}

void
ThrowTruncatedError()
{
  ThrowError("its pixel data is truncated, damaged or missing");
}

ImageView
ReadRawArray(const RawArray & array)
{
  const size_t    valueSize = GetValueSize(array.type);
  const size_t    byteCount = array.count * valueSize;
  std::error_code error;
  const uintmax_t fileSize = std::filesystem::file_size(array.path, error);
  if (error || (!array.isGzipped && (array.offset > fileSize || byteCount > fileSize - array.offset)))
  {
    ThrowTruncatedError();
  }
  ImageView       values = AllocateValues(array.type, array.count);
  const std::span bytes(GetWritableData(values), byteCount);
  if (array.isGzipped ? !ReadGzipped(array, bytes)
                      : !std::ifstream(array.path, std::ios::binary)
                           .seekg(static_cast<std::streamoff>(array.offset))
                           .read(bytes.data(), std::ssize(bytes)))
  {
    ThrowTruncatedError();
  }
  if (array.isByteSwapped && valueSize > 1)
  {
    constexpr std::array Swappers{ SwapBytes<uint16_t>, SwapBytes<uint32_t>, SwapBytes<uint64_t> };
    Swappers[valueSize / 4](values, array.count);
  }
  return values;
}

ImageView
WidenHalfFloats(const ImageView & values, size_t count)
{
  ImageView widened = AllocateValues(IOComponentEnum::FLOAT, count);
  std::ranges::transform(std::span(static_cast<const uint16_t *>(values.data), count),
                         GetWritableData<float>(widened),
                         [](uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); });
  return widened;
}

std::string
ReadFileBytes(const Path & path, size_t maximumCount)
{
  std::string   bytes(std::min<uintmax_t>(std::filesystem::file_size(path), maximumCount), '\0');
  std::ifstream stream(path, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

void
AppendBytes(const Path & path, std::initializer_list<std::string_view> parts, bool compress)
{
  GzipFile file(gzopen(path.c_str(), compress ? "ab1" : "abT"), gzclose);
  bool     isWritten = file != nullptr && gzbuffer(file.get(), GzipBufferSize) == 0;
  for (const std::string_view part : parts)
  {
    for (size_t first = 0; isWritten && first < part.size(); first += MaximumChunkSize)
    {
      isWritten = gzwrite(file.get(), &part[first], std::min(MaximumChunkSize, part.size() - first)) > 0;
    }
  }
  if (!isWritten || gzclose(file.release()) != Z_OK)
  {
    ThrowError(std::generic_category().message(errno));
  }
}

std::string_view
GetPixelBytes(const ImageView & image)
{
  return { static_cast<const char *>(image.data),
           image.geometry.GetPixelCount() * image.components * GetValueSize(image.type) };
}

double
GetMicrometers(std::string_view unit)
{
  // ImageJ escapes the micro sign.
  static const std::map<std::string_view, double> lengths{
    { "m", 1e6 },      { "meter", 1e6 },      { "cm", 1e4 },      { "mm", 1e3 },       { "millimeter", 1e3 },
    { "inch", 25400 }, { "in", 25400 },       { "um", 1 },        { "\u00b5m", 1 },    { "\u03bcm", 1 },
    { "\xb5m", 1 },    { "\\u00B5m", 1 },     { "micron", 1 },    { "microns", 1 },    { "micrometer", 1 },
    { "nm", 1e-3 },    { "nanometer", 1e-3 }, { "\u00c5", 1e-4 }, { "\\u00C5", 1e-4 }, { "pm", 1e-6 }
  };
  const auto length = lengths.find(unit);
  return length != lengths.end() ? length->second : 0;
}
} // namespace itk::segtree

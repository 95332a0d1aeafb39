// SPDX-License-Identifier: Apache-2.0
#include "itkMRCHeaderObject.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeRawValues.h"

#include <bit>
#include <cstring>

namespace itk::segtree
{
StoredImage
DescribeMrc(const Path & path)
{
  MRCHeaderObject::Header raw{};
  const std::string       bytes = ReadFileBytes(path, sizeof(raw));
  std::memcpy(&raw, bytes.data(), bytes.size());
  const auto parsed = MRCHeaderObject::New();
  if (bytes.size() < sizeof(raw) || !parsed->SetHeader(&raw) || parsed->GetHeader().next < 0)
  {
    ThrowHeaderError();
  }
  const MRCHeaderObject::Header & header = parsed->GetHeader();

  // Mode 0 has been written both signed and unsigned, and only the stated range tells which. Mode 12 is float16.
  using enum IOComponentEnum;
  const std::map<int, std::pair<IOComponentEnum, size_t>> modes{
    { 0, { header.amin < 0 && header.amax >= header.amin ? CHAR : UCHAR, 1 } },
    { 1, { SHORT, 1 } },
    { 2, { FLOAT, 1 } },
    { 3, { SHORT, 2 } },
    { 4, { FLOAT, 2 } },
    { 6, { USHORT, 1 } },
    { 12, { USHORT, 1 } },
    { 16, { UCHAR, 3 } }
  };
  if (!modes.contains(header.mode))
  {
    ThrowError("its mode, {}, is not supported", header.mode);
  }
  const auto [type, componentCount] = modes.at(header.mode);
  const bool isHalf = header.mode == 12;

  Geometry geometry;
  geometry.dimension = 3;
  geometry.size = { static_cast<size_t>(header.nx), static_cast<size_t>(header.ny), static_cast<size_t>(header.nz) };
  geometry.origin = { header.xorg, header.yorg, header.zorg };
  const auto getSpacing = [](float length, int count) {
    return length > 0 && count > 0 ? length / static_cast<float>(count) : 1;
  };
  geometry.spacing = { getSpacing(header.xlen, header.mx),
                       getSpacing(header.ylen, header.my),
                       getSpacing(header.zlen, header.mz) };
  geometry.unit = "angstrom";

  StoredImage stored;
  stored.format = "MRC";
  stored.files = { path };
  stored.type = isHalf ? FLOAT : type;
  stored.SetGrid(geometry);
  if (componentCount > 1)
  {
    stored.axes += componentCount == 3 ? 's' : 'c';
    stored.shape.push_back(componentCount);
  }
  const RawArray array{ path,
                        sizeof(raw) + header.next,
                        type,
                        stored.GetValueCount(),
                        parsed->IsOriginalHeaderBigEndian() != (std::endian::native == std::endian::big) };
  stored.readValues = [array, isHalf](const Execution &) {
    return isHalf ? WidenHalfFloats(ReadRawArray(array), array.count) : ReadRawArray(array);
  };
  return stored;
}
} // namespace itk::segtree

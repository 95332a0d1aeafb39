// SPDX-License-Identifier: Apache-2.0
#include "itkBMPImageIO.h"
#include "itkGDCMImageIO.h"
#include "itkGiplImageIO.h"
#include "itkJPEGImageIO.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkPNGImageIO.h"
#include "itkVTKImageIO.h"
#include "segtreeExif.h"
#include "segtreeFormatReaders.h"
#include "segtreeFormatWriters.h"
#include "segtreeImageFormats.h"
#include "segtreeRawValues.h"

#ifdef SEGTREE_USE_MGHIO
#  include "itkMGHImageIO.h"
#endif

#include <cerrno>
#include <cmath>
#include <mutex>

// The ImageIO classes are created directly, so that ITK's global factory list, which Python shares, stays as it is.
namespace itk::segtree
{
namespace
{
struct Reader
{
  std::string_view format;
  ImageIOBase::Pointer (*create)();
};

template <typename TImageIO>
ImageIOBase::Pointer
CreateImageIO()
{
  return TImageIO::New().GetPointer();
}

constexpr auto Readers = std::to_array<Reader>({
  { "PNG", CreateImageIO<PNGImageIO> },
  { "JPEG", CreateImageIO<JPEGImageIO> },
  { "BMP", CreateImageIO<BMPImageIO> },
  { "MetaImage", CreateImageIO<MetaImageIO> },
  { "VTK", CreateImageIO<VTKImageIO> },
  { "GIPL", CreateImageIO<GiplImageIO> },
#ifdef SEGTREE_USE_MGHIO
  { "MGH", CreateImageIO<MGHImageIO> },
#endif
  { "Analyze", CreateImageIO<NiftiImageIO> },
  { "DICOM", CreateImageIO<GDCMImageIO> },
});

/** All but the PNG and JPEG classes use global state. */
std::unique_lock<std::mutex>
LockUnlessThreadSafe(std::string_view format)
{
  static std::mutex mutex;
  return format == "PNG" || format == "JPEG" ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
}

bool
CanRead(const Reader & reader, const Path & path)
{
  try
  {
    const auto lock = LockUnlessThreadSafe(reader.format);
    return reader.create()->CanReadFile(path.c_str());
  }
  catch (const ExceptionObject & error)
  {
    ThrowHeaderError(error.GetDescription());
  }
}

const Reader &
FindReader(const Path & path)
{
  // JPEGImageIO::CanReadFile also requires the extension, which a downloaded image often lacks.
  const bool isJpeg = ReadFileBytes(path, 3) == "\xff\xd8\xff";
  for (const Reader & reader : Readers)
  {
    if (isJpeg ? reader.format == "JPEG" : CanRead(reader, path))
    {
      return reader;
    }
  }
  if (FindFormat(path) != nullptr)
  {
    ThrowHeaderError();
  }
  ThrowError("it is not in a known image format");
}

ImageIOBase::Pointer
ReadHeader(const Reader & reader, const Path & path, bool expandsPalette)
{
  const ImageIOBase::Pointer io = reader.create();
  try
  {
    io->SetFileName(path.string());
    io->SetExpandRGBPalette(expandsPalette);
    io->ReadImageInformation();
  }
  catch (const ExceptionObject & error)
  {
    ThrowHeaderError(error.GetDescription());
  }
  return io;
}

Geometry
ReadGeometry(const ImageIOBase & io, std::string_view format)
{
  const unsigned int dimension = std::min(io.GetNumberOfDimensions(), 3U);
  // These formats store a resolution for printing. Viewers take it for a spacing, so square pixels keep it.
  const bool hasDpi = format == "JPEG" || format == "BMP";
  const bool isSquare = io.GetSpacing(0) > 0 && io.GetSpacing(0) == io.GetSpacing(std::min(dimension - 1, 1U));
  Geometry   geometry;
  geometry.dimension = std::max(dimension, 2U);
  geometry.located = !hasDpi && format != "PNG";
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    geometry.size[axis] = io.GetDimensions(axis);
    geometry.origin[axis] = io.GetOrigin(axis);
    geometry.spacing[axis] = hasDpi && !isSquare ? 1 : std::abs(io.GetSpacing(axis));
    for (unsigned int row = 0; row < dimension; ++row)
    {
      geometry.direction[row][axis] = io.GetDirection(axis)[row] * (io.GetSpacing(axis) < 0 ? -1 : 1);
    }
  }
  return geometry;
}

IOComponentEnum
GetComponentType(const ImageIOBase & io)
{
  const IOComponentEnum type = io.GetComponentType();
  if (type == IOComponentEnum::LONG || type == IOComponentEnum::ULONG)
  {
    return type == IOComponentEnum::LONG ? GetComponentEnum<long>() : GetComponentEnum<unsigned long>();
  }
  return type;
}

/** ITK's JPEG and BMP readers do not report truncation. */
bool
IsComplete(const Path & path, std::string_view format)
{
  if (format == "BMP")
  {
    const std::string header = ReadFileBytes(path, 6);
    uintmax_t         declaredSize = 0;
    for (size_t offset = 6; offset-- > 2;)
    {
      declaredSize = 256 * declaredSize + static_cast<uint8_t>(header.at(offset));
    }
    return declaredSize <= std::filesystem::file_size(path);
  }
  return format != "JPEG" || ParseJpegSegments(ReadFileBytes(path)).isComplete;
}

ImageView
ReadValues(ImageIOBase & io)
{
  ImageIORegion region(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    region.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(region);

  // A reader that stops early without an error leaves this sentinel at the end. Swapping bytes does not change it.
  constexpr std::string_view Sentinel =
    "\xa5\xa5\xa5\xa5\xa5\xa5\xa5\xa5\x3c\x3c\x3c\x3c\x3c\x3c\x3c\x3c\xd2\xd2\xd2\xd2\xd2\xd2\xd2\xd2";
  ImageView    values = AllocateValues(GetComponentType(io), io.GetImageSizeInComponents());
  const size_t sentinelSize = std::min<size_t>(Sentinel.size(), io.GetImageSizeInBytes());
  char * const tail = GetWritableData(values) + io.GetImageSizeInBytes() - sentinelSize;
  Sentinel.copy(tail, sentinelSize);
  try
  {
    io.Read(GetWritableData(values));
  }
  catch (const ExceptionObject &)
  {
    ThrowTruncatedError();
  }
  if (std::string_view(tail, sentinelSize) == Sentinel)
  {
    ThrowTruncatedError();
  }
  return values;
}
} // namespace

StoredImage
DescribeWithItk(const Path & path, const ReadContext & context)
{
  const Reader & reader = FindReader(path);
  const auto     lock = LockUnlessThreadSafe(reader.format);
  const bool     expandsPalette = !HoldsLabels(context.role);
  const auto     io = ReadHeader(reader, path, expandsPalette);

  StoredImage stored;
  stored.format = reader.format;
  stored.files = { path };
  stored.type = GetComponentType(*io);
  stored.SetGrid(ReadGeometry(*io, reader.format));
  for (unsigned int axis = 3; axis < io->GetNumberOfDimensions(); ++axis)
  {
    stored.axes.insert(0, axis == 3 && io->GetDimensions(axis) <= MaximumStackedChannels ? "c" : "t");
    stored.shape.insert(stored.shape.begin(), io->GetDimensions(axis));
  }
  if (io->GetNumberOfComponents() > 1)
  {
    const bool isColor =
      io->GetPixelType() == IOPixelEnum::RGB || io->GetPixelType() == IOPixelEnum::RGBA || reader.format == "PNG";
    stored.axes += isColor ? 's' : 'c';
    stored.shape.push_back(io->GetNumberOfComponents());
  }
  stored.isLossy = reader.format == "JPEG";
  if (stored.isLossy || reader.format == "PNG")
  {
    // EXIF data precedes the pixels.
    constexpr size_t MetadataSize = size_t{ 1 } << 18;
    stored.orientation =
      (stored.isLossy ? ParseJpegSegments : ParsePngChunks)(ReadFileBytes(path, MetadataSize)).orientation;
  }
  if (auto * const meta = dynamic_cast<MetaImageIO *>(io.GetPointer()))
  {
    stored.files.push_back(path.parent_path() / meta->GetMetaImagePointer()->ElementDataFileName());
  }
  stored.readValues =
    [&reader, path, expandsPalette, type = stored.type, count = stored.GetValueCount()](const Execution &) {
      const auto readLock = LockUnlessThreadSafe(reader.format);
      const auto reopened = ReadHeader(reader, path, expandsPalette);
      if (!IsComplete(path, reader.format) || GetComponentType(*reopened) != type ||
          std::cmp_not_equal(reopened->GetImageSizeInComponents(), count))
      {
        ThrowTruncatedError();
      }
      return ReadValues(*reopened);
    };
  return stored;
}

void
WriteWithItk(const ImageView & image, const Path & path)
{
  const Geometry & geometry = image.geometry;
  const bool       isPng = !FindFormat(path)->isLocated;
  const auto       lock = LockUnlessThreadSafe(isPng ? "PNG" : "MetaImage");
  const auto       io = isPng ? CreateImageIO<PNGImageIO>() : CreateImageIO<MetaImageIO>();
  const auto       origin = geometry.GetPosition({});
  ImageIORegion    region(geometry.dimension);
  io->SetFileName(path.string());
  io->SetNumberOfDimensions(geometry.dimension);
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    region.SetSize(axis, geometry.size[axis]);
    io->SetDimensions(axis, geometry.size[axis]);
    io->SetSpacing(axis, geometry.spacing[axis]);
    io->SetOrigin(axis, origin[axis]);
    std::vector<double> direction(geometry.dimension);
    for (unsigned int row = 0; row < geometry.dimension; ++row)
    {
      direction[row] = geometry.direction[row][axis];
    }
    io->SetDirection(axis, direction);
  }
  io->SetIORegion(region);
  io->SetPixelType(image.color ? IOPixelEnum::RGB : IOPixelEnum::SCALAR);
  io->SetNumberOfComponents(image.components);
  io->SetComponentType(image.type);
  io->SetUseCompression(true);
  io->SetCompressionLevel(1);
  errno = 0;
  io->Write(image.data);
  // These writers ignore some failed writes.
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
  {
    ThrowError(std::generic_category().message(errno));
  }
}
} // namespace itk::segtree

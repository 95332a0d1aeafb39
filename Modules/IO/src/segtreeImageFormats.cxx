// SPDX-License-Identifier: Apache-2.0
#include "segtreeImageFormats.h"

#include "itksys/SystemTools.hxx"

#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <array>

namespace itk::segtree
{
namespace
{
// clang-format off
constexpr auto Formats = std::to_array<ImageFormat>({
  { ".nii.gz",   Codec::Nifti, UINT32_MAX, 3, true },
  { ".nii",      Codec::Nifti, UINT32_MAX, 3, true },
  { ".seg.nrrd", Codec::Nrrd,  UINT32_MAX, 3, true },
  { ".nrrd",     Codec::Nrrd,  UINT32_MAX, 3, true },
  { ".nhdr",     Codec::Nrrd,  UINT32_MAX, 3, true, ".raw.gz" },
  { ".mha",      Codec::Itk,   UINT32_MAX, 3, true },
  { ".mhd",      Codec::Itk,   UINT32_MAX, 3, true, ".zraw" },
  { ".png",      Codec::Itk,   UINT16_MAX, 2, false },
  { ".ome.tif",  Codec::Tiff,  0,          3, false },
  { ".ome.tiff", Codec::Tiff,  0,          3, false },
  { ".tif",      Codec::Tiff,  UINT32_MAX, 3, false },
  { ".tiff",     Codec::Tiff,  UINT32_MAX, 3, false },
  { ".dcm",      Codec::Dicom, UINT32_MAX, 3, true },
  { ".jpg",      Codec::Itk,   0,          2, false },
  { ".jpeg",     Codec::Itk,   0,          2, false },
  { ".bmp",      Codec::Itk,   0,          2, false },
  { ".h5",       Codec::Hdf5,  0,          3, false },
  { ".hdf5",     Codec::Hdf5,  0,          3, false },
  { ".hdf",      Codec::Hdf5,  0,          3, false },
  { ".hdr",      Codec::Nifti, 0,          3, true },
  { ".vtk",      Codec::Itk,   0,          3, true },
  { ".mgz",      Codec::Itk,   0,          3, true },
  { ".mgh",      Codec::Itk,   0,          3, true },
  { ".mrc",      Codec::Mrc,   0,          3, true },
  { ".rec",      Codec::Mrc,   0,          3, true },
  { ".gipl",     Codec::Itk,   0,          3, true },
});
// clang-format on

bool
CanHold(const ImageFormat & format, unsigned int dimension, bool isClassImage)
{
  return format.maximumLabel > 0 && format.maximumDimension >= dimension &&
         (isClassImage || format.codec != Codec::Dicom);
}
} // namespace

const ImageFormat *
FindFormat(const Path & path)
{
  const std::string  name = itksys::SystemTools::LowerCase(path.filename().string());
  const auto * const found =
    std::ranges::find_if(Formats, [&name](const ImageFormat & format) { return name.ends_with(format.extension); });
  return found != Formats.end() ? found : nullptr;
}

bool
HasCodec(const Path & path, Codec codec)
{
  const ImageFormat * const format = FindFormat(path);
  return format != nullptr && format->codec == codec;
}

bool
IsSlicerFile(const Path & path)
{
  const ImageFormat * const format = FindFormat(path);
  return format != nullptr && format->extension == ".seg.nrrd";
}

const ImageFormat &
RequireOutputFormat(const Path & path, unsigned int dimension, bool isClassImage)
{
  const ImageFormat * const format = FindFormat(path);
  if (format == nullptr || !CanHold(*format, dimension, isClassImage))
  {
    std::string choices;
    for (const ImageFormat & candidate : Formats)
    {
      choices += CanHold(candidate, dimension, isClassImage) ? Format(" {}", candidate.extension) : "";
    }
    ThrowError("cannot write {}: a {}D result needs one of the extensions{}{}",
               path.string(),
               dimension,
               choices,
               HasCodec(path, Codec::Dicom)
                 ? "; DICOM SEG holds only " +
                     SelectByInterface("the labels of --classes", "class labels", "class labels")
                 : "");
  }
  return *format;
}

void
RequirePng(const Path & path)
{
  if (const ImageFormat * const format = FindFormat(path);
      !path.empty() && (format == nullptr || format->extension != ".png"))
  {
    ThrowError("cannot write {}: a preview needs the extension .png", path.string());
  }
}

void
RequireTableName(const Path & path)
{
  if (FindFormat(path) != nullptr)
  {
    ThrowError("cannot write {}: a table is CSV, and this names an image", path.string());
  }
}

void
RequireDirectoryName(const Path & path)
{
  if (FindFormat(path) != nullptr && !std::filesystem::is_directory(path))
  {
    ThrowError("the output must be a directory, and {} names a file", path.string());
  }
}

std::string
GetLabelExtension(const Path & image, const Geometry & geometry)
{
  if (std::filesystem::is_directory(image))
  {
    return geometry.located || geometry.direction != Geometry().direction || geometry.origin != Geometry().origin
             ? ".nii.gz"
             : ".tif";
  }
  const ImageFormat * const format = FindFormat(image);
  if (format != nullptr && CanHold(*format, geometry.dimension, false))
  {
    return IsSlicerFile(image) ? ".nrrd" : std::string(format->extension);
  }
  if (format == nullptr || format->isLocated || geometry.located)
  {
    return ".nii.gz";
  }
  return format->maximumDimension == 3 ? ".tif" : ".png";
}

std::string
GetCaseName(const Path & path)
{
  if (std::filesystem::is_directory(path))
  {
    return (path.has_filename() && path.filename() != "." ? path : std::filesystem::canonical(path))
      .filename()
      .string();
  }
  const ImageFormat * const format = FindFormat(path);
  const std::string         name = path.filename().string();
  return format != nullptr ? name.substr(0, name.size() - format->extension.size()) : path.stem().string();
}

Path
GetDataFilePath(const Path & header)
{
  const ImageFormat * const format = FindFormat(header);
  return format == nullptr || format->dataExtension.empty()
           ? Path()
           : header.parent_path() / Format("{}{}", GetCaseName(header), format->dataExtension);
}
} // namespace itk::segtree

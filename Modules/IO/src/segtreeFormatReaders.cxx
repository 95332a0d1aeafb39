// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormatReaders.h"

#include "itkMacro.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeImageDirectory.h"
#include "segtreeImageFormats.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"
#include "segtreeStagedFile.h"

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
/** Returns the HDF5 file that `path` names or descends into, or an empty path. */
Path
FindHdf5File(Path path)
{
  while (path.has_relative_path() && !fs::exists(path))
  {
    path = path.parent_path();
  }
  return fs::is_regular_file(path) && HasCodec(path, Codec::Hdf5) ? path : Path();
}

/** Detects by extension, or by signature if the extension is unknown. */
Codec
DetectCodec(const Path & path)
{
  if (const ImageFormat * const format = FindFormat(path))
  {
    return format->codec;
  }
  const std::string signature = ReadFileBytes(path, 4);
  const std::string name = path.filename().string();
  if (name.ends_with(".img") || name.ends_with(".img.gz") || name.ends_with(".hdr.gz"))
  {
    return Codec::Nifti;
  }
  if (IsDicomFile(path))
  {
    return Codec::Dicom;
  }
  if (signature.starts_with("II*") || signature.starts_with("II+") || signature.starts_with(std::string("MM\0", 3)))
  {
    return Codec::Tiff;
  }
  return Codec::Itk;
}

StoredImage
DescribeDirectory(const Path & directory, const ReadContext & context)
{
  if (IsDicomDirectory(directory))
  {
    const std::vector<Path> segmentations =
      HoldsLabels(context.role) ? ListDicomSegmentations(directory) : std::vector<Path>();
    if (segmentations.size() > 1)
    {
      ThrowError(
        "it holds {} segmentations; name one, such as {}", segmentations.size(), segmentations.front().string());
    }
    return DescribeDicom(segmentations.empty() ? directory : segmentations.front(), context);
  }
  const std::vector<Path> files = ImageDirectory(directory).ListFiles();
  if (files.empty())
  {
    ThrowError("it is a directory without an image");
  }
  if (!HoldsLabels(context.role) || AreSlices(files, context))
  {
    return DescribeSlices(files, context);
  }
  return DescribeClassFiles(files, context);
}
} // namespace

StoredImage
DescribeImage(const Path & path, const ReadContext & context)
{
  if (fs::is_directory(path))
  {
    return DescribeDirectory(path, context);
  }
  if (const Path file = FindHdf5File(path); !file.empty())
  {
    return DescribeHdf5(file, path.string().substr(file.string().size()));
  }
  if (path.filename().string().starts_with("series-") && !fs::exists(path) && IsDicomDirectory(path.parent_path()))
  {
    return DescribeDicom(path, context);
  }
  RequireReadableFile(path);
  switch (DetectCodec(path))
  {
    case Codec::Nifti:
      return DescribeNifti(path, context);
    case Codec::Nrrd:
      return DescribeNrrd(path, context);
    case Codec::Tiff:
      return DescribeTiff(path, context);
    case Codec::Mrc:
      return DescribeMrc(path);
    case Codec::Dicom:
      return DescribeDicom(path, context);
    default:
      return DescribeWithItk(path, context);
  }
}

void
ThrowHeaderError(const std::string & cause)
{
  ThrowError("its header is truncated, damaged or of an unsupported kind{}",
             cause.empty() ? "" : Format(" ({})", ExtractCause(cause)));
}

std::string
ExtractCause(const std::string & message)
{
  // Libraries put the context first and the cause last. The system's "Reason" is often left over from another call.
  std::string text = message.substr(0, message.find("Reason:"));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  text.erase(0, text.rfind('\n') + 1);
  const size_t prefixEnd = text.contains("ERROR: ") ? text.find("): ") : std::string::npos;
  return prefixEnd != std::string::npos ? text.substr(prefixEnd + 3) : text;
}

void
RunWithErrorPrefix(const std::string & prefix, const std::function<void()> & task)
{
  try
  {
    task();
  }
  catch (const ProcessAborted &)
  {
    throw;
  }
  catch (const std::bad_alloc &)
  {
    throw;
  }
  catch (const ExceptionObject & error)
  {
    const std::string cause = error.GetDescription();
    const bool        isFromThisModule = std::string_view(error.GetFile()) == "SegmentationTrees";
    ThrowError("{}{}", cause.starts_with(prefix) ? "" : prefix, isFromThisModule ? cause : ExtractCause(cause));
  }
  catch (const std::exception & error)
  {
    ThrowError("{}{}", prefix, ExtractCause(error.what()));
  }
}

std::string
FormatSetting(std::string_view option, std::string_view value)
{
  const std::string name = GetParameterName(option);
  return SelectByInterface(
    Format("{} {}", name, value), Format("Set{}(\"{}\")", name, value), Format("{}=\"{}\"", name, value));
}
} // namespace itk::segtree

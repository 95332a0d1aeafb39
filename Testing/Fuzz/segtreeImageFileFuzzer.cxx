// SPDX-License-Identifier: Apache-2.0
// Fuzzes TIFF, NRRD, NIfTI, MRC and DICOM files, read as an image and as labels on a reference grid.

#include "segtreeFuzzing.h"
#include "segtreeImageFile.h"

namespace itk::segtree
{
namespace
{
constexpr size_t MaximumValueCount = 100000;

/** The reader detects TIFF and DICOM without an extension. */
std::string
SelectFileName(std::string_view bytes)
{
  if (bytes.starts_with("NRRD"))
  {
    return "image.seg.nrrd";
  }
  if (bytes.contains("n+1"))
  {
    return "image.nii";
  }
  return bytes.contains("MAP ") ? "image.mrc" : "image";
}

void
ReadIfSmall(const Path & path, Role role, const Geometry * reference)
{
  ReadOptions options;
  options.resolveOverlaps = true;
  options.resample = true;
  ImageFile file(path, { role, options, reference });
  if (reference != nullptr)
  {
    file.AlignTo({ "the image", *reference, {}, {} });
  }
  if (file.GetStored().GetValueCount() <= MaximumValueCount)
  {
    file.Read({});
  }
}
} // namespace
} // namespace itk::segtree

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t * bytes, size_t size)
{
  using namespace itk::segtree;
  const std::string_view contents(reinterpret_cast<const char *>(bytes), size);
  const StagedFile       file(std::filesystem::temp_directory_path() / SelectFileName(contents));
  file.Write(contents);

  // The grid of the seed files.
  Geometry reference;
  reference.dimension = 3;
  reference.size = { 6, 5, 3 };
  TryCall([&] { ReadIfSmall(file.GetPath(), Role::Image, nullptr); });
  TryCall([&] { ReadIfSmall(file.GetPath(), Role::Labels, &reference); });
  return 0;
}

// SPDX-License-Identifier: Apache-2.0
#include "segtreeImageWriter.h"

#include "segtreeClasses.h"
#include "segtreeContourMap.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeFormatWriters.h"
#include "segtreeImageFormats.h"
#include "segtreeLabelRuns.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"
#include "segtreeSampler.h"

#include <span>

namespace itk::segtree
{
namespace
{
/** Inverts the encoding of colours as labels. Returns nullopt if `label` encodes no colour. */
std::optional<std::array<uint8_t, 3>>
DecodeColor(uint64_t label)
{
  const std::array<uint64_t, 3> color =
    label < ColorLabelBase
      ? std::array{ label, label, label }
      : std::array<uint64_t, 3>{ (label - ColorLabelBase) / 1'000'000, label / 1000 % 1000, label % 1000 };
  if (std::ranges::max(color) > UINT8_MAX)
  {
    return std::nullopt;
  }
  return std::array{ static_cast<uint8_t>(color[0]), static_cast<uint8_t>(color[1]), static_cast<uint8_t>(color[2]) };
}

/** Returns an absent view unless every label encodes a colour. */
ImageView
ConvertToColors(const ImageView & labels)
{
  const ImageView colors = AllocateValues(IOComponentEnum::UCHAR, 3 * labels.geometry.GetPixelCount());
  auto *          next = GetWritableData<uint8_t>(colors);
  for (const uint32_t label : std::span(static_cast<const uint32_t *>(labels.data), labels.geometry.GetPixelCount()))
  {
    const auto color = DecodeColor(label);
    if (!color)
    {
      return {};
    }
    next = std::ranges::copy(*color, next).out;
  }
  return { colors.data, colors.type, 3, true, labels.geometry, labels.name, colors.owner };
}

/** paint(pointer) fills an array of the narrowest type that holds `maximumLabel`. */
template <typename TPaint>
void
WritePainted(const Geometry &     geometry,
             uint64_t             maximumLabel,
             const SegmentNames & names,
             const StagedFile &   file,
             const Path &         source,
             const TPaint &       paint)
{
  const uint64_t limit = RequireOutputFormat(file.GetDestination(), geometry.dimension, !source.empty()).maximumLabel;
  const auto     write = [&]<typename TLabel>(TLabel) {
    Buffer<TLabel> labels(geometry.GetPixelCount());
    paint(labels.data());
    const ImageView view = MakeArrayView(labels.data(), geometry, "the labels");
    // Classes that were learned from colours fit a PNG file as those colours.
    const ImageView colors = maximumLabel > limit && maximumLabel >= ColorLabelBase && limit < UINT32_MAX
                               ? ConvertToColors(view)
                               : ImageView();
    RequireLabelsFit(colors ? 0 : maximumLabel, limit, file.GetDestination().string());
    WriteImage(colors ? colors : view, file, names, source);
  };
  if (maximumLabel <= UINT16_MAX)
  {
    maximumLabel <= UINT8_MAX ? write(uint8_t{}) : write(uint16_t{});
  }
  else
  {
    write(uint32_t{});
  }
}

void
WriteUnitValues(const Buffer<float> & values, const Geometry & geometry, const StagedFile & file)
{
  if (RequireOutputFormat(file.GetDestination(), geometry.dimension).isLocated)
  {
    WriteImage(MakeArrayView(values.data(), geometry, "the map"), file);
    return;
  }
  Buffer<uint16_t> quantized(values.size());
  std::ranges::transform(
    values, quantized.begin(), [](double value) { return static_cast<uint16_t>(value * UINT16_MAX); });
  WriteImage(MakeArrayView(quantized.data(), geometry, "the map"), file);
}
} // namespace

void
WriteImage(const ImageView & image, const StagedFile & file, const SegmentNames & names, const Path & source)
{
  const Path path = file.GetPath();
  RequireDicomSource(file.GetDestination(), source);
  const Codec codec = RequireOutputFormat(file.GetDestination(), image.geometry.dimension, true).codec;
  RunWithErrorPrefix("cannot write " + file.GetDestination().string() + ": ", [&] {
    switch (codec)
    {
      case Codec::Nifti:
        WriteNifti(image, names, path);
        break;
      case Codec::Nrrd:
        WriteNrrd(image, names, path);
        break;
      case Codec::Tiff:
        WriteTiff(image, path);
        break;
      case Codec::Dicom:
        WriteDicomSeg(image, names, source, path);
        break;
      default:
        WriteWithItk(image, path);
    }
  });
}

void
RequireDicomSource(const Path & output, const Path & source)
{
  const bool isDicom =
    IsDicomFile(source) || IsDicomDirectory(source) || source.filename().string().starts_with("series-");
  if (HasCodec(output, Codec::Dicom) && !isDicom)
  {
    ThrowError("cannot write {}: DICOM SEG refers to the DICOM image that the labels lie on, and {}",
               output.string(),
               source.empty()
                 ? "none is given; name it with " + SelectByInterface("--image", "ReferenceFileName", "like")
                 : source.string() + " is not DICOM");
  }
}

void
WriteLabelImage(const ImageView & labels, SegmentNames names, const StagedFile & file, const Path & source)
{
  RequireDicomSource(file.GetDestination(), source);
  RequireLabelImage(labels);
  const auto forEachRun = [&labels](const auto & visit) {
    ForEachRun({ &labels }, {}, 0, labels.geometry.GetPixelCount(), [&](const LabelRuns & runs) {
      for (size_t run = 0; run < runs.count; ++run)
      {
        visit(runs.ids[0][run], runs.lastPixels[run] + 1 - runs.lengths[run], runs.lengths[run]);
      }
    });
  };
  uint64_t   maximumLabel = 0;
  const bool listsSegments = IsSlicerFile(file.GetDestination());
  forEachRun([&](uint64_t label, size_t, size_t) {
    if (label > UINT32_MAX)
    {
      ThrowError("cannot write {}: labels must be from 0 to {}, and one is {}",
                 file.GetDestination().string(),
                 UINT32_MAX,
                 static_cast<int64_t>(label));
    }
    maximumLabel = std::max(maximumLabel, label);
    if (listsSegments)
    {
      names.try_emplace(static_cast<int64_t>(label));
    }
  });
  WritePainted(labels.geometry, maximumLabel, names, file, source, [&](auto * output) {
    forEachRun([output](uint64_t label, size_t first, size_t count) { std::fill_n(output + first, count, label); });
  });
}

void
WriteLabels(const Tree &       tree,
            const Partition &  partition,
            bool               isClassImage,
            const StagedFile & file,
            const Execution &  execution,
            const Path &       source)
{
  SegmentNames names = isClassImage ? tree.superpixels->classes.GetNames() : SegmentNames();
  if (IsSlicerFile(file.GetDestination()))
  {
    std::ranges::for_each(partition.labels, [&names](uint32_t label) { names.try_emplace(label); });
  }
  WritePainted(tree.superpixels->geometry, partition.regionCount, names, file, source, [&](auto * output) {
    PaintLabels(tree, partition, output, execution);
  });
}

void
WriteContourMap(const Tree & tree, const StagedFile & file, const Execution & execution)
{
  const Geometry geometry = GetContourGeometry(tree.superpixels->geometry);
  Buffer<float>  levels(geometry.GetPixelCount());
  DrawContourMap(tree, levels.data(), execution);
  WriteUnitValues(levels, geometry, file);
}

void
WriteBoundaryProbability(const Tree & tree, const StagedFile & file, const Execution & execution)
{
  Buffer<float> probabilities(tree.superpixels->labels.size());
  DrawBoundaryProbability(tree, probabilities.data(), execution);
  WriteUnitValues(probabilities, tree.superpixels->geometry, file);
}

void
WriteClassProbability(const Tree &           tree,
                      std::optional<int64_t> label,
                      const StagedFile &     file,
                      const Execution &      execution)
{
  Buffer<float> probabilities(tree.superpixels->labels.size());
  DrawClassProbability(tree, label, probabilities.data(), execution);
  WriteUnitValues(probabilities, tree.superpixels->geometry, file);
}
} // namespace itk::segtree

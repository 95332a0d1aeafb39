// SPDX-License-Identifier: Apache-2.0
#include "itkMetaDataObject.h"
#include "segtreeAffineMap.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeFormatWriters.h"
#include "segtreeGather.h"
#include "segtreeImageAdapters.h"
#include "segtreeImageFormats.h"
#include "segtreeRawValues.h"
#include "segtreeSegments.h"

#include <NrrdIO.h>
#include <nlohmann/json.hpp>

#include <bit>

#include <fstream>
#include <mutex>
#include <span>

// NrrdIO takes quadratic time in the number of key/value pairs, of which 3D Slicer has several for each segment. So
// those are read and written here, and NrrdIO reads the fields and the data.
namespace itk::segtree
{
namespace
{
struct NrrdHeader
{
  /** A detached header without key/value pairs. */
  std::string        fields;
  MetaDataDictionary keyValues;
};

std::string
Unescape(std::string_view text)
{
  std::string unescaped;
  for (size_t index = 0; index < text.size(); ++index)
  {
    const bool isEscape = text.substr(index, 2) == "\\n" || text.substr(index, 2) == "\\\\";
    index += isEscape ? 1 : 0;
    unescaped += isEscape && text[index] == 'n' ? '\n' : text[index];
  }
  return unescaped;
}

std::string
Escape(std::string_view text)
{
  std::string escaped;
  for (const char character : text)
  {
    const bool isBreak = character == '\n' || character == '\r';
    escaped += isBreak || character == '\\' ? "\\" : "";
    escaped += isBreak ? 'n' : character;
  }
  return escaped;
}

NrrdHeader
SplitHeader(const Path & path)
{
  NrrdHeader    header;
  std::ifstream stream(path, std::ios::binary);
  bool          isDetached = false;
  size_t        lineCount = 1;
  for (std::string line; std::getline(stream, line) && !line.empty() && line != "\r"; ++lineCount)
  {
    line.resize(line.size() - (line.back() == '\r' ? 1 : 0));
    const size_t separator = line.find(":=");
    if (header.fields.empty() && !line.starts_with("NRRD"))
    {
      ThrowHeaderError();
    }
    if (separator < line.find(": ") && !line.starts_with('#'))
    {
      EncapsulateMetaData(
        header.keyValues, line.substr(0, separator), Unescape(std::string_view(line).substr(separator + 2)));
    }
    else if (!line.starts_with("line skip: 0") && !line.starts_with("lineskip: 0"))
    {
      header.fields += line + '\n';
      isDetached = isDetached || line.starts_with("data file:") || line.starts_with("datafile:");
      // A data file named "-" would be standard input.
      if (line.ends_with(": -") || line == "-")
      {
        header.fields.insert(header.fields.size() - 2, "./");
      }
    }
  }
  if (!isDetached)
  {
    // Attached data is the same file after the header's lines. In a list, a name cannot be taken for a pattern.
    constexpr std::string_view Key = "\ndimension: ";
    const size_t               position = header.fields.find(Key);
    const long                 dimension =
      position == std::string::npos ? 1 : std::strtol(&header.fields[position + Key.size()], nullptr, 10);
    header.fields +=
      Format("line skip: {}\ndata file: LIST {}\n./{}\n", lineCount, dimension, path.filename().string());
  }
  return header;
}

struct LoadedNrrd
{
  /** Does not own the pixel data. */
  std::shared_ptr<Nrrd>        nrrd{ nrrdNew(), nrrdNix };
  std::shared_ptr<NrrdIoState> state{ nrrdIoStateNew(), nrrdIoStateNix };
};

/** Parses `fields`. If `values` is not null, also reads the data into it; `byteCount` must match the fields. */
LoadedNrrd
LoadNrrd(const std::string & fields, const Path & path, char * values = nullptr, size_t byteCount = 0)
{
  // NrrdIO keeps its error messages in global state.
  static std::mutex      mutex;
  const std::scoped_lock lock(mutex);
  LoadedNrrd             loaded;
  loaded.state->path = airStrdup(std::filesystem::absolute(path).parent_path().c_str());
  const bool withData = values != nullptr;
  loaded.state->skipData = withData ? 0 : 1;
  if (withData)
  {
    // NrrdIO reuses a buffer of the right size.
    nrrdWrap_nva(loaded.nrrd.get(), values, nrrdTypeUChar, 1, &byteCount);
  }
  if (nrrdStringRead(loaded.nrrd.get(), fields.c_str(), loaded.state.get()) != 0)
  {
    const std::unique_ptr<char, void (*)(void *)> message(biffGetDone(NRRD), std::free);
    withData ? ThrowTruncatedError() : ThrowHeaderError(message.get());
  }
  return loaded;
}

/** Returns the sign flips that convert between `space` and LPS, in both directions. */
AffineMap
GetLpsMap(int space)
{
  AffineMap map;
  map.rows[0][0] = space == nrrdSpaceRightAnteriorSuperior ? -1 : 1;
  map.rows[1][1] = space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperior ? -1 : 1;
  return map;
}

/** `axes` are the spatial ones, x first. */
Geometry
ReadGeometry(const Nrrd & nrrd, const std::vector<unsigned int> & axes)
{
  AffineMap                        map;
  std::array<double, NRRD_DIM_MAX> origin{};
  if (nrrd.spaceDim > 0)
  {
    std::copy_n(nrrd.spaceOrigin, nrrd.spaceDim, origin.begin());
  }
  else
  {
    std::vector<unsigned int> indices = axes;
    nrrdOriginCalculate(&nrrd, indices.data(), indices.size(), nrrdCenterCell, origin.data());
  }
  for (size_t index = 0; index < axes.size(); ++index)
  {
    const NrrdAxisInfo & axis = nrrd.axis[axes[index]];
    map.rows[index][3] = std::isfinite(origin[index]) ? origin[index] : 0;
    map.rows[index][index] = std::isfinite(axis.spacing) ? axis.spacing : 1;
    for (size_t row = 0; row < std::min<size_t>(nrrd.spaceDim, axes.size()) && std::isfinite(axis.spaceDirection[0]);
         ++row)
    {
      map.rows[row][index] = axis.spaceDirection[row];
    }
  }
  Geometry geometry;
  geometry.dimension = std::max<unsigned int>(axes.size(), 2);
  SetIndexToPhysicalMap(geometry, GetLpsMap(nrrd.space) * map);
  const char * const unit = nrrd.spaceDim > 0 ? nrrd.spaceUnits[0] : nrrd.axis[axes.front()].units;
  const std::string  unitName = unit != nullptr ? unit : "";
  geometry.unit = GetMicrometers(unitName) == GetMicrometers("mm") ? "" : unitName;
  const nlohmann::json header{ { "format", "nrrd" },
                               { "space", nrrd.space != nrrdSpaceUnknown ? airEnumStr(nrrdSpace, nrrd.space) : "" },
                               { "unit", unitName } };
  geometry.sourceHeader = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return geometry;
}

bool
IsSpatial(const Nrrd & nrrd, const NrrdAxisInfo & axis)
{
  const bool hasDirections = std::ranges::any_of(std::span(nrrd.axis, nrrd.dim), [](const NrrdAxisInfo & candidate) {
    return std::isfinite(candidate.spaceDirection[0]);
  });
  return hasDirections ? std::isfinite(axis.spaceDirection[0])
                       : axis.kind == nrrdKindUnknown || nrrdKindIsDomain(axis.kind) != 0;
}

void
ReadAxes(const Nrrd & nrrd, StoredImage & stored)
{
  std::vector<unsigned int> spatialAxes;
  for (unsigned int index = 0; index < nrrd.dim; ++index)
  {
    const NrrdAxisInfo & axis = nrrd.axis[index];
    char                 name = index == 0 || axis.size <= MaximumStackedChannels ? 'c' : 't';
    if (std::ranges::contains(std::array<int, 4>{ nrrdKind3Color, nrrdKindRGBColor, nrrdKind4Color, nrrdKindRGBAColor },
                              axis.kind))
    {
      name = 's';
    }
    else if (spatialAxes.size() < 3 && IsSpatial(nrrd, axis))
    {
      name = "xyz"[spatialAxes.size()];
      spatialAxes.push_back(index);
    }
    stored.axes.insert(0, 1, name);
    stored.shape.insert(stored.shape.begin(), axis.size);
  }
  if (spatialAxes.empty())
  {
    ThrowError("it has no axis in space");
  }
  if (spatialAxes.size() == 1)
  {
    stored.axes.insert(0, "y");
    stored.shape.insert(stored.shape.begin(), 1);
  }
  stored.geometry = ReadGeometry(nrrd, spatialAxes);
}

/** Slicer's layers are the components of the first axis. */
void
DescribeLayers(const std::vector<SlicerSegment> & segments, StoredImage & stored)
{
  const size_t layerCount = stored.shape.back();
  const size_t pixelCount = stored.GetValueCount() / layerCount;
  stored.axes.pop_back();
  stored.shape.pop_back();
  stored.readSegments = [=, readValues = stored.readValues](const Execution & execution) {
    const ImageView values = readValues(execution);
    Geometry        row;
    row.size[0] = pixelCount;
    std::multimap<std::pair<size_t, int64_t>, int64_t> labels;
    for (const SlicerSegment & segment : segments)
    {
      labels.emplace(std::pair(segment.layer, segment.value), segment.label);
    }
    std::vector<Segment> result;
    for (size_t layer = 0; layer < layerCount; ++layer)
    {
      const StridedLayout layout{ static_cast<ptrdiff_t>(layer), { static_cast<ptrdiff_t>(layerCount) } };
      for (Segment & segment : ExtractSegments(GatherPixels(values, layout, row, execution)))
      {
        if (const auto label = labels.find({ layer, segment.label }); label != labels.end())
        {
          result.emplace_back(label->second, std::move(segment.runs));
        }
      }
    }
    return result;
  };
}

std::string
FormatGeometry(const Geometry & geometry, unsigned int dimension, bool isSlicerFile)
{
  const auto source = nlohmann::json::parse(geometry.sourceHeader, nullptr, false);
  const bool isInherited = source.is_object() && source.value("format", "") == "nrrd" && !isSlicerFile;
  int space = isInherited ? airEnumVal(nrrdSpace, source.value("space", "").c_str()) : nrrdSpaceLeftPosteriorSuperior;
  space = space != nrrdSpaceUnknown && nrrdSpaceDimension(space) == dimension ? space : nrrdSpaceUnknown;
  const AffineMap map = GetLpsMap(space) * GetIndexToPhysicalMap(geometry);
  const auto      formatColumn = [&](size_t column) {
    // Adding 0 turns -0 into 0.
    return Format(" ({},{}{})",
                  map.rows[0][column] + 0.0,
                  map.rows[1][column] + 0.0,
                  dimension == 3 ? Format(",{}", map.rows[2][column] + 0.0) : "");
  };
  std::string unit = isInherited ? source.value("unit", "") : geometry.unit;
  std::erase_if(unit, [](char character) { return std::string_view("\"\\\r\n").contains(character); });
  std::string sizes = "sizes:";
  std::string directions = "\nspace directions:";
  std::string kinds = "\nkinds:";
  std::string units = "\nspace units:";
  for (size_t axis = 0; axis < dimension; ++axis)
  {
    sizes += Format(" {}", geometry.size[axis]);
    directions += formatColumn(axis);
    kinds += " domain";
    units += Format(" \"{}\"", unit);
  }
  return Format("dimension: {}\n{}\n{}{}{}{}\nspace origin:{}\n",
                dimension,
                space != nrrdSpaceUnknown ? Format("space: {}", airEnumStr(nrrdSpace, space))
                                          : Format("space dimension: {}", dimension),
                sizes,
                directions,
                kinds,
                unit.empty() || unit == "pixel" ? "" : units,
                formatColumn(3));
}
} // namespace

StoredImage
DescribeNrrd(const Path & path, const ReadContext & context)
{
  const NrrdHeader header = SplitHeader(path);
  const auto [nrrd, state] = LoadNrrd(header.fields, path);
  if (nrrd->type == nrrdTypeBlock)
  {
    ThrowHeaderError();
  }
  if (state->encoding->available() == 0)
  {
    ThrowError("its encoding, {}, is not supported; save it with gzip", state->encoding->name);
  }
  StoredImage stored;
  stored.format = IsSlicerFile(path) ? "3D Slicer segmentation" : "NRRD";
  const char kind = nrrdTypeIsUnsigned[nrrd->type] != 0 ? 'u' : 'i';
  stored.type = GetValueType(nrrdTypeIsIntegral[nrrd->type] != 0 ? kind : 'f', nrrdElementSize(nrrd.get()));
  ReadAxes(*nrrd, stored);
  stored.files = { path };
  for (const char * const name : std::span(state->dataFN, state->dataFNArr->len))
  {
    stored.files.push_back(path.parent_path() / Path(name).lexically_normal());
  }
  stored.readValues =
    [fields = header.fields, path, type = stored.type, count = stored.GetValueCount()](const Execution &) {
      ImageView values = AllocateValues(type, count);
      LoadNrrd(fields, path, GetWritableData(values), count * GetValueSize(type));
      return values;
    };
  stored.classNames = ParseSegmentNames(header.keyValues);
  stored.isCroppedToSegments = IsSlicerFile(path);
  if (stored.axes.back() == 'c' && !stored.classNames.empty() && HoldsLabels(context.role))
  {
    DescribeLayers(ParseSegments(header.keyValues), stored);
  }
  return stored;
}

void
WriteNrrd(const ImageView & image, const SegmentNames & names, const Path & path)
{
  // Slicer's segmentations are volumes.
  const unsigned int dimension = IsSlicerFile(path) ? 3 : image.geometry.dimension;
  const std::string  type = GetTypeName(image.type);
  std::string        header = Format("NRRD0004\ntype: {}\n{}endian: {}\nencoding: gzip\n",
                                     type == "float32" ? "float" : type,
                                     FormatGeometry(image.geometry, dimension, IsSlicerFile(path)),
                                     std::endian::native == std::endian::little ? "little" : "big");
  const Path         dataFile = GetDataFilePath(path);
  header += dataFile.empty() ? "" : "data file: " + dataFile.filename().string() + '\n';
  if (IsSlicerFile(path) || std::ranges::any_of(names, [](const auto & entry) { return !entry.second.empty(); }))
  {
    MetaDataDictionary keyValues;
    AddSegmentFields(names, image.geometry, keyValues);
    for (const std::string & key : keyValues.GetKeys())
    {
      header += key + ":=" + Escape(GetMetaDataString(keyValues, key)) + '\n';
    }
  }
  AppendBytes(path, { header, dataFile.empty() ? "\n" : "" }, false);
  AppendBytes(dataFile.empty() ? path : dataFile, { GetPixelBytes(image) }, true);
}
} // namespace itk::segtree

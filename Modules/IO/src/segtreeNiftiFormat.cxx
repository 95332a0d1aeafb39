// SPDX-License-Identifier: Apache-2.0
#include "segtreeAffineMap.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeFormatWriters.h"
#include "segtreeRawValues.h"

#include <nifti1_io.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace itk::segtree
{
namespace
{
struct NiftiType
{
  int             code;
  IOComponentEnum type;
  size_t          componentCount{ 1 };
};

using enum IOComponentEnum;
constexpr auto Types = std::to_array<NiftiType>({ { DT_UINT8, UCHAR },
                                                  { DT_INT8, CHAR },
                                                  { DT_UINT16, USHORT },
                                                  { DT_INT16, SHORT },
                                                  { DT_UINT32, UINT },
                                                  { DT_INT32, INT },
                                                  { DT_UINT64, ULONGLONG },
                                                  { DT_INT64, LONGLONG },
                                                  { DT_FLOAT32, FLOAT },
                                                  { DT_FLOAT64, DOUBLE },
                                                  { DT_COMPLEX64, FLOAT, 2 },
                                                  { DT_COMPLEX128, DOUBLE, 2 },
                                                  { DT_RGB24, UCHAR, 3 },
                                                  { DT_RGBA32, UCHAR, 4 } });

/** Converts between NIfTI's RAS and ITK's LPS, in both directions. */
constexpr AffineMap FlipXY{ { { { -1, 0, 0, 0 }, { 0, -1, 0, 0 }, { 0, 0, 1, 0 } } } };

AffineMap
ConvertToMap(const mat44 & matrix, double scale = 1)
{
  AffineMap map;
  for (size_t row = 0; row < 3; ++row)
  {
    std::ranges::transform(matrix.m[row], map.rows[row].begin(), [scale](double value) { return scale * value; });
  }
  return map;
}

mat44
ConvertToMatrix(const AffineMap & map)
{
  mat44 matrix{};
  for (size_t row = 0; row < 3; ++row)
  {
    std::ranges::copy(map.rows[row], matrix.m[row]);
  }
  matrix.m[3][3] = 1;
  return matrix;
}

/** Returns the geometry in millimetres, as ITK does. If `matrix` is null, only the spacing is set. */
Geometry
ComputeGeometry(const nifti_image & header, const mat44 * matrix)
{
  const double scale =
    std::map<int, double>{ { NIFTI_UNITS_METER, 1e3 }, { NIFTI_UNITS_MICRON, 1e-3 }, { header.xyz_units, 1 } }.at(
      header.xyz_units);
  Geometry geometry;
  geometry.dimension = header.ndim == 2 || (header.ndim == 5 && header.nz == 1) ? 2 : 3;
  if (matrix != nullptr)
  {
    SetIndexToPhysicalMap(geometry, FlipXY * ConvertToMap(*matrix, scale));
  }
  for (size_t axis = 0; axis < 3; ++axis)
  {
    // The length of a column has rounding errors that pixdim lacks.
    const double stated = scale * std::abs(header.pixdim[axis + 1]);
    if (stated > 0 && (matrix == nullptr || std::abs(geometry.spacing[axis] / stated - 1) < 1e-4))
    {
      geometry.spacing[axis] = stated;
    }
  }
  return geometry;
}

/** Returns the maximum absolute cosine between two axes, or NaN if the direction is degenerate. */
double
ComputeShear(const Geometry & geometry)
{
  double shear = 0;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    double cosine = 0;
    for (const auto & row : geometry.direction)
    {
      cosine += row[axis] * row[(axis + 1) % 3];
    }
    shear = std::isnan(cosine) ? cosine : std::max(shear, std::abs(cosine));
  }
  return shear;
}

/** Chooses between the two transforms as ITK does, so that itk::ImageFileReader agrees. */
void
ReadGeometry(const nifti_image & header, StoredImage & stored)
{
  constexpr double NegligibleShear = 0.01;
  const bool       hasQform = header.qform_code > 0;
  stored.geometry = ComputeGeometry(header, hasQform ? &header.qto_xyz : nullptr);
  if (header.sform_code > 0)
  {
    Geometry   alternative = ComputeGeometry(header, &header.sto_xyz);
    const bool isOrthogonal = ComputeShear(alternative) < NegligibleShear;
    if (!isOrthogonal && !hasQform)
    {
      ThrowError("its axes are sheared, and it has no qform with perpendicular ones; resample it, or give it a qform");
    }
    if (isOrthogonal && (!hasQform || header.sform_code == NIFTI_XFORM_SCANNER_ANAT))
    {
      std::swap(stored.geometry, alternative);
    }
    stored.alternativeGeometry = hasQform ? std::optional(alternative) : std::nullopt;
  }
  const mat44 & sform = header.sto_xyz;
  stored.geometry.sourceHeader = nlohmann::json{
    { "format", "nifti" },
    { "index_to_lps", GetIndexToPhysicalMap(stored.geometry).rows },
    { "qform_code", header.qform_code },
    { "quaternion", { header.quatern_b, header.quatern_c, header.quatern_d } },
    { "qoffset", { header.qoffset_x, header.qoffset_y, header.qoffset_z } },
    { "pixdim", { header.qfac < 0 ? -1 : 1, header.dx, header.dy, header.dz } },
    { "sform_code", header.sform_code },
    { "sform", header.sform_code > 0 ? ConvertToMap(sform).rows : AffineMap().rows },
    { "xyzt_units", SPACE_TIME_TO_XYZT(header.xyz_units, header.time_units) }
  }.dump();
}

SegmentNames
ReadLabelTable(const nifti_image & header)
{
  SegmentNames names;
  for (const nifti1_extension & extension : std::span(header.ext_list, header.num_ext))
  {
    pugi::xml_document document;
    document.load_buffer(extension.edata, strnlen(extension.edata, extension.esize - 8));
    for (const pugi::xml_node label :
         document.first_element_by_path("CaretExtension/VolumeInformation/LabelTable").children("Label"))
    {
      names[label.attribute("Key").as_uint()] = label.text().get();
    }
  }
  return names;
}

/** Returns the header extensions, which precede the voxels. */
std::string
FormatExtensions(const SegmentNames & names)
{
  pugi::xml_document document;
  pugi::xml_node     volume = document.append_child("CaretExtension").append_child("VolumeInformation");
  volume.append_attribute("Index") = 0;
  pugi::xml_node table = volume.append_child("LabelTable");
  volume.append_child("VolumeType").text() = "Label";
  for (const auto & [label, name] : names)
  {
    if (!name.empty())
    {
      pugi::xml_node entry = table.append_child("Label");
      const auto [red, green, blue] = GetLabelColor(label);
      for (const auto & [key, value] : { std::pair("Key", static_cast<double>(label)),
                                         { "Red", red },
                                         { "Green", green },
                                         { "Blue", blue },
                                         { "Alpha", 1.0 } })
      {
        entry.append_attribute(key).set_value(value, 10);
      }
      entry.text() = name.c_str();
    }
  }
  if (table.first_child().empty())
  {
    return std::string(4, '\0'); // NOLINT(modernize-return-braced-init-list): braces would give two characters
  }
  std::ostringstream stream;
  document.save(stream, "", pugi::format_raw);
  std::string xml = stream.str();
  xml.resize((xml.size() + 8 + 15) / 16 * 16 - 8);
  const std::array<int32_t, 3> prefix{ 1, static_cast<int32_t>(xml.size() + 8), NIFTI_ECODE_CARET };
  std::string                  bytes(reinterpret_cast<const char *>(prefix.data()), sizeof(prefix));
  return bytes.replace(0, 4, { '\1', '\0', '\0', '\0' }) + xml;
}

void
SetQform(nifti_1_header & header, const AffineMap & map)
{
  float * const pixdim = header.pixdim;
  nifti_mat44_to_quatern(ConvertToMatrix(map),
                         &header.quatern_b,
                         &header.quatern_c,
                         &header.quatern_d,
                         &header.qoffset_x,
                         &header.qoffset_y,
                         &header.qoffset_z,
                         &pixdim[1],
                         &pixdim[2],
                         &pixdim[3],
                         pixdim);
}

void
SetSform(nifti_1_header & header, const AffineMap & map)
{
  std::ranges::copy(map.rows[0], header.srow_x);
  std::ranges::copy(map.rows[1], header.srow_y);
  std::ranges::copy(map.rows[2], header.srow_z);
}

/** Copies the source's qform and sform, adjusted if the grid has changed. Returns false if there are none. */
bool
InheritTransforms(const Geometry & geometry, nifti_1_header & header)
{
  const auto source = nlohmann::json::parse(geometry.sourceHeader, nullptr, false);
  if (!source.is_object() || source.value("format", "") != "nifti")
  {
    return false;
  }
  using Rows = decltype(AffineMap::rows);
  const AffineMap stated{ source.at("index_to_lps").get<Rows>() };
  AffineMap       actual = GetIndexToPhysicalMap(geometry);
  for (size_t row = 0; geometry.dimension == 2 && row < 3; ++row)
  {
    actual.rows[row][2] = stated.rows[row][2];
    actual.rows[2] = stated.rows[2];
  }
  const AffineMap toSource = stated.ComputeInverse() * actual;
  const bool      isUnchanged =
    std::ranges::equal(toSource.rows, AffineMap().rows, [](const auto & first, const auto & second) {
      return std::ranges::equal(first, second, [](double a, double b) { return std::abs(a - b) < 1e-6; });
    });
  header.qform_code = source.at("qform_code");
  header.sform_code = source.at("sform_code");
  header.xyzt_units = static_cast<char>(source.at("xyzt_units").get<int>());
  using Triple = std::tuple<float, float, float>;
  std::tie(header.quatern_b, header.quatern_c, header.quatern_d) = source.at("quaternion").get<Triple>();
  std::tie(header.qoffset_x, header.qoffset_y, header.qoffset_z) = source.at("qoffset").get<Triple>();
  std::ranges::copy(source.at("pixdim").get<std::array<float, 4>>(), header.pixdim);
  SetSform(header, AffineMap{ source.at("sform").get<Rows>() } * (isUnchanged ? AffineMap() : toSource));
  if (!isUnchanged)
  {
    const float * const pixdim = header.pixdim;
    SetQform(header,
             ConvertToMap(nifti_quatern_to_mat44(header.quatern_b,
                                                 header.quatern_c,
                                                 header.quatern_d,
                                                 header.qoffset_x,
                                                 header.qoffset_y,
                                                 header.qoffset_z,
                                                 pixdim[1],
                                                 pixdim[2],
                                                 pixdim[3],
                                                 pixdim[0])) *
               toSource);
  }
  return isUnchanged || header.qform_code > 0 || header.sform_code > 0;
}

bool
IsNifti2(const Path & path)
{
  const ImageView        start = ReadRawArray({ path, 0, UCHAR, 8, false, true });
  const std::string_view magic(static_cast<const char *>(start.data) + 4, 3);
  return magic == "n+2" || magic == "ni2";
}
} // namespace

StoredImage
DescribeNifti(const Path & path, const ReadContext & context)
{
  [[maybe_unused]] static const bool                          isSilenced = (nifti_set_debug_level(0), true);
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> header(nifti_image_read(path.c_str(), 0),
                                                                     nifti_image_free);
  if (header == nullptr && IsNifti2(path))
  {
    ThrowError("it is NIfTI-2, which ITK does not read; save it as NIfTI-1, as nibabel's Nifti1Image.from_image does");
  }
  if (header == nullptr && nifti_is_gzfile(path.c_str()) == 0 && ReadFileBytes(path, 2) == "\x1f\x8b")
  {
    ThrowError("it is compressed with gzip, so its name must end in .gz");
  }
  const auto * const type =
    header != nullptr ? std::ranges::find(Types, header->datatype, &NiftiType::code) : Types.end();
  if (type == Types.end())
  {
    ThrowHeaderError();
  }
  StoredImage stored;
  stored.format = "NIfTI";
  stored.type = type->type;
  stored.files = { path, header->fname, header->iname };
  if (header->nifti_type == NIFTI_FTYPE_ANALYZE)
  {
    stored.format = "Analyze";
    stored.geometry = DescribeWithItk(path, context).geometry;
  }
  else
  {
    ReadGeometry(*header, stored);
  }
  for (int axis = std::max(header->ndim, 2); axis > 0; --axis)
  {
    const size_t extent = stored.shape.emplace_back(std::max(header->dim[axis], 1));
    const bool   isChannels =
      axis == 5 || (axis == 4 && (extent <= MaximumStackedChannels || context.role == Role::Probabilities));
    stored.axes += axis <= 3 ? "xyz"[axis - 1] : "tc"[isChannels ? 1 : 0];
  }
  const bool isColor = type->componentCount > 2;
  if (type->componentCount > 1)
  {
    stored.axes += isColor ? 's' : 'c';
    stored.shape.push_back(type->componentCount);
  }
  // A slope of 0 turns off the intercept too.
  if (header->scl_slope != 0 && !isColor)
  {
    stored.slope = header->scl_slope;
    stored.intercept = header->scl_inter;
  }
  stored.classNames = ReadLabelTable(*header);
  const RawArray array{ header->iname,
                        static_cast<uint64_t>(std::max(header->iname_offset, 0)),
                        stored.type,
                        stored.GetValueCount(),
                        header->byteorder != nifti_short_order(),
                        nifti_is_gzfile(header->iname) != 0 };
  stored.readValues = [array](const Execution &) { return ReadRawArray(array); };
  return stored;
}

void
WriteNifti(const ImageView & image, const SegmentNames & names, const Path & path)
{
  const Geometry & geometry = image.geometry;
  if (std::ranges::max(geometry.size) > INT16_MAX)
  {
    ThrowError(
      "NIfTI holds up to {} pixels along an axis, and the image is {}; write NRRD", INT16_MAX, geometry.FormatSize());
  }
  const std::string extensions = FormatExtensions(names);
  nifti_1_header    header{};
  header.sizeof_hdr = sizeof(header);
  std::ranges::copy("n+1", header.magic);
  std::ranges::fill(header.dim, 1);
  std::ranges::fill(header.pixdim, 1);
  header.dim[0] = static_cast<int16_t>(geometry.dimension);
  std::ranges::copy(geometry.size, &header.dim[1]);
  header.datatype = static_cast<int16_t>(std::ranges::find(Types, image.type, &NiftiType::type)->code);
  header.bitpix = static_cast<int16_t>(8 * GetValueSize(image.type));
  header.vox_offset = static_cast<float>(sizeof(header) + extensions.size());
  header.scl_slope = 1;
  if (!InheritTransforms(geometry, header))
  {
    const AffineMap map = FlipXY * GetIndexToPhysicalMap(geometry);
    SetQform(header, map);
    SetSform(header, map);
    header.qform_code = header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    // ITK would rescale micrometres in this file, and does not in the TIFF or NRRD that they come from.
    header.xyzt_units = geometry.unit.empty() ? NIFTI_UNITS_MM : NIFTI_UNITS_UNKNOWN;
  }
  AppendBytes(path,
              { { reinterpret_cast<const char *>(&header), sizeof(header) }, extensions, GetPixelBytes(image) },
              nifti_is_gzfile(path.c_str()) != 0);
}
} // namespace itk::segtree

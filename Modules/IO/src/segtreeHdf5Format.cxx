// SPDX-License-Identifier: Apache-2.0
#include "itk_H5Cpp.h"
#include "itksys/SystemTools.hxx"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeHdf5.h"
#include "segtreeRawValues.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace itk::segtree
{
namespace
{
constexpr const char * ItkGroup = "ITKImage/0/";

template <typename TTask>
auto
RunOnFile(const Path & path, const TTask & task)
{
  const std::scoped_lock lock(GetHdf5Mutex());
  H5::Exception::dontPrint();
  try
  {
    return task(H5::H5File(path.string(), H5F_ACC_RDONLY));
  }
  catch (const H5::Exception &)
  {
    ThrowError("there is no such dataset, or the file is truncated, damaged or compressed by a plugin");
  }
}

std::string
FindSingleImage(const H5::H5File & file)
{
  if (file.nameExists("ITKImage"))
  {
    return Format("{}VoxelData", ItkGroup);
  }
  std::vector<std::string> names;
  const auto               visit = [](hid_t root, const char * name, const H5L_info_t * link, void * found) {
    if (const hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(root, name, H5P_DEFAULT) : -1; object >= 0)
    {
      if (H5Iget_type(object) == H5I_DATASET && H5::DataSet(object).getSpace().getSimpleExtentNdims() >= 2)
      {
        static_cast<std::vector<std::string> *>(found)->emplace_back(name);
      }
      H5Oclose(object);
    }
    return herr_t{};
  };
  H5Lvisit(file.getId(), H5_INDEX_NAME, H5_ITER_INC, visit, &names);
  if (names.size() != 1)
  {
    std::string choices;
    std::ranges::for_each(names, [&](const std::string & name) { choices += ' ' + file.getFileName() + '/' + name; });
    ThrowError("it holds {}{}{}", FormatCount(names.size(), "image"), names.empty() ? "" : "; name one of", choices);
  }
  return names.front();
}

IOComponentEnum
ReadValueType(const H5::DataSet & dataset)
{
  const size_t byteCount = dataset.getDataType().getSize();
  switch (dataset.getTypeClass())
  {
    case H5T_FLOAT:
      return byteCount <= 4 ? IOComponentEnum::FLOAT : IOComponentEnum::DOUBLE;
    case H5T_INTEGER:
      return GetValueType(dataset.getIntType().getSign() == H5T_SGN_NONE ? 'u' : 'i', byteCount);
    // h5py stores booleans as an enumeration.
    case H5T_ENUM:
      return GetValueType('i', byteCount);
    default:
      ThrowError("its dataset does not hold numbers");
  }
}

const H5::PredType &
GetNativeType(IOComponentEnum type)
{
  using enum IOComponentEnum;
  using Native = H5::PredType;
  const std::map<IOComponentEnum, const Native *> types{
    { UCHAR, &Native::NATIVE_UINT8 },      { CHAR, &Native::NATIVE_INT8 },      { USHORT, &Native::NATIVE_UINT16 },
    { SHORT, &Native::NATIVE_INT16 },      { UINT, &Native::NATIVE_UINT32 },    { INT, &Native::NATIVE_INT32 },
    { ULONGLONG, &Native::NATIVE_UINT64 }, { LONGLONG, &Native::NATIVE_INT64 }, { FLOAT, &Native::NATIVE_FLOAT },
    { DOUBLE, &Native::NATIVE_DOUBLE }
  };
  return *types.at(type);
}

/** Returns an empty list unless the attribute exists and holds strings. */
std::vector<std::string>
ReadStringAttribute(const H5::H5Object & object, const char * name)
{
  std::vector<std::string> texts;
  if (!object.attrExists(name) || object.openAttribute(name).getTypeClass() != H5T_STRING)
  {
    return texts;
  }
  const H5::Attribute attribute = object.openAttribute(name);
  const H5::StrType   type = attribute.getStrType();
  const size_t        count = attribute.getSpace().getSimpleExtentNpoints();
  if (type.isVariableStr())
  {
    std::vector<char *> pointers(count);
    attribute.read(type, static_cast<void *>(pointers.data()));
    for (char * const pointer : pointers)
    {
      texts.emplace_back(pointer != nullptr ? pointer : "");
      H5free_memory(pointer);
    }
    return texts;
  }
  std::string bytes(count * type.getSize(), '\0');
  attribute.read(type, static_cast<void *>(bytes.data()));
  while (texts.size() < count)
  {
    const std::string text = bytes.substr(texts.size() * type.getSize(), type.getSize());
    texts.push_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

char
GetAxisName(const std::string & label)
{
  const std::string name = itksys::SystemTools::LowerCase(label);
  const bool        isKnown =
    (name.size() == 1 && std::string_view("tzyxc").contains(name)) || name.starts_with("channel") || name == "time";
  return isKnown ? name.front() : StoredImage::UnnamedAxis;
}

/** Reads the axis names from the axistags of ilastik and VIGRA, HDF5's dimension labels, or an attribute "axes". */
void
ReadAxes(const H5::DataSet & dataset, StoredImage & stored)
{
  std::vector<std::string> labels = ReadStringAttribute(dataset, "DIMENSION_LABELS");
  labels = labels.empty() ? ReadStringAttribute(dataset, "axes") : labels;
  if (labels.size() == 1)
  {
    const std::string letters = labels.front();
    labels.clear();
    std::ranges::for_each(letters, [&labels](char letter) { labels.emplace_back(1, letter); });
  }
  for (const std::string & text : ReadStringAttribute(dataset, "axistags"))
  {
    labels.clear();
    const auto tags = nlohmann::json::parse(text);
    for (const auto & tag : tags.at("axes"))
    {
      const size_t axis = std::string_view("xyz").find(GetAxisName(labels.emplace_back(tag.at("key"))));
      if (const double resolution = tag.value("resolution", 0.0); axis < 3 && resolution > 0)
      {
        stored.geometry.spacing[axis] = resolution;
      }
    }
  }
  stored.axes.assign(stored.shape.size(), StoredImage::UnnamedAxis);
  if (labels.size() == stored.shape.size())
  {
    std::ranges::transform(labels, stored.axes.begin(), GetAxisName);
  }
}

/** The attributes are ordered z, y, x. Fiji writes three values even for a 2D image. */
void
ReadSpacing(const H5::DataSet & dataset, Geometry & geometry)
{
  for (const std::string name : { "element_size_um", "resolution" })
  {
    std::vector<double> values(
      dataset.attrExists(name) ? dataset.openAttribute(name).getSpace().getSimpleExtentNpoints() : 0);
    if (values.size() == 2 || values.size() == 3)
    {
      dataset.openAttribute(name).read(H5::PredType::NATIVE_DOUBLE, values.data());
      std::ranges::reverse_copy(values, geometry.spacing.begin());
      geometry.unit = name == "resolution" ? "" : "micron";
    }
  }
}

/** The layout of itk::HDF5ImageIO. */
void
ReadItkGeometry(const H5::H5File & file, StoredImage & stored)
{
  const auto readArray = [&file](const char * name) {
    const H5::DataSet   dataset = file.openDataSet(Format("{}{}", ItkGroup, name));
    std::vector<double> values(dataset.getSpace().getSimpleExtentNpoints());
    dataset.read(values.data(), H5::PredType::NATIVE_DOUBLE);
    return values;
  };
  const std::vector<double> spacing = readArray("Spacing");
  const std::vector<double> origin = readArray("Origin");
  const std::vector<double> directions = readArray("Directions");
  const size_t              dimension = spacing.size();
  if (dimension < 2 || dimension > 4 || stored.shape.size() - dimension > 1)
  {
    ThrowHeaderError();
  }
  Geometry & geometry = stored.geometry;
  geometry.located = true;
  geometry.dimension = std::min<size_t>(dimension, 3);
  for (size_t axis = 0; axis < geometry.dimension; ++axis)
  {
    geometry.spacing[axis] = spacing[axis];
    geometry.origin[axis] = origin.at(axis);
    for (size_t row = 0; row < geometry.dimension; ++row)
    {
      geometry.direction[row][axis] = directions.at(axis * dimension + row);
    }
  }
  stored.axes = std::string("czyxc").substr(4 - dimension, stored.shape.size());
}
} // namespace

StoredImage
DescribeHdf5(const Path & path, const std::string & dataset)
{
  return RunOnFile(path, [&](const H5::H5File & file) {
    const std::string    name = dataset.empty() ? FindSingleImage(file) : dataset;
    const H5::DataSet    opened = file.openDataSet(name);
    std::vector<hsize_t> shape(opened.getSpace().getSimpleExtentNdims());
    opened.getSpace().getSimpleExtentDims(shape.data());

    StoredImage stored;
    stored.format = "HDF5";
    stored.files = { path };
    stored.shape.assign(shape.begin(), shape.end());
    stored.isChannelAxisFirst = true;
    stored.type = ReadValueType(opened);
    stored.geometry.located = false;
    ReadAxes(opened, stored);
    ReadSpacing(opened, stored.geometry);
    if (name.ends_with(Format("{}VoxelData", ItkGroup)))
    {
      ReadItkGeometry(file, stored);
    }
    else if (shape.size() == 3 && shape.front() == 1 && std::ranges::count(stored.axes, StoredImage::UnnamedAxis) == 3)
    {
      stored.axes = "zyx";
      stored.geometry.dimension = 3;
    }
    stored.readValues = [path, name, type = stored.type, count = stored.GetValueCount()](const Execution &) {
      return RunOnFile(path, [&](const H5::H5File & reopened) {
        const H5::DataSet source = reopened.openDataSet(name);
        if (std::cmp_not_equal(source.getSpace().getSimpleExtentNpoints(), count))
        {
          ThrowTruncatedError();
        }
        ImageView values = AllocateValues(type, count);
        source.read(GetWritableData(values), GetNativeType(type));
        return values;
      });
    };
    return stored;
  });
}

bool
HasTreeAttribute(const Path & path)
{
  const auto isTree = [](const H5::H5File & file) { return file.attrExists("format") && file.nameExists("merges"); };
  return ReadFileBytes(path, 4) == "\x89HDF" && RunOnFile(path, isTree);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkMacro.h"
#include "segtreeFormat.h"
#include "segtreeGlobalHeaps.h"
#include "segtreeHdf5.h"
#include "segtreeTreeFile.h"
#include "segtreeTreeFormat.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace itk::segtree
{
namespace
{
using namespace treeformat;

template <typename T>
void
ReadAttribute(const H5::H5File & file, const char * name, T * values, size_t count = 1)
{
  if (!file.attrExists(name) ||
      file.openAttribute(name).getSpace().getSimpleExtentNpoints() != static_cast<hssize_t>(count))
  {
    ThrowError("the attribute '{}' is missing or does not have {} values", name, count);
  }
  file.openAttribute(name).read(GetAttributeType<T>(), values);
}

/** Throws if the dataset is missing or its values are stored outside `file`. */
H5::DataSet
OpenDataSet(const H5::H5File & file, const char * name)
{
  H5L_info_t link{};
  if (H5Lget_info(file.getId(), name, &link, H5P_DEFAULT) < 0)
  {
    ThrowError("the dataset '{}' is missing", name);
  }
  if (link.type == H5L_TYPE_HARD)
  {
    const H5::DataSet dataset = file.openDataSet(name);
    if (const auto layout = dataset.getCreatePlist();
        layout.getLayout() != H5D_VIRTUAL && layout.getExternalCount() == 0)
    {
      return dataset;
    }
  }
  ThrowError("the dataset '{}' is a link or has external storage, which a tree file must not have", name);
}

Shape
ReadShape(const H5::H5File & file, const char * name)
{
  const H5::DataSpace space = OpenDataSet(file, name).getSpace();
  Shape               shape(space.getSimpleExtentNdims());
  space.getSimpleExtentDims(shape.data());
  return shape;
}

template <typename TVector>
void
ReadArray(const H5::H5File & file, const char * name, const H5::PredType & type, const Shape & shape, TVector & values)
{
  constexpr size_t MaximumDeflateRatio = 1032;
  if (ReadShape(file, name) != shape)
  {
    ThrowError("the dataset '{}' has the wrong shape", name);
  }
  const size_t count = CountElements(shape);
  if (count / MaximumDeflateRatio > file.getFileSize())
  {
    ThrowError("the dataset '{}' declares {} values, which is more than the file can hold", name, count);
  }
  values.resize(count * type.getSize() / sizeof(values[0]));
  OpenDataSet(file, name).read(values.data(), type);
}

/** Returns an empty string if the attribute is missing. */
std::string
ReadStringAttribute(const H5::H5File & file, const char * name)
{
  std::string text;
  if (file.attrExists(name) && file.openAttribute(name).getSpace().getSimpleExtentNpoints() == 1)
  {
    const H5::Attribute attribute = file.openAttribute(name);
    if (const H5::StrType type = attribute.getStrType(); !type.isVariableStr())
    {
      attribute.read(type, text);
    }
    else
    {
      // The std::string overload crashes on an attribute that was never written.
      char * characters = nullptr;
      attribute.read(type, static_cast<void *>(&characters));
      const std::unique_ptr<char, herr_t (*)(void *)> owner(characters, H5free_memory);
      text = characters != nullptr ? characters : "";
    }
  }
  return text;
}

Sampling
ReadSampling(const H5::H5File & file)
{
  const std::string name = ReadStringAttribute(file, "sampler");
  const size_t      index = std::ranges::find(SamplingNames, name) - SamplingNames.begin();
  if (index == SamplingNames.size())
  {
    ThrowError("the attribute 'sampler' must be none, bottom_up or top_down; got '{}'", name);
  }
  return static_cast<Sampling>(index);
}

void
RequireKnownFormat(const H5::H5File & file)
{
  if (ReadStringAttribute(file, "format") != FormatName)
  {
    ThrowError("it is an HDF5 file, but not a segmentation tree");
  }
  int64_t version = 0;
  ReadAttribute(file, "version", &version);
  if (version < 1 || version > LatestVersion)
  {
    ThrowError("unsupported format version {}; this release reads up to {}", version, LatestVersion);
  }
}

Geometry
ReadGeometry(const H5::H5File & file, const Shape & shape)
{
  if (shape.size() != 2 && shape.size() != 3)
  {
    ThrowError("the dataset 'superpixels' has {} dimensions; expected 2 or 3", shape.size());
  }
  Geometry     geometry;
  const size_t dimension = geometry.dimension = shape.size();
  std::copy(shape.rbegin(), shape.rend(), geometry.size.begin());
  ReadAttribute(file, "spacing", geometry.spacing.data(), dimension);
  ReadAttribute(file, "origin", geometry.origin.data(), dimension);
  ReadAttribute(file, "index", geometry.index.data(), dimension);
  int64_t located = 1;
  if (file.attrExists("located"))
  {
    ReadAttribute(file, "located", &located);
  }
  geometry.located = located != 0;
  geometry.unit = ReadStringAttribute(file, "unit");
  geometry.sourceHeader = ReadStringAttribute(file, "source_header");
  std::array<double, 9> direction{};
  ReadAttribute(file, "direction", direction.data(), dimension * dimension);
  for (size_t row = 0; row < dimension; ++row)
  {
    std::copy_n(&direction[row * dimension], dimension, geometry.direction[row].begin());
  }
  if (const auto corner = geometry.GetPosition({ 1, 1, 1 }); !std::isfinite(corner[0] + corner[1] + corner[2]))
  {
    ThrowError("the attributes 'spacing', 'origin' and 'direction' must be finite");
  }
  [[maybe_unused]] const Grid sizeCheck(geometry);
  return geometry;
}

ProbabilityRows
ReadDenseProbabilities(const H5::H5File & file, hsize_t rowCount, hsize_t classCount)
{
  std::vector<float> probabilities;
  ReadArray(file, "class_probabilities", H5::PredType::NATIVE_FLOAT, { rowCount, classCount }, probabilities);
  ProbabilityRows rows(rowCount, classCount);
  for (size_t row = 0; row < rowCount; ++row)
  {
    rows.SetRow(row, &probabilities[row * classCount]);
  }
  return rows;
}

ProbabilityRows
ReadSparseProbabilities(const H5::H5File & file, hsize_t rowCount, hsize_t classCount)
{
  const Shape  shape = ReadShape(file, "class_indices");
  const size_t maximumWidth = std::min<size_t>(classCount - 1, ProbabilityRows::MaximumKeptCount);
  if (shape.size() != 2 || shape[0] != rowCount || shape[1] == 0 || shape[1] > maximumWidth)
  {
    ThrowError("the dataset 'class_indices' must have {} rows and 1 to {} columns", rowCount, maximumWidth);
  }
  // A wider type than the stored one, because HDF5 clamps values to the range of the type.
  std::vector<int32_t> indices;
  std::vector<float>   probabilities;
  ReadArray(file, "class_indices", H5::PredType::NATIVE_INT32, shape, indices);
  ReadArray(file, "class_probabilities", H5::PredType::NATIVE_FLOAT, shape, probabilities);
  ProbabilityRows                     rows(rowCount, classCount, shape[1]);
  std::vector<ProbabilityRows::Entry> entries;
  for (size_t row = 0; row < rowCount; ++row)
  {
    entries.clear();
    for (size_t element = row * shape[1]; element < (row + 1) * shape[1]; ++element)
    {
      const ProbabilityRows::Entry entry{ static_cast<uint32_t>(indices[element]), probabilities[element] };
      const float                  maximum = entries.empty() ? 1 : entries.back().probability;
      if (const bool isValid = entry.probability >= 0 && entry.probability <= maximum; !isValid)
      {
        ThrowError("row {} of `class_probabilities` must be non-increasing and in [0, 1]", row);
      }
      if (entry.classIndex >= classCount ||
          (entry.probability > 0 &&
           std::ranges::contains(entries, entry.classIndex, &ProbabilityRows::Entry::classIndex)))
      {
        ThrowError("row {} of `class_indices` must have distinct values in [0, {}]; got {}",
                   row,
                   classCount - 1,
                   indices[element]);
      }
      entries.push_back(entry);
    }
    rows.SetEntries(row, entries.data(), entries.size());
  }
  return rows;
}

uint32_t
ReadMinimumObjectSize(const H5::H5File & file)
{
  int64_t size = 0;
  if (file.attrExists("minimum_object_size"))
  {
    ReadAttribute(file, "minimum_object_size", &size);
  }
  if (!std::in_range<uint32_t>(size))
  {
    ThrowError("the attribute 'minimum_object_size' must be in [0, {}]; got {}", UINT32_MAX, size);
  }
  return size;
}

ClassProbabilities
ReadClasses(const H5::H5File & file, hsize_t superpixelCount)
{
  const Shape shape = ReadShape(file, "class_labels");
  if (shape.size() != 1 || shape[0] < 2 || shape[0] > UINT16_MAX)
  {
    ThrowError("the dataset 'class_labels' must have 2 to {} values", UINT16_MAX);
  }
  ClassProbabilities classes;
  ReadArray(file, "class_labels", H5::PredType::NATIVE_INT64, shape, classes.ids);
  classes.values = file.nameExists("class_indices") ? ReadSparseProbabilities(file, superpixelCount, shape[0])
                                                    : ReadDenseProbabilities(file, superpixelCount, shape[0]);
  std::istringstream names(ReadStringAttribute(file, "class_names"));
  for (const int64_t label : classes.ids)
  {
    std::string line;
    std::getline(names, line);
    const std::string multiline = ReadStringAttribute(file, Format("class_name_{}", label).c_str());
    classes.names.push_back(multiline.empty() ? line : multiline);
  }
  return classes;
}

Tree
ReadContents(const H5::H5File & file)
{
  auto        superpixels = std::make_shared<Superpixels>();
  const Shape shape = ReadShape(file, "superpixels");
  superpixels->geometry = ReadGeometry(file, shape);
  ReadArray(file, "superpixels", H5::PredType::NATIVE_UINT32, shape, superpixels->labels);
  superpixels->count = *std::ranges::max_element(superpixels->labels);

  const Shape mergeShape = ReadShape(file, "merges");
  if (mergeShape.empty() || mergeShape[0] >= std::min<size_t>(superpixels->count, superpixels->labels.size()))
  {
    ThrowError("the dataset 'merges' has too many rows for {} superpixels", superpixels->count);
  }
  Tree tree;
  tree.superpixels = superpixels;
  ReadAttribute(file, "best_level", &tree.bestLevel);
  tree.minimumObjectSize = ReadMinimumObjectSize(file);
  ReadArray(file, "merges", H5::PredType::NATIVE_UINT32, { mergeShape[0], 2 }, tree.merges);
  ReadArray(file, "levels", H5::PredType::NATIVE_DOUBLE, { mergeShape[0] }, tree.levels);
  if (file.nameExists("stages"))
  {
    ReadArray(file, "stages", H5::PredType::NATIVE_UINT32, { mergeShape[0] }, tree.stages);
  }
  tree.sampling = ReadSampling(file);
  if (tree.sampling != Sampling::None)
  {
    ReadArray(file, "marginals", H5::PredType::NATIVE_DOUBLE, { mergeShape[0] }, tree.marginals);
  }
  if (file.nameExists("source_ids"))
  {
    LabelIds & ids = superpixels->sourceIds;
    ids.isSigned = OpenDataSet(file, "source_ids").getIntType().getSign() != H5T_SGN_NONE;
    ReadArray(file, "source_ids", GetIdType(ids.isSigned), { superpixels->count }, ids.values);
  }
  if (file.nameExists("class_labels"))
  {
    superpixels->classes = ReadClasses(file, superpixels->count);
  }
  VerifyTree(tree);
  return tree;
}

/** Disables HDF5 plugins during its lifetime, so that a file cannot cause a shared library to be loaded. */
class PluginGuard
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PluginGuard);

  PluginGuard()
  {
    H5PLget_loading_state(&m_PreviousState);
    H5PLset_loading_state(0);
  }
  ~PluginGuard() { H5PLset_loading_state(m_PreviousState); }

private:
  unsigned int m_PreviousState{};
};

/** Opens a tree file, returns read(file), and prefixes any error message with `path`. */
template <typename TRead>
auto
ReadTreeFile(const std::filesystem::path & path, const TRead & read)
{
  RequireReadableFile(path);
  const std::scoped_lock lock(GetHdf5Mutex());
  const PluginGuard      pluginGuard;
  H5::Exception::dontPrint();
  try
  {
    if (!H5::H5File::isHdf5(path.string()))
    {
      ThrowError("it is not a tree file");
    }
    const H5::H5File file(path.string(), H5F_ACC_RDONLY);
    VerifyGlobalHeaps(file);
    RequireKnownFormat(file);
    return read(file);
  }
  catch (const H5::Exception &)
  {
    ThrowError("cannot read {}: the file is truncated or damaged, or compressed by a plugin", path.string());
  }
  catch (const ExceptionObject & error)
  {
    ThrowError("cannot read {}: {}", path.string(), error.GetDescription());
  }
}
} // namespace

Tree
ReadTree(const std::filesystem::path & path)
{
  return ReadTreeFile(path, ReadContents);
}

Geometry
ReadTreeGeometry(const std::filesystem::path & path)
{
  return ReadTreeFile(path, [](const H5::H5File & file) { return ReadGeometry(file, ReadShape(file, "superpixels")); });
}
} // namespace itk::segtree

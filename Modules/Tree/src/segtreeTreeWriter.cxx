// SPDX-License-Identifier: Apache-2.0
#include "itk_zlib.h"
#include "segtreeFormat.h"
#include "segtreeHdf5.h"
#include "segtreeTreeFile.h"
#include "segtreeTreeFormat.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
using namespace treeformat;

H5::DataSpace
MakeDataSpace(const Shape & shape)
{
  return { static_cast<int>(shape.size()), shape.data() };
}

template <typename T>
void
WriteAttribute(const H5::H5File & file, const char * name, const T * values, const Shape & shape = {})
{
  file.createAttribute(name, GetAttributeType<T>(), MakeDataSpace(shape)).write(GetAttributeType<T>(), values);
}

void
WriteStringAttribute(const H5::H5File & file, const char * name, const std::string & text)
{
  const H5::StrType type(H5::PredType::C_S1, H5T_VARIABLE);
  file.createAttribute(name, type, H5::DataSpace()).write(type, text);
}

/** A contiguous range of values that forms one HDF5 chunk. The last chunk along an axis may be partial. */
struct Chunk
{
  hsize_t      first;
  hsize_t      count;
  Buffer<Byte> compressed;
};

/** Splits an array of `shape` into chunks of about 2^18 values, and writes their shape to `chunkShape`. */
std::vector<Chunk>
SplitIntoChunks(const Shape & shape, Shape & chunkShape)
{
  constexpr hsize_t MaximumChunkSize = hsize_t{ 1 } << 18;
  size_t            axis = shape.size() - 1;
  hsize_t           stride = 1;
  for (; axis > 0 && stride * shape[axis] <= MaximumChunkSize; --axis)
  {
    stride *= shape[axis];
  }
  chunkShape = shape;
  std::fill_n(chunkShape.begin(), axis, 1);
  chunkShape[axis] = std::min(shape[axis], MaximumChunkSize / stride);

  std::vector<Chunk> chunks;
  const hsize_t      axisValueCount = stride * shape[axis];
  for (hsize_t first = 0; first < CountElements(shape); first += chunks.back().count)
  {
    chunks.push_back({ first, std::min(CountElements(chunkShape), axisValueCount - first % axisValueCount), {} });
  }
  return chunks;
}

/** Writes datasets, compressing the chunks in parallel, which HDF5 does not. Deflate's checksum detects corruption. */
struct ArrayWriter
{
  const H5::H5File & file;
  const Execution &  execution;

  void
  operator()(const char * name, const void * values, const H5::PredType & type, const Shape & shape) const
  {
    constexpr int               DeflateLevel = 1;
    const H5::DSetCreatPropList properties;
    H5Pset_obj_track_times(properties.getId(), false);
    if (shape[0] == 0)
    {
      file.createDataSet(name, type, MakeDataSpace(shape), properties);
      return;
    }
    Shape              chunkShape;
    std::vector<Chunk> chunks = SplitIntoChunks(shape, chunkShape);
    execution.ForEach(chunks.size(), [&, valueBytes = type.getSize()](size_t index) {
      Chunk &      chunk = chunks[index];
      Buffer<Byte> padded(CountElements(chunkShape) * valueBytes, 0);
      std::copy_n(
        static_cast<const Byte *>(values) + chunk.first * valueBytes, chunk.count * valueBytes, padded.begin());
      uLong        bytes = compressBound(padded.size());
      Buffer<Byte> compressed(bytes);
      if (compress2(compressed.data(), &bytes, padded.data(), padded.size(), DeflateLevel) != Z_OK)
      {
        throw std::bad_alloc();
      }
      chunk.compressed.assign(compressed.data(), compressed.data() + bytes);
    });

    properties.setChunk(static_cast<int>(chunkShape.size()), chunkShape.data());
    properties.setDeflate(DeflateLevel);
    const H5::DataSet dataset = file.createDataSet(name, type, MakeDataSpace(shape), properties);
    for (Chunk & chunk : chunks)
    {
      Shape offset(shape.size());
      for (size_t axis = shape.size(); axis-- > 0; chunk.first /= shape[axis])
      {
        offset[axis] = chunk.first % shape[axis];
      }
      const Buffer<Byte> bytes = std::move(chunk.compressed);
      if (H5Dwrite_chunk(dataset.getId(), H5P_DEFAULT, 0, offset.data(), bytes.size(), bytes.data()) < 0)
      {
        throw std::bad_alloc();
      }
    }
  }
};

void
WriteGeometry(const H5::H5File & file, const Geometry & geometry)
{
  const hsize_t       dimension = geometry.dimension;
  std::vector<double> direction;
  for (size_t row = 0; row < dimension; ++row)
  {
    direction.insert(direction.end(), geometry.direction[row].begin(), geometry.direction[row].begin() + dimension);
  }
  WriteAttribute(file, "spacing", geometry.spacing.data(), { dimension });
  WriteAttribute(file, "origin", geometry.origin.data(), { dimension });
  WriteAttribute(file, "direction", direction.data(), { dimension, dimension });
  WriteAttribute(file, "index", geometry.index.data(), { dimension });
  const int64_t located = geometry.located ? 1 : 0;
  WriteAttribute(file, "located", &located);
  WriteStringAttribute(file, "unit", geometry.unit);
  if (!geometry.sourceHeader.empty())
  {
    WriteStringAttribute(file, "source_header", geometry.sourceHeader);
  }
}

void
WriteClasses(const ArrayWriter & writeArray, const ClassProbabilities & classes, hsize_t superpixelCount)
{
  const Shape     shape{ superpixelCount, classes.values.GetKeptCount() };
  Buffer<uint8_t> indices(classes.values.IsSparse() ? CountElements(shape) : 0, 0);
  Buffer<float>   probabilities(CountElements(shape), 0.0F);
  for (size_t row = 0; row < superpixelCount; ++row)
  {
    size_t element = row * shape[1];
    classes.values.ForEachEntry(row, [&](uint32_t index, float probability) {
      if (!indices.empty())
      {
        indices[element] = index;
      }
      probabilities[element++] = probability;
    });
  }
  writeArray("class_labels", classes.ids.data(), H5::PredType::NATIVE_INT64, { classes.ids.size() });
  writeArray("class_probabilities", probabilities.data(), H5::PredType::NATIVE_FLOAT, shape);
  if (!indices.empty())
  {
    writeArray("class_indices", indices.data(), H5::PredType::NATIVE_UINT8, shape);
  }
  std::string lines;
  for (auto [label, name] : classes.GetNames())
  {
    if (name.contains('\n'))
    {
      WriteStringAttribute(writeArray.file, Format("class_name_{}", label).c_str(), name);
      std::ranges::replace(name, '\n', ' ');
    }
    lines += name + '\n';
  }
  WriteStringAttribute(writeArray.file, "class_names", lines);
}

void
WriteContents(const H5::H5File & file, const Tree & tree, const Execution & execution)
{
  const ArrayWriter   writeArray{ file, execution };
  const Superpixels & superpixels = *tree.superpixels;
  const Geometry &    geometry = superpixels.geometry;
  WriteStringAttribute(file, "format", FormatName);
  const int64_t version = superpixels.classes.values.IsSparse() ? SparseClassesVersion : 1;
  WriteAttribute(file, "version", &version);
  WriteAttribute(file, "best_level", &tree.bestLevel);
  WriteStringAttribute(file, "sampler", SamplingNames[static_cast<size_t>(tree.sampling)]);
  if (const int64_t minimumObjectSize = tree.minimumObjectSize; minimumObjectSize != 0)
  {
    WriteAttribute(file, "minimum_object_size", &minimumObjectSize);
  }
  WriteGeometry(file, geometry);

  const Shape shape(geometry.size.rend() - geometry.dimension, geometry.size.rend());
  writeArray("superpixels", superpixels.labels.data(), H5::PredType::NATIVE_UINT32, shape);
  writeArray("merges", tree.merges.data(), H5::PredType::NATIVE_UINT32, { tree.merges.size(), 2 });
  writeArray("levels", tree.levels.data(), H5::PredType::NATIVE_DOUBLE, { tree.levels.size() });
  if (!tree.stages.empty())
  {
    writeArray("stages", tree.stages.data(), H5::PredType::NATIVE_UINT32, { tree.stages.size() });
  }
  if (tree.sampling != Sampling::None)
  {
    writeArray("marginals", tree.marginals.data(), H5::PredType::NATIVE_DOUBLE, { tree.marginals.size() });
  }
  if (const LabelIds & ids = superpixels.sourceIds; !ids.values.empty())
  {
    writeArray("source_ids", ids.values.data(), GetIdType(ids.isSigned), { ids.values.size() });
  }
  if (!superpixels.classes.ids.empty())
  {
    WriteClasses(writeArray, superpixels.classes, superpixels.count);
  }
}

/** Makes HDF5 transfer the file image to `memory` on close. H5Fget_file_image returns it with a wrong checksum. */
void
RetainImageOnClose(const H5::FileAccPropList & access, void *& memory)
{
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.udata = static_cast<void *>(&memory);
  callbacks.udata_copy = [](void * target) { return target; };
  callbacks.udata_free = [](void *) { return herr_t{}; };
  callbacks.image_free = [](void * image, H5FD_file_image_op_t, void * target) {
    *static_cast<void **>(target) = image;
    return herr_t{};
  };
  H5Pset_file_image_callbacks(access.getId(), &callbacks);
}
} // namespace

void
WriteTree(const Tree & tree, const StagedFile & file, const Execution & execution)
{
  const std::scoped_lock                           lock(GetHdf5Mutex());
  void *                                           memory = nullptr;
  const auto                                       release = [](void ** target) { H5free_memory(*target); };
  const std::unique_ptr<void *, decltype(release)> owner(&memory, release);

  // Built in memory: HDF5 cannot close a file after a failed write, and then crashes at exit.
  const H5::FileAccPropList access;
  access.setCore(size_t{ 1 } << 20, false);
  RetainImageOnClose(access, memory);
  // From this format version on, most HDF5 metadata has checksums too.
  access.setLibverBounds(H5F_LIBVER_V110, H5F_LIBVER_V110);
  H5::H5File hdf5(file.GetPath().string(), H5F_ACC_TRUNC, H5::FileCreatPropList::DEFAULT, access);
  WriteContents(hdf5, tree, execution.WithoutProgress());
  hdf5.flush(H5F_SCOPE_GLOBAL);
  const size_t bytes = H5Fget_file_image(hdf5.getId(), nullptr, 0);
  hdf5.close();
  file.Write({ static_cast<const char *>(memory), bytes });
}
} // namespace itk::segtree

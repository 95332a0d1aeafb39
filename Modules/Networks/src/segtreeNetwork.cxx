// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetwork.h"

#include "segtreeFormat.h"
#include "segtreeStagedFile.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#ifdef SEGTREE_USE_ONNXRUNTIME
#  include <onnxruntime_cxx_api.h>
#endif

namespace itk::segtree
{
namespace
{
std::string
ReadModelBytes(const std::filesystem::path & path)
{
  RequireReadableFile(path);
  std::string bytes = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  // The first field is the IR version. Later versions only add types, which the runtime rejects by name if they occur.
  constexpr char IrVersionTag = 0x08;
  constexpr char SupportedIrVersion = 10;
  if (bytes.size() > 1 && bytes[0] == IrVersionTag)
  {
    bytes[1] = std::min(bytes[1], SupportedIrVersion);
  }
  return bytes;
}
} // namespace

Network::Network(const std::filesystem::path & path, unsigned int threadCount)
  : Network(ReadModelBytes(path),
            path.string(),
            threadCount,
            std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path())
{}

#ifdef SEGTREE_USE_ONNXRUNTIME
/** The element type and the axis order of a network's tensors. */
struct TensorFormat
{
  bool    isHalf{};
  bool    isChannelsLast{};
  int64_t batchSize{ 1 };
};

namespace
{
/** A path that cannot exist. ONNX Runtime quotes it when it rejects external data. */
constexpr const char * InvalidDirectory = "/dev/null/weights must be in the network's own file";

std::string
GetFirstLine(const Ort::Exception & error)
{
  const std::string text = error.what();
  return text.substr(0, text.find('\n'));
}

bool
IsHalf(const Ort::TypeInfo & type)
{
  return type.GetTensorTypeAndShapeInfo().GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16;
}

/** Returns the shape, or an empty vector unless `type` is a float16 or float32 tensor. */
std::vector<int64_t>
GetFloatShape(const Ort::TypeInfo & type)
{
  const bool isFloat =
    type.GetONNXType() == ONNX_TYPE_TENSOR &&
    (IsHalf(type) || type.GetTensorTypeAndShapeInfo().GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
  return isFloat ? type.GetTensorTypeAndShapeInfo().GetShape() : std::vector<int64_t>();
}

std::pair<Network::Signature, TensorFormat>
ReadSignature(const Ort::Session & session, const std::string & name)
{
  auto shape = session.GetInputCount() == 1 ? GetFloatShape(session.GetInputTypeInfo(0)) : std::vector<int64_t>();
  if (shape.size() != 4 && shape.size() != 5)
  {
    ThrowError("the network {} must have one float16 or float32 input with batch, channels, and two or three axes",
               name);
  }
  // ONNX does not name axes. The last is taken for channels if it is fixed and short while axis 1 is dynamic or long.
  const auto         isShort = [](int64_t extent) { return extent > 0 && extent <= 16; };
  const TensorFormat format{ IsHalf(session.GetInputTypeInfo(0)),
                             isShort(shape.back()) && (!isShort(shape[1]) || (shape.back() <= 4 && shape[1] > 4)),
                             std::max<int64_t>(shape[0], 1) };
  if (format.isChannelsLast)
  {
    std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  }
  const auto   getFixedExtent = [](int64_t extent) { return static_cast<size_t>(std::max<int64_t>(extent, 0)); };
  Tensor::Size size{ 1, 1, 1 };
  std::transform(shape.rbegin(), shape.rend() - 2, size.begin(), getFixedExtent);
  return { { static_cast<unsigned int>(shape.size() - 2), getFixedExtent(shape[1]), size, session.GetOutputNames() },
           format };
}

/** Calls visit(planarIndex, storedIndex) for each value of one image of a batch. */
template <typename TVisitor>
void
ForEachValue(const Tensor & tensor, const TensorFormat & format, const TVisitor & visit)
{
  const size_t pixelCount = tensor.GetPixelCount();
  const size_t planeCount = format.isChannelsLast ? tensor.channels : 1;
  const size_t planeSize = format.isChannelsLast ? pixelCount : tensor.values.size();
  for (size_t plane = 0; plane < planeCount; ++plane)
  {
    for (size_t index = 0; index < planeSize; ++index)
    {
      visit(plane * planeSize + index, index * planeCount + plane);
    }
  }
}

/** Each image of the batch is a copy of `input`. */
template <typename T>
Ort::Value
CreateValue(const Tensor & input, unsigned int dimension, const TensorFormat & format)
{
  std::vector<int64_t> shape(input.size.rend() - dimension, input.size.rend());
  shape.insert(format.isChannelsLast ? shape.end() : shape.begin(), static_cast<int64_t>(input.channels));
  shape.insert(shape.begin(), format.batchSize);
  Ort::Value value = Ort::Value::CreateTensor<T>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
  for (int64_t image = 0; image < format.batchSize; ++image)
  {
    ForEachValue(input,
                 format,
                 [source = input[0], target = value.GetTensorMutableData<T>() + image * input.values.size()](
                   size_t planarIndex, size_t storedIndex) { target[storedIndex] = T(source[planarIndex]); });
  }
  return value;
}

/** Returns the first image of the batch. */
Tensor
ReadValue(const Ort::Value &   value,
          unsigned int         dimension,
          const TensorFormat & format,
          const std::string &  description)
{
  std::vector<int64_t> shape = GetFloatShape(value.GetTypeInfo());
  if (shape.size() == dimension + 1)
  {
    shape.insert(format.isChannelsLast ? shape.end() : shape.begin() + 1, 1);
  }
  if (shape.size() != dimension + 2 || shape[0] != format.batchSize || std::ranges::count(shape, 0) > 0)
  {
    ThrowError("{} must be a float16 or float32 image with the batch size and the {} spatial axes of the input",
               description,
               dimension);
  }
  if (format.isChannelsLast)
  {
    std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  }
  Tensor::Size size{ 1, 1, 1 };
  std::copy(shape.rbegin(), shape.rend() - 2, size.begin());
  Tensor     tensor(size, shape[1]);
  const auto copy = [&](const auto * source) {
    ForEachValue(tensor, format, [source, target = tensor[0]](size_t planarIndex, size_t storedIndex) {
      target[planarIndex] = static_cast<float>(source[storedIndex]);
    });
  };
  IsHalf(value.GetTypeInfo()) ? copy(value.GetTensorData<Ort::Float16_t>()) : copy(value.GetTensorData<float>());
  if (std::ranges::count_if(tensor.values, [](float number) { return !std::isfinite(number); }) > 0)
  {
    ThrowError("{} contains values that are not finite", description);
  }
  return tensor;
}
} // namespace

struct Network::Session
{
  Ort::Env     environment{ ORT_LOGGING_LEVEL_FATAL, "segtree" };
  Ort::Session session{ nullptr };
  TensorFormat format;
};

bool
Network::IsAvailable()
{
  return true;
}

Network::Network(std::string_view              bytes,
                 std::string                   name,
                 unsigned int                  threadCount,
                 const std::filesystem::path & directory)
  : m_Name(std::move(name))
  , m_Session(std::make_unique<Session>())
{
  try
  {
    m_Session->environment.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(static_cast<int>(threadCount));
    // Threads that keep spinning after a run would halve the speed of ITK's threads.
    options.AddConfigEntry("session.force_spinning_stop", "1");
    // ONNX Runtime rejects external data outside this directory.
    options.AddConfigEntry("session.model_external_initializers_file_folder_path",
                           directory.empty() ? InvalidDirectory : directory.c_str());
    m_Session->session = Ort::Session(m_Session->environment, bytes.data(), bytes.size(), options);
  }
  catch (const Ort::Exception & error)
  {
    ThrowError("cannot load the network {} as ONNX: {}", m_Name, GetFirstLine(error));
  }
  std::tie(m_Signature, m_Session->format) = ReadSignature(m_Session->session, m_Name);
}

std::vector<Tensor>
Network::Run(const Tensor & input, const std::vector<std::string> & outputs) const
{
  const TensorFormat &      format = m_Session->format;
  std::vector<const char *> names(outputs.size());
  std::ranges::transform(outputs, names.begin(), [](const std::string & name) { return name.c_str(); });

  try
  {
    const Ort::Value image =
      (format.isHalf ? CreateValue<Ort::Float16_t> : CreateValue<float>)(input, m_Signature.dimension, format);
    const std::string   inputName = m_Session->session.GetInputNames().front();
    const char * const  inputNames = inputName.c_str();
    std::vector<Tensor> results;
    for (const Ort::Value & value : m_Session->session.Run({}, &inputNames, &image, 1, names.data(), names.size()))
    {
      results.push_back(ReadValue(value,
                                  m_Signature.dimension,
                                  format,
                                  Format("the output '{}' of the network {}", names[results.size()], m_Name)));
    }
    return results;
  }
  catch (const Ort::Exception & error)
  {
    const std::string depth = m_Signature.dimension == 3 ? Format("x{}", input.size[2]) : "";
    ThrowError("the network {} failed on an image of {}x{}{}: {}",
               m_Name,
               input.size[0],
               input.size[1],
               depth,
               GetFirstLine(error));
  }
}
#else
struct Network::Session
{};

bool
Network::IsAvailable()
{
  return false;
}

Network::Network(std::string_view, std::string name, unsigned int, const std::filesystem::path &)
  : m_Name(std::move(name))
{
  ThrowError("the network {} needs a build with SegmentationTrees_USE_ONNXRUNTIME", m_Name);
}

std::vector<Tensor>
Network::Run(const Tensor &, const std::vector<std::string> &) const
{
  return {};
}
#endif

Network::~Network() = default;
} // namespace itk::segtree

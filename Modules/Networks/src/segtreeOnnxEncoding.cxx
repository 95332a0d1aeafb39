// SPDX-License-Identifier: Apache-2.0
#include "segtreeOnnxEncoding.h"

#include <bit>

namespace itk::segtree::onnx
{
namespace
{
// Values of TensorProto.DataType and AttributeProto.AttributeType.
constexpr uint64_t FloatType = 1;
constexpr uint64_t IntegerType = 2;
constexpr uint64_t IntegersType = 7;

std::string
EncodeVarint(uint64_t value)
{
  std::string bytes;
  for (; value >= 128; value /= 128)
  {
    bytes += static_cast<char>(128 + value % 128);
  }
  return bytes + static_cast<char>(value);
}

template <typename T>
std::string
EncodeRepeatedField(uint64_t number, const std::vector<T> & values)
{
  std::string fields;
  for (const T & value : values)
  {
    fields += EncodeField(number, value);
  }
  return fields;
}

std::string
EncodeValueInfo(const std::string & name, const Integers & shape)
{
  std::string dimensions;
  for (const uint64_t length : shape)
  {
    dimensions += EncodeField(1, length > 0 ? EncodeField(1, length) : "");
  }
  return EncodeField(1, name) + EncodeField(2, EncodeField(1, EncodeField(1, FloatType) + EncodeField(2, dimensions)));
}
} // namespace

std::string
EncodeField(uint64_t number, uint64_t value)
{
  return EncodeVarint(8 * number) + EncodeVarint(value);
}

std::string
EncodeField(uint64_t number, const std::string & bytes)
{
  return EncodeVarint(8 * number + 2) + EncodeVarint(bytes.size()) + bytes;
}

std::string
EncodeIntegerAttribute(const std::string & name, uint64_t value)
{
  return EncodeField(5, EncodeField(1, name) + EncodeField(20, IntegerType) + EncodeField(3, value));
}

std::string
EncodeIntegersAttribute(const std::string & name, const Integers & values)
{
  return EncodeField(5, EncodeField(1, name) + EncodeField(20, IntegersType) + EncodeRepeatedField(8, values));
}

std::string
EncodeNode(const std::string &              type,
           const std::vector<std::string> & inputs,
           const std::string &              output,
           const std::string &              attributes)
{
  return EncodeField(1, EncodeRepeatedField(1, inputs) + EncodeField(2, output) + EncodeField(4, type) + attributes);
}

std::string
EncodeInitializer(const std::string & name, const Integers & shape, const std::vector<float> & values)
{
  std::string littleEndian;
  for (const float value : values)
  {
    for (unsigned int shift = 0; shift < 32; shift += 8)
    {
      littleEndian += static_cast<char>(std::bit_cast<uint32_t>(value) >> shift);
    }
  }
  return EncodeField(
    5, EncodeRepeatedField(1, shape) + EncodeField(2, FloatType) + EncodeField(8, name) + EncodeField(9, littleEndian));
}

std::string
EncodeInput(const std::string & name, const Integers & shape)
{
  return EncodeField(11, EncodeValueInfo(name, shape));
}

std::string
EncodeOutput(const std::string & name, const Integers & shape)
{
  return EncodeField(12, EncodeValueInfo(name, shape));
}

std::string
EncodeModel(const std::string & name, const std::string & graph, const Metadata & metadata)
{
  constexpr uint64_t IrVersion = 8;
  constexpr uint64_t OperatorSet = 17;
  std::string        model = EncodeField(1, IrVersion) + EncodeField(2, "segtree") +
                             EncodeField(7, EncodeField(2, name) + graph) + EncodeField(8, EncodeField(2, OperatorSet));
  for (const auto & [key, value] : metadata)
  {
    model += EncodeField(14, EncodeField(1, key) + EncodeField(2, value));
  }
  return model;
}
} // namespace itk::segtree::onnx

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetwork_h
#define segtreeNetwork_h

#include "segtreeTensor.h"

#include <filesystem>
#include <string_view>

namespace itk::segtree
{
/** An ONNX model whose only input is a float16 or float32 tensor: a batch axis and two or three spatial axes, with
 * channels first or last. */
class Network
{
public:
  /** The input shape and the output names. */
  struct Signature
  {
    unsigned int dimension{};
    /** The number of input channels, or 0 if it is dynamic. */
    size_t channelCount{};
    /** The input extents along x, y and z; 0 for a dynamic axis. */
    Tensor::Size             size{};
    std::vector<std::string> outputs;
  };

  /** Returns false in a build without ONNX Runtime, where the constructors throw. */
  static bool
  IsAvailable();

  /** Throws, with `name` and the cause, unless `bytes` is such a model. External tensor data is read only from
   * `directory`, and is rejected if that is empty. */
  Network(std::string_view              bytes,
          std::string                   name,
          unsigned int                  threadCount,
          const std::filesystem::path & directory = {});
  Network(const std::filesystem::path & path, unsigned int threadCount);
  ~Network();
  Network(const Network &) = delete;
  Network &
  operator=(const Network &) = delete;

  const std::string &
  GetName() const
  {
    return m_Name;
  }

  const Signature &
  GetSignature() const
  {
    return m_Signature;
  }

  /** Returns the tensors named in `outputs`. Thread-safe. Throws unless each is an image of finite floats. */
  std::vector<Tensor>
  Run(const Tensor & input, const std::vector<std::string> & outputs) const;

private:
  struct Session;

  std::string              m_Name;
  Signature                m_Signature;
  std::unique_ptr<Session> m_Session;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeJsonField_h
#define segtreeJsonField_h

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace itk::segtree
{
/** A JSON value and its path, such as "recipes[0].merger", for error messages. Each getter throws on another type. */
class Field
{
public:
  /** Parses a document, whose root gets the path `path`. Throws if `text` is not JSON. */
  Field(std::string_view text, std::string path);

  bool
  HasKey(const char * key) const;

  Field
  operator[](const char * key) const;

  /** Throws unless the value is an object whose keys are all in `keys`. */
  void
  AllowKeys(std::initializer_list<std::string_view> keys) const;

  std::vector<Field>
  GetElements() const;

  /** For double, unsigned int, int64_t and uint64_t. */
  template <typename T>
  T
  GetNumber(T minimum, T maximum) const;

  std::vector<double>
  GetNumbers(double minimum, double maximum) const;

  bool
  GetBoolean() const;

  std::string
  GetString() const;

  bool
  IsEqual(std::string_view text) const;

  /** Returns an array of floats. The bound on their magnitude keeps every weighted sum finite. */
  std::vector<float>
  GetWeights() const;

  /** Returns the index of the string value in `choices`. */
  size_t
  GetChoiceIndex(std::span<const char * const> choices) const;

  /** Throws "PATH must be `expectation`" unless `condition` is true. */
  void
  Require(bool condition, std::string_view expectation) const;

private:
  Field(const Field & parent, const nlohmann::json & value, std::string path);

  std::string
  GetChildPath(std::string_view key) const;

  /** Shares the ownership of the document. It is no ordered_json, which copies nested values as an object grows and so
   * overflows the stack on deeply nested input. */
  std::shared_ptr<const nlohmann::json> m_Value;
  std::string                           m_Path;
};
} // namespace itk::segtree

#endif

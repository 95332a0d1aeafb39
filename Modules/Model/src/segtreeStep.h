// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeStep_h
#define segtreeStep_h

#include "segtreeBlock.h"
#include "segtreeInference.h"

#include <nlohmann/json_fwd.hpp>

#include <variant>

namespace itk::segtree
{
/** Used for writing, because it preserves the order of the keys. */
using Json = nlohmann::ordered_json;

class Field;
struct PipelineState;
struct Recipe;

/** The context that a step needs around a block to give the same result as on the whole volume. */
struct Halo
{
  /** In pixels, on each side of each axis. */
  Block::Coordinates radius{};
  /** The padded block must begin at a multiple of this. */
  Block::Coordinates alignment{ 1, 1, 1 };
};

/** The base class of all alternatives of all steps. Each also has a static Name, its "method" in a model file. */
class Method
{
public:
  Method() = default;
  Method(const Method &) = default;
  Method(Method &&) = default;
  Method &
  operator=(const Method &) = default;
  Method &
  operator=(Method &&) = default;
  virtual ~Method() = default;

  /** Reads the parameters. `recipe` has the networks and the earlier steps. By default there are none. */
  virtual void
  ReadParameters(const Field & field, const Recipe & recipe);

  virtual void
  WriteParameters(Json & /*json*/, const Recipe & /*recipe*/) const
  {}

  /** Throws if the method cannot run on `inputs`. Called before any step runs. */
  virtual void
  VerifyInputs(const Inputs & /*inputs*/) const
  {}

  /** Returns nullopt, the default, if the method needs the whole image and so cannot run block-wise. */
  virtual std::optional<Halo>
  GetHalo(const Recipe & /*recipe*/, const Grid & /*grid*/) const
  {
    return std::nullopt;
  }
};

/** One step of a recipe. It holds one of TAlternatives by value, initially the first. */
template <typename TInterface, typename... TAlternatives>
class Step
{
public:
  static constexpr std::array Names{ TAlternatives::Name... };

  Step() = default;

  template <std::derived_from<TInterface> TAlternative>
  Step(TAlternative alternative)
    : m_Value(std::move(alternative))
  {}

  /** Default-constructs the alternative Names[index]. */
  explicit Step(size_t index) { ((index-- == 0 ? void(m_Value.template emplace<TAlternatives>()) : void()), ...); }

  const char *
  GetName() const
  {
    return Names[m_Value.index()];
  }

  auto *
  operator->(this auto & self)
  {
    using QualifiedInterface =
      std::remove_reference_t<decltype(std::forward_like<decltype(self)>(std::declval<TInterface &>()))>;
    return std::visit([](QualifiedInterface & method) { return &method; }, self.m_Value);
  }

  /** Returns null unless the step holds a TAlternative. */
  template <typename TAlternative>
  auto *
  GetIf(this auto & self)
  {
    return std::get_if<TAlternative>(&self.m_Value);
  }

private:
  std::variant<TAlternatives...> m_Value;
};
} // namespace itk::segtree

#endif

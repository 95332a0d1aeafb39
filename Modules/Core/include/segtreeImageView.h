// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageView_h
#define segtreeImageView_h

#include "itkCommonEnums.h"
#include "segtreeError.h"
#include "segtreeGeometry.h"

#include <limits>
#include <memory>
#include <type_traits>

namespace itk::segtree
{
/** A type-erased, read-only image with interleaved components: the input of the compiled algorithms. */
struct ImageView
{
  /** Null for an absent input. */
  const void *    data{};
  IOComponentEnum type{ IOComponentEnum::UCHAR };
  unsigned int    components{ 1 };
  /** The components are grey and alpha, RGB, or RGB and alpha. */
  bool     color{ false };
  Geometry geometry;
  /** The name in messages: a file name, or a role such as "the mask". */
  std::string name;
  /** Optional shared ownership of `data`. */
  std::shared_ptr<const void> owner;

  bool
  IsRgb() const
  {
    return color && components >= 3;
  }
  explicit
  operator bool() const
  {
    return data != nullptr;
  }
};

/** Returns the enumerator of an arithmetic type. Integer types of equal size and signedness share one. */
template <typename T>
constexpr IOComponentEnum
GetComponentEnum()
{
  using Type = IOComponentEnum;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? Type::FLOAT : Type::DOUBLE;
  }
  constexpr std::array signedTypes{ Type::CHAR, Type::SHORT, Type::INT, Type::LONGLONG };
  constexpr std::array unsignedTypes{ Type::UCHAR, Type::USHORT, Type::UINT, Type::ULONGLONG };
  constexpr size_t     width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return std::is_signed_v<T> ? signedTypes[width] : unsignedTypes[width];
}

/** Returns a scalar view of `values`. */
template <typename T>
ImageView
MakeArrayView(const T * values, const Geometry & geometry, const std::string & name)
{
  return { values, GetComponentEnum<T>(), 1, false, geometry, name, nullptr };
}

/** Calls `visit` with view.data, cast to a pointer to the component type. */
template <typename TVisitor>
decltype(auto)
VisitPixels(const ImageView & view, TVisitor && visit)
{
  switch (view.type)
  {
    case IOComponentEnum::UCHAR:
      return visit(static_cast<const uint8_t *>(view.data));
    case IOComponentEnum::CHAR:
      return visit(static_cast<const int8_t *>(view.data));
    case IOComponentEnum::USHORT:
      return visit(static_cast<const uint16_t *>(view.data));
    case IOComponentEnum::SHORT:
      return visit(static_cast<const int16_t *>(view.data));
    case IOComponentEnum::UINT:
      return visit(static_cast<const uint32_t *>(view.data));
    case IOComponentEnum::INT:
      return visit(static_cast<const int32_t *>(view.data));
    case IOComponentEnum::ULONGLONG:
      return visit(static_cast<const uint64_t *>(view.data));
    case IOComponentEnum::LONGLONG:
      return visit(static_cast<const int64_t *>(view.data));
    case IOComponentEnum::FLOAT:
      return visit(static_cast<const float *>(view.data));
    case IOComponentEnum::DOUBLE:
      return visit(static_cast<const double *>(view.data));
    default:
      ThrowError(view.name + " has an unsupported component type");
  }
}

/** The component type of the pointer that VisitPixels passes. */
template <typename TPointer>
using Pointee = std::remove_const_t<std::remove_pointer_t<TPointer>>;

/** The value that represents 1 in a map of levels or probabilities: the maximum of uint8_t and uint16_t, else 1. */
template <typename T>
constexpr T FullScale = std::is_unsigned_v<T> && sizeof(T) <= 2 ? std::numeric_limits<T>::max() : 1;

/** Adapts a function of a double to take a TValue. For 8-bit types the results are tabulated. */
template <typename TValue, typename TFunction>
auto
MakeLookupTable(const TFunction & function)
{
  if constexpr (sizeof(TValue) == 1)
  {
    std::array<decltype(function(0.0)), 256> table{};
    for (size_t bits = 0; bits < table.size(); ++bits)
    {
      table[bits] = function(static_cast<TValue>(bits));
    }
    return [table](TValue value) { return table[static_cast<uint8_t>(value)]; };
  }
  else
  {
    return [function](TValue value) { return function(static_cast<double>(value)); };
  }
}

/** Throws if `other` is present and not on the grid of `reference`. */
inline void
RequireSameGrid(const ImageView & reference, const ImageView & other)
{
  if (other)
  {
    RequireSameGrid(reference.geometry, reference.name, other.geometry, other.name);
  }
}
} // namespace itk::segtree

#endif

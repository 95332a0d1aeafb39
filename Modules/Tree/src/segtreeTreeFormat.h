// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTreeFormat_h
#define segtreeTreeFormat_h

#include "itk_H5Cpp.h"

#include <concepts>
#include <numeric>
#include <vector>

/** Definitions shared by the reader and the writer of tree files. */
namespace itk::segtree::treeformat
{
constexpr const char * FormatName = "segtree-tree";
/** A file has this version if its class probabilities are sparse, and otherwise version 1. */
constexpr int64_t SparseClassesVersion = 2;
constexpr int64_t LatestVersion = SparseClassesVersion;

using Shape = std::vector<hsize_t>;

inline hsize_t
CountElements(const Shape & shape)
{
  return std::accumulate(shape.begin(), shape.end(), hsize_t{ 1 }, std::multiplies<>());
}

/** Numeric attributes are double or int64_t. */
template <typename T>
  requires std::same_as<T, double> || std::same_as<T, int64_t>
const H5::PredType &
GetAttributeType()
{
  return std::same_as<T, double> ? H5::PredType::NATIVE_DOUBLE : H5::PredType::NATIVE_INT64;
}

inline const H5::PredType &
GetIdType(bool isSigned)
{
  return isSigned ? H5::PredType::NATIVE_INT64 : H5::PredType::NATIVE_UINT64;
}
} // namespace itk::segtree::treeformat

#endif

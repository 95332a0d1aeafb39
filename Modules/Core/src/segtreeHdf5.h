// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHdf5_h
#define segtreeHdf5_h

#include <mutex>

namespace itk::segtree
{
/** Lock this for every HDF5 call: HDF5 is rarely built thread-safe. */
inline std::mutex &
GetHdf5Mutex()
{
  static std::mutex mutex;
  return mutex;
}
} // namespace itk::segtree

#endif

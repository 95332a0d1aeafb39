// SPDX-License-Identifier: Apache-2.0
// Fuzzes the bytes of a tree file.

#include "segtreeFuzzing.h"

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t * bytes, size_t size)
{
  itk::segtree::ExerciseTreeFile(
    [=](const auto & file) { file.Write({ reinterpret_cast<const char *>(bytes), size }); });
  return 0;
}

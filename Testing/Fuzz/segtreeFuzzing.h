// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFuzzing_h
#define segtreeFuzzing_h

#include "itkMacro.h"
#include "segtreeModel.h"

namespace itk::segtree
{
/** Returns false if `function` throws an itk::ExceptionObject, the expected response to invalid input. Any other
 * exception terminates the fuzzer. */
template <typename TFunction>
bool
TryCall(const TFunction & function)
{
  try
  {
    function();
    return true;
  }
  catch (const ExceptionObject &)
  {
    return false;
  }
}

/** Returns uniform noise with a fixed seed. */
ImageView
MakeNoiseImage(const Geometry & geometry, bool color);

/** Calls the public operations on `tree`: cuts, tables, clicks, sampling and classes. */
void
ExerciseTree(const Tree & tree);

/** Reads the file that `write` creates, and calls ExerciseTree if the reader accepts it. */
void
ExerciseTreeFile(const std::function<void(const StagedFile &)> & write);
} // namespace itk::segtree

#endif

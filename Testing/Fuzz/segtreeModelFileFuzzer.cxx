// SPDX-License-Identifier: Apache-2.0
// A model that the reader accepts must survive a round trip, and give a valid tree or an error.

#include "segtreeFuzzing.h"

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t * bytes, size_t size)
{
  using namespace itk::segtree;
  Model model;
  if (!TryCall([&] { model = ParseModel({ reinterpret_cast<const char *>(bytes), size }); }))
  {
    return 0;
  }
  ParseModel(FormatModel(model));

  const InputKind kind = model.recipes.front().input;
  Geometry        geometry;
  geometry.dimension = kind.dimension;
  geometry.size = { 9, 8, kind.dimension == 3 ? 3U : 1U };
  Inputs inputs;
  inputs.image = MakeNoiseImage(geometry, kind.color);
  inputs.boundaries = kind.boundariesGiven ? MakeNoiseImage(geometry, false) : ImageView();
  inputs.marginalsRequested = true;
  if (Tree tree; TryCall([&] { tree = ImageToTree(inputs, model, {}); }))
  {
    VerifyTree(tree);
    ExerciseTree(tree);
  }
  return 0;
}

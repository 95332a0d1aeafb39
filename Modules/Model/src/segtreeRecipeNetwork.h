// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRecipeNetwork_h
#define segtreeRecipeNetwork_h

#include "segtreeModel.h"
#include "segtreeNetworkOutputs.h"

namespace itk::segtree
{
/** The output names that identify what a boundary network predicts. */
constexpr std::array BoundaryOutputNames{ "boundaries", "affinities", "classes" };

/** Returns the first of BoundaryOutputNames that `network` has, or else its only output. */
std::string
FindBoundaryOutput(const Network & network);

/** Loads the network from recipe.file, the embedded files or the user's cache directory, and caches the session.
 * Throws if it is missing or does not match recipe.fingerprint. */
std::shared_ptr<const Network>
OpenNetwork(const NetworkRecipe & recipe, const Execution & execution);

/** For training: sets recipe.fingerprint to that of the network found, and recipe.name to the file's stem if the
 * network differs. */
void
UpdateNetworkFingerprint(NetworkRecipe & recipe, const Execution & execution);

/** Returns the name of the parameter that specifies an ONNX file, in the calling interface. */
std::string
GetNetworkParameterName();
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetworksJson_h
#define segtreeNetworksJson_h

#include "segtreeFormat.h"
#include "segtreeJsonField.h"
#include "segtreeRecipe.h"

#include <nlohmann/json.hpp>

/** The parts of a model file that describe neural networks. */
namespace itk::segtree
{
/** Returns the doubles with the shortest decimal representations that round-trip to `values`. */
std::vector<double>
RoundToShortest(const std::vector<float> & values);

/** Throws unless the names are distinct and, if `known` is not empty, among `known`. */
std::vector<std::string>
ReadFeatureNames(const Field & field, const std::vector<std::string> & known);

Json
WritePerceptron(const MultilayerPerceptron & perceptron);

/** An empty array denotes an untrained perceptron. */
MultilayerPerceptron
ReadPerceptron(const Field & field);

Json
WriteNetwork(const NetworkRecipe & network);

NetworkRecipe
ReadNetwork(const Field & field);

Json
WriteMarginals(const MarginalModel & model);

MarginalModel
ReadMarginals(const Field & field);

Json
WritePixelNetwork(const PixelNetwork & classifier);
PixelNetwork
ReadPixelNetwork(const Field & field);
} // namespace itk::segtree

#endif

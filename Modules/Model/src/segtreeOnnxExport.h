// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOnnxExport_h
#define segtreeOnnxExport_h

#include "segtreeModel.h"

namespace itk::segtree
{
/** Writes the model's trained pixel network as an ONNX file, atomically. Throws unless it has exactly one. */
void
WriteOnnxNetwork(const Model & model, const std::filesystem::path & path);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeValueDecoding_h
#define segtreeValueDecoding_h

#include "segtreeStoredImage.h"

/** Conversion of stored values to intensities and labels. */
namespace itk::segtree
{
/** Returns the type of the values after applying the slope and intercept. */
IOComponentEnum
GetScaledType(const StoredImage & stored);

ImageView
ApplyScaling(const ImageView & image, const StoredImage & stored, const Execution & execution);

/** Whether the last component is the same in all pixels. */
bool
HasConstantLastComponent(const ImageView & image);

/** Reverses storage artefacts in labels: quantisation, the offset of signed bytes, JPEG or interpolation blur around a
 * binary mask, and colour coding. Throws if a lossy format holds more than two classes. */
ImageView
DecodeLabels(const ImageView & image, const StoredImage & stored, Role role, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSoftmax_h
#define segtreeSoftmax_h

#include <cstddef>

namespace itk::segtree
{
/** Converts the logits of a row-major matrix to probabilities in place: by the logistic function before column
 * `firstSoftmaxColumn`, and by softmax from there on. Odds are at least exp(-30), so no probability is subnormal. */
void
ApplySigmoidAndSoftmax(float * rows, size_t rowCount, size_t columnCount, size_t firstSoftmaxColumn);
} // namespace itk::segtree

#endif

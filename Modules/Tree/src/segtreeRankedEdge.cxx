// SPDX-License-Identifier: Apache-2.0
#include "segtreeRankedEdge.h"

#include <hwy/contrib/sort/vqsort.h>

namespace itk::segtree
{
Buffer<RankedEdge>
RankEdges(const Buffer<float> & scores, float threshold)
{
  Buffer<RankedEdge> ranked(scores.size() + 1);
  size_t             count = 0;
  for (size_t index = 0, size = scores.size(); index < size; ++index)
  {
    ranked[count].key = index;
    count += scores[index] > threshold ? 1 : 0;
  }
  ranked.resize(count);
  for (RankedEdge & edge : ranked)
  {
    edge = RankedEdge::Make(scores[edge.GetIndex()], edge.GetIndex());
  }
  hwy::VQSort(&ranked.data()->key, count, hwy::SortAscending());
  return ranked;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"
#include "segtreeTreeExchange.h"

namespace itk::segtree
{
TEST(TreeExchange, ForestRoundTripsThroughLinkageMatrix)
{
  const ImageView superpixels = MakeRowImage<int>({ 1, 2, 0, 3, 0, 4 });
  const Tree      tree = ConvertParentsToTree(superpixels, { { 4, 4, 2, 3, 4 }, { 0, 0, 0, 0, 0.5 } });
  const auto      linkage = ComputeLinkageMatrix(tree);
  EXPECT_EQ(linkage, (std::vector<double>{ 0, 1, 0.5, 2, 2, 4, HUGE_VAL, 3, 3, 5, HUGE_VAL, 4 }));
  EXPECT_EQ(GetLabels(ConvertParentsToTree(superpixels, ConvertLinkageToParents(linkage)), { Cut::By::Level, 1 }),
            (Labels{ 1, 1, 0, 2, 0, 3 }));
}

TEST(TreeExchange, ConvertsNonBinaryNodesToSortedMerges)
{
  // Node 5 has the leaves 0, 1 and 2, and node 6 has 3 and 4. The altitude of the root is below that of node 5.
  const Tree tree = ConvertParentsToTree(MakeRowImage<int>({ 7, 9, 0, -1, 3 }),
                                         { { 5, 5, 5, 6, 6, 7, 7, 7 }, { 0, 0, 0, 0, 0, 8, 2, 4 } });
  VerifyTree(tree);
  EXPECT_EQ(tree.levels, (std::vector{ 0.25, 1.0, 1.0, 1.0 }));
  EXPECT_EQ(GetLabels(tree, MakeRegionCut(2)), (Labels{ 1, 1, 2, 2, 2 }));
}

TEST(TreeExchange, RejectsInvalidTrees)
{
  EXPECT_ERROR(ConvertLinkageToParents({ 0, 0, 1, 2 }), "already merged");
  EXPECT_ERROR(ConvertLinkageToParents({ 0, 0.5, 1, 2 }), "uses node 0.5");
  EXPECT_ERROR(ConvertLinkageToParents({ 0, 1, 1 }), "rows of 4");
  EXPECT_ERROR(ConvertParentsToTree(MakeRowImage<int>({ 1, 2 }), { { 1, 3, 3, 3 }, { 0, 0, 0, 0 } }),
               "leaves must come before");
  EXPECT_ERROR(ConvertParentsToTree(MakeRowImage<int>({ 1, 2 }), { { 2, 2, 2 }, { 0 } }),
               "`altitudes` has 1 values and `parents` has 3");
}
} // namespace itk::segtree

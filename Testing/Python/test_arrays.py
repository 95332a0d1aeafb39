import higra
import itk
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import make_cell_phantom
from scipy.cluster import hierarchy

segment = itk.hierarchical_segmentation_image_filter
cut_tree = itk.segmentation_tree_cut_image_filter


def is_same_partition(first, second):
    return itk.partition_measures_image_filter(np.asarray(first), np.asarray(second))["voi"] < 1e-12


def make_read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        make_read_only,
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.astype(">u2"),
        lambda array: array.astype(np.int64) - 100,
        lambda array: array.astype(np.float16),
    ],
)
def test_the_result_is_independent_of_memory_layout_and_dtype(convert):
    volume, truth = make_cell_phantom((14, 18, 22))
    labels = segment(convert(volume), superpixel_image=convert(truth), number_of_regions=4)
    assert isinstance(labels, np.ndarray)
    assert_array_equal(labels, segment(volume, superpixel_image=truth, number_of_regions=4))


@pytest.mark.parametrize("dtype", ["i8", "u8", ">u8"])
def test_ids_of_64_bits_stay_distinct(dtype):
    assert is_same_partition(np.array([[2**60 + 1, 2**60 + 2, 7, 7]], dtype), [[1, 2, 3, 3]])


def test_three_channels_last_are_a_color_image():
    image = make_cell_phantom((40, 50), channels=(3,))[0]
    expected = segment(itk.image_from_array(image, is_vector=True), number_of_regions=6)
    assert_array_equal(segment(image, number_of_regions=6), expected)
    assert_array_equal(segment(image / 255, number_of_regions=6), expected)


def test_arrays_match_an_image_of_any_origin_and_spacing():
    volume, truth = make_cell_phantom((14, 18, 22))
    image = itk.image_from_array(volume)
    image.SetSpacing([1, 2, 3])
    image.SetOrigin([5, 6, 7])
    labels = segment(image, mask_image=truth != 1, feature_images=[truth * 2.0, np.stack([volume, volume], -1)])
    assert labels.GetOrigin() == image.GetOrigin()
    assert_array_equal(np.asarray(labels) == 0, truth == 1)


def test_the_graph_returns_arrays():
    image = itk.image_from_array(np.float32([[0, 1], [2, 3]]))
    image.SetSpacing([4, 40])
    graph = itk.superpixel_graph_filter(
        image, superpixel_image=np.int64([[-5, 2**40], [7, 7]]), boundary_image=np.full((2, 2), 0.25)
    )
    assert graph.GetEdges().tolist() == [[0, 1], [0, 2], [1, 2]]
    assert graph.GetContactAreas().tolist() == [40, 4, 4]
    assert graph.GetRegionSizes().tolist() == [1, 1, 2]
    assert graph.GetSourceIds().tolist() == [-5, 2**40, 7]
    assert_allclose(graph.GetBoundaryStrengths(), 0.25, atol=1e-4)
    assert graph.ComputeEdgeFeatures().shape == (3, len(graph.GetEdgeFeatureNames()))


@pytest.mark.parametrize("is_disconnected", [False, True])
def test_a_tree_round_trips_through_scipy_and_higra(is_disconnected):
    image = make_cell_phantom((40, 50))[0]
    mask = np.ones(image.shape, bool)
    mask[:, [10, 30]] = not is_disconnected
    tree = itk.segmentation_tree_filter(image, mask_image=mask)
    superpixels = itk.array_from_image(tree.CreateSuperpixelImage())
    expected = np.asarray(cut_tree(tree, level=0.3))

    assert hierarchy.is_valid_linkage(tree.GetLinkage())
    assert is_same_partition(np.r_[0, hierarchy.fcluster(tree.GetLinkage(), 0.3, "distance")][superpixels], expected)
    regions = higra.labelisation_horizontal_cut_from_threshold(higra.Tree(tree.GetParents()), tree.GetAltitudes(), 0.3)
    assert is_same_partition(np.r_[-1, regions][superpixels], expected)

    from_scipy, from_higra = itk.SegmentationTree[2].New(), itk.SegmentationTree[2].New()
    from_scipy.SetLinkage(superpixels, tree.GetLinkage())
    from_higra.SetParents(tree.CreateSuperpixelImage(), tree.GetParents(), tree.GetAltitudes())
    for imported in (from_scipy, from_higra):
        assert_array_equal(imported.GetMerges(), np.sort(tree.GetMerges()))
        assert_array_equal(imported.GetLevels(), tree.GetLevels())
        assert_array_equal(cut_tree(imported, level=0.3), expected)


def test_a_higra_tree_of_pixels_is_imported():
    image = make_cell_phantom((20, 30))[0].astype(float)
    graph = higra.get_4_adjacency_graph(image.shape)
    weights = higra.weight_graph(graph, image, higra.WeightFunction.L1)
    higra_tree, altitudes = higra.quasi_flat_zone_hierarchy(graph, weights)
    tree = itk.SegmentationTree[2].New()
    tree.SetParents(np.arange(image.size).reshape(image.shape), higra_tree.parents(), altitudes)
    for height in (0, 3, 9):
        expected = higra.labelisation_horizontal_cut_from_threshold(higra_tree, altitudes, height)
        assert is_same_partition(cut_tree(tree, level=height / altitudes.max()), expected)


def test_a_scipy_linkage_is_imported():
    linkage = hierarchy.linkage([[0], [10], [1], [13]], "average")
    tree = itk.SegmentationTree[2].New()
    tree.SetLinkage(np.array([[30, 10, 20, 40]]), linkage)
    assert np.asarray(cut_tree(tree, number_of_regions=2)).tolist() == [[1, 1, 2, 2]]
    assert_allclose(tree.GetLevels(), linkage[:, 2] / 11)


def test_negative_ids_of_64_bits_keep_their_sign():
    superpixels = np.repeat(np.array([[3, -(2**40), -1]], np.int64), 4, axis=0)
    tree = itk.segmentation_tree_filter(np.zeros(superpixels.shape), superpixel_image=superpixels)
    rows = itk.segmentation_tree_tables_filter(tree, number_of_regions=3)["ids"].split()
    assert rows[1:] == [f"{-(2**40)},2", "-1,3", "3,1"]

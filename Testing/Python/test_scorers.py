"""Merging by user-supplied edge weights and by a user-supplied scorer."""

import json

import itk
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import make_cell_phantom
from scipy import sparse

cut_tree = itk.segmentation_tree_cut_image_filter

MAXIMUM_BATCH_SIZE = 65536


def build_graph(shape):
    image = itk.image_from_array(make_cell_phantom(shape, cell_count=12)[0])
    boundaries = itk.multi_scale_gradient_image_filter(image)
    superpixels = itk.parallel_watershed_image_filter(boundaries)
    return itk.superpixel_graph_filter(image, superpixel_image=superpixels, boundary_image=boundaries)


def build_pixel_graph(shape):
    """Build a graph whose node i is pixel i."""
    zeros, ids = np.zeros(shape, np.float32), 1 + np.arange(np.prod(shape)).reshape(shape)
    return itk.superpixel_graph_filter(zeros, superpixel_image=ids, boundary_image=zeros)


def compute_voi(first, second):
    return itk.partition_measures_image_filter(first, second)["voi"]


def score_by_strength(graph):
    """Return a scorer that prefers weak boundaries."""
    column = list(graph.GetEdgeFeatureNames()).index("mean_strength")
    return lambda features, stage: stage / 20 - features[:, column]


@pytest.fixture(scope="module")
def graph():
    return build_graph((70, 90))


def test_the_graphs_own_strengths_give_the_default_tree(graph):
    expected = itk.linkage_merge_filter(graph)
    actual = itk.linkage_merge_filter(graph, edge_weights=graph.GetBoundaryStrengths())
    assert_allclose(actual.GetLevels(), expected.GetLevels(), atol=1e-3)
    for count in (5, 12, 30):
        assert (
            compute_voi(cut_tree(actual, number_of_regions=count), cut_tree(expected, number_of_regions=count)) < 0.02
        )


def test_single_linkage_of_edge_weights_is_the_minimum_spanning_tree(graph):
    edges, node_count = graph.GetEdges(), len(graph.GetRegionSizes())
    weights = np.random.default_rng(0).uniform(0.01, 1, len(edges))
    spanning_tree = sparse.csgraph.minimum_spanning_tree(sparse.csr_matrix((weights, edges.T), (node_count,) * 2))
    tree = itk.linkage_merge_filter(graph, edge_weights=weights, linkage=itk.LinkageMergeFilterEnums.Linkage_Single)
    assert_allclose(tree.GetLevels(), np.sort(spanning_tree.data), atol=1e-4)


def test_oracle_edge_weights_recover_the_truth_of_a_constant_image():
    truth = np.kron([[1, 2, 2], [3, 3, 2]], np.ones((4, 5), np.uint8))
    graph = build_pixel_graph(truth.shape)
    first_labels, second_labels = truth.ravel()[graph.GetEdges()].T
    tree = itk.linkage_merge_filter(graph, edge_weights=first_labels != second_labels)
    assert_array_equal(cut_tree(tree, level=0.5), truth)


def test_new_edge_weights_update_the_filter_and_leave_the_graph_unchanged(graph):
    strengths = graph.GetBoundaryStrengths()
    merger = itk.LinkageMergeFilter.New(graph)
    for weight in (0.25, 0.75):
        merger.SetEdgeWeights(np.full(len(strengths), weight))
        merger.Update()
        assert_allclose(merger.GetOutput().GetLevels(), weight, atol=1e-4)
    assert_array_equal(graph.GetBoundaryStrengths(), strengths)


@pytest.mark.parametrize("last_weights", [[], [0.5, 0.5], [np.nan], [-0.1], [1.1]])
def test_invalid_edge_weights_are_rejected(graph, last_weights):
    weights = np.r_[graph.GetBoundaryStrengths()[:-1], last_weights]
    with pytest.raises(RuntimeError, match=r"(?i)edge.?weight"):
        itk.linkage_merge_filter(graph, edge_weights=weights)


@pytest.mark.parametrize("shape", [(70, 90), (20, 24, 28)])
def test_a_scorer_with_the_generic_weights_reproduces_the_generic_tree(tmp_path, shape):
    model = itk.SegmentationModel.New()
    model.Read("generic")
    model.Write(tmp_path / "generic.json")
    (merger,) = (
        recipe["merger"]
        for recipe in json.loads((tmp_path / "generic.json").read_text())["recipes"]
        if (recipe["dimension"], recipe["color"], recipe["boundaries"]["method"]) == (len(shape), False, "gradient")
    )
    graph = build_graph(shape)
    columns = [list(graph.GetEdgeFeatureNames()).index(name) for name in merger["features"]]
    weights = np.float32([stage["weights"] for stage in merger["stages"]])

    def score_edges(features, stage):
        return features[:, columns] @ weights[min(stage, len(weights)) - 1]

    actual = itk.cascade_merge_filter(graph, scorer=score_edges, number_of_stages=len(weights))
    expected = itk.cascade_merge_filter(graph, model=model)
    assert len(np.unique(expected.GetStages())) > 5
    # NumPy sums in another order, so a near tie may be broken differently.
    for stage in range(1, len(weights) + 1, 3):
        assert compute_voi(cut_tree(actual, stage=stage), cut_tree(expected, stage=stage)) < 0.02


def test_the_scorer_receives_the_graphs_features_and_each_stage(graph):
    calls = []

    def score_edges(features, stage):
        calls.append((stage, features))
        return np.full(len(features), 1 if stage == 3 else -1)

    tree = itk.cascade_merge_filter(graph, scorer=score_edges, number_of_stages=5)
    assert list(dict.fromkeys(stage for stage, _ in calls))[:5] == [1, 2, 3, 4, 5]
    first_features = np.concatenate([features for stage, features in calls if stage == 1])
    assert first_features.dtype == np.float32
    assert_allclose(first_features, graph.ComputeEdgeFeatures(), rtol=1e-5, atol=1e-6)
    # Only stage 3 has positive scores. Stage 6 holds the merges that complete the tree.
    assert np.unique(tree.GetStages()).tolist() == [3, 6]
    assert len(tree.GetMerges()) == tree.GetNumberOfSuperpixels() - 1


def test_a_large_graph_is_scored_in_batches():
    graph = build_pixel_graph((190, 190))
    batch_sizes = []

    def score_edges(features, stage):
        batch_sizes.append(len(features))
        if sum(batch_sizes) >= len(graph.GetEdges()):
            raise StopIteration
        return np.ones(len(features))

    with pytest.raises(StopIteration):
        itk.cascade_merge_filter(graph, scorer=score_edges)
    assert max(batch_sizes) <= MAXIMUM_BATCH_SIZE < sum(batch_sizes) == len(graph.GetEdges())


def test_an_edge_scorer_receives_a_flat_array(graph):
    score_rows = score_by_strength(graph)
    scorer = itk.EdgeScorer.New()
    scorer.SetCallable(lambda features, feature_count, stage: score_rows(features.reshape(-1, feature_count), stage))
    actual = itk.cascade_merge_filter(graph, scorer=scorer)
    assert_array_equal(actual.GetMerges(), itk.cascade_merge_filter(graph, scorer=score_rows).GetMerges())
    assert not np.array_equal(actual.GetMerges(), itk.cascade_merge_filter(graph).GetMerges())


@pytest.mark.parametrize("error", [KeyError("missing"), RuntimeError("a.cxx:1:\nkept"), KeyboardInterrupt()])
def test_the_scorers_exception_propagates_and_the_filter_runs_again(graph, error):
    errors = [error]

    def score_edges(features, stage):
        if errors:
            raise errors.pop()
        return np.ones(len(features))

    merger = itk.CascadeMergeFilter.New(graph, scorer=score_edges)
    cutter = itk.SegmentationTreeCutImageFilter[itk.SegmentationTree[2], itk.Image[itk.UI, 2]].New(
        merger, number_of_regions=4
    )
    with pytest.raises(type(error)) as raised:
        cutter.Update()
    assert raised.value is error
    assert raised.traceback[-1].name == "score_edges"
    cutter.Update()
    assert np.asarray(cutter.GetOutput()).max() == 4


@pytest.mark.parametrize(
    ("scorer", "error_type", "message"),
    [
        (lambda features, _: np.zeros(len(features) - 1), RuntimeError, "(?i)score"),
        (lambda features, _: np.full(len(features), np.nan), RuntimeError, "NaN"),
        (lambda features, _: "text", ValueError, "could not convert"),
        (lambda features: features, TypeError, "positional argument"),
        (7, TypeError, "expected a callable"),
    ],
)
def test_an_invalid_scorer_is_rejected(graph, scorer, error_type, message):
    with pytest.raises(error_type, match=message):
        itk.cascade_merge_filter(graph, scorer=scorer)


def test_the_single_filters_with_precomputed_boundaries_equal_the_one_call_filter():
    image = itk.image_from_array(make_cell_phantom((70, 90))[0])
    gradient = itk.multi_scale_gradient_image_filter(image)
    inputs = {
        "superpixel_image": itk.parallel_watershed_image_filter(gradient),
        "boundary_image": 0.1 + 0.3 * np.asarray(gradient),
    }
    graph = itk.superpixel_graph_filter(image, boundaries_given=True, **inputs)
    actual, expected = (
        itk.cascade_merge_filter(graph, boundaries_given=True),
        itk.segmentation_tree_filter(image, **inputs),
    )
    assert_array_equal(actual.GetMerges(), expected.GetMerges())
    assert_array_equal(actual.GetLevels(), expected.GetLevels())

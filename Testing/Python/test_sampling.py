import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import itk
import numpy as np
import pytest
from itk_segmentationtrees import fetch
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import make_cell_phantom
from scipy.signal import correlate


def run_fetch(*arguments):
    command = [Path(sys.executable).with_name("segtree-network"), *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True)


@pytest.fixture(scope="module")
def vgg(tmp_path_factory):
    """Random weights in the layout of Caffe's VGG-19, and their ONNX file."""
    directory = tmp_path_factory.mktemp("vgg")
    rng = np.random.default_rng(0)
    weights = {}
    for layer, shape in {"1_1": (64, 3), "1_2": (64, 64), "2_1": (128, 64), "2_2": (128, 128)}.items():
        weights[f"conv{layer}_weight"] = rng.normal(0, 0.02, (*shape, 3, 3))
        weights[f"conv{layer}_bias"] = rng.normal(0, 0.1, shape[0])
    np.savez(directory / "weights.npz", **weights)
    assert run_fetch("vgg19", "--weights", directory / "weights.npz", "-o", directory / "random.onnx").returncode == 0
    return weights, directory / "random.onnx"


@pytest.mark.parametrize("shape", [(40, 50), (16, 20, 24)])
def test_samples_are_those_of_the_command(run_segtree, tmp_path, shape):
    image, truth = make_cell_phantom(shape)
    itk.imwrite(itk.image_from_array(image), tmp_path / "image.nrrd")
    run_segtree("segment", "image.nrrd", "-o", "labels.nrrd", "--tree", "tree.h5")
    run_segtree("sample", "tree.h5", "-o", ".", "--seed", 3, "--extension", "nrrd", "--uncertainty", "uncertainty.nrrd")

    tree = itk.segmentation_tree_filter(image, compute_marginals=True)
    assert tree.GetMarginals().shape == tree.GetLevels().shape
    samples = [itk.segmentation_tree_sample_image_filter(tree, seed=3, sample_number=index) for index in range(4)]
    assert_array_equal(samples[2], itk.imread(tmp_path / "sample-002.nrrd"))
    assert_array_equal(itk.boundary_probability_image_filter(tree), itk.imread(tmp_path / "uncertainty.nrrd"))
    assert itk.sample_measures_image_filter(samples, [truth])["annotator_diversity"] == 0
    scores = itk.hierarchy_measures_filter([tree], [truth], number_of_samples=4, measure_boundaries=False)
    assert scores["hellinger"] >= scores["hellinger_hindsight"]


def test_the_marginals_filter_equals_compute_marginals():
    image = itk.image_from_array(make_cell_phantom((40, 50))[0])
    boundaries = itk.multi_scale_gradient_image_filter(image)
    superpixels = itk.parallel_watershed_image_filter(boundaries)
    graph = itk.superpixel_graph_filter(image, superpixel_image=superpixels, boundary_image=boundaries)
    tree_without_marginals = itk.cascade_merge_filter(graph)
    with pytest.raises(RuntimeError, match="compute_marginals=True"):
        itk.segmentation_tree_sample_image_filter(tree_without_marginals)
    assert_array_equal(
        itk.segmentation_tree_marginals_filter(tree_without_marginals, graph=graph).GetMarginals(),
        itk.segmentation_tree_filter(image, compute_marginals=True).GetMarginals(),
    )


def test_the_features_of_vgg_equal_those_computed_by_scipy(vgg):
    weights, network = vgg
    image = make_cell_phantom((12, 16), channels=(3,))[0]

    def apply_layer(values, name):
        padded = np.pad(values, ((0, 0), (1, 1), (1, 1)))
        sums = np.concatenate([correlate(padded, kernel, "valid") for kernel in weights[f"conv{name}_weight"]])
        return np.maximum(sums + weights[f"conv{name}_bias"][:, None, None], 0)

    values = apply_layer(apply_layer((image[..., ::-1] - [103.939, 116.779, 123.68]).transpose(2, 0, 1), "1_1"), "1_2")
    values = apply_layer(apply_layer(values.reshape(64, 6, 2, 8, 2).max(axis=(2, 4)), "2_1"), "2_2")
    features = itk.network_image_filter(image, file_name=network, window=(0, 255))
    assert_allclose(features, values.transpose(1, 2, 0).repeat(2, axis=0).repeat(2, axis=1), atol=1e-3)


def test_the_sst_recipe_trains_with_another_network(vgg, tmp_path):
    images, truths = zip(*(make_cell_phantom((40, 50), seed=seed) for seed in range(3)), strict=True)
    initial_model = itk.SegmentationModel.New()
    initial_model.Read("sst-utree", vgg[1])
    with pytest.raises(RuntimeError, match="is not the network vgg19"):
        itk.segmentation_tree_filter(images[0], model=initial_model)

    trees = [itk.segmentation_tree_filter(image) for image in images]
    model = itk.segmentation_model_trainer(
        images, truths, initial_model=initial_model, hierarchies=trees, validation_cases=[2]
    )
    assert itk.segmentation_tree_filter(images[0], model=model, hierarchy=trees[0]).HasMarginals()
    model.Write(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["recipes"][0]["network"]["name"] == "random"


@pytest.mark.skipif("SEGTREE_DATA" not in os.environ, reason="needs the data sets")
def test_the_embedded_sst_models_find_vgg_in_the_cache_directory(run_segtree, tmp_path, monkeypatch):
    data = Path(os.environ["SEGTREE_DATA"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    segment = ("segment", data / "bsds500/val/images/3096.jpg", "-o", "labels.png", "--tree", "tree.h5", "--model")
    assert "segtree-network vgg19" in run_segtree(*segment, "sst-utree", check=False).stderr
    assert run_fetch("vgg19", "--weights", next((data / "vgg19").glob("*.npz"))).returncode == 0
    for model in ("sst-utree", "sst-swaptree"):
        run_segtree(*segment, model)
        assert "16 samples" in run_segtree("sample", "tree.h5", "-o", "samples").stderr


def test_a_download_is_pinned_and_verified(tmp_path, monkeypatch):
    requests, path = [], tmp_path / "model.safetensors"
    path.write_bytes(b"weights")

    def download_from_hub(repository, file_name, revision):
        requests.append((repository, revision))
        return str(path)

    monkeypatch.setattr(fetch, "hf_hub_download", download_from_hub)
    source = fetch.HUB_SOURCES["photo-large"]
    with pytest.raises(fetch.FetchError, match=f"expected {source.sha256}"):
        fetch.download_weights(source)
    assert requests == [("facebook/dinov2-small", source.revision)]
    assert fetch.download_weights(source._replace(sha256=hashlib.sha256(b"weights").hexdigest())) == path

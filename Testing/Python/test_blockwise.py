"""Block-wise segmentation, on a real Dask scheduler with worker processes."""

import ipaddress
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import dask.array
import distributed
import itk
import numpy as np
import ome_zarr_models
import psutil
import pytest
import zarr
from itk_segmentationtrees import blockwise
from itk_segmentationtrees.blockwise import Scale, command
from phantoms import make_cell_phantom

# The default blocks of these tests, of extent 20, divide no axis evenly, and one is interior along y.
SHAPE = (25, 50, 31)
BLOCK_COUNT = 2 * 3 * 2
COMMAND = Path(sys.executable).with_name("segtree-blockwise")


@pytest.fixture(scope="module")
def client():
    with blockwise.Cluster(workers=2).connect(progress=False) as runner:
        yield runner.client


@pytest.fixture
def segment(client, tmp_path):
    """A function that segments into `output` on the shared cluster, and returns the labels."""

    def run(image, *arguments, output="labels.zarr", **settings):
        cluster = blockwise.Cluster(scheduler=client)
        settings = {"block": 20, "overwrite": True, **settings}
        blockwise.segment(image, tmp_path / output, *arguments, cluster=cluster, progress=False, **settings)
        return read_labels(tmp_path / output)

    return run


@pytest.fixture
def run_command(client, in_tmp_path, monkeypatch):
    """A function that runs segtree-blockwise in this process, on the shared cluster."""
    sigterm_handler = signal.getsignal(signal.SIGTERM)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [COMMAND.name, *arguments, "--scheduler", client.scheduler.address])
        command.main()

    yield run
    signal.signal(signal.SIGTERM, sigterm_handler)


def read_labels(path):
    return zarr.open_group(path, mode="r")["0"][...]


def segment_in_memory(image, **settings):
    return itk.hierarchical_segmentation_image_filter(image, **settings)


def write_array(path, array, **settings):
    zarr.create_array(path, data=array, **settings)
    return path


def write_ome_image(path, array, names, scale, zarr_format):
    kinds = {"t": "time", "c": "channel"}
    axes = [{"name": name, "type": kinds.get(name, "space")} for name in names]
    axes[-1]["unit"] = "micrometer"
    transformations = [{"type": "scale", "scale": scale}, {"type": "translation", "translation": [3.0] * len(names)}]
    image = {"axes": axes, "datasets": [{"path": "s0", "coordinateTransformations": transformations}]}
    attributes = {"multiscales": [image]} if zarr_format == 2 else {"ome": {"version": "0.5", "multiscales": [image]}}
    zarr.create_group(path, zarr_format=zarr_format, attributes=attributes).create_array("s0", data=array)
    return path


def make_failing_array(image, marker, fail):
    """Make a Dask array that calls `fail` once, when its last chunk is read after a block has been reduced."""

    def read(values, block_id=None):
        if block_id == (0, 1, 1) and any(marker.parent.glob("*.partial/done-*/*")) and not marker.exists():
            marker.touch()
            fail()
        return values

    return dask.array.from_array(image, chunks=(25, 25, 16)).map_blocks(read, meta=image[:0, :0, :0])


def raise_io_error():
    raise OSError("simulated read failure")


@pytest.mark.parametrize("block", [20, (25, 23, 11), 1000])
def test_precomputed_superpixels_give_the_in_memory_tree(segment, tmp_path, block):
    image, _ = make_cell_phantom(SHAPE)
    superpixels = make_cell_phantom(SHAPE, cell_count=90, seed=1)[1] * 2**40
    segment(image, superpixels=superpixels, block=block, tree=tmp_path / "tree.zarr")
    expected = itk.segmentation_tree_filter(image, superpixel_image=superpixels, compute_marginals=True)
    tree = itk.SegmentationTree[2].New()
    tree.Read(tmp_path / "tree.zarr/tree.h5")
    np.testing.assert_array_equal(read_labels(tmp_path / "tree.zarr"), expected.CreateSuperpixelImage())
    np.testing.assert_array_equal(tree.GetLinkage(), expected.GetLinkage())
    np.testing.assert_array_equal(tree.GetMarginals(), expected.GetMarginals())


def test_a_dask_array_with_a_mask_and_boundaries_gives_the_in_memory_labels(segment):
    image, truth = make_cell_phantom(SHAPE)
    image = (image * np.linspace(1, 30, SHAPE[0])[:, None, None]).astype(">u2")
    dask_array = dask.array.from_array(image, chunks=(25, 26, 17))
    np.testing.assert_array_equal(segment(dask_array, Scale(regions=9)), segment_in_memory(image, number_of_regions=9))
    boundaries = make_cell_phantom(SHAPE, seed=2)[0].astype(np.float32)
    np.testing.assert_array_equal(
        segment(dask_array, Scale(stage=2), mask=truth > 2, boundaries=boundaries),
        segment_in_memory(image, stage=2, mask_image=truth > 2, boundary_image=boundaries),
    )


@pytest.mark.parametrize("zarr_format", [2, 3])
def test_ome_zarr_keeps_its_scale_and_lists_its_labels(segment, tmp_path, zarr_format):
    image, _ = make_cell_phantom(SHAPE, channels=(2,))
    path = write_ome_image(
        tmp_path / "a.zarr", np.moveaxis(image, -1, 0)[None], "tczyx", [1, 1, 2, 0.5, 0.5], zarr_format
    )
    scan = itk.image_from_array(image, is_vector=True)
    scan.SetSpacing([0.5, 0.5, 2])
    for source in (path, path / "s0"):
        np.testing.assert_array_equal(segment(source, output="a.zarr/labels/cells"), segment_in_memory(scan))
    group = zarr.open_group(path / "labels/cells", mode="r")
    models = ome_zarr_models.v04 if zarr_format == 2 else ome_zarr_models.v05
    label = models.ImageLabel.from_zarr(group)
    (pyramid,) = (label.attributes if zarr_format == 2 else label.ome_attributes).multiscales
    scale, translation = pyramid.datasets[0].coordinateTransformations
    assert (scale.scale, translation.translation, pyramid.axes[-1].unit) == ([2, 0.5, 0.5], [3] * 3, "micrometer")
    attributes = zarr.open_group(path / "labels", mode="r").attrs
    assert attributes.get("ome", attributes)["labels"] == ["cells"]


def test_a_2d_image_and_a_single_slice_give_the_in_memory_labels(segment):
    image, _ = make_cell_phantom((90, 70))
    np.testing.assert_array_equal(segment(image, block=32), segment_in_memory(image))
    np.testing.assert_array_equal(segment(image[None], block=32), segment_in_memory(image)[None])


def test_the_spacing_and_the_window_may_be_arrays(segment):
    image, _ = make_cell_phantom((30, 40))
    expected = segment(image, spacing=(2, 1), window=(0, 200))
    np.testing.assert_array_equal(segment(image, spacing=np.array([2, 1]), window=np.array([0, 200])), expected)


def test_a_stored_tree_gives_cuts_and_samples(segment, client, tmp_path):
    image, _ = make_cell_phantom(SHAPE)
    tree = itk.segmentation_tree_filter(image, compute_marginals=True)
    sample = itk.segmentation_tree_sample_image_filter(tree, sample_number=3, seed=5)
    np.testing.assert_array_equal(segment(image, Scale(sample=3, seed=5), tree=tmp_path / "tree.zarr"), sample)
    for scale, expected in ((Scale(sample=3, seed=5), sample), (Scale(level=0.2), segment_in_memory(image, level=0.2))):
        cluster = blockwise.Cluster(scheduler=client.scheduler.address)
        blockwise.cut(tmp_path / "tree.zarr", tmp_path / "cut.zarr", scale, block=30, overwrite=True, cluster=cluster)
        np.testing.assert_array_equal(read_labels(tmp_path / "cut.zarr"), expected)


def test_a_stored_tree_of_version_1_opens(client, tmp_path):
    tree = Path(__file__).parents[1] / "Formats/blockwise-tree-1.zarr"
    cluster = blockwise.Cluster(scheduler=client)
    for name, scale in (("fine", Scale(level=0)), ("coarsest", Scale(level=1)), ("sample", Scale(sample=0))):
        assert blockwise.cut(tree, tmp_path / name, scale, cluster=cluster, progress=False).superpixels == 4
    assert read_labels(tmp_path / "fine").tolist() == [[[1, 1], [1, 2]], [[3, 3], [4, 0]]]
    np.testing.assert_array_equal(read_labels(tmp_path / "coarsest"), read_labels(tmp_path / "fine") > 0)


def test_a_trained_model_agrees_with_its_result_in_memory(segment, quick_model):
    images, truths = zip(*(make_cell_phantom((96, 96), cell_count=12, seed=seed) for seed in range(3)), strict=True)
    model = itk.segmentation_model_trainer(images, truths, initial_model=quick_model)
    image, _ = make_cell_phantom((150, 140), cell_count=25, seed=9)
    scores = itk.partition_measures_image_filter(
        segment(image, model=model, block=50), segment_in_memory(image, model=model)
    )
    # The network's context is truncated at the edge of a halo, and its weights depend on the instruction set.
    assert scores["voi"] < 0.2
    assert scores["regions"] > 10


def test_a_killed_worker_does_not_change_the_result(segment, client, tmp_path):
    image, _ = make_cell_phantom(SHAPE)
    original_pids = set(client.run(os.getpid).values())
    failing_array = make_failing_array(image, tmp_path / "killed", lambda: os.kill(os.getpid(), signal.SIGKILL))
    np.testing.assert_array_equal(segment(failing_array), segment_in_memory(image))
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != original_pids


@pytest.mark.parametrize("change", [None, "pixel", "window"])
def test_an_interrupted_run_resumes_only_with_the_same_inputs_and_settings(segment, client, tmp_path, change):
    image, _ = make_cell_phantom(SHAPE)
    with pytest.raises(OSError, match="simulated read failure"):
        segment(make_failing_array(image, tmp_path / "failed", raise_io_error))
    assert not (tmp_path / "labels.zarr").exists()
    completed_count = len(list(tmp_path.glob("labels.zarr.partial/done-*/*")))
    assert completed_count > 0

    settings = {"window": (10, 90)} if change == "window" else {}
    if change == "pixel":
        image[0, 0, 0] ^= 128
    with distributed.get_task_stream(client) as stream:
        np.testing.assert_array_equal(segment(image, **settings), segment_in_memory(image, **settings))
    assert len(stream.data) < 3 * BLOCK_COUNT if change is None else len(stream.data) >= 4 * BLOCK_COUNT
    assert sorted(path.name for path in tmp_path.iterdir()) == ["failed", "labels.zarr"]


def test_only_a_store_is_replaced_and_only_with_overwrite(segment, tmp_path):
    image = write_array(tmp_path / "image.zarr", make_cell_phantom(SHAPE)[0])
    first = segment(image, Scale(regions=3))
    with pytest.raises(FileExistsError, match="overwrite"):
        segment(image, overwrite=False)
    np.testing.assert_array_equal(read_labels(tmp_path / "labels.zarr"), first)
    with pytest.raises(ValueError, match="is or contains an input"):
        segment(image, output="image.zarr")
    pyramid = write_ome_image(tmp_path / "ome.zarr", make_cell_phantom(SHAPE)[0], "zyx", [1, 1, 1], 3)
    with pytest.raises(ValueError, match="is or contains an input"):
        segment(pyramid, output="ome.zarr/s0")
    for directory in ("notes", "other.zarr.partial"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "user.txt").touch()
        with pytest.raises(FileExistsError, match=directory):
            segment(image, output=directory.removesuffix(".partial"))
        assert (tmp_path / directory / "user.txt").exists()


def test_invalid_input_is_reported_and_leaves_no_files(segment, tmp_path):
    image, _ = make_cell_phantom(SHAPE)
    huge = dask.array.zeros((20000,) * 3, chunks=5000, dtype=np.uint8)
    for source, settings, message in [
        (tmp_path / "missing.zarr", {}, "no Zarr array or group"),
        (image, {"mask": image[1:]}, r"`mask` has the shape \(24, 50, 31\)"),
        (image, {"mask": np.zeros(SHAPE, bool)}, "every pixel is outside the mask"),
        (image, {"superpixels": image / 7}, "expected integer labels"),
        (image, {"model": "mpb"}, "needs the whole image"),
        (image, {"block": (4, 4)}, "one for each of 3 axes"),
        (np.stack([[image] * 2] * 2), {}, "one 2D or 3D image"),
        (huge, {}, "1099511627776 pixels"),
    ]:
        with pytest.raises((OSError, RuntimeError, ValueError), match=message):
            segment(source, **settings)
        assert not list(tmp_path.iterdir())


def test_the_cluster_listens_on_loopback_only(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    hosts = [
        connection.laddr.ip
        for process in processes
        for connection in process.net_connections()
        if connection.status == "LISTEN"
    ]
    assert hosts
    assert all(ipaddress.ip_address(host).is_loopback for host in hosts)


def test_the_command_resumes_after_it_is_killed(run_command, capsys):
    image, _ = make_cell_phantom((24, 36, 48))
    write_array("image.zarr", image, chunks=(25, 25, 25))
    arguments = ["image.zarr", "-o", "labels.zarr", "--block", "12", "--regions", "7"]
    command_line = [COMMAND, *arguments, "--workers", "1"]
    with subprocess.Popen(command_line, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None and not any(Path().glob("*.partial/done-*/*")):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert not Path("labels.zarr").exists()

    run_command(*arguments)
    progress = capsys.readouterr().err
    assert "reducing" in progress
    assert "normalising" not in progress
    assert "labels.zarr: 7 regions" in progress
    np.testing.assert_array_equal(read_labels("labels.zarr"), segment_in_memory(image, number_of_regions=7))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "existing.zarr"], "set --overwrite"),
        (["-o", "labels.zarr", "--axes", "yx"], "--axes is 'yx'"),
        (["-o", "labels.zarr", "--seed", "1"], "--seed requires --sample"),
        (["-o", "labels.zarr", "--block-stages", "-1"], "--block-stages is -1"),
        (["-o", "labels.zarr", "--mask", "existing.zarr"], "--mask has the shape"),
    ],
)
def test_the_command_names_its_options_in_a_one_line_error(run_command, arguments, message):
    write_array("image.zarr", np.zeros((4, 5, 6)))
    write_array("existing.zarr", np.zeros((5, 6)))
    with pytest.raises(SystemExit, match=f"^segtree-blockwise: error: .*{message}.*$"):
        run_command("image.zarr", *arguments)


def test_a_setting_without_effect_is_rejected():
    with pytest.raises(ValueError, match="`seed` requires `sample`"):
        Scale(regions=3, seed=1)
    with pytest.raises(ValueError, match="only to local workers"):
        blockwise.Cluster(memory_limit="1GB", scheduler="unused")


def test_named_dimensions_and_the_axes_option_give_the_channels(segment, tmp_path):
    image = make_cell_phantom((12, 20, 24), channels=(2,))[0]
    expected = segment(np.moveaxis(image, 3, 0))
    np.testing.assert_array_equal(
        segment(write_array(tmp_path / "a.zarr", image, dimension_names=list("zyxc"))), expected
    )
    with pytest.raises(ValueError, match="`axes`"):
        segment(image)
    np.testing.assert_array_equal(segment(image, axes="zyxc"), expected)


def write_pyramid(path, image, version="0.5"):
    units = {"z": "micrometer", "y": "nanometer", "x": "nanometer"}
    axes = [{"name": name, "type": "space", "unit": unit} for name, unit in units.items()]
    levels = [
        {
            "path": str(level),
            "coordinateTransformations": [{"type": "scale", "scale": [1, 250 * 2**level, 250 * 2**level]}],
        }
        for level in range(3)
    ]
    group = zarr.create_group(
        path, attributes={"ome": {"version": version, "multiscales": [{"axes": axes, "datasets": levels}]}}
    )
    for level in range(3):
        group.create_array(str(level), data=image[:, :: 2**level, :: 2**level], dimension_names=list(units))
    return path


def test_labels_have_the_pyramid_levels_and_units_of_their_parent_image(segment, tmp_path):
    image = make_cell_phantom(SHAPE)[0]
    labels = segment(write_pyramid(tmp_path / "image.zarr", image), output="image.zarr/labels/cells")
    np.testing.assert_array_equal(labels, segment(image, spacing=(4, 1, 1)))
    assert ome_zarr_models.open_ome_zarr(zarr.open_group(tmp_path / "image.zarr", mode="r")).labels
    np.testing.assert_array_equal(zarr.open_array(tmp_path / "image.zarr/labels/cells/2"), labels[:, ::4, ::4])
    with pytest.raises(ValueError, match=r"OME-Zarr 0\.9"):
        segment(write_pyramid(tmp_path / "later.zarr", image, "0.9"))


def test_a_spacing_with_commas_starts_with_x(run_command):
    write_array("image.zarr", make_cell_phantom((8, 10, 12))[0])
    run_command("image.zarr", "-o", "labels.zarr", "--spacing", "1,2,5", "--quiet")
    level = zarr.open_group("labels.zarr", mode="r").attrs["ome"]["multiscales"][0]["datasets"][0]
    assert level["coordinateTransformations"][0]["scale"] == [5, 2, 1]

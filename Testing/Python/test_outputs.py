"""Outputs never overwrite inputs, and the outputs of a run are committed together."""

import csv
import json
import os
import stat
import subprocess
from pathlib import Path

import itk
import nrrd
import numpy as np
import pytest
import slicer
import tifffile
from interfaces import COMMAND, run_command
from itk_segmentationtrees import io
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import (
    AFFINE,
    make_disc_phantom,
    make_organ_phantom,
    read_image,
    read_nifti,
    write_image,
    write_nifti,
)
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonMath import vtkMatrix4x4

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def list_names(directory):
    return sorted(path.name for path in Path(directory).iterdir())


@pytest.mark.parametrize(("extension", "data_file"), [("nhdr", "ct.raw.gz"), ("mhd", "ct.zraw")])
def test_the_data_file_of_a_detached_header_is_not_overwritten(interface, extension, data_file):
    itk.imwrite(itk.image_from_array(make_organ_phantom()[0]), f"ct.{extension}", compression=True)
    Path(f"original.{extension}").write_text(Path(f"ct.{extension}").read_text())
    pixels = Path(data_file).read_bytes()
    with pytest.raises(RuntimeError, match=f"its data file {data_file} is an input"):
        interface.segment(f"original.{extension}", f"ct.{extension}")
    Path(f"ct.{extension}").unlink()
    with pytest.raises(RuntimeError, match="may belong to another header"):
        interface.segment(write_nifti("other.nii", make_organ_phantom()[0]), f"ct.{extension}")
    assert Path(data_file).read_bytes() == pixels
    for _ in range(2):
        interface.segment("other.nii", f"labels.{extension}", regions=4)
    assert np.asarray(itk.imread(f"labels.{extension}")).max() == 4


def test_only_a_regular_file_is_replaced(interface):
    image = write_image("image.png", make_disc_phantom()[0])
    os.mkfifo("fifo.png")
    Path("target.png").write_text("kept")
    Path("link.png").symlink_to("target.png")
    with pytest.raises(RuntimeError, match="FIFO"):
        interface.segment(image, "fifo.png")
    with pytest.raises(RuntimeError, match="symbolic link"):
        interface.segment(image, "link.png")
    assert stat.S_ISFIFO(Path("fifo.png").stat().st_mode)
    assert (Path("link.png").is_symlink(), Path("target.png").read_text()) == (True, "kept")


def test_concurrent_runs_leave_a_consistent_set_of_outputs():
    run_command("segment", write_nifti("scan.nii", make_organ_phantom()[0]), output="first.nii", tree="tree.h5")
    for _ in range(5):
        arguments = [COMMAND, "cut", "tree.h5", "-q", "-o", "labels.mhd", "--table", "table.csv", "--regions"]
        processes = [subprocess.Popen([*arguments, str(count)]) for count in (3, 10, 30, 60)]
        assert 0 in [process.wait() for process in processes]
        assert np.asarray(itk.imread("labels.mhd")).max() == len(Path("table.csv").read_text().splitlines()) - 1


def test_closed_standard_streams_do_not_hang_the_command():
    write_image("image.png", make_disc_phantom()[0])
    command_lines = [
        f"'{COMMAND}' {arguments} <&- >&- 2>&-" for arguments in ("segment image.png -o a.png", "inspect a.png")
    ]
    assert [subprocess.run(line, shell=True, timeout=60).returncode for line in command_lines] == [0, 1]
    assert read_image("a.png").shape == (60, 48)


def test_a_batch_continues_after_an_invalid_file_and_resumes():
    for name in "acd":
        write_image(f"{name}.png", make_disc_phantom()[0])
    Path("b.png").write_text("no image")
    Path("c.png").write_bytes(Path("c.png").read_bytes()[:-200])
    arguments = [COMMAND, "segment", "a.png", "b.png", "c.png", "d.png", "-o", "labels", "--skip-existing"]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 1
    assert "cannot read c.png" in result.stderr
    assert result.stderr.endswith("b.png, c.png\n")
    assert list_names("labels") == ["a.png", "d.png"]

    inode = Path("labels/a.png").stat().st_ino
    for name in "bc":
        write_image(f"{name}.png", make_disc_phantom()[0])
    subprocess.run(arguments, check=True)
    assert list_names("labels") == ["a.png", "b.png", "c.png", "d.png"]
    assert Path("labels/a.png").stat().st_ino == inode


def test_a_pattern_that_matches_one_file_is_a_batch():
    run_command(
        "segment", write_image("a.jpg", make_disc_phantom()[0]), output="labels", tree="trees", table="sizes.csv"
    )
    assert (list_names("labels"), list_names("trees")) == (["a.png"], ["a.h5"])
    assert Path("sizes.csv").is_file()


def test_no_stale_sample_or_truth_remains():
    image, labels = make_disc_phantom()
    run_command("segment", write_image("image.png", image), output="labels.png", tree="tree.h5")
    run_command("sample", "tree.h5", output="samples", count=4, extension="mhd")
    Path("samples/notes.txt").touch()
    run_command("sample", "tree.h5", output="samples", count=2)
    assert list_names("samples") == ["notes.txt", "sample-000.png", "sample-001.png"]

    for table in ([[], [[1, 2]], [[2, 3]]], [[]]):
        Path("table.json").write_text(json.dumps(table))
        run_command("make-truths", write_image("a.png", labels), table="table.json", output="truth")
    assert list_names("truth/a") == ["1.png"]


def test_labels_above_16_bits_are_written_to_tiff(interface):
    labels = np.arange(1, 260 * 260 + 1, dtype=np.uint32).reshape(260, 260)
    tifffile.imwrite("ids.tif", labels)
    interface.segment("ids.tif", "labels.tif", superpixels="ids.tif", stage=0)
    assert_array_equal(tifffile.imread("labels.tif"), labels)


def test_thousands_of_segments_are_written_and_read_for_slicer():
    labels = np.arange(1, 4001, dtype=np.uint16).reshape(10, 20, 20)
    names = {label: f"cell {label}" for label in range(1, 4001)}
    io.write_labels(labels, "cells.seg.nrrd", class_names=names)
    values, header = nrrd.read("cells.seg.nrrd", index_order="C")
    assert_array_equal(values, labels)
    assert header["Segment3999_Name"] == "cell 4000"
    assert io.get_class_names(io.read_labels("cells.seg.nrrd")) == names


def test_slicer_reads_the_geometry_and_names_of_a_segmentation():
    image, labels = make_organ_phantom()
    names = {1: "liver", 2: "linke Niere \N{LATIN SMALL LETTER A WITH DIAERESIS}", 3: "=kidney"}
    io.write_labels(labels.T, "organs.seg.nrrd", like=write_nifti("scan.nii", image), class_names=names)
    scene, storage = slicer.vtkMRMLScene(), slicer.vtkMRMLSegmentationStorageNode()
    node = scene.AddNode(slicer.vtkMRMLSegmentationNode())
    scene.AddNode(storage).SetFileName(str(Path("organs.seg.nrrd").absolute()))
    assert storage.ReadData(node)
    segments = [node.GetSegmentation().GetNthSegment(index) for index in range(3)]
    assert {segment.GetLabelValue(): segment.GetName() for segment in segments} == names
    labelmap, matrix = segments[0].GetRepresentation("Binary labelmap"), vtkMatrix4x4()
    labelmap.GetImageToWorldMatrix(matrix)
    assert_allclose(np.reshape(matrix.GetData(), (4, 4)), AFFINE, atol=1e-6)
    assert_array_equal(vtk_to_numpy(labelmap.GetPointData().GetScalars()), labels.ravel(order="F"))


def test_class_names_are_escaped_in_every_output(minimal_model):
    image, labels = make_organ_phantom()
    names = {1: "=SUM(A1)", 2: "two\nlines <&>", 3: "back\\slash"}
    io.write_labels(labels.T, "truth.seg.nrrd", like=write_nifti("data/images/a.nii", image), class_names=names)
    assert io.get_class_names(io.read_labels("truth.seg.nrrd")) == names
    Path("data/truth").mkdir()
    Path("truth.seg.nrrd").rename("data/truth/a.seg.nrrd")
    run_command("train", "data", "--from", minimal_model, output="model.json", classes=True)
    run_command("segment", "data/images/a.nii", model="model.json", classes=True, output="a.nii.gz", tree="tree.h5")
    run_command("sample", "tree.h5", output="masks", count=1, classes=True, table="sizes.csv")

    with Path("sizes.csv").open(newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=SUM(A1)", names[2], names[3]]
    tree = itk.SegmentationTree[3].New()
    tree.Read("tree.h5")
    assert list(tree.GetClassNames())[1:] == list(names.values())
    assert io.get_class_names(io.read_labels("a.nii.gz")) == names
    assert read_nifti("a.nii.gz").shape == labels.shape

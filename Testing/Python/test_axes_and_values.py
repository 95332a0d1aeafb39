"""Axes, values and spacing are read according to the conventions of the library that wrote the file."""

import json
import re
from pathlib import Path

import h5py
import itk
import mrcfile
import nibabel
import nrrd
import numpy as np
import pytest
import tifffile
from interfaces import run_command
from itk_segmentationtrees import io
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import (
    AFFINE,
    create_parent_directory,
    make_disc_phantom,
    make_organ_phantom,
    read_image,
    write_image,
    write_nifti,
)
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_tmp_path")

VOLUME = (make_organ_phantom()[0].T + 200).astype(np.uint16)
ZYXC = np.stack([VOLUME, VOLUME[::-1] // 2], axis=-1)
IMAGE_2D, DISCS = make_disc_phantom()
FOUR_CHANNELS = np.stack([IMAGE_2D // 4, IMAGE_2D // 3, IMAGE_2D // 2, IMAGE_2D[::-1]], axis=-1)
GRAY_OPTIONS = {"photometric": "minisblack", "metadata": None}


def write_hdf5(path, values, **attributes):
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=values).attrs.update(attributes)
    return path


def write_ilastik(path, values, axes):
    return write_hdf5(path, values, axistags=json.dumps({"axes": [{"key": key, "resolution": 0} for key in axes]}))


def write_labeled_dimensions():
    with h5py.File("a.hdf5", "w") as file:
        dataset = file.create_dataset("raw", data=ZYXC.transpose(2, 3, 1, 0))
        for dimension, label in zip(dataset.dims, ["x", "channel", "y", "z"], strict=True):
            dimension.label = label
    return "a.hdf5"


def write_tiff(values, path="a.tif", **options):
    tifffile.imwrite(create_parent_directory(path), values, **options)
    return path


def format_ome(tiff_data, size_c=2, order="XYCZT"):
    depth, height, width = VOLUME.shape
    return (
        '<?xml version="1.0"?><o:OME xmlns:o="http://www.openmicroscopy.org/Schemas/OME/2016-06"><o:Image ID="Image:0">'
        f"<o:Pixels\nID='Pixels:0' DimensionOrder='{order}' Type='uint16' SizeX='{width}' SizeY='{height}' "
        f"SizeZ='{depth}' SizeC='{size_c}' SizeT='1'>{tiff_data}</o:Pixels></o:Image></o:OME>"
    )


def write_pages(pages, description, path="a.ome.tif"):
    return write_tiff(np.reshape(pages, (-1, *VOLUME.shape[1:])), path, description=description, **GRAY_OPTIONS)


def write_shuffled_planes():
    planes = [(c, z) for c in (1, 0) for z in range(len(VOLUME))]
    data = "".join(f'<o:TiffData IFD="{page}" FirstC="{c}" FirstZ="{z}"/>' for page, (c, z) in enumerate(planes))
    return write_pages([ZYXC[z, ..., c] for c, z in planes], format_ome(data))


def write_companion():
    Path("a.companion.ome").write_text(format_ome("<o:TiffData/>", order="XYZCT"))
    return write_pages(np.moveaxis(ZYXC, 3, 0), '<OME><BinaryOnly MetadataFile="a.companion.ome"/></OME>')


def write_file_per_plane():
    data = "".join(
        f'<o:TiffData FirstZ="{z}" PlaneCount="1"><o:UUID FileName="z{z}.ome.tif">urn:uuid:{z}</o:UUID></o:TiffData>'
        for z in range(len(VOLUME))
    )
    return [write_pages(plane, format_ome(data, 1), f"z{z}.ome.tif") for z, plane in enumerate(VOLUME)][3]


def write_slices():
    for z, plane in enumerate(VOLUME):
        write_tiff(plane, f"slices/stack2_z{z + 1}.tif")
    return "slices"


def write_mrc():
    mrcfile.write("a.mrc", (VOLUME / 8).astype(np.float16))
    return "a.mrc"


def write_scaled_vectors(dtype):
    image = nibabel.Nifti1Image(ZYXC.transpose(2, 1, 0, 3)[:, :, :, None].astype(dtype), AFFINE)
    image.header.set_intent("vector")
    image.header.set_slope_inter(2, -100)
    image.to_filename("a.nii")
    return "a.nii"


def write_zero_slope():
    header = bytearray(Path(write_nifti("a.nii", VOLUME.T)).read_bytes())
    header[112:120] = np.float32([0, -100]).tobytes()
    Path("a.nii").write_bytes(header)
    return "a.nii"


def write_nrrd(values, **header):
    nrrd.write("a.nrrd", values, header, index_order="C")
    return "a.nrrd"


GREEN_COLORMAP = np.outer([0, 257, 0], np.arange(256)).astype(np.uint16)
SIGNED_DESCRIPTION = "ImageJ=1.54\nimages=14\nslices=14\ncf=0\nc0=-32768.0\nc1=1.0\n"
FILES = {
    "ilastik": (lambda: write_ilastik("a.h5", ZYXC[None], "tzyxc"), ZYXC),
    "ilastik, one channel": (lambda: write_ilastik("a.h5", VOLUME[..., None], "zyxc"), VOLUME),
    "ilastik, 2D": (lambda: write_ilastik("a.h5", FOUR_CHANNELS, "yxc"), FOUR_CHANNELS),
    "dimension labels": (write_labeled_dimensions, ZYXC),
    "tifffile, zyxc": (lambda: write_tiff(ZYXC, metadata={"axes": "ZYXC"}), ZYXC),
    "tifffile, cyx": (
        lambda: write_tiff(
            np.moveaxis(FOUR_CHANNELS, 2, 0), photometric="rgb", planarconfig="separate", metadata={"axes": "CYX"}
        ),
        FOUR_CHANNELS,
    ),
    "fourth sample": (lambda: write_tiff(FOUR_CHANNELS, photometric="rgb", extrasamples=[0]), FOUR_CHANNELS),
    "four slices as RGBA": (lambda: write_tiff(VOLUME[4:8], photometric="rgb", planarconfig="separate"), VOLUME[4:8]),
    "slices": (write_slices, VOLUME),
    "display palette": (lambda: write_tiff(IMAGE_2D, imagej=True, colormap=GREEN_COLORMAP), IMAGE_2D),
    "inverted": (lambda: write_tiff(IMAGE_2D.astype(np.float32), photometric="miniswhite"), IMAGE_2D),
    "float16 TIFF": (lambda: write_tiff(IMAGE_2D.astype(np.float16), tile=(16, 16)), IMAGE_2D),
    "ImageJ above 4 GB": (
        lambda: write_tiff(VOLUME, imagej=True, truncate=True, byteorder=">", metadata={"axes": "ZYX"}),
        VOLUME,
    ),
    "tifffile, truncated": (lambda: write_tiff(VOLUME, truncate=True), VOLUME),
    "ImageJ, signed": (lambda: write_pages(VOLUME + 32000, SIGNED_DESCRIPTION, "a.tif"), VOLUME.astype(int) - 768),
    "OME planes": (write_shuffled_planes, ZYXC),
    "OME companion": (write_companion, ZYXC),
    "OME files": (write_file_per_plane, VOLUME),
    "float16 MRC": (write_mrc, VOLUME / 8),
    "NIfTI vectors, int16": (lambda: write_scaled_vectors(np.int16), 2.0 * ZYXC - 100),
    "NIfTI vectors, float32": (lambda: write_scaled_vectors(np.float32), 2.0 * ZYXC - 100),
    "NIfTI, slope 0": (write_zero_slope, VOLUME),
    "NIfTI, int8": (lambda: write_nifti("a.nii", (VOLUME.T // 4 - 60).astype(np.int8)), VOLUME.astype(int) // 4 - 60),
    "NRRD, list last": (lambda: write_nrrd(np.moveaxis(ZYXC, 3, 0), kinds=["domain"] * 3 + ["list"]), ZYXC),
    "NRRD, text": (lambda: write_nrrd(VOLUME, encoding="ascii"), VOLUME),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_has_the_values_and_the_segmentation_of_its_source_array(name):
    write, expected = FILES[name]
    path = write()
    image = io.read_image(path)
    assert_array_equal(itk.array_from_image(image), expected)

    values = np.ascontiguousarray(expected, np.float32)
    reference = itk.image_from_array(values, is_vector=expected.ndim > image.GetImageDimension())
    reference.SetSpacing(image.GetSpacing())
    run_command("segment", path, output="labels.nrrd", regions=7)
    assert_array_equal(
        itk.imread("labels.nrrd"), itk.hierarchical_segmentation_image_filter(reference, number_of_regions=7)
    )
    assert_array_equal(
        itk.imread("labels.nrrd"), itk.hierarchical_segmentation_image_filter(image, number_of_regions=7)
    )


def test_unnamed_axes_come_from_the_option_or_the_reference_image(interface):
    write_hdf5("a.h5", ZYXC)
    with interface.expect_error("`axes`.*zyxc"):
        interface.inspect("a.h5")
    description = interface.inspect("a.h5", axes="zyxc")
    assert (description["size"], description["channels"]) == ([24, 20, 14], 2)
    with pytest.raises(RuntimeError, match="does not name each axis"):
        interface.inspect("a.h5", axes="zyx")

    labels = make_organ_phantom()[1].T
    probabilities = write_hdf5("p.h5", np.eye(4, dtype=np.float32)[labels])
    interface.segment("a.h5", "classes.tif", axes="zyxc", probabilities=probabilities, classes=True)
    assert_array_equal(tifffile.imread("classes.tif"), labels)


def test_the_axes_option_reads_planes_as_color_samples(interface):
    write_tiff(np.moveaxis(FOUR_CHANNELS[..., :3], 2, 0), photometric="rgb", planarconfig="separate")
    assert re.search(interface.translate_pattern("`axes`"), interface.inspect("a.tif")["notes"][0])
    assert interface.inspect("a.tif", axes="syx")["color"]


def test_only_a_declared_or_constant_fourth_channel_is_dropped():
    segment = itk.hierarchical_segmentation_image_filter
    expected = segment(FOUR_CHANNELS[..., :3], model="generic")
    padded = np.dstack([FOUR_CHANNELS[..., :3], np.full_like(IMAGE_2D, 255)])
    for values, extra_sample in ((FOUR_CHANNELS, 2), (padded, 0)):
        image = io.read_image(write_tiff(values, photometric="rgb", extrasamples=[extra_sample]))
        assert_array_equal(segment(image, model="generic"), expected)
    assert_array_equal(segment(padded, model="generic"), expected)
    assert_array_equal(segment(FOUR_CHANNELS), segment(itk.image_from_array(np.float32(FOUR_CHANNELS), is_vector=True)))


def write_itk_hdf5():
    image = itk.image_from_array(VOLUME)
    image.SetSpacing([0.5, 0.25, 3])
    itk.imwrite(image, "a.hdf5")
    return "a.hdf5"


SIZES = {"axes": "ZYX", "PhysicalSizeX": 200, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.2, "PhysicalSizeZ": 1.5}
Z_UNIT = {"axes": "ZYX", "unit": "nm", "zunit": "micron", "spacing": 1.5}


@pytest.mark.parametrize(
    ("write", "spacing", "unit"),
    [
        (lambda: write_tiff(VOLUME, ome=True, metadata=SIZES, resolution=(72, 72)), [0.2, 0.2, 1.5], "micron"),
        (lambda: write_tiff(VOLUME, imagej=True, metadata=Z_UNIT, resolution=(0.005, 0.005)), [200, 200, 1500], "nm"),
        (lambda: write_hdf5("a.h5", IMAGE_2D, element_size_um=[1, 0.5, 0.25]), [0.25, 0.5], "micron"),
        (write_itk_hdf5, [0.5, 0.25, 3], "mm"),
    ],
)
def test_the_spacing_and_its_unit_come_from_the_file(interface, write, spacing, unit):
    description = interface.inspect(write())
    assert_allclose(description["spacing"], spacing, rtol=1e-6)
    assert description["unit"] == unit


def test_a_missing_file_of_an_image_is_reported(interface):
    for write, missing, message in (
        (write_file_per_plane, "z5.ome.tif", "z5.ome.tif"),
        (write_companion, "a.companion.ome", "a.companion.ome"),
        (write_slices, "slices/stack2_z7.tif", "gap before stack2_z8.tif"),
    ):
        path = write()
        Path(missing).unlink()
        with pytest.raises(RuntimeError, match=message):
            interface.inspect(path)


def test_an_unsupported_storage_format_is_reported(interface):
    write_nrrd(VOLUME, encoding="bzip2")
    write_tiff(VOLUME, volumetric=True, tile=(4, 16, 16))
    Path(write_nifti("a.nii.gz", VOLUME)).rename("a.nii")
    for path, message in (("a.nrrd", "bz"), ("a.tif", "ImageDepth"), ("a.nii", "gzip")):
        with pytest.raises(RuntimeError, match=message):
            interface.inspect(path)


def test_a_jpeg_file_may_have_another_extension():
    write_image("a.png", IMAGE_2D, format="JPEG")
    assert_allclose(io.read_image("a.png"), read_image("a.png"), atol=1)


MASK = DISCS > 0
WHITE_MASK = MASK.astype(np.uint8) * 255


def write_resized_mask():
    Image.fromarray(WHITE_MASK).resize((96, 120)).resize((48, 60)).save("a.png")
    return "a.png"


def write_scaled_labels(labels, dtype):
    image = nibabel.Nifti1Image(labels.T.astype(float), np.eye(4))
    image.set_data_dtype(dtype)
    image.to_filename("a.nii")
    return "a.nii"


SPARSE_LABELS = np.uint8([0, 1, 2, 117])[DISCS]
LABEL_FILES = {
    "boolean": (lambda: write_tiff(MASK), MASK),
    "inverting palette": (lambda: write_tiff(WHITE_MASK, photometric="miniswhite"), WHITE_MASK),
    "signed bytes": (lambda: write_tiff((WHITE_MASK - 128.0).astype(np.int8)), WHITE_MASK),
    "scaled int16": (lambda: write_scaled_labels(SPARSE_LABELS, np.int16), SPARSE_LABELS),
    "scaled uint8": (lambda: write_scaled_labels(SPARSE_LABELS, np.uint8), SPARSE_LABELS),
    "JPEG": (lambda: write_image("a.jpg", WHITE_MASK), WHITE_MASK),
    "colour JPEG": (lambda: write_image("a.jpg", np.dstack([WHITE_MASK] * 3), quality=90), WHITE_MASK),
    "interpolated": (write_resized_mask, WHITE_MASK),
}


@pytest.mark.parametrize("name", LABEL_FILES)
def test_labels_and_masks_have_the_values_that_the_user_saved(interface, name):
    write, expected = LABEL_FILES[name]
    scores = interface.evaluate(write_image("expected.png", np.uint8(expected)), write(), classes=True)
    assert scores["dice"] == 1
    assert len(scores["classes"]) == len(np.unique(expected)) - 1
    interface.segment(write_image("image.png", IMAGE_2D), "labels.png", mask=write())
    assert_array_equal(read_image("labels.png") > 0, MASK)


def test_a_jpeg_of_several_classes_is_rejected(interface):
    with pytest.raises(RuntimeError, match="JPEG, which is lossy"):
        interface.evaluate(write_image("a.png", DISCS), write_image("a.jpg", DISCS * 80), classes=True)


def test_a_color_maps_to_the_same_class_in_every_file(interface):
    colors = np.uint8([(0, 0, 0), (255, 0, 0), (0, 0, 255), (255, 255, 255)])
    write_image("all.png", colors[DISCS])
    write_image("white.png", colors[DISCS * (DISCS == 3)])
    classes = interface.evaluate("white.png", "all.png", classes=True)["classes"]
    assert {label: scores["dice"] for label, scores in classes.items()} == {"255": 1, "1000000255": 0, "1255000000": 0}
    io.write_labels(io.read_labels("all.png"), "rewritten.png")
    assert_array_equal(read_image("rewritten.png"), colors[DISCS])


def test_uint8_probabilities_of_0_and_1_are_a_binary_mask(interface):
    probabilities = write_image("p.png", np.uint8(MASK))
    interface.segment(write_image("image.png", IMAGE_2D), "classes.png", probabilities=probabilities, classes=True)
    assert_array_equal(read_image("classes.png"), MASK)


def test_unrepresentable_labels_and_unknown_options_are_rejected():
    with pytest.raises(RuntimeError, match="one is -1"):
        io.write_labels(np.array([[0, -1]]), "labels.png")
    with pytest.raises(RuntimeError, match=r"holds 0\.5"):
        io.read_labels(write_tiff(np.full((5, 5), 0.5, np.float32)))
    with pytest.raises(TypeError, match="unknown option 'axis'"):
        io.read_image("a.tif", axis="yx")

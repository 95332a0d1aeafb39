"""Files from other programs give the same result as a reference NRRD file, or an error that names the cause."""

import json

import h5py
import itk
import nibabel
import numpy as np
import pytest
import slicerio
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import make_cell_phantom, write_quick_model
from PIL import Image

SPACING = (0.25, 0.25, 1.5)


@pytest.fixture
def segment_file(run_segtree, tmp_path):
    def run(*arguments):
        run_segtree("segment", *arguments, "-o", "labels.nrrd", "--regions", 9)
        return itk.imread(tmp_path / "labels.nrrd")

    return run


@pytest.fixture
def expect_failure(run_segtree):
    def run(*arguments):
        result = run_segtree(*arguments, check=False)
        assert result.returncode != 0
        assert result.stderr.count("\n") == 1
        return result.stderr

    return run


@pytest.fixture
def write_reference(tmp_path):
    """A function that writes an array, with any channels last, as NRRD."""

    def write(values, name="reference.nrrd", spacing=SPACING, origin=(0, 0, 0)):
        image = itk.image_from_array(np.ascontiguousarray(values), is_vector=values.ndim == 4)
        image.SetSpacing(spacing)
        image.SetOrigin(origin)
        itk.imwrite(image, tmp_path / name)
        return name

    return write


IMAGEJ = {"imagej": True, "resolution": (4, 4), "metadata": {"axes": "ZCYX", "spacing": 1.5, "unit": "um"}}
SIZES = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25, "PhysicalSizeZ": 1500, "PhysicalSizeZUnit": "nm"}


@pytest.mark.parametrize(
    ("channel_axis", "settings", "options"),
    [
        (1, IMAGEJ, []),
        (1, IMAGEJ | {"byteorder": ">"}, []),
        (0, {"ome": True, "metadata": {"axes": "CZYX", **SIZES}}, []),
        (1, {"ome": True, "metadata": {"axes": "ZCYX", **SIZES}, "tile": (16, 16), "compression": "zlib"}, []),
        (0, {"bigtiff": True, "rowsperstrip": 7}, ["--spacing", "0.25,0.25,1.5"]),
        (1, {"planarconfig": "separate"}, ["--spacing", "0.25,0.25,1.5"]),
        (3, {"planarconfig": "contig"}, ["--spacing", "0.25,0.25,1.5"]),
    ],
)
def test_a_tiff_stack_has_its_spacing_and_channels(
    write_reference, segment_file, tmp_path, channel_axis, settings, options
):
    values = make_cell_phantom((6, 20, 24), channels=(2,))[0].astype(np.uint16) * 100
    tifffile.imwrite(tmp_path / "stack.tif", np.moveaxis(values, 3, channel_axis), photometric="minisblack", **settings)
    labels = segment_file("stack.tif", *options)
    assert_allclose(labels.GetSpacing(), SPACING)
    assert_array_equal(labels, segment_file(write_reference(values)))


@pytest.mark.parametrize("settings", [IMAGEJ, {"resolution": (300, 300), "resolutionunit": "inch"}])
def test_tiff_labels_have_their_inputs_spacing_for_itk_and_imagej(run_segtree, tmp_path, settings):
    tifffile.imwrite(
        tmp_path / "stack.tif", make_cell_phantom((6, 20, 24))[0][:, None], photometric="minisblack", **settings
    )
    run_segtree("segment", "stack.tif", "-o", "labels.tif", "--tree", "tree.h5")
    run_segtree("cut", "tree.h5", "-o", "cut.tif")
    assert (tmp_path / "cut.tif").read_bytes() == (tmp_path / "labels.tif").read_bytes()
    assert_allclose(*(itk.imread(tmp_path / name).GetSpacing() for name in ("labels.tif", "stack.tif")), rtol=1e-6)
    with tifffile.TiffFile(tmp_path / "labels.tif") as file:
        assert file.series[0].shape == (6, 20, 24)
        if settings is IMAGEJ:
            assert (file.imagej_metadata["spacing"], file.pages[0].resolution) == (1.5, (4, 4))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "int64", "uint64", "float64"])
def test_a_tiff_of_any_type_keeps_every_label(run_segtree, tmp_path, dtype):
    truth = make_cell_phantom((20, 24), cell_count=2 if dtype == "bool" else 7)[1] - 1
    tifffile.imwrite(tmp_path / "truth.tif", (truth * (2**40 if dtype.endswith("64") else 1)).astype(dtype))
    Image.fromarray(truth.astype(np.uint8)).save(tmp_path / "truth.png")
    assert '"voi": 0.0' in run_segtree("evaluate", "truth.tif", "--truth", "truth.png", "--json").stdout


def test_a_time_series_and_a_truncated_tiff_are_rejected(expect_failure, tmp_path):
    path = tmp_path / "stack.tif"
    tifffile.imwrite(path, np.zeros((7, 6, 20, 24), np.uint8), imagej=True, metadata={"axes": "TZYX"})
    assert "a series of 7 volumes" in expect_failure("segment", "stack.tif", "-o", "labels.nrrd")
    path.write_bytes(path.read_bytes()[:2000])
    assert "truncated" in expect_failure("segment", "stack.tif", "-o", "labels.nrrd")


def test_a_cmyk_jpeg_is_converted_to_rgb_and_keeps_its_resolution(run_segtree, tmp_path):
    colors = np.repeat(np.array([[[200, 40, 40]] * 32 + [[30, 90, 220]] * 32], np.uint8), 32, axis=0)
    Image.fromarray(colors).convert("CMYK").save(tmp_path / "print.jpg", quality=100, dpi=(72, 72))
    run_segtree(
        "segment", "print.jpg", "-o", "labels.png", "--regions", 2, "--table", "table.csv", "--model", "generic"
    )
    table = np.genfromtxt(tmp_path / "table.csv", delimiter=",", names=True)
    means = [table[name] for name in table.dtype.names if name.startswith("mean")]
    assert_allclose(np.transpose(means), colors[0, ::32], atol=8)
    assert_allclose(*(itk.imread(tmp_path / name).GetSpacing() for name in ("labels.png", "print.jpg")), rtol=1e-4)


def test_the_fourth_axis_of_a_nifti_file_is_channels(write_reference, segment_file, expect_failure, tmp_path):
    values = make_cell_phantom((6, 20, 24), channels=(3,))[0].astype(np.float32)
    affine = np.diag([*SPACING, 1])
    nibabel.Nifti1Image(values.transpose(2, 1, 0, 3), affine).to_filename(tmp_path / "scan.nii.gz")
    assert_array_equal(segment_file("scan.nii.gz"), segment_file(write_reference(values)))

    nibabel.Nifti1Image(np.zeros((4, 4, 4, 200), np.uint8), affine).to_filename(tmp_path / "series.nii")
    nibabel.Nifti2Image(values[..., 0], affine).to_filename(tmp_path / "second.nii.gz")
    affine[0, 1] = 0.1
    sheared = nibabel.Nifti1Image(values[..., 0], affine)
    sheared.set_qform(None)
    sheared.to_filename(tmp_path / "sheared.nii")
    for name, message in (("series.nii", "of 200"), ("second.nii.gz", "NIfTI-2"), ("sheared.nii", "are sheared")):
        assert message in expect_failure("segment", name, "-o", "labels.nrrd")


def test_affinities_are_read_as_networks_write_them(write_reference, segment_file, expect_failure, tmp_path):
    values, truth = make_cell_phantom((6, 20, 24))
    affinities = np.stack([truth == np.roll(truth, 1, axis) for axis in range(3)]).astype(np.float32)
    with h5py.File(tmp_path / "sample.h5", "w") as file:
        file["volumes/raw"] = values
        file["volumes/raw"].attrs["resolution"] = SPACING[::-1]
        file["volumes/affinities"] = affinities
    expected = segment_file(
        write_reference(values), "--boundaries", write_reference(np.moveaxis(1 - affinities[::-1], 0, 3), "faces.nrrd")
    )
    assert_array_equal(segment_file("sample.h5/volumes/raw", "--affinities", "sample.h5/volumes/affinities"), expected)
    image = itk.imread(tmp_path / "reference.nrrd")
    python_labels = itk.hierarchical_segmentation_image_filter(image, affinity_image=affinities, number_of_regions=9)
    assert_array_equal(python_labels, expected)

    assert "sample.h5/volumes/affinities" in expect_failure("segment", "sample.h5", "-o", "labels.nrrd")
    assert "it is an input" in expect_failure(
        "segment", "sample.h5/volumes/raw", "-o", "labels.nrrd", "--tree", "sample.h5"
    )
    wrong_option = ["--boundaries", "sample.h5/volumes/affinities"]
    assert "give it as affinities" in expect_failure("segment", "reference.nrrd", *wrong_option, "-o", "labels.nrrd")


def write_series(directory, values, series_uid, positions):
    directory.mkdir(exist_ok=True)
    for index, (pixels, position) in enumerate(zip(values, positions, strict=True)):
        image = itk.image_from_array(pixels[None].astype(np.int16))
        image.SetSpacing(SPACING)
        image.SetOrigin((5, 6, position))
        image["0008|0060"], image["0008|103e"], image["0020|000d"], image["0020|000e"] = (
            "CT",
            f"scan {series_uid}",
            "1.2",
            series_uid,
        )
        writer = itk.GDCMImageIO.New()
        writer.KeepOriginalUIDOn()
        itk.imwrite(image, directory / "slice.dcm", imageio=writer)
        (directory / "slice.dcm").rename(directory / f"IM{series_uid}-{index * 7 % 10}")


def test_a_dicom_directory_is_one_volume_or_lists_its_series(write_reference, segment_file, expect_failure, tmp_path):
    values = make_cell_phantom((6, 20, 24))[0]
    positions = 7 + 1.5 * np.arange(6)
    write_series(tmp_path / "study", values, "1.3", positions)
    labels = segment_file("study")
    assert_allclose([*labels.GetSpacing(), *labels.GetOrigin()], [*SPACING, 5, 6, 7])
    assert_array_equal(labels, segment_file(write_reference(values.astype(np.int16))))

    write_series(tmp_path / "study", values[:5], "1.4", positions[[0, 1, 2, 4, 5]])
    assert "study/series-2 (scan 1.4, 5 files)" in expect_failure("segment", "study", "-o", "labels.nrrd")
    assert_array_equal(segment_file("study/series-1"), labels)
    assert "unevenly spaced" in expect_failure("segment", "study/series-2", "-o", "labels.nrrd")


def write_segments(path, layers, names, origin):
    image = itk.image_from_array(np.stack(layers, axis=-1).astype(np.uint8), is_vector=True)
    image.SetSpacing(SPACING)
    image.SetOrigin(origin)
    for index, name in enumerate(names):
        for key, value in {"ID": name, "Name": name, "Layer": index, "LabelValue": 1}.items():
            image[f"Segment{index}_{key}"] = str(value)
    itk.imwrite(image, path)


def test_slicer_layers_are_flattened_and_padded(write_reference, run_segtree, expect_failure, tmp_path):
    truth = np.zeros((6, 20, 24), np.uint8)
    truth[1:4, 4:10, 2:9], truth[2:5, 10:16, 8:20] = 1, 2
    cropped, origin = truth[1:5, 4:16, 2:20], np.multiply(SPACING, (2, 4, 1)).tolist()
    write_segments(tmp_path / "truth.seg.nrrd", [cropped == 1, cropped == 2], ["liver", "spleen"], origin)
    assert (
        '"dice": 1.0'
        in run_segtree("evaluate", write_reference(truth), "--truth", "truth.seg.nrrd", "--classes", "--json").stdout
    )

    for directory in ("images", "truth"):
        (tmp_path / "data" / directory).mkdir(parents=True)
    write_reference(truth * 80 + make_cell_phantom(truth.shape, cell_count=1)[0] // 8, "data/images/a.nrrd")
    (tmp_path / "truth.seg.nrrd").rename(tmp_path / "data/truth/a.seg.nrrd")
    initial_model = write_quick_model(tmp_path / "initial.json", effort=0.3)
    run_segtree("train", "data", "-o", "model.json", "--classes", "--from", initial_model)
    run_segtree("segment", "data/images/a.nrrd", "--model", "model.json", "--classes", "-o", "result.seg.nrrd")
    result = slicerio.read_segmentation(str(tmp_path / "result.seg.nrrd"))
    assert [(segment["name"], segment["labelValue"]) for segment in result["segments"]] == [("liver", 1), ("spleen", 2)]
    assert_allclose(np.diag(result["ijkToLPS"])[:3], SPACING)
    assert (truth == result["voxels"].T).mean() > 0.99

    write_reference(truth, "data/images/b.nrrd")
    write_segments(tmp_path / "data/truth/b.seg.nrrd", [cropped == 2, cropped == 1], ["spleen", "liver"], origin)
    scores = run_segtree("benchmark", "data", "--results", "data/truth", "--classes", "--json").stdout
    assert json.loads(scores)["class_names"] == {"1": "liver", "2": "spleen"}

    write_segments(tmp_path / "both.seg.nrrd", [cropped > 0, cropped == 2], ["body", "spleen"], origin)
    assert "'body' and 'spleen' overlap" in expect_failure("evaluate", "reference.nrrd", "--truth", "both.seg.nrrd")
    run_segtree("segment", "reference.nrrd", "--mask", "both.seg.nrrd", "-o", "masked.nrrd")
    assert_array_equal(itk.array_from_image(itk.imread(tmp_path / "masked.nrrd")) > 0, truth > 0)

"""Secondary inputs are aligned to the image's grid, and outputs have the geometry of their input."""

import itertools

import itk
import nibabel
import nrrd
import numpy as np
import pytest
import scipy.ndimage
from interfaces import run_command
from itk_segmentationtrees import io
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import (
    AFFINE,
    ORGANS,
    make_disc_phantom,
    make_organ_phantom,
    read_image,
    read_nifti,
    write_image,
    write_nifti,
    write_slicer,
)
from PIL import Image, ImageOps

pytestmark = pytest.mark.usefixtures("in_tmp_path")

IMAGE, LABELS = make_organ_phantom()
CROP = np.s_[1:-1, 1:-1, 1:-1]


def test_each_of_the_48_axis_orders_is_reordered_without_loss():
    scan = io.read_image(write_nifti("scan.nii", IMAGE))
    for signs in itertools.product("LR", "PA", "IS"):
        for orientation in itertools.permutations(signs):
            write_nifti("truth.nii", LABELS, orientation=orientation, crop=CROP)
            assert_array_equal(io.read_labels("truth.nii", like=scan), LABELS.T)


@pytest.mark.parametrize("role", ["mask", "seeds", "channel", "boundaries", "superpixels", "probabilities"])
def test_a_secondary_input_in_another_axis_order_gives_the_same_labels(interface, role):
    values = {"channel": IMAGE[::-1], "boundaries": IMAGE, "probabilities": (LABELS > 0).astype(np.float32)}.get(
        role, LABELS
    )
    write_nifti("scan.nii", IMAGE)
    interface.segment("scan.nii", "expected.nii", regions=6, **{role: write_nifti("ras.nii", values)})
    interface.segment("scan.nii", "actual.nii", regions=6, **{role: write_nifti("pil.nii", values, orientation="PIL")})
    assert_array_equal(read_nifti("actual.nii"), read_nifti("expected.nii"))


def test_filters_reorder_images_in_memory_and_match_their_class_names():
    scan, truth = itk.imread(write_nifti("scan.nii", IMAGE)), itk.imread(write_nifti("truth.nii", LABELS))
    flipped = itk.imread(write_nifti("flipped.nii", LABELS, orientation="LPI", crop=CROP))
    assert itk.class_measures_image_filter(truth, flipped)["dice"] == 1
    assert_array_equal(
        np.asarray(itk.hierarchical_segmentation_image_filter(scan, mask_image=flipped)) > 0, LABELS.T > 0
    )
    first = itk.imread(write_slicer("first.seg.nrrd", LABELS, ORGANS))
    permuted_names = {3: "liver", 1: "kidney_left", 2: "kidney_right"}
    second = itk.imread(write_slicer("second.seg.nrrd", np.uint8([0, 3, 1, 2])[LABELS], permuted_names))
    assert itk.class_measures_image_filter(first, second)["dice"] == 1


def test_a_cropped_file_is_padded_and_missing_labels_are_counted(interface):
    write_nifti("full.nii", LABELS)
    write_nifti("cropped.nii", LABELS, orientation="LAS", crop=CROP)
    assert interface.evaluate("full.nii", "cropped.nii", classes=True)["dice"] == 1
    assert interface.evaluate("cropped.nii", "full.nii", classes=True)["dice"] == 1
    scores = interface.evaluate(write_nifti("half.nii", LABELS, crop=np.s_[:, :10]), "full.nii", classes=True)
    assert (scores["classes"]["1"]["dice"], scores["missed"]) == (0, 1)
    with pytest.raises(RuntimeError, match=r"has labels outside .*half.nii"):
        interface.segment("half.nii", "labels.nii", mask="full.nii")


def test_a_spacing_override_keeps_a_flipped_mask_aligned(interface):
    mask = write_nifti("mask.nii", LABELS, orientation="RPI")
    interface.segment(write_nifti("scan.nii", IMAGE), "labels.nii", mask=mask, spacing=(3, 2, 1))
    assert_array_equal(read_nifti("labels.nii") > 0, LABELS > 0)
    assert_allclose(nibabel.load("labels.nii").header.get_zooms(), (3, 2, 1))


def test_a_grid_mismatch_is_rejected_and_names_the_parameters_that_resolve_it(interface):
    write_nifti("labels.nii", LABELS)
    write_nifti("identity.nii", LABELS, np.eye(4))
    with interface.expect_error("is not on the grid of.*`resample`.*`ignore_geometry`"):
        interface.evaluate("labels.nii", "identity.nii", classes=True)
    assert interface.evaluate("labels.nii", "identity.nii", classes=True, ignore_geometry=True)["dice"] == 1

    half_spacing = np.diag([0.5, 0.5, 0.5, 1]) + np.outer([-0.25, -0.25, -0.25, 0], [0, 0, 0, 1])
    write_nifti("fine.nii", np.kron(LABELS, np.ones((2, 2, 2), np.uint8)), AFFINE @ half_spacing)
    with interface.expect_error("48x40x28.*`resample`"):
        interface.evaluate("labels.nii", "fine.nii", classes=True)
    assert interface.evaluate("labels.nii", "fine.nii", classes=True, resample=True)["dice"] == 1


def test_resampled_intensities_agree_with_scipy():
    motion = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.2, 0.1, 0), [1.3, -0.4, 0.2])
    affine = motion @ AFFINE
    write_nifti("moved.nii", IMAGE, affine)
    actual = np.asarray(io.read_image("moved.nii", like=write_nifti("scan.nii", IMAGE), resample=True)).T
    expected = scipy.ndimage.affine_transform(
        IMAGE.astype(float), np.linalg.inv(affine) @ AFFINE, order=1, mode="nearest"
    )
    assert 0.5 < np.isfinite(actual).mean() < 1
    assert_allclose(actual[np.isfinite(actual)], expected[np.isfinite(actual)], atol=0.05)


def make_nifti(qform, sform, codes, unit="mm"):
    image = nibabel.Nifti1Image(IMAGE, None)
    image.set_qform(qform, codes[0])
    image.set_sform(sform, codes[1])
    image.header.set_xyzt_units(unit, "sec")
    return image


def add_shear(amount):
    return AFFINE + np.outer([0, amount, 0, 0], [0, 0, 1, 0])


MOVED = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.3), [9, -4, 6]) @ AFFINE
NIFTI_HEADERS = {
    "coregistered": (AFFINE, MOVED, (1, 2)),
    "sheared": (AFFINE, add_shear(0.7), (1, 1)),
    "nearly perpendicular": (AFFINE, add_shear(2e-3), (0, 2)),
    "template": (AFFINE @ np.diag([-1, 1, 1, 1]), AFFINE @ np.diag([-1, 1, 1, 1]), (4, 4)),
    "microns": (AFFINE, AFFINE, (1, 1), "micron"),
    "no transform": (AFFINE, AFFINE, (0, 0)),
}


def assert_same_transforms(actual, expected):
    actual, expected = nibabel.load(actual).header, nibabel.load(expected).header
    for field in ("qform_code", "sform_code", "xyzt_units"):
        assert actual[field] == expected[field]
    for get_transform in ("get_qform", "get_best_affine"):
        if expected["qform_code"] or get_transform != "get_qform":
            assert_array_equal(getattr(actual, get_transform)(), getattr(expected, get_transform)())


@pytest.mark.parametrize("name", NIFTI_HEADERS)
def test_a_nifti_output_has_the_transforms_codes_and_units_of_its_input(interface, name):
    make_nifti(*NIFTI_HEADERS[name]).to_filename("scan.nii")
    interface.segment("scan.nii", "labels.nii.gz")
    assert_same_transforms("labels.nii.gz", "scan.nii")


def test_a_tree_keeps_the_transforms_for_later_cuts_and_contour_maps():
    make_nifti(*NIFTI_HEADERS["coregistered"]).to_filename("scan.nii")
    itk.segmentation_tree_filter(io.read_image("scan.nii")).Write("tree.h5")
    run_command("cut", "tree.h5", output="cut.nii", write_contours="contours.nii")
    assert_same_transforms("cut.nii", "scan.nii")
    assert_allclose(nibabel.load("contours.nii").affine @ [1, 1, 1, 1], MOVED @ [0, 0, 0, 1], atol=1e-4)


def test_a_truth_may_follow_either_transform_of_its_image(interface):
    make_nifti(*NIFTI_HEADERS["coregistered"]).to_filename("scan.nii")
    for affine in (AFFINE, MOVED):
        interface.segment("scan.nii", "labels.nii", mask=write_nifti("mask.nii", LABELS, affine))
        assert_array_equal(read_nifti("labels.nii") > 0, LABELS > 0)


@pytest.mark.parametrize(
    "header",
    [
        {"space": "right-anterior-superior", "space directions": add_shear(0.7)[:3, :3].T, "space origin": [1, 2, 3]},
        {"space dimension": 3, "space directions": np.diag([1, 1, 2]), "space units": ["microns"] * 3},
    ],
)
def test_a_nrrd_output_has_the_space_and_units_of_its_input(interface, header):
    nrrd.write("scan.nrrd", IMAGE, dict(header))
    interface.segment("scan.nrrd", "labels.nrrd")
    written = nrrd.read_header("labels.nrrd")
    for field, value in header.items():
        (assert_allclose if field == "space directions" else assert_array_equal)(written[field], value)
    interface.segment("scan.nrrd", "labels.nii")
    assert interface.evaluate("labels.nii", "labels.nrrd")["voi"] == 0


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("extension", ["jpg", "png", "tif"])
def test_the_exif_orientation_is_applied(orientation, extension):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = write_image(
        f"photo.{extension}",
        make_disc_phantom()[0],
        exif=exif,
        **{"compression": "tiff_lzw"} if extension == "tif" else {},
    )
    assert_allclose(io.read_image(path), np.asarray(ImageOps.exif_transpose(Image.open(path)), int), atol=1)


def test_labels_align_with_an_exif_rotated_photograph(interface):
    image, truth = make_disc_phantom()
    exif = Image.Exif()
    exif[0x0112] = 6
    interface.segment(write_image("photo.jpg", np.rot90(image).copy(), exif=exif, quality=98), "labels.png", regions=4)
    assert interface.evaluate("labels.png", write_image("truth.png", truth))["covering"] > 0.9


def test_a_preview_is_anatomical_for_any_axis_order(interface):
    previews = []
    for orientation in ("RAS", "LPS", "PIL"):
        scan = write_nifti("scan.nii", IMAGE, orientation=orientation)
        # With the liver as the mask, the only label is 1 for any axis order.
        mask = write_nifti("mask.nii", (LABELS == 1).astype(np.uint8))
        interface.segment(scan, "labels.nii", regions=1, mask=mask, preview="preview.png")
        previews.append(read_image("preview.png"))
    contours = [(preview == (255, 220, 0)).all(axis=-1) for preview in previews]
    for preview, contour in zip(previews[1:], contours[1:], strict=True):
        assert_array_equal(contour, contours[0])
        # The intensity mapping is estimated from a sample of pixels, which depends on their order.
        assert np.corrcoef(preview.ravel(), previews[0].ravel())[0, 1] > 0.995
    contour_rows = np.nonzero(contours[0][:, :300])[0]
    assert contour_rows.mean() < 0.45 * len(previews[0]), "the liver is anterior, so at the top of the axial slice"
    assert (previews[0][:18] == 255).all(axis=-1).any(), "the orientation letters are drawn"

"""DICOM images, SEG and RTSTRUCT, against pydicom, highdicom and rt-utils."""

from pathlib import Path

import highdicom
import itk
import numpy as np
import pydicom
import pytest
from interfaces import run_command
from itk_segmentationtrees import io
from numpy.testing import assert_allclose, assert_array_equal
from phantoms import ORGANS, create_parent_directory, make_organ_phantom
from pydicom import uid
from pydicom.sr.codedict import codes
from rt_utils import RTStructBuilder

pytestmark = pytest.mark.usefixtures("in_tmp_path")

# An odd number of pixels in a frame, so that binary frames do not end on a byte.
IMAGE, LABELS = (values.T for values in make_organ_phantom(shape=(23, 21, 14)))
SLICE_POSITIONS = 10 + 2.5 * np.arange(len(IMAGE))
AXIAL = [1, 0, 0, 0, 1, 0]


def make_item(**attributes):
    item = pydicom.Dataset()
    item.update(attributes)
    return item


def make_image(pixels, series, sop_class=uid.CTImageStorage, **attributes):
    identifiers = {
        name: uid.generate_uid(entropy_srcs=[series, name])
        for name in ("StudyInstanceUID", "SeriesInstanceUID", "FrameOfReferenceUID")
    }
    empty_attributes = dict.fromkeys(
        ["PatientBirthDate", "PatientSex", "StudyID", "AccessionNumber", "ReferringPhysicianName"], ""
    )
    data = make_item(
        SOPClassUID=sop_class,
        Modality="CT",
        PatientName="Phantom^A",
        PatientID=series,
        **identifiers,
        **empty_attributes,
    )
    data.update({"StudyDate": "20200101", "StudyTime": "120000", "ImageType": ["ORIGINAL", "PRIMARY", "AXIAL"]})
    data.set_pixel_data((pixels + 1024).astype(np.uint16), attributes.pop("photometric", "MONOCHROME2"), 12)
    data.update(attributes)
    return data


def write_series(directory, image=IMAGE, **attributes):
    slices = []
    for index, (pixels, position) in enumerate(zip(image, SLICE_POSITIONS, strict=True)):
        plane = {
            "ImagePositionPatient": [-11, 4, position],
            "ImageOrientationPatient": AXIAL,
            "PixelSpacing": [0.8, 0.5],
        }
        slices.append(
            make_image(
                pixels, directory, SliceThickness=2.5, RescaleIntercept=-1024, RescaleSlope=1, **plane | attributes
            )
        )
        slices[-1].save_as(create_parent_directory(f"{directory}/IM{index * 5 % len(image)}"), enforce_file_format=True)
    return slices


def write_enhanced(positions, shifts=0, slopes=1):
    positions, shifts, slopes = np.broadcast_arrays(positions, shifts, slopes)
    data = make_image(IMAGE, "enhanced", uid.EnhancedCTImageStorage)
    data.SharedFunctionalGroupsSequence = [
        make_item(
            PlaneOrientationSequence=[make_item(ImageOrientationPatient=AXIAL)],
            PixelMeasuresSequence=[make_item(PixelSpacing=[0.8, 0.5])],
        )
    ]
    data.PerFrameFunctionalGroupsSequence = [
        make_item(
            PlanePositionSequence=[make_item(ImagePositionPatient=[0, float(shift), float(position)])],
            PixelValueTransformationSequence=[make_item(RescaleSlope=float(slope), RescaleIntercept=-1024)],
        )
        for position, shift, slope in zip(positions, shifts, slopes, strict=True)
    ]
    data.save_as("enhanced.dcm", enforce_file_format=True)
    return "enhanced.dcm"


def test_each_enhanced_frame_has_its_own_position_and_slope(interface):
    slopes = 1 + np.arange(14) / 4
    write_enhanced(np.round(np.arange(14)[::-1] * 7 / 3, 2), slopes=slopes)
    assert_allclose(interface.inspect("enhanced.dcm")["spacing"], [0.5, 0.8, 7 / 3], rtol=1e-3)
    assert_array_equal(io.read_image("enhanced.dcm"), ((IMAGE + 1024) * slopes[:, None, None] - 1024)[::-1])


@pytest.mark.parametrize(
    ("positions", "shifts", "message"),
    [
        (SLICE_POSITIONS + 10 * (SLICE_POSITIONS > 25), 0, "unevenly spaced"),
        (SLICE_POSITIONS, SLICE_POSITIONS / 2, "tilted gantry"),
        (np.tile(SLICE_POSITIONS[:7], 2), 0, "several images at one position"),
    ],
)
def test_enhanced_frames_are_checked_like_a_series(interface, positions, shifts, message):
    with pytest.raises(RuntimeError, match=message):
        interface.segment(write_enhanced(positions, shifts), "labels.nii")


def test_a_localizer_is_skipped_and_monochrome1_keeps_its_values(interface):
    localizer = write_series("ct", photometric="MONOCHROME1")[0]
    localizer.update(
        {"ImageType": ["DERIVED", "SECONDARY", "LOCALIZER"], "ImageOrientationPatient": [1, 0, 0, 0, 0, -1]}
    )
    localizer.save_as("ct/scout")
    localizer.SeriesInstanceUID = "1.2.3"
    localizer.save_as("ct/topogram")
    assert interface.inspect("ct")["size"] == [23, 21, 14]
    assert_array_equal(io.read_image("ct"), IMAGE)


def test_compressed_and_color_slices_are_read_and_a_truncated_one_is_rejected(interface):
    for index, data in enumerate(write_series("ct")):
        data.compress(uid.RLELossless)
        data.save_as(create_parent_directory(f"rle/{index}.dcm"))
        data.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
        del data.PixelData, data.RescaleIntercept, data.RescaleSlope
        data.set_pixel_data(np.dstack([LABELS[index]] * 2 + [LABELS[index] + 7]), "RGB", 8)
        data.save_as(create_parent_directory(f"rgb/{index}.dcm"))
    assert_array_equal(io.read_image("rle"), IMAGE)
    assert_array_equal(itk.array_from_image(io.read_image("rgb"))[..., 2], LABELS + 7)
    Path("ct/IM3").write_bytes(Path("ct/IM3").read_bytes()[:-100])
    with pytest.raises(RuntimeError, match=r"IM3.*truncated"):
        interface.segment("ct", "labels.nii")


def write_seg(path, slices, masks, kind="BINARY", names=ORGANS, **options):
    tissue = {"segmented_property_category": codes.SCT.Tissue, "segmented_property_type": codes.SCT.Tissue}
    descriptions = [
        highdicom.seg.SegmentDescription(label, name, algorithm_type="MANUAL", **tissue)
        for label, name in names.items()
    ]
    identity = (highdicom.UID(), 1, highdicom.UID(), 1, "maker", "model", "1", "1")
    highdicom.seg.Segmentation(slices, masks, kind, descriptions, *identity, **options).save_as(
        create_parent_directory(path)
    )
    return path


def write_rtstruct(path, directory, masks):
    structures = RTStructBuilder.create_new(directory)
    for name, mask in masks.items():
        structures.add_roi(np.moveaxis(mask, 0, -1), name=name, approximate_contours=True)
    structures.save(create_parent_directory(path))
    return path


@pytest.mark.parametrize(
    ("kind", "syntax"),
    [
        ("BINARY", uid.ExplicitVRLittleEndian),
        ("BINARY", uid.ImplicitVRLittleEndian),
        ("FRACTIONAL", uid.RLELossless),
        ("LABELMAP", uid.ExplicitVRLittleEndian),
    ],
)
def test_a_seg_is_a_truth_a_mask_and_seeds_with_its_names(interface, kind, syntax):
    write_seg("seg.dcm", write_series("ct"), LABELS, kind, transfer_syntax_uid=syntax)
    labels = io.read_labels("seg.dcm", like="ct")
    assert_array_equal(labels, LABELS)
    assert io.get_class_names(labels).items() >= ORGANS.items()

    io.write_labels(LABELS, "truth.nrrd", like="ct")
    scores = interface.evaluate("truth.nrrd", "seg.dcm", classes=True)
    assert (scores["dice"], scores["class_names"]["2"]) == (1, "kidney_left")
    interface.segment("ct", "masked.nrrd", mask="seg.dcm", seeds="seg.dcm", regions=3)
    assert interface.evaluate("masked.nrrd", "truth.nrrd")["voi"] == 0


def test_an_rtstruct_rasterizes_to_the_masks_given_to_rt_utils(interface):
    # rt-utils accepts only square slices with square pixels.
    labels = LABELS[:, :, :21]
    write_series("ct", IMAGE[:, :, :21], PixelSpacing=[0.5, 0.5])
    ring = np.zeros(labels.shape, bool)
    ring[:2, 2:12, 3:15] = True
    ring[:2, 5:9, 6:10] = False
    write_rtstruct("ct/rtstruct.dcm", "ct", {name: labels == label for label, name in ORGANS.items()} | {"ring": ring})
    expected = labels + 4 * np.uint8(ring)
    assert_array_equal(io.read_labels("ct/rtstruct.dcm"), expected)

    io.write_labels(expected, "truth.nii", like="ct")
    scores = interface.evaluate("truth.nii", "ct/rtstruct.dcm", classes=True)
    assert (scores["dice"], list(scores["class_names"].values())) == (1, [*ORGANS.values(), "ring"])
    interface.segment("ct", "masked.nrrd", mask="ct/rtstruct.dcm", segments=["Ring"])
    assert_array_equal(np.asarray(itk.imread("masked.nrrd")) > 0, ring)


def test_overlapping_segments_are_rejected_selected_or_resolved(interface):
    masks = np.stack([np.ones_like(LABELS), LABELS == 2], axis=-1)
    write_seg("seg.dcm", write_series("ct"), masks, names={1: "body", 2: "kidney"})
    io.write_labels(np.where(LABELS == 2, 2, 1), "result.nrrd", like="ct")
    with interface.expect_error("'body' and 'kidney' overlap.*`segments`.*`resolve_overlaps`"):
        interface.evaluate("result.nrrd", "seg.dcm", classes=True)
    assert interface.evaluate("result.nrrd", "seg.dcm", classes=True, resolve_overlaps=True)["dice"] == 1
    scores = interface.evaluate("result.nrrd", "seg.dcm", classes=True, segments=["kidney"])
    assert (scores["dice"], list(scores["classes"])) == (1, ["2"])
    with pytest.raises(RuntimeError, match="names 'spleen', and there is no such segment"):
        interface.evaluate("result.nrrd", "seg.dcm", classes=True, segments=["spleen"])


def read_seg(path, slices):
    seg = highdicom.seg.segread(path)
    names = [seg.get_segment_description(number).segment_label for number in seg.segment_numbers]
    instances = [data.SOPInstanceUID for data in slices]
    return seg.get_pixels_by_source_instance(
        instances, combine_segments=True, assert_missing_frames_are_empty=True
    ), names


def test_a_written_seg_has_its_voxels_names_and_patient():
    slices = write_series("ct", SpecificCharacterSet="ISO_IR 100", PatientName="Fant\xf4me^A")
    names = {1: "liver", 2: "rein gauche \N{GREEK SMALL LETTER ALPHA}", 3: "c" * 64}
    io.write_labels(LABELS, "seg.dcm", like=io.read_image("ct"), class_names=names | {3: "c" * 70})
    voxels, written_names = read_seg("seg.dcm", slices)
    assert_array_equal(voxels, LABELS)
    assert written_names == list(names.values())
    written = highdicom.seg.segread("seg.dcm")
    assert (written.PatientName, written.FrameOfReferenceUID) == (slices[0].PatientName, slices[0].FrameOfReferenceUID)
    assert_allclose(written.get_volume(combine_segments=True).spacing, (2.5, 0.8, 0.5))
    assert io.get_class_names(io.read_labels("seg.dcm")) == names
    with pytest.raises(RuntimeError, match="DICOM SEG"):
        io.write_labels(LABELS, "other.dcm")


def test_a_model_trained_on_rtstructs_writes_a_seg(interface, quick_model):
    for case in range(2):
        image, labels = (values.T for values in make_organ_phantom(case, (22, 22, 14)))
        slices = write_series(f"data/case{case}/ct", image, PixelSpacing=[2, 2])
        # The second case lists the organs in reverse order.
        masks = {name: labels == label for label, name in sorted(ORGANS.items(), reverse=case == 1)}
        write_rtstruct(f"data/case{case}/rtstruct.dcm", f"data/case{case}/ct", masks)
    interface.train("data", "model.json", classes=True, initial_model=quick_model)
    for output in ("seg.dcm", "labels.nrrd"):
        interface.segment("data/case1", output, model="model.json", classes=True)
    voxels, names = read_seg("seg.dcm", slices)
    assert names == list(ORGANS.values())
    assert_array_equal(voxels, itk.imread("labels.nrrd"))
    assert interface.evaluate("seg.dcm", "data/case1/rtstruct.dcm", classes=True)["dice"] > 0.9

    run_command("segment", "data/case1", model="model.json", classes=True, output="batch", extension="dcm", tree="t.h5")
    run_command("cut", "t.h5", classes=True, output="cut.dcm", image="data/case1")
    for path in ("batch/case1.dcm", "cut.dcm"):
        assert_array_equal(read_seg(path, slices)[0], voxels)

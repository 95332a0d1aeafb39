"""The widget in a real window, driven by the mouse. With SEGTREE_SCREENSHOT set, a test saves the manual's figure."""

import os

import itk
import napari
import numpy as np
import pytest
import skimage.data
from numpy.testing import assert_allclose, assert_array_equal
from qtpy.QtCore import QPoint, Qt, QTimer


@pytest.fixture
def viewer(qtbot):
    viewer = napari.Viewer()
    viewer.window.resize(1200, 760)
    qtbot.waitExposed(viewer.window._qt_window)
    yield viewer
    viewer.close()


@pytest.fixture
def widget(viewer):
    return viewer.window.add_plugin_dock_widget("itk-segmentationtrees", "Segmentation tree")[1]


def run_segmentation(widget, qtbot):
    """Click Segment and wait. Return the number of timer ticks, which is 0 if the event loop was blocked."""
    ticks = []
    timer = QTimer(interval=5, timeout=lambda: ticks.append(None))
    timer.start()
    qtbot.mouseClick(widget.segment.native, Qt.MouseButton.LeftButton)
    assert not widget.segment.enabled
    qtbot.waitUntil(lambda: widget.segment.enabled, timeout=120000)
    timer.stop()
    return len(ticks)


def drag_mouse(viewer, qtbot, *points):
    """Press at the first of `points`, and release at the last. Each is (row, column) in world coordinates."""
    canvas = viewer.window._qt_viewer.canvas
    transform = canvas.view.transform * canvas.view.scene.transform
    positions = [QPoint(*np.rint(transform.map(point[::-1])[:2]).astype(int)) for point in points]
    qtbot.mousePress(canvas.native, Qt.MouseButton.LeftButton, pos=positions[0])
    for position in positions[1:]:
        qtbot.wait(30)
        qtbot.mouseMove(canvas.native, position)
    qtbot.wait(30)
    qtbot.mouseRelease(canvas.native, Qt.MouseButton.LeftButton, pos=positions[-1])
    qtbot.wait(30)


def test_a_2d_image_is_segmented_cut_sampled_and_edited(viewer, widget, qtbot):
    coins = skimage.data.coins()
    viewer.add_image(coins, name="coins")
    assert run_segmentation(widget, qtbot) > 0
    regions = viewer.layers["coins regions"]
    assert_array_equal(regions.data, itk.hierarchical_segmentation_image_filter(coins))
    widget.level.value = 0.2
    assert_array_equal(regions.data, itk.hierarchical_segmentation_image_filter(coins, level=0.2))
    widget.level.value = 0.45

    widget.sample.value = 1
    first = viewer.layers["coins sample"].data.copy()
    widget.sample.value = 2
    assert (viewer.layers["coins sample"].data != first).any()
    widget.sample.value = 0
    assert not viewer.layers["coins sample"].visible
    widget.uncertainty.value = True
    assert 0.5 < viewer.layers["coins uncertainty"].data.max() <= 1

    structures = viewer.layers["coins structures"]
    drag_mouse(viewer, qtbot, (125, 45))
    assert not structures.data.any(), "the mouse only moves the view until a tool is selected"
    widget.tool.value = "Add"
    drag_mouse(viewer, qtbot, (125, 45))
    clicked = structures.data.copy()
    assert clicked[125, 45] == 1
    assert 300 < clicked.sum() < 4000
    widget.structure.value = 2
    widget.structure_name.value = "large coin"
    drag_mouse(viewer, qtbot, (170, 335), (185, 347), (200, 360))
    assert structures.data[[170, 185, 200], [335, 347, 360]].tolist() == [2, 2, 2]
    if path := os.environ.get("SEGTREE_SCREENSHOT"):
        regions.visible = False
        qtbot.wait(300)
        viewer.screenshot(path, canvas_only=False, flash=False)
    widget.tool.value = "Remove"
    drag_mouse(viewer, qtbot, (185, 347))
    assert structures.data[185, 347] == 0
    for _ in range(2):
        qtbot.mouseClick(widget.undo.native, Qt.MouseButton.LeftButton)
    assert_array_equal(structures.data, clicked)


@pytest.mark.parametrize("shape", [(9, 30, 40), (30, 40)])
def test_structures_are_saved_for_slicer_with_the_scans_geometry(viewer, widget, qtbot, tmp_path, shape):
    values = np.zeros(shape, np.int16)
    values[..., 8:22, 10:30] = 500
    scan = itk.image_from_array(values)
    dimension = len(shape)
    direction = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, -1]])[:dimension, :dimension]
    scan.SetSpacing([0.5, 0.5, 3][:dimension])
    scan.SetOrigin([10, -20, 30][:dimension])
    scan.SetDirection(itk.matrix_from_array(direction.copy()))
    itk.imwrite(scan, tmp_path / "scan.nrrd")
    viewer.open(tmp_path / "scan.nrrd", plugin="itk-segmentationtrees")
    run_segmentation(widget, qtbot)
    widget.structure.value = 3
    widget.structure_name.value = "left parotid"
    widget.tool.value = "Add"
    drag_mouse(viewer, qtbot, (7.5, 10))
    widget.save_to(tmp_path / "drawn")

    saved = itk.imread(tmp_path / "drawn.seg.nrrd")
    assert (saved["Segment0_Name"], saved["Segment0_LabelValue"]) == ("left parotid", "3")
    assert_array_equal(np.squeeze(saved), viewer.layers["scan structures"].data)
    assert (np.squeeze(saved)[values > 0] == 3).mean() > 0.8
    assert_allclose(itk.array_from_matrix(saved.GetDirection())[:dimension, :dimension], direction, atol=1e-9)
    for getter in ("GetSpacing", "GetOrigin"):
        assert_allclose(list(getattr(saved, getter)())[:dimension], getattr(scan, getter)())


def test_an_error_is_shown_and_the_widget_recovers(viewer, widget, qtbot, tmp_path):
    viewer.add_image(skimage.data.coins())
    widget.model.value = tmp_path / "missing.json"
    run_segmentation(widget, qtbot)
    assert widget.status.value.startswith("cannot read the model")
    assert not widget.level.enabled
    widget.model.line_edit.value = "generic"
    run_segmentation(widget, qtbot)
    assert widget.level.enabled


def write_cropped_layers(path, labels, start_index):
    """Write labels 1 and 2 as two layers, from `start_index` on and with the z axis reversed."""
    cropped = labels[start_index[0] :, start_index[1] :, start_index[2] :][::-1]
    image = itk.image_from_array(np.stack([cropped == 1, cropped == 2], axis=-1).astype(np.uint8), is_vector=True)
    image.SetSpacing([0.5, 0.5, 3])
    image.SetOrigin([10 + 0.5 * start_index[2], -20 + 0.5 * start_index[1], 30 + 3 * (len(labels) - 1)])
    image.SetDirection(itk.matrix_from_array(np.diag([1.0, 1, -1])))
    for layer, name in enumerate(["liver", "spleen"]):
        for key, value in {"ID": name, "Name": name, "Layer": layer, "LabelValue": 1}.items():
            image[f"Segment{layer}_{key}"] = str(value)
    itk.imwrite(image, path)


def test_a_cropped_and_layered_segmentation_opens_on_its_int8_scan(viewer, tmp_path):
    labels = np.zeros((9, 30, 40), np.uint8)
    labels[2:5, 8:14, 10:20], labels[4:8, 16:22, 12:30] = 1, 2
    scan = itk.image_from_array(labels * 50)
    scan.SetSpacing([0.5, 0.5, 3])
    scan.SetOrigin([10, -20, 30])
    itk.imwrite(scan, tmp_path / "scan.nii")
    # The data type's code is at byte 70, and that of int8 is 256.
    header = bytearray((tmp_path / "scan.nii").read_bytes())
    header[70:72] = np.int16(256).tobytes()
    (tmp_path / "scan.nii").write_bytes(header)
    write_cropped_layers(tmp_path / "organs.seg.nrrd", labels, (2, 8, 10))

    (image,) = viewer.open(tmp_path / "scan.nii", plugin="itk-segmentationtrees")
    (organs,) = viewer.open(tmp_path / "organs.seg.nrrd", plugin="itk-segmentationtrees")
    assert_array_equal(image.data, labels * 50)
    assert_array_equal(organs.data, labels)
    assert_allclose(organs.data_to_world((3, 4, 5)), image.data_to_world((3, 4, 5)))
    assert organs.metadata["class_names"] == {1: "liver", 2: "spleen"}


def test_the_affine_of_a_layer_gives_its_geometry(viewer, widget, qtbot, tmp_path):
    affine = np.array([[3, 0, 0, 30], [0, 0.5, 0, -20], [0, 0, -0.25, 10], [0, 0, 0, 1]])
    viewer.add_image(np.random.default_rng(0).random((5, 12, 16)), affine=affine)
    run_segmentation(widget, qtbot)
    widget.save_to(tmp_path / "drawn")
    saved = itk.imread(tmp_path / "drawn.seg.nrrd")
    assert_allclose(saved.GetSpacing(), (0.25, 0.5, 3))
    assert_allclose(saved.TransformIndexToPhysicalPoint((4, 2, 1)), (9, -19, 33))

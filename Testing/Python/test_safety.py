import gc
import signal

import itk
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from phantoms import make_cell_phantom

segment = itk.hierarchical_segmentation_image_filter
IMAGE_2D = np.arange(600, dtype=np.float32).reshape(20, 30) % 7


def enlarge_region(image):
    image.SetRegions([900, 900])
    return image


def make_unallocated_image():
    return enlarge_region(itk.Image[itk.F, 2].New())


def import_tree(method, *arrays):
    getattr(itk.SegmentationTree[2].New(), method)(np.array([[1, 2]]), *arrays)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: segment(IMAGE_2D, mask_image=IMAGE_2D[1:]), "^the mask is 30x19, but the image is 30x20$"),
        (lambda: segment(IMAGE_2D, level=2), r"^the level must be in \[0, 1\]"),
        (lambda: segment(IMAGE_2D, number_of_regions=0), "at least 1"),
        (lambda: segment(IMAGE_2D, model="missing.json"), "missing.json"),
        (lambda: segment(IMAGE_2D, superpixel_image=IMAGE_2D / 2), "expected integer labels"),
        (lambda: segment(IMAGE_2D * np.nan), "contains only NaN"),
        (lambda: segment(IMAGE_2D[0]), r"shape \(30,\)"),
        (lambda: segment(IMAGE_2D[:0]), r"shape \(0, 30\)"),
        (lambda: segment(IMAGE_2D * 1j), "real numbers"),
        (lambda: segment(None), "does not accept NoneType"),
        (lambda: segment(make_unallocated_image()), "not fully buffered"),
        (lambda: segment(enlarge_region(itk.image_from_array(IMAGE_2D))), "not fully buffered"),
        (lambda: itk.HierarchicalSegmentationImageFilter.New().Update(), "required"),
        (lambda: itk.SegmentationTreeFilter.New().SetFeatureImage(2**32 - 1, None), "the feature image index is"),
        (lambda: itk.segmentation_tree_cut_image_filter(itk.SegmentationTree[2].New()), "is empty"),
        (lambda: itk.contour_map_image_filter(enlarge_region(itk.segmentation_tree_filter(IMAGE_2D))), "was changed"),
        (lambda: itk.RegionGraph[3].New().GetEdges(), "is empty"),
        (lambda: itk.SegmentationMeasures.New().GetDict(), "are empty"),
        (lambda: itk.SegmentationTree[2].New().Read(__file__), "not a tree file"),
        (lambda: itk.partition_measures_image_filter(IMAGE_2D), "no truth"),
        (lambda: itk.segmentation_model_trainer([], []), "no cases"),
        (lambda: itk.segmentation_model_trainer([IMAGE_2D], []), "truths has 0 entries; expected 1"),
        (lambda: itk.segmentation_model_trainer([itk.SegmentationModel.New()], [IMAGE_2D]), "unsupported pixel type"),
        (lambda: itk.segmentation_model_trainer([IMAGE_2D], [itk.segmentation_tree_filter(IMAGE_2D)]), "the truth of"),
        (lambda: itk.SegmentationTreeFilter.New().GetOutput(5), "no output 5"),
        (lambda: import_tree("SetLinkage", [[0, 7, 1, 2]]), "uses node 7"),
        (lambda: import_tree("SetLinkage", [[0, 1, np.nan, 2]]), "altitude nan"),
        (lambda: import_tree("SetLinkage", "text"), "could not convert"),
        (lambda: import_tree("SetParents", [2, -1, 2], [0, 0, 1]), "parent of node 1"),
        (lambda: import_tree("SetParents", [3, 3, 3, 3], [0, 0, 0, 1]), "3 leaves"),
    ],
)
def test_invalid_input_raises_an_error_that_names_the_cause(call, message):
    with pytest.raises((IndexError, RuntimeError, TypeError, ValueError), match=message):
        call()


def test_results_stay_valid_after_inputs_and_filters_are_freed():
    image = make_cell_phantom((600, 700))[0]
    expected = segment(image, mask_image=image > 5)
    segmenter = itk.HierarchicalSegmentationImageFilter.New(itk.image_view_from_array(image.copy()))
    segmenter.SetMaskImage(image > 5)
    gc.collect()
    np.full(image.shape, 255, np.uint8)
    segmenter.Update()
    labels, tree = segmenter.GetOutput(), segmenter.GetTree()
    levels = tree.GetLevels()
    del segmenter, tree
    gc.collect()
    assert_array_equal(labels, expected)
    assert_array_equal(levels, itk.segmentation_tree_filter(image, mask_image=image > 5).GetLevels())


def test_an_uncomputed_output_of_a_freed_filter_is_rejected():
    tree = itk.SegmentationTreeFilter.New(itk.image_from_array(IMAGE_2D)).GetOutput()
    with pytest.raises(RuntimeError, match="is empty"):
        itk.segmentation_tree_cut_image_filter(tree)


@pytest.fixture
def schedule_interrupt():
    """A function that schedules the SIGINT handler to run in 50 ms, as it would for Ctrl-C."""
    previous_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.05)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous_handler)


def test_ctrl_c_stops_a_filter_and_it_can_run_again(schedule_interrupt):
    noise = np.random.default_rng(0).random((170, 170, 170), np.float32)
    segmenter = itk.HierarchicalSegmentationImageFilter.New(itk.image_from_array(noise), number_of_regions=9)
    end_events = []
    segmenter.AddObserver(itk.EndEvent(), lambda: end_events.append(True))
    schedule_interrupt()
    with pytest.raises(KeyboardInterrupt):
        segmenter.Update()
    assert not end_events
    segmenter.Update()
    assert np.asarray(segmenter.GetOutput()).max() == 9


def test_ctrl_c_stops_training(schedule_interrupt, tmp_path):
    image, truth = make_cell_phantom((300, 300))
    trainer = itk.SegmentationModelTrainer.New()
    for _ in range(400):
        trainer.AddCase(image, truth)
    schedule_interrupt()
    with pytest.raises(KeyboardInterrupt):
        trainer.Update()
    with pytest.raises(RuntimeError, match="is empty"):
        trainer.GetOutput().Write(tmp_path / "model.json")

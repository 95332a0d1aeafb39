"""The adaptations that the wrapped methods get from their names."""

import importlib
import re

import itk
import numpy as np
import pytest
from itk_segmentationtrees import methods


def list_image_setters():
    """List the Set and Add methods whose last C++ parameter is an ImageBase, from SWIG's docstrings."""
    itk.SegmentationTree[2].New()  # loads the module
    module = importlib.import_module("itk.SegmentationTreesPython")
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    return {
        name
        for cls in classes
        for name, method in vars(cls).items()
        if name.startswith(("Set", "Add")) and re.search(r": itkImageBase\d const \*\n\n", method.__doc__ or "")
    }


def test_every_setter_of_an_image_follows_the_naming_convention():
    names = list_image_setters()
    assert names >= {"SetMaskImage", "AddFeatureImage"}
    assert [name for name in names if not name.endswith("Image")] == []


def test_a_new_class_is_adapted_by_the_names_of_its_methods(tmp_path):
    class Recorder:
        def SetPriorImage(self, image):  # noqa: N802
            self.prior = image

        def AddExtraLabelImage(self, image):  # noqa: N802
            self.labels = image

        def SetCacheDirectory(self, directory):  # noqa: N802
            self.directory = directory

        def ThrowError(self):  # noqa: N802
            raise RuntimeError("itkRecorder.h:7:\nITK ERROR: Recorder(0x1f): the cause")

    methods.adapt_on_first_use(Recorder)
    recorder = Recorder()
    recorder.SetPriorImage(np.zeros((5, 6, 3), np.uint8))
    recorder.AddExtraLabelImage(np.zeros((5, 6, 3), np.int64))
    recorder.SetCacheDirectory(tmp_path)
    assert type(recorder.prior) is itk.Image[itk.RGBPixel[itk.UC], 2]
    assert type(recorder.labels) is itk.Image[itk.UL, 3]
    assert recorder.directory == str(tmp_path)
    with pytest.raises(RuntimeError, match=r"^the cause$"):
        recorder.ThrowError()


@pytest.mark.parametrize("name", ["GetContactAreas", "GetRegionSizes", "CreateSuperpixelImage", "GetEdgeFeatureNames"])
def test_an_error_has_no_source_location(name):
    with pytest.raises(RuntimeError, match=r"^[^\n]*is empty[^\n]*$"):
        getattr(itk.RegionGraph[3].New(), name)()

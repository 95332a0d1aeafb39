"""The filter pipeline of the napari widget."""

from pathlib import Path
from typing import Any

import itk
from numpy.typing import NDArray

from .io import write_labels


class Session:
    """The tree of one image, and the filters that read it.

    The constructor segments the image, and may run on a worker thread. A returned array is a view, which is valid until
    the next call of the same method.

    Args:
        image: The ITK image.
        model: The name of an embedded model or a path, or None for the default.
    """

    def __init__(self, image: Any, model: str | None) -> None:
        self.tree = itk.segmentation_tree_filter(image, model=model, compute_marginals=True)
        self.class_names = dict(zip(self.tree.GetClassLabels().tolist(), self.tree.GetClassNames(), strict=True))
        template_parameters = (type(self.tree), itk.Image[itk.UI, self.tree.GetImageDimension()])
        self._cut = itk.SegmentationTreeCutImageFilter[template_parameters].New(Input=self.tree)
        sampler = itk.SegmentationTreeClassImageFilter if self.class_names else itk.SegmentationTreeSampleImageFilter
        self._sampler = sampler[template_parameters].New(Input=self.tree)
        self.editor = itk.SegmentationTreeClickImageFilter[template_parameters].New(Input=self.tree)
        self.editor.Update()

    @property
    def can_sample(self) -> bool:
        return bool(self.class_names or self.tree.HasMarginals())

    def compute_regions(self, level: float) -> NDArray[Any]:
        self._cut.SetLevel(level)
        return _compute_array(self._cut)

    def compute_sample(self, sample_number: int) -> NDArray[Any]:
        self._sampler.SetSampleNumber(sample_number)
        return _compute_array(self._sampler)

    def compute_uncertainty(self) -> NDArray[Any]:
        """Compute the foreground probability or, if the tree has no classes, the boundary probability."""
        compute_probability = (
            itk.class_probability_image_filter if self.class_names else itk.boundary_probability_image_filter
        )
        return itk.array_from_image(compute_probability(self.tree))  # type: ignore[no-any-return]

    def compute_structures(self) -> NDArray[Any]:
        return _compute_array(self.editor)

    def rename_structure(self, label: int, name: str) -> None:
        self.editor.SetStructureName(label, name)

    def save_structures(self, path: Path) -> Path:
        """Write the structures for 3D Slicer, atomically. Return `path` with the extension .seg.nrrd."""
        path = path.with_name(path.name.removesuffix(".nrrd").removesuffix(".seg") + ".seg.nrrd")
        self.editor.Update()
        write_labels(self.editor.GetOutput(), path)
        return path


def _compute_array(source: Any) -> NDArray[Any]:
    source.Update()
    return itk.array_view_from_image(source.GetOutput(), update=False)  # type: ignore[no-any-return]

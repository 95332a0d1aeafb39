"""The napari widget: the user interface of a Session."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import napari
import numpy as np
from magicgui import widgets
from numpy.typing import NDArray
from superqt.utils import create_worker

from .layers import convert_layer_to_image, get_layer_transform

if TYPE_CHECKING:
    from .session import Session

TOOLS = ("Move", "Add", "Remove")


def _create_session(layer: Any, model: str | None) -> "Session":
    # Loading ITK takes seconds, so the import also runs on the worker thread.
    from .session import Session

    return Session(convert_layer_to_image(layer), model)


class SegmentationTreeWidget(widgets.Container):
    """Segments an image layer of `napari_viewer`, and shows and edits the result."""

    def __init__(self, napari_viewer: napari.Viewer) -> None:
        self._viewer = viewer = napari_viewer
        self._session: Session | None = None
        self._source_layer: Any = None
        self._layers: dict[str, Any] = {}
        self._structure_names: dict[int, str] = {}

        self.image = widgets.ComboBox(label="Image", choices=self._list_image_choices)
        self.model = widgets.FileEdit(
            label="Model", filter="*.json", tooltip="A file, a name, or empty for the default"
        )
        self.segment = widgets.PushButton(text="Segment")
        self.level = widgets.FloatSlider(label="Level", min=0, max=1, step=0.001)
        self.sample = widgets.SpinBox(label="Sample", min=0, max=9999, tooltip="0 shows none")
        self.uncertainty = widgets.CheckBox(text="Show uncertainty")
        self.structure = widgets.SpinBox(label="Structure", min=1, max=65535)
        self.structure_name = widgets.LineEdit(label="Name")
        self.tool = widgets.RadioButtons(label="Mouse", choices=TOOLS, value=TOOLS[0], orientation="horizontal")
        self.undo = widgets.PushButton(text="Undo")
        self.save = widgets.PushButton(text="Save for 3D Slicer")
        self.status = widgets.Label()
        self.status.native.setWordWrap(True)
        self._tree_controls = [self.level, self.sample, self.uncertainty, self.structure, self.structure_name]
        self._tree_controls += [self.tool, self.undo, self.save]
        super().__init__(widgets=[self.image, self.model, self.segment, *self._tree_controls, self.status])
        self._enable_controls(has_tree=False)

        self.segment.clicked.connect(self._start_segmentation)
        self.level.changed.connect(self._show_regions)
        self.sample.changed.connect(self._show_sample)
        self.uncertainty.changed.connect(self._show_uncertainty)
        self.structure.changed.connect(self._show_name)
        self.structure_name.changed.connect(self._rename_structure)
        self.tool.changed.connect(self._select_tool)
        self.undo.clicked.connect(self._undo_stroke)
        self.save.clicked.connect(self._show_save_dialog)
        viewer.layers.events.inserted.connect(self.image.reset_choices)
        viewer.layers.events.removed.connect(self.image.reset_choices)

    @property
    def session(self) -> "Session":
        if self._session is None:
            raise RuntimeError("no image has been segmented")
        return self._session

    def save_to(self, path: Path) -> None:
        """Write the structures to `path`, as a .seg.nrrd file."""
        self.status.value = f"Saved {self.session.save_structures(path).name}"

    def _list_image_choices(self, _: object = None) -> list[tuple[str, Any]]:
        images = (layer for layer in self._viewer.layers if isinstance(layer, napari.layers.Image))
        return [(layer.name, layer) for layer in images if layer is not self._layers.get("uncertainty")]

    def _enable_controls(self, *, has_tree: bool) -> None:
        for widget in self._tree_controls:
            widget.enabled = has_tree
        self.sample.enabled = self.uncertainty.enabled = has_tree and self.session.can_sample

    def _start_segmentation(self) -> None:
        layer = self.image.value
        if layer is None:
            self.status.value = "Open an image first"
            return
        self.segment.enabled = False
        self.status.value = "Segmenting..."
        model = self.model.line_edit.value.strip() or None
        callbacks = {"returned": lambda session: self._set_session(session, layer), "errored": self._show_error}
        create_worker(_create_session, layer, model, _connect=callbacks)

    def _show_error(self, error: Exception) -> None:
        self.segment.enabled = True
        self.status.value = str(error)

    def _set_session(self, session: "Session", source: Any) -> None:
        # Earlier layers get a copy of their data, so that their edits outlive the previous session.
        for layer in self._layers.values():
            layer.data = layer.data.copy()
            layer.visible = False
            layer.editable = True
            if self._record_stroke in layer.mouse_drag_callbacks:
                layer.mouse_drag_callbacks.remove(self._record_stroke)
        self._layers = {}
        self._session, self._source_layer, self._structure_names = session, source, dict(session.class_names)
        self._enable_controls(has_tree=True)
        for widget, value in ((self.level, session.tree.GetBestLevel()), (self.sample, 0), (self.uncertainty, False)):
            with widget.changed.blocked():
                widget.value = value
        self._show_layer("regions", session.compute_regions(session.tree.GetBestLevel()))
        self._show_structures()
        self._show_name()
        self.segment.enabled = True
        self.status.value = f"{session.tree.GetNumberOfSuperpixels()} superpixels"

    def _show_layer(self, role: str, values: NDArray[Any], **settings: Any) -> None:
        layer = self._layers.get(role)
        if layer is not None and layer in self._viewer.layers:
            layer.data = values
            layer.visible = True
        else:
            layer = self._add_layer(role, values, settings)
        # The next update would overwrite any edits made with napari's brush.
        layer.editable = False

    def _add_layer(self, role: str, values: NDArray[Any], settings: dict[str, Any]) -> Any:
        add_layer = self._viewer.add_image if role == "uncertainty" else self._viewer.add_labels
        name = f"{self._source_layer.name} {role}"
        layer = self._layers[role] = add_layer(values, name=name, **get_layer_transform(self._source_layer), **settings)
        if role == "structures":
            layer.mouse_drag_callbacks.append(self._record_stroke)
        elif role != "uncertainty":
            layer.contour = 1
        self.image.reset_choices()
        self._select_tool()
        return layer

    def _hide_layer(self, role: str) -> None:
        if role in self._layers:
            self._layers[role].visible = False

    def _show_regions(self) -> None:
        self._show_layer("regions", self.session.compute_regions(self.level.value))

    def _show_structures(self) -> None:
        self._show_layer("structures", self.session.compute_structures(), opacity=0.5)

    def _show_sample(self) -> None:
        if self.sample.value == 0:
            self._hide_layer("sample")
        else:
            self._show_layer("sample", self.session.compute_sample(self.sample.value - 1))

    def _show_uncertainty(self) -> None:
        if self.uncertainty.value:
            display_settings = {"colormap": "magma", "blending": "additive", "contrast_limits": (0, 1)}
            self._show_layer("uncertainty", self.session.compute_uncertainty(), **display_settings)
        else:
            self._hide_layer("uncertainty")

    def _show_name(self) -> None:
        with self.structure_name.changed.blocked():
            self.structure_name.value = self._structure_names.get(self.structure.value, "")

    def _rename_structure(self, name: str) -> None:
        self._structure_names[self.structure.value] = name
        self.session.rename_structure(self.structure.value, name)

    def _select_tool(self) -> None:
        layer = self._layers.get("structures")
        if layer is not None and layer in self._viewer.layers:
            self._viewer.layers.selection.active = layer
            layer.mouse_pan = self.tool.value == "Move"

    def _record_stroke(self, layer: Any, event: Any) -> Iterator[None]:
        """Record a stroke from mouse press to release. napari resumes the generator at each mouse event."""
        if self.tool.value == "Move" or event.button != 1 or self._viewer.dims.ndisplay == 3:
            return
        points = [layer.world_to_data(event.position)]
        yield
        while event.type == "mouse_move":
            position = layer.world_to_data(event.position)
            step_count = int(np.abs(np.subtract(position, points[-1])).max()) + 2
            points.extend(np.linspace(points[-1], position, step_count))
            yield
        indices = np.rint(points).astype(int)
        indices = indices[((indices >= 0) & (indices < layer.data.shape)).all(axis=1)]
        if len(indices):
            editor = self.session.editor
            apply_stroke = editor.AddToStructure if self.tool.value == "Add" else editor.RemoveFromStructure
            apply_stroke(self.structure.value, indices[:, ::-1])
            self._show_structures()

    def _undo_stroke(self) -> None:
        self.session.editor.Undo()
        self._show_structures()

    def _show_save_dialog(self) -> None:
        default_name = f"{self._source_layer.name}.seg.nrrd"
        if selected_path := widgets.show_file_dialog(mode="w", start_path=default_name, filter="*.seg.nrrd"):
            self.save_to(Path(selected_path))

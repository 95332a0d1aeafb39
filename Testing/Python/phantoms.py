"""Small synthetic images, and writers for them that use third-party libraries."""

import json
from pathlib import Path

import itk
import nibabel
import nrrd
import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.segmentation import find_boundaries

ORGANS = {1: "liver", 2: "kidney_left", 3: "kidney_right"}
AFFINE = np.array([[1.5, 0, 0, -20], [0, 2, 0, -18], [0, 0, 2.5, 7], [0, 0, 0, 1]])


def make_cell_phantom(shape, cell_count=7, seed=0, channels=()):
    """Make a noisy uint8 image of Voronoi cells and their labels. `channels` is the shape of a pixel."""
    rng = np.random.default_rng(seed)
    centers = rng.random((cell_count, len(shape))) * shape
    coordinates = np.moveaxis(np.indices(shape), 0, -1)[..., None, :]
    truth = np.square(coordinates - centers).sum(axis=-1).argmin(axis=-1)
    values = rng.uniform(0, 200, (cell_count, *channels))[truth]
    return (values + rng.uniform(0, 12, values.shape)).astype(np.uint8), truth.astype(np.int64) + 1


def make_spotted_phantom(seed, shape=(200, 200)):
    """Make a uint8 image of cells and their labels. Bright spots inside the cells have the strongest edges."""
    values, truth = make_cell_phantom(shape, cell_count=14, seed=seed)
    y, x = np.indices(shape)
    is_spot_center = (y % 11 == 0) & (x % 11 == 0) & (ndimage.distance_transform_edt(~find_boundaries(truth)) > 6)
    is_spot = ndimage.distance_transform_edt(~is_spot_center) < 3
    return np.where(is_spot, np.uint8(255), values // 2), truth.astype(np.uint8)


def make_organ_phantom(seed=0, shape=(24, 20, 14)):
    """Make a noisy int16 scan of three ellipsoids and their labels, indexed x, y, z."""
    rng = np.random.default_rng(seed)
    points = np.moveaxis(np.indices(shape), 0, -1) / shape
    labels = np.zeros(shape, np.uint8)
    for label, center in enumerate([(0.5, 0.7, 0.6), (0.25, 0.27, 0.4), (0.72, 0.27, 0.45)], 1):
        radii = (0.3, 0.17, 0.25) if label == 1 else (0.15, 0.14, 0.22)
        labels[np.square((points - center - rng.uniform(-0.03, 0.03, 3)) / radii).sum(axis=-1) < 1] = label
    return (np.array([-100, 60, 160, 260])[labels] + rng.normal(0, 8, shape)).astype(np.int16), labels


def make_disc_phantom(shape=(60, 48)):
    """Make a noisy uint8 image of three bright discs and their labels."""
    y, x = np.indices(shape)
    labels = np.zeros(shape, np.uint8)
    for label, (row, column) in enumerate([(14, 12), (22, 34), (44, 20)], 1):
        labels[np.hypot(y - row, x - column) < 6 + label] = label
    noise = np.random.default_rng(0).integers(0, 9, shape)
    return (np.array([30, 120, 170, 220])[labels] + noise).astype(np.uint8), labels


def create_parent_directory(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return path


def write_nifti(path, values, affine=AFFINE, orientation="RAS", crop=None):
    image = nibabel.Nifti1Image(values, affine)
    image = image.slicer[crop] if crop else image
    orientations = nibabel.orientations
    image = image.as_reoriented(
        orientations.ornt_transform(nibabel.io_orientation(affine), orientations.axcodes2ornt(orientation))
    )
    image.to_filename(create_parent_directory(path))
    return path


def read_nifti(path):
    return np.asarray(nibabel.load(path).dataobj)


def write_image(path, values, **options):
    Image.fromarray(values).save(create_parent_directory(path), **options)
    return path


def read_image(path):
    return np.asarray(Image.open(path))


def write_slicer(path, labels, names, affine=AFFINE):
    """Write labels indexed x, y, z as a .seg.nrrd in RAS space."""
    header = {"space": "right-anterior-superior", "space directions": affine[:3, :3].T, "space origin": affine[:3, 3]}
    for index, (label, name) in enumerate(names.items()):
        fields = {"ID": f"Segment_{label}", "Name": name, "LabelValue": label, "Layer": 0}
        header |= {f"Segment{index}_{key}": str(value) for key, value in fields.items()}
    nrrd.write(str(create_parent_directory(path)), labels, header)
    return path


def write_quick_model(path, effort):
    """Write the default initial model, with the length of its training scaled by `effort`."""
    model = itk.SegmentationModel.New()
    model.PrepareForTraining("")
    model.Write(path)
    description = json.loads(Path(path).read_text())
    description["recipes"][0]["pixel_network"]["effort"] = effort
    Path(path).write_text(json.dumps(description))
    return path

"""The selection of one segmentation from a tree."""

from dataclasses import dataclass
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Scale:
    """A cut or a sample. By default, the cut at the model's best level.

    Args:
        regions: The cut with this number of regions.
        level: The cut at this level in [0, 1].
        stage: The cut after this stage of the cascade.
        sample: The sample with this index, from 0.
        seed: The random seed of the samples.
    """

    regions: int | None = None
    level: float | None = None
    stage: int | None = None
    sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        selectors = [value for value in (self.regions, self.level, self.stage, self.sample) if value is not None]
        if len(selectors) > 1:
            raise ValueError("`regions`, `level`, `stage` and `sample` are mutually exclusive")
        if self.regions is not None and self.regions < 1:
            raise ValueError(f"`regions` is {self.regions}; expected at least 1")
        if self.level is not None and not 0 <= self.level <= 1:
            raise ValueError(f"`level` is {self.level}; expected a value in [0, 1]")
        if min([self.seed, *selectors]) < 0:
            raise ValueError("`stage`, `sample` and `seed` must not be negative")
        if self.seed != 0 and self.sample is None:
            raise ValueError("`seed` requires `sample`")

    def compute_label_table(self, tree: Any) -> NDArray[np.uint32]:
        """Compute the lookup table from superpixel id to label. `tree` has one row with a pixel for each superpixel."""
        if self.sample is None:
            row = itk.segmentation_tree_cut_image_filter(
                tree, number_of_regions=self.regions, level=self.level, stage=self.stage
            )
        else:
            row = itk.segmentation_tree_sample_image_filter(tree, sample_number=self.sample, seed=self.seed)
        return np.insert(itk.array_view_from_image(row, update=False).ravel(), 0, 0)

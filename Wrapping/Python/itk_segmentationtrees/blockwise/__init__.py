"""Segment volumes that are larger than memory, block by block, on Dask and Zarr."""

from .cluster import Cluster
from .scale import Scale
from .schedule import Result, cut, segment

__all__ = ["Cluster", "Result", "Scale", "cut", "segment"]

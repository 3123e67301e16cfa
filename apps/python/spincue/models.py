"""Trained models and their files."""
from __future__ import annotations

import os
import uuid
import warnings
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .clouds import Cloud, CloudLike, as_cloud
from .errors import BadFile, BadGeometry, InvalidArgument


class HasVertices(Protocol):
    """A mesh with `faces` or `triangles` too, such as trimesh's or Open3D's."""

    @property
    def vertices(self) -> Any: ...


class Symmetry(NamedTuple):
    """A turn of 360 / order degrees about `axis` changes nothing. Order 0 is any angle."""

    axis: tuple[float, float, float]
    order: int


class Model:
    """A trained object. It is immutable, and can be shared between threads and pickled."""

    def __init__(self, handle: _core.Model) -> None:
        self._handle = handle
        info = handle.describe()
        self.diameter: float = info["diameter"]
        self.centre: tuple[float, float, float] = info["centre"]
        self.closed: bool = info["closed"]
        self.symmetries = tuple(Symmetry(*entry) for entry in info["symmetries"])

    def scaled(self, factor: float) -> Model:
        """A copy in another unit: 0.001 turns millimetres into metres."""
        return Model(self._handle.scale(factor))

    def surface(self) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """The sampled outer surface: its points and their outward normals."""
        shape = (self._handle.describe()["surface_points"], 3)
        points, normals = np.empty(shape), np.empty(shape, np.float32)
        self._handle.surface(points, normals)
        return points, normals

    def to_bytes(self) -> bytes:
        return self._handle.save()

    @staticmethod
    def from_bytes(data: bytes) -> Model:
        return Model(_core.load(data))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .cue file, whole or not at all."""
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise InvalidArgument(f"{path}: not a regular file")
        partial = target.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            partial.write_bytes(self.to_bytes())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<spincue.Model, {self.diameter:.4g} across>"


def load(path: str | os.PathLike[str]) -> Model:
    """Reads a .cue file."""
    if Path(path).exists() and not Path(path).is_file():
        raise BadFile(f"{path}: not a regular file")
    try:
        return Model.from_bytes(Path(path).read_bytes())
    except BadFile as error:
        raise BadFile(f"{path}: {error}") from None


def train(shape: CloudLike | HasVertices, triangles: ArrayLike | None = None, *,
          threads: int = 0) -> Model:
    """Trains from a mesh object, from vertices and (N, 3) triangles, or from a cloud alone."""
    given: Any = shape
    if hasattr(given, "vertices"):
        triangles = given.faces if hasattr(given, "faces") else getattr(given, "triangles", None)
        given = Cloud(given.vertices)
    vertices = as_cloud(given)
    corners = np.asarray(() if triangles is None else triangles)
    if corners.size == 0:
        return Model(_core.train(vertices._handle, None, 0, threads))
    if corners.ndim != 2 or corners.shape[1] != 3 or corners.dtype.kind not in "iu":
        raise InvalidArgument(f"triangles must be integers of shape (N, 3), not {corners.dtype} "
                              f"of shape {corners.shape}")
    if corners.min() < 0 or corners.max() >= vertices.points.size // 3:
        raise BadGeometry("a triangle's index is out of range")
    packed = np.ascontiguousarray(corners, np.uint32)
    return Model(_core.train(vertices._handle, packed, len(packed), threads))


def teach(scans: Sequence[CloudLike], *, threads: int = 0) -> Model:
    """Makes a model from a list of scans of the part, with table showing all round it.

    Between scans the part may be turned over, or the sensor moved. A scan that cannot be joined to
    the others is left out, with a warning. The model's origin is its centre.
    """
    if not isinstance(scans, (list, tuple)):
        raise TypeError("scans must be a list, also of one scan")
    clouds = [as_cloud(scan)._handle for scan in scans]
    handle, poses = _core.teach(clouds, threads)
    for index, pose in enumerate(poses):
        if not pose:
            warnings.warn(f"scan {index} overlaps the others too little, and is left out",
                          stacklevel=2)
    return Model(handle)

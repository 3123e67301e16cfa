"""Points and depth images, as the core takes them."""
from __future__ import annotations

from typing import Any, Protocol, Union

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import InvalidArgument


class HasPoints(Protocol):
    """Such as Open3D's PointCloud."""

    @property
    def points(self) -> Any: ...


def numbers(given: ArrayLike, count: int, name: str) -> list[float]:
    flat = np.asarray(given, np.float64).ravel()
    if flat.size != count:
        raise InvalidArgument(f"{name} must have {count} numbers, not {flat.size}")
    return list(flat.tolist())


def _with_usable_rows(array: NDArray[Any]) -> NDArray[Any]:
    """The array itself if a pointer and a stride describe it, else a copy."""
    row_step, item_step = array.strides
    usable = item_step == array.itemsize and row_step >= array.shape[1] * array.itemsize
    return array if usable else array.copy()


def _xyz(given: ArrayLike, name: str) -> NDArray[Any]:
    array = np.asarray(given)
    if {"x", "y", "z"} <= set(array.dtype.names or ()):
        array = structured_to_unstructured(array[["x", "y", "z"]])
    # More columns may hold colours, but many more mean a depth image or a transposed array.
    if array.ndim not in (2, 3) or not 3 <= array.shape[-1] <= 16 or array.dtype.kind not in "fiu":
        raise InvalidArgument(
            f"{name} must be numbers of shape (N, 3) or (height, width, 3), not {array.dtype} of "
            f"shape {array.shape}; a depth image needs Scene.from_depth")
    return array[..., :3]


class Cloud:
    """A view of points, with their normals and the sensor's position if those are known.

    `points` has the shape (N, 3), or (height, width, 3) for an organized scan, or it has the fields
    x, y and z. Further columns are ignored. Float32 and float64 are read in place. Points that are
    not finite or are exactly (0, 0, 0) are missing returns.
    """

    def __init__(self, points: ArrayLike, normals: ArrayLike | None = None,
                 viewpoint: ArrayLike = (0, 0, 0)) -> None:
        xyz = _xyz(points, "points")
        if xyz.dtype not in (np.float32, np.float64):
            xyz = xyz.astype(np.float64)
        rows = _with_usable_rows(xyz.reshape(-1, 3))
        if normals is not None:
            normals = _with_usable_rows(
                _xyz(normals, "normals").astype(np.float32, copy=False).reshape(-1, 3))
        self.points: NDArray[np.floating[Any]] = rows.reshape(xyz.shape)
        self._normals = normals
        self._viewpoint = numbers(viewpoint, 3, "the viewpoint")
        width = xyz.shape[1] if xyz.ndim == 3 and xyz.shape[0] > 1 else 0
        self._handle = _core.Cloud(rows, normals, width, self._viewpoint)

    def __reduce__(self) -> tuple[Any, ...]:
        return Cloud, (self.points, self._normals, self._viewpoint)


CloudLike = Union[Cloud, HasPoints, ArrayLike]


def as_cloud(given: CloudLike) -> Cloud:
    if isinstance(given, Cloud):
        return given
    source: Any = given
    if not hasattr(source, "points"):
        return Cloud(source)
    normals = np.asarray(getattr(source, "normals", ()))
    return Cloud(source.points, normals if normals.size else None)


class Scene(Cloud):
    """A scan that is prepared once for any number of calls. It holds a copy of the points."""

    def __init__(self, cloud: CloudLike, *, threads: int = 0) -> None:
        given = as_cloud(cloud)
        self._adopt(_core.prepare(given._handle, threads), given.points.shape[:-1])
        self._normals = None if given._normals is None else given._normals.copy()
        self._viewpoint = given._viewpoint

    @classmethod
    def from_depth(cls, depth: ArrayLike, intrinsics: ArrayLike, depth_scale: float = 1, *,
                   threads: int = 0) -> Scene:
        """From a pinhole camera's image, in which a value times `depth_scale` is a length.

        `intrinsics` is (fx, fy, cx, cy) or the 3 x 3 camera matrix. Zero, NaN and an integer 65535
        are missing returns.
        """
        image = np.asarray(depth)
        if image.ndim != 2 or image.size == 0:
            raise InvalidArgument(f"a depth image has two dimensions, not the shape {image.shape}")
        if image.dtype != np.uint16:
            image = image.astype(np.float32, copy=False)
        camera = np.asarray(intrinsics)
        if camera.shape == (3, 3):
            camera = camera[(0, 1, 0, 1), (0, 1, 2, 2)]
        scene = cls.__new__(cls)
        scene._adopt(
            _core.from_depth(_with_usable_rows(image), numbers(camera, 4, "the intrinsics"),
                             depth_scale, threads), image.shape)
        scene._normals, scene._viewpoint = None, [0, 0, 0]
        return scene

    def _adopt(self, handle: _core.Cloud, shape: tuple[int, ...]) -> None:
        self._handle = handle
        self.points = np.asarray(handle).reshape(*shape, 3)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scene, (Cloud(self.points, self._normals, self._viewpoint),)

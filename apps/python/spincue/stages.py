"""The single stages, for a pipeline of one's own."""
from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .clouds import Cloud, CloudLike, as_cloud
from .errors import InvalidArgument
from .models import Model


@dataclass(frozen=True, eq=False)
class Keypoints:
    """An item or a row per keypoint, strongest first."""

    indices: NDArray[np.intp]
    """Of the nearest points, counted row by row in an organized cloud."""
    positions: NDArray[np.float64]
    scales: NDArray[np.float64]
    responses: NDArray[np.float64]


def keypoints(cloud: CloudLike, *, model: Model | None = None,
              scales: tuple[float, float] | None = None, max_count: int = 0,
              threads: int = 0) -> Keypoints:
    """Finds the bumps and dents of a surface, each at its own scale. It needs no normals.

    The least and the greatest scale are `scales`, or suit `model`, or follow the cloud's spacing.
    """
    packed = _core.keypoints(as_cloud(cloud)._handle, model._handle if model else None, scales,
                             max_count, threads)
    rows = np.frombuffer(packed, np.float64).reshape(-1, 6)
    return Keypoints(rows[:, 0].astype(np.intp), rows[:, 1:4], rows[:, 4], rows[:, 5])


def spin_images(surface: CloudLike, centres: ArrayLike, axes: ArrayLike, radius: ArrayLike, *,
                width: int = 8, support_angle_cos: float = 0,
                threads: int = 0) -> NDArray[np.float32]:
    """PCL's spin images, in an array of shape (centres, width + 1, 2 * width + 1).

    `axes` are the centres' normals, and `radius` is one number or one for each. An image that
    cannot be computed is all NaN. The surface needs normals only for a support angle.
    """
    if not 0 < width <= _core.MAX_SPIN_WIDTH:
        raise InvalidArgument(f"the width must be from 1 to {_core.MAX_SPIN_WIDTH}, not {width}")
    queries = Cloud(centres, axes)
    count = queries.points.size // 3
    radii = np.ascontiguousarray(radius, np.float32) if np.ndim(radius) else np.full(
        count, radius, np.float32)
    images = np.empty((count, width + 1, 2 * width + 1), np.float32)
    _core.spin_images(as_cloud(surface)._handle, queries._handle, radii, width, support_angle_cos,
                      images, threads)
    return images

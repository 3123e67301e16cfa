"""A part made of boxes, and an exact depth image of two of them on a table, in millimetres."""
from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

BOXES = np.array([[[-50, -30, 0], [50, 30, 22]],
                  [[-50, -30, 0], [-10, 5, 52]],
                  [[22, 0, 0], [50, 48, 37]]], float)
WIDTH, HEIGHT = 320, 240
INTRINSICS = (400.0, 410.0, 161.0, 118.0)


def motion(axis: int, degrees: float, shift: tuple[float, float, float] = (0, 0, 0)) -> Floats:
    i, j = (axis + 1) % 3, (axis + 2) % 3
    made = np.eye(4)
    made[i, i] = made[j, j] = np.cos(np.radians(degrees))
    made[j, i] = np.sin(np.radians(degrees))
    made[i, j] = -made[j, i]
    made[:3, 3] = shift
    return made


CAMERA_FROM_TABLE = motion(0, 145, (0, 0, 600))
ON_TABLE = [motion(2, 25, (-90, 30, 0)), motion(2, 250, (95, -15, 0))]
POSES = [CAMERA_FROM_TABLE @ pose for pose in ON_TABLE]


def mesh() -> tuple[Floats, NDArray[np.int64]]:
    corners = [list(itertools.product(*box.T)) for box in BOXES]
    faces = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4],
                      [1, 5, 7, 3]])
    triangles = np.vstack([faces[:, [0, 1, 2]], faces[:, [0, 2, 3]]])
    return np.vstack(corners), np.vstack([triangles + 8 * i for i in range(len(BOXES))])


def scan(poses: list[Floats] = POSES) -> Floats:
    """Points of shape (HEIGHT, WIDTH, 3), by the slab method."""
    fx, fy, cx, cy = INTRINSICS
    v, u = np.mgrid[:HEIGHT, :WIDTH]
    rays = np.dstack([(u - cx) / fx, (v - cy) / fy, np.ones(u.shape)])
    up, middle = CAMERA_FROM_TABLE[:3, 2], CAMERA_FROM_TABLE[:3, 3]
    depth = (middle @ up) / (rays @ up)
    for pose, box in itertools.product(poses, BOXES):
        origin, direction = np.linalg.inv(pose)[:3, 3], rays @ pose[:3, :3]
        ends = np.array([(corner - origin) / direction for corner in box])
        enters, leaves = ends.min(0).max(-1), ends.max(0).min(-1)
        depth = np.where(enters < leaves, np.minimum(depth, enters), depth)
    depth += np.random.default_rng(1).normal(0, 0.15, depth.shape)
    return np.asarray(rays * depth[..., None])


def error(pose: Floats, truth: Floats) -> float:
    """The furthest that the two poses put a corner apart."""
    moved = mesh()[0] @ (pose - truth)[:3, :3].T + (pose - truth)[:3, 3]
    return float(np.linalg.norm(moved, axis=1).max())

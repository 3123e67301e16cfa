from typing import Any, Sequence

from numpy.typing import NDArray

_Array = NDArray[Any]

VERSION: str
MAX_SPIN_WIDTH: int

class Cloud:
    def __init__(
        self, points: _Array, normals: _Array | None, width: int, viewpoint: Sequence[float], /
    ) -> None: ...

class Model:
    def save(self) -> bytes: ...
    def scale(self, factor: float, /) -> Model: ...
    def describe(self) -> dict[str, Any]: ...
    def surface(self, points: _Array, normals: _Array, /) -> None: ...

class Tracker: ...

def train(vertices: Cloud, triangles: _Array | None, count: int, threads: int, /) -> Model: ...
def load(file: bytes, /) -> Model: ...
def prepare(cloud: Cloud, threads: int, /) -> Cloud: ...
def from_depth(
    depths: _Array, intrinsics: Sequence[float], depth_scale: float, threads: int, /
) -> Cloud: ...
def cue(
    models: list[Model], scene: Cloud, threshold: float | None, scores: _Array, kept: _Array,
    threads: int, /
) -> dict[str, Any]: ...
def find(
    models: list[Model], scene: Cloud, min_score: float | None, use_cue: bool,
    base_from_scene: Sequence[float], box: Sequence[float], mask: _Array | None,
    max_instances: int, time_limit: float, tracker: Tracker | None, labels: _Array | None,
    deviations: _Array | None, threads: int, /
) -> dict[str, Any]: ...
def refine(
    models: list[Model], scene: Cloud, poses: list[tuple[int, list[float], int]],
    base_from_scene: Sequence[float], labels: _Array | None, deviations: _Array | None,
    threads: int, /
) -> dict[str, Any]: ...
def keypoints(
    cloud: Cloud, model: Model | None, scales: tuple[float, float] | None, max_count: int,
    threads: int, /
) -> bytearray: ...
def spin_images(
    cloud: Cloud, centres: Cloud, radii: _Array, width: int, support_angle_cos: float,
    images: _Array, threads: int, /
) -> None: ...

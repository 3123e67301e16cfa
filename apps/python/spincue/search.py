"""Cueing, finding, tracking and refining."""
from __future__ import annotations

from typing import Any, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from .clouds import Cloud, CloudLike, as_cloud, numbers
from .errors import InvalidArgument
from .models import Model
from .results import Cued, Found, Instance, found_of, report_of


class Tracker:
    """Carries parts and their ids from one `find` to the next, for one list of models."""

    def __init__(self) -> None:
        self._handle = _core.Tracker()


def _handles(models: Model | Sequence[Model]) -> list[_core.Model]:
    listed = list(models) if isinstance(models, Iterable) else [models]
    if not all(isinstance(model, Model) for model in listed):
        raise TypeError("models must come from spincue.train, teach or load")
    return [model._handle for model in listed]


def _optional(given: ArrayLike | None, count: int, name: str) -> list[float]:
    """The core takes zeros for an option that is not set."""
    if given is None:
        return [0] * count
    values = numbers(given, count, name)
    if not any(values):
        raise InvalidArgument(f"{name} is all zeros")
    return values


def _per_point(cloud: Cloud, kind: DTypeLike, wanted: bool) -> NDArray[Any] | None:
    return np.empty(cloud.points.shape[:-1], kind) if wanted else None


def cue(models: Model | Sequence[Model], scene: CloudLike, *, threshold: float | None = None,
        threads: int = 0) -> Cued:
    """Scores each point for lying on any of the models. A lower threshold keeps more."""
    cloud = as_cloud(scene)
    scores = np.empty(cloud.points.shape[:-1], np.float32)
    kept = np.empty(scores.shape, np.bool_)
    report = _core.cue(_handles(models), cloud._handle, threshold, scores, kept, threads)
    return Cued(scores, kept, report_of(report))


def find(models: Model | Sequence[Model], scene: CloudLike, *,
         min_score: float | None = None, use_cue: bool = True,
         base_from_scene: ArrayLike | None = None, box: ArrayLike | None = None,
         mask: ArrayLike | None = None, max_instances: int | None = None,
         time_limit_ms: float | None = None, tracker: Tracker | None = None,
         max_rejections: int = 0, labels: bool = False, deviations: bool = False,
         threads: int = 0) -> Found:
    """Finds each instance of the models once, best first.

    base_from_scene: a rigid 4 x 4. The instances and the box are then in that frame.
    box: the least x, y, z, then the greatest. Only parts whose centre is inside are sought.
    mask: a flag per point. Only parts that lie on flagged points are sought.
    max_instances: stops early, and gives the most pickable parts first.
    time_limit_ms: gives what has been found by then, and sets `timed_out`.
    tracker: starts from its last scan's poses, and keeps an `id` for each part.
    max_rejections: also gives this many of the best rejected candidates, and why.
    labels, deviations: also fills in those arrays of the result.
    """
    for name, limit in ("max_instances", max_instances), ("time_limit_ms", time_limit_ms):
        if limit is not None and not limit > 0:
            raise InvalidArgument(f"{name} must be above 0, or None")
    cloud = as_cloud(scene)
    outputs = _per_point(cloud, np.uint32, labels), _per_point(cloud, np.float32, deviations)
    fields = _core.find(
        _handles(models), cloud._handle, min_score, use_cue,
        _optional(base_from_scene, 16, "base_from_scene"), _optional(box, 6, "the box"),
        None if mask is None else np.ascontiguousarray(mask, np.bool_), max_instances or 0,
        time_limit_ms or 0, tracker._handle if tracker else None, max_rejections, *outputs,
        threads)
    return found_of(fields, *outputs)


def refine(models: Model | Sequence[Model], scene: CloudLike,
           poses: Iterable[Instance | tuple[int, ArrayLike] | ArrayLike], *,
           base_from_scene: ArrayLike | None = None, labels: bool = False,
           deviations: bool = False, threads: int = 0) -> Found:
    """Refines and scores rough poses, and gives an instance for each, in their order.

    A pose is an Instance, a pair of a model's index and a 4 x 4, or a 4 x 4 of the only model.
    """
    handles = _handles(models)
    rough = []
    given: Any
    for given in poses:
        if isinstance(given, Instance):
            rough.append((given.model, numbers(given.pose, 16, "a pose"), given.id))
        elif len(given) == 2:
            rough.append((given[0], numbers(given[1], 16, "a pose"), 0))
        elif len(handles) == 1:
            rough.append((0, numbers(given, 16, "each item of poses"), 0))
        else:
            raise InvalidArgument("with several models, give each pose as (model's index, 4 x 4)")
    cloud = as_cloud(scene)
    outputs = _per_point(cloud, np.uint32, labels), _per_point(cloud, np.float32, deviations)
    fields = _core.refine(handles, cloud._handle, rough,
                          _optional(base_from_scene, 16, "base_from_scene"), *outputs, threads)
    return found_of(fields, *outputs)

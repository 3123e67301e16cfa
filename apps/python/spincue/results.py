"""What a search gives back. All of it belongs to the caller, and can be pickled."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Iterator, Sequence, overload

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Instance:
    """One model at one place, in the base's frame if one was given and else in the scene's."""

    model: int
    """An index into the call's models."""
    pose: NDArray[np.float64]
    """The 4 x 4 that maps the model's points to there."""
    score: float
    """0 to 1."""
    id: int
    """With a tracker: from 1, the same for one part from scan to scan. Else 0."""
    centre: NDArray[np.float64]
    visible: float
    """The share of it that nothing hides."""
    covered_by: tuple[int, ...]
    """The indices of the reported instances that lie on it."""
    rival_poses: int
    """Near-symmetric poses that nothing in view rules out."""
    residual: float
    """The RMS distance of its points from the model."""
    position_uncertainty: float
    angle_uncertainty: float
    """In degrees."""
    free_shifts: NDArray[np.float64]
    """Rows of directions along which the scan does not fix the pose."""
    free_turns: NDArray[np.float64]
    """Rows of axes about which it does not."""


@dataclass(frozen=True, eq=False)
class Rejection:
    """A candidate that was not reported."""

    model: int
    pose: NDArray[np.float64]
    score: float
    objection: str
    """What spoke against it most."""


@dataclass(frozen=True)
class SceneReport:
    """What a call derived from the scan, and where its time went."""

    valid_points: int
    spacing: float
    noise: float
    viewpoint: tuple[float, float, float] | None
    """None if no single position of the sensor fits the points."""
    skipped: tuple[bool, ...]
    """Per model: it is too small or too large for the scan, and was not sought."""
    stage_milliseconds: dict[str, float]


@dataclass(frozen=True, eq=False)
class Found(Sequence[Instance]):
    """A sequence of instances, with what else the search knows."""

    instances: tuple[Instance, ...]
    best_scores: tuple[float, ...]
    """Per model: its best candidate's score, reported or not."""
    rejections: tuple[Rejection, ...]
    timed_out: bool
    report: SceneReport
    labels: NDArray[np.uint32] | None = field(repr=False)
    """If asked for, per point: 1 + the index of the instance that it lies on, or 0."""
    deviations: NDArray[np.float32] | None = field(repr=False)
    """If asked for, per point: its signed distance from its instance's surface, or NaN."""

    @overload
    def __getitem__(self, index: int) -> Instance: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Instance, ...]: ...

    def __getitem__(self, index: int | slice) -> Instance | tuple[Instance, ...]:
        return self.instances[index]

    def __iter__(self) -> Iterator[Instance]:
        return iter(self.instances)

    def __len__(self) -> int:
        return len(self.instances)


@dataclass(frozen=True, eq=False)
class Cued:
    """Per point: its score from 0 to 1 for lying on a model, and whether the cue keeps it."""

    scores: NDArray[np.float32]
    kept: NDArray[np.bool_]
    report: SceneReport


def report_of(fields: dict[str, Any]) -> SceneReport:
    fields["viewpoint"] = fields["viewpoint"] or None
    return SceneReport(**fields)


def _instance_of(fields: dict[str, Any]) -> Instance:
    shapes = {"pose": (4, 4), "centre": (3,), "free_shifts": (-1, 3), "free_turns": (-1, 3)}
    for name, shape in shapes.items():
        fields[name] = np.array(fields[name]).reshape(shape)
    return Instance(**fields)


def found_of(fields: dict[str, Any], labels: NDArray[np.uint32] | None,
             deviations: NDArray[np.float32] | None) -> Found:
    rejections = tuple(Rejection(model, np.reshape(pose, (4, 4)), score, objection)
                       for model, pose, score, objection in fields["rejections"])
    return Found(tuple(map(_instance_of, fields["instances"])), fields["best_scores"], rejections,
                 fields["timed_out"], report_of(fields["report"]), labels, deviations)

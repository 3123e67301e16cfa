"""The installed package, as a user calls it."""
from __future__ import annotations

import gc
import multiprocessing
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable, Sequence

import numpy as np
import pytest
import spincue
import world
from world import Floats

POINTS = world.scan()


@pytest.fixture(scope="module")
def model() -> spincue.Model:
    return spincue.train(*world.mesh())


def assert_poses(found: Sequence[spincue.Instance], truths: list[Floats] = world.POSES) -> None:
    assert len(found) == len(truths)
    for truth in truths:
        assert min(world.error(part.pose, truth) for part in found) < 1


def test_finds_and_describes_each_part(model: spincue.Model) -> None:
    found = spincue.find(model, POINTS, labels=True, deviations=True)
    assert_poses(found)
    assert found.labels is not None and found.deviations is not None
    assert found.best_scores == (found[0].score,) and found.report.skipped == (False,)
    for number, part in enumerate(found, 1):
        assert part.visible > 0.9 and part.covered_by == () and 0.03 < part.residual < 0.3
        assert part.free_shifts.shape == part.free_turns.shape == (0, 3)
        assert np.allclose(part.centre, (part.pose @ [*model.centre, 1])[:3], atol=0.01)
        own = found.labels == number
        assert own.sum() > 1000
        assert np.linalg.norm(POINTS[own] - part.centre, axis=1).max() < model.diameter
        assert np.nanmedian(abs(found.deviations[own])) < 0.3


def as_records(points: Floats) -> Any:
    records = np.zeros(points.shape[:2], [("x", "f4"), ("y", "f4"), ("z", "f4"), ("ring", "u2")])
    for axis, name in enumerate("xyz"):
        records[name] = points[..., axis]
    return records


@pytest.mark.parametrize("arrange", [
    lambda points: points.astype(np.float32),
    lambda points: points.astype(">f8"),
    lambda points: points.reshape(-1, 3)[::-1],
    lambda points: np.asfortranarray(points.reshape(-1, 3)),
    lambda points: points[5:-5, 7:-7],
    lambda points: points.reshape(-1, 3).tolist(),
    lambda points: SimpleNamespace(points=points.reshape(-1, 3), normals=[]),
    as_records,
    spincue.Scene,
    lambda points: pickle.loads(pickle.dumps(spincue.Scene(points))),
])
def test_takes_any_layout(model: spincue.Model, arrange: Callable[[Floats], Any]) -> None:
    assert_poses(spincue.find(model, arrange(POINTS)))


def test_reads_arrays_in_place() -> None:
    with_colours = np.zeros((40, 30, 6), np.float32)
    points: Any
    for points in POINTS, POINTS.reshape(-1, 3)[::2], with_colours, with_colours[..., :3]:
        assert np.shares_memory(spincue.Cloud(points).points, points)


def test_takes_depth_images(model: spincue.Model) -> None:
    fx, fy, cx, cy = world.INTRINSICS
    steps = np.round(10 * POINTS[..., 2]).astype(np.uint16)
    assert_poses(spincue.find(model, spincue.Scene.from_depth(steps, world.INTRINSICS, 0.1)))
    matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    points = spincue.Scene.from_depth(POINTS[..., 2], matrix).points
    gc.collect()
    assert np.allclose(points, POINTS, atol=1e-3) and not points.flags.writeable


def test_takes_open3d_objects() -> None:
    open3d = pytest.importorskip("open3d")
    vertices, triangles = world.mesh()
    mesh = open3d.geometry.TriangleMesh(open3d.utility.Vector3dVector(vertices),
                                        open3d.utility.Vector3iVector(triangles))
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(POINTS.reshape(-1, 3)))
    assert_poses(spincue.find(spincue.train(mesh), cloud))


def test_limits(model: spincue.Model) -> None:
    base = np.linalg.inv(world.CAMERA_FROM_TABLE)
    assert_poses(spincue.find(model, POINTS, base_from_scene=base), world.ON_TABLE)
    right = [(0, -200, 0), (200, 200, 100)]
    assert_poses(spincue.find(model, POINTS, base_from_scene=base, box=right), world.ON_TABLE[1:])
    assert_poses(spincue.find(model, POINTS, mask=POINTS[..., 0] < 0), world.POSES[:1])
    assert len(spincue.find(model, POINTS, max_instances=1)) == 1
    assert spincue.find(model, POINTS, time_limit_ms=1e-3).timed_out
    assert not spincue.find(model, POINTS, time_limit_ms=1e6).timed_out


def test_says_what_it_rejected(model: spincue.Model) -> None:
    points = POINTS.copy()
    points[:, :world.WIDTH // 2:2, 2] += 2  # roughens the left part
    found = spincue.find(model, points, min_score=1, max_rejections=2)
    assert 0 < len(found.rejections) <= 2 and found.rejections[0].objection
    assert min(world.error(found.rejections[0].pose, pose) for pose in world.POSES) < 5
    assert spincue.find(model, points, min_score=1).rejections == ()


def test_refines_and_tracks(model: spincue.Model) -> None:
    rough = [pose @ world.motion(2, 8, (4, -3, 2)) for pose in world.POSES]
    refined = spincue.refine(model, POINTS, rough)
    assert all(world.error(part.pose, pose) < 1 for part, pose in zip(refined, world.POSES))
    assert_poses(spincue.refine([model, model], POINTS, [(1, rough[0]), refined[1]]))

    tracker = spincue.Tracker()
    first, = spincue.find(model, world.scan(world.POSES[1:]), tracker=tracker)
    both = sorted(spincue.find(model, POINTS, tracker=tracker), key=lambda part: part.id)
    assert [first.id, both[0].id, both[1].id] == [1, 1, 2]
    assert world.error(both[0].pose, first.pose) < 1


def test_the_cue_keeps_the_parts(model: spincue.Model) -> None:
    height = (POINTS - world.CAMERA_FROM_TABLE[:3, 3]) @ world.CAMERA_FROM_TABLE[:3, 2]
    cued = spincue.cue(model, POINTS)
    assert cued.kept[height > 2].mean() > 0.7 and cued.kept[height < 2].mean() < 0.1
    assert np.array_equal(spincue.cue(model, POINTS, threshold=0.75).kept, cued.scores >= 0.75)


def test_models_survive_files_and_scaling(model: spincue.Model, tmp_path: Path) -> None:
    model.save(tmp_path / "part.cue")
    assert [path.name for path in tmp_path.iterdir()] == ["part.cue"]
    loaded = spincue.load(tmp_path / "part.cue")
    assert loaded.to_bytes() == model.to_bytes()
    assert loaded.scaled(0.001).diameter == pytest.approx(model.diameter / 1000)
    points, normals = loaded.surface()
    assert_poses(spincue.find(spincue.train(spincue.Cloud(points, normals)), POINTS))


def test_a_taught_model_is_found() -> None:
    scans = [world.scan([world.CAMERA_FROM_TABLE @ world.motion(2, turn)]) for turn in (5, 70, 290)]
    found = spincue.find(spincue.teach(scans), POINTS)
    assert len(found) == 2
    left, right = sorted((part.pose for part in found), key=lambda pose: float(pose[0, 3]))
    carried: Any = right @ np.linalg.inv(left) @ world.POSES[0]
    assert world.error(carried, world.POSES[1]) < 3
    with pytest.raises(spincue.BadGeometry):
        spincue.teach([world.scan([])])


def test_a_keypoint_lies_on_a_bump() -> None:
    y, x = np.mgrid[-60:60, -60:60].astype(float)
    sheet = np.dstack([x, y, 500 + 8 * np.exp(-((x - 12)**2 + (y + 7)**2) / 72)])
    strongest = spincue.keypoints(sheet, max_count=1)
    assert np.allclose(strongest.positions[:, :2], [[12, -7]], atol=1.5)
    assert np.allclose(sheet.reshape(-1, 3)[strongest.indices, :2], [[12, -7]], atol=1.5)


def test_a_spin_image_has_pcls_values() -> None:
    images = spincue.spin_images([[0.2, 0, 0.1]], [[0, 0, 0]], [[0, 0, 1]], 1)
    assert images.shape == (1, 9, 17)
    assert np.allclose(images[0, 2:4, 9:11], [[0.640404, 0.0968542], [0.228225, 0.0345166]])


def test_bad_input_raises(model: spincue.Model, tmp_path: Path) -> None:
    options: Any
    scene: Any
    for options in ({"min_score": 2}, {"box": [0] * 6}, {"box": [1, 2]}, {"mask": [True]},
                    {"base_from_scene": 2 * np.eye(4)}, {"max_instances": 0}, {"threads": -1}):
        with pytest.raises(spincue.InvalidArgument):
            spincue.find(model, POINTS, **options)
    for scene in POINTS[..., 2], POINTS.reshape(-1, 3).T, "scan.pcd":
        with pytest.raises(spincue.InvalidArgument, match="shape"):
            spincue.find(model, scene)
    with pytest.raises(spincue.ScaleMismatch, match="units"):
        spincue.find(model, POINTS / 1000)
    with pytest.raises(spincue.BadGeometry):
        spincue.train(world.mesh()[0], [[0, 1, 2**32 + 2]])
    (tmp_path / "cut.cue").write_bytes(model.to_bytes()[:-9])
    with pytest.raises(spincue.BadFile, match="cut.cue"):
        spincue.load(tmp_path / "cut.cue")
    assert len(spincue.find(model, np.empty((0, 3)))) == 0


def find_in_the_scan(model: spincue.Model) -> spincue.Found:
    return spincue.find(model, POINTS, threads=2)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_works_in_other_processes(model: spincue.Model, method: str) -> None:
    here = find_in_the_scan(model)
    with multiprocessing.get_context(method).Pool(2) as pool:
        for found in pool.map_async(find_in_the_scan, [model] * 3).get(timeout=300):
            assert np.array_equal(found[0].pose, here[0].pose)


def test_results_outlive_their_threads(model: spincue.Model) -> None:
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(find_in_the_scan, [model] * 6))
    for found in results:
        assert_poses(found)


def test_other_threads_run_during_a_call(model: spincue.Model) -> None:
    cloud = spincue.Cloud(POINTS)
    calling, seen_calling = [False], threading.Event()

    def watch() -> None:
        while not seen_calling.wait(1e-4):
            if calling[0]:
                seen_calling.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # the GIL then changes hands only when it is released
    threading.Thread(target=watch).start()
    calling[0] = True
    for _ in range(20):
        spincue.find(model, cloud, threads=1)
    calling[0] = False
    released = seen_calling.is_set()
    seen_calling.set()
    sys.setswitchinterval(interval)
    assert released


def test_a_signal_interrupts_a_long_call() -> None:
    def interrupt(number: int, frame: object) -> None:
        raise TimeoutError

    # Hours of work: each image takes in every point.
    points = np.random.default_rng(2).random((1_000_000, 3))
    before = signal.signal(signal.SIGALRM, interrupt)
    with pytest.raises(TimeoutError):
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        spincue.spin_images(points, points, points, 10, width=1, threads=1)
    signal.signal(signal.SIGALRM, before)

"""Find known objects in cluttered 3D scans.

    model = spincue.train(vertices, triangles)
    for part in spincue.find(model, points):
        print(part.pose, part.score)

Model and scene must share a unit. Calls release the GIL, and `threads=0` means all usable cores.
"""
from . import _core
from .clouds import Cloud, Scene
from .errors import BadFile, BadGeometry, Error, InvalidArgument, ScaleMismatch, TooLarge
from .models import Model, Symmetry, load, teach, train
from .results import Cued, Found, Instance, Rejection, SceneReport
from .search import Tracker, cue, find, refine
from .stages import Keypoints, keypoints, spin_images

__version__ = _core.VERSION
__all__ = [
    "BadFile", "BadGeometry", "Cloud", "Cued", "Error", "Found", "Instance", "InvalidArgument",
    "Keypoints", "Model", "Rejection", "ScaleMismatch", "Scene", "SceneReport", "Symmetry",
    "TooLarge", "Tracker", "cue", "find", "keypoints", "load", "refine", "spin_images", "teach",
    "train",
]

"""The exceptions that stand for the core's statuses."""
from typing import NoReturn


class Error(Exception):
    """The base of the library's own exceptions."""


class InvalidArgument(Error, ValueError):
    """An array of the wrong shape, or an option out of range."""


class BadGeometry(Error, ValueError):
    """No usable surface, or a triangle's index out of range."""


class BadFile(Error):
    """Not a .cue file, a damaged one, or one from a later release."""


class ScaleMismatch(Error, ValueError):
    """Model and scene cannot be in the same unit."""


class TooLarge(Error, ValueError):
    """Past one of the library's limits."""


def _raise(status: str, message: str) -> NoReturn:
    kinds = {
        "invalid argument": InvalidArgument,
        "bad geometry": BadGeometry,
        "bad file": BadFile,
        "newer file": BadFile,
        "scale mismatch": ScaleMismatch,
        "too large": TooLarge,
        "out of memory": MemoryError,
    }
    raise kinds.get(status, Error)(message)

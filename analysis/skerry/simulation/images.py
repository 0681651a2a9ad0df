"""Arrays as the `file` of a map."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..library import InputError


def _url(array: Any) -> str:
    """A PFM image, whose rows go upward, as a config keeps it."""
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"a map's file is an array of {array.dtype} with the shape {array.shape}, "
            "but must have numbers in rows and columns"
        )
    image = b"Pf %d %d -1\n" % array.shape[::-1] + np.asarray(array)[::-1].astype("<f4").tobytes()
    return "data:image/x-portable-floatmap;base64," + base64.b64encode(image).decode()


def with_images(value: Any, key: str = "") -> Any:
    """A config, or the value of a dotted key, with each array that is a `file` turned into an image."""
    is_file = key.rpartition(".")[2] == "file"
    if is_file and hasattr(value, "__array__"):
        return _url(np.asarray(value))
    if isinstance(value, Mapping):  # the `values` of a schedule's item are those of its `setting`
        keys = {"values": str(value["setting"])} if "setting" in value else {}
        return {name: with_images(each, keys.get(name, str(name))) for name, each in value.items()}
    return [with_images(each, key) for each in value] if isinstance(value, list | tuple) else value

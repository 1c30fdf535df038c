"""Arrays of numbers of any shape and range, as images and as labels."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lcgui.base.arrays import Pixels
from lcgui.base.errors import InputError
from lcgui.base.numbers import show_number
from lcgui.formats.images.packed.packs import Pack, Packed, blocks_of, check_images
from lcgui.state.images.image_set import Part

SMALLEST_SIDE = 8
# A row of fewer numbers than this squared is more likely a table's, unless images are asked for.
LIKELY_SIDE = 16
DARK = 32  # Whole numbers that stay below this are not meant as bytes.
SAMPLE = 100


class Numbers(NamedTuple):
    place: str
    part: Part
    images: NDArray[Any]
    labels: NDArray[Any]


def square_side(count: int, smallest: int = SMALLEST_SIDE) -> int:
    """The side of the grey or colour square that has this many values, or 0."""
    for channels in (1, 3):
        side = math.isqrt(max(count, 0) // channels)
        if side >= smallest and side * side * channels == count:
            return side
    return 0


def could_be_pixels(values: NDArray[Any]) -> bool:
    """Bytes, or fractions of one. Other wide tables are more likely measurements."""
    values = values.astype(float)
    are_bytes = ((values >= 0) & (values <= 255) & (values == np.rint(values))).all()
    return bool(are_bytes or (np.abs(values) <= 1).all())


def as_packed(source: str, found: Sequence[Numbers], reason: str, notes: list[str]) -> Packed:
    """All parts are read one way, so that they stay comparable."""
    found = [each for each in found if each.images.size]
    if not found:
        raise InputError(f"{source} holds no images with labels.")
    if not any(each.part == "train" for each in found):
        found = [found[0]._replace(part="train"), *found[1:]]
        notes = [*notes, f"{found[0].place} is trained on, since there is no training part."]
    black, white = _range(source, [each.images for each in found])
    if (black, white) != (0, 255):
        reason += f" {show_number(black)} is black and {show_number(white)} is white."
    has_planes = _has_planes(found[0].images)
    packs = []
    for place, part, values, labels in found:
        images = _as_images(values, has_planes)
        shape = (images.shape[1], images.shape[2], min(images.shape[3], 3))
        check_images(f"{source}: {place}", len(images), shape)
        labels = _as_labels(source, place, labels, len(images))
        packs.append(Pack(place, part, labels, shape, partial(_blocks, images, black, white)))
    return Packed(packs, reason, notes=notes)


def _range(source: str, arrays: list[NDArray[Any]]) -> tuple[float, float]:
    lowest = float(np.min([float(array.min()) for array in arrays]))
    highest = float(np.max([float(array.max()) for array in arrays]))
    if not math.isfinite(highest - lowest):
        raise InputError(f"{source} has pixels that are missing or infinite.")
    if lowest >= 0 and (DARK <= highest <= 255 or highest == 0):
        return 0, 255
    return (0, max(highest, 1)) if lowest >= 0 else (lowest, max(highest, 0))


def _as_images(values: NDArray[Any], has_planes: bool) -> NDArray[Any]:
    """n×H×W×C."""
    if values.ndim == 2:
        side = square_side(values.shape[1])
        if has_planes:
            return values.reshape(len(values), -1, side, side).transpose(0, 2, 3, 1)
        return values.reshape(len(values), side, side, -1)
    if values.ndim == 3:
        return values[..., None]
    return values if values.shape[3] in (1, 3, 4) else values.transpose(0, 2, 3, 1)


def _has_planes(values: NDArray[Any]) -> bool:
    """Whether flat rows hold all of red first. Read rightly, neighbours differ less."""
    if values.ndim != 2:
        return False
    readings = [_as_images(values[:SAMPLE].astype(float), planes) for planes in (False, True)]
    with np.errstate(over="ignore"):
        mixed, planar = (
            sum(np.abs(np.diff(each, axis=axis)).sum() for axis in (1, 2)) for each in readings
        )
    return bool(planar < mixed)


def _blocks(images: NDArray[Any], black: float, white: float) -> Iterator[Pixels]:
    for block in blocks_of(images):
        if block.dtype != np.uint8 or white != 255:
            block = np.rint((block.astype(float) - black) / (white - black) * 255)
        if block.shape[3] == 4:  # Transparency is laid on white, as in files.
            block = np.rint(255 + (block[..., :3] - 255.0) * (block[..., 3:] / 255))
        yield block.astype(np.uint8, copy=False)


def _as_labels(source: str, place: str, labels: NDArray[Any], count: int) -> NDArray[Any]:
    if labels.size == count:
        labels = labels.ravel()
    elif labels.ndim == 2 and len(labels) == count and labels.dtype.kind in "biuf":
        if not labels.size or not ((labels != 0).sum(axis=1) == 1).all():
            raise InputError(f"{source}: each image of {place} must have exactly one label.")
        labels = (labels != 0).argmax(axis=1)
    else:
        raise InputError(f"{source}: {place} has {count:,} images, but {labels.size:,} labels.")
    if labels.dtype.kind == "f":
        if not ((np.abs(labels) < 2**53).all() and (labels == np.rint(labels)).all()):
            raise InputError(f"{source}: the labels of {place} must be whole numbers or names.")
        return labels.astype(np.int64)
    return np.char.decode(labels, "utf-8", "replace") if labels.dtype.kind == "S" else labels

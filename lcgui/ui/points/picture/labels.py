"""Text in the picture, and the search for a place where it covers nothing."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap, QTransform

from lcgui.base.arrays import Floats, Ints
from lcgui.ui.theme import Theme, translucent

Places = NDArray[np.complex128]
Spot = tuple[complex, complex]  # where a shape goes, and the factor that turns it
Allows = Callable[[complex], bool]  # whether a label along a curve may have its middle there
# Which option each label took, and if that covers a mark. None for one that was left out.
Choices = dict[object, tuple[int, bool] | None]
NOWHERE: Spot = (complex(math.nan, math.nan), 1)
AROUND_POINT = np.add.outer([-1, 0, 1], [-1j, 0, 1j]).ravel()
CELL = 6  # pixels
LINE, MARK, TAKEN = 1, 2, 2**14  # what a cell holds. A label avoids the first two if it can
Sides = tuple[tuple[int, int], ...]
BESIDE: Sides = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
ABOVE: Sides = ((0, -1),)
ALONG = (0.07, 0.16, 0.93, 0.84, 0.27, 0.73, 0.4, 0.6, 0.98)  # shares of a line, from its top


class Text(NamedTuple):
    text: str
    colour: str
    size: int = 12
    bold: bool = False


class Label(NamedTuple):
    """It goes beside a place, or along one of some curves."""

    text: str
    colour: str
    near: complex | None
    gap: float
    sides: Sides = BESIDE
    curves: tuple[Floats, ...] = ()
    key: str = ""  # while the legend shows this key, the label never hides a point or an arrow
    allows: Allows | None = None


@lru_cache(maxsize=512)
def text_size(theme: Theme, text: Text) -> tuple[int, int]:
    metrics = QFontMetricsF(theme.font(text.size, text.bold))
    return math.ceil(metrics.horizontalAdvance(text.text)) + 4, math.ceil(metrics.height())


def shortened(theme: Theme, text: Text, width: float) -> Text:
    """For names that the user gave, which can be of any length."""
    if text_size(theme, text)[0] <= width:
        return text
    metrics = QFontMetricsF(theme.font(text.size, text.bold))
    return text._replace(text=metrics.elidedText(text.text, Qt.TextElideMode.ElideRight, width - 4))


def write(
    painter: QPainter,
    theme: Theme,
    text: Text,
    middle: QPointF,
    ratio: float | None,
    angle: float = 0,
    plate: float = 0,
    is_steady: bool = True,
) -> None:
    """`ratio` is the screen's pixel ratio, and `plate` the opacity of the paper behind it.

    A steady text is the same in many frames, so it is stamped from a pixmap. So is a turned one,
    since Qt would make the letters again at each new angle.
    """
    if ratio is not None and (is_steady or angle):
        stamp, width, height = _stamp(theme, text, ratio, round(angle), plate)
        painter.drawPixmap(round(middle.x() - width / 2), round(middle.y() - height / 2), stamp)
        return
    box = _centred(theme, text)
    if angle:
        painter.save()
        painter.translate(middle)
        painter.rotate(angle)
    else:
        box.moveTopLeft((middle + box.topLeft()).toPoint())
    _draw_text(painter, theme, text, box, plate)
    if angle:
        painter.restore()


def _centred(theme: Theme, text: Text) -> QRectF:
    width, height = text_size(theme, text)
    return QRectF(-width / 2, -height / 2, width, height)


def _draw_text(painter: QPainter, theme: Theme, text: Text, box: QRectF, plate: float) -> None:
    if plate:
        painter.fillRect(box, translucent(theme.paper, plate))
    painter.setFont(theme.font(text.size, text.bold))
    painter.setPen(QColor(text.colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text.text)


@lru_cache(maxsize=256)
def _stamp(
    theme: Theme, text: Text, ratio: float, angle: int, plate: float
) -> tuple[QPixmap, float, float]:
    """With its width and its height."""
    box, turn = _centred(theme, text), QTransform().rotate(angle)
    whole = turn.mapRect(box)
    pixmap = QPixmap(math.ceil(whole.width() * ratio), math.ceil(whole.height() * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.translate(-whole.topLeft())
        if angle:
            painter.rotate(angle)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(box.topLeft(), _stamp(theme, text, max(2, ratio), 0, plate)[0])
        else:
            _draw_text(painter, theme, text, box, plate)
    return pixmap, whole.width(), whole.height()


class Room:
    """A coarse map of what the picture has in each cell. Places are x + iy, in pixels.

    During a drag, a label keeps its earlier choice while that is not taken. So nothing jumps
    about, and points and lines need not be mapped.
    """

    def __init__(self, width: float, height: float, choices: Choices, is_moving: bool) -> None:
        self._cells = np.full((int(height // CELL) + 2, int(width // CELL) + 2), TAKEN, np.int16)
        self._cells[1:-1, 1:-1] = 0
        self._choices, self._is_moving = choices, is_moving

    def use_points(self, pixels: Floats, radius: float) -> None:
        places = _as_places(pixels)[:, None] + radius * AROUND_POINT
        self._cells.ravel()[self._indices(places)] |= MARK

    def use_curve(self, pixels: Floats, kind: int) -> None:
        if not self._is_moving:
            corners, lengths = _measured(pixels)
            places = np.interp(np.arange(0, min(lengths[-1], 1e4), CELL), lengths, corners)
            self._cells.ravel()[self._indices(places)] |= kind

    def take(self, box: QRectF) -> None:
        self._under(box)[:] = TAKEN

    def is_clear(self, box: QRectF) -> bool:
        return not self._under(box).any()

    def choose(
        self,
        name: object,
        options: Iterator[Spot],
        shape: Places,
        ignored: int = 0,
        mark: int = 0,
        is_needed: bool = True,
    ) -> tuple[Spot, bool] | None:
        """The first spot that is about as clear as any, and whether the shape covers something."""
        cells, spots = self._cells.ravel(), []
        if self._is_moving and name in self._choices:
            if (earlier := self._choices[name]) is None:
                return None
            index, covers = earlier
            spots = [*islice(options, index + 1)]
            for place, turn in spots[index:]:
                if not mark and cmath.isfinite(place):  # an arrow may cross anything
                    return (place, turn), covers
                if (held := cells[under := self._indices(place + turn * shape)]).max() < TAKEN:
                    cells[under] = held | mark
                    return (place, turn), covers
        if not (spots := [*spots, *options]):
            return None
        places, turns = np.array(spots).T[..., None]
        under = self._indices(places + turns * shape)
        covered = (cells[under] & ~ignored).sum(axis=1)
        if not is_needed:
            covered[(cells[under] & MARK).any(axis=1)] = TAKEN
            self._choices[name] = None
        index = int(np.ceil(covered * (6 / len(shape))).argmin())
        if covered[index] >= TAKEN:
            return None
        cells[under[index]] |= mark
        self._choices[name] = index, bool(covered[index])
        return spots[index], bool(covered[index])

    def place(
        self, name: object, label: Label, width: int, height: int, is_needed: bool
    ) -> tuple[Spot, bool] | None:
        """Choose a spot for the label, and take it."""
        spots = chain(_beside(label, width, height), _along(label, width, height))
        shape = _lattice(width, height)
        return self.choose(name, spots, shape, mark=TAKEN, is_needed=is_needed)

    def _under(self, box: QRectF) -> NDArray[np.int16]:
        edges = box.left(), box.top(), box.right(), box.bottom()
        left, top, right, bottom = (max(0, int(each // CELL) + 1) for each in edges)
        return self._cells[top : bottom + 1, left : right + 1]

    def _indices(self, places: Places) -> Ints:
        # fmax and fmin also turn NaN into the border.
        cells = np.fmin(np.fmax(places.view(float) / CELL + 1, 0), 1e9).astype(np.intp)
        down, across = cells[..., 1::2], cells[..., ::2]
        indices: Ints = np.ravel_multi_index((down, across), self._cells.shape, "clip")
        return indices


def _as_places(pixels: Floats) -> Places:
    return np.ascontiguousarray(pixels, dtype=float).view(complex)[:, 0]


def _measured(curve: Floats) -> tuple[list[complex], list[float]]:
    """Its corners from the upper end, and how far along it each one is. A gap has no length."""
    corners = [complex(x, y) for x, y in curve.tolist()]
    if not corners[0].imag <= corners[-1].imag:
        corners.reverse()
    steps = (_length(end - start) for start, end in pairwise(corners))
    return corners, [0.0, *accumulate(step if math.isfinite(step) else 0 for step in steps)]


def _length(step: complex) -> float:
    """On Windows, `abs` can raise an OverflowError for NaN."""
    return math.hypot(step.real, step.imag)


def _place_on(corners: list[complex], lengths: list[float], length: float) -> complex:
    after = bisect_left(lengths, length)
    share = (length - lengths[after - 1]) / (lengths[after] - lengths[after - 1])
    return corners[after - 1] + share * (corners[after] - corners[after - 1])


@lru_cache(maxsize=128)
def _lattice(width: int, height: int) -> Places:
    """So fine that, at any angle, it meets each cell under a box of this size."""
    across, down = (np.linspace(-side / 2, side / 2, 2 + side // 4) for side in (width, height - 2))
    places: Places = (across + 1j * down[:, None]).ravel()
    return places


def _beside(label: Label, width: int, height: int) -> Iterator[Spot]:
    if label.near is None:
        return
    for x, y in label.sides:
        gap = label.gap if x and y else 1.5 * label.gap
        yield label.near + complex(x * (gap + width / 2), y * (gap + height / 2)), 1


def _along(label: Label, width: int, height: int) -> Iterator[Spot]:
    """On both sides of stretches that are nearly straight."""
    gap = label.gap + height / 2
    for curve in sorted(label.curves, key=len, reverse=True)[:3]:
        corners, lengths = _measured(curve)
        for share in ALONG if width < lengths[-1] < 1e6 else ():
            first = share * (lengths[-1] - width)
            start, middle, end = (
                _place_on(corners, lengths, first + k * width) for k in (0, 0.5, 1)
            )
            if not _length(chord := end - start) >= 0.93 * width:
                yield from (NOWHERE, NOWHERE)
                continue
            turn = chord / abs(chord) * (1 if chord.real > 0.03 * chord.imag else -1)  # upright
            bulge = (((start + end) / 2 - middle) / turn).imag
            for side in (min(bulge, 0) - gap, max(bulge, 0) + gap):
                place = middle + 1j * turn * side
                yield (place, turn) if label.allows is None or label.allows(place) else NOWHERE

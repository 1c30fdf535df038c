"""The map between the plane and pixels, with one scale for both axes or one for each."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPolygonF

from lcgui.base.arrays import Floats
from lcgui.learn.geometry.lines import Box, Point
from lcgui.state.points.point_set import MAX_COORDINATE
from lcgui.state.points.projections.projection import Projection


@dataclass(frozen=True)
class Frame:
    centre: Point
    unit: float  # pixels per unit across
    width: float
    height: float
    header: float = 0  # pixels at the top that the legend may cover
    whole: bool = False  # its grid lies on whole numbers
    stretch: float = 1.0  # a unit up is this many times as long as one across
    gutter: float = 0  # pixels at the left and the bottom, for the axes' numbers

    @classmethod
    def around(
        cls,
        box: Box,
        width: float,
        height: float,
        header: float = 0,
        equal_axes: bool = True,
        gutter: float = 0,
    ) -> "Frame":
        """The closest view that holds the box, within the zoom that floats can resolve."""
        left, bottom, right, top = box
        x, y = (
            min(max((low + high) / 2, -MAX_COORDINATE), MAX_COORDINATE)
            for low, high in ((left, right), (bottom, top))
        )
        width, height = max(width, gutter + 1), max(height, header + gutter + 1)
        across, up = (
            min(max(per_pixel, 1e-13 * abs(middle), 1e-15), MAX_COORDINATE / 50)
            for per_pixel, middle in (
                ((right - left) / (width - gutter), x),
                ((top - bottom) / (height - header - gutter), y),
            )
        )
        if equal_axes:
            across = up = max(across, up)
        centre = x - across * gutter / 2, y + up * (header - gutter) / 2
        return cls(centre, 1 / across, width, height, header, stretch=across / up, gutter=gutter)

    @property
    def unit_up(self) -> float:
        return self.unit * self.stretch

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def box(self) -> Box:
        return (*self.place(0, self.height), *self.place(self.width, 0))

    @property
    def view(self) -> Box:
        """The box within header and gutter: what `around` turns back into this frame."""
        corner = self.place(self.gutter, self.height - self.gutter)
        return (*corner, *self.place(self.width, self.header))

    def place(self, across: float, down: float) -> Point:
        return (
            self.centre[0] + (across - self.width / 2) / self.unit,
            self.centre[1] - (down - self.height / 2) / self.unit_up,
        )

    def pixel(self, place: Point) -> QPointF:
        return QPointF(
            self.width / 2 + (place[0] - self.centre[0]) * self.unit,
            self.height / 2 - (place[1] - self.centre[1]) * self.unit_up,
        )

    def pixels(self, xy: Floats) -> Floats:
        result = np.empty((2, len(xy)))
        np.subtract(xy.T, [[self.centre[0]], [self.centre[1]]], out=result)
        result *= [[self.unit], [-self.unit_up]]
        result += [[self.width / 2], [self.height / 2]]
        return result.T

    def line(self, ends: tuple[Point, Point]) -> QLineF:
        return QLineF(self.pixel(ends[0]), self.pixel(ends[1]))

    def polygon(self, places: list[Point]) -> QPolygonF:
        return QPolygonF([self.pixel(place) for place in places])

    def grid_step(self, least_pixels: float, axis: int = 0) -> float:
        """1, 2 or 5 times a power of ten."""
        return round_step(least_pixels / (self.unit, self.unit_up)[axis])

    def rounded(self, place: Point, steps: Point | None = None) -> Point:
        """To the grid's `steps`, or to as few decimals as a pixel needs."""
        x, y = (
            round(round(value / step) * step if steps else value, -math.floor(math.log10(step)))
            + 0.0
            for value, step in zip(place, steps or (1 / self.unit, 1 / self.unit_up), strict=True)
        )
        return x, y

    def panned(self, across: float, down: float) -> "Frame":
        return replace(self, centre=self.place(self.width / 2 - across, self.height / 2 - down))

    def zoomed(self, factor: float, about: QPointF) -> "Frame":
        closer = replace(self, unit=self.unit * factor)
        drift = about - closer.pixel(self.place(about.x(), about.y()))
        return closer.panned(drift.x(), drift.y())


def round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def frame_for(
    projection: Projection,
    view: Box,
    equal_axes: bool,
    width: float,
    height: float,
    header: float,
    gutter: float = 0,
) -> Frame:
    if projection.is_number_line:
        return Frame.around((view[0], -1, view[2], 1), width, height, header, equal_axes=False)
    return Frame.around(view, width, height, header, equal_axes or projection.scales_itself, gutter)

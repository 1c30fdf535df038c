"""What is not straight is drawn from scores on a grid of pixels."""

import math
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPolygonF

from lcgui.base.arrays import Floats, Pixels
from lcgui.learn.geometry.contours import contours_of, level_curves
from lcgui.ui.points.picture.frame import Frame

PITCH = 7


def grid_lines(frame: Frame) -> tuple[Floats, Floats]:
    """The nodes' places across, and from the top down."""
    left, top = frame.place(0, 0)
    across, down = (
        PITCH * np.arange(math.ceil(side / PITCH) + 1) for side in (frame.width, frame.height)
    )
    return left + across / frame.unit, top - down / frame.unit_up


class ScoreGrid:
    """One model's scores at the nodes. All that it returns is in pixels."""

    def __init__(self, scores: Floats) -> None:
        self.scores = scores  # classes × rows × columns, with one class for a line

    def curves(self, lead: float, position: int | None = None) -> list[Floats]:
        """Where that class, or else any, leads the others by this much."""
        leads = self._leads if position is None else [self._leads[position]]
        found = leads[1:] if lead == 0 and len(leads) == 2 else leads
        return [PITCH * curve for each in found for curve in each.lines(lead)]

    def area(self, position: int, low: float, high: float = math.inf) -> QPainterPath:
        """Where that class leads by between `low` and `high`."""
        (corners,), (starts,) = self._leads[position].filled(low, high)
        path = QPainterPath()
        for first, last in pairwise([] if corners is None else starts.tolist()):
            path.addPolygon(polygon_of(PITCH * corners[first:last]))
        return path

    def scores_near(self, across: float, down: float) -> Floats:
        """Those of the nearest node."""
        _, rows, columns = self.scores.shape
        row = min(max(round(down / PITCH), 0), rows - 1)
        return self.scores[:, row, min(max(round(across / PITCH), 0), columns - 1)]

    def levels(self, values: Floats, level: float) -> list[Floats]:
        """Of other values at the nodes, row after row."""
        return [PITCH * each for each in level_curves(values.reshape(self.scores.shape[1:]), level)]

    @property
    def per_node(self) -> Floats:
        """Row after row."""
        return self.scores.reshape(len(self.scores), -1).T

    def draw_colours(self, painter: QPainter, colours: Pixels) -> None:
        """RGBA values, blended between the nodes."""
        _, rows, columns = self.scores.shape
        data = np.ascontiguousarray(colours).data
        image = QImage(data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        area = QRectF(-PITCH / 2, -PITCH / 2, columns * PITCH, rows * PITCH)
        painter.drawImage(area, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    @cached_property
    def _leads(self) -> list[Any]:
        scores = self.scores
        if len(scores) == 1:
            return [contours_of(-scores[0]), contours_of(scores[0])]
        second, best = np.sort(scores, axis=0)[-2:]
        return [contours_of(each - np.where(each == best, second, best)) for each in scores]


def polygon_of(pixels: Floats) -> QPolygonF:
    return QPolygonF(list(map(QPointF, *pixels.T.tolist())))


def draw_curves(painter: QPainter, pen: QPen, curves: list[Floats]) -> None:
    """They break off at NaN."""
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for curve in curves:
        if len(curve) == 2 and math.isfinite(sum(ends := curve.ravel().tolist())):
            painter.drawLine(QLineF(*ends))  # Qt has a much quicker way for a single line
            continue
        gaps = np.isnan(curve[:, 0]).nonzero()[0].tolist()
        for before, after in pairwise([-1, *gaps, len(curve)]):
            if after - before > 2:
                painter.drawPolyline(polygon_of(curve[before + 1 : after]))

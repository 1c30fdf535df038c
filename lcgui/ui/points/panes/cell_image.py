"""Paints the point table's cells. It keeps them in an image, since a drag changes few of them."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap

from lcgui.ui.theme import Theme
from lcgui.ui.widgets.painting import screen_ratio

Cell = tuple[str, str]  # its text and its colour


class Span(NamedTuple):
    """Where a column lies."""

    left: int
    width: int
    is_number: bool  # which is set flush right


class Grid(NamedTuple):
    size: tuple[int, int]
    theme: Theme
    height: int  # of a row
    rows: list[tuple[int, bool]]  # the top of each, and whether it is selected
    columns: list[Span]


class CellImage:
    def __init__(self) -> None:
        self._image = QPixmap()
        self._key: object = None
        self._cells: list[list[Cell]] = []

    def paint(self, painter: QPainter, grid: Grid, cells: list[list[Cell]]) -> None:
        """`cells` has a list for each column."""
        if (ratio := screen_ratio(painter)) is None:
            _paint(painter, grid, cells, None)
            return
        before = self._cells if (grid, ratio) == self._key else None
        if before is None:
            self._image = QPixmap(*(math.ceil(side * ratio) for side in grid.size))
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(QColor(grid.theme.paper))
        with QPainter(self._image) as own:
            _paint(own, grid, cells, before)
        self._key, self._cells = (grid, ratio), cells
        painter.drawPixmap(0, 0, self._image)


def _paint(
    painter: QPainter, grid: Grid, cells: list[list[Cell]], before: list[list[Cell]] | None
) -> None:
    """Only what differs from `before`."""
    theme, pad, metrics = grid.theme, grid.theme.px(6), _metrics(grid.theme)
    baseline = (grid.height - metrics.height()) // 2 + metrics.ascent()
    grounds, ink = (QColor(theme.paper), QColor(theme.wash)), ""
    if before is None:
        painter.fillRect(0, 0, *grid.size, grounds[0])
        for top, is_selected in grid.rows:
            painter.fillRect(0, top, grid.size[0], grid.height, grounds[is_selected])
            painter.fillRect(0, top + grid.height - 1, grid.size[0], 1, QColor(theme.grid))
    painter.setFont(theme.font())
    for k, (left, width, is_number) in enumerate(grid.columns):
        for row, ((top, is_selected), cell) in enumerate(zip(grid.rows, cells[k], strict=False)):
            if before is not None:
                if cell == before[k][row]:
                    continue
                painter.fillRect(left, top, width, grid.height - 1, grounds[is_selected])
            text, length = _fitted(cell[0], width - 2 * pad, theme)
            if cell[1] != ink:
                painter.setPen(QColor(ink := cell[1]))
            start = left + width - pad - length if is_number else left + pad
            painter.drawText(start, top + baseline, text)


@lru_cache(maxsize=1024)
def _fitted(text: str, room: int, theme: Theme) -> tuple[str, int]:
    """With its length."""
    metrics = _metrics(theme)
    if (length := metrics.horizontalAdvance(text)) > room:
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room), room
    return text, length


@lru_cache(maxsize=1)
def _metrics(theme: Theme) -> QFontMetrics:
    return QFontMetrics(theme.font())

"""The picture as a figure for a problem sheet, and a training run as an animation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lcgui.base.numbers import show_count, show_number
from lcgui.base.steps import Steps
from lcgui.explain.notation import DEFAULT_NOTATION, notated
from lcgui.explain.points.narration import describe_moment
from lcgui.explain.points.pictures import axis_words
from lcgui.explain.points.wording import describe_settings, equations
from lcgui.learn.geometry.lines import Box
from lcgui.state.points.fit import Fit
from lcgui.state.points.guess import HIDDEN
from lcgui.state.points.scene import Scene, scene_at
from lcgui.ui.figures import figure_image, save_figure
from lcgui.ui.headless import ensure_application
from lcgui.ui.points.picture.axes import left_margin, remarks_on
from lcgui.ui.points.picture.cloud import Cloud
from lcgui.ui.points.picture.frame import Frame, frame_for
from lcgui.ui.points.picture.legend import draw_keys, in_order, lay_out, legend_height
from lcgui.ui.points.picture.overlays import class_keys, paint_picture, paint_texts
from lcgui.ui.points.picture.surface import Subject, Surface
from lcgui.ui.theme import BLACK_AND_WHITE, LIGHT, Theme
from lcgui.workspace.points.camera import Camera
from lcgui.workspace.points.options import Options
from lcgui.workspace.points.overlays import UNTIL_ASKED

WIDTH = 640
PLOT_HEIGHTS = (260, 460, 560)  # the least, the usual and the most
AXIS_ROOM = (24, 44)  # above and below the plot
PAD = 10
MOST_LEGEND_ROWS = 8
MOST_FRAMES = 80


@dataclass
class PointsFigure:
    """The plot across the whole page, with the legend and the caption under it."""

    subject: Subject
    view: Box
    figure_name: str = "Points"
    equal_axes: bool = True
    whole_grid: bool = False
    black_and_white: bool = False
    with_settings: bool = True  # the equation, settings and results under the picture
    width: int = WIDTH
    plot_height: int = 0  # 0 follows the shape of the view

    def figure_size(self) -> QSize:
        return self.size

    def paint_figure(self, painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), self.size), QColor(self._theme.paper))
        self._paint(painter)

    @cached_property
    def size(self) -> QSize:
        """What the legend holds is known only once the picture is painted."""
        scrap = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(scrap) as painter:
            return QSize(self.width, math.ceil(self._paint(painter)) + PAD)

    @property
    def _theme(self) -> Theme:
        return BLACK_AND_WHITE if self.black_and_white else LIGHT

    def _paint(self, painter: QPainter) -> float:
        """Returns the height that it took."""
        theme, projection = self._theme, self.subject.projection
        is_boxed = not (projection.is_number_line or projection.scales_itself)
        left = PAD + is_boxed * left_margin(
            self._frame(self.width - 50), theme, axis_words(projection, 1)
        )
        frame, (above, below) = (
            self._frame(self.width - left - PAD),
            AXIS_ROOM if is_boxed else (PAD, 4),
        )
        surface = Surface(painter, frame, theme, self.subject, None)
        painter.save()
        painter.translate(left, above)
        painter.setClipRect(frame.rect)
        paint_picture(surface, Cloud())
        painter.setClipping(False)
        painter.setPen(surface.light_pen(theme.ink, 0.4, 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if is_boxed:
            painter.drawRect(frame.rect)
        keys = class_keys(surface) + in_order(surface.keys)
        rows = 0 if "legend" in self.subject.hidden else MOST_LEGEND_ROWS
        entries = lay_out(theme, keys, self.width - 2 * PAD, rows)
        paint_texts(surface, [key for key, _ in entries], has_margins=True)
        painter.restore()
        top = above + frame.height + below
        if rows:
            draw_keys(surface, [(key, box.translated(PAD, top)) for key, box in entries])
            top += legend_height(entries, theme)
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.ink))
        for text in [*remarks_on(surface), *self._caption()]:
            room, text = (
                QRectF(PAD, top, self.width - 2 * PAD, 999),
                notated(text, self.subject.notation),
            )
            painter.drawText(room, Qt.TextFlag.TextWordWrap, text)
            top = painter.boundingRect(room, Qt.TextFlag.TextWordWrap, text).bottom() + 4
        return top

    def _frame(self, width: float) -> Frame:
        projection, (least, height, most) = self.subject.projection, PLOT_HEIGHTS
        left, bottom, right, top = box = self._box()
        if projection.is_number_line:
            height = least
        elif self.equal_axes and right > left:
            height = round(min(max(width * (top - bottom) / (right - left), least), most))
        frame = frame_for(projection, box, self.equal_axes, width, self.plot_height or height, 0)
        return replace(frame, whole=self.whole_grid)

    def _box(self) -> Box:
        """With a whole-number grid, at least two of its lines each way are visible."""
        left, bottom, right, top = self.view
        if (
            not self.whole_grid
            or self.subject.projection.scales_itself
            or min(right - left, top - bottom) > 3
        ):
            return self.view
        x, y = map(math.floor, (left, bottom))
        return x - 0.3, y - 0.3, math.ceil(right) + 0.3, math.ceil(top) + 0.3

    def _caption(self) -> list[str]:
        """The equation and the results go with the line: without it they would give it away."""
        subject, scene = self.subject, self.subject.scene
        state, metrics = scene.state, scene.training
        facts = describe_settings(state)
        if scene.fit.refusal in ("", HIDDEN) and (not metrics or "boundary" in subject.hidden):
            return [facts] * self.with_settings
        if not subject.is_current:
            return [f"Out of date. The line is from earlier settings: {facts}"]
        if metrics is None:
            return [scene.fit.refusal]
        facts += f";  {'½‖θ‖²' if state.is_hard else 'J'} = {show_number(scene.objective)}"
        facts += f";  {show_count(metrics.errors, 'error')}"
        if scene.time is not None:
            facts += f";  {describe_moment(scene)}"
        rows = equations(state, metrics.model)
        return [*rows, facts] * self.with_settings


def fitted_figure(subject: Subject) -> PointsFigure:
    """With a view of all the points."""
    projection, chosen = subject.projection, subject.viewpoint.equal_axes
    equal_axes = projection.suits_equal_axes() if chosen is None else chosen
    return PointsFigure(subject, projection.box(equal_axes), equal_axes=equal_axes)


def save_scene(scene: Scene, path: Path, notation: str = DEFAULT_NOTATION) -> None:
    """For the command line, which has no window."""
    ensure_application()
    subject = Subject(
        scene.state,
        scene,
        UNTIL_ASKED - {"lengths", "companion" if scene.reference else ""},
        notation=notation,
    )
    save_figure(fitted_figure(subject), path)


def run_frames(fit: Fit, options: Options, camera: Camera) -> Steps[list[QImage]]:
    """One frame an update. A long run keeps its early updates and ever fewer later ones."""
    run = fit.timeline
    assert run is not None
    times, view, viewpoint, equal_axes = [0], camera.view, camera.viewpoint, camera.equal_axes
    for number in _spread(run.end.updates):
        times.append((yield from run.update_number(number)).after.time)
    figures, height = [], 0
    for time in [*times, None]:
        scene = yield from scene_at(fit, time)
        subject = Subject(
            scene.state, scene, options.hidden, notation=options.notation, viewpoint=viewpoint
        )
        figure = PointsFigure(subject, view, equal_axes=equal_axes)
        if viewpoint.picture_for(scene.state) == "edge on":  # which moves with the line
            figure = replace(fitted_figure(subject), plot_height=PLOT_HEIGHTS[1])
        figures.append(figure)
        height = max(height, figure.figure_size().height())
        yield len(figures) / (len(times) + 1) / 2
    frames = []
    for figure in figures:
        figure.size = QSize(WIDTH, height)
        frames.append(figure_image(figure, 1))
        yield (1 + len(frames) / len(figures)) / 2
    return frames


def _spread(count: int) -> Iterator[int]:
    numbers = range(1, count + 1) if count <= MOST_FRAMES else np.geomspace(1, count, MOST_FRAMES)
    return iter(sorted({round(number) for number in numbers}))

"""Overlays for a model that gives probabilities: shading by them, and their contours."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QLinearGradient

from lcgui.base.arrays import Floats
from lcgui.explain.points.wording import model_class_name
from lcgui.learn.geometry.lines import Partition, foot, lowered, segment
from lcgui.learn.losses import probabilities
from lcgui.learn.model import LinearModel
from lcgui.ui.points.picture.grid import ScoreGrid
from lcgui.ui.points.picture.surface import DOTTED, Surface
from lcgui.ui.theme import translucent

LEVELS = (0.75, 0.9, 0.99)  # of the predicted class
MOST_LABELS = 3  # of each level
DEEPEST = 0.26  # the tint's opacity where a class is certain
SCORE_RANGE = 7  # past this, P is within 0.001 of 0 or 1


def shade(surface: Surface) -> None:
    model, flat, state = surface.model, surface.flat, surface.scene.state
    if model is None or not len(state.training_rows) or surface.is_black_and_white:
        return
    colours = [surface.theme.class_colour(label) for label in state.model_classes]
    frame = surface.frame
    if flat and flat.is_line and frame.stretch == 1 and 1e-6 < flat.norm / frame.unit < 10:
        _shade_across(surface, flat, colours)
    elif grid := surface.grid(model):
        by_class = _probabilities(grid)
        chance = 1 / len(colours)
        palette = np.array([QColor(each).getRgb() for each in colours], dtype=np.uint8)
        tints = palette[by_class.argmax(axis=1)]
        tints[:, 3] = 255 * DEEPEST * np.nan_to_num(by_class.max(axis=1) - chance) / (1 - chance)
        grid.draw_colours(surface.painter, tints)


@np.errstate(invalid="ignore")  # where a formula is undefined
def _probabilities(grid: ScoreGrid) -> Floats:
    return probabilities(grid.per_node)


def _shade_across(surface: Surface, model: LinearModel, colours: list[str]) -> None:
    """One gradient, which is quicker than an image and stays sharp in an export."""
    frame, line = surface.frame, Partition(model).lead(1, 0)
    ends = (foot(lowered(line, side * SCORE_RANGE), frame.centre) for side in (-1, 1))
    gradient = QLinearGradient(_gradient(*colours))
    start, stop = map(frame.pixel, ends)
    gradient.setStart(start)
    gradient.setFinalStop(stop)
    surface.painter.fillRect(frame.rect, gradient)


@lru_cache(maxsize=4)
def _gradient(*colours: str) -> QLinearGradient:
    gradient = QLinearGradient()
    for k in range(-14, 15):
        sureness = math.tanh(abs(k) / 14 * SCORE_RANGE / 2)  # |2P − 1|
        gradient.setColorAt(0.5 + k / 28, translucent(colours[k > 0], DEEPEST * sureness))
    return gradient


def contours(surface: Surface) -> None:
    model, flat, theme, frame = surface.model, surface.flat, surface.theme, surface.frame
    if model is None or model.norm == 0 or surface.projection.faded is not None:
        return
    pen = theme.pen(theme.muted, 1, DOTTED)  # Qt dots a line of one pixel far more quickly
    levels: tuple[float, ...] = (
        (*LEVELS, *(1 - each for each in LEVELS)) if model.is_line else LEVELS
    )
    levels += (0.5,) if surface.scene.state.cut else ()  # elsewhere it is the boundary
    name = f"P({model_class_name(surface.scene.state, 1)})" if model.is_line else "P"
    line = Partition(flat).lead(1, 0) if flat and flat.is_line else None
    surest = None
    for level in levels:
        score = math.log(level / (1 - level)) - surface.scene.state.cut
        if line:
            ends = segment(lowered(line, score), frame.box)
            curves = surface.straight([ends] if ends else [])
        elif (grid := surface.grid(model)) is None:
            return
        elif model.is_line:
            curves = grid.levels(grid.per_node[:, 0], score)
        else:
            surest = _probabilities(grid).max(axis=1) if surest is None else surest
            curves = grid.levels(surest, level)
        surface.stroke(pen, curves)
        for curve in curves[:MOST_LABELS]:
            surface.label_along(f"{level:.2g}", [curve], theme.muted)
    surface.key(f"probability {name}", pen)

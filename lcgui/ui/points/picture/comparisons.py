"""Overlays of other lines: the second learner's, pinned ones and the hand-made one."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from lcgui.base.numbers import show_number
from lcgui.learn.geometry.lines import Point, foot
from lcgui.learn.model import LinearModel
from lcgui.ui.points.picture.frame import Frame
from lcgui.ui.points.picture.surface import DASHED, DOTTED, Surface
from lcgui.ui.points.picture.symbols import Symbol, draw_symbol

PIN_STYLES = (Qt.PenStyle.DashDotLine, Qt.PenStyle.DashDotDotLine, DASHED, DOTTED)


def reference(surface: Surface) -> None:
    """Beside the optimum, the line after T passes. Beside any other line, the optimum."""
    scene, theme = surface.scene, surface.theme
    state, other, shown = scene.state, scene.reference, scene.training
    learner = None if state.own_model else state.reference
    if not surface.projection.has_room_for_reference or not len(state.training_rows):
        return
    if (learner and scene.model and scene.model.norm == 0) or (not other and scene.fit.is_complete):
        return
    name = f"after T passes ({learner.name})" if learner else "exact optimum"
    pen = theme.pen(theme.ink, 1)
    if other is None or shown is None:
        if (earlier := surface.subject.earlier_reference) is not None:
            surface.named_line(
                theme.pen(theme.faint, 1), earlier, name, "out of date", is_needed=True
            )
    elif learner and scene.fit.run is not None and scene.fit.run.overflowed:
        surface.key(f"{learner.name} overflowed: λ is too large", pen)
    elif other.model.norm == 0:
        surface.key(f"{name}: no line", pen)
    else:
        passes = state.settings.passes
        label = f"after {passes:,} {'pass' if passes == 1 else 'passes'}" if learner else name
        gap = abs(other.objective - shown.objective)
        if gap <= 1e-12 * min(other.objective, shown.objective):
            label += ": the same J"
        elif not state.is_hard:
            label += f": J is {'higher' if learner else 'lower'} by {show_number(gap, 2)}"
        surface.named_line(pen, state.deciding(other.model), name, label, is_needed=True)


def pins(surface: Surface) -> None:
    theme, dimensions = surface.theme, surface.subject.state.dimensions
    for index, pin in enumerate(surface.subject.state.pins):
        pen = theme.pen(theme.guess, 1.6, PIN_STYLES[index % len(PIN_STYLES)])
        if len(pin.coefficients) % (dimensions + 1) == 0:
            surface.named_line(pen, LinearModel.of(pin.coefficients, dimensions), pin.name)
    before = surface.scene.fit.with_all_points
    if before is not None:
        before = surface.scene.state.deciding(before)
        surface.named_line(theme.pen(theme.muted, 2, DOTTED), before, "with all points on")


def hand_line(surface: Surface) -> None:
    hand, theme = surface.scene.hand, surface.theme
    if hand is None:
        return
    surface.named_line(theme.pen(theme.guess, 2), hand.model, "your line")
    if delta := hand.problem.loss.delta:
        surface.stroke(theme.pen(theme.guess, 1, DASHED), surface.curves(hand.model, delta) or [])
    if hand.model.linear and not surface.scene.state.own_model:
        _draw_handles(surface, hand.model.linear, theme.guess)


def own_handles(surface: Surface) -> None:
    model = surface.scene.state.own_model
    if model and surface.model and "boundary" in surface.shown:
        _draw_handles(surface, model, surface.theme.ink)


def _draw_handles(surface: Surface, model: LinearModel, colour: str) -> None:
    anchor, state, theme = surface.subject.hand_anchor, surface.scene.state, surface.theme
    if anchor is None or not (model.is_line and surface.projection.is_plain):
        return
    delta, offset = state.loss.delta, state.settings.offset
    handles = hand_handles(model.coefficients, delta, offset, anchor, surface.frame)
    knob = Symbol("circle", theme.px(6), theme.paper, colour, 2.2 * theme.scale)
    for name, place in handles.items():
        draw_symbol(surface.painter, knob, place)
        surface.room.take(QRectF(place, place).adjusted(-3, -3, 3, 3))
        surface.label(name, place, colour, gap=8)


def hand_handles(
    line: Sequence[float], delta: float, offset: bool, anchor: Point, frame: Frame
) -> dict[str, QPointF]:
    norm = math.hypot(line[0], line[1])
    if norm == 0:
        return {}
    pivot = frame.pixel(foot((line[0], line[1], line[2]), anchor) if offset else (0, 0))
    normal = QPointF(line[0] / norm, -line[1] / norm * frame.stretch)
    along = QPointF(-line[1] / norm, -line[0] / norm * frame.stretch)
    along *= min(frame.width, frame.height) / 4 / math.hypot(along.x(), along.y())
    handles = {"turn": pivot + along}
    if offset:
        handles["move"] = pivot
    if delta:
        handles["width"] = pivot - along / 2 + normal * (delta / norm * frame.unit)
    return {
        name: at for name, at in handles.items() if QLineF(at, frame.rect.center()).length() < 1e5
    }

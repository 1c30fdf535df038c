"""Overlays that show the model: regions, margins, the boundary and the weights."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import tee

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor

from lcgui.base.numbers import MINUS, show_number
from lcgui.learn.geometry.lines import Partition, clip, flipped, lowered, segment, value_at
from lcgui.learn.model import Model
from lcgui.state.points.typed_problems import given_model
from lcgui.ui.points.picture.labels import LINE, NOWHERE
from lcgui.ui.points.picture.surface import DASHED, Surface

REGION_TINT, BAND_TINT = 0.11, 0.035
BOUNDARY_WIDTH = 3
ARROW_SHARES = np.linspace(0.2, 1.3, 12, dtype=complex)  # and past the tip, where the label goes


@lru_cache(maxsize=64)
def _tint(paper: str, colour: str, share: float) -> QColor:
    """Opaque, which is several times quicker to fill with."""
    under, over = (np.array(QColor(each).getRgb())[:3] for each in (paper, colour))
    return QColor(*np.rint(under + share * (over - under)).astype(int).tolist())


def regions(surface: Surface) -> None:
    model, partition, theme = surface.model, surface.partition, surface.theme
    if model is None or not len(surface.scene.state.training_rows):
        return
    for position, label in enumerate(surface.projection.classes):
        tint = _tint(theme.paper, theme.class_colour(label), REGION_TINT)
        if partition is not None:
            surface.fill(partition.region(position, surface.frame.box), tint)
        elif grid := surface.grid(model):
            surface.fill(grid.area(position, 0), tint)


def band(surface: Surface) -> None:
    """Between the margins, the classes' tints are paler."""
    partition, theme, box = surface.partition, surface.theme, surface.frame.box
    delta, model = surface.scene.state.loss.delta, surface.model
    if model is None or model.norm == 0 or delta == 0:
        return
    for own, label in enumerate(surface.projection.classes):
        colour = theme.class_colour(label) if "regions" in surface.shown else theme.ink
        tint = _tint(theme.paper, colour, BAND_TINT)
        if partition is not None:
            rest = partition.region(own, box)
            for line in partition.wins(own):  # cut the band off the region, one rival at a time
                surface.fill(clip(rest, [flipped(lowered(line, delta))]), tint)
                rest = clip(rest, [lowered(line, delta)])
        elif grid := surface.grid(model):
            surface.fill(grid.area(own, 0, delta), tint)


def margins(surface: Surface) -> None:
    state, model, theme = surface.scene.state, surface.model, surface.theme
    delta = state.loss.delta
    if model is None or model.norm == 0 or delta == 0:
        return
    if (curves := surface.curves(model, delta)) is None:
        return
    pen = theme.pen(theme.muted, 0.9 if surface.projection.scales_itself else 1.5, DASHED)
    surface.stroke(pen, curves)
    surface.key("margins" if state.has_support_vectors else "scores ±Δ", pen)
    size = show_number(delta, 3)
    if not model.is_line:
        surface.label_along(f"score leads by {size}", curves, theme.muted)
        return
    for own, sign in ((1, "+"), (0, MINUS)):
        if surface.partition is not None:
            ends = segment(lowered(surface.partition.lead(own, 1 - own), delta), surface.frame.box)
            curves = surface.straight([ends] if ends else [])
        else:
            curves = grid.curves(delta, own) if (grid := surface.grid(model)) else []
        is_own = partial(_is_on_side, surface, model, own)
        surface.label_along(f"score {sign}{size}", curves, theme.muted, allows=is_own)


def _is_on_side(surface: Surface, model: Model, own: int, pixel: complex) -> bool:
    """Beside a narrow margin, a label could lie across the boundary."""
    if surface.partition is not None:
        place = surface.frame.place(pixel.real, pixel.imag)
        return value_at(surface.partition.lead(own, 1 - own), place) > 0
    grid = surface.grid(model)
    return grid is not None and int(grid.scores_near(pixel.real, pixel.imag)[0] > 0) == own


def margin_width(surface: Surface) -> None:
    """One arrow, across the narrowest margin in view."""
    partition, state = surface.partition, surface.scene.state
    delta, (across, up) = state.loss.delta, surface.projection.units
    if partition is None or delta == 0 or not surface.projection.shows_lengths:
        return
    leads = {pair: partition.lead(pair[1], pair[0]) for pair in surface.borders}
    norms = {pair: math.hypot(a * across, b * up) for pair, (a, b, _) in leads.items()}
    if not norms:
        return
    pair = max(norms, key=norms.__getitem__)
    (a, b, _), norm = leads[pair], norms[pair]
    unit = surface.vector((a / norm, b / norm))
    pixels = math.hypot(unit.x(), unit.y())
    step = unit * min(delta / norm, 1e4 / pixels)
    line = surface.borders[pair]

    def crossing(share: float, side: int) -> QLineF | None:
        """Near a third class, the band ends before the arrow would."""
        arrow, own = QLineF(start := line.pointAt(share), start + step * side), pair[side > 0]
        tip = surface.frame.place(arrow.x2(), arrow.y2())
        leads = (value_at(each, tip) for each in partition.wins(own, sum(pair) - own))
        return arrow if all(each > 0.99 * delta for each in leads) else None

    options = (crossing(share, side) for share in (0.86, 0.74, 0.14, 0.6, 0.4) for side in (1, -1))
    if (arrow := _clearest(surface, "margin", options)) is None:
        return
    surface.arrow(surface.theme.pen(surface.theme.ink, 1.1), arrow, both_ends=True)
    near = arrow.p2() if _inner(surface).contains(arrow.p2()) else arrow.p1()
    name = "margin d" if state.has_support_vectors else "Δ/‖θ‖"  # not the line's own margin
    reach = (line.p2() - line.p1()) * (surface.theme.px(75) / (line.length() or 1))
    stretch = np.array([(near - reach).toTuple(), (near + reach).toTuple()])
    surface.label_along(
        f"{name} = {show_number(delta / norm, 3)}", [stretch], surface.theme.ink, near
    )


def boundary(surface: Surface) -> None:
    model, theme, current = surface.model, surface.theme, surface.subject.is_current
    if surface.scene.is_hidden and (given := given_model(surface.scene.state)):
        model = surface.scene.state.deciding(given)
    if model is None or model.norm == 0:
        return
    width = 1.6 if surface.projection.scales_itself else BOUNDARY_WIDTH  # there, a plane's rim
    name = "your own line" if surface.scene.state.own_model else "boundary"
    label = "decision boundary" if name == "boundary" else name
    if not current:
        name, label = f"{name}, out of date", "out of date"
    pen = theme.pen(theme.ink if current else theme.faint, width)
    surface.named_line(pen, model, name, label, is_needed=not current)


def weights(surface: Surface) -> None:
    scene, frame, theme, flat = surface.scene, surface.frame, surface.theme, surface.flat
    if flat is None or flat.norm == 0 or not surface.projection.shows_weights:
        return
    if scene.event is not None and scene.event.updated and "step" in surface.shown:
        return  # the step draws its own arrows
    partition = Partition(flat)
    tips = [surface.vector(row) for row in (flat.weights / flat.norm).tolist()]
    longest = max(math.hypot(tip.x(), tip.y()) for tip in tips)
    length = min(max(longest * flat.norm, theme.px(36)), 0.3 * min(frame.width, frame.height))
    remark = "" if length == longest * flat.norm else " (not to scale)"
    tips = [tip * (length / longest) for tip in tips]
    pen = theme.pen(theme.weights, 2)
    if flat.is_line:
        for line in surface.borders.values():
            starts = map(line.pointAt, (0.28, 0.36, 0.7, 0.6, 0.5, 0.2))
            if arrow := _clearest(surface, "θ", (QLineF(at, at + tips[0]) for at in starts)):
                surface.arrow(pen, arrow)
                surface.label(f"θ{remark}", arrow.p2(), theme.weights, gap=2)
        return
    for position, tip in enumerate(tips):
        if region := partition.region(position, surface.open_box):
            middle = np.mean(region, axis=0)
            places = [middle, *((middle + corner) / 2 for corner in region)]
            tails = (frame.pixel(tuple(place.tolist())) - tip / 2 for place in places)
            if arrow := _clearest(surface, position, [QLineF(at, at + tip) for at in tails]):
                surface.arrow(pen, arrow)
    surface.key(f"class weights{remark}", pen, arrow=True)


def _clearest(surface: Surface, name: object, arrows: Iterable[QLineF | None]) -> QLineF | None:
    """The one that crosses the fewest points. If none ends in view, the first."""
    inner, (arrows, others) = _inner(surface), tee(arrows)  # in a drag, few are looked at
    spots = (
        (complex(each.x1(), each.y1()), complex(each.dx(), each.dy()))
        if each and inner.contains(each.p2())
        else NOWHERE
        for each in arrows
    )
    if (found := surface.room.choose(name, spots, ARROW_SHARES, ignored=LINE)) is None:
        return next(filter(None, others), None)
    (start, step), _ = found
    return QLineF(start.real, start.imag, (start + step).real, (start + step).imag)


def _inner(surface: Surface) -> QRectF:
    return surface.frame.rect.adjusted(30, surface.frame.header + 20, -20, -30)

"""The order in which a picture is painted."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from lcgui.explain.points.wording import class_name
from lcgui.state.points.projections.space import Space
from lcgui.ui.points.picture import boundaries, comparisons, marks, probabilities
from lcgui.ui.points.picture.axes import draw_axes, draw_grid, draw_remarks
from lcgui.ui.points.picture.cloud import Cloud, fade_all_but
from lcgui.ui.points.picture.guess import draw_guess, number_points
from lcgui.ui.points.picture.sentence import draw_sentence
from lcgui.ui.points.picture.space import draw_box_axes, draw_contents, draw_walls
from lcgui.ui.points.picture.step import step
from lcgui.ui.points.picture.surface import Key, Surface
from lcgui.workspace.points.overlays import OVERLAYS, is_on

Draw = Callable[[Surface], None]


def _regions(surface: Surface) -> None:
    is_graded = surface.scene.state.loss.has_probabilities and surface.projection.faded is None
    (probabilities.shade if is_graded else boundaries.regions)(surface)


# By the keys of OVERLAYS: what each paints beneath the grid, beneath the points, and above them.
GROUND: dict[str, Draw] = {
    "regions": _regions,
    "margins": boundaries.band,
    "delta lines": boundaries.band,
}
UNDER: dict[str, Draw] = {
    "probabilities": probabilities.contours,
    "margins": boundaries.margins,
    "delta lines": boundaries.margins,
    "distances": marks.distances,
    "errors": marks.errors,  # beneath its point, which keeps its shape and colour
}
OVER: dict[str, Draw] = {
    "boundary": boundaries.boundary,
    "companion": comparisons.reference,
    "pins": comparisons.pins,
    "margins": boundaries.margin_width,
    "delta lines": boundaries.margin_width,
    "weights": boundaries.weights,
    "support": marks.support_vectors,
    "updates": marks.updates,
    "step": step,
}


def paint_picture(surface: Surface, cloud: Cloud) -> None:
    """All but the legend and the texts."""
    painter, subject = surface.painter, surface.subject
    surface.shown = [
        key
        for key, overlay in OVERLAYS.items()
        if (key == subject.lit or is_on(key, subject.hidden))
        and (subject.is_current or overlay.survives_edits)
        and overlay.applies(subject.state)
    ]
    painter.fillRect(surface.frame.rect, QColor(surface.theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_layer(surface, GROUND)
    space = surface.projection if isinstance(surface.projection, Space) else None
    if space is None:
        draw_grid(surface)
    else:
        draw_walls(surface, space)
    _paint_layer(surface, UNDER)
    if space is None:
        cloud.draw(surface)
        if subject.has_many_texts_in_focus:
            fade_all_but(surface, subject.focus)
    else:
        draw_contents(surface, space, cloud)
    minor_labels, surface.labels = surface.labels, []
    number_points(surface)
    draw_guess(surface)
    if subject.is_current:
        comparisons.hand_line(surface)
    _paint_layer(surface, OVER)
    if subject.is_current:
        comparisons.own_handles(surface)
    draw_sentence(surface)
    surface.labels += minor_labels
    _add_role_keys(surface)


def paint_texts(
    surface: Surface, legend: list[Key], top: float = 0, has_margins: bool = False
) -> None:
    """`top` is the legend's height. With margins, the axes' texts go outside the frame."""
    surface.room.take(QRectF(0, -9, surface.frame.width, top + 8))
    below = top if has_margins else draw_remarks(surface, top)
    if isinstance(surface.projection, Space):
        draw_box_axes(surface, surface.projection, below)
    else:
        draw_axes(surface, top, has_margins)
    surface.draw_labels(legend)


def _paint_layer(surface: Surface, layer: dict[str, Draw]) -> None:
    for key, draw in layer.items():
        if key in surface.shown:
            surface.overlay = key
            draw(surface)
    surface.overlay = ""


def class_keys(surface: Surface) -> list[Key]:
    state = surface.subject.state
    return [
        Key(f"class {class_name(state, label)}", surface.symbol(label, radius=5.5))
        for label in range(len(state.points.classes))
    ]


def _add_role_keys(surface: Surface) -> None:
    state = surface.subject.state
    kinds = {"validation": state.validation_rows, "test": state.test_rows}
    if held_as := " or ".join(name for name, rows in kinds.items() if len(rows)):
        surface.key(f"{held_as} point", surface.symbol(0, "validation", 5.5))
    if len(state.unlabelled_rows):
        surface.key("to be classified", surface.symbol(-1, "unlabelled", 5.5))
    if state.points.off.any():
        surface.key("switched off", surface.symbol(0, "off", 5.5))

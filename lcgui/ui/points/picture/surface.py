"""What an overlay draws on and draws from."""

import cmath
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from lcgui.base.arrays import Flags, Floats, Ints
from lcgui.explain.notation import DEFAULT_NOTATION, notated
from lcgui.learn.geometry.lines import Box, Partition, Point
from lcgui.learn.model import LinearModel, Model
from lcgui.state.points.projections import model_for, project
from lcgui.state.points.projections.projection import Projection
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState
from lcgui.state.points.viewpoint import Viewpoint
from lcgui.ui.points.picture.frame import Frame
from lcgui.ui.points.picture.grid import ScoreGrid, draw_curves, grid_lines
from lcgui.ui.points.picture.labels import (
    BESIDE,
    LINE,
    MARK,
    Allows,
    Choices,
    Label,
    Room,
    Sides,
    Text,
    text_size,
    write,
)
from lcgui.ui.points.picture.symbols import Symbol, class_symbol, draw_symbols
from lcgui.ui.theme import Theme, translucent
from lcgui.workspace.disclosure import Disclosure
from lcgui.workspace.points.overlays import UNTIL_ASKED

DASHED, DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine

DIGITS = re.compile(r"[\d.,]")
MOST_AVOIDED = 1500  # points that labels keep clear of
GLOW = 0.3  # the opacity of the accent around what is pointed at
MOST_RINGED_TEXTS = 12  # the rings of more would hide their classes, so the other texts fade


@dataclass(frozen=True)
class Key:
    """One entry of the legend."""

    text: str
    sample: QPen | Symbol | None = None
    arrow: bool = False
    overlay: str = ""  # that a click on it switches
    is_off: bool = False


@dataclass(frozen=True)
class Subject:
    """What there is to paint."""

    state: PointsState
    scene: Scene  # of an earlier state while a slow fit runs
    hidden: frozenset[str] = UNTIL_ASKED
    focus: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))  # hovered or selected
    earlier_reference: Model | None = None
    hand_anchor: Point | None = None  # where the hand-made line has its handles; None for none
    disclosure: Disclosure = field(default_factory=Disclosure)
    notation: str = DEFAULT_NOTATION
    viewpoint: Viewpoint = field(default_factory=Viewpoint)
    lit: str = ""  # the overlay that is pointed at
    is_moving: bool = False  # under a drag

    @property
    def is_current(self) -> bool:
        return self.scene.state is self.state

    @property
    def has_many_texts_in_focus(self) -> bool:
        return self.state.points.has_text and len(self.focus) > MOST_RINGED_TEXTS

    @property
    def projection(self) -> Projection:
        return project(self.state, self.scene, self.viewpoint)


@dataclass(eq=False)
class Surface:
    painter: QPainter
    frame: Frame
    theme: Theme
    subject: Subject
    ratio: float | None  # of the screen's pixels; None for an export
    choices: Choices = field(default_factory=dict)  # kept from frame to frame
    keys: list[Key] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    shown: Sequence[str] = ()  # the keys of the overlays
    overlay: str = ""  # the one that is being painted
    _grids: dict[Model, ScoreGrid | None] = field(default_factory=dict)

    @property
    def scene(self) -> Scene:
        return self.subject.scene

    @cached_property
    def projection(self) -> Projection:
        return self.subject.projection

    @cached_property
    def model(self) -> Model | None:
        """The scene's, with the score 0 on the boundary, if this picture can show it."""
        return model_for(self.subject.state, self.scene) and self.scene.decision_model

    @cached_property
    def flat(self) -> LinearModel | None:
        """The model over the picture's coordinates, if its boundary is straight here."""
        return self.projection.flat(self.model) if self.model else None

    @cached_property
    def flat_scores(self) -> LinearModel | None:
        """Likewise without a threshold. Distances are measured from its boundary."""
        return self.projection.flat(self.scene.model) if self.model and self.scene.model else None

    @cached_property
    def partition(self) -> Partition | None:
        return Partition(self.flat) if self.flat else None

    def grid(self, model: Model) -> ScoreGrid | None:
        if model not in self._grids:
            scores = self.projection.grid_scores(model, *grid_lines(self.frame))
            self._grids[model] = None if scores is None else ScoreGrid(scores)
        return self._grids[model]

    def vector(self, weights: Sequence[float]) -> QPointF:
        """In pixels, for two of a flat model's weights taken as a step in the model's own units."""
        (across, up), frame = self.projection.units, self.frame
        return QPointF(weights[0] * across**2 * frame.unit, -weights[1] * up**2 * frame.unit_up)

    @cached_property
    def open_box(self) -> Box:
        """The part of the view that neither the legend nor the axis numbers cover."""
        frame, px = self.frame, self.theme.px
        return (
            *frame.place(px(30), frame.height - px(20)),
            *frame.place(frame.width, frame.header + 6),
        )

    @cached_property
    def borders(self) -> dict[tuple[int, int], QLineF]:
        """The boundaries in the open box, from the top down, by their classes' positions."""
        found = self.partition.borders(self.open_box) if self.partition else {}
        return {
            pair: self.frame.line(
                (max(ends, key=itemgetter(1)), min(ends[::-1], key=itemgetter(1)))
            )
            for pair, ends in found.items()
        }

    @cached_property
    def pixels(self) -> Floats:
        return self.frame.pixels(self.projection.places)

    @cached_property
    def classes(self) -> Ints:
        """Each point's own class. For a point without one, the predicted class, or −1."""
        state, metrics = self.subject.state, self.scene.metrics
        rows = state.unlabelled_rows
        if not (len(rows) and metrics and self.subject.is_current):
            return state.points.labels
        classes = state.points.labels.copy()
        classes[rows] = np.take([*state.model_classes, -1], metrics.predicted[rows])
        return classes

    @cached_property
    def in_view(self) -> Flags:
        across, down = self.pixels.T
        frame = self.frame
        inside: Flags = (
            (across > -9) & (across < frame.width + 9) & (down > -9) & (down < frame.height + 9)
        )
        return inside

    @cached_property
    def point_radius(self) -> float:
        count = np.count_nonzero(self.in_view)
        return 5.5 if count <= 150 else 4.0 if count <= 600 else 3.0

    @cached_property
    def room(self) -> Room:
        room = Room(self.frame.width, self.frame.height, self.choices, self.subject.is_moving)
        if not self.subject.is_moving:
            rows = self.in_view.nonzero()[0]
            avoided = self.pixels[rows[:: 1 + len(rows) // MOST_AVOIDED]]
            room.use_points(avoided, self.theme.px(1.3 * self.point_radius))
        return room

    @property
    def is_black_and_white(self) -> bool:
        """Then nothing is tinted or faded."""
        return self.theme.muted == self.theme.ink

    def visible(self, flags: Flags) -> Ints:
        faded = self.projection.faded
        return ((flags if faded is None else flags & ~faded) & self.in_view).nonzero()[0]

    def symbol(self, label: int, role: str = "training", radius: float = 0) -> Symbol:
        symbol = class_symbol(self.theme, label, radius or self.point_radius, role)
        if not self.is_black_and_white or role == "unlabelled":
            return symbol
        outline = replace(symbol, fill=self.theme.paper, edge=self.theme.ink, edge_width=1.3)
        if role == "off":
            return replace(outline, style=DOTTED, opacity=1)
        # Black against white is easiest to tell apart, unless white is needed for held-out points.
        state = self.subject.state
        has_held = len(state.validation_rows) or len(state.test_rows)
        return outline if label % 2 and not has_held else symbol

    def ring(self, width: float) -> Symbol:
        size = self.point_radius / 5.5 * self.theme.scale
        return Symbol("circle", 11 * size, None, self.theme.ink, width * size)

    def light_pen(self, colour: str, opacity: float, width: float = 1) -> QPen:
        if self.is_black_and_white:
            return self.theme.pen(colour, 0.5 * width)
        return self.theme.pen(translucent(colour, opacity), width)

    def key(self, text: str, sample: QPen | Symbol | None = None, arrow: bool = False) -> None:
        self.keys.append(Key(notated(text, self.subject.notation), sample, arrow, self.overlay))

    def mark(self, symbol: Symbol, rows: Ints) -> None:
        if len(rows):
            if self._is_lit:
                draw_symbols(self.painter, self.halo, self.pixels[rows], self.ratio)
            draw_symbols(self.painter, symbol, self.pixels[rows], self.ratio)

    @property
    def halo(self) -> Symbol:
        accent, radius = self.theme.accent, self.theme.px(self.point_radius * 2.5)
        if self.is_black_and_white:
            return Symbol("square", radius, None, accent, 1)
        return Symbol("circle", radius, None, accent, 0.55 * radius, opacity=GLOW)

    def stroke(self, pen: QPen, curves: list[Floats], is_avoided: bool = True) -> None:
        """Curves in pixels. Labels keep clear of those that are avoided."""
        if self._is_lit:
            draw_curves(self.painter, self._glow, curves)
        draw_curves(self.painter, pen, curves)
        for curve in curves if is_avoided else ():
            self.room.use_curve(curve, LINE)

    def arrow(self, pen: QPen, line: QLineF, both_ends: bool = False) -> None:
        ends = np.array([line.p1().toTuple(), line.p2().toTuple()])
        if np.isfinite(ends).all():
            if self._is_lit:
                draw_curves(self.painter, self._glow, [ends])
            self.room.use_curve(ends, MARK)
            draw_arrow(self.painter, pen, line, both_ends)

    def straight(self, pieces: Sequence[tuple[Point, Point]]) -> list[Floats]:
        return [np.array([self.frame.pixel(end).toTuple() for end in ends]) for ends in pieces]

    def curves(self, model: Model, lead: float = 0) -> list[Floats] | None:
        """The boundary, or the margins at that lead. None if this picture cannot show them."""
        if flat := self.flat if model is self.model else self.projection.flat(model):
            partition, box = Partition(flat), self.frame.box
            return self.straight(
                partition.margins(box, lead) if lead else [*partition.borders(box).values()]
            )
        if (outlines := self.projection.outlines(model, lead)) is not None:
            return [self.frame.pixels(np.vstack([each, each[:1]])) for each in outlines]
        return grid.curves(lead) if (grid := self.grid(model)) else None

    def named_line(
        self, pen: QPen, model: Model, name: str, label: str = "", is_needed: bool = False
    ) -> None:
        """A model's boundary with its key and its label, if this picture can show it.

        The label `is_needed` if it says more than the key.
        """
        if (curves := self.curves(model)) is not None:
            self.stroke(pen, curves)
            self.key(name if curves or not model.norm else f"{name}, out of view", pen)
            colour = pen.color().name() if pen.color().alpha() == 255 else self.theme.muted
            key = "" if is_needed else self.keys[-1].text
            self.label_along(label or name, curves, colour, key=key)

    def fill(self, shape: list[Point] | QPainterPath, colour: QColor) -> None:
        """A convex polygon of places, or a path in pixels."""
        if self.is_black_and_white:
            return
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.ratio is None)
        if isinstance(shape, QPainterPath):
            self.painter.fillPath(shape, colour)
        elif len(shape) > 2:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(colour)
            self.painter.drawConvexPolygon(self.frame.polygon(shape))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def label(
        self, text: str, near: QPointF, colour: str, gap: float = 3, sides: Sides = BESIDE
    ) -> None:
        """Ask for a label. Earlier ones get the room first; one with no room is left out."""
        text, gap = notated(text, self.subject.notation), gap * self.theme.scale
        label = Label(text, colour, complex(near.x(), near.y()), gap, sides)
        if not any(label[:3] == each[:3] for each in self.labels):  # points on one spot share it
            self.labels.append(label)

    def label_along(
        self,
        text: str,
        curves: list[Floats],
        colour: str,
        near: QPointF | None = None,
        key: str = "",
        allows: Allows | None = None,
    ) -> None:
        """If it is clearer `near` a place, it goes there."""
        colour = self.theme.muted if colour == self.theme.faint else colour  # too pale to read
        text = notated(text, self.subject.notation)
        place = None if near is None else complex(near.x(), near.y())
        gap = self.theme.px(6)
        self.labels.append(Label(text, colour, place, gap, BESIDE, (*curves,), key, allows))

    def write(self, text: Text, middle: QPointF, plate: bool = False) -> None:
        write(self.painter, self.theme, text, middle, self.ratio, plate=self._plate(plate))

    def _plate(self, is_wanted: bool) -> float:
        return (1 if self.is_black_and_white else 0.7) if is_wanted else 0

    def draw_labels(self, legend: list[Key]) -> None:
        listed = {key.text for key in legend}
        # A name can move along its line, so the labels of places choose first.
        counts: Counter[str] = Counter()
        for label in sorted(self.labels, key=lambda label: label.near is None):
            text, words = Text(label.text, label.colour), DIGITS.sub("", label.text)
            counts[words] += 1
            name, size = (words, counts[words]), text_size(self.theme, text)
            if found := self.room.place(name, label, *size, label.key not in listed):
                (middle, turn), covers = found
                angle, plate = math.degrees(cmath.phase(turn)), covers or self.is_black_and_white
                place, opacity = QPointF(middle.real, middle.imag), self._plate(plate)
                is_steady = words == label.text
                write(self.painter, self.theme, text, place, self.ratio, angle, opacity, is_steady)

    @property
    def _is_lit(self) -> bool:
        return bool(self.overlay) and self.overlay == self.subject.lit

    @property
    def _glow(self) -> QPen:
        return self.theme.pen(translucent(self.theme.accent, GLOW), 8)


def draw_arrow(painter: QPainter, pen: QPen, line: QLineF, both_ends: bool = False) -> None:
    length = line.length()
    if not 0 < length < math.inf:
        return
    head = min(4 + 3 * pen.widthF(), length / (2.5 if both_ends else 1.2))
    along = (line.p2() - line.p1()) * (head / length)
    across = QPointF(-along.y(), along.x()) * 0.42
    painter.setPen(pen)
    painter.drawLine(line.p1() + along * both_ends, line.p2() - along * 0.9)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    for tip, back in [(line.p2(), -along), (line.p1(), along)][: 1 + both_ends]:
        painter.drawConvexPolygon(QPolygonF([tip, tip + back + across, tip + back - across]))

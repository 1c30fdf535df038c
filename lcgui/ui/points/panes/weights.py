"""The weights as named bars, and what each adds to the chosen point's score."""

from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from lcgui.base.arrays import Floats
from lcgui.base.numbers import show_number
from lcgui.explain.points.contributions import (
    Contributions,
    contributions_of,
    describe_contributions,
)
from lcgui.explain.points.wording import describe_settings, model_class_name
from lcgui.explain.points.words import has_word_weights
from lcgui.ui.figures import Figure
from lcgui.ui.points.panes.words import WordsView
from lcgui.ui.points.view import PointsView
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import STRETCH, check_box, column, label, row
from lcgui.ui.widgets.card import Card
from lcgui.ui.widgets.fields import Choice
from lcgui.ui.widgets.painting import RIGHT, Drawing, draw_text, text_width
from lcgui.workspace.points.session import PointsSession

PITCH, NUMBER_WIDTH, TEXT = 17, 78, 11
MOST_IN_A_FIGURE = 40  # bars
MOST_MEASURED = 60  # names
Colours = tuple[str, str]  # of negative bars, and of positive ones


def _draw(
    found: Contributions, colours: Colours, first: int, painter: QPainter, area: QRectF
) -> None:
    theme, products = look.theme, found.products
    pitch, number_width = theme.px(PITCH), theme.px(NUMBER_WIDTH)
    shown = slice(first, first + _room(area))
    names = [found.titles[0], *found.names[shown]]
    widest = max(text_width(each, TEXT) for each in (*names, *found.names[:MOST_MEASURED]))
    left = area.left() + min(widest + 4, area.width() / (2 if products is None else 3))

    def texts(start: float, end: float, lines: list[str]) -> None:
        for index, text in enumerate(lines):
            place = QRectF(start, area.top() + index * pitch, end - start, pitch)
            draw_text(painter, place, text, RIGHT, None if index else theme.muted, TEXT)

    def numbers(start: float, title: str, values: Floats) -> None:
        lines = [show_number(each, 4) for each in values[shown].tolist()]
        texts(start, start + number_width, [title, *lines])

    def bars(start: float, end: float, title: str, values: Floats) -> None:
        numbers(start, title, values)
        place = QRectF(start + number_width + 8, area.top() + pitch, 0, pitch * (len(names) - 1))
        place.setRight(max(place.left(), end))
        _draw_bars(painter, place, values, shown, colours)

    texts(area.left(), left, names)
    if products is None or found.values is None:
        bars(left, area.right(), found.titles[1], found.weights)
        return
    middle = (left + area.right() - number_width) / 2
    bars(left, middle, found.titles[1], found.weights)
    numbers(middle, f"× {found.titles[2]}", found.values)
    bars(middle + number_width, area.right(), "= adds", products)


def _draw_bars(
    painter: QPainter, area: QRectF, values: Floats, shown: slice, colours: Colours
) -> None:
    """On one scale, however far the list is scrolled."""
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    unit, pitch = area.width() / ((high - low) or 1), look.theme.px(PITCH)
    zero = area.left() - low * unit
    for index, value in enumerate(values[shown].tolist()):
        bar = QRectF(zero, area.top() + (index + 0.18) * pitch, value * unit, 0.64 * pitch)
        painter.fillRect(bar.normalized(), QColor(colours[value > 0]))
    painter.setPen(look.theme.pen(look.theme.faint))
    painter.drawLine(QLineF(zero, area.top(), zero, area.bottom()))


def _room(area: QRectF) -> int:
    return max(1, int(area.height() // look.theme.px(PITCH)) - 1)


class Bars(Card):
    name = "Weights"
    session: PointsSession

    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.found: Contributions | None = None
        self.captions: tuple[str, ...] = ()
        self.classes: tuple[int | None, int] = (0, 1)  # that negative and positive bars speak for
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        self.scroller.setAccessibleName("Scroll the weights")
        self.scroller.valueChanged.connect(lambda _: self.update())

    def refresh(self) -> None:
        room, count = _room(self.area), len(self.found.names) if self.found else 0
        self.scroller.setRange(0, max(0, count - room))
        self.scroller.setPageStep(room)
        self.scroller.setVisible(count > room)
        self.update()

    def figure(self) -> Drawing | None:
        if self.found is None:
            return None
        count = len(self.found.names)
        rest = [f"Only the first {MOST_IN_A_FIGURE} are shown."] if count > MOST_IN_A_FIGURE else []
        size = QSize(720, PITCH * (1 + min(count, MOST_IN_A_FIGURE)))
        return Drawing("Weights", size, partial(self._draw_from, 0), (*rest, *self.captions))

    def absence(self) -> str:
        refusal = self.session.notated(self.session.scene.fit.refusal)
        return "Fitting…" if self.session.busy else refusal or "There is no model."

    def draw_figure(self, painter: QPainter, figure: Drawing) -> None:
        self._draw_from(self.scroller.value(), painter, self.area)

    def tip_at(self, place: QPointF) -> str:
        line = int((place.y() - self.area.top()) // look.theme.px(PITCH)) - 1
        names = self.found.names[self.scroller.value() :] if self.found else []
        return names[line] if 0 <= line < len(names) else ""

    def step(self, down: int, across: int) -> None:
        self.scroller.setValue(self.scroller.value() + down + across * self.scroller.pageStep())

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _draw_from(self, first: int, painter: QPainter, area: QRectF) -> None:
        assert self.found is not None
        theme, (against, towards) = look.theme, self.classes
        negative = theme.faint if against is None else theme.class_colour(against)
        _draw(self.found, (negative, theme.class_colour(towards)), first, painter, area)


class FeatureWeights(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.bars, self.remark = Bars(session), label(role="muted", wrap=True)
        self.row = Choice("The class whose score is shown")
        self.row.setMaximumWidth(look.theme.px(170))
        self.row.chosen.connect(self._choose)
        self.largest_first = check_box("Largest first", lambda _: self.refresh())
        self.largest_first.setChecked(True)
        self._row = 0
        header = row(self.largest_first, STRETCH, self.row, spacing=10)
        bars = row(self.bars, self.bars.scroller, spacing=0)
        self.setLayout(column(header, bars, self.remark, spacing=3))
        self.setFocusProxy(self.bars)

    def figures(self) -> list[Figure]:
        return [figure] if (figure := self.bars.figure()) else []

    def refresh(self) -> None:
        session, scene, bars = self.session, self.session.scene, self.bars
        state = scene.state
        rows = range(1 if state.has_two_classes else len(state.model_classes))
        chosen = min(self._row, rows[-1])
        self.row.offer({each: f"Score of {model_class_name(state, each)}" for each in rows})
        self.row.display(chosen)
        self.row.setVisible(len(rows) > 1)
        point = int(session.selection[0]) if len(session.selection) == 1 else None
        is_sorted = self.largest_first.isChecked()
        bars.found = (
            contributions_of(scene, chosen, point, is_sorted) if session.is_current else None
        )
        first, *_, last = state.model_classes
        bars.classes = (None, state.model_classes[chosen]) if len(rows) > 1 else (first, last)
        text = (
            session.notated(describe_contributions(scene, bars.found, point)) if bars.found else ""
        )
        title = [self.row.currentText() + "."] if len(rows) > 1 else []
        bars.captions = (*title, text, session.notated(describe_settings(state)))
        invitation = " Select a point to see what each adds." if text and point is None else ""
        self.remark.setText(text + invitation)
        bars.setAccessibleDescription(text)
        bars.refresh()

    def _choose(self, chosen: int) -> None:
        self._row = chosen
        self.refresh()


class WeightsPane(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.features, self.words = FeatureWeights(session), WordsView(session)
        self.words.hide()
        self.setLayout(column(self.features, self.words))

    def figures(self) -> list[Figure]:
        return self._wanted().figures()

    def refresh(self) -> None:
        for view in (self.features, self.words):
            view.setVisible(view is self._wanted())
        self.setFocusProxy(self._wanted())

    def _wanted(self) -> PointsView:
        return self.words if has_word_weights(self.session.state) else self.features

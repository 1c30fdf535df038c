"""The weights of words: a text to type or choose, and the strongest words of each class."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLineEdit, QScrollBar

from lcgui.base.direction import isolated
from lcgui.base.numbers import show_number
from lcgui.explain.points.wording import class_name, describe_settings
from lcgui.explain.points.words import (
    Strongest,
    WeighedText,
    describe_word,
    strongest_words,
    texts_with,
    weigh_text,
)
from lcgui.state.points.state import PointsState
from lcgui.ui.dialogs import reporting
from lcgui.ui.figures import Figure
from lcgui.ui.points.tinted_text import draw_tinted_text, lay_out
from lcgui.ui.points.view import PointsView
from lcgui.ui.theme import look, translucent
from lcgui.ui.widgets.basics import column, holder, label, row
from lcgui.ui.widgets.card import Card
from lcgui.ui.widgets.painting import RIGHT, Drawing, draw_frame, draw_text, text_width
from lcgui.workspace.points.session import PointsSession

PITCH, LEAST_WIDTH, GAP = 21, 105, 10
IN_A_FIGURE = 15  # words of each class
MOST_SPOKEN = 50  # words
LONGEST_TYPED = 2000  # characters
LEAST_FOR_TWO = 600  # the width at which the lists stand beside the sentence
LEAST_FOR_LINES = 400  # the height at which the sum gets a third line
LEAST_FOR_TWO_LINES = 340  # the width at which two lines hold the sum
ONE_ROW = 50  # the height of a card with one row of words


class TextCard(Card):
    name = "Words of a text"
    session: PointsSession
    text: WeighedText | None = None  # from the first word that is scrolled into view
    _whole: WeighedText | None = None

    def display(self, text: WeighedText | None) -> None:
        if text is not self._whole:
            self.text = self._whole = text
            words = text.words[:MOST_SPOKEN] if text else ()
            self.setAccessibleDescription(" ".join(word.remark for word in words))
        self.update()

    def step(self, down: int, across: int) -> None:
        if (whole := self._whole) and self.text:
            first, shown = len(whole.words) - len(self.text.words), len(self._boxes(self.text))
            if down + across < 0 or shown < len(self.text.words):
                first = max(0, first + (down + across) * max(1, shown // 4))
                self.text = whole._replace(words=whole.words[first:])
                self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.step_with_wheel(event)

    def figure(self) -> Drawing | None:
        if (text := self.text) is None:
            return None
        size = QSize(640, math.ceil(lay_out(text, QSize(640, 320).toSizeF()).height) + 1)
        captions = map(self.session.notated, (text.total, describe_settings(self.session.state)))
        return Drawing(self.name, size, partial(draw_tinted_text, text=text), tuple(captions))

    def absence(self) -> str:
        return self.session.scene.fit.refusal or "Type a sentence, or point at a text."

    def tip_at(self, place: QPointF) -> str:
        if self.text is None:
            return ""
        pairs = zip(self.text.words, self._boxes(self.text), strict=False)
        inside = place - self.area.topLeft()
        return next((word.remark for word, box in pairs if box.contains(inside)), "")

    def _boxes(self, text: WeighedText) -> list[QRectF]:
        return lay_out(text, self.area.size()).boxes


class StrongestCard(Card):
    """A list for each class. Choosing a word selects the texts that hold it."""

    name = "Strongest words"
    session: PointsSession

    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.lists: list[Strongest] = []
        # The selection that it made, the word, and the state whose features number the word.
        self._chosen: tuple[object, int, PointsState] = None, 0, session.state
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        self.scroller.setAccessibleName("Scroll the words")
        self.scroller.valueChanged.connect(lambda _: self.update())
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def chosen(self) -> int | None:
        session, (selection, feature, state) = self.session, self._chosen
        is_kept = selection is session.selection and state.has_features_of(session.state)
        return feature if is_kept else None

    def refresh(self) -> None:
        rows, count = (
            self._grid(self.area)[2],
            max((len(e.features) for e in self.lists), default=0),
        )
        self.scroller.setRange(0, max(0, count - rows))
        self.scroller.setPageStep(rows)
        self.update()

    def figure(self) -> Drawing | None:
        if not self.lists:
            return None
        size = QSize(640, PITCH * (1 + IN_A_FIGURE) * math.ceil(len(self.lists) / 5))
        caption = self.session.notated(describe_settings(self.session.scene.state))
        return Drawing(self.name, size, partial(self._draw, 0), (caption,))

    def absence(self) -> str:
        return "Fitting…" if self.session.busy else self.session.scene.fit.refusal

    def draw_figure(self, painter: QPainter, figure: Drawing) -> None:
        self._draw(self.scroller.value(), painter, self.area)

    def tip_at(self, place: QPointF) -> str:
        feature = self._feature_at(place)
        return "" if feature is None else describe_word(self.session.scene.state, feature)

    def choose(self, feature: int | None) -> None:
        session = self.session
        if session.is_current:
            with session.changed.batch():
                is_new = feature is not None and feature != self.chosen
                session.select(texts_with(session.state, feature or 0) if is_new else [])
                self._chosen = session.selection if is_new else None, feature or 0, session.state

    def step(self, down: int, across: int) -> None:
        lists = [each.features for each in self.lists if each.features]
        places = [
            (k, each.index(self.chosen)) for k, each in enumerate(lists) if self.chosen in each
        ]
        if lists:
            number, rank = places[0] if places else (-across, -down)
            features = lists[(number + across) % len(lists)]
            rank = min(max(rank + down, 0), len(features) - 1)
            first = self.scroller.value()
            self.scroller.setValue(min(rank, max(first, rank + 1 - self.scroller.pageStep())))
            if features[rank] != self.chosen:
                self.choose(features[rank])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.choose(self._feature_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _grid(self, area: QRectF) -> tuple[int, int, int]:
        """The lists side by side and one above another, and the words in each."""
        count, px = max(1, len(self.lists)), look.theme.px
        down = math.ceil(count / max(2, int(area.width() // px(LEAST_WIDTH))))
        return math.ceil(count / down), down, max(1, int(area.height() / down // px(PITCH)) - 1)

    def _cells(self, first: int, area: QRectF) -> Iterator[tuple[Strongest, int | None, QRectF]]:
        """Each list's title, whose rank is None, and then its words."""
        (across, down, rows), px = self._grid(area), look.theme.px
        width = (area.width() + px(GAP)) / across
        for number, each in enumerate(self.lists):
            left = area.left() + width * (number % across)
            top = area.top() + area.height() / down * (number // across)
            ranks = [None, *range(first, min(first + rows, len(each.features)))]
            for line, rank in enumerate(ranks):
                yield (
                    each,
                    rank,
                    QRectF(left, top + line * px(PITCH), width - px(GAP), px(PITCH) - 2),
                )

    def _feature_at(self, place: QPointF) -> int | None:
        for each, rank, cell in self._cells(self.scroller.value(), self.area):
            if rank is not None and cell.contains(place):
                return each.features[rank]
        return None

    def _draw(self, first: int, painter: QPainter, area: QRectF) -> None:
        theme, state = look.theme, self.session.scene.state
        longest = max((abs(each.weights[0]) for each in self.lists if each.weights), default=1)
        shown = (weight for each in self.lists for weight in each.weights[first : first + 30])
        number_width = (
            text_width(max((show_number(w, 2) for w in shown), key=len, default=""), 11) + 4
        )
        for each, rank, cell in self._cells(first, area):
            inner = cell.adjusted(4, 0, -2, 0)
            if rank is None:
                draw_text(painter, inner, f"For {class_name(state, each.label)}", bold=True)
                continue
            feature, weight = each.features[rank], each.weights[rank]
            bar = cell.adjusted(0, 0, -number_width, 0)
            bar.setWidth(bar.width() * abs(weight) / longest)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(theme.class_colour(each.label), 0.38))
            painter.drawRoundedRect(bar, 3, 3)
            draw_text(painter, inner, show_number(weight, 2), RIGHT, size=11)
            inner.setRight(inner.right() - number_width)
            draw_text(painter, inner, isolated(state.feature_names[feature]), size=13)
            if feature == self.chosen:
                draw_frame(painter, cell, theme.accent)


class WordsView(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.sentence = QLineEdit()
        self.sentence.setAccessibleName("Your sentence")
        self.sentence.setPlaceholderText("Type a sentence")
        self.sentence.setToolTip("Its score follows each key. Enter adds it to the table.")
        self.sentence.setMaxLength(LONGEST_TYPED)
        self.sentence.setClearButtonEnabled(True)
        self.sentence.textEdited.connect(self._type)
        self.sentence.returnPressed.connect(self._keep)
        self.text, self.strongest = TextCard(session), StrongestCard(session)
        self.total = label(wrap=True)
        self.total.setAlignment(Qt.AlignmentFlag.AlignTop)
        above = holder(column(self.sentence, self.text, self.total, spacing=4))
        below = holder(row(self.strongest, self.strongest.scroller, spacing=0))
        self._halves = column(above, below)
        for index in (0, 1):
            self._halves.setStretch(index, 1)
        self.setLayout(self._halves)
        self.setFocusProxy(self.sentence)
        session.pointed.connect(self._show_text)
        session.camera.fitted.connect(self._show_text)  # a file or a lesson brings a sentence

    def figures(self) -> list[Figure]:
        return [figure for card in (self.strongest, self.text) if (figure := card.figure())]

    def refresh(self) -> None:
        scene = self.session.scene
        is_alike = self.session.state.has_features_of(scene.state)
        model = scene.model.linear if scene.model and is_alike else None
        self.strongest.lists = strongest_words(scene.state, model) if model else []
        self.strongest.setEnabled(self.session.is_current)
        self.strongest.refresh()
        self._show_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > max(1.4 * self.height(), look.theme.px(LEAST_FOR_TWO))
        ways = QBoxLayout.Direction
        self._halves.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        is_narrow = is_wide or self.width() < look.theme.px(LEAST_FOR_TWO_LINES)
        lines = 3 if is_narrow or self.height() > look.theme.px(LEAST_FOR_LINES) else 2
        self.total.setFixedHeight(lines * self.total.fontMetrics().lineSpacing())
        self.text.setMinimumHeight(round(look.theme.px(ONE_ROW)))

    def _type(self, sentence: str) -> None:
        self.session.camera.type_sentence(sentence)
        self.session.select([])

    def _keep(self) -> None:
        session, state = self.session, self.session.state
        if sentence := self.sentence.text().strip():
            with reporting(self):
                points = state.points.joined(state.points.of_texts([sentence]))
                session.edit("Add a sentence", state.with_points(points))
                session.camera.type_sentence("")
                session.select([len(state.points)])

    def _show_text(self) -> None:
        if not self.isVisible():
            return
        session, scene = self.session, self.session.scene
        if self.sentence.text() != (typed := session.camera.viewpoint.sentence):
            self.sentence.setText(typed)
        shown = self._wanted_text() if session.is_current else None
        text = None if shown is None else weigh_text(scene, shown)
        remark = text.total if text else ""
        if text and isinstance(shown, int):
            own = class_name(scene.state, int(scene.state.points.labels[shown]))
            remark = f"Point {shown + 1}, class {own}: {remark}"
        elif not session.is_current:
            remark = "The words are from before the last change." if self.strongest.lists else ""
        elif not text and self.strongest.chosen is not None:
            remark = describe_word(scene.state, self.strongest.chosen)
        self.total.setText(session.notated(remark))
        self.text.display(text)

    def _wanted_text(self) -> int | str | None:
        """The one that is pointed at, selected, typed or visited, in that order."""
        session, scene = self.session, self.session.scene
        for rows in (session.highlight.rows, session.selection):
            if len(rows) == 1 and rows[0] < len(scene.state.points):
                return int(rows[0])
        if self.strongest.chosen is not None:
            return None
        if session.camera.viewpoint.sentence.strip():
            return session.camera.viewpoint.sentence
        return int(scene.state.training_rows[scene.event.point]) if scene.event else None

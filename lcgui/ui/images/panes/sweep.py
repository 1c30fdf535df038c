"""The λ sweep pane: a column of weight images for each λ, from noisy to smooth."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent

from lcgui.base.numbers import UNDEFINED, show_number
from lcgui.explain.images.wording import loss_name, method, percent
from lcgui.learn.images.classifier import around_grey
from lcgui.learn.images.diagnosis import FEWEST_TO_JUDGE, name_sweep
from lcgui.learn.images.learners import LEARNERS
from lcgui.state.images.scene import ImageScene
from lcgui.state.images.settings import SWEPT_LAMBDAS
from lcgui.state.images.split import PART_NAMES
from lcgui.state.images.training import Run
from lcgui.ui.images.drawing.views import Painted
from lcgui.ui.theme import look
from lcgui.ui.widgets.painting import (
    CENTRE,
    RIGHT,
    Drawing,
    announce,
    draw_frame,
    draw_pixels,
    draw_text,
    inset,
    line_of,
)
from lcgui.workspace.images.session import ImagesSession

LINE = 17
NAME_WIDTH = 124
LINES_BELOW = 5  # three numbers, the verdict and the remark


def _column_area(area: QRectF, index: int) -> QRectF:
    left = min(look.theme.px(NAME_WIDTH), area.width() / 4)
    width = (area.width() - left) / len(SWEPT_LAMBDAS)
    return QRectF(
        area.left() + left + index * width, area.top(), width, area.height() - look.theme.px(LINE)
    )


def _numbers(run: Run) -> tuple[str, str, str]:
    parts = run.last.parts
    unseen = parts.get(run.split.unseen_part or "")
    return (
        show_number(parts["train"].loss, 3),
        show_number(unseen.loss, 3) if unseen else UNDEFINED,
        percent((unseen or parts["train"]).accuracy),
    )


def _verdicts(runs: tuple[Run, ...]) -> list[str]:
    if len(runs) < len(SWEPT_LAMBDAS):
        return [""] * len(runs)
    ends = [run.last for run in runs]
    has_a_best = len(runs[0].split.parts.get("validation", ())) >= FEWEST_TO_JUDGE
    results = [end.parts["validation"] for end in ends] if has_a_best else []
    names = name_sweep([end.verdict for end in ends], results)
    return [
        name or ("" if run.converged else "not settled")
        for name, run in zip(names, runs, strict=True)
    ]


def _shown_classes(scene: ImageScene, fitting: int) -> range:
    """From the chosen one on."""
    count = len(scene.sweep[0].split.images.classes)
    fitting = max(1, min(count, fitting))
    first = min(scene.chosen_class or 0, count - fitting)
    return range(first, first + fitting)


def _remark(scene: ImageScene, shown: range) -> str:
    count = len(scene.sweep[0].split.images.classes)
    facts = [] if scene.sweep_is_current else ["Out of date: the settings have changed."]
    if len(shown) < count:
        facts.append(f"{len(shown)} of {count:,} classes: scroll for the others.")
    if (learner := scene.sweep[0].setup.learner) != scene.setup.learner:
        facts.append(f"These are runs of the {LEARNERS[learner].name}.")
    return " ".join(facts if len(facts) > 1 else [*facts, "Each λ has its own grey scale."])


def _draw_sweep(scene: ImageScene, painter: QPainter, area: QRectF) -> None:
    runs, theme, line = scene.sweep, look.theme, look.theme.px(LINE)
    first, top = _column_area(area, 0), area.top() + line
    room = max(1.0, area.height() - (1 + LINES_BELOW) * line)
    # As many classes as fit with images that are about as wide as their columns.
    labels = _shown_classes(scene, int(room / first.width() + 0.6))
    pitch = min(room / len(labels), first.width())
    below = top + len(labels) * pitch
    names = QRectF(area.left(), top, first.left() - area.left() - 4, line)
    for at, label in enumerate(labels):
        name = runs[0].split.images.classes[label]
        draw_text(painter, line_of(names, top + at * pitch, pitch), name, RIGHT, bold=True)
    unseen = PART_NAMES.get(runs[0].split.unseen_part or "")
    titles = "training loss", f"{unseen or 'validation'} loss", f"{unseen or 'training'} accuracy"
    for at, title in enumerate(titles):
        draw_text(painter, line_of(names, below + at * line, line), title, RIGHT, theme.muted, 11)
    found = {
        run.setup.lam: (run, verdict) for run, verdict in zip(runs, _verdicts(runs), strict=True)
    }
    for index, lam in enumerate(SWEPT_LAMBDAS):
        column = _column_area(area, index)
        draw_text(
            painter, line_of(column, area.top(), line), f"λ = {lam:g}", CENTRE, size=11, bold=True
        )
        if lam not in found:
            draw_text(painter, line_of(column, top, below - top), "not yet", CENTRE, theme.muted)
            continue
        run, verdict = found[lam]
        classifier = run.last.classifier
        for at, label in enumerate(labels):
            pixels = around_grey(classifier.weight_images[label], classifier.largest_weight)
            draw_pixels(painter, inset(line_of(column, top + at * pitch, pitch), 2), pixels)
        for at, text in enumerate((*_numbers(run), verdict)):
            place = line_of(column, below + at * line, line)
            draw_text(painter, place, text, CENTRE, size=11, bold=text == "best")
    footer = line_of(area, area.bottom() - line + 3, line)
    draw_text(painter, footer, _remark(scene, labels), CENTRE, theme.muted, 11)


def sweep_figure(scene: ImageScene) -> Drawing | None:
    if not scene.sweep:
        return None
    setup = scene.sweep[0].setup
    captions = (
        f"J = mean {loss_name(setup.loss)} + (λ/2)‖W‖². Mid-grey is a weight of 0.",
        f"{method(setup)} · T = {setup.passes or 'automatic'}",
    )
    size = QSize(
        NAME_WIDTH + 84 * len(SWEPT_LAMBDAS),
        84 * min(len(scene.classes), 12) + (1 + LINES_BELOW) * LINE,
    )
    return Drawing("Weight images by λ", size, partial(_draw_sweep, scene), captions)


class SweepColumns(Painted):
    name = (
        "Weight images by λ. Left and Right choose one, Enter uses it. Up and Down choose a class."
    )
    _cursor = 0

    def __init__(self, session: ImagesSession) -> None:
        super().__init__(session)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def hint(self, scene: ImageScene) -> str:
        return "The weight images for each λ appear here, once the training beside them has ended."

    def column_area(self, index: int) -> QRectF:
        return _column_area(self.area, index)

    def draw(self, painter: QPainter, figure: Drawing, scene: ImageScene) -> None:
        for index, lam in enumerate(SWEPT_LAMBDAS):
            if scene.setup.as_swept(lam) == scene.setup:
                painter.fillRect(self.column_area(index), QColor(look.theme.wash))
            if index == self._cursor and self.shows_focus():
                draw_frame(painter, self.column_area(index), look.theme.accent, 1.5)
        painter.setOpacity(1 if scene.sweep_is_current else 0.5)
        figure.draw(painter, self.area)

    def figure(self) -> Drawing | None:
        return sweep_figure(self.session.scene)

    def tip_at(self, place: QPointF) -> str:
        index = self._column_at(place)
        return "" if index is None else f"Train with λ = {SWEPT_LAMBDAS[index]:g}"

    def step(self, down: int, across: int) -> None:
        self._cursor = (self._cursor + across) % len(SWEPT_LAMBDAS)
        lam, sweep = SWEPT_LAMBDAS[self._cursor], self.session.scene.sweep
        numbers = [text for run in sweep if run.setup.lam == lam for text in _numbers(run)]
        announce(self, f"λ = {lam:g}: {', '.join(numbers)}")
        if down and sweep:
            chosen = (self.session.scene.chosen_class or 0) + down
            self.session.choose_class(min(max(chosen, 0), len(self.session.scene.classes) - 1))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.step_with_wheel(event)

    def confirm(self) -> None:
        if self.session.scene.sweep:
            self.session.adopt_lambda(SWEPT_LAMBDAS[self._cursor])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._column_at(event.position())
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            self._cursor = index
            self.session.adopt_lambda(SWEPT_LAMBDAS[index])

    def _column_at(self, place: QPointF) -> int | None:
        columns = range(len(SWEPT_LAMBDAS) if self.session.scene.sweep else 0)
        return next((index for index in columns if self.column_area(index).contains(place)), None)

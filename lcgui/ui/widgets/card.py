"""A view that is one drawing, on the screen and as a figure."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip

from lcgui.ui.figures import show_figure_menu
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import plain_tip
from lcgui.ui.widgets.painting import Drawing, draw_frame, draw_hint, inset
from lcgui.ui.widgets.view import View
from lcgui.workspace.session import Session

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
CONFIRM_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
NOTCH = 120  # of a mouse wheel, in eighths of a degree


class Card(View):
    """A card that paints itself, and offers its drawing as a figure."""

    name: str
    _has_keys = False
    _turned = 0

    def __init__(self, session: Session[Any]) -> None:
        super().__init__(session)
        self.setAccessibleName(self.name)
        if type(self).step is not Card.step:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def area(self) -> QRectF:
        return inset(QRectF(self.rect()), 8)

    def draw_figure(self, painter: QPainter, figure: Drawing) -> None:
        figure.draw(painter, self.area)

    def figure(self) -> Drawing | None:
        raise NotImplementedError

    def absence(self) -> str:
        """Stands in place of a figure that does not exist."""
        return ""

    def tip_at(self, place: QPointF) -> str:
        return ""

    def step(self, down: int, across: int) -> None:
        """An arrow key was pressed."""

    def step_with_wheel(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y()  # a trackpad sends many small turns
        notches = int(self._turned / NOTCH)
        self._turned -= NOTCH * notches
        self.step(-notches, 0)

    def shows_focus(self) -> bool:
        """A click leaves no ring behind."""
        return self.hasFocus() and self._has_keys

    def confirm(self) -> None:
        """Enter or Space was pressed."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            card = inset(QRectF(self.rect()), 0.5)
            painter.fillRect(card, QColor(look.theme.paper))
            draw_frame(
                painter, card, look.theme.accent if self.shows_focus() else look.theme.border, 1
            )
            if (figure := self.figure()) is None:
                draw_hint(painter, self.area, self.absence())
            else:
                self.draw_figure(painter, figure)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._has_keys = event.reason() != Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._has_keys = True
        if event.key() in ARROWS:
            self.step(*ARROWS[event.key()])
        elif event.key() in CONFIRM_KEYS:
            self.confirm()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (figure := self.figure()) is not None:
            show_figure_menu(self, figure, event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().event(event)

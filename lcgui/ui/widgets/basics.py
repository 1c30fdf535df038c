"""Small constructors, so that panels read as a list of what is on them."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from lcgui.ui.theme import icon, look

STRETCH = None
TURNING = "turning"
Widget = TypeVar("Widget", bound=QWidget)
Index = QModelIndex | QPersistentModelIndex  # what Qt hands to a table model


def plain_tip(text: str) -> str:
    """A tooltip that wraps and shows `text` literally, whatever markup it holds."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def plain_caption(text: str) -> str:
    """For buttons and menus, which would turn & into a shortcut."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    """Pick a variant from resources/style.qss."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def allow(widget: QWidget, tip: str, refusal: str) -> None:
    """Enable the widget, or disable it and put the reason first in its tooltip."""
    widget.setEnabled(not refusal)
    widget.setToolTip(plain_tip(f"{refusal}\n{tip}".strip()))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


def elastic(widget: Widget) -> Widget:
    """It takes the width that is left over, and never asks for more."""
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
    policy.setHorizontalStretch(1)
    widget.setSizePolicy(policy)
    return widget


class YieldingLabel(QLabel):
    """Takes the room that is left and ends in an ellipsis, so no name can widen the window.

    Its last facts, which " · " separates, give way first. A hint gives way altogether.
    """

    def __init__(self, role: str = "", is_hint: bool = False) -> None:
        super().__init__()
        self._is_hint = is_hint
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text, sizes = self.text(), self.fontMetrics()
        room = self.rect().adjusted(look.theme.px(1), 0, 0, 0)  # a J reaches left of its place
        while text and sizes.horizontalAdvance(text) >= room.width():
            if not (self._is_hint or " · " in text):
                break
            text = text.rpartition(" · ")[0]
        shown = sizes.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), shown)


def finish_typing() -> None:
    """Buttons take no focus from a click, but what was typed before it must still count."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()


def on_click(widget: QAbstractButton, action: Callable[[], object]) -> None:
    """Connect the action, but for a click during which the button changed or went away.

    The typing that the press ends can cause that, and so can a fit that ends.
    """
    when_pressed: object = None

    def offer() -> object:
        return widget.text(), widget.isVisible(), widget.isEnabled()

    def press() -> None:
        nonlocal when_pressed
        when_pressed = offer()
        finish_typing()

    def click() -> None:
        if offer() == when_pressed:
            action()
        elif widget.isCheckable():
            widget.toggle()  # Qt has already changed the tick

    widget.pressed.connect(press)
    widget.clicked.connect(click)


def button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setProperty("role", role)
    result.setToolTip(plain_tip(tip))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    on_click(result, action)
    return result


def check_box(text: str, action: Callable[[bool], object], tip: str = "") -> QCheckBox:
    """`action` hears the user's clicks, and not `setChecked`."""
    result = QCheckBox(text)
    result.setToolTip(plain_tip(tip))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    on_click(result, lambda: action(result.isChecked()))
    return result


class IconButton(QToolButton):
    """A flat button whose icon follows the theme. `name` is also its accessible name."""

    def __init__(
        self,
        icon_name: str,
        name: str,
        action: Callable[[], object] | None = None,
        tip: str = "",
        with_text: bool = False,
    ) -> None:
        super().__init__()
        self.rename(name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if with_text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        on_click(self, action or (lambda: None))
        self.show_icon(icon_name)
        look.changed.connect(self._restyle)

    def show_icon(self, icon_name: str) -> None:
        self._icon_name = icon_name
        self._restyle()

    def rename(self, name: str, tip: str = "") -> None:
        self.setText(name)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip or name))

    def _restyle(self) -> None:
        self.setIcon(icon(self._icon_name))
        self.setIconSize(QSize(look.theme.px(16), look.theme.px(16)))


class MenuButton(QToolButton):
    """A flat button with an arrow. `fill` makes its menu anew each time that it opens."""

    def __init__(self, name: str, fill: Callable[[QMenu], object], tip: str = "") -> None:
        super().__init__()
        self.setText(name)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.setProperty("role", "menu")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.pressed.connect(finish_typing)
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        # Or it would look as if the pointer were still on it.
        menu.aboutToHide.connect(lambda: self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        self.setMenu(menu)


def row(*items: QWidget | QLayout | None, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def turning(box: QBoxLayout) -> QBoxLayout:
    """A column of controls that becomes a row in a presentation."""
    box.setObjectName(TURNING)
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled(
    box: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int
) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box

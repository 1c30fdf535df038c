"""The side panel with its folded sections, and the status line."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLayout,
    QProgressBar,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from lcgui.base.maths.writers import rich
from lcgui.explain.points.working.steps import NEW, OLD, class_colour
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import (
    TURNING,
    IconButton,
    YieldingLabel,
    button,
    column,
    elastic,
    holder,
    label,
    plain_tip,
    row,
    set_role,
    turning,
)
from lcgui.ui.widgets.command_widgets import plain_text
from lcgui.ui.widgets.fields import ONE_LINE, ParameterControl
from lcgui.workspace.session import Session

SIDE_WIDTH, FLAT_HEIGHT = 304, 28
UNLIMITED = 2**24 - 1
LEAST_STATUS_HEIGHT = 40  # two lines


class Section(QWidget):
    """A heading that folds its content away. Starts folded."""

    def __init__(self, session: Session[Any], title: str, content: QLayout) -> None:
        super().__init__()
        self._session, self._title = session, title
        self.body = holder(content)
        self.body.hide()
        self.header = IconButton("next", title, with_text=True)
        self.header.setProperty("role", "section")
        self.header.setToolTip("")
        self.header.setCheckable(True)
        self.header.toggled.connect(self._unfold)
        session.layout_changed.connect(self._follow_layout)
        self.remark = elastic(YieldingLabel("muted"))  # what is set inside, for when it is folded
        heading = row(self.header, self.remark, spacing=0)
        self.setLayout(column(heading, self.body, spacing=4))
        self._follow_layout()

    def _follow_layout(self) -> None:
        self.header.setChecked(self._title in self._session.unfolded)

    def _unfold(self, unfolded: bool) -> None:
        self.header.show_icon("open" if unfolded else "next")
        self.body.setVisible(unfolded)
        if unfolded != (self._title in self._session.unfolded):
            self._session.unfold(self._session.unfolded ^ {self._title})
        if unfolded and self.isVisible():
            QTimer.singleShot(30, self, self._scroll_into_view)  # once the panel has grown

    def _scroll_into_view(self) -> None:
        panel = self.parentWidget()
        while panel is not None and not isinstance(panel, QScrollArea):
            panel = panel.parentWidget()
        if panel is not None:
            panel.ensureWidgetVisible(self, 0, 4)


class SidePanel(QWidget):
    """The controls on the right, at one width. Those under `pinned` scroll."""

    def __init__(self, pinned: QWidget, content: QLayout) -> None:
        super().__init__()
        self._content = elastic(QWidget())
        pinned.setContentsMargins(8, 0, 8, 0)
        self.scroller = QScrollArea()
        self.scroller.setWidget(self._content)
        self.scroller.setWidgetResizable(True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = turning(column(pinned, self.scroller, spacing=4))
        layout.setAlignment(pinned, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self._content.setLayout(content)  # last, since each new ancestor restyles all in it
        look.changed.connect(self._restyle)
        self._restyle()

    def lay_flat(self, is_flat: bool) -> None:
        """As one row under the picture."""
        direction = QBoxLayout.Direction
        self.setProperty(ONE_LINE, is_flat)
        boxes = self.findChildren(QBoxLayout, TURNING)
        for section in self.findChildren(Section):
            boxes += section.findChildren(QVBoxLayout)
        for box in boxes:
            box.setDirection(direction.LeftToRight if is_flat else direction.TopToBottom)
        for control in self.findChildren(ParameterControl):
            control.lay_flat(is_flat)
        self._restyle()

    def _restyle(self) -> None:
        is_flat = self.property(ONE_LINE)
        above = 0 if is_flat else 4
        self._content.setContentsMargins(8, above, 8, above)
        if is_flat:
            self.setMinimumWidth(0)
            self.setMaximumSize(UNLIMITED, look.theme.px(FLAT_HEIGHT))
        else:
            self.setMaximumHeight(UNLIMITED)
            self.setFixedWidth(look.theme.px(SIDE_WIDTH))


class _Slot(QWidget):
    """Holds a label outside any layout, where each new text would lay the window out again."""

    def __init__(self, child: QWidget) -> None:
        super().__init__()
        self._child = child
        child.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._child.resize(event.size())


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Progress")
        self.setTextVisible(False)
        self.setFixedWidth(look.theme.px(140))

    def set_share(self, share: float | None) -> None:
        """None means that the end is not known."""
        # Qt would paint the whole window at once, with views that have yet to follow the edit.
        self.setUpdatesEnabled(False)
        self.setRange(0, 0 if share is None else 1000)
        self.setValue(round(1000 * (share or 0)))
        self.setUpdatesEnabled(True)


def term_colours() -> dict[str, str]:
    """Those of a step's arrows."""
    theme = look.theme
    named = {class_colour(label): theme.class_ink(label) for label in range(len(theme.classes))}
    return named | {OLD: theme.muted, NEW: theme.weights}


class StatusLine(QFrame):
    """The session's sentence, with its fix or with progress and Cancel."""

    def __init__(self, session: Session[Any]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._command = session, ""
        self._shown: object = None
        self.sentence = label(wrap=True)
        self.sentence.setAccessibleName("Status")
        self.progress = ProgressBar()
        self.button = button("", lambda: session.commands.run(self._command))
        line = row(elastic(_Slot(self.sentence)), self.progress, self.button, spacing=10)
        line.setContentsMargins(10, 0, 6, 0)
        self.setLayout(line)
        session.changed.connect(self._refresh)
        session.progressed.connect(self._refresh)
        look.changed.connect(self._restyle)
        look.changed.connect(self._refresh)
        self._restyle()
        self.button.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self._restyle)  # its layout would miss a resize made here

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        status = text, self._command, progress, error, term = self._session.status()
        command = self._session.commands.get(self._command)
        caption = plain_text(command) if command else ""
        if (now := (status, caption, self._session.in_gesture, look.theme)) == self._shown:
            return
        self._shown = now
        if progress is not None:
            self.progress.set_share(progress.share)
        self.progress.setVisible(progress is not None)
        self.sentence.setTextFormat(Qt.TextFormat.RichText if term else Qt.TextFormat.PlainText)
        self.sentence.setText(rich(term, term_colours()) if term else text)
        self.sentence.setToolTip(plain_tip(text))
        self.sentence.setAccessibleDescription(text)
        set_role(self.sentence, "error" if error else "")
        self.button.setText(caption)
        self.button.setVisible(command is not None)
        self._make_room()

    def _restyle(self) -> None:
        self.setFixedHeight(look.theme.px(LEAST_STATUS_HEIGHT))
        self._make_room()

    def _make_room(self) -> None:
        """It grows for a long sentence and then stays, so that the picture keeps still."""
        if self.isVisible() and not self._session.in_gesture:
            beside = [each for each in (self.progress, self.button) if each.isVisible()]
            room = self.contentsRect().width() - look.theme.px(16)
            room -= sum(each.sizeHint().width() + look.theme.px(10) for each in beside)
            needed = self.sentence.heightForWidth(room) + 2 * self.frameWidth() + 2
            if needed > self.height():
                self.setFixedHeight(min(needed, self.window().height() // 4))

"""Presentation mode, and which controls each tab shows in it and in a lesson."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMainWindow, QTabWidget, QWidget

from lcgui.ui.theme import PRESENTATION_SCALE, look
from lcgui.ui.widgets.basics import column, holder, label, row
from lcgui.ui.widgets.command_widgets import command_icon
from lcgui.ui.widgets.panels import StatusLine
from lcgui.ui.widgets.tab import Tab
from lcgui.ui.window.pen import Pen
from lcgui.workspace.commands import Command
from lcgui.workspace.revealing import conceal
from lcgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from lcgui.ui.images.tab import ImagesTab
    from lcgui.ui.lessons.panel import LessonPanel
    from lcgui.ui.window.shown_controls import ShownControls

IN_USE = frozenset({"main controls", "equation", "timeline", "sentence"})
ICONS = {
    "pen": "edit",
    "pointer": "probe",
    "conceal": "hidden",
    "all_controls": "controls",
    "end_presentation": "close",
}


class Moment(NamedTuple):
    """What a press of the clicker can change, and the state in which it did."""

    state: object
    concealed: bool
    time: Any


class Presenter:
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        tabs: QTabWidget,
        visible_tab: Callable[[], Tab],
    ) -> None:
        self._window, self._workspace, self._tabs = window, workspace, tabs
        self._visible_tab = visible_tab
        self._lessons: LessonPanel | None = None
        self._beside = row(tabs, spacing=0)  # the lessons join it
        self._whole = column(self._beside, spacing=0)
        self._whole.setStretch(0, 1)
        window.setCentralWidget(holder(self._whole))
        self.is_on = self.all_controls = False
        self.caption: Caption | None = None
        self._was_full_screen = False
        self._shown: dict[Tab, ShownControls] = {}
        self._followed: object = None
        self._clicks: list[tuple[Moment, Moment]] = []  # before and after, so that back undoes them
        self.blank = QWidget(window)
        self.blank.setProperty("role", "blank")
        self.blank.setAccessibleName("Blank screen")
        self.blank.setCursor(Qt.CursorShape.BlankCursor)
        self.blank.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.blank.hide()
        self.pen = pen = Pen(tabs)
        self._drawn_on: object = None

        def is_on() -> bool:
            return self.is_on

        workspace.commands.add(
            Command("view.present", "P&resent", self.toggle, "F5", checked=is_on),
            Command("view.end_presentation", "End the presentation", self.toggle, "Esc", is_on),
            Command("view.forwards", "Present: go on", partial(self.click, True), "PgDown", is_on),
            Command("view.back", "Present: go back", partial(self.click, False), "PgUp", is_on),
            Command("view.blank", "Present: blank the screen", self._toggle_blank, "B", is_on),
            Command(
                "view.pen",
                "Present: pen",
                self._toggle_pen,
                "D",
                is_on,
                "Draw with a pen",
                lambda: pen.is_on,
            ),
            Command(
                "view.pointer",
                "Present: large pointer",
                lambda: pen.show_pointer(not pen.has_pointer),
                "O",
                is_on,
                "A large pointer",
            ),
            Command(
                "view.all_controls",
                "&All controls",
                self._toggle_controls,
                "A",
                lambda: self.is_on or workspace.suspended,
                "Show every control, and not only those in use",
                lambda: self.all_controls,
            ),
        )
        workspace.changed.connect(self.follow)

    def add_lessons(self, panel: "LessonPanel") -> None:
        self._lessons = panel
        self._beside.insertWidget(0, panel)
        panel.hide()
        panel.player.changed.connect(self.follow)

    def toggle(self) -> None:
        window, lessons, full = self._window, self._lessons, Qt.WindowState.WindowFullScreen
        self.is_on, self.all_controls = not self.is_on, False
        self.blank.hide()
        self.pen.show_pointer(False)
        self._clicks.clear()
        if self.is_on:
            self._was_full_screen = window.isFullScreen()
            if lessons is not None and lessons.player.lesson is None:
                lessons.hide()
        look.choose(presenting=self.is_on, screen=window.screen().size())
        is_full = self.is_on or self._was_full_screen
        window.setWindowState(
            window.windowState() | full if is_full else window.windowState() & ~full
        )
        self._show_controls()

    def click(self, forwards: bool) -> None:
        """A clicker steps through the lesson, or else through the timeline."""
        lessons = self._lessons
        if self.blank.isVisible():
            self.blank.hide()
        elif lessons is not None and lessons.player.lesson is not None:
            lessons.click(forwards)
        elif not forwards and self._clicks and self._clicks[-1][1] == self._moment():
            self._return_to(self._clicks.pop()[0])
        else:
            before = self._moment()
            self._step(forwards)
            if forwards and self._moment() != before:
                self._clicks.append((before, self._moment()))

    def _step(self, forwards: bool) -> None:
        workspace = self._workspace
        if workspace.session.disclosure.concealed:
            conceal(workspace, not forwards)
        elif workspace.tab == "images":
            slider = cast("ImagesTab", self._visible_tab()).scrubber.slider
            # As on the other timeline, forwards from the result starts again.
            slider.setValue(
                (slider.value() + 1) % (slider.maximum() + 1) if forwards else slider.value() - 1
            )
        elif workspace.points.state.learner.has_timeline:
            workspace.commands.run("points.next" if forwards else "points.previous")
        else:
            workspace.points.say("This method has no steps. Choose another one to see steps.")

    def _moment(self) -> Moment:
        workspace, session = self._workspace, self._workspace.session
        is_points = workspace.tab == "points"
        time = workspace.points.cursor if is_points else workspace.images.full_scene.chosen_pass
        return Moment(session.state, session.disclosure.concealed, time)

    def _return_to(self, moment: Moment) -> None:
        conceal(self._workspace, moment.concealed)
        if self._workspace.tab == "points":
            self._workspace.points.seek(moment.time)
        else:
            self._workspace.images.choose(chosen_pass=moment.time)

    def _toggle_pen(self) -> None:
        self.pen.take(not self.pen.is_on)
        self._workspace.changed.emit()

    def _toggle_blank(self) -> None:
        self.pen.show_pointer(False)
        self.blank.setGeometry(self._window.rect())
        self.blank.setVisible(self.blank.isHidden())
        self.blank.raise_()

    def follow(self) -> None:
        session, lessons = self._workspace.session, self._lessons
        player = lessons.player if lessons else None
        in_lesson = player is not None and player.lesson is not None
        self.all_controls &= self.is_on or in_lesson
        names = session.disclosure.controls
        names = None if self.all_controls else IN_USE if names is None and self.is_on else names
        if self.caption is not None and lessons is not None:
            self.caption.place.setText(lessons.count.text() if in_lesson else "")
        # The Images tab's sentence also tells of training, which a step has to wait for.
        speaks = names is None or "sentence" in names or session.message or session.name == "images"
        step = id(player and player.attempts)
        if (slide := (session, step, self.is_on, self.all_controls)) != self._drawn_on:
            self._drawn_on = slide
            self.pen.clear()
        if self.caption is not None:
            self.caption.buttons["pen"].setChecked(self.pen.is_on)
        layout = (session.unfolded, session.pane, bool(speaks))
        now = (session, names, self.is_on, in_lesson, step, layout)
        if now == self._followed:
            return
        self._followed = now
        self._frame(lessons, in_lesson, bool(speaks))
        if names is not None or self._shown or self.is_on:
            from lcgui.ui.window.shown_controls import ShownControls  # not needed at the start

            tab = self._visible_tab()
            if tab not in self._shown:
                self._shown[tab] = ShownControls(tab)
                session.layout_changed.connect(self.follow)
            self._shown[tab].show_only(names, in_lesson)
            _space_out(self._window)
            tab.status.setVisible(bool(speaks) and not self.is_on)

    def _frame(self, lessons: "LessonPanel | None", in_lesson: bool, speaks: bool) -> None:
        """What surrounds the tab."""
        bare, direction = self.is_on and not self.all_controls, QBoxLayout.Direction
        for bar in (self._window.menuBar(), self._tabs.tabBar(), self._tabs.cornerWidget()):
            bar.setVisible(not bare)
        is_banner = self.is_on and in_lesson
        self._beside.setDirection(direction.TopToBottom if is_banner else direction.LeftToRight)
        if lessons is not None:
            lessons.set_banner(is_banner)
        if self.is_on and self.caption is None:
            self.caption = Caption(self._workspace)
            self._whole.addWidget(self.caption)
            self._workspace.scheduler.call_soon(self.follow)
        if self.caption is not None:
            self.caption.show_sentence(self._workspace.tab if speaks else None)
            self.caption.setVisible(self.is_on)

    def _toggle_controls(self) -> None:
        self.all_controls = not self.all_controls
        self._show_controls()

    def _show_controls(self) -> None:
        """If its own control went, the focus could fall on a field, which takes every letter."""
        tab, focus = self._visible_tab(), self._window.focusWidget()
        is_answering = bool(focus and self._lessons and self._lessons.isAncestorOf(focus))
        if self.is_on and not (self.all_controls or is_answering):
            tab.setFocus()
        self._workspace.changed.emit()


def _space_out(window: QWidget) -> None:
    """The gaps of layouts grow with a large screen, as the type does."""
    growth = max(1.0, look.theme.scale / PRESENTATION_SCALE)
    for layout in window.findChildren(QBoxLayout):
        if growth != (layout.property("growth") or 1):
            if layout.property("growth") is None:
                layout.setProperty("own spacing", layout.spacing())
                layout.setProperty("own margins", layout.contentsMargins())
            layout.setProperty("growth", growth)
            layout.setSpacing(round(layout.property("own spacing") * growth))
            layout.setContentsMargins(layout.property("own margins") * growth)


class Caption(QWidget):
    """The status sentence across the foot of the screen, and the way out."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.lines = {each.name: StatusLine(each) for each in (workspace.points, workspace.images)}
        self.place = label(role="muted")
        self.buttons = {
            k: command_icon(workspace.commands, f"view.{k}", v) for k, v in ICONS.items()
        }
        self.buttons["pen"].setCheckable(True)
        layout = row(
            holder(row(*self.lines.values())),
            self.place,
            holder(row(*self.buttons.values(), spacing=0)),
            margin=6,
        )
        layout.setContentsMargins(6, 0, 6, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_sentence(self, tab: str | None) -> None:
        """A step that leaves the sentence out gives its room to the picture."""
        for name, line in self.lines.items():
            line.setVisible(name == tab)

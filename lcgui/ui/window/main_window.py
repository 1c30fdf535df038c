"""The window: two tabs, and a lesson panel when one is asked for."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget

from lcgui.ui import preferences
from lcgui.ui.dialogs import ask_text, show_error
from lcgui.ui.figures import Figure
from lcgui.ui.lessons.commands import add_lesson_commands
from lcgui.ui.points.tab import PointsTab
from lcgui.ui.scheduler import QtScheduler
from lcgui.ui.widgets.basics import IconButton, column, holder, plain_caption, plain_tip, row
from lcgui.ui.widgets.command_widgets import command_icon
from lcgui.ui.widgets.tab import Tab
from lcgui.ui.window.commands import add_window_commands
from lcgui.ui.window.documents import Documents
from lcgui.ui.window.menus import Menus, focus_needs
from lcgui.ui.window.opening import Opener
from lcgui.ui.window.presenting import Presenter
from lcgui.workspace.commands import Command
from lcgui.workspace.revealing import add_revealing_commands
from lcgui.workspace.workspace import TABS, Workspace

# These load on first use, so that the first picture does not wait for them.
if TYPE_CHECKING:
    from lcgui.ui.images.tab import ImagesTab
    from lcgui.ui.lessons.panel import LessonPanel

FIRST_SIZE, LEAST_SIZE = (1280, 720), (860, 480)
_others: list["MainWindow"] = []  # nothing else holds on to a window opened for recovered work


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(QtScheduler(self))
        commands = workspace.commands
        self._images: ImagesTab | None = None
        self._lessons: LessonPanel | None = None
        self._note = ""
        self.points = PointsTab(workspace.points)
        self._images_page = column()
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Points or images")
        self.documents = Documents(self, workspace)
        self.opener = Opener(self, workspace, self.documents, lambda p: self.lessons.open_file(p))
        add_window_commands(self, commands, self.figures)
        add_revealing_commands(workspace)
        add_lesson_commands(self, workspace, lambda: self.lessons)
        commands.add(
            Command("edit.note", "&Note…", self._edit_note, when=lambda: not workspace.suspended),
        )
        self._note_button = IconButton("note", "Note", self._edit_note, with_text=True)
        self._note_button.hide()
        toggle, tip = partial(commands.run, "lessons.toggle"), "Learn the subject step by step."
        lessons = IconButton("book", "Lessons", toggle, tip, with_text=True)
        self.setMinimumSize(*LEAST_SIZE)  # fixed, so that opening a panel never widens the window
        self.setAcceptDrops(True)
        self.presenter = Presenter(self, workspace, self.tabs, self.tab)
        self.tabs.addTab(self.points, "Points")  # late: each new ancestor restyles all in it
        self.tabs.addTab(holder(self._images_page), "Images")
        self.present = command_icon(commands, "view.present", "present", with_text=True)
        corner = row(self._note_button, lessons, self.present, spacing=2, margin=1)
        self.tabs.setCornerWidget(holder(corner))
        self.menus = Menus(self.menuBar(), workspace, self.figures, self.opener.open_path)
        self.addActions(self.menus.with_keys())  # so that they work while the menus are hidden
        self.points.canvas.menu_wanted.connect(self.menus.selection.popup)
        commands.refused.connect(partial(show_error, self))
        workspace.changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._tab_changed)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self._restore_layout()
        workspace.changed.emit()
        self.points.setFocus()

    @property
    def images(self) -> "ImagesTab":
        if self._images is None:
            from lcgui.ui.images.tab import ImagesTab

            self._images = ImagesTab(self.workspace.images)
            self._images_page.addWidget(self._images)
            preferences.restore_layout(self._images, reopen=False)
        return self._images

    @property
    def lessons(self) -> "LessonPanel":
        if self._lessons is None:
            from lcgui.ui.lessons.panel import LessonPanel

            self._lessons = LessonPanel(self.workspace)
            self._lessons.step.picture_wanted.connect(self._focus_the_picture)
            self.points.canvas.installEventFilter(self._lessons.step.answer_keys)
            self.presenter.add_lessons(self._lessons)
        return self._lessons

    def begin(self, path: Path | None) -> None:
        """Once the window is on screen."""
        if path is not None:
            self.opener.open_path(path)
        self.documents.offer_recovery(lambda: self.open_another().documents)

    def tab(self) -> Tab:
        return self.points if self.workspace.tab == "points" else self.images

    def figures(self) -> list[Figure]:
        return self.tab().figures()

    def inputs(self) -> Iterable[Path | str]:
        return self.workspace.session.inputs()

    def open_another(self) -> "MainWindow":
        _others.append(MainWindow())
        _others[-1].show()
        _others[-1].move(self.x() + 40 * len(_others), self.y() + 40 * len(_others))
        return _others[-1]

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(focus_needs(event))
            return True
        return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Qt asks when it hides the focus, and can fail to move it while the manual is open."""
        has_moved = super().focusNextPrevChild(forwards)
        focus = QApplication.focusWidget()
        if focus is not None and focus.window() is self and not focus.isVisible():
            focus.clearFocus()
        return has_moved

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the source
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, since the program that it came from is frozen until this returns.
        QTimer.singleShot(0, self, partial(self.opener.take_drop, files, data.text()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_discard():
            event.ignore()
            return
        self.workspace.resume()
        self.workspace.commands.run("view.end_presentation")
        preferences.preferences().setValue("geometry", self.saveGeometry())
        for tab in filter(None, (self.points, self._images)):
            preferences.remember_layout(tab)
        self.shut_down()

    def shut_down(self) -> None:
        self.documents.recovery.close()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.workspace.scheduler.shut_down()

    def _edit_note(self) -> None:
        note = ask_text(self, "Note", "Saved with the experiment:", self.workspace.note, lines=True)
        if note is not None:
            self.workspace.set_note(note)

    def _tab_changed(self, index: int) -> None:
        self.workspace.show_tab(TABS[index])
        if TABS[index] == "images":
            self.images.show()
        elif not self.tabs.tabBar().hasFocus():
            self.points.setFocus()

    def _focus_the_picture(self) -> None:
        """A class would take the gallery's focus ring for a chosen image."""
        is_plain = self.workspace.tab == "points" or self.presenter.is_on
        (self.tab() if is_plain else self.images.gallery).setFocus()

    def _follow_focus(self) -> None:
        self.menus.follow_focus()
        # Qt returns focus to the widget that last had it, even one now hidden, and so stale.
        focus = QApplication.focusWidget()
        if focus is not None and focus.window() is self and not focus.isVisibleTo(self):
            self.focusNextChild()

    def _refresh(self) -> None:
        self.tabs.setCurrentIndex(TABS.index(self.workspace.tab))
        note = "" if self.workspace.suspended else self.workspace.note
        if note != self._note:
            self._note, words = note, " ".join(note.split())
            first_line = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, 380)
            self._note_button.setText(plain_caption(first_line))
            self._note_button.setToolTip(plain_tip(note[:2000]))
            self._note_button.setVisible(bool(first_line))

    def _restore_layout(self) -> None:
        geometry = preferences.preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(*FIRST_SIZE).boundedTo(self.screen().availableSize() * 0.94))
        preferences.restore_layout(self.points, reopen=True)
        preferences.keep_notation(self.workspace.points)

"""The window in which a lesson is edited: its steps, one step's words, and their preview."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QImage, QKeySequence
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from lcgui.base.errors import InputError
from lcgui.base.steps import Steps
from lcgui.formats.saved.lesson_file import Lesson, Step
from lcgui.ui.dialogs import ask, ask_save_path, reporting
from lcgui.ui.lessons.hidden_window import HiddenWindow
from lcgui.ui.lessons.panel import LessonPanel
from lcgui.ui.lessons.step_form import Preview, StepForm, framed
from lcgui.ui.preferences import preferences
from lcgui.ui.widgets.basics import STRETCH, MenuButton, button, column, label, row, set_role
from lcgui.workspace.jobs import Job
from lcgui.workspace.lessons.controls import offered_controls
from lcgui.workspace.lessons.editing import Editing, offered_questions
from lcgui.workspace.lessons.player import facts_of
from lcgui.workspace.workspace import Workspace

KINDS = {".toml": "lcgui lesson"}
THUMBNAIL, LIST_WIDTH = QSize(88, 60), 240


class LessonEditor(QWidget):
    def __init__(self, panel: LessonPanel, workspace: Workspace, path: Path) -> None:
        self.editing = editing = Editing(workspace, path)  # a damaged file opens no window
        super().__init__(panel.window(), Qt.WindowType.Window)
        self._panel, self._workspace = panel, workspace
        self._previews: dict[int, Preview] = {}  # by the hash of a step's scene
        self._hidden = HiddenWindow(workspace.points.options.notation)
        workspace.scheduler.inner.add(self._hidden.workspace.scheduler)
        panel.window().installEventFilter(self)
        self._drawing = Job(workspace.scheduler)
        self.form = StepForm(editing, self.act)
        self.title = QLineEdit()
        self.title.setAccessibleName("Title of the lesson")
        self.title.editingFinished.connect(partial(self.act, self._rename))
        self.steps = steps = QListWidget()
        steps.setAccessibleName("Steps")
        steps.setIconSize(THUMBNAIL)
        steps.setFixedWidth(LIST_WIDTH)
        steps.setWordWrap(True)
        steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        steps.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        steps.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        steps.currentRowChanged.connect(self._select)
        steps.activated.connect(lambda: self.act(self.show_step))
        steps.model().rowsMoved.connect(self._dropped)
        for caption, keys, effect in (
            ("Show in the main window", "", self.show_step),
            ("Capture again", "", editing.capture_again),
            ("Move up", "Ctrl+Up", lambda: editing.move(editing.place - 1)),
            ("Move down", "Ctrl+Down", lambda: editing.move(editing.place + 1)),
            ("Duplicate", "Ctrl+D", editing.duplicate),
            ("Delete", "Del; Backspace", editing.delete),  # a Mac's laptop has no Del
        ):
            action = steps.addAction(caption, partial(self.act, effect))
            action.setShortcuts(QKeySequence.listFromString(keys))
        self.undo, self.redo = (
            self._button(name, effect)
            for name, effect in (("Undo", editing.undo), ("Redo", editing.redo))
        )
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.redo.setShortcut(QKeySequence.StandardKey.Redo)
        add = self._button("Add the scene", self.add_scene, "Add what the main window shows now.")
        self.step_menu = MenuButton("This step", lambda menu: menu.addActions(steps.actions()))
        self.handout = self._button("Handout…", self._print)
        self.present = self._button("Present", self._present)
        self.status = label(wrap=True)
        save = self._button("Save as…", self._save_as)
        top = row(label("Lesson"), self.title, self.undo, self.redo, self.handout, self.present)
        middle = row(column(steps, row(add, STRETCH, self.step_menu)), self.form, spacing=12)
        done = self._button(
            "Done", self.close, "Back to the main window, to set the next scene.", "primary"
        )
        bottom = row(self.status, save, done)
        middle.setStretch(1, 1)
        bottom.setStretch(0, 1)
        self.setLayout(column(top, middle, bottom, spacing=10, margin=12))
        self.resize(QSize(980, 600).boundedTo(self.screen().availableSize() * 0.96))
        editing.changed.connect(self._refresh)
        self._refresh()

    def act(self, effect: Callable[[], object]) -> None:
        """What has been typed counts first."""
        with reporting(self):
            self.form.commit()
            effect()

    def add_scene(self) -> None:
        self.editing.add_scene()
        self.form.fields["title"].setFocus()

    def show_step(self) -> None:
        self._panel.show()
        self._panel.player.start(self.editing.lesson, self.editing.place)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.act(self._rename)
        if self.editing.complaint:
            answer = ask(self, self.editing.complaint, "Save as…", "Don’t save")
            if answer == "Save as…":
                self._save_as()
            if self.editing.complaint and answer != "Don’t save":
                event.ignore()
                return
        event.accept()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The main window closes only once this one has."""
        if event.type() == QEvent.Type.Close and self.isVisible() and not self.close():
            event.ignore()
            return True
        return False

    def discard(self) -> None:
        self._drawing.cancel()
        self._hidden.close()
        self.deleteLater()

    def _button(
        self, name: str, effect: Callable[[], object], tip: str = "", role: str = ""
    ) -> QPushButton:
        return button(name, partial(self.act, effect), tip, role)

    def _rename(self) -> None:
        editing, title = self.editing, self.title.text().strip()
        if title and title != editing.lesson.title:
            editing.edit("Rename the lesson", editing.draft.with_head("title", title))

    def _select(self, place: int) -> None:
        def select() -> None:
            self.editing.place = place
            self._refresh()

        if place >= 0:
            self.act(select)

    def _dropped(self, _: object, start: int, end: int, parent: object, before: int) -> None:
        to = before - 1 if before > start else before
        QTimer.singleShot(0, self, partial(self.act, partial(self.editing.move, to)))

    def _print(self) -> None:
        from lcgui.ui.lessons.print_dialog import PrintDialog  # it loads the plotting library

        PrintDialog(self, self._workspace, self.editing.lesson).open()

    def _present(self) -> None:
        self._select(0)
        self.show_step()
        if self.isHidden() and not self._workspace.commands["view.end_presentation"].when():
            self._workspace.commands.run("view.present")

    def _save_as(self) -> None:
        if path := ask_save_path(self, "Save the lesson", self.editing.path.stem, KINDS):
            self.editing.save_as(path)

    def _refresh(self) -> None:
        editing, lesson = self.editing, self.editing.lesson
        self.setWindowTitle(f"{editing.path.name} – lcgui".replace("[*]", "[*][*]"))
        if not self.title.hasFocus():
            self.title.setText(lesson.title)
        for each, steps in ((self.undo, editing.history.past), (self.redo, editing.history.future)):
            each.setEnabled(bool(steps))
            each.setToolTip(steps[-1].name if steps else "")
        for needs_a_step in (self.step_menu, self.handout, self.present, self.steps):
            needs_a_step.setEnabled(bool(lesson.steps))
        for action in self.steps.actions():
            action.setEnabled(bool(lesson.steps))
        self.status.setText(editing.complaint or f"Each change is saved in {editing.path}.")
        set_role(self.status, "error" if editing.complaint else "muted")
        preferences().setValue("lecture", str(editing.path))
        self._panel.player.revise(lesson, editing.place)
        keys = {*map(_key, lesson.steps)}
        self._previews = {key: each for key, each in self._previews.items() if key in keys}
        self._show_steps()
        if not self._drawing.busy:
            self._drawing.start(self._draw(), None)

    def _show_steps(self) -> None:
        steps, place = self.editing.lesson.steps, self.editing.place
        previews = [self._previews.get(_key(step), Preview()) for step in steps]
        with QSignalBlocker(self.steps):
            while self.steps.count() > len(steps):
                self.steps.takeItem(len(steps))
            for at, (step, preview) in enumerate(zip(steps, previews, strict=True)):
                item = self.steps.item(at) or QListWidgetItem(self.steps)
                item.setText(f"{at + 1}.  {step.title.replace('$$', '$')}")
                icon = QIcon(sheet := framed(preview.picture, THUMBNAIL, self.devicePixelRatioF()))
                icon.addPixmap(sheet, QIcon.Mode.Selected)  # or Qt would tint it
                item.setIcon(icon)
            self.steps.setCurrentRow(place)
        self.form.display(previews[place] if steps else Preview())

    def _draw(self) -> Steps[None]:
        """Each step that has no preview yet, the selected one first."""
        editing, hidden = self.editing, self._hidden
        while missing := [
            step
            for step in editing.lesson.steps[editing.place :] + editing.lesson.steps
            if _key(step) not in self._previews
        ]:
            picture = QImage()
            with suppress(InputError):  # showing the step gives the message
                yield from hidden.show(Lesson("", (missing[0],)), 0)
                picture = yield from hidden.thumbnail()
            facts, controls = facts_of(hidden.workspace), offered_controls(hidden.workspace)
            questions = [*offered_questions(hidden.workspace)]
            count = len(hidden.workspace.points.state.points)
            self._previews[_key(missing[0])] = Preview(picture, facts, controls, questions, count)
            self._show_steps()


def _key(step: Step) -> int:
    return hash(tuple((k, v if isinstance(v, str) else repr(v)) for k, v in step.scene.items()))

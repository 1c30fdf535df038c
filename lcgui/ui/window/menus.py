"""The menu bar: where each command stands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QMenu,
    QMenuBar,
)

from lcgui.explain.points.wording import class_name
from lcgui.ui.figures import Figure, ask_and_save_figure
from lcgui.ui.points.toolbar import EXAMPLE_COMMANDS
from lcgui.ui.preferences import recent_files
from lcgui.ui.widgets.basics import plain_caption
from lcgui.ui.widgets.command_widgets import (
    SEPARATOR,
    add_command,
    add_commands,
    shortcuts,
)
from lcgui.workspace.points import edits
from lcgui.workspace.points.options import TOOLS
from lcgui.workspace.workspace import TABS, Workspace

# Command ids, separators, and after > the names of submenus.
SELECTION = ">relabel points.toggle_off points.toggle_role points.delete"
MENUS = {
    "&File": "file.new file.open file.open_folder >recent >examples >images - points.open_test "
    "points.predict - "
    "file.save file.save_as - file.export_figure >export - file.quit",
    "&Edit": "edit.undo edit.redo - edit.cut edit.copy edit.paste points.select_all - "
    "edit.copy_figure points.copy_result - >tool >selection >line >columns points.clear - "
    "edit.note",
    "&View": "tab.points tab.images - points.fit_view points.zoom_in points.zoom_out "
    "points.equal_axes points.next_picture points.number >timeline - "
    "view.present view.conceal view.all_controls view.full_screen - >theme",
    "&Lessons": "lessons.toggle lessons.practise lessons.open - lessons.capture "
    "lessons.edit lessons.edit_another - lessons.handout lessons.worksheet lessons.save_scene",
    "&Help": "help.manual help.shortcuts help.about",
}
SUBMENUS = {
    ">tool": ("&Tool", " ".join(f"points.tool.{key}" for key in TOOLS) + " - points.snap"),
    ">selection": ("&Selected points", SELECTION),
    ">line": ("The &line", "points.edit_line points.drop_line - points.pin points.unpin"),
    ">columns": (
        "Classes and &features",
        "points.add_class points.rename_class points.remove_class points.swap_classes - "
        "points.add_feature points.remove_feature points.standardise - points.give_scores",
    ),
    ">timeline": (
        "T&imeline",
        "points.play points.next points.previous points.first points.last - "
        "points.step_by_visit points.step_by_update points.step_by_pass",
    ),
    ">theme": ("&Theme", "view.system view.light view.dark"),
}
ONE_TAB_ONLY = {
    "points": ">examples >tool >selection >line >columns >timeline",
    "images": ">images",
}
IMAGES = "images.open_file images.get_cifar images.review - images.classify"
EXPORTS = {
    "points": "points.problem_figure - points.export_table points.export_working "
    "points.copy_updates_latex "
    "points.copy_updates_markdown points.export_animation points.copy_code",
    "images": "images.save_model images.export_predictions images.export_animation",
}
ONLY_KEYS = "view.forwards view.back view.blank view.pen view.pointer view.end_presentation"
ROLES = {"file.quit": QAction.MenuRole.QuitRole, "help.about": QAction.MenuRole.AboutRole}
# By these exact captions, Qt passes their keys on to the file dialogs of macOS.
NATIVE = {
    "edit.cut": "Cu&t",
    "edit.copy": "&Copy",
    "edit.paste": "&Paste",
    "points.select_all": "Select &all",
}


def focus_needs(key: QKeyEvent) -> bool:
    """Whether a key belongs to the control in focus, though a command has it too."""
    focus = QApplication.focusWidget()
    if key.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return isinstance(focus, QAbstractItemView) and key.matches(QKeySequence.StandardKey.Copy)
    if isinstance(focus, QComboBox):  # closed, it leaves the letters: H would choose “Hard margin”
        return key.key() in (Qt.Key.Key_Space, Qt.Key.Key_Home, Qt.Key.Key_End)
    if isinstance(focus, QAbstractItemView):
        is_typed = bool(key.text()) and key.text().isprintable()
        return is_typed or key.key() in (Qt.Key.Key_Home, Qt.Key.Key_End)
    return isinstance(focus, QAbstractButton) and key.key() == Qt.Key.Key_Space


class Menus:
    def __init__(
        self,
        bar: QMenuBar,
        workspace: Workspace,
        figures: Callable[[], list[Figure]],
        open_path: Callable[[Path], object],
    ) -> None:
        self._bar, self._workspace, self._commands = bar, workspace, workspace.commands
        self._figures, self._open_path = figures, open_path
        self.actions: dict[str, QAction] = {}
        self._submenus: dict[str, tuple[str, Callable[[QMenu], object]]] = {
            ">recent": ("Open &recent", self._recent),
            ">export": ("&Export", self._exports),
            ">relabel": ("Re&label", self._classes),
            ">examples": ("Open an e&xample", partial(self._listed, EXAMPLE_COMMANDS)),
            ">images": ("&Images", partial(self._listed, tuple(IMAGES.split()))),
        }
        for title, items in MENUS.items():
            self.actions[title] = bar.addMenu(self._filled(QMenu(title, bar), items))
        unseen = QMenu(bar)
        self.actions |= {name: self._add(unseen, name) for name in ONLY_KEYS.split()}
        self.selection = QMenu(bar)
        self.selection.addActions([self.actions[name] for name in SELECTION.split()])
        self._was_dragging, self._tab, self._has_keys = False, "", True
        workspace.changed.connect(self._follow)

    def with_keys(self) -> list[QAction]:
        return [action for action in self.actions.values() if action.shortcuts()]

    def refresh(self) -> None:
        for name in self.actions.keys() & self._commands.keys():
            action, command = self.actions[name], self._commands[name]
            action.setEnabled(self._workspace.offers(command))
            if not isinstance(command.caption, str):
                action.setText(command.text)
            if command.checked is not None:
                action.setChecked(command.checked())
        if self._workspace.tab != self._tab:
            self._tab = self._workspace.tab
            for name, action in self.actions.items():
                owners = [
                    tab
                    for tab in TABS
                    if name.startswith(f"{tab}.") or name in ONE_TAB_ONLY[tab].split()
                ]
                action.setVisible(self._tab in owners or not owners or name in NATIVE)
        self.actions[">relabel"].setEnabled(self.actions["points.delete"].isEnabled())

    def follow_focus(self) -> None:
        """On macOS, the menus' keys would also act from the manual and the lesson editor."""
        active = QApplication.activeWindow()
        has_keys = active is None or active is self._bar.window() or active.isModal()
        if has_keys != self._has_keys:
            self._has_keys = has_keys
            for name in self.actions.keys() & self._commands.keys() - {"file.quit"}:
                self.actions[name].setShortcuts(shortcuts(self._commands[name]) if has_keys else [])

    def _follow(self) -> None:
        """Between a drag's first frame and its end, no command changes."""
        is_dragging = self._workspace.session.in_gesture
        if not (is_dragging and self._was_dragging):
            self.refresh()
        self._was_dragging = is_dragging

    def _filled(self, menu: QMenu, items: str) -> QMenu:
        menu.aboutToShow.connect(self.refresh)
        for name in items.split():
            self.actions[name] = self._add(menu, name)
        return menu

    def _add(self, menu: QMenu, name: str) -> QAction:
        if name == SEPARATOR:
            return menu.addSeparator()
        if name in SUBMENUS:
            title, items = SUBMENUS[name]
            return menu.addMenu(self._filled(QMenu(title, menu), items))
        if name in self._submenus:  # made anew each time that it opens
            title, fill = self._submenus[name]
            submenu = QMenu(title, menu)
            submenu.addAction("…")  # macOS never opens an empty menu
            submenu.aboutToShow.connect(submenu.clear)
            submenu.aboutToShow.connect(partial(fill, submenu))
            return menu.addMenu(submenu)
        action = add_command(menu, self._commands, name)
        action.setShortcuts(shortcuts(self._commands[name]))
        action.setMenuRole(ROLES.get(name, QAction.MenuRole.NoRole))
        if name in NATIVE:
            action.setText(NATIVE[name])
            action.setMenuRole(QAction.MenuRole.TextHeuristicRole)
        return action

    def _listed(self, names: tuple[str, ...], menu: QMenu) -> None:
        add_commands(menu, self._commands, names)

    def _recent(self, menu: QMenu) -> None:
        for path in recent_files():
            menu.addAction(plain_caption(str(path)), partial(self._open_path, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _exports(self, menu: QMenu) -> None:
        for figure in self._figures():
            caption = f"Figure: {plain_caption(figure.figure_name)}…"
            menu.addAction(caption, partial(ask_and_save_figure, self._bar.window(), figure))
        add_commands(menu, self._commands, [SEPARATOR, *EXPORTS[self._workspace.tab].split()])

    def _classes(self, menu: QMenu) -> None:
        session = self._workspace.points
        for label in range(len(session.state.points.classes)):
            caption = plain_caption(class_name(session.state, label))
            menu.addAction(caption, partial(edits.relabel, session, label))

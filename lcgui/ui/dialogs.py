"""Every question and message box goes through here."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QPlainTextEdit, QWidget

from lcgui.base.errors import InputError
from lcgui.formats.files import check_outputs

_last_folder = [Path()]


@runtime_checkable
class HasInputs(Protocol):
    def inputs(self) -> Iterable[Path | str]:
        """The files that nothing saved from inside this widget may replace."""


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "lcgui", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def show_error(parent: QWidget, error: InputError | str) -> None:
    box = message_box(parent, QMessageBox.Icon.Warning, str(error))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """Turn bad input into a message."""
    try:
        yield
    except InputError as error:
        show_error(parent, error)


def ask(
    parent: QWidget, question: str, accept: str, other: str = "", cancel: str = "Cancel"
) -> str:
    """Return the caption of the button that was pressed. Escape means `cancel`."""
    role = QMessageBox.ButtonRole
    box = message_box(parent, QMessageBox.Icon.Question, question)
    roles = {accept: role.AcceptRole, other: role.DestructiveRole, cancel: role.RejectRole}
    buttons = {text: box.addButton(text, each) for text, each in roles.items() if text}
    box.setDefaultButton(buttons[accept])
    box.exec()
    box.deleteLater()
    return next((text for text, each in buttons.items() if each is box.clickedButton()), cancel)


def ask_text(parent: QWidget, title: str, name: str, text: str, lines: bool = False) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(name)
    dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput, lines)
    dialog.setTextValue(text)
    for editor in dialog.findChildren(QPlainTextEdit):
        editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
        dialog.resize(520, 300)
    answer = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def ask_open_path(parent: QWidget, title: str, kinds: str = "All files (*)") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, _near(""), kinds)
    return _noted(name) if name else None


def ask_open_paths(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _near(""), "All files (*)")
    return [*map(_noted, names)]


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _near(""))
    return _noted(name) if name else None


def ask_save_path(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes to descriptions. The answer ends in one, and is none of the inputs."""
    filters = {f"{text} (*{suffix})": suffix for suffix, text in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, title, _near(stem), ";;".join(filters))
    if not name:
        return None
    is_whole = _noted(name).suffix.lower() in kinds
    path = Path(name if is_whole else name + filters.get(chosen, next(iter(kinds))))
    with reporting(parent):
        check_outputs([path], _inputs_around(parent))
        if is_whole or not path.exists():
            return path
        # The file dialog has asked about the name as typed, not about this one.
        if ask(parent, f"{path.name} exists. Replace it?", "Replace") == "Replace":
            return path
    return None


def _inputs_around(widget: QWidget | None) -> Iterable[Path | str]:
    while widget is not None and not isinstance(widget, HasInputs):
        widget = widget.parentWidget()
    return () if widget is None else widget.inputs()


def _near(name: str) -> str:
    return str(_last_folder[0] / name)


def _noted(name: str) -> Path:
    """The next file dialog starts where this one ended."""
    _last_folder[0] = Path(name).parent
    return Path(name)

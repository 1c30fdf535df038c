"""Ways in which work could be lost, or the window be held up."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shiboken6
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication, QFileDialog

from lcgui.base.steps import finish
from lcgui.explain.points.wording import equations
from lcgui.formats.files import replacing, state_folder
from lcgui.formats.saved.experiment import read_experiment, write_experiment
from lcgui.state.points.point_set import PointSet
from lcgui.ui.dialogs import ask_save_path
from lcgui.ui.figures import save_figure
from lcgui.ui.points.panes.point_rows import PointRows
from lcgui.ui.points.panes.table import PointTable
from lcgui.ui.tables.dialog import TableImportDialog
from lcgui.ui.window import documents
from lcgui.ui.window.main_window import MainWindow
from tests.ui.window.test_documents import ROOT, VERSION_1, answers, message  # noqa: F401

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from lcgui.formats.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"half")
    os._exit(0)
"""


@pytest.fixture
def second(window):
    other = MainWindow()
    yield other
    other.shut_down()
    shiboken6.delete(other)


@pytest.fixture
def orphan():
    (state_folder() / "recovery").mkdir(parents=True)
    return Path(shutil.copyfile(VERSION_1, state_folder() / "recovery" / "lost.lcgui"))


def passes_in(path):
    return finish(read_experiment(path)).state.settings.passes


def test_save_asks_before_it_replaces_what_another_window_saved(
    window, second, request, tmp_path, monkeypatch
):
    queue, path = request.getfixturevalue("answers"), tmp_path / "work.lcgui"
    window.documents.save_to(path)
    second.opener.open_path(path)
    window.points.session.set("Edit", passes=41)
    second.points.session.set("Edit", passes=42)
    assert window.documents.save()  # its own last save is no reason to ask
    queue.append("Cancel")
    assert not second.documents.save() and passes_in(path) == 41
    queue.append("Replace")
    assert second.documents.save() and second.documents.save() and passes_in(path) == 42
    queue.append("Save as…")
    monkeypatch.setattr(documents, "ask_save_path", lambda *_: tmp_path / "mine.lcgui")
    assert window.documents.save()
    assert (passes_in(path), passes_in(tmp_path / "mine.lcgui")) == (42, 41)


@pytest.mark.parametrize(
    "lock", ["", "\0" * 40, "1\npython\nanother-host\nabc\ndef\n"], ids=range(3)
)
def test_work_is_offered_back_whatever_its_dead_lock_says(window, request, orphan, lock):
    orphan.with_suffix(".lock").write_bytes(lock.encode())
    request.getfixturevalue("answers").append("Recover")
    window.begin(None)
    assert window.points.session.state.settings.passes == passes_in(VERSION_1)


def test_the_work_of_a_living_window_is_not_offered(window, second, qtbot):
    second.points.session.set("Edit", passes=42)
    qtbot.waitUntil(second.documents.recovery.path.exists)
    assert not list(window.documents.recovery.orphans())


def test_a_damaged_copy_is_reported_once_and_kept(window, orphan):
    orphan.write_bytes(orphan.read_bytes()[:200])
    window.begin(None)
    said = message(window)
    assert not list(window.documents.recovery.orphans())
    (kept,) = state_folder().rglob("lost.lcgui")
    assert str(kept.parent) in said and kept.stat().st_size == 200


def test_what_a_killed_writer_left_goes_and_a_living_writers_draft_stays(window, tmp_path):
    recovery = state_folder() / "recovery"
    recovery.mkdir(parents=True)
    for folder in (tmp_path, recovery):
        subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, folder / "x"], cwd=ROOT)
        assert len(list(folder.glob(".*.part"))) == 1
    (tmp_path / "film.part").touch()
    window.begin(None)
    with replacing(tmp_path / "other.csv") as stream:
        window.documents.save_to(tmp_path / "work.lcgui")
        stream.write(b"whole")
    assert not list(recovery.iterdir())
    assert {each.name for each in tmp_path.iterdir()} == {"film.part", "other.csv", "work.lcgui"}


def test_saving_over_a_file_that_another_program_holds_says_so(window, tmp_path, monkeypatch):
    def refuse(*_):
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    path = tmp_path / "work.lcgui"
    path.write_bytes(b"earlier")
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse)
    with path.open("rb"):
        assert not window.documents.save_to(path)
    assert "another program has it open" in message(window)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def test_selecting_all_does_not_visit_every_row(window, qtbot, monkeypatch):
    visits, flags, session = [], PointRows.flags, window.points.session
    monkeypatch.setattr(PointRows, "flags", lambda *given: visits.append(1) or flags(*given))
    inputs = np.random.default_rng(0).normal(size=(3000, 2))
    window.workspace.import_points(PointSet.of(inputs, inputs[:, 0] > 0))
    session.open_pane("Table")
    table = window.findChild(PointTable)
    table.setFocus()
    qtbot.keyClick(table, "a", Qt.ControlModifier)
    QApplication.processEvents()
    window.grab()
    assert len(session.selection) == 3000 and len(visits) < 1000
    visits.clear()
    table.selectionModel().selectedRows()  # which does visit them, so the count above is a real one
    assert len(visits) >= 3000


def test_a_right_to_left_class_leaves_its_equation_in_order(window, qtbot):
    names = ("חתול", "كلب", "owl")
    window.workspace.import_points(PointSet.of([[0, 0], [3, 1], [1, 4]], [0, 1, 2], names))
    qtbot.waitUntil(lambda: not window.workspace.busy)
    scene = window.points.session.scene
    for equation in equations(scene.state, scene.metrics.model):
        layout = QTextLayout(equation, window.font())
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        places = [line.cursorToX(at)[0] for at in range(equation.index(":") + 1, len(equation))]
        assert places == sorted(places) and line.cursorToX(3)[0] < places[0]


def test_control_characters_in_names_leave_the_svg_well_formed(window, qtbot, tmp_path):
    points = PointSet.of([[0, 0], [1, 1]], [0, 1], ("a\x1bz", "b\x07\ufffe"), ("u\x01", "v\x0b"))
    window.workspace.import_points(points)
    qtbot.waitUntil(lambda: not window.workspace.busy)
    save_figure(window.figures()[0], tmp_path / "f.svg")
    assert "z" in "".join(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())


def test_a_new_name_is_not_given_to_a_class_that_arrived_meanwhile(window, monkeypatch):
    def answer(*_):
        window.workspace.import_points(PointSet.of([[0, 0], [1, 1]], [0, 1], ("cat", "dog")))
        return "owl"

    monkeypatch.setattr("lcgui.ui.points.toolbar.ask_text", answer)
    window.points.toolbar.rename_class(1)
    assert window.points.session.state.points.classes == ("cat", "dog")


def test_every_file_dialog_guards_the_inputs(window, qtbot, tmp_path, monkeypatch):
    (path := tmp_path / "marks.csv").write_text("a,b,class\n1,2,yes\n2,0,no\n")
    window.opener.open_path(path)
    window.findChild(TableImportDialog).reject()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    assert ask_save_path(window.points.canvas, "Save", "any", {".csv": "CSV"}) is None
    assert "would replace the input" in message(window)


def test_no_picture_replaces_an_image_that_was_opened(window, qtbot, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    for path in (tmp_path / f"pets/{kind}/{k}.png" for kind in ("cat", "dog") for k in range(5)):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(random.integers(256, size=(8, 8, 3), dtype=np.uint8)).save(path)
    before = path.read_bytes()
    window.opener.open_path(tmp_path / "pets")
    qtbot.waitUntil(lambda: not window.workspace.busy)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    window.workspace.commands.run("file.export_figure")
    assert path.read_bytes() == before and "would replace the input" in message(window)


@pytest.mark.parametrize(
    ("name", "command"), [("pics.npz", "images.save_model"), ("marks.csv", "points.export_table")]
)
def test_no_export_replaces_the_data_that_was_opened(
    window, qtbot, tmp_path, monkeypatch, name, command
):
    pixels = np.random.default_rng(0).integers(256, size=(20, 8, 8, 3), dtype=np.uint8)
    np.savez(tmp_path / "pics.npz", x=pixels, y=np.arange(20) % 2)
    (tmp_path / "marks.csv").write_text("a,b,class\n1,2,yes\n2,0,no\n")
    path, before = tmp_path / name, (tmp_path / name).read_bytes()
    window.opener.open_path(path)
    if dialog := window.findChild(TableImportDialog):
        dialog.reject()
    qtbot.waitUntil(lambda: not window.workspace.busy, timeout=60_000)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    window.workspace.commands.run(command)
    qtbot.waitUntil(lambda: not window.workspace.busy, timeout=60_000)
    assert path.read_bytes() == before and "would replace the input" in message(window)


@pytest.mark.parametrize(("score", "kept"), [(3e30, 3e30), (-1e200, -1e100)])
def test_scores_too_large_to_type_reopen(window, tmp_path, score, kept):
    """They come from a model that overshot, from By hand, or from a drag."""
    window.workspace.images.edit_scores([score, 1])
    finish(write_experiment(window.workspace.experiment(), tmp_path / "large.lcgui"))
    window.workspace.images.edit_scores([0, 1])
    window.workspace.load(finish(read_experiment(tmp_path / "large.lcgui")))
    assert window.workspace.images.state.own.scores.scores == (kept, 1)

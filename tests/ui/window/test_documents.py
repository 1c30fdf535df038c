import subprocess
import sys
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from lcgui.base.steps import finish
from lcgui.formats.saved.experiment import read_experiment
from lcgui.state.experiment import Experiment
from lcgui.state.images.settings import ImageSetup
from lcgui.ui.preferences import recent_files
from lcgui.ui.tables.dialog import TableImportDialog
from lcgui.ui.window import documents, faults, main_window
from tests.ui.points.hands import click

ROOT = Path(__file__).parents[3]
VERSION_1 = ROOT / "tests" / "fixtures" / "experiment-v1.lcgui"
DOOMED = """
import sys
from lcgui.cli.process import prepare_process, start_desktop
from lcgui.ui.app import MainWindow
prepare_process()
app = start_desktop()
window = MainWindow()
window.points.session.set("Edit", passes=int(sys.argv[1]))
app.exec()
"""
FAULTY = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from lcgui.cli.process import prepare_process, start_desktop
from lcgui.ui.app import MainWindow
prepare_process()
app = start_desktop()
window = MainWindow()
window.points.canvas.hand_anchor = lambda *_: [][0]
window.show()
def look_for_the_dialog():
    for box in app.allWidgets():
        if isinstance(box, QMessageBox):
            print(box.detailedText())
            app.exit()
QTimer(app, interval=20, timeout=look_for_the_dialog).start()
app.exec()
"""


@pytest.fixture
def answers(monkeypatch):
    """Fill it with the buttons to press; an unexpected question fails."""
    queue = []
    monkeypatch.setattr(documents, "ask", lambda *_, **__: queue.pop(0))
    yield queue
    assert not queue


def message(window):
    box = window.findChild(QMessageBox)
    text = box.text()
    shiboken6.delete(box)
    return text


@pytest.mark.parametrize("quick", [True, False])
def test_save_and_reopen(window, tmp_path, monkeypatch, quick):
    if not quick:
        monkeypatch.setattr(documents, "QUICK_POINTS", 0)
        monkeypatch.setattr(documents, "QUICK_BYTES", 0)
    tab, path = window.points, tmp_path / "work.lcgui"
    click(tab.canvas, (4, -2))
    tab.canvas.zoom(2)
    assert "•" in window.windowTitle()
    before = (tab.readout.text(), tab.session.camera.view)
    assert window.documents.save_to(path)
    window.documents.new()
    assert len(tab.session.state.points) == 0
    window.opener.open_path(path)
    assert (tab.readout.text(), tab.session.camera.view) == before
    assert (window.windowTitle(), recent_files()) == ("work.lcgui – lcgui", [path])


@pytest.mark.parametrize("before", ["points", "images"])
@pytest.mark.parametrize(
    ("has_points", "source", "shown"),
    [
        (True, "none", "points"),
        (True, "sample", "points"),  # a look at the Images tab opens the sample
        (False, "sample", "images"),
        (False, "none", None),
        (True, "path", None),
    ],
)
def test_an_experiment_opens_on_the_tab_that_has_its_work(
    window, tmp_path, before, has_points, source, shown
):
    workspace = window.workspace
    state = workspace.points.state.with_settings(lam=3) if has_points else workspace.points.state
    images = ImageSetup(source, str(tmp_path) if source == "path" else "", passes=1, cap=5)
    workspace.show_tab(before)
    workspace.load(Experiment(state, images=images))
    assert getattr(window, shown or before).isVisible()


def test_the_image_settings_survive_without_the_tab_being_opened(window, tmp_path):
    window.opener.open_path(VERSION_1)
    window.documents.save_to(tmp_path / "again.lcgui")
    assert (
        finish(read_experiment(tmp_path / "again.lcgui")).images
        == finish(read_experiment(VERSION_1)).images
    )


def test_unsaved_work_is_guarded(window, answers, tmp_path, monkeypatch):
    session = window.points.session
    session.set("Edit", passes=7)
    answers.append("Cancel")
    assert not window.close()
    monkeypatch.setattr(documents, "ask_save_path", lambda *_: tmp_path / "missing" / "x.lcgui")
    answers.append("Save")
    window.documents.new()
    assert "Cannot write" in message(window)
    assert session.state.settings.passes == 7
    session.undo()
    assert window.close()


def test_a_damaged_file_is_refused_and_the_work_stays(window, tmp_path):
    before = window.points.session.state
    (tmp_path / "bad.lcgui").write_bytes(VERSION_1.read_bytes()[:200])
    window.opener.open_path(tmp_path / "bad.lcgui")
    assert "damaged" in message(window)
    assert window.points.session.state is before


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_table_comes_in_and_can_be_undone(window, qtbot, tmp_path, way):
    text, session = "a;b;kind\n1,5;2;cat\n3;4;dog\n", window.points.session
    before = session.state
    window.documents.save_to(tmp_path / "homework.lcgui")
    if way == "paste":
        QApplication.clipboard().setText(text)
        qtbot.keyClick(window.points.canvas, "v", Qt.ControlModifier)
    else:
        (tmp_path / "pets.csv").write_text(text)
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(tmp_path / "pets.csv")])
        window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))

    def accepted():
        for dialog in window.findChildren(TableImportDialog):
            dialog.accept()
        return session.state is not before

    qtbot.waitUntil(accepted)
    assert (session.state.points.inputs.tolist(), session.state.points.axes) == (
        [[1.5, 2], [3, 4]],
        ("a", "b"),
    )
    assert (window.workspace.path is None) == (way == "drop")  # another file is other work
    window.points.session.undo()
    assert session.state.same_as(before)


def test_the_work_of_two_killed_windows_is_offered_back(window, qtbot, answers, private_home):
    apps = [
        subprocess.Popen([sys.executable, "-c", DOOMED, passes], cwd=ROOT)
        for passes in ("41", "42")
    ]
    try:
        qtbot.waitUntil(lambda: len(list(private_home.rglob("*.lcgui"))) == 2, timeout=60_000)
        window.begin(None)  # their windows are alive, so nothing is asked
    finally:
        for app in apps:
            app.kill()
            app.wait()
    answers += ["Later", "Later", "Recover", "Recover"]
    window.begin(None)
    window.begin(None)
    other = main_window._others.pop()
    assert {each.points.session.state.settings.passes for each in (window, other)} == {41, 42}
    assert len(list(private_home.rglob("*.lcgui"))) == 2
    answers += ["Don’t save"] * 2
    assert window.close() and other.close()
    assert not list(private_home.rglob("*.lcgui"))
    shiboken6.delete(other)


def test_an_unexpected_exception_gets_one_dialog_with_details(window, qtbot):
    error = ZeroDivisionError("<b>bad</b> luck")
    for _ in range(2):
        faults.report_fault(type(error), error, None)
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    (box,) = window.findChildren(QMessageBox)
    next(each for each in box.buttons() if each.text() == "Copy details").click()
    assert QApplication.clipboard().text().count("ZeroDivisionError: <b>bad</b> luck") == 1


def test_a_fault_in_a_nested_event_handler_gets_the_dialog_too():
    done = subprocess.run(
        [sys.executable, "-c", FAULTY], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    assert "IndexError" in done.stdout


def test_the_layout_is_remembered(window):
    window.resize(700, 600)
    window.points.session.open_pane("Table")
    window.points.sections["What if"].header.click()
    window.close()
    again = main_window.MainWindow()
    assert (again.height(), again.points.session.pane) == (window.height(), "Table")
    assert again.points.sections["What if"].header.isChecked()
    again.shut_down()
    shiboken6.delete(again)

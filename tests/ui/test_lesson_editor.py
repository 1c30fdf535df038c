"""Building a lecture in the window, printing it, and drawing on it."""

from itertools import repeat

import pytest
import shiboken6
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QApplication, QMenu

from lcgui.formats.saved.lesson_file import read_lesson
from lcgui.ui.lessons.editor import LessonEditor
from lcgui.ui.lessons.print_dialog import PrintDialog
from lcgui.ui.lessons.typesetting import prose
from lcgui.workspace.lessons.player import VOCABULARY
from tests.state.points.scenes import state_of


def settle(window, qtbot):
    jobs, player = window.workspace.scheduler.jobs, window.lessons.player
    qtbot.waitUntil(lambda: not (player.busy or any(job.busy for job in jobs)), timeout=60_000)


def choose(button, caption):
    button.menu().aboutToShow.emit()
    menus = button.findChildren(QMenu)
    next(k for menu in menus for k in menu.actions() if k.text().startswith(caption)).trigger()


@pytest.fixture
def editor(window, qtbot, tmp_path, monkeypatch):
    """With the steps “Opening” and “Guess”."""
    monkeypatch.setattr("lcgui.ui.lessons.commands._ask_for_lesson", lambda _: tmp_path / "a.toml")
    for title in ("Opening", "Guess"):
        window.workspace.commands.run("lessons.capture")
        editor = window.findChild(LessonEditor)
        qtbot.keyClicks(editor.form.fields["title"], title)
        window.points.session.load(state_of([[2, 0, 1], [-2, 0, 0]], hard_margin=True))
    settle(window, qtbot)
    return editor


def saved(editor):
    editor.act(lambda: None)
    return read_lesson(editor.editing.path, VOCABULARY).steps


def test_words_are_previewed_saved_and_undone(editor):
    form = editor.form
    form.fields["text"].setPlainText("It is $d <b>wide</b>\nfor $money:\n- one\n- two")
    assert "It is 2 &lt;b&gt;wide&lt;/b&gt;<br>for $money:" in form.words.text()
    assert form.words.text().count("•") == 2 and not form.picture.pixmap().isNull()
    editor.steps.setCurrentRow(0)
    assert form.fields["text"].toPlainText() == "" and saved(editor)[1].text.startswith("It is")
    editor.undo.click()
    assert [(step.title, step.text) for step in saved(editor)] == [("Opening", ""), ("Guess", "")]


def test_a_line_of_an_old_lesson_still_runs_on():
    assert "<br>" not in prose("one\nline") and "<br>" in prose("two\\\nlines")


def test_a_lecture_is_reordered_and_presented_with_its_question(window, qtbot, editor):
    choose(editor.form.ask, "margin d")
    settle(window, qtbot)
    assert "<b>Answer:</b> 2<" in editor.form.words.text()
    choose(editor.form.controls, "The timeline")
    editor.steps.model().moveRow(QModelIndex(), 1, QModelIndex(), 0)
    qtbot.waitUntil(lambda: saved(editor)[0].title == "Guess")
    assert "timeline" in saved(editor)[0].scene["controls"]
    editor.present.click()
    seen = []
    for name in ("forwards", "back", "forwards", "forwards", "back"):
        settle(window, qtbot)
        seen.append((window.lessons.player.place, window.points.session.scene.model is not None))
        window.workspace.commands.run(f"view.{name}")
    assert seen == [(0, False), (0, True), (0, False), (0, True), (1, True)]
    settle(window, qtbot)
    window.lessons.player.answer(0, "2")
    assert window.lessons.player.is_done


def test_the_pen_moves_no_point_and_is_cleared_with_the_step(window, qtbot, editor):
    editor.present.click()
    settle(window, qtbot)
    run, pen, state = (
        window.workspace.commands.run,
        window.presenter.pen,
        window.points.session.state,
    )
    run("view.pen")
    run("view.pointer")
    middle = window.points.canvas.mapTo(window, window.points.canvas.rect().center())
    plain = window.grab().toImage()
    assert window.childAt(middle) is pen
    qtbot.mouseClick(pen, Qt.LeftButton, pos=pen.mapFrom(window, middle))
    run("view.pen")
    assert window.childAt(middle) is not pen and window.points.session.state is state
    assert window.grab().toImage().pixel(middle) != plain.pixel(middle)
    run("view.forwards")
    assert pen.lines.isEmpty() and QApplication.overrideCursor().pixmap().width() >= 48
    run("view.blank")
    assert QApplication.overrideCursor() is None
    run("view.pointer")
    run("view.end_presentation")
    assert QApplication.overrideCursor() is None


def test_a_handout_from_the_window_leaves_the_work_alone(
    window, qtbot, editor, tmp_path, monkeypatch
):
    path, state = tmp_path / "out.pdf", window.points.session.state
    monkeypatch.setattr("lcgui.ui.lessons.print_dialog.ask_save_path", lambda *_: path)
    editor.handout.click()
    dialog = editor.findChild(PrintDialog)
    dialog.save()
    settle(window, qtbot)
    assert dialog.message.text() == "Saved out.pdf." and path.read_bytes().startswith(b"%PDF")
    assert window.points.session.state is state


def test_a_lesson_without_steps_offers_nothing_to_do_with_a_step(editor):
    for _ in range(2):
        editor.act(editor.editing.delete)
    assert not any(each.isEnabled() for each in editor.steps.actions())


def test_printing_stops_when_its_dialog_goes(window, qtbot, editor, tmp_path, monkeypatch):
    monkeypatch.setattr("lcgui.ui.lessons.print_dialog.ask_save_path", lambda *_: tmp_path / "p")
    monkeypatch.setattr(
        "lcgui.ui.lessons.print_dialog.print_handout", lambda *_: (_ for _ in repeat(None))
    )
    editor.handout.click()
    dialog = editor.findChild(PrintDialog)
    dialog.save()
    job = dialog._job
    assert job.busy
    shiboken6.delete(dialog)  # as when another lesson takes the editor's place
    assert not job.busy

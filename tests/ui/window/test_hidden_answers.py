"""Hidden answers stay hidden in every export, and the question stays in view."""

import csv

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from lcgui.base.steps import finish
from lcgui.formats.exports.point_table import write_csv
from lcgui.state.images.settings import ImageSetup
from lcgui.state.images.state import ImagesState
from lcgui.state.points.typed_problems import with_alphas
from lcgui.ui.widgets.card import Card
from tests.state.points.scenes import state_of

THREE = [[3, 3, 1], [4, 3, 1], [1, 1, 0]]


def settle(window, qtbot):
    qtbot.waitUntil(lambda: not window.workspace.busy, timeout=60_000)
    QApplication.processEvents()


@pytest.mark.parametrize("command", ["copy_result", "copy_code", "copy_updates_latex"])
def test_nothing_that_is_copied_has_the_answer(window, qtbot, monkeypatch, command):
    commands, clipboard = window.workspace.commands, QApplication.clipboard()
    monkeypatch.setattr(commands.refused, "emit", lambda error: clipboard.setText(str(error)))
    window.points.session.load(state_of(THREE, algorithm="perceptron"))
    copied = []
    for _ in range(2):
        settle(window, qtbot)
        commands.run(f"points.{command}")
        settle(window, qtbot)
        copied.append(clipboard.text())
        commands.run("view.conceal")
    assert any(map(str.isdigit, copied[0]))
    assert copied[1].strip() == "The answers are hidden."


def test_the_exported_table_has_the_points_alone(window, tmp_path):
    session = window.points.session
    session.load(state_of(THREE))
    window.workspace.commands.run("view.conceal")
    finish(write_csv(session.scene, tmp_path / "t.csv"))
    _, *rows = csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert [list(map(float, row[:2])) for row in rows] == [row[:2] for row in THREE]
    assert not any(cell for row in rows for cell in row[4:])


def test_images_show_the_question_and_nothing_of_the_result(window, qtbot):
    window.workspace.show_tab("images")
    tab, session = window.images, window.workspace.images
    window.workspace.commands.run("view.conceal")
    seen = []
    for lam in (1, 0.01, 100):  # the first lets the layout settle
        session.load(ImagesState(ImageSetup("sample", passes=1, cap=5, lam=lam)))
        settle(window, qtbot)
        seen.append([])
        for pane in session.panes:
            session.open_pane(pane)
            QApplication.processEvents()
            seen[-1] += [each.grab().toImage() for each in (tab.gallery, tab.pane(pane))]
    assert seen[1] == seen[2]
    assert session.scene.picture.name == session.full_scene.picture.name
    assert tab.pane("Decision").preprocessing.figure() is not None
    by_hand = tab.pane("By hand")
    assert [each.text() for each in by_hand.scores] == ["?"] * 3
    assert by_hand.pixels[1].text() == "231"
    session.edit_scores([13, -7, 11])
    assert session.scene.scores.scores == (13, -7, 11) and session.scene.scores.loss is None
    session.open_pane("Decision")
    tab.grab()
    window.workspace.commands.run("view.reveal")
    assert session.scene.scores.loss == 0


def test_painting_pushing_and_by_hand_are_undone(window, qtbot):
    session = window.workspace.images
    session.load(ImagesState(ImageSetup("sample", passes=1, cap=5)))
    settle(window, qtbot)
    run, first = session.scene.run, session.scene.picture.pixels
    for end in ((5, 5), (9, 9)):
        session.paint((0, 0), end, (255, 255, 255), 2)
    session.end_gesture()
    painted = session.scene.picture.pixels
    session.push(3, 40)
    session.edit_worksheet(session.state.own.worksheet.with_pixel(0, 7))
    assert not session.busy and session.scene.run is run
    session.undo()
    assert session.scene.own.worksheet.pixels[0] == 56
    session.undo()
    assert session.scene.picture.pixels is painted
    session.undo()
    assert (session.scene.picture.pixels == first).all() and (painted != first).any()


@pytest.mark.parametrize("is_from_alphas", [False, True])
def test_a_typed_line_is_a_part_of_the_question(window, qtbot, is_from_alphas):
    """A line that comes from typed α is an answer."""
    tab, state = window.points, state_of(THREE, line=(-1, 1, 0.5))
    tab.session.load(with_alphas(state, np.array([1.0, 0, 2])) if is_from_alphas else state)
    window.workspace.commands.run("view.conceal")
    settle(window, qtbot)
    tab.canvas.grab()
    said, keys = tab.session.status().text, [key.text for key in tab.canvas.legend]
    assert ("The given line has θ₁ = −1, θ₂ = 1, θ₀ = 0.5." in said) != is_from_alphas
    assert ("your own line" in keys) != is_from_alphas
    assert ("Drag to guess the line" in said) == is_from_alphas


def test_the_weights_say_why_they_are_absent(window, qtbot):
    window.points.session.open_pane("Weights")
    window.workspace.commands.run("view.conceal")
    settle(window, qtbot)
    cards = [each for each in window.points.findChildren(Card) if each.isVisible()]
    assert [each.absence() for each in cards] == ["The answers are hidden."]

"""The table pane with the user's own values."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from lcgui.base.steps import finish
from lcgui.explain.points.wording import explain_point
from lcgui.formats.exports.point_table import write_csv
from lcgui.state.points.state import PointsState
from tests.state.points.scenes import scene_of, state_of
from tests.state.points.test_columns import passengers, texts


def table_rows(tab):
    tab.session.open_pane("Table")
    QApplication.processEvents()
    return tab.pane("Table").table.rows


def test_a_new_point_whose_class_is_refused_waits_with_its_values(tab):
    rows, session = table_rows(tab), tab.session
    session.load(PointsState(replace(session.state.points, classes=("cat", "cow"))))
    count = len(session.state.points)
    for column, text in enumerate(["7", "8", "c"], start=1):
        rows.setData(rows.index(count, column), text)
        QApplication.processEvents()
    assert len(session.state.points) == count
    assert "is no class" in session.message.text
    assert [rows.new_row_text(column) for column in (1, 2)] == ["7", "8"]
    assert rows.setData(rows.index(count, 3), "cat")
    assert session.state.points.cells(count) == [7, 8]
    assert session.state.points.labels[count] == 0


def test_categories_gaps_and_unlabelled_rows_are_shown_and_typed(tab, qtbot):
    session = tab.session
    session.load(PointsState(passengers()))
    qtbot.waitUntil(lambda: session.is_current)
    rows = table_rows(tab)
    assert [rows.data(rows.index(5, k)) for k in range(1, 5)] == ["?", "x", "S", "?"]
    assert rows.columns[5].title == "predicted" and rows.data(rows.index(5, 5)) in ("no", "yes")
    for column, text in enumerate(["?", "m", "Dover", "?"], start=1):
        assert rows.setData(rows.index(6, column), text)
        QApplication.processEvents()
    assert repr(session.state.points.cells(6)) == "[nan, 'm', 'Dover']"
    assert session.state.unlabelled_rows.tolist() == [5, 6]
    assert rows.setData(rows.index(6, 4), "y")
    assert "port = Dover" in session.state.feature_names
    rows.sort(3)
    assert rows.texts(3, np.arange(7)) == ["", "C", "Dover", "Q", "S", "S", "S"]


def test_hovering_names_the_users_values():
    lines = explain_point(scene_of(PointsState(passengers())), 5)
    assert lines[:2] == ["Point 6, class ?", "age = ?, sex = x, port = S"]
    assert lines[-1].startswith("predicted class")


def test_exported_texts_stay_text(tmp_path):
    points = texts('=SUM(A1) "good"', "bad,\nvery bad")
    points = points.joined(points.like([["bad"]]))
    finish(write_csv(scene_of(PointsState(points)), path := tmp_path / "points.csv"))
    with path.open(encoding="utf-8-sig", newline="") as stream:
        written = [row[:4] for row in csv.reader(stream)]
    assert written == [
        ["text", "class", "role", "predicted"],
        ['\'=SUM(A1) "good"', "no", "training", "no"],
        ["bad,\nvery bad", "yes", "training", "yes"],
        ["bad", "?", "unlabelled", "yes"],
    ]


def test_an_own_line_goes_when_its_words_change_places(tab):
    session = tab.session
    session.load(PointsState(texts("a b", "c", "b a", "c")).with_settings(line=(1, 2, 3, 0)))
    session.edit("", session.state.changed("off", [3], True))
    assert session.state.own_model is not None
    session.edit("", session.state.changed("off", [0], True))
    assert session.state.own_model is None


def test_typing_goes_on_in_the_next_row_when_a_cell_changes_the_columns(tab, qtbot):
    rows = table_rows(tab)
    table = tab.pane("Table").table
    for text, predicts in (("?", True), ("+1", False)):
        table.setFocus()
        table.setCurrentIndex(cell := rows.index(0, 3))
        table.edit(cell)
        qtbot.keyClicks(table.indexWidget(cell), text)
        qtbot.keyClick(table.indexWidget(cell), Qt.Key_Tab)
        QApplication.processEvents()
        assert ("predicted" in [each.kind for each in rows.columns]) == predicts
        assert table.horizontalHeader().count() == len(rows.columns)
        assert table.currentIndex() == rows.index(1, 1)


def test_a_sorted_table_gains_a_row_and_a_column_at_once(tab, qtbot):
    rows, count = table_rows(tab), len(tab.session.state.points)
    table = tab.pane("Table").table
    table.sortByColumn(1, Qt.DescendingOrder)
    table.setCurrentIndex(cell := rows.index(count, 3))
    table.edit(cell)
    table.indexWidget(cell).insert("?")
    qtbot.keyClick(table.indexWidget(cell), Qt.Key_Return)
    QApplication.processEvents()
    assert tab.session.state.unlabelled_rows.tolist() == [count]
    assert rows.rowCount() == count + 2


def test_a_new_point_at_which_a_formula_fails_is_refused_and_not_looked_for(tab):
    tab.session.set("", features=("x1", "x2", "sqrt(x1 + 9)"))
    tab.session.open_pane("Table")
    rows, before = tab.pane("Table").table.rows, tab.session.state
    assert not rows.setData(rows.index(len(before.points), 1), "-10")
    assert tab.session.state is before and "was not made" in tab.session.status().text


@pytest.mark.parametrize("kind", ["feature", "updates"])
def test_a_cell_left_open_in_a_hidden_table_changes_no_other_points(window, qtbot, kind):
    session = window.points.session
    session.set("", algorithm="perceptron")
    session.open_pane("Table")
    qtbot.waitUntil(lambda: not session.busy)
    table = window.points.pane("Table").table
    cell = table.rows.index(2, [each.kind for each in table.rows.columns].index(kind))
    session.open_pane(None)
    session.load(session.state.without(np.arange(len(session.state.points))))
    assert not table.rows.setData(cell, "7") and len(session.state.points) == 0


def test_a_cell_that_can_no_longer_be_edited_takes_no_value(tab, qtbot):
    """It was opened on a point, and its row has since become the row for a new one."""
    session = tab.session
    session.set("", algorithm="perceptron")
    rows = table_rows(tab)
    qtbot.waitUntil(lambda: not session.busy)
    before, column = session.state, [each.kind for each in rows.columns].index("updates")
    assert not rows.setData(rows.index(len(before.points), column), "7")
    assert session.state is before


def test_the_exported_table_has_the_probabilities(tmp_path):
    scene = scene_of(state_of([[1, 0, 1], [-1, 0, 0]], algorithm="logistic"))
    finish(write_csv(scene, tmp_path / "points.csv"))
    rows = list(csv.DictReader((tmp_path / "points.csv").read_text("utf-8-sig").splitlines()))
    for row in rows:
        assert float(row["probability"]) == pytest.approx(1 / (1 + np.exp(-float(row["score"]))))
    assert len(rows) == 2

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from lcgui.base.steps import finish
from lcgui.formats.saved.experiment import experiment_from_text, experiment_text
from lcgui.state.experiment import Experiment
from lcgui.state.points.point_set import PointSet
from lcgui.state.points.state import PointsState
from lcgui.ui.theme import look
from tests.state.points.scenes import state_of

LI = [[3, 3, 1], [4, 3, 1], [1, 1, 0]]
# MIT 6.86x's midterm
MIDTERM = [[0, 0, 0], [2, 0, 0], [3, 0, 0], [0, 2, 0], [2, 2, 0]]
MIDTERM += [[5, 1, 1], [5, 2, 1], [2, 4, 1], [4, 4, 1], [5, 5, 1]]


def opened(tab, name, state):
    tab.session.load(state)
    tab.session.open_pane(name)
    QApplication.processEvents()
    return tab.pane(name)


def wait_for(qtbot, pane, text):
    qtbot.waitUntil(
        lambda: pane.page.isEnabled() and text in pane.page.toPlainText().replace("\xa0", " ")
    )


def test_it_follows_the_points_and_hides_with_the_answers(tab, qtbot):
    pane, session = opened(tab, "Working", state_of(LI, hard_margin=True)), tab.session
    wait_for(qtbot, pane, "= (0.5, 0.5)")
    session.edit("Move", session.state.changed("inputs", [2], [2, 2]))
    wait_for(qtbot, pane, "= (1, 1)")
    qtbot.keyClicks(pane.field, "1, 1, -5\r")
    qtbot.waitUntil(lambda: "is right" in pane.verdict.text())
    session.disclose(concealed=True)
    assert not pane.page.toPlainText() and not pane.verdict.isVisible()
    assert "hidden" in pane.remark.text()


def test_a_row_lights_up_its_point_and_leads_to_its_visit(tab, qtbot):
    pane = opened(tab, "Working", state_of(LI, algorithm="perceptron"))
    wait_for(qtbot, pane, "The table of visits")
    assert pane.page.find("The table of visits") and pane.page.find("22")
    cursor = pane.page.textCursor()
    cursor.clearSelection()
    pane.page.setTextCursor(cursor)
    QApplication.processEvents()
    place = pane.page.cursorRect().center()
    qtbot.mouseMove(pane.page.viewport(), place)
    assert tab.session.highlight.rows == (1,)
    assert [each.cursor.selectedText() for each in pane.page.extraSelections()][1:5:3] == [
        "2",
        "22",
    ]
    qtbot.mouseClick(pane.page.viewport(), Qt.LeftButton, pos=place)
    assert tab.session.cursor == 2


def test_one_click_adopts_the_conventions_and_undo_takes_them_back(tab, qtbot):
    pane, session = opened(tab, "Working", state_of(LI, algorithm="perceptron")), tab.session
    qtbot.keyClicks(pane.field, "-0.5, -0.5, 1.5\r")
    qtbot.waitUntil(pane.adopt.isVisible, timeout=60_000)
    pane.adopt.click()
    qtbot.waitUntil(lambda: "is right" in pane.verdict.text())
    assert session.scene.model.coefficients == (-0.5, -0.5, 1.5)
    session.undo()
    assert session.scene.model.coefficients == (1, 1, -3)


def test_an_answer_is_not_carried_over_to_other_features(tab, qtbot):
    pane = opened(tab, "Working", state_of(MIDTERM))
    pane.field.setText("3, -4, -1")
    qtbot.keyClick(pane.field, Qt.Key_Return)
    tab.session.set("Another λ", lam=1)
    qtbot.waitUntil(pane.verdict.isVisible)
    opened(tab, "Working", state_of(PointSet.of([[1], [2]], [0, 1])))
    assert (pane.field.text(), pane.verdict.isVisible()) == ("", False)


def test_a_pasted_list_leads_to_its_first_wrong_update(tab, qtbot):
    pane = opened(tab, "Working", state_of(LI, algorithm="perceptron"))
    QApplication.clipboard().setText("3,3,1\n2,2,0\n1,1,1\n")
    pane.field.paste()
    qtbot.keyClick(pane.field, Qt.Key_Return)
    qtbot.waitUntil(pane.adopt.isVisible, timeout=60_000)
    pane.adopt.click()
    assert tab.session.cursor == 6


def test_the_step_under_the_picture_has_the_arrows_colours(tab):
    tab.session.load(state_of(LI, algorithm="perceptron"))
    tab.session.seek(3)
    assert f'color:{look.theme.weights}">(2,&nbsp;2)' in tab.status.sentence.text()


def type_into(rows, row, title, text):
    column = [each.title for each in rows.columns].index(title)
    assert rows.flags(rows.index(row, column)) & Qt.ItemIsEditable
    rows.setData(rows.index(row, column), text)
    QApplication.processEvents()


@pytest.mark.parametrize(
    ("typed", "classes", "labels"),
    [
        ("1 0 1", ("0", "1"), [1, 0, 1]),
        ("0 1 +1", ("0", "1"), [0, 1, 1]),
        ("1 2", ("1", "2"), [0, 1]),
        ("B A b C", ("A", "B", "C"), [1, 0, 1, 2]),
        ("+ - 0 1.0", ("-1", "+1", "0"), [1, 0, 2, 1]),
    ],
)
def test_a_new_class_names_an_unused_one_or_is_added(tab, typed, classes, labels):
    rows = opened(tab, "Table", PointsState(PointSet.of())).table.rows
    for row, text in enumerate(typed.split()):
        type_into(rows, row, "class", text)
    points = tab.session.state.points
    assert (points.classes, points.labels.tolist()) == (classes, labels)


@pytest.mark.parametrize("at_once", [True, False])
def test_counts_of_updates_make_your_own_line(tab, qtbot, at_once):
    rows = opened(tab, "Table", state_of(MIDTERM, algorithm="perceptron")).table.rows
    counts = "1 9 10 5 9 11 0 3 1 1"
    for row, text in enumerate([counts] if at_once else counts.split()):
        type_into(rows, row, "mistakes", text)
    assert tab.session.state.own_model.coefficients == (4, 4, -18)
    saved = "".join(experiment_text(Experiment(tab.session.state)))
    reopened = finish(experiment_from_text(saved)).state
    wait_for(qtbot, opened(tab, "Working", reopened), "+ 1·1 = −18")


def test_typed_alphas_put_their_points_on_the_margin(tab):
    rows = opened(tab, "Table", state_of(LI, lam=50)).table.rows
    type_into(rows, 0, "α", "1/4, 0, 1/4")
    assert tab.session.state.own_model.coefficients == (0.5, 0.5, -2)


def test_scores_stand_in_place_of_points(tab, qtbot):
    """CS231n's cat, car and frog, whose losses are 2.9, 0 and 12.9."""
    scores = [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]]
    points = PointSet.of(scores, [1, 0, 2], ("car", "cat", "frog"), ("cat", "car", "frog"))
    pane = opened(tab, "Working", PointsState(points))
    tab.session.commands.run("points.give_scores")
    assert tab.session.scene.metrics.losses == pytest.approx([2.9, 0, 12.9])
    tab.session.open_pane("Working")
    wait_for(qtbot, pane, "max(0, 5.1 − 3.2 + 1)")

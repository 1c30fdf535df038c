"""The user's own line, the Landscape pane, the conventions and the notation, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from lcgui.base.steps import finish
from lcgui.formats.saved.experiment import read_experiment, write_experiment
from lcgui.learn.losses import objective
from lcgui.learn.model import LinearModel
from lcgui.state.points.examples import example
from lcgui.state.points.point_set import PointSet
from tests.state.points.scenes import state_of
from tests.ui.points.hands import click, drag, drag_pixels, hover, legend, mouse, type_into

PAIR = [[2, 0, 1], [-2, 0, 0]]


def settle(tab):
    QApplication.processEvents()
    while tab.session.busy:
        QApplication.processEvents()
    return {entry.name: entry.value for entry in tab.readout.entries}


def type_equation(tab, qtbot, text, row=0):
    qtbot.mouseClick(
        tab.readout, Qt.LeftButton, pos=QPointF(40, tab.readout.rows[row][1] + 9).toPoint()
    )
    type_into(tab.readout.editor, text)
    return settle(tab)


def test_a_typed_equation_becomes_the_model_and_one_click_goes_back(tab, qtbot):
    tab.session.load(state_of([[2, 2, 0], [5, 1, 1], [5, 5, 1], [4, 4, 0]]))
    optimum = settle(tab)
    shown = type_equation(tab, qtbot, "0.5 x1 + 0.5 x2 = 2.5")
    assert [shown[f"{name} loss"] for name in ("least", "greatest")] == ["0", "2.5"]
    assert (shown["sum of losses"], shown["errors"], shown["objective J"]) == (
        "3.5",
        "1 of 4 = 25%",
        "0.9",
    )
    assert (shown["least distance"], shown["greatest distance"]) == ("−2.121", "3.536")
    assert shown["optimum’s J"] == optimum["objective J"]
    assert not tab.readout.editor.isVisible() and tab.canvas.hasFocus()
    assert legend(tab.canvas)[0] == "your own line"
    tab.session.show_overlay("companion")
    assert "exact optimum" in legend(tab.canvas)
    tab.status.button.click()
    assert settle(tab) == optimum


def test_a_bad_equation_stays_to_be_mended(tab, qtbot):
    type_equation(tab, qtbot, "x1 * x2")
    assert tab.readout.editor.isVisible() and "not an equation" in tab.status.sentence.text()
    qtbot.keyClick(tab.readout.editor, Qt.Key_Escape)
    settle(tab)
    assert not tab.readout.editor.isVisible() and not tab.session.history.past


def test_one_of_three_classes_can_be_given_other_weights(tab, qtbot):
    tab.session.load(state_of(example("Three classes")))
    settle(tab)
    before = tab.session.scene.model.rows
    type_equation(tab, qtbot, "x1 - 1", row=1)
    assert tab.session.scene.model.rows == [before[0], [1, 0, -1], before[2]]


def test_dragging_the_line_moves_it_and_a_click_on_it_still_places_a_point(tab):
    session = tab.session
    session.load(state_of(PAIR))
    session.choose(snap=True)
    settle(tab)
    drag(tab.canvas, (0, 0.5), (0.5, 0.5), (1, 0.5))
    settle(tab)
    assert session.scene.model.coefficients == pytest.approx((0.5, 0, -0.5))
    session.undo()
    settle(tab)
    click(tab.canvas, (0, 0.5))
    assert (len(session.state.points), session.state.own_model) == (3, None)


def test_the_landscape_shows_j_and_a_drag_in_it_moves_the_line(tab, qtbot):
    session = tab.session
    session.set("Descent", algorithm="descent", loss="logistic")
    session.open_pane("Landscape")
    pane = tab.pane("Landscape")
    settle(tab)
    qtbot.waitUntil(lambda: pane.found is not None)
    problem, model, found = session.state.problem, session.scene.model, pane.found
    best_offset = session.scene.fit.solution.model.biases[0]
    corner = LinearModel.line(found.across[-1], found.up[0], best_offset)
    expected = objective(corner, problem.inputs, problem.labels, problem.lam, problem.loss)
    assert pane.found.objectives[0, -1] == pytest.approx(expected)
    path = np.transpose(pane.path.getData())
    assert path[[0, -1]] == pytest.approx(np.array([[0, 0], model.weights[0]]))
    best = session.scene.fit.solution.model.weights[0]
    tail, tip = np.transpose(pane.arrow.getData())[:2]
    assert (
        np.ravel(pane.optimum.getData()) == pytest.approx(best) and (tip - tail) @ (best - tail) > 0
    )
    view = pane.plot.getViewBox()
    pixels = [
        QPointF(pane.plot.mapFromScene(view.mapViewToScene(QPointF(x, 0.2)))) for x in (0.1, 0.5)
    ]
    drag_pixels(pane.plot.viewport(), pixels)
    settle(tab)
    assert session.scene.model.coefficients == pytest.approx((0.5, 0.2, best_offset), abs=0.02)
    assert len(session.history.past) == 2


@pytest.mark.parametrize("count", [21, 5000])
def test_the_landscape_holds_the_whole_path_and_is_lowest_at_the_star(tab, qtbot, count):
    random, labels = np.random.default_rng(0), np.arange(count) % 2
    points = PointSet.of(random.normal(size=(count, 2)) * 8 + 30 + 9 * labels[:, None], labels)
    tab.session.load(state_of(points, algorithm="perceptron", passes=2))
    tab.session.open_pane("Landscape")
    pane = tab.pane("Landscape")
    settle(tab)
    qtbot.waitUntil(lambda: pane.found is not None and pane.path.xData is not None)
    qtbot.waitUntil(lambda: pane.found is not None)
    (low, high), path = np.transpose(pane.plot.viewRange()), np.transpose(pane.path.getData())
    assert ((low < path) & (path < high)).all()
    across, up, heights = pane.found
    row, column = np.unravel_index(heights.argmin(), heights.shape)
    best = tab.session.scene.fit.solution.model.weights[0]
    assert np.ravel(pane.optimum.getData()) == pytest.approx(best)
    assert (across[column], up[row]) == pytest.approx(best)


def test_the_landscape_of_a_large_model_offers_its_largest_weights(tab, qtbot):
    inputs = np.random.default_rng(0).normal(size=(30, 300))
    tab.session.load(state_of(PointSet.of(inputs, np.arange(30) % 3, tuple("ABC"))))
    settle(tab)
    tab.session.open_pane("Landscape")
    pane, weights = tab.pane("Landscape"), tab.session.scene.model.weights
    label, feature = np.unravel_index(np.abs(weights).argmax(), weights.shape)
    assert pane.axes[0].count() == 40
    pane.axes[0].display(label * 301 + feature)
    assert pane.axes[0].currentIndex() >= 0


def test_pointing_at_a_mark_on_the_loss_lights_up_its_point_and_back(tab):
    session = tab.session
    session.open_pane("Loss")
    pane, row = tab.pane("Loss"), int(session.scene.metrics.losses.argmax())
    pane.grab()
    mark = session.scene.metrics.agreements[row], session.scene.metrics.losses[row]
    at = pane.plot.mapFromScene(pane.plot.getViewBox().mapViewToScene(QPointF(*mark)))
    mouse(pane.plot.viewport(), QEvent.MouseMove, QPointF(at))
    assert session.highlight.rows == (row,)
    session.point_at()
    hover(tab.canvas, session.state.points.inputs[row])
    assert np.ravel(pane.selected.getData()) == pytest.approx(mark)


def test_conventions_show_only_where_they_apply_and_are_saved(tab, window, tmp_path):
    section, controls, session = tab.sections["Conventions"], tab.controls, tab.session
    assert not controls.step.isVisible()
    controls.choose_form("reg")
    type_into(controls.lam.field, "0.25")
    controls.method.chosen.emit(("svm", "descent", ""))
    controls.learner.buttons["logistic"].click()
    assert controls.batch.isVisible() and not controls.delta.slider.isVisible()
    assert controls.delta.reason.text() == "The logistic loss has no margin Δ."
    type_into(controls.step.field, "0.3")
    type_into(controls.batch.field, "2")
    section.ties.chosen.emit("positive")
    session.set("Own line", line=(1, 2, 3))
    session.choose(notation="w")
    finish(write_experiment(window.workspace.experiment(), tmp_path / "saved.lcgui"))
    saved = finish(read_experiment(tmp_path / "saved.lcgui"))
    found = saved.state.settings
    assert (found.algorithm, found.loss, found.lam) == ("descent", "logistic", 0.5)
    assert (found.step, found.batch, found.ties) == (0.3, 2, "positive")
    assert (found.line, saved.notation) == ((1, 2, 3), "w")


def test_what_carries_over_to_an_opened_table_is_said_and_can_be_reset(tab, window):
    tab.session.set("Homework", algorithm="perceptron", offset=False, start=(1, 2, 0))
    window.workspace.import_points(example("Separable"))
    settle(tab)
    assert "start (1, 2, 0), no offset" in tab.status.sentence.text()
    tab.status.button.click()
    assert tab.session.state.settings == state_of([], algorithm="perceptron").settings


def test_a_hidden_boundary_is_not_described(tab):
    tab.session.choose(hidden=frozenset({"boundary"}))
    assert tab.status.sentence.text() == "The boundary is hidden."
    tab.status.button.click()
    assert not tab.session.options.hidden


@pytest.mark.parametrize("algorithm", ["svm", "perceptron"])
def test_w_and_b_replace_theta_everywhere_but_in_the_users_names(tab, window, algorithm):
    points, session = example("Overlapping"), tab.session
    session.load(
        state_of(PointSet.of(points.inputs, points.labels, ("θ", "φ")), algorithm=algorithm)
    )
    session.unfold(frozenset(tab.sections))
    session.seek(1)
    session.commands.run("notation.w")
    for pane in session.panes:
        session.open_pane(pane)
        shown = settle(tab)
        widgets = [each for each in tab.findChildren(QWidget) if each.isVisible()]
        texts = [each.toolTip() for each in widgets if each not in tab.toolbar.chips]
        texts += [each.text() for each in widgets if isinstance(each, QLabel | QAbstractButton)]
        texts += [*legend(tab.canvas), *shown, *shown.values()]
        for figure in tab.figures()[1:]:
            captions = getattr(figure, "captions", ())
            texts += captions() if callable(captions) else captions
        assert {text.strip("\u200e\u2068\u2069") for text in texts if "θ" in text} == {"θ"}
    assert "length ‖w‖" in shown and tab.sections["Conventions"].offset.text() == "Offset b"


@pytest.mark.parametrize(("last", "after"), [([-3, 0, 0], ""), ([3, 0, 0], "Add x₁² + x₂²")])
def test_a_button_that_changes_under_the_press_does_nothing(tab, qtbot, last, after):
    """The press ends the typing, and the new sentence has no button, or another one."""
    tab.session.load(state_of([*PAIR, last], delta=0))
    settle(tab)
    button, field = tab.status.button, tab.controls.delta.field
    assert button.text() == "Set Δ = 1"
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "2")
    typed = tab.session.state.with_settings(delta=2).settings
    button.click()
    settle(tab)
    assert (tab.session.state.settings, button.text()) == (typed, after)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_click_on_a_loss_plot_with_no_room_selects_nothing(tab):
    tab.session.open_pane("Loss")
    settle(tab)
    plot = tab.pane("Loss").plot
    plot.setFixedHeight(30)
    plot.grab()
    assert plot.getViewBox().height() == 0
    for across in range(0, plot.width(), 20):
        drag_pixels(plot.viewport(), [QPointF(across, 20)])
        assert not len(tab.session.selection)

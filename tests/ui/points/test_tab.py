import random

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt
from PySide6.QtWidgets import QApplication

from lcgui.learn.learners import LEARNERS
from lcgui.state.points.examples import EXAMPLES, example
from lcgui.state.points.order import Order
from lcgui.state.points.point_set import PointSet
from lcgui.state.points.state import PointsState
from lcgui.ui.points.panes.cell_image import CellImage
from lcgui.ui.points.panes.table import PointTable
from lcgui.workspace.points import edits
from tests.state.points.scenes import scene_of, state_of
from tests.ui.points.hands import click, drag, drag_pixels, legend, type_into

LI = [[3, 3, 1], [4, 3, 1], [1, 1, 0]]


def opened(tab, name):
    tab.session.open_pane(name)
    QApplication.processEvents()
    return tab.pane(name)


def shown(tab):
    return {entry.name: entry.value for entry in tab.readout.entries}


def test_a_slider_drag_is_live_and_one_undo_step(tab):
    slider, session, margins = tab.controls.lam.slider, tab.session, []
    start = slider.width() * slider.value() / slider.maximum()
    path = [QPointF(start + 20 * k, slider.height() / 2) for k in range(4)]
    drag_pixels(slider, path, each=lambda: margins.append(session.scene.training.margin))
    assert margins[0] < margins[1] < margins[2]
    assert len(session.history.past) == 1
    tab.session.undo()
    assert tab.controls.lam.field.text() == "0.1"


@pytest.mark.parametrize(
    ("text", "value"), [("0.5", 0.5), ("0,5", 0.5), ("1e-4", 1e-4), ("x", 0.1), ("-1", 0.1)]
)
def test_typed_values(tab, text, value):
    field = tab.controls.lam.field
    type_into(field, text)
    assert tab.session.state.lam == value
    assert (field.property("role") == "error") == (value == 0.1)


@pytest.mark.parametrize("last_key", [Qt.Key_Tab, Qt.Key_Return])
def test_homework_typed_straight_into_the_table(tab, qtbot, last_key):
    tab.session.commands.run("points.clear")
    table = opened(tab, "Table").table
    table.setFocus()
    table.setCurrentIndex(table.rows.index(0, 1))
    for place, text in enumerate(["-1", "-1", "1", "1", "0", "-1", "-1", "1,5", "+1"]):
        qtbot.keyClicks(QApplication.focusWidget(), text[0])
        qtbot.keyClicks(QApplication.focusWidget(), text[1:])
        qtbot.keyClick(QApplication.focusWidget(), last_key if place % 3 == 2 else Qt.Key_Tab)
        QApplication.processEvents()
    assert tab.session.state.points.inputs.tolist() == [[-1, -1], [1, 0], [-1, 1.5]]
    assert tab.session.camera.view == pytest.approx((-1.625, -1.625, 1.625, 2.125))  # close up
    tab.controls.learner.buttons["perceptron"].click()
    tab.sections["Conventions"].header.click()
    tab.sections["Conventions"].offset.click()
    assert (shown(tab)[""], shown(tab)["mistakes"]) == ("−2 x₁ + 0.5 x₂ = 0", "2")


def test_typing_keeps_a_view_that_the_user_chose(tab):
    tab.session.camera.show(wide := (-90, -90, 90, 90))
    rows = opened(tab, "Table").table.rows
    assert rows.setData(rows.index(0, 1), "1") and tab.session.camera.view == wide


def test_a_bad_cell_changes_nothing_and_says_why(tab):
    rows, before = opened(tab, "Table").table.rows, tab.session.state
    assert not rows.setData(rows.index(0, 1), "cat")
    assert tab.session.state is before
    assert "is not a number" in tab.status.sentence.text()


def test_the_sorted_table_shares_its_selection_with_the_canvas(tab):
    table, session = opened(tab, "Table").table, tab.session
    table.sortByColumn(6, Qt.AscendingOrder)
    ranked = np.argsort(session.scene.metrics.agreements)
    table.selectRow(0)
    assert session.selection.tolist() == [ranked[0]]
    assert table.rows.index(0, 10).data() == "wrong side"
    click(tab.canvas, session.state.points.inputs[ranked[-1]])
    assert [index.row() for index in table.selectionModel().selectedRows()] == [len(ranked) - 1]
    table.copy()
    assert len(QApplication.clipboard().text().splitlines()) == 2


@pytest.mark.parametrize(
    ("unit", "times"),
    [("visit", [1, 2, 3]), ("update", [1, 3, 6, 9, 10, 12, 15]), ("pass", [3, 6, 9])],
)
def test_stepping_forwards_and_back(tab, unit, times):
    tab.session.load(state_of(LI, algorithm="perceptron"))
    timeline, seen = tab.timeline, []
    timeline.unit.display(unit)
    timeline.first.click()
    for button in [timeline.forward] * len(times) + [timeline.back] * len(times):
        button.click()
        seen.append(tab.session.scene.time)
    assert seen == [*times, *times[-2::-1], 0]


def test_an_edit_keeps_the_place_on_the_timeline(tab):
    tab.session.load(state_of(LI, algorithm="perceptron"))
    tab.session.camera.fit()
    tab.session.choose(snap=True)
    tab.timeline.slider.setValue(3)
    drag(tab.canvas, (1, 1), (2, 1))
    assert (tab.session.scene.time, tab.session.scene.model.coefficients) == (3, (1, 2, 0))
    assert "the update, tip to tail" in legend(tab.canvas)


def test_playing_runs_to_the_result(tab, qtbot, monkeypatch):
    monkeypatch.setattr("lcgui.ui.points.timeline.PLAY_MILLISECONDS", {"update": 1})
    tab.session.load(state_of(LI, algorithm="perceptron"))
    qtbot.keyClick(tab.canvas, Qt.Key_Space)
    assert tab.timeline.playing
    qtbot.waitUntil(lambda: not tab.timeline.playing)
    assert "converged" in tab.status.sentence.text()


def test_the_mistake_bound_is_given(tab, qtbot):
    tab.session.load(state_of(LI, algorithm="perceptron"))
    pane = opened(tab, "Training")
    assert pane.remark.text() == "7 mistakes; at most (R/γ)² = (5.099/0.4714)² = 117."


def test_exported_curves_name_the_learner_that_made_them(tab):
    assert opened(tab, "Training").errors.captions()[-1].startswith("Pegasos, λ = 0.1")
    assert opened(tab, "λ sweep").losses.captions()[-1].startswith("SVM, λ = 0.1")


def test_every_point_lies_on_the_hinge(tab):
    curves = opened(tab, "Loss").classes[:2]
    z, losses = (np.concatenate([curve.getData()[axis] for curve in curves]) for axis in (0, 1))
    assert len(z) == len(tab.session.state.points)
    assert losses == pytest.approx(np.maximum(0, 1 - z))


def test_the_sweep_sets_lambda(tab, qtbot):
    pane = opened(tab, "λ sweep")
    for _ in range(2):  # hold out points, then take the best λ
        qtbot.waitUntil(lambda: pane.found is not None)
        pane.action.click()
    assert tab.session.state.lam == pane.found.best
    at = pane.losses.mapFromScene(pane.losses.getViewBox().mapViewToScene(QPointF(1, 0.5)))
    qtbot.mouseClick(pane.losses.viewport(), Qt.LeftButton, pos=at)
    assert tab.session.state.lam == 10


def test_a_variant_stays_chosen_with_three_classes(tab):
    tab.controls.method.chosen.emit(("svm", "pegasos", "shrinking step"))
    edits.load_example(tab.session, "Three classes", 0)
    tab.sections["What if"].header.click()
    hand = tab.sections["What if"].hand
    assert not hand.isEnabled() and "two classes" in hand.toolTip()
    assert tab.session.scene.fit.timeline.learner.key == "pegasos"
    assert tab.session.scene.model.weights.shape == (3, 2)


def test_a_long_run_says_that_the_picture_is_old_and_can_be_cancelled(tab):
    tab.session.set("Long", algorithm="pegasos", passes=100_000)
    assert tab.status.progress.isVisible()
    assert "boundary, out of date" in legend(tab.canvas)
    tab.status.button.click()
    assert not tab.session.busy
    assert (tab.status.button.text(), shown(tab)[""]) == ("Fit again", "Out of date")
    type_into(tab.controls.passes.field, "3")
    assert tab.session.is_current


def test_slow_fits_still_land_during_a_drag(tab, qtbot, monkeypatch):
    monkeypatch.setattr("lcgui.workspace.points.session.FRAME_SECONDS", 1e-9)
    monkeypatch.setattr("lcgui.workspace.points.session.PATIENCE_SECONDS", 60)
    session, fits = tab.session, set()
    for step in range(60):
        session.edit("λ", session.state.with_lambda(1 + step), gesture=True)
        QApplication.processEvents()
        fits.add(session.scene.state.lam)
    qtbot.waitUntil(lambda: session.is_current)
    assert len(fits) > 2


def random_edit(tab, chance):
    session = tab.session
    state, count = session.state, len(session.state.points)
    session.select(chance.sample(range(count), min(count, 2)))
    place = (chance.randint(-3, 3), chance.randint(-3, 3))
    settings = {
        "algorithm": chance.choice(list(LEARNERS)),
        "passes": chance.choice([1, 7, 40]),
        "lam": 10.0 ** chance.randint(-6, 1),
        "cost": chance.choice([None, 1.0]),
        "delta": chance.choice([0.0, 1.0, 2.5]),
        "offset": chance.random() < 0.7,
        "hard_margin": chance.random() < 0.3,
        "held_out": chance.choice([0.0, 0.3]),
        "order": Order(
            chance.choice(["shuffle", "from", "list"]),
            count // 2,
            tuple(session.selection[::-1].tolist()),
        ),
    }
    name = chance.choice(list(settings))
    chance.choice(
        [
            *[lambda: session.set(name, **{name: settings[name]})] * 4,
            lambda: click(tab.canvas, place),
            lambda: count and drag(tab.canvas, state.points.inputs[0], place),
            lambda: session.commands.run("points.delete"),
            lambda: edits.relabel(session, 1),
            lambda: session.commands.run(
                chance.choice(["points.toggle_off", "points.toggle_role"])
            ),
            lambda: session.commands.run("points.pin"),
            lambda: session.commands.run("points.without_support"),
            lambda: edits.load_example(tab.session, chance.choice(list(EXAMPLES)), 1),
            lambda: session.seek(chance.choice([None, 0, 5, 10**6])),
            tab.session.undo,
            tab.session.undo,
            tab.session.redo,
        ]
    )()


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits_the_picture_equals_a_fresh_fit(tab, qtbot, seed):
    chance, session = random.Random(seed), tab.session
    if seed == 0:  # large enough for one fit to start from the last
        xy = np.random.default_rng(0).normal(size=(2500, 2))
        edits.import_points(tab.session, PointSet.of(xy, xy.sum(axis=1) + xy[::-1, 0] > 0))
    for _ in range(15):
        for _ in range(chance.randint(1, 6)):
            random_edit(tab, chance)
        while session.busy:
            QApplication.processEvents()
        state, scene = session.state, session.scene
        fresh = scene_of(
            PointsState(state.points, state.settings, state.pins, state.hand_line), session.cursor
        )
        assert session.is_current
        for ours, theirs in (
            (scene.model, fresh.model),
            (scene.reference_model, fresh.reference_model),
        ):
            assert (ours and ours.coefficients) == (
                theirs and pytest.approx(theirs.coefficients, abs=1e-10)
            )
        assert np.array_equal(scene.support, fresh.support)
        assert (scene.time, scene.fit.separable) == (fresh.time, fresh.fit.separable)


def test_class_names_stay_text(tab):
    points = example("Separable")
    edits.import_points(tab.session, PointSet.of(points.inputs, points.labels, ("<b>x</b>", "R&D")))
    first, second = tab.toolbar.chips[:2]
    assert "&lt;b&gt;x" in first.toolTip()
    assert second.text() == "R&&D"


def test_a_sorted_row_stays_put_while_it_is_typed_into(tab):
    table = opened(tab, "Table").table
    table.sortByColumn(1, Qt.AscendingOrder)
    table.setFocus()
    leftmost = table.rows.point(0)
    for column in (1, 2):
        table.rows.setData(table.rows.index(0, column), "9")
    assert tab.session.state.points.inputs[leftmost].tolist() == [9, 9]


def test_commands_work_wherever_the_focus_is(tab, qtbot):
    field = tab.controls.lam.field
    type_into(field, "1")
    qtbot.keyClick(field, "z", Qt.ControlModifier)
    assert tab.session.state.lam == 0.1
    field.selectAll()
    qtbot.keyClicks(field, "1e-2")  # the E must not pick the eraser
    qtbot.mouseClick(tab.controls.learner.buttons["perceptron"], Qt.LeftButton)
    assert (tab.session.state.lam, tab.session.options.tool) == (0.01, "place")
    tab.controls.passes.slider.setFocus()
    qtbot.keyClick(tab.controls.passes.slider, Qt.Key_Home)
    qtbot.waitUntil(lambda: not tab.session.busy)  # on a busy machine a fit can miss its frame
    assert (tab.session.cursor, tab.session.state.settings.passes, shown(tab)["so far"]) == (
        0,
        20,
        "start",
    )
    edits.load_example(tab.session, "XOR", 0)
    assert tab.session.cursor is None


def test_the_printed_line_is_the_drawn_one_far_from_the_origin(tab):
    tab.session.load(
        state_of([[1e6, 1e6, 1], [1e6 + 1, 1e6 + 2, 1], [1e6 + 3, 1e6, 0]], hard_margin=True)
    )
    a, b, c = (float(shown(tab)[name].replace("−", "-")) for name in ("θ₁", "θ₂", "θ₀"))
    assert a * 1e6 + b * 1e6 + c == pytest.approx(1, abs=0.01)


def test_progress_paints_nothing_while_the_views_are_catching_up(tab):
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Paint:
                painted.append(watched)
            return False

    rows = opened(tab, "Table").table.viewport()
    tab.status.progress.show()
    QApplication.processEvents()
    rows.installEventFilter(Watcher(rows))
    rows.update()
    for share in (0.5, None, 0.9):
        tab.status.progress.set_share(share)
    assert not painted
    QApplication.processEvents()
    assert painted
    assert tab.status.progress.value() == 900


def test_the_table_on_screen_keeps_up_with_a_drag(window, tab, qtbot):
    """Only parts of it are painted again, so the screen is compared with a fresh painting."""
    session = tab.session
    session.open_pane("Table")
    session.select([2])
    viewport = window.findChild(PointTable).viewport()
    for shift in (0.5, 1.5, 3):
        moved = session.state.changed("inputs", session.selection, [[shift, -shift]])
        session.edit("Move", moved, gesture=True)
        qtbot.wait(20)
        area = QRect(viewport.mapTo(window, QPoint()), viewport.size())
        on_screen = window.screen().grabWindow(window.winId()).copy(area).toImage()
        fresh = viewport.grab().toImage()
        assert on_screen.convertToFormat(fresh.format()) == fresh


def test_the_table_after_a_drag_looks_as_if_painted_anew(tab):
    """It paints only the cells that have changed."""
    tab.session.open_pane("Table")
    table = tab.pane("Table").table
    tab.session.select([0])
    QApplication.processEvents()
    before = table.grab().toImage()
    start = tuple(tab.session.state.points.inputs[0])
    drag(tab.canvas, start, (0.123, -0.456))
    QApplication.processEvents()
    kept = table.grab().toImage()
    table._image = CellImage()
    assert kept == table.grab().toImage() != before


def test_an_earlier_reference_goes_with_its_features_though_a_fit_was_refused(tab, qtbot):
    session = tab.session
    for changes in ({"features": ("x1", "x2", "x1^2")}, {"lam": 0}):
        session.set("Change", **changes)
        qtbot.waitUntil(lambda: not session.busy)
    assert session.scene.model is None and session.earlier_reference.dimensions == 3
    session.set("Change", features=())
    qtbot.waitUntil(lambda: not session.busy)
    assert session.earlier_reference is None

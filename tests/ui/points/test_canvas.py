import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from lcgui.learn.metrics import Support
from lcgui.state.points.point_set import PointSet
from lcgui.ui.points.picture.comparisons import hand_handles
from lcgui.ui.theme import LIGHT
from lcgui.workspace.points import edits
from lcgui.workspace.points.overlays import OVERLAYS
from tests.state.points.scenes import state_of
from tests.ui.painted import listen, text_faults, words
from tests.ui.points.hands import (
    LEFT,
    RIGHT,
    click,
    colour_at,
    drag,
    drag_pixels,
    hover,
    legend,
    mouse,
)


@pytest.fixture
def empty(tab):
    tab.session.commands.run("points.clear")
    tab.session.choose(snap=True)
    return tab


def test_the_first_picture_has_five_keys_named_lines_and_one_number(tab):
    assert legend(tab.canvas) == ["boundary", "margins", "distances", "support vectors", "errors"]
    said = " ".join(words(tab.canvas))
    assert all(each in said for each in ("decision boundary", "score +1", "score −1"))
    assert "margin d = 1.06" in said and said.count("1.06") == 1
    tab.session.select(np.flatnonzero(tab.session.scene.support == Support.ON_MARGIN)[:1])
    assert " ".join(words(tab.canvas)).count("1.06") == 2


def test_a_click_on_the_legend_switches_an_overlay_and_moves_no_key(tab, qtbot):
    canvas, session = tab.canvas, tab.session
    before, state = canvas.grab().toImage(), session.state
    boxes = [box for _, box in canvas.entries]
    for is_hidden in (True, False):
        qtbot.mouseClick(canvas, LEFT, pos=boxes[1].center().toPoint())
        QApplication.sendEvent(canvas, QEvent(QEvent.Leave))
        assert (canvas.grab().toImage() != before) == is_hidden
        assert ("margins" in session.options.hidden) == canvas.legend[1].is_off == is_hidden
        assert [box for _, box in canvas.entries] == boxes and session.state is state


def test_the_thin_line_and_the_perceptrons_margins_wait_until_asked(tab):
    tab.session.show_overlay("companion")
    assert any(text.startswith("after 20 passes") for text in words(tab.canvas))
    tab.session.set("Perceptron", algorithm="perceptron")
    assert "score +1" not in words(tab.canvas)
    tab.session.show_overlay("delta lines")
    assert "score +1" in words(tab.canvas)


@pytest.mark.parametrize(
    "pointed", [{"rows": [3]}, {"overlay": "boundary"}, {"overlay": "support"}]
)
def test_what_is_pointed_at_lights_up(tab, pointed):
    before = tab.canvas.grab().toImage()
    tab.session.point_at(**pointed)
    assert tab.canvas.grab().toImage() != before
    tab.session.point_at()
    assert tab.canvas.grab().toImage() == before


def test_a_screen_reader_hears_of_the_selected_point_and_of_what_changed(tab, qtbot, monkeypatch):
    heard = listen(monkeypatch)
    tab.session.load(state_of([[2, 0, 1], [-2, 0, 0]], hard_margin=True))
    tab.canvas.setFocus()
    qtbot.keyClick(tab.canvas, Qt.Key_Period)
    assert heard[-1].startswith("Point 1 at (2, 0)") and "2 points" not in heard[-1]
    tab.session.edit("Move", tab.session.state.changed("inputs", np.array([1]), [[-4, 0]]))
    assert "margin 3" in heard[-1] and "Point 1" in tab.canvas.accessibleDescription()


def test_clicks_place_both_classes_and_the_picture_follows(empty):
    canvas, session = empty.canvas, empty.session
    click(canvas, (2, 1))
    assert "one class" in empty.status.sentence.text()
    click(canvas, (-2, 1), RIGHT)
    assert session.state.points.inputs.tolist() == [[2, 1], [-2, 1]]
    assert session.state.points.labels.tolist() == [1, 0]
    assert session.scene.model.coefficients == pytest.approx((0.5, 0, 0))
    assert colour_at(canvas, (0, -1.5)).lightness() < 90
    assert colour_at(canvas, (2, 1)) == QColor(LIGHT.classes[1])
    warm, cool = (colour_at(canvas, (x, -2.5)) for x in (3.5, -3.5))
    assert warm.red() > warm.blue() and cool.blue() > cool.red()


def test_a_drag_refits_at_every_move_and_is_one_undo_step(tab):
    session, before = tab.session, tab.session.state
    row = np.flatnonzero(session.scene.support == Support.ON_MARGIN)[0]
    start, seen = before.points.inputs[row], []
    path = [np.add(start, (0.2 * k, 0)) for k in range(4)]
    drag(
        tab.canvas,
        *path,
        each=lambda: seen.append(session.is_current and session.scene.model.coefficients),
    )
    assert len(set(seen)) == 3 and all(seen)
    assert session.state.points.inputs[row] == pytest.approx(path[-1], abs=0.02)
    assert [step.name for step in session.history.past] == ["Move"]
    tab.session.undo()
    assert session.state.same_as(before)
    tab.session.redo()
    assert session.scene.model.coefficients == seen[-1]


def test_in_mid_drag_the_legend_follows_and_no_labels_overlap(tab, qtbot):
    canvas, session = tab.canvas, tab.session
    session.load(state_of([[2, 0, 1], [3, 2, 1], [-2, 0, 0], [-3, 1, 0], [-3, -2, 0]]))
    session.choose(hidden=frozenset())
    assert "errors" not in legend(canvas)
    mouse(canvas, QEvent.MouseButtonPress, canvas.frame.pixel((3, 2)), LEFT, LEFT)
    for place in ((1, 1.5), (-1, 1), (-2.8, 0)):
        mouse(canvas, QEvent.MouseMove, canvas.frame.pixel(place), held=LEFT)
        qtbot.wait(1)
    qtbot.waitUntil(lambda: "errors" in [key.text for key in canvas.legend])
    assert not text_faults(canvas)


def test_undo_in_mid_drag_ends_the_drag(empty):
    canvas = empty.canvas
    click(canvas, (1, 1))
    mouse(canvas, QEvent.MouseButtonPress, canvas.frame.pixel((1, 1)), LEFT, LEFT)
    empty.session.undo()
    mouse(canvas, QEvent.MouseMove, canvas.frame.pixel((3, 3)), held=LEFT)
    assert len(empty.session.state.points) == 0


def test_panning_and_zooming_hold_the_place_under_the_pointer(tab):
    canvas, count = tab.canvas, len(tab.session.state.points)
    start, end = QPointF(60, 300), QPointF(160, 340)
    held = canvas.frame.place(60, 300)
    drag_pixels(canvas, [start, end])
    unit = canvas.frame.unit
    wheel = QWheelEvent(
        end, end, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(canvas, wheel)
    assert canvas.frame.unit > unit
    assert canvas.frame.place(160, 340) == pytest.approx(held)
    assert len(tab.session.state.points) == count


def test_box_selection_relabel_and_delete(tab, qtbot):
    session, xy = tab.session, tab.session.state.points.inputs
    inside = np.flatnonzero((xy < 0).all(axis=1))
    drag(tab.canvas, (-5, -3), (0, 0), keys=Qt.ShiftModifier)
    assert session.selection.tolist() == inside.tolist()
    qtbot.keyClick(tab.canvas, "2")
    assert session.state.points.labels[inside].all()
    qtbot.keyClick(tab.canvas, Qt.Key_Delete)
    assert len(session.state.points) == len(xy) - len(inside)


def test_brush_and_eraser_are_one_step_each(empty, qtbot):
    session, stroke = empty.session, [(x, 0) for x in range(-3, 4)]
    empty.session.choose(snap=False)
    qtbot.keyClick(empty.canvas, "B", Qt.ShiftModifier)
    drag(empty.canvas, *stroke)
    assert len(session.state.points) == 21
    qtbot.keyClick(empty.canvas, "e")
    drag(empty.canvas, (-5, 0), (5, 0))
    assert (np.abs(session.state.points.inputs[:, 1]) * empty.canvas.frame.unit > 16).all()
    assert [step.name for step in session.history.past] == ["Clear", "Brush", "Erase"]


def test_points_can_be_placed_and_moved_from_the_keyboard(empty, qtbot):
    canvas = empty.canvas
    for key in (Qt.Key_Return, Qt.Key_Right, Qt.Key_Right):
        qtbot.keyClick(canvas, key)
    qtbot.keyClick(canvas, Qt.Key_Return, Qt.ShiftModifier)
    for key in (Qt.Key_Period, Qt.Key_Up):
        qtbot.keyClick(canvas, key)
    points = empty.session.state.points
    assert (points.inputs.tolist(), points.labels.tolist()) == ([[0, 1], [2, 0]], [1, 0])
    assert len(empty.session.history.past) == 4


@pytest.mark.parametrize("key", OVERLAYS)
def test_each_overlay_has_a_switch(tab, qtbot, key):
    session = tab.session
    session.edit("Pin", session.state.with_pin("pinned", session.scene.model).with_lambda(1))
    if not OVERLAYS[key].applies(session.state):
        session.set("Perceptron", algorithm="perceptron")
        session.seek(1 if key == "step" else None)
    if key == "probabilities":
        tab.session.set("Logistic", algorithm="logistic")
    qtbot.waitUntil(lambda: not session.busy)
    before, menu = tab.canvas.grab().toImage(), tab.canvas.show_menu.menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == OVERLAYS[key].title).trigger()
    assert tab.canvas.grab().toImage() != before


@pytest.mark.parametrize(("tool", "row"), [("place", 0), ("probe", None)])
def test_hover_and_probe_show_a_card(tab, tool, row):
    tab.session.choose(tool=tool)
    before = tab.canvas.grab().toImage()
    hover(tab.canvas, (-4, 2) if row is None else tab.session.state.points.inputs[row])
    assert tab.canvas.grab().toImage() != before


def test_the_handles_of_the_hand_made_line(empty):
    canvas, session = empty.canvas, empty.session
    session.load(state_of([[2, 0, 1], [-2, 0, 0]]))
    empty.sections["What if"].hand.click()
    for name, place in (("move", (1, 1)), ("turn", (1, 3)), ("width", (3, 0))):
        handles = hand_handles(session.state.hand_line, 1, True, canvas.hand_anchor(), canvas.frame)
        drag_pixels(canvas, [handles[name], canvas.frame.pixel(place)])
    assert session.state.hand_line == pytest.approx((0.5, 0, -0.5))
    assert ("your line’s J", "0.2625") in [entry[:2] for entry in empty.readout.entries]


@pytest.mark.parametrize("count", [1000, 20_000])
def test_a_cached_crowd_shows_a_moved_point_in_its_new_place_only(tab, qtbot, count):
    xy = np.random.default_rng(0).uniform(-1, 1, (count, 2))
    xy[0] = (1.8, 0.8)
    edits.import_points(tab.session, PointSet.of(xy, np.arange(count) % 2))
    tab.session.choose(hidden=frozenset(OVERLAYS))
    tab.canvas.grab()
    drag(tab.canvas, (1.8, 0.8), (1.7, 0.3), (1.7, -0.7), each=tab.canvas.grab)
    tab.session.select([])
    assert colour_at(tab.canvas, (1.7, -0.7)) == QColor(LIGHT.classes[0])
    assert min(colour_at(tab.canvas, place).lightness() for place in ((1.8, 0.8), (1.7, 0.3))) > 220


def test_a_legend_too_long_for_the_canvas_leaves_room_for_the_picture(tab):
    state = tab.session.state
    for number in range(8):
        state = state.with_pin(f"pin {number} " + "with a long name " * 4, tab.session.scene.model)
    tab.session.edit("Pin", state)
    tab.canvas.setFixedSize(240, 160)
    image = tab.canvas.grab().toImage()  # a Qt warning would fail the test
    assert tab.canvas.entries[-1][1].bottom() < 60
    assert len({image.pixel(x, 120) for x in range(40, 200)}) > 2

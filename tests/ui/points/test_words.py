"""Which words decide: the Weights pane and the picture, with texts."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from lcgui.explain.points.contributions import adding_up
from lcgui.explain.points.words import strongest_words, weigh_text
from lcgui.formats.example_tables import example_table
from lcgui.state.points.point_set import PointSet
from lcgui.state.points.projections import project
from lcgui.state.points.viewpoint import Viewpoint
from lcgui.workspace.points import edits
from tests.state.points.scenes import scene_of, state_of
from tests.ui.painted import text_faults, words

REVIEWS = example_table("Film reviews")
THREE = PointSet.of_columns(
    [REVIEWS.strings[0].values, np.arange(48.0) % 5],
    np.arange(48) % 3,
    ("a", "b", "c"),
    ("t", "n"),
    [0],
)


@pytest.fixture
def view(tab, qtbot):
    edits.load_example(tab.session, "Film reviews")
    tab.session.open_pane("Weights")
    qtbot.waitUntil(lambda: not tab.session.busy)
    QApplication.processEvents()
    return tab.pane("Weights").words


@pytest.mark.parametrize("settings", [{}, {"counts": True}, {"stop_words": ("Good",)}])
def test_the_tints_and_the_offset_add_up_to_each_score(settings):
    scene = scene_of(state_of(REVIEWS, held_out=0.3, **settings))
    for row, score in enumerate(scene.metrics.scores[:, 0]):
        tints = sum(word.adds or 0 for word in weigh_text(scene, row).words)
        assert tints + scene.model.biases[0] == pytest.approx(score, abs=1e-9)


def test_a_sum_stays_short_and_says_when_rounding_spoils_it():
    assert adding_up([1.5, -0.25]) == "1.5 − 0.25 = 1.25"
    assert adding_up([0.07 / 3, -0.005 / 3]) == "0.0233333 − 0.0016667 ≈ 0.0216667"
    assert adding_up([1.0002, -1]) == "1.0002 − 1 = 0.0002"


def test_a_bag_of_words_cannot_see_not_good():
    scene = scene_of(state_of(REVIEWS, stop_words=("the",)))
    text = weigh_text(scene, "The zebra: not good, GOOD")
    marks = [word.mark for word in text.words]
    assert (marks[0], marks[1], marks[-1]) == ("stop word", "unknown", "again")
    assert weigh_text(scene, "not good").total.endswith("so class liked.")


@pytest.mark.parametrize("points", [REVIEWS, THREE])
def test_a_typed_text_is_placed_where_the_same_point_is(points):
    scene = scene_of(state_of(points))
    picture = project(scene.state, scene, Viewpoint())
    features = scene.state.features_of(points.like([points.cells(7)]))
    assert picture.places_of(features)[0] == pytest.approx(picture.places[7])


def test_each_class_lists_its_largest_weights_first():
    scene = scene_of(state_of(THREE))
    for found, weights in zip(
        strongest_words(scene.state, scene.model), scene.model.weights, strict=True
    ):
        assert found.weights == sorted(weights[weights > 0], reverse=True)


def test_a_sentence_crosses_the_boundary_key_by_key_and_can_be_kept(tab, view, qtbot):
    session = tab.session
    qtbot.keyClicks(view.sentence, "dull")
    assert view.total.text().endswith("so class disliked.")
    qtbot.keyClicks(view.sentence, " but <b>good")
    assert view.total.text().endswith("so class liked.")
    assert "“dull but <b>good”" in words(tab.canvas)
    assert not text_faults(view.text) and not text_faults(view.strongest)
    qtbot.keyClick(view.sentence, Qt.Key_Return)
    assert session.state.points.cells(48) == ["dull but <b>good"]
    assert session.state.unlabelled_rows.tolist() == [48] and not view.sentence.text()


def test_choosing_a_word_selects_its_texts(tab, view, qtbot):
    card = view.strongest
    cells = [cell for _, rank, cell in card._cells(0, card.area) if rank == 0]
    qtbot.mouseClick(card, Qt.LeftButton, pos=cells[1].center().toPoint())
    holding = [k for k, text in enumerate(REVIEWS.strings[0].values) if "good" in text.lower()]
    assert tab.session.selection.tolist() == holding
    assert (
        view.total.text() == "“good” is in 9 training texts: 1 of class disliked, 8 of class liked."
    )


def test_the_other_texts_fade_behind_those_with_a_common_word(tab, view):
    def colour(row):
        place = tab.canvas.frame.pixel(tab.session.camera.projection.places[row])
        return tab.canvas.grab().toImage().pixelColor(place.toPoint())

    rows = tab.session.camera.projection.places[:, 0].argsort()
    before = colour(rows[0]), colour(rows[-1])
    tab.session.select(rows[:20])
    assert colour(rows[0]) == before[0] and colour(rows[-1]).lightness() > before[1].lightness()


def test_the_words_follow_the_timeline_and_hidden_answers(tab, view, qtbot):
    session = tab.session
    session.edit("", session.state.with_learner("perceptron"))
    session.seek(1)
    qtbot.waitUntil(lambda: not session.busy)
    assert {"good", "film", "great", "cast"} <= set(words(view.strongest))
    assert "bad" not in words(view.strongest) and view.total.text().startswith("Point 1,")
    session.commands.run("view.conceal")
    assert not view.strongest.lists and view.text.text is None


def test_a_kernels_old_result_is_drawn_while_the_texts_are_fitted_without_it():
    old = scene_of(state_of(REVIEWS, kernel="rbf"))
    new = old.state.with_settings(kernel=None)
    places = (project(state, old, Viewpoint()).places for state in (new, old.state))
    assert next(places) == pytest.approx(next(places))


def test_a_trackpads_small_turns_add_up_to_one_step(view, qtbot):
    view.sentence.insert("good dull film " * 100)
    shown, at = [], QPointF(5, 5)
    for _ in range(12):
        details = Qt.NoButton, Qt.NoModifier, Qt.ScrollUpdate, False
        QApplication.sendEvent(view.text, QWheelEvent(at, at, QPoint(), QPoint(0, -10), *details))
        shown.append(len(view.text.text.words))
    assert shown[:11] == [300] * 11 and shown[11] < 300


@pytest.mark.parametrize("is_text", [True, False])
def test_a_chosen_word_is_dropped_when_the_features_change(view, qtbot, is_text):
    session, card = view.session, view.strongest
    card.choose(feature := card.lists[0].features[0])
    word = session.state.feature_names[feature]
    assert word in view.total.text()
    numbers = state_of([[k, k % 2] for k in range(len(REVIEWS))])
    session.edit("Change", session.state.with_settings(stop_words=(word,)) if is_text else numbers)
    qtbot.waitUntil(lambda: not session.busy)
    assert card.chosen is None
    assert not view.isVisible() or "training text" not in view.total.text()

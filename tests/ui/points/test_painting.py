"""Where the overlays put their ink, read back from the pixels as places in the plane."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from lcgui.learn.model import LinearModel
from lcgui.state.points.examples import example
from lcgui.state.points.point_set import PointSet
from lcgui.state.points.state import Pin
from lcgui.ui.points.picture.cloud import Cloud
from lcgui.ui.points.picture.frame import Frame
from lcgui.ui.points.picture.legend import draw_legend
from lcgui.ui.points.picture.overlays import paint_picture
from lcgui.ui.points.picture.surface import Subject, Surface
from lcgui.ui.theme import LIGHT
from lcgui.workspace.points.overlays import OVERLAYS
from tests.state.points.scenes import scene_of, state_of

SIZE, UNIT = 480, 40
PIXEL = 1 / UNIT
LIFT = ("x1", "x2", "x1^2 + x2^2")
# With Δ = 2 and a hard margin: θ = (0.8, 0.4), θ₀ = −0.4, and d = √5.
PAIR = [[2.5, 1, 1], [-1.5, -1, 0]]


@contextmanager
def painting(scene, overlays, choices=None, **details):
    """A surface that has the picture with only these overlays, and no labels yet."""
    image = QImage(SIZE, SIZE, QImage.Format_RGB888)
    subject = Subject(scene.state, scene, frozenset(OVERLAYS) - set(overlays), **details)
    with QPainter(image) as painter:
        frame = Frame((0, 0), UNIT, SIZE, SIZE)
        surface = Surface(painter, frame, LIGHT, subject, None, {} if choices is None else choices)
        paint_picture(surface, Cloud())
        yield surface


def painted(scene, *overlays):
    """The pixels, and what would have been labelled."""
    with painting(scene, overlays) as surface:
        image = surface.painter.device().copy()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(SIZE, SIZE, 3).astype(int)
    return pixels, [label[0] for label in surface.labels]


def places(mask):
    down, across = mask.nonzero()
    return np.column_stack([across + 0.5 - SIZE / 2, SIZE / 2 - down - 0.5]) / UNIT


def ink(scene, overlay, colour=None):
    """The places that the overlay changes: all of them, or those that it gives this colour."""
    pixels = painted(scene, overlay)[0]
    changed = (pixels != painted(scene)[0]).any(axis=2)
    if colour is not None:
        changed &= np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=2) <= 8
    assert changed.any()
    return places(changed)


def signed_distances(model, at):
    return model.scores(at)[:, 0] / model.norm


def best_leads(model, at):
    scores = np.sort(model.scores(at), axis=1)
    return scores[:, -1] - scores[:, -2]


@pytest.fixture
def pair():
    return scene_of(state_of(PAIR, hard_margin=True, delta=2))


def test_the_boundary_crosses_the_view_where_the_score_is_zero(pair):
    line = ink(pair, "boundary", LIGHT.ink)
    assert np.abs(line @ (0.8, 0.4) - 0.4).max() < 2 * PIXEL
    assert np.ptp(line[:, 1]) > 11


def test_margin_lines_and_band_end_where_the_score_is_delta(pair):
    distances = signed_distances(pair.model, ink(pair, "margins"))
    assert (distances.min(), distances.max()) == pytest.approx((-(5**0.5), 5**0.5), abs=2 * PIXEL)
    assert len(distances) * PIXEL**2 > 0.95 * 5 * 12  # the band is filled: 5 wide, 12 high
    dashes = signed_distances(pair.model, ink(pair, "margins", LIGHT.muted))
    for side in (-1, 1):
        assert np.count_nonzero(np.abs(dashes - side * 5**0.5) < PIXEL) > 50
    assert painted(pair, "margins")[1] == ["margin d = 2.24", "score +2", "score −2"]


@pytest.mark.parametrize("features", [(), LIFT], ids=["straight", "curved"])
@pytest.mark.parametrize("flip", [0, 1])
def test_a_narrow_margin_has_its_scores_written_on_their_own_sides(features, flip, monkeypatch):
    rows = [[0.02, 0, 1 - flip], [-0.02, 0, flip], [3, 1, 1 - flip], [-3, 1, flip], [-3, -2, flip]]
    scene, written = scene_of(state_of(rows, hard_margin=True, features=features)), {}
    monkeypatch.setattr(
        "lcgui.ui.points.picture.surface.write",
        lambda painter, theme, text, at, *_, **__: written.update({text.text: (at.x(), at.y())}),
    )
    with painting(scene, ["margins", "boundary"]) as surface:
        surface.draw_labels([])
    x, y = np.array([surface.frame.place(*written[f"score {each}"]) for each in ("+1", "−1")]).T
    inputs = np.column_stack([x, y, x**2 + y**2])[:, : len(features) or 2]
    assert np.sign(scene.model.scores(inputs)[:, 0]).tolist() == [1, -1]


def test_with_more_classes_the_band_ends_where_the_lead_is_delta():
    scene = scene_of(state_of(example("Three classes"), lam=0.3, delta=1.5))
    assert best_leads(scene.model, ink(scene, "margins")).max() == pytest.approx(1.5, abs=0.05)
    assert best_leads(scene.model, ink(scene, "boundary")).max() < 0.06


def test_the_theta_arrow_leaves_the_line_to_the_positive_side_at_its_true_length():
    scene = scene_of(state_of([[0.4, 0.2, 1], [-0.4, -0.2, 0]], hard_margin=True))  # θ = (2, 1)
    arrow = ink(scene, "weights", LIGHT.weights)
    along = signed_distances(scene.model, arrow)
    assert (along.min(), along.max()) == pytest.approx((0, 5**0.5), abs=4 * PIXEL)
    across = arrow @ (-1, 2) / 5**0.5
    assert np.ptp(across[along < 1]) < 3 * PIXEL < np.ptp(across[along > 1]) < 12 * PIXEL


def test_each_side_has_the_tint_of_its_class(pair):
    pixels = painted(pair, "regions")[0] - painted(pair)[0]
    warmth = pixels[..., 0] - pixels[..., 2]
    assert signed_distances(pair.model, places(warmth > 8)).min() > -PIXEL
    assert signed_distances(pair.model, places(warmth < -8)).max() < PIXEL
    assert np.count_nonzero(np.abs(warmth) > 8) > 0.95 * SIZE**2


def test_perpendiculars_join_the_points_to_the_line(pair):
    drawn = ink(pair, "distances") - (0.5, 0)
    assert np.abs(drawn @ (-1, 2) / 5**0.5).max() < 2 * PIXEL
    assert np.ptp(drawn[:, 0]) == pytest.approx(4, abs=0.4)
    assert painted(pair, "distances")[1] == []
    assert painted(pair, "distances", "lengths")[1] == ["2.24", "2.24"]


@pytest.mark.parametrize("overlay", ["support", "errors"])
def test_marks_are_on_the_points_that_they_name(overlay):
    scene = scene_of(state_of(example("Overlapping")))
    points, z = scene.state.points.inputs, scene.training.agreements
    meant = points[z <= 1 + 1e-9] if overlay == "support" else points[z < 0]
    gaps = np.linalg.norm(ink(scene, overlay)[:, None] - meant, axis=2)
    assert gaps.min(axis=1).max() < 16 * PIXEL
    assert gaps.min(axis=0).max() < 12 * PIXEL


def test_an_update_is_drawn_tip_to_tail_from_the_origin():
    state = state_of([[-1, 3, 1]], algorithm="perceptron", offset=False, start=(4, 1, 0))
    scene = scene_of(state, time=1)
    for colour, tail, tip in (
        (LIGHT.weights, (0, 0), (3, 4)),
        (LIGHT.classes[1], (4, 1), (3, 4)),
        (LIGHT.muted, (0, 0), (4, 1)),
    ):
        arrow, direction = ink(scene, "step", colour) - tail, np.subtract(tip, tail)
        share = arrow @ direction / (direction @ direction)
        on_it = np.linalg.norm(arrow - share[:, None] * direction, axis=1) < 6 * PIXEL
        assert np.mean(on_it) > 0.9
        assert np.quantile(share, (0.02, 0.98)) == pytest.approx((0, 1), abs=0.12)


def test_the_second_line_is_the_other_learners():
    scene = scene_of(state_of(example("Overlapping"), passes=2))
    line = ink(scene, "companion")
    assert np.abs(signed_distances(scene.reference_model, line)).max() < 2 * PIXEL
    assert np.abs(signed_distances(scene.model, line)).max() > 10 * PIXEL


def test_your_own_line_and_its_margins_are_where_its_numbers_say(pair):
    own = painted(scene_of(replace(pair.state, hand_line=(0, 1, -1))))[0]
    heights = places((own != painted(pair)[0]).any(axis=2))[:, 1]
    assert set(np.round(heights, 0)) == {-1, 1, 3}
    assert np.abs(heights - np.round(heights)).max() < 2 * PIXEL


def test_a_pinned_line_stays_where_it_was(pair):
    scene = scene_of(pair.state.with_pin("old", LinearModel.line(1, -2, 3)))
    assert np.abs(ink(scene, "pins") @ (1, -2) + 3).max() < 4 * PIXEL


def test_the_tint_deepens_with_the_probability_and_contours_lie_at_their_levels():
    scene = scene_of(state_of(PAIR, algorithm="logistic"))
    shares = 1 / (1 + np.exp(-scene.model.scores(ink(scene, "probabilities"))))
    levels = np.array([0.01, 0.1, 0.25, 0.75, 0.9, 0.99])
    assert np.abs(shares - levels).min(axis=1).max() < 0.01
    assert np.abs(shares - levels).min(axis=0).max() < 0.002
    blue = (painted(scene)[0] - painted(scene, "regions")[0])[..., 2]
    shares = 1 / (1 + np.exp(-scene.model.scores(places(blue > -999))[:, 0]))
    assert np.corrcoef(shares[shares > 0.5], blue.ravel()[shares > 0.5])[0, 1] > 0.98


def test_softmax_contours_lie_at_their_levels():
    scene = scene_of(state_of(example("Three classes"), algorithm="logistic"))
    powers = np.exp(scene.model.scores(ink(scene, "probabilities")))
    best = powers.max(axis=1, keepdims=True) / powers.sum(axis=1, keepdims=True)
    assert np.abs(best - [0.75, 0.9, 0.99]).min(axis=1).max() < 0.015


@pytest.mark.parametrize("name", ["Rings", "Three classes"])
@pytest.mark.parametrize("settings", [{"features": LIFT}, {"kernel": "rbf", "gamma": 0.2}], ids=str)
def test_curved_boundaries_margins_and_tints_are_where_the_scores_say(name, settings):
    scene = scene_of(state_of(example(name), lam=0.02, **settings))

    def scores(at):
        found = scene.model.scores(scene.state.feature_map(at))
        return np.column_stack([0 * found, found]) if scene.model.is_line else found

    def leads(at):
        return np.diff(np.sort(scores(at))[:, -2:])[:, 0]

    assert np.quantile(leads(ink(scene, "boundary", LIGHT.ink)), 0.95) < 0.1
    assert np.median(leads(ink(scene, "margins", LIGHT.muted))) == pytest.approx(1, abs=0.02)
    assert np.quantile(leads(ink(scene, "margins")), 0.99) < 1.1
    pixels = painted(scene, "regions")[0] - painted(scene)[0]
    assert np.mean(scores(places(pixels[..., 0] - pixels[..., 2] > 8)).argmax(axis=1) == 1) > 0.99


def test_among_true_distances_the_margins_stand_upright_at_their_true_distance():
    points = PointSet.of([[3, 1, 1, 1], [1, -1, -1, -1], [5, 1, 1, 3]], [1, 0, 1])  # 4 apart
    scene = scene_of(state_of(points, hard_margin=True))
    assert np.abs(ink(scene, "boundary", LIGHT.ink)[:, 0]).max() < 2 * PIXEL
    assert np.abs(ink(scene, "margins")[:, 0]).max() == pytest.approx(2, abs=2 * PIXEL)
    assert sorted(painted(scene, "distances", "lengths")[1]) == ["2", "2", "4"]


def test_on_a_number_line_the_boundary_is_a_threshold():
    scene = scene_of(state_of(PointSet.of([[-1], [4]], [0, 1]), hard_margin=True))
    assert np.abs(ink(scene, "boundary", LIGHT.ink)[:, 0] - 1.5).max() < 2 * PIXEL


def test_rings_recede_in_a_crowd():
    def darkest(count):
        inputs = np.random.default_rng(0).uniform(-5, 5, (count, 2))
        scene = scene_of(state_of(PointSet.of(inputs, np.arange(count) % 2), line=(0.01, 0, 0)))
        change = (painted(scene)[0] - painted(scene, "support")[0]).max(axis=2)
        return np.quantile(change[change > 0], 0.9)

    assert darkest(392) < 0.4 * darkest(20)


def names_written(scene, monkeypatch, spared=0, choices=None, is_moving=False):
    written = []
    write = f"{Surface.__module__}.write"
    monkeypatch.setattr(write, lambda *given, **_: written.append(given[2].text))
    with painting(scene, ("boundary", "pins"), choices, is_moving=is_moving) as surface:
        legend = draw_legend(surface, surface.keys, spared) if spared < SIZE else []
        written.clear()
        surface.draw_labels([key for key, _ in legend])
    return written


LINED = [[side * 0.35, up, side > 0] for side in (-1, 1) for up in range(-6, 7)]


def test_a_name_that_the_legend_gives_hides_no_point(pair, monkeypatch):
    lined, choices = scene_of(state_of(LINED, hard_margin=True)), {}
    assert "decision boundary" in names_written(pair, monkeypatch)
    assert "decision boundary" in names_written(lined, monkeypatch, spared=SIZE)
    assert "decision boundary" not in names_written(lined, monkeypatch, choices=choices)
    assert "decision boundary" not in names_written(lined, monkeypatch, 0, choices, is_moving=True)
    assert "decision boundary" in names_written(pair, monkeypatch, choices=choices)


def test_a_line_whose_key_finds_no_row_keeps_its_name(monkeypatch):
    far = [Pin(f"far {k}", (1, 0, 100 + k)) for k in range(5)]
    state = state_of(LINED, hard_margin=True)
    scene = scene_of(replace(state, pins=(*far, Pin("the last line", (1, 0, 0)))))
    assert "the last line" not in names_written(scene, monkeypatch)
    assert "the last line" in names_written(scene, monkeypatch, spared=0.8 * SIZE)


def test_a_narrow_legend_keeps_the_boundary_whose_name_the_picture_may_leave_out(pair):
    with painting(pair, OVERLAYS) as surface:
        shown = [key.overlay for key, _ in draw_legend(surface, surface.keys, SIZE / 2)]
    assert "boundary" in shown and "margins" not in shown

import numpy as np
import pytest

from lcgui.explain.points.diagnosis import diagnose
from lcgui.state.points.examples import EXAMPLES, example
from tests.state.points.scenes import scene_of, state_of

SLOW = [[10, 0, 1], [9, 0, 0]]
XOR = [[1, 1, 1], [-1, -1, 1], [1, -1, 0], [-1, 1, 0]]
OVERLAPPING = example("Overlapping")
TINY = [[0.01, 0.01, 0], [0.012, 0.02, 0], [0.011, 0.013, 0], [0.03, 0.025, 1], [0.028, 0.03, 1]]
STAND_IN = [[1, 2, 0], [2, 3, 0], [4, 1, 1], [5, 2.5, 1], [999999999, 0, 1]]
DESCENT = {"algorithm": "descent", "loss": "logistic"}
PERCEPTRON = {"algorithm": "perceptron"}

# fmt: off
CASES = [
    ([], {}, "empty", "click", None),
    ([[1, 2, 1]], {}, "one class", "θ = 0", None),
    (XOR, {}, "no line", "middle of −1 to 1", "widest"),
    ([[1, 1, 0], [1, 1, 1]], {}, "no line", "θ = 0", None),
    (XOR, {"hard_margin": True}, "no answer", "not separable", "widest"),
    (XOR, PERCEPTRON, "not separable", "never converge", "converged"),
    ([[1, 1, 0], [1, 1, 1]], PERCEPTRON, "not separable", "never converge", "no line"),
    (SLOW, PERCEPTRON, "too few passes", "needs 192 passes", "converged"),
    (SLOW, {**PERCEPTRON, "passes": 500}, "converged", "pass 193 changes nothing", None),
    (SLOW, {**PERCEPTRON, "offset": False, "passes": 500}, "needs offset", "origin", "converged"),
    (SLOW, {"delta": 0, "lam": 0.01}, "zero margin", "no line", "widest"),
    (SLOW, {"algorithm": "pegasos", "lam": 1e9}, "overflow", "last finite", "approaching"),
    (SLOW, {"algorithm": "pegasos", "lam": 1e9, "passes": 10}, "overflow", "J over", "approaching"),
    ([[-1, 0, 0], [2, 0, 1]], {"lam": 6}, "soft", "middle of −0.75 to 0.5", "widest"),
    (example("One outlier"), {"lam": 1}, "gives up", "accept 1 error", "widest"),
    (example("Overlapping"), {}, "optimum", "No line separates", None),
    (SLOW, {"lam": 0}, "no answer", "needs λ above 0", "widest"),
    (SLOW, {"algorithm": "logistic", "lam": 0}, "no answer", "no optimum", "optimum"),
    (XOR, {"algorithm": "logistic"}, "no line", "same probabilities", "optimum"),
    (OVERLAPPING, {**DESCENT, "step": 15}, "overshoots", "η = 15 is too large", "approaching"),
    (OVERLAPPING, {**DESCENT, "step": 1e9, "passes": 99}, "overshoots", "overflow", "approaching"),
    (OVERLAPPING, {"algorithm": "pegasos", "step": 3}, "overshoots", "too large", "approaching"),
    (OVERLAPPING, {"line": (0, 1, 0)}, "own line", "makes 3 errors", "optimum"),
    (TINY, {}, "small scale", "λ = 0.1 keeps θ too short", "widest"),
    (TINY, {"algorithm": "logistic"}, "small scale", "only about 0.01 apart", "optimum"),
    (TINY, {"algorithm": "pegasos"}, "small scale", "too short", "approaching"),
    ([[0, 0], [1, 1], [2, 0], [3, 0]], {}, "no line", "Every point gets class −1", "gives up"),
    (STAND_IN, {"hard_margin": True}, "outlier", "Point 5 at (999999999, 0)", "widest"),
]
# fmt: on


@pytest.mark.parametrize(("rows", "settings", "kind", "words", "once_fixed"), CASES)
def test_sentence_and_fix(rows, settings, kind, words, once_fixed):
    found = diagnose(scene_of(state_of(rows, **settings)))
    assert (found.kind, words in found.text) == (kind, True), found.text
    assert (found.fixed and diagnose(scene_of(found.fixed)).kind) == once_fixed


def test_converging_on_the_very_last_pass_counts():
    kinds = [diagnose(scene_of(state_of(SLOW, **PERCEPTRON, passes=t))).kind for t in (191, 192)]
    assert kinds == ["too few passes", "converged"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_are_what_their_names_say(name):
    for seed in range(25):
        points = example(name, seed)
        assert np.array_equal(points.inputs, example(name, seed).inputs)
        assert not np.array_equal(points.inputs, example(name, seed + 1).inputs)
        if name != "Unbalanced":
            separable = name in ("Separable", "One outlier", "Three classes")
            assert scene_of(state_of(points, passes=1)).fit.separable == separable, seed


def test_a_far_point_changes_neither_the_offset_nor_the_points_on_the_margin():
    far, near = (scene_of(state_of(rows, hard_margin=True)) for rows in (STAND_IN, STAND_IN[:4]))
    assert "not unique" not in diagnose(far).text
    assert far.support.tolist() == [*near.support.tolist(), 0]


def test_the_pockets_errors_are_those_of_the_picture_though_rounding_decides_a_tie():
    sizes = [18, 292, 190, 295, 97, -77, -91, 220, 101, 1, -4, 144, 117, -124, 206, -70]
    columns = zip(sizes, "0000011000011010", "2022012010121101", strict=True)
    rows = [[size / 100, int(kind), int(label)] for size, kind, label in columns]
    settings = {"passes": 1, "standardise": True, "features": ("x1", "x2", "x1*x2")}
    scene = scene_of(state_of(rows, algorithm="pocket", **settings))
    assert f"after update 2, with {scene.training.errors} errors" in diagnose(scene).text

"""The iterative learners and the metrics against pencil and paper, that is, `fractions`."""

import random
from fractions import Fraction

import numpy as np
import pytest

from lcgui.base.numbers import FRACTIONS, show_number
from lcgui.base.steps import finish
from lcgui.learn.features.feature_maps import Standardiser
from lcgui.learn.history import run_learner
from lcgui.learn.learners import LEARNERS
from lcgui.learn.losses import Hinge
from lcgui.learn.metrics import Support, read
from lcgui.learn.model import LinearModel
from lcgui.learn.problem import Problem
from lcgui.state.points.fit import train
from tests.state.points.scenes import state_of


def on_paper(seed):
    """Points (x, 1), labels, starting rows, and settings, all in fractions."""
    pick = random.Random(seed).choice
    unit = pick([Fraction(1, 10)] * 4 + [Fraction(1, 3), Fraction(1, 100), Fraction(1, 10**9)])
    width, classes, offset = pick([1, 2, 2, 2, 3]), pick([2, 2, 3]), pick([0, 1])

    def numbers(count, scale):
        return [pick(range(-9, 10)) * scale for _ in range(count)]

    points = np.array([[*numbers(width, unit), offset] for _ in range(pick([3, 4, 5]))])
    rows = np.array([numbers(width + 1, Fraction(1, 10)) for _ in range(1 if classes == 2 else 3)])
    rows = rows * pick([0, 0, 1]) * np.array([*[1] * width, offset])
    settings = {
        "step": pick([Fraction(1), Fraction(1, 10), Fraction(1, 2)]),
        "lam": pick([0, 0, Fraction(1, 10), Fraction(1, 2)]),
        "delta": pick([1, Fraction(1, 10), Fraction(3, 10)]),
        "ties": pick(["mistake", "negative", "positive"]),
        "batch": pick([1, 2, 5]),
    }
    return points, [pick(range(classes)) for _ in points], rows, settings


def in_floats(points, labels, rows, step, lam, delta, ties, batch):
    inputs, start = points[:, :-1].astype(float), rows.astype(float)
    return Problem(
        *(inputs, np.array(labels), max(2, len(rows)), Hinge(float(delta)), float(lam)),
        offset=bool(points[0, -1]),
        passes=4,
        start=LinearModel(start[:, :-1], start[:, -1]),
        step=float(step),
        batch=batch,
        ties=ties,
    )


def class_scores(rows, x):
    return [0, rows[0] @ x] if len(rows) == 1 else list(rows @ x)


def winner(scores, ties):
    best = [k for k, score in enumerate(scores) if score == max(scores)]
    return best[-1] if ties == "positive" else best[0]


def towards(rows, x, true, rival):
    signs = [true - rival] if len(rows) == 1 else [(k == true) - (k == rival) for k in range(3)]
    return np.array([sign * x for sign in signs])


def perceptron(points, labels, rows, step, ties, **_):
    counts, total = [0] * len(points), 0 * rows
    for index in list(range(len(points))) * 4:
        scores, true = class_scores(rows, points[index]), labels[index]
        rival = winner(scores, ties)
        if ties == "mistake" and rival == true and scores.count(scores[true]) > 1:
            rival = scores.index(scores[true], true + 1)
        if rival != true:
            rows = rows + step * towards(rows, points[index], true, rival)
            counts[index] += 1
        total = total + rows
    return rows, counts, total / (4 * len(points))


def descent(points, labels, rows, step, lam, delta, batch, ties, on_margin=False):
    counts = [0] * len(points)
    for first in list(range(0, len(points), batch)) * 4:
        members, pull = range(len(points))[first : first + batch], 0 * rows
        for index in members:
            scores, true = class_scores(rows, points[index]), labels[index]
            leads = {k: scores[true] - score for k, score in enumerate(scores) if k != true}
            near = [k for k, lead in leads.items() if lead < delta or (on_margin and lead == delta)]
            pull = pull + sum(towards(rows, points[index], true, k) for k in near)
            counts[index] += bool(near)
        shrunk = np.column_stack([rows[:, :-1] * (1 - step * lam), rows[:, -1]])
        rows = shrunk + pull * step / len(members)
    return rows, counts


ORACLES = {
    "perceptron": lambda *given, **settings: perceptron(*given, **settings)[:2],
    "averaged": lambda *given, **settings: perceptron(*given, **settings)[:0:-1],
    "pegasos": lambda *given, **settings: descent(
        *given, **settings | {"batch": 1}, on_margin=True
    ),
    "descent": descent,
}


@pytest.mark.parametrize("name", ORACLES)
def test_runs_come_out_as_on_paper(name):
    for seed in range(1500 if name == "perceptron" else 400):
        *given, settings = on_paper(seed)
        rows, counts = ORACLES[name](*given, **settings)
        run = finish(run_learner(LEARNERS[name], in_floats(*given, **settings)))
        assert run.updates_per_point.tolist() == counts, seed
        assert run.model(run.end).coefficients == pytest.approx(
            rows.ravel().astype(float), rel=1e-12, abs=0
        ), seed


def test_errors_and_margins_come_out_as_on_paper():
    ties_seen = 0
    for seed in range(2000):
        points, labels, rows, settings = on_paper(seed)
        problem = in_floats(points, labels, rows, **settings)
        found = read(problem.first_model, problem.inputs, problem.labels, problem)
        for index, (x, true) in enumerate(zip(points, labels, strict=True)):
            scores = class_scores(rows, x)
            z = scores[true] - max(score for k, score in enumerate(scores) if k != true)
            delta = settings["delta"]
            is_wrong = winner(scores, settings["ties"]) != true
            is_mistake = z <= 0 if settings["ties"] == "mistake" else is_wrong
            kind = 0 if z > delta else 1 if z == delta else 3 if is_mistake else 2
            assert found.wrong[index] == is_wrong, seed
            assert found.support[index] == kind, seed
            ties_seen += rows.any() and z in (0, delta)
    assert ties_seen > 20


def test_a_billionth_beyond_the_margin_is_beyond_it():
    problem = Problem(np.array([[1.000000001, 0], [1, 1e-9]]), np.array([1, 1]), 2, Hinge(1), 0)
    found = read(LinearModel.line(1, 1e-9, 0), problem.inputs, problem.labels, problem)
    assert found.support.tolist() == [Support.NONE] * 2


def test_a_converged_descent_stays_put_after_it_has_gone_over_to_floats():
    problem = Problem(np.array([[0.1, 0.3]]), np.array([1]), 2, Hinge(0.3), 0, False, 5000, step=1)
    assert finish(run_learner(LEARNERS["descent"], problem)).updates_per_point.tolist() == [3]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.6, "3/5"),
        (-1 / 3 + 1e-16, "−1/3"),
        (2.0, "2"),
        (0.0, "0"),
        (2**0.5, "1.414213562"),
        (0.3333, "3333/10000"),
        (1 / 3 + 1e-11, "0.3333333333"),
    ],
)
def test_only_what_is_a_short_fraction_is_shown_as_one(value, text):
    assert show_number(value, FRACTIONS) == text


def test_a_tie_that_the_rule_gets_right_is_not_on_the_wrong_side():
    inputs, labels = np.zeros((2, 2)), np.array([0, 1])
    problem = Problem(inputs, labels, 2, Hinge(1), 0.1, ties="negative")
    found = read(LinearModel(np.ones((1, 2)), np.zeros(1)), inputs, labels, problem)
    assert found.support.tolist() == [Support.INSIDE, Support.WRONG_SIDE]


def test_two_standardised_values_are_plus_and_minus_one_as_on_paper():
    for first, second in np.random.default_rng(0).integers(-999, 999, (200, 2)) / 100:
        inputs = np.array([[first, 1], [second, 1]])
        side = np.sign(first - second)
        assert Standardiser.of(inputs)(inputs).tolist() == [[side, 0], [-side, 0]]


@pytest.mark.parametrize("width", [2, 3])
def test_after_a_clean_pass_no_point_is_read_as_a_mistake(width):
    """Roots, such as standardising makes, give scores that differ from 0 only by rounding."""
    pick, converged = np.random.default_rng(width), 0
    for _ in range(600):
        count = pick.integers(2, 6)
        inputs = pick.integers(-1, 2, (count, width)) * np.sqrt(
            pick.choice([0.5, 1.5, 2, 3], width)
        )
        state = state_of([[*x, pick.integers(2)] for x in inputs], algorithm="perceptron")
        fit = finish(train(state))
        if fit.run.end.time - fit.run.last_update >= count:
            converged += 1
            assert not fit.training(fit.model).mistakes.any(), inputs
    assert converged > 300


def test_a_lead_too_small_for_floats_still_decides_the_class():
    rows = [[0.84, 0.91, 2], [1.14, 0.84, 0], [0.84, 0.77, 1], [0.84, 0.84, 1]]
    rows = [[first, 1.1, *rest] for first, *rest in rows]
    fit = finish(train(state_of(rows, algorithm="perceptron", standardise=True, ties="positive")))
    assert fit.converged and fit.training(fit.model).errors == 0

import numpy as np
import pytest
from scipy.optimize import linprog

from lcgui.base.errors import InputError
from lcgui.base.steps import finish
from lcgui.formats.example_tables import example_table
from lcgui.learn.losses import leads
from lcgui.learn.solution import CERTIFIED_GAP
from lcgui.learn.solvers.separability import is_separable
from lcgui.learn.solvers.svm import solve_hard_margin, solve_svm
from tests.learn.oracles import (
    TABLES,
    awkward_table,
    plain_objective,
    proven_optimum,
    qp_solution,
    term_matrix,
)


@pytest.mark.parametrize(("class_count", "rounds"), [(2, 13), (3, 5)])
@pytest.mark.parametrize("shape", TABLES)
def test_objective_is_no_worse_than_a_qp_solver(shape, class_count, rounds):
    for seed in range(rounds):
        inputs, labels = awkward_table(shape, seed, class_count)
        lam, delta, offset = 10.0 ** (seed * 5 % 13 - 9), (1, 0.3, 4)[seed % 3], seed % 7 != 3
        ours = finish(solve_svm(inputs, labels, class_count, lam, delta, offset))
        model, theirs = ours.model, qp_solution(inputs, labels, class_count, lam, delta, offset)
        reached = plain_objective(inputs, labels, model.weights, model.biases, lam, delta)
        assert reached <= plain_objective(inputs, labels, *theirs, lam, delta) * (1 + 1e-7), seed
        assert ours.gap <= CERTIFIED_GAP


@pytest.mark.parametrize("shape", [(3000, 20), (40, 2000)])
@pytest.mark.parametrize("lam", [1e-6, 0.1])
def test_alphas_certify_the_optimum_with_or_without_a_guess(shape, lam):
    random = np.random.default_rng(0)
    labels = np.arange(shape[0]) % 2
    inputs, y = random.normal(size=shape) + 0.3 * labels[:, None], 2 * labels - 1
    guess = finish(solve_svm(inputs, labels, 2, 3 * lam, 1)).model
    for start in (None, guess):
        found = finish(solve_svm(inputs, labels, 2, lam, 1, True, start))
        alphas, theta, model = found.alphas, (found.alphas * y) @ inputs, found.model
        assert 0 <= alphas.min() <= alphas.max() <= 1 / (len(y) * lam)
        assert abs(alphas @ y) <= 1e-12 * alphas.sum()
        primal = plain_objective(inputs, labels, model.weights, model.biases, lam, 1)
        assert lam * (alphas.sum() - theta @ theta / 2) == pytest.approx(primal, rel=1e-9)


@pytest.mark.parametrize("class_count", [2, 3])
def test_separability_and_the_hard_margin_agree_with_programs(class_count):
    answers = set()
    for seed, shape in enumerate(TABLES * 3):
        inputs, labels = awkward_table(shape, seed, class_count)
        offset = seed % 5 != 3
        even = inputs / np.maximum(np.abs(inputs).max(axis=0), 1e-9)
        rows = term_matrix(even, labels, class_count, offset)
        program = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
        assert finish(is_separable(inputs, labels, class_count, offset)) == program.success, seed
        answers.add(program.success)
        if program.success:
            found = finish(solve_hard_margin(inputs, labels, class_count, 1, offset))
            assert leads(found.model.scores(inputs), labels).min() == pytest.approx(1)
            assert found.gap <= CERTIFIED_GAP
            if "scales" not in shape:
                theirs = qp_solution(inputs, labels, class_count, 1e-7, 1, offset)[0]
                assert found.model.norm == pytest.approx(np.linalg.norm(theirs), rel=1e-4)
    assert answers == {True, False}


def test_a_problem_past_the_limit_is_refused_before_any_step():
    inputs = np.random.default_rng(0).normal(size=(1000, 900))
    with pytest.raises(InputError, match="limit is 8,000"):
        next(solve_svm(inputs, np.arange(1000) % 10, 10, 0.1, 1))


@pytest.mark.parametrize(
    ("far", "line", "on_margin"),
    [
        ((999999999, 0), (0.6, -0.4, -1), [2, 3, 4]),
        ((999999999, -999999999), (0.6, -0.4, -1), [2, 3, 4]),
        ((0, 999999999), (1 + 4e-9, 4e-9, -3 - 2e-8), [0, 2, 3]),
    ],
)
def test_a_far_point_costs_the_others_no_digits(far, line, on_margin):
    xy, labels = np.array([far, (1, 2), (2, 3), (4, 1), (5, 2.5)]), np.array([1, 0, 0, 1, 1])
    found = finish(solve_hard_margin(xy, labels, 2, 1))
    assert found.model.coefficients == pytest.approx(line, abs=1e-14)
    assert found.offset_slack == 0
    rounding = found.rounding_at(xy)
    is_on = np.abs(leads(found.model.scores(xy), labels) - 1) <= 4 * rounding
    assert is_on.nonzero()[0].tolist() == on_margin
    assert rounding[1:].max() < 1e-13


@pytest.mark.parametrize("shortcut", ["MANY_TERMS", "LARGE_SYSTEM"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_shortcuts_for_large_tables_end_on_the_same_optimum(shortcut, classes, monkeypatch):
    labels = np.arange(1500) % classes
    inputs = np.random.default_rng(0).normal(size=(1500, 10)) + np.eye(10)[labels] * 2
    plain = finish(solve_svm(inputs, labels, classes, 0.01, 1))
    monkeypatch.setattr(f"lcgui.learn.solvers.minimise.{shortcut}", 5 if "SYS" in shortcut else 500)
    monkeypatch.setattr("lcgui.learn.solvers.minimise.approach", None)  # no falling back on it
    guess = finish(solve_svm(inputs, labels, classes, 0.02, 1)).model if "SYS" in shortcut else None
    found = finish(solve_svm(inputs, labels, classes, 0.01, 1, guess=guess))
    assert found.is_certified and np.allclose(found.model.rows, plain.model.rows, atol=1e-9)


@pytest.mark.parametrize(("row", "far"), [(56, -1e9), (283, 1e9), (299, -1e9), (312, 3e8)])
def test_a_far_point_on_the_margin_of_three_classes_costs_no_digits(row, far):
    penguins = example_table("Palmer penguins")
    inputs, labels = penguins.inputs.copy(), penguins.labels
    inputs[row, 1], lam, delta = far, 0.1, 1e5
    rows = np.delete(term_matrix(inputs, labels, 3, False), [4, 9, 14], axis=1)
    for guess in (None, finish(solve_svm(inputs, labels, 3, 1, 1, False)).model):
        weights = finish(solve_svm(inputs, labels, 3, lam, delta, False, guess)).model.weights
        exact = proven_optimum(rows, len(labels) * lam, delta, weights.ravel())
        assert weights.ravel() == pytest.approx(exact, abs=1e-10 * np.abs(exact).max(), rel=0)

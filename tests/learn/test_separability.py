import numpy as np
import pytest
from scipy.optimize import linprog

from lcgui.base.steps import finish
from lcgui.learn.model import LinearModel
from lcgui.learn.solvers.interior_point import approach
from lcgui.learn.solvers.separability import is_separable
from lcgui.learn.solvers.terms import input_columns, terms_of
from lcgui.learn.solvers.weight_space import WeightSpace
from tests.learn.oracles import term_matrix


def separable(xy, labels, **options):
    return finish(is_separable(np.array(xy, dtype=float), np.array(labels), 2, **options))


@pytest.mark.parametrize("class_count", [2, 3, 4])
@pytest.mark.parametrize("offset", [True, False])
def test_agrees_with_a_linear_program_on_grids(class_count, offset):
    answers = set()
    for seed in range(80):
        random = np.random.default_rng(seed)
        labels = np.arange(class_count + random.integers(4)) % class_count
        xy = random.integers(-2, 3, size=(len(labels), 2)).astype(float)
        rows = term_matrix(xy, labels, class_count, offset)
        program = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
        ours = finish(is_separable(xy, labels, class_count, offset))
        assert ours == program.success, seed
        answers.add(ours)
    assert answers == {True, False}


def test_one_point_among_many_on_a_grid():
    answers = set()
    for seed in range(200):
        xy = np.random.default_rng(seed).integers(-2, 3, size=(9, 2)).astype(float)
        labels = np.array([0] * 8 + [1])
        rows = term_matrix(xy, labels, 2, True)
        program = linprog(np.zeros(3), -rows, -np.ones(9), bounds=(None, None))
        assert separable(xy, labels) == program.success, seed
        answers.add(program.success)
    assert answers == {True, False}


def test_the_smallest_gap_counts():
    assert separable([[0, 1], [2, 1], [1, np.nextafter(1, 2)]], [0, 0, 1])
    assert not separable([[0, 1], [2, 1], [1, 1]], [0, 0, 1])


def test_decimals_mean_what_was_typed():
    assert not separable([[0, 0.1], [0.1, 0.2], [0.2, 0.3]], [1, 0, 1])


def test_a_witness_with_an_offset_proves_nothing_about_the_origin():
    witness = LinearModel.line(1, 0, -1.5)
    assert separable([[1, 0], [2, 0]], [0, 1], witness=witness)
    assert not separable([[1, 0], [2, 0]], [0, 1], offset=False, witness=witness)


def test_the_interior_point_method_stops_before_it_overflows():
    """It runs to its end where neither the weights nor the multipliers become a proof."""
    for seed in range(20):
        random = np.random.default_rng(seed)
        inputs, labels = random.normal(size=(6, 9)), np.arange(6) % 2
        terms = terms_of(input_columns(inputs, True), labels, 2, True)
        *_, last = approach(WeightSpace(terms, np.append(np.full(9, 1e-18), 0)))
        assert terms.values(last.w).min() > 0


def test_a_feature_that_mostly_differs_by_rounding_hides_no_separator():
    """Beside those tiny differences, its other values look like far points."""
    for seed in range(20):
        random = np.random.default_rng(seed)
        inputs = random.normal(size=(14, 12))
        inputs[:, 0] = random.choice([0.3, 0.1 + 0.2], 14)
        inputs[:4, 0] = [1, 1, -1, -1]
        labels = np.arange(14) % 2
        inputs[:, 1] = labels
        assert separable(inputs, labels), seed

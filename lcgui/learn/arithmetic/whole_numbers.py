"""A perceptron's problem in whole numbers, so that a score which is 0 on paper is 0 here.

With the points over a common denominator q, and the step and the start over e, it works on q·x,
qe·θ and q²e·θ₀. That multiplies every score by q²e, and changes no decision.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from lcgui.base.arrays import Ints
from lcgui.base.rationals import as_printed, over_common_denominator
from lcgui.learn.arithmetic.vectors import Arithmetic, Vector, arithmetic
from lcgui.learn.inputs import is_sparse
from lcgui.learn.model import LinearModel

EXACT_IN_FLOATS = 2**53
MOST_INTEGERS = 4000  # Python's integers never round, but are too slow for more values than this


class WholeNumbers(NamedTuple):
    inputs: Any
    start: Any  # a row for each of the model's, ending in its bias
    step: float  # for the weights
    offset_step: float
    weight_unit: int = 1
    offset_unit: int = 1

    @property
    def arithmetic(self) -> Arithmetic:
        return arithmetic(self.inputs)

    @property
    def number(self) -> Any:
        return self.inputs.dtype

    def points(self, rows: slice | Ints) -> Iterable[Vector]:
        return self.arithmetic.rows(self.inputs[rows])

    def model(self, rows: Any, count: int = 1) -> LinearModel:
        """The mean of `count` sets of rows, from their sum."""
        weights, biases = (np.array(each, self.number) for each in zip(*rows, strict=True))
        unrounded = None
        if self.number.hasobject:
            scaled = weights * (self.offset_unit // self.weight_unit)
            unrounded = np.column_stack([scaled, biases]), self.offset_unit * count
        return LinearModel(
            (weights / (self.weight_unit * count)).astype(float) + 0.0,
            (biases / (self.offset_unit * count)).astype(float) + 0.0,
            unrounded=unrounded,
        )


def in_whole_numbers(inputs: Any, start: LinearModel, step: float, visits: int) -> WholeNumbers:
    """Numbers that are not short decimals or fractions stay as they are."""
    rows = np.column_stack([start.weights, start.biases])
    plain = WholeNumbers(inputs, rows, step, step)
    stored = inputs.data if is_sparse(inputs) else inputs
    points, begun = over_common_denominator(stored), over_common_denominator(rows)
    if points is None or begun is None:
        return plain
    (whole, q), eta = points, as_printed(step)
    e = math.lcm(begun[1], eta.denominator)
    first = _integers(begun[0]) * (e // begun[1] * q)
    first[:, -1] *= q
    eta_e = int(eta * e)
    # After m mistakes the weights are no longer than the start plus √m updates.
    radius = (int(np.abs(whole).max(initial=0)) + q) * math.isqrt(2 * rows.shape[1] + 1)
    largest = radius * (int(np.abs(first).sum()) + 2 * eta_e * radius * math.isqrt(visits + 1))
    if largest >= EXACT_IN_FLOATS and whole.size <= MOST_INTEGERS and not is_sparse(inputs):
        return WholeNumbers(_integers(whole), first, eta_e, eta_e * q * q, q * e, q * q * e)
    if largest > 1e100:
        return plain
    steps = float(eta_e), float(eta_e * q * q)
    whole = whole.astype(float)
    if is_sparse(inputs):
        whole = type(inputs)((whole, inputs.indices, inputs.indptr), inputs.shape)
    return WholeNumbers(whole, first.astype(float), *steps, q * e, q * q * e)


def _integers(whole: Any) -> Any:
    return whole if whole.dtype == object else whole.astype(np.int64).astype(object)

"""The working under a kernel: its matrix, and a polynomial boundary multiplied out."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import mul

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.maths.document import Block, Line, note
from lcgui.base.maths.terms import (
    ONE,
    TWO,
    Kind,
    Term,
    call,
    equal,
    norm,
    sentence,
    sigma,
    symbol,
    total,
)
from lcgui.explain.points.wording import ALPHA_I, THETA0, X_I, Y_I, X, feature_terms
from lcgui.explain.points.working.given import (
    MOST_ADDENDS,
    Given,
    S,
    matrix_table,
    scores_at,
    tidied,
    weighted,
)
from lcgui.learn.model import KernelModel, Model

MOST_TERMS = 21  # of a polynomial: degree 5 in two features


def kernel_score(given: Given) -> Term:
    two = given.state.has_two_classes
    summed = sigma((ALPHA_I * Y_I if two else symbol("a", "i")) * call("K", X_I, X))
    return summed + (THETA0 if two else symbol("b")) if given.problem.offset else summed


def kernel_sum(given: Given, model: KernelModel, x: Floats) -> list[Term]:
    """A point's score, written out if it is short, and its value."""
    used, x = np.flatnonzero(model.duals[0]), x[None]
    values, bias = model.kernel.matrix(x, model.points[used])[0], model.biases[0]
    size = float(np.abs(model.duals[0, used]) @ np.abs(values) + abs(bias))
    value = given.number(tidied(model.scores(x)[0], size / 100)[0])
    if not 0 < len(used) <= MOST_ADDENDS:
        return [value]
    written = weighted(given, zip(model.duals[0, used], map(given.number, values), strict=True))
    return [written + given.number(bias) if bias else written, value]


def worked_score(given: Given, model: Model, x: Floats) -> Term:
    """s = 2·3 − 1 = 5, with or without a kernel; or all classes' scores."""
    if not model.is_line:
        scores = scores_at(model.linear, x) if model.linear else model.scores(x[None])[0]
        return equal(S, given.vector(scores))
    if model.dual:
        return equal(S, *kernel_sum(given, model.dual, x))
    assert model.linear is not None
    return equal(S, *given.score(model.linear, x))


def kernel_matrix(given: Given, model: KernelModel) -> Iterator[Block]:
    kernel, count, other = model.kernel, len(given.problem), symbol("x′")
    points = list(range(count))
    if count > MOST_ADDENDS:
        points = np.flatnonzero(model.duals.any(axis=0))[:MOST_ADDENDS].tolist() or points[:1]
    matrix = kernel.matrix(model.points[points], model.points[points])
    yield Line(equal(call("K", X, other), _formula(given, X @ other, norm(X - other) ** TWO)))
    first, second = points[0], points[min(1, len(points) - 1)]
    a, b = given.inputs(first), given.inputs(second)
    filled = _formula(given, given.number(a @ b), given.number((a - b) @ (a - b)))
    entry = equal(filled, given.number(matrix[0, points.index(second)]))
    text = "For points {} and {}, that is {}."
    yield Line(
        sentence(text, given.name(first), given.name(second), entry), given.spot(first, second)
    )
    yield matrix_table(given, symbol("K"), [*map(given.name, points)], matrix, points)
    if len(points) < count:
        yield note(f"The matrix is shown for {len(points)} of the {count:,} points.")


def _formula(given: Given, product: Term, squared_distance: Term) -> Term:
    kernel = given.problem.kernel
    assert kernel is not None
    return kernel.written(product, squared_distance, given.number)


def multiplied_out(given: Given) -> Term | None:
    """The score as a polynomial in the features, if it is a short one."""
    model = given.scene.model.dual if given.scene.model else None
    if not (model and model.is_line):
        return None
    if not (expansion := model.kernel.expansion(model.dimensions, MOST_TERMS)):
        return None
    features, addends = feature_terms(model.dimensions, given.state.feature_map.formulas), []
    for factors, scale in expansion:
        shares = scale * model.duals[0] * model.points[:, list(factors)].prod(axis=1)
        shares = shares if factors else np.append(shares, model.biases)
        if not (value := float(tidied(shares.sum(), float(np.abs(shares).sum())))):
            continue
        powers = Counter(factors).items()
        parts = [features[k] ** given.number(p) if p > 1 else features[k] for k, p in powers]
        term = given.number(abs(value))
        if parts:
            monomial = reduce(mul, parts)
            term = monomial if term == ONE else Term(Kind.PRODUCT, " ", (term, monomial))
        addends.append(-term if value < 0 else term)
    return total(addends)

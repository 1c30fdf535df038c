"""The working for the answers that are solved exactly: the SVM's, and the discriminant's."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.maths.document import Block, Line, Row, Section, Spot, Table, note
from lcgui.base.maths.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    brackets,
    call,
    equal,
    joined,
    norm,
    relation,
    sentence,
    sigma,
    symbol,
    words,
)
from lcgui.base.quoting import listed
from lcgui.explain.points.wording import (
    ALPHA_I,
    MOST_LISTED,
    THETA,
    THETA0,
    UNCERTIFIED,
    X_I,
    Y_I,
    X,
)
from lcgui.explain.points.working.given import (
    ALPHA,
    DELTA,
    LAMBDA,
    MOST_ADDENDS,
    MOST_FEATURES,
    MOST_POINTS,
    Given,
    N,
    S,
    Y,
    Z,
    combination,
    listed_points,
    matrix_table,
    tidied,
    weighted,
)
from lcgui.explain.points.working.kernels import kernel_score, kernel_sum
from lcgui.explain.points.working.scoring import W, length, losses, margin, objective
from lcgui.learn.inputs import dense
from lcgui.learn.metrics import Metrics, Support
from lcgui.learn.solution import Solution

C = symbol("C")
AT_A_BOUND = 1e-9  # of the largest α
MOST_DIRECTIONS = 300  # that are tried in the search for another α
SUPPORT = Spot(overlay="support")


def svm_sections(given: Given, metrics: Metrics, solution: Solution) -> Iterator[Section]:
    model = metrics.model
    solution = replace(solution, alphas=tidied(solution.alphas, solution.alphas.max() / 10))
    yield Section("The problem", [Line(_problem(given), Spot(overlay="margins"))])
    if model.is_line:
        yield Section("The support vectors", [*_equations(given, metrics, solution)])
        yield Section("The weights and the margin", [*_weights(given, metrics, solution)])
    elif model.linear:
        yield Section("The weights", [Line(given.weights(model.linear), Spot(overlay="boundary"))])
        yield Section("Scores and losses", [*losses(given, metrics)])
    yield Section("The check", [*_check(given, metrics, solution)])
    if not given.state.is_hard:
        yield Section("The objective", [*objective(given, metrics)])


def _half_square(given: Given) -> Term:
    return (ONE / TWO) * norm(THETA if given.state.has_two_classes else W) ** TWO


def _problem(given: Given) -> Term:
    problem, delta = given.problem, equal(DELTA, given.number(given.problem.loss.delta))
    score = kernel_score(given) if problem.kernel else given.score_formula
    meaning = sentence("{} and {}", equal(Z, Y * S), equal(S, score))
    losses = sigma(call("max", ZERO, DELTA - Z))
    if not given.state.has_two_classes:
        meaning = sentence("{} has a row for each class", W)
        losses = sigma(words("loss"))
    if given.state.is_hard:
        text = "Minimise {} so that every point has {}, where {}. Here {}."
        return sentence(text, _half_square(given), relation("≥", Z, DELTA), meaning, delta)
    count, cost, lam = map(given.number, (len(problem), given.state.cost, problem.lam))
    penalty = equal(C, ONE / (N * LAMBDA), ONE / (count @ lam), cost)
    if given.state.settings.cost:
        penalty = sentence("{}, which is {}", equal(C, cost), equal(LAMBDA, ONE / (N * C), lam))
    text = "Minimise {}, where {}. Here {} and {}."
    return sentence(text, _half_square(given) + C * losses, meaning, delta, penalty)


def _named(given: Given, points: Ints) -> str:
    numbers = listed((str(given.count(point)) for point in points[:MOST_POINTS]), MOST_POINTS)
    if len(points) > 2 * MOST_ADDENDS:
        return f"{len(points):,} points lie"
    return f"Point {numbers} lies" if len(points) == 1 else f"Points {numbers} lie"


def _equations(given: Given, metrics: Metrics, solution: Solution) -> Iterator[Block]:
    problem, model, alphas = given.problem, metrics.model, solution.alphas
    on, within = (
        np.flatnonzero(flags)
        for flags in (metrics.support == Support.ON_MARGIN, metrics.support > Support.ON_MARGIN)
    )
    used = np.flatnonzero(metrics.support)
    is_short = len(used) <= MOST_ADDENDS
    unknowns = [symbol("α", given.count(point)) for point in used[:MOST_ADDENDS]]
    if len(within):
        text = f"{_named(given, within)} inside the margin or on the wrong side, where {{}}."
        yield Line(
            sentence(text, equal(ALPHA, C)), given.spot(*within[:MOST_POINTS], overlay="support")
        )
    if len(on):
        condition = equal(S, Y if problem.loss.delta == 1 else Y * DELTA)
        text = f"{_named(given, on)} on the margin, where {{}}."
        yield Line(sentence(text, condition), given.spot(*on[:MOST_POINTS], overlay="support"))
    for point in on.tolist() if len(on) <= MOST_ADDENDS else ():
        if model.dual and is_short:
            row = model.dual.kernel.matrix(given.inputs(point)[None], model.dual.points[used])[0]
            left = combination(given, row * (2 * problem.labels[used] - 1), unknowns)
        elif model.linear and given.is_narrow:
            thetas = [symbol("θ", k + 1) for k in range(problem.dimensions)]
            left = combination(given, given.inputs(point), thetas)
        else:
            continue
        left = (THETA0 if left == ZERO else left + THETA0) if problem.offset else left
        right = given.number(given.sign(point) * problem.loss.delta)
        yield Line(
            sentence("Point {}:  {}", given.name(point), equal(left, right)), given.spot(point)
        )
    conditions = [equal(THETA, sigma(ALPHA_I * Y_I * X_I))] if model.linear else []
    if problem.offset:
        signed = [combination(given, 2.0 * problem.labels[used] - 1, unknowns)] if is_short else []
        conditions.append(equal(sigma(ALPHA_I * Y_I), *signed, ZERO))
    others = (
        sentence(" Any other point has {}.", equal(ALPHA, ZERO))
        if len(used) < len(problem)
        else words("")
    )
    if conditions:
        yield Line(sentence("Also {}.{}", joined(" and ", conditions), others), SUPPORT)
    if is_short and len(used):
        values = map(equal, unknowns, map(given.number, alphas[used]))
        yield Line(sentence("Solving gives {}.", joined(",  ", values)), SUPPORT)
    else:
        yield note("There are too many support vectors to write out. The check lists their α.")
    if model.norm and len(on):
        yield from _uniqueness(given, alphas, on)


def _uniqueness(given: Given, alphas: Floats, on: Ints) -> Iterator[Line]:
    """Only the α of points on the margin can differ, and they must keep θ and Σ αᵢyᵢ."""
    problem, cost = given.problem, math.inf if given.state.is_hard else given.state.cost
    if len(on) > MOST_POINTS or problem.dimensions > 5000:
        yield note("With so many numbers, it is left open whether α is unique.")
        return
    inputs = dense(problem.inputs[on])
    if problem.kernel and problem.kernel.separates_all:
        kept = (inputs[:, None] == inputs).all(axis=2).astype(float)
    elif problem.kernel:
        kept = problem.kernel.matrix(inputs, inputs)
    else:
        kept = (inputs - inputs[0] * problem.offset).T
    kept = kept / np.maximum(np.abs(kept).max(axis=1, keepdims=True), 1e-300)
    kept = np.vstack([kept, np.full(len(on), float(problem.offset))]) * (2 * problem.labels[on] - 1)
    free, near = _null_space(kept), AT_A_BOUND * alphas.max()
    sides = (alphas[on] <= near).astype(float) - (alphas[on] >= cost - near)
    limits = (free * sides[:, None])[sides != 0]  # a change must keep each of these at 0 or more
    count = min(len(limits), free.shape[1] - 1)
    if count < 0:
        return
    if math.comb(len(limits), count) > MOST_DIRECTIONS:
        yield note("With so many points on the margin, it is left open whether α is unique.")
        return
    edges = (
        _null_space(limits[list(rows)])[:, 0] for rows in combinations(range(len(limits)), count)
    )
    ways = (way for edge in edges for way in (edge, -edge) if (limits @ way >= -1e-9).all())
    if (way := next(ways, None)) is not None:  # an edge of the cone of possible changes
        change = tidied(free @ way, 1e3)
        room = np.where(change < 0, alphas[on], cost - alphas[on])[change != 0]
        other = alphas[on] + change * (room / np.abs(change[change != 0])).min()
        names = (symbol("α", given.count(point)) for point in on)
        values = map(equal, names, map(given.number, tidied(other, 1e3 * alphas.max())))
        example = sentence(" For example, {} give the same weights.", joined(",  ", values))
        example = example if len(on) <= MOST_ADDENDS else words("")
        yield Line(
            sentence("{} is not unique, though {} is.{}", ALPHA, THETA, example), given.spot(*on)
        )


def _null_space(matrix: Floats) -> Floats:
    _, sizes, directions = np.linalg.svd(
        np.vstack([matrix, np.zeros(matrix.shape[1])]), len(matrix) < matrix.shape[1]
    )
    found: Floats = directions[np.count_nonzero(sizes > 1e-11 * max(1, sizes[0])) :].T
    return found


def _weights(given: Given, metrics: Metrics, solution: Solution) -> Iterator[Line]:
    problem, model, used = given.problem, metrics.model, np.flatnonzero(solution.alphas)
    if model.linear:
        pairs = (
            (given.sign(point) * solution.alphas[point], given.x(point)) for point in used.tolist()
        )
        written = [weighted(given, pairs)] if 0 < len(used) <= MOST_ADDENDS else []
        theta = equal(
            THETA, sigma(ALPHA_I * Y_I * X_I), *written, given.vector(model.linear.weights[0])
        )
        yield Line(theta, Spot(overlay="weights"))
    on, offset = np.flatnonzero(metrics.support == Support.ON_MARGIN), float(model.biases[0])
    if problem.offset and solution.offset_slack:
        ends = tidied(offset + np.array([-0.5, 0.5]) * solution.offset_slack, abs(offset))
        text = "Any {} from {} to {} is optimal. The middle one is {}."
        middle = equal(THETA0, given.number(offset))
        yield Line(
            sentence(text, THETA0, *map(given.number, ends), middle), Spot(overlay="boundary")
        )
    elif problem.offset and len(on):
        point = int(on[0])
        target = given.sign(point) * problem.loss.delta
        if model.dual:
            duals = solution.alphas[None] * (2 * problem.labels - 1)
            bare = replace(model.dual, duals=duals, biases=np.zeros(1))
            product = kernel_sum(given, bare, given.inputs(point))[0]
        else:
            assert model.linear is not None
            product = given.product(model.linear.weights[0], given.inputs(point))
        sides = THETA0, given.number(target) - product, given.number(offset)
        yield Line(
            sentence("From point {}, {}.", given.name(point), equal(*sides)), given.spot(point)
        )
    elif problem.offset:
        yield Line(equal(THETA0, given.number(offset)), Spot(overlay="boundary"))
    line, size = length(given, metrics)
    yield line
    yield from margin(given, metrics, size)


def _check(given: Given, metrics: Metrics, solution: Solution) -> Iterator[Block]:
    problem, alphas, state = given.problem, solution.alphas, given.state
    every = np.arange(len(problem))
    if len(every) > MOST_POINTS:
        every = np.argsort(metrics.support == Support.NONE, kind="stable")
    points, notes = listed_points(every, "points, support vectors first")
    delta, rows = problem.loss.delta, []
    for point in points:
        kind = min(int(metrics.support[point]), Support.INSIDE)
        z = given.number(delta if kind == Support.ON_MARGIN else metrics.agreements[point])
        cells = [
            relation(">=<"[kind] if z != given.number(delta) or kind == 1 else "≈", z, DELTA),
            given.number(alphas[point]),
        ]
        rows.append(Row([*given.head(point), *cells], given.spot(point, overlay="margins")))
    yield Table([*given.titles, Z, ALPHA], rows)
    yield from notes
    if not solution.is_certified:
        yield Line(words(UNCERTIFIED))
        return
    rules = [sentence("{} where {}", equal(ALPHA, ZERO), relation(">", Z, DELTA))]
    if state.is_hard:
        rules[:0] = [
            sentence(
                "Every point has {} and {}", relation("≥", Z, DELTA), relation("≥", ALPHA, ZERO)
            )
        ]
    elif metrics.model.is_line:
        rules[:0] = [sentence("Every point has {}", relation("≤≤", ZERO, ALPHA, C))]
        rules.append(sentence("{} where {}", equal(ALPHA, C), relation("<", Z, DELTA)))
    yield Line(sentence("{}.", joined("; ", rules)), SUPPORT)
    half, summed = metrics.model.norm**2 / 2, float(metrics.losses.sum())
    primal = [_half_square(given), given.number(half)]
    if not state.is_hard:
        filled = given.number(half) + given.number(state.cost) @ given.number(summed)
        primal = [
            _half_square(given) + C * sigma(words("loss")),
            filled,
            given.number(half + state.cost * summed),
        ]
    total_alpha = (
        given.number(delta) @ given.number(alphas.sum())
        if delta != 1
        else given.number(alphas.sum())
    )
    formula = (DELTA * sigma(ALPHA_I) if delta != 1 else sigma(ALPHA_I)) - _half_square(given)
    dual = equal(
        formula, total_alpha - given.number(half), given.number(delta * alphas.sum() - half)
    )
    yield Line(sentence("The value that is minimised is {}.", equal(*primal)))
    yield Line(
        sentence("No weights can do better than the dual value {}. So this is the optimum.", dual)
    )


def discriminant(given: Given, metrics: Metrics) -> Iterator[Section]:
    problem, model, mu, spread = given.problem, metrics.model.linear, symbol("μ"), symbol("S")
    assert model is not None
    counts = np.bincount(problem.labels, minlength=problem.class_count)
    shown = dense(problem.inputs[:, : MOST_LISTED + 1])
    means = np.array([shown[problem.labels == k].mean(axis=0) for k in range(len(counts))])
    means = tidied(means, float(np.abs(shown).max()) / 100)
    rows = [
        Row(
            [given.label(k), given.number(count), given.vector(mean)],
            given.spot(*np.flatnonzero(problem.labels == k)[:MOST_POINTS]),
        )
        for k, (count, mean) in enumerate(zip(counts, means, strict=True))
    ]
    yield Section("The class means", [Table([given.titles[2], words("points"), mu], rows)])
    product = brackets(X - mu) * brackets(X - mu) ** symbol("T")
    text = (
        "All classes share the covariance {}: the mean of {}, where {} is the point’s class mean."
    )
    blocks: list[Block] = [Line(sentence(text, spread, product, mu))]
    centred = (shown - means[problem.labels])[:, :MOST_FEATURES]
    matrix = centred.T @ centred / len(problem)
    names = [symbol("x", k + 1) for k in range(len(matrix))]
    blocks.append(matrix_table(given, spread, names, tidied(matrix, float(matrix.max()) / 100)))
    if not given.is_narrow:
        blocks.append(note(f"It is shown for the first {MOST_FEATURES} features."))
    if (estimate := given.scene.fit.estimate) and estimate.is_singular:
        blocks.append(
            note("It has no inverse, so the directions in which no class varies are left out.")
        )
    yield Section("The covariance", blocks)
    inverse = spread**-ONE
    if not model.is_line:
        w = symbol("w")
        bias = -(w @ mu / TWO) + call("log", words("points") / N)
        rule = sentence(
            "Each class has {} and {}.", equal(w, inverse * mu), equal(symbol("b"), bias)
        )
        yield Section(
            "The weights", [Line(rule), Line(given.weights(model), Spot(overlay="boundary"))]
        )
        return
    plus, minus, theta = symbol("μ", "+"), symbol("μ", "−"), given.vector(model.weights[0])
    gap = inverse * given.vector(means[1] - means[0])
    lines = [Line(equal(THETA, inverse * (plus - minus), gap, theta), Spot(overlay="weights"))]
    if problem.offset:
        odds = call("log", given.number(counts[1]) / given.number(counts[0]))
        middle = given.vector(tidied(means.mean(axis=0), float(np.abs(means).max()) / 100))
        sides = (
            odds - THETA @ (plus + minus) / TWO,
            odds - theta @ middle,
            given.number(model.biases[0]),
        )
        lines.append(Line(equal(THETA0, *sides), Spot(overlay="boundary")))
    yield Section("The weights", lines)

"""Scores in which a tie, or a lead of exactly Δ, comes out as it does in fractions."""

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.rationals import as_printed
from lcgui.learn.arithmetic.vectors import arithmetic
from lcgui.learn.inputs import Inputs, dense
from lcgui.learn.losses import leads
from lcgui.learn.model import LinearModel, Model

MOST_PRODUCTS = 20_000  # worked out in fractions, for the different points that are in doubt


def exact_scores(model: Model, inputs: Inputs, labels: Ints, delta: float) -> tuple[Floats, Floats]:
    """The scores and the leads. Close calls are done again, in fractions if the model has them."""
    scores = model.scores(inputs)
    ahead = leads(scores, labels)
    line = model.linear
    if line is None or (line.norm == 0 and line.is_line):
        return scores, ahead
    rows, denominator = line.unrounded or (line.fractions, 1)
    if rows is None and (line.dimensions == 2 or inputs.size > MOST_PRODUCTS):
        return scores, ahead
    doubt = 1e-13 * (abs(inputs) @ np.abs(line.weights).max(axis=0) + np.abs(model.biases).max())
    nearest = np.minimum(np.abs(ahead), np.abs(ahead - delta)).min(axis=1)
    if not model.is_line:  # two wrong classes can tie for the prediction
        nearest = np.minimum(nearest, np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0])
    most = 15 * MOST_PRODUCTS // (line.dimensions + 1)
    close = ((nearest <= doubt) & (doubt > 0)).nonzero()[0][:most]
    if len(close) == 0:
        return scores, ahead
    if rows is None:
        scores[close] = _point_by_point(line, inputs[close])
        return scores, leads(scores, labels)
    cases, case_of = np.unique(
        np.column_stack([dense(inputs[close]), labels[close]]), axis=0, return_inverse=True
    )
    cases = cases[: MOST_PRODUCTS // rows.size]
    close, case_of = close[case_of < len(cases)], case_of[case_of < len(cases)]
    places = np.frompyfunc(as_printed, 1, 1)(cases[:, :-1])
    true_scores = (places @ rows[:, :-1].T + rows[:, -1]) / denominator
    true_leads = leads(true_scores, cases[:, -1].astype(np.intp))
    rounded = true_leads.astype(float)
    # A lead that differs from Δ by less than a float can show must still lie on its own side.
    excess = true_leads.astype(object) - np.array(as_printed(delta))
    side = (excess > 0) * 1.0 - (excess < 0)
    rounded = np.where(rounded == delta, np.nextafter(delta, delta + side * (1 + delta)), rounded)
    # And a score that is not the best must stay below it.
    shown, is_best = true_scores.astype(float), true_scores == true_scores.max(axis=1)[:, None]
    below = np.nextafter(shown.max(axis=1, keepdims=True), -np.inf)
    shown = np.where(is_best, shown, np.minimum(shown, below))
    scores[close], ahead[close] = shown[case_of], rounded[case_of]
    return scores, ahead


def _point_by_point(model: LinearModel, inputs: Inputs) -> Floats:
    """Rounds as the per-point learners do, which a product of matrices does not."""
    _, points, dot, _, _ = arithmetic(inputs)
    products = [[dot(row, x) for row in model.weights] for x in points(inputs)]
    scores: Floats = np.array(products) + model.biases
    return scores

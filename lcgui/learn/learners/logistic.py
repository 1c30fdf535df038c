"""Logistic and softmax regression: the minimiser of J under the logistic loss."""

from dataclasses import replace

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.errors import InputError
from lcgui.base.steps import Steps
from lcgui.learn.inputs import Inputs, is_sparse
from lcgui.learn.learner import ExactLearner
from lcgui.learn.losses import Logistic
from lcgui.learn.model import LinearModel, Model
from lcgui.learn.problem import Problem
from lcgui.learn.solution import Solution
from lcgui.learn.solvers.newton import newton

COLD_POINTS = 300  # up to here a guess would save no time worth having
MANY = 200  # points or features; with more, a basis takes long to find
SAMPLED_POINTS = 20_000  # from here on, the optimum of a sample is the guess


class LogisticRegression(ExactLearner):
    key = "logistic"
    name = "Logistic"
    takes = frozenset({"lam"})
    loss = Logistic

    def solve(self, problem: Problem, guess: Model | None) -> Steps[Solution]:
        count = len(problem)
        if count == 0:
            return Solution(replace(problem, start=None).first_model, np.zeros(0))
        if problem.offset and np.ptp(problem.labels) == 0:
            raise InputError("With one class θ₀ has no best value: add a point of another class.")
        if guess is None and count >= SAMPLED_POINTS and problem.lam:
            few = replace(problem, inputs=problem.inputs[::17], labels=problem.labels[::17])
            if len(np.unique(few.labels)) == problem.class_count:
                guess = (yield from self.solve(few, None)).model
        # The median, unlike the mean, is not dragged off by one far point.
        centre, features = np.zeros(problem.dimensions), problem.inputs.T
        if not is_sparse(features):
            sample = np.sort(problem.inputs[:: 1 + count // 200], axis=0)
            centre = sample[len(sample) // 2] * problem.offset
            features = np.subtract(features, centre[:, None], order="C")
        basis = _span(features, problem.lam)
        columns = features if basis is None else basis.T @ features
        start = None
        if guess and (line := guess.linear) and count > COLD_POINTS and basis is None:
            biases = (line.biases + line.weights @ centre) * problem.offset
            start = np.column_stack([line.weights, biases])
        rows, is_settled = yield from newton(columns, problem, start)
        weights = rows[:, :-1] if basis is None else rows[:, :-1] @ basis.T
        if not is_sparse(features):
            # What is left where the terms of the gradient cancel, as for XOR, is rounding.
            extent = np.abs(features).max(axis=1)
            weights[np.abs(weights) * extent <= _noise(features, problem)] = 0
        biases = rows[:, -1] - weights @ centre
        rounding = 4e-16 * (1 + float(np.abs(weights).max(axis=0) @ np.abs(centre)))
        biases[np.abs(biases) <= rounding] = 0
        model = LinearModel(weights + 0.0, biases + 0.0)
        gap = 0.0 if is_settled else 1.0
        return Solution(model, np.zeros(count), gap, rounding=rounding * min(1, model.norm))


def _noise(features: Floats, problem: Problem) -> Floats:
    """For each feature, how much of a score rounding can put down to it."""
    squares = np.einsum("ij,ij->i", features, features) / len(problem)
    noise: Floats = 1e-15 * squares / (squares + problem.lam + 1e-300)
    return noise


def _span(features: Inputs, lam: float) -> Floats | None:
    """An orthonormal basis of the points' span, if that is not everything. θ lies in it."""
    dimensions, count = features.shape
    if is_sparse(features):
        return None
    if min(dimensions, count) > MANY and lam > 1e-8 * max(features.max(), -features.min()) ** 2:
        return None  # the penalty alone keeps θ there
    if dimensions > max(count, MANY):
        outer, coordinates = np.linalg.qr(features)
        inner = _span(coordinates, 0)
        return outer if inner is None else outer @ inner
    gram = features @ features.T
    lengths = np.sqrt(gram.diagonal())
    scale = np.where(lengths > 0, lengths, 1)
    values, vectors = np.linalg.eigh(gram / scale / scale[:, None])
    if values[0] > 1e-13:
        return None
    basis: Floats = np.linalg.qr(lengths[:, None] * vectors[:, values > 1e-13])[0]
    # One far point also makes the others look as if they lay on a line.
    left_over = np.abs(features - basis @ (basis.T @ features))
    return basis if (left_over <= 1e-9 * np.abs(features).max(axis=0)).all() else None

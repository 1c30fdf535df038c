"""Features and kernels that would help points which no line separates."""

from functools import lru_cache

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.learn.features.feature_maps import polynomial
from lcgui.learn.problem import Problem

SAMPLED = 2000
# One formula to add to x1 and x2, as a mixture of (x1², x1·x2, x2²).
ADDITIONS = {"x1^2 + x2^2": (1, 0, 1), "x1*x2": (0, 1, 0)}


@lru_cache(maxsize=1)
def separating_features(problem: Problem) -> tuple[str, ...]:
    """Formulas of degree 2 with which least squares gets every point right; else none."""
    inputs, dimensions = problem.inputs, problem.dimensions
    if dimensions > 2 or problem.class_count > 2 or not problem.offset or len(inputs) > SAMPLED:
        return ()
    shifted = np.array([inputs[:, 0], inputs[:, -1]])
    shifted -= shifted.mean(axis=1, keepdims=True)  # with x1, x2 and 1, this changes no span
    x1, x2 = shifted / (np.abs(shifted).max() or 1)
    full = np.array([x1, x2, np.ones(len(x1)), x1 * x1, x1 * x2, x2 * x2])
    signs = 2.0 * problem.labels - 1

    def separates(rows: Floats) -> bool:
        weights = np.linalg.solve(rows @ rows.T + 1e-9 * np.eye(len(rows)), rows @ signs)
        return bool((weights @ rows * signs).min() > 1e-6)

    if not separates(full):
        return ()
    if dimensions == 1:
        return polynomial(1, 2)
    for formula, mixture in ADDITIONS.items():
        if separates(np.vstack([full[:3], mixture @ full[3:]])):
            return "x1", "x2", formula
    return "x1", "x2", "x1^2", "x1*x2", "x2^2"


def suitable_gamma(spread: float) -> float:
    """For an RBF that reaches about half as far as the points spread."""
    return min(max(float(f"{4 / max(spread, 1e-9) ** 2:.1g}"), 1e-12), 1e6)

"""The support vector machine: the θ and θ₀ that minimise

    J = (1/n) Σᵢ max(0, Δ − yᵢ(θ·xᵢ + θ₀)) + (λ/2)‖θ‖².

With a hard margin no loss is allowed, so it is the shortest θ with every yᵢ(θ·xᵢ + θ₀) ≥ Δ.

Give each point a weight αᵢ from 0 to C = 1/(nλ). Then θ and θ₀ are optimal exactly when

    θ = Σᵢ αᵢyᵢxᵢ  and  Σᵢ αᵢyᵢ = 0,
    αᵢ = 0 for each point outside the margin,  and  αᵢ = C for each point inside it.

So the work is to find which points lie exactly on the margin; the rest is linear equations.
`solvers/` does that, and `solvers/certificate.py` checks each answer against these conditions.
`pegasos.py` has the lecture's simple loop, which comes near the same optimum.
"""

from lcgui.base.errors import InputError
from lcgui.base.steps import Steps
from lcgui.learn.inputs import is_sparse
from lcgui.learn.learner import ExactLearner
from lcgui.learn.learners.pegasos import Pegasos
from lcgui.learn.model import Model
from lcgui.learn.problem import Problem
from lcgui.learn.solution import Solution
from lcgui.learn.solvers.kernel_svm import solve_kernel_svm
from lcgui.learn.solvers.minimise import LARGE_SYSTEM
from lcgui.learn.solvers.rough import rough_optima
from lcgui.learn.solvers.separability import (
    has_contradiction,
    is_proved_by,
    is_separable,
    is_separable_under,
)
from lcgui.learn.solvers.svm import solve_hard_margin, solve_svm


class Svm(ExactLearner):
    key = "svm"
    name = "SVM"
    takes = frozenset({"lam", "delta", "hard_margin", "kernel"})
    reference = Pegasos()
    has_alphas = True

    def solve(self, problem: Problem, guess: Model | None) -> Steps[Solution]:
        points = problem.inputs, problem.labels, problem.class_count
        delta, offset, kernel = problem.loss.delta, problem.offset, problem.kernel
        lam = None if problem.hard_margin else problem.lam
        if lam == 0:
            raise InputError("The SVM needs λ above 0: without it, there is no single best θ.")
        if lam is None and not (yield from separable(problem)):
            raise InputError("The points are not separable, so there is no hard margin.")
        if kernel is not None:
            start = guess.dual if guess else None
            return (yield from solve_kernel_svm(kernel, *points, lam, delta, offset, start))
        if lam is None:
            return (yield from solve_hard_margin(*points, delta, offset))
        size = min(len(problem), problem.dimensions) * (problem.class_count - 1)
        if guess is None and size > LARGE_SYSTEM and not is_sparse(problem.inputs):
            [guess] = yield from rough_optima(problem, [lam])  # it spares the largest systems
        return (yield from solve_svm(*points, lam, delta, offset, guess.linear if guess else None))


def is_quickly_separable(problem: Problem, witness: Model | None) -> bool | None:
    """None where only a solver could tell."""
    inputs, labels = problem.inputs, problem.labels
    if problem.kernel and problem.kernel.separates_all:
        return not has_contradiction(inputs, labels)
    return is_proved_by(witness.linear if witness else None, inputs, labels, problem.offset) or None


def separable(problem: Problem, witness: Model | None = None) -> Steps[bool]:
    """`witness` is a model that may already prove it."""
    points = problem.inputs, problem.labels, problem.class_count
    if problem.kernel is None:
        line = witness.linear if witness else None
        return is_separable(*points, problem.offset, line, is_rounded=problem.standardise)
    return is_separable_under(problem.kernel, *points, problem.offset, problem.standardise, witness)

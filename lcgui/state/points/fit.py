"""From a state to its fit. The main answer comes first, and slower extras follow it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.errors import InputError
from lcgui.base.steps import Result, Steps, in_thread
from lcgui.learn.features.kernels import check_points
from lcgui.learn.history import Run, run_learner
from lcgui.learn.inputs import is_sparse
from lcgui.learn.learner import ExactLearner, FormulaLearner, IterativeLearner
from lcgui.learn.learners import minimiser_of
from lcgui.learn.learners.mistake_bound import MistakeBound, mistake_bound
from lcgui.learn.learners.perceptron import Perceptron
from lcgui.learn.learners.svm import is_quickly_separable, separable
from lcgui.learn.metrics import Metrics, read
from lcgui.learn.model import Model
from lcgui.learn.parameters import PASSES
from lcgui.learn.problem import Problem
from lcgui.learn.solution import Solution
from lcgui.state.points.predictions import CrossValidation
from lcgui.state.points.state import PointsState

QUICKLY_DECIDED_CLASSES = 4  # in the plane; up to here separability comes with the main answer
QUICKLY_DECIDED_WEIGHTS = 7
LOOK_AHEAD_VISITS = 300_000  # spent on finding the T at which the perceptron would converge
WATCHED_PASSES = 6  # at the end of a run, for whether J still falls
HEAVY_TERMS = 300_000  # past this many hinge terms, one step of the solver outlasts a frame
HEAVY_PRODUCTS = 3e8  # and likewise past this many multiplications
HEAVY_VISIT = 1e6  # and one visit past this cost
# An extra that needs an exact solver is left out past this cost, in the window and in a command.
BACKGROUND_PRODUCTS, AWAITED_PRODUCTS = 3e10, 1e9


@dataclass(frozen=True, eq=False)
class Cause:
    """Why a result is poor, or too good; see causes.py."""

    kind: str
    changes: dict[str, Any] = field(default_factory=dict)  # of the settings, which helped
    before: float = 0  # the error on unseen points without them
    after: float = 0
    column: int = 0  # that gives the class away
    rows: Ints | None = None  # that repeat others


@dataclass(frozen=True, eq=False)
class Fit:
    state: PointsState
    solution: Solution | None = None  # the exact optimum
    run: Run | None = None  # an iterative learner's, or else its reference's
    refusal: str = ""  # why there is no model
    estimate: Solution | None = None  # the answer of a learner that has a formula
    # The extras. Each is None until it is known, or where it does not apply.
    separable: bool | None = None
    offset_would_separate: bool | None = None
    with_all_points: Model | None = None  # the fit if none were switched off
    bound: MistakeBound | None = None
    passes_needed: int | None = None
    last_objectives: tuple[float, ...] = ()  # J at the start, and after each of the last passes
    is_complete: bool = False  # no more extras will come
    # After the extras, if the state has folds: one or the other.
    cross_validation: CrossValidation | None = None
    cross_validation_refusal: str = ""
    causes: tuple[Cause, ...] | None = None  # the last of all

    def for_state(self, state: PointsState) -> "Fit":
        """For one that `fits_like` its own."""
        found = self.cross_validation
        if found and state.cut != self.state.cut:
            found = CrossValidation([fold.at_threshold(state) for fold in found.folds])
        return replace(self, state=state, cross_validation=found)

    @property
    def model(self) -> Model | None:
        if not self.state.learner.has_timeline:
            found = self.solution if self.state.learner.is_exact else self.estimate
            return found.model if found else None
        return self.run.model(self.run.end) if self.run else None

    @property
    def timeline(self) -> Run | None:
        """The run of the main learner, if it has one."""
        return self.run if self.state.learner.has_timeline else None

    @property
    def lacks_only_reference(self) -> bool:
        """Whether the reference's run is the one extra that is still to come."""
        state, settings = self.state, self.state.settings
        is_decided = self.separable or (self.separable is False and settings.offset)
        return bool(
            state.reference and is_decided and not (settings.folds or state.points.off.any())
        )

    def read(self, model: Model) -> Metrics:
        """Metrics of every point, trained on or not."""
        state = self.state
        metrics = self.read_at(model, state.features, state.model_labels)
        if state.points.unlabelled.any():
            return replace(metrics, wrong=metrics.wrong & ~state.points.unlabelled)
        return metrics

    def read_at(self, model: Model, inputs: Floats, labels: Ints) -> Metrics:
        """`inputs` are features, as the learner sees them."""
        solved = (each for each in (self.solution, self.estimate) if each and each.model is model)
        rounding = next((each.rounding_at(inputs) for each in solved), 0.0)
        return read(model, inputs, labels, self.state.problem, rounding)

    def training(self, model: Model) -> Metrics:
        return self.read(model).of(self.state.training_rows)

    @cached_property
    def converged(self) -> bool:
        """Whether another pass would make no mistake."""
        if self.run is None or not self.state.learner.counts_mistakes:
            return False
        if 0 < self.run.pass_length <= self.run.end.time - self.run.last_update:
            return True
        return not self.training(self.run.weights(self.run.end)).mistakes.any()


def train(state: PointsState, guess: Model | None = None) -> Steps[Fit]:
    """`guess` is the optimum of a similar state. It saves time and does not alter the answer."""
    if fault := why_untrainable(state):
        return Fit(state, refusal=fault)
    problem, learner = state.problem, state.learner
    try:
        if isinstance(learner, IterativeLearner):
            run = run_learner(learner, problem)
            is_heavy = learner.visit_cost(problem) > HEAVY_VISIT
            return Fit(state, run=(yield from in_thread(run) if is_heavy else run))
        if isinstance(learner, FormulaLearner):
            work = _threaded_if_large(problem, _estimate(learner, problem))
            return Fit(state, estimate=(yield from work))
        assert isinstance(learner, ExactLearner)
        return Fit(state, (yield from _solve(learner, problem, guess)))
    except InputError as error:
        return Fit(state, refusal=str(error))


def fit_main(state: PointsState, guess: Model | None = None) -> Steps[Fit]:
    """The trained model, and whether the points are separable if that is quick to tell."""
    fit, problem = (yield from train(state, guess)), state.problem
    is_quick = (
        problem.class_count <= QUICKLY_DECIDED_CLASSES
        if problem.dimensions <= 2
        else problem.row_count * problem.dimensions <= QUICKLY_DECIDED_WEIGHTS
    )
    if not is_quick or problem.kernel or state.feature_fault:
        return fit
    return replace(fit, separable=(yield from _separable(problem, fit.model)))


def fit_extras(
    fit: Fit,
    guess: Model | None = None,
    with_reference: bool = True,
    on_fuller: Callable[[Fit], object] = lambda fit: None,
) -> Steps[Fit]:
    """`on_fuller` gets what is known so far, ahead of each extra that may take long.

    A caller that waits for the extras goes without the reference, and without the costly ones.
    """
    state, problem = fit.state, fit.state.problem
    is_affordable = _cost(problem) <= (BACKGROUND_PRODUCTS if with_reference else AWAITED_PRODUCTS)
    if why_untrainable(state):
        return replace(fit, is_complete=True)
    if fit.separable is None and is_affordable:
        fit = replace(fit, separable=(yield from _separable(problem, fit.model)))
    elif fit.separable is None:
        fit = replace(fit, separable=is_quickly_separable(problem, fit.model))
    if fit.separable is False and not problem.offset and is_affordable:
        with_offset = replace(problem, offset=True)
        fit = replace(fit, offset_would_separate=(yield from _separable(with_offset)))
    if not state.learner.is_exact and is_affordable:
        with suppress(InputError):  # there is none to compare with
            best = yield from optimum(problem, guess)
            fit = replace(fit, solution=best if best.is_certified else None)
    if fit.timeline is not None and not state.learner.counts_mistakes:
        fit = replace(fit, last_objectives=(yield from _last_objectives(fit, fit.timeline)))
    on_fuller(fit)
    if state.points.off.any() and (whole := state.all_on()).has_features_of(state):
        fit = replace(fit, with_all_points=(yield from train(whole)).model)
        on_fuller(fit)
    if with_reference and state.reference:
        fit = replace(fit, run=(yield from run_learner(state.reference, problem)))
    elif state.learner.has_mistake_bound and fit.separable and len(problem):
        if problem.kernel is None and is_affordable:
            with suppress(InputError):  # a gap too narrow to measure has no bound worth showing
                bound = yield from _threaded_if_large(problem, mistake_bound(problem))
                fit = replace(fit, bound=bound)
        if not fit.converged:
            on_fuller(fit)
            fit = replace(fit, passes_needed=(yield from _passes_needed(problem)))
    return replace(fit, is_complete=True)


def optimum(problem: Problem, guess: Model | None = None) -> Steps[Solution]:
    return _solve(minimiser_of(problem.loss), problem, guess)


def _solve(learner: ExactLearner, problem: Problem, guess: Model | None) -> Steps[Solution]:
    if (
        problem.class_count > 2
        and not np.bincount(problem.labels, minlength=problem.class_count).all()
    ):
        raise InputError("There is no optimum while a class has no training points.")
    return _threaded_if_large(problem, learner.solve(problem, _usable(guess, problem)))


def _estimate(learner: FormulaLearner, problem: Problem) -> Steps[Solution]:
    yield None
    return learner.estimate(problem)


def _last_objectives(fit: Fit, run: Run) -> Steps[tuple[float, ...]]:
    last = run.end.time // run.pass_length
    watched = 1 if len(run.problem) > 20_000 else WATCHED_PASSES
    found = []
    for number in (0, *range(max(1, last - watched + 1), last + 1)):
        time = number * run.pass_length
        moment = run.end if time == run.end.time else (yield from run.moment_at(time))
        found.append(fit.training(run.model(moment)).objective)
    return tuple(found)


def why_untrainable(state: PointsState) -> str:
    """Why no learner can take these features or this kernel."""
    try:
        if state.kernel is not None:
            check_points(state.kernel, state.problem.inputs)
    except InputError as error:
        return str(error)
    return state.feature_fault


def _usable(guess: Model | None, problem: Problem) -> Model | None:
    shape = problem.row_count, problem.dimensions
    return guess if guess and (len(guess.biases), guess.dimensions) == shape else None


def _separable(problem: Problem, witness: Model | None = None) -> Steps[bool | None]:
    try:
        return (yield from _threaded_if_large(problem, separable(problem, witness)))
    except InputError:  # too large to decide
        return None


def _cost(problem: Problem) -> float:
    """Of an exact answer, as the multiplications in one step of a dense solver that is as slow."""
    rivals = problem.class_count - 1
    terms, unknowns = len(problem) * rivals, problem.row_count * problem.weight_count
    if is_sparse(problem.inputs):
        return 20_000.0 * problem.inputs.size * rivals
    return float(terms * unknowns * min(terms, unknowns, 500 if problem.kernel else terms))


def _threaded_if_large(problem: Problem, work: Steps[Result]) -> Steps[Result]:
    terms = len(problem) * (problem.class_count - 1)
    return in_thread(work) if terms > HEAVY_TERMS or _cost(problem) > HEAVY_PRODUCTS else work


def _passes_needed(problem: Problem) -> Steps[int | None]:
    cost = Perceptron().visit_cost(problem) / problem.row_count
    passes = min(int(PASSES.limits[1]), int(LOOK_AHEAD_VISITS / len(problem) / cost))
    if passes <= problem.passes:
        return None
    run = yield from run_learner(Perceptron(), replace(problem, passes=passes))
    needed = run.passes_at(run.last_update)
    return needed if needed < passes else None

"""Minimise ½ wᵀHw + Σⱼ max(0, 1 − aⱼ·w), by the method that suits the number of unknowns."""

from contextlib import suppress

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.steps import Steps
from lcgui.learn.solution import CERTIFIED_GAP
from lcgui.learn.solvers import active_set
from lcgui.learn.solvers.certificate import Minimum, certify, objective, unproved
from lcgui.learn.solvers.factorisation import check_size
from lcgui.learn.solvers.interior_point import approach
from lcgui.learn.solvers.multipliers import find_multipliers
from lcgui.learn.solvers.sparse_space import SparseSpace
from lcgui.learn.solvers.terms import ListedTerms, Terms
from lcgui.learn.solvers.weight_space import WeightSpace

FAINT_CURVATURE = 1e-7
FEW_UNKNOWNS = 8
MOST_WALKED = 100  # unknowns; a walk takes several steps for each
STIFF = 3e-3  # with less curvature, a start from afar takes too many steps
MANY_TERMS = 30_000
LARGE_SYSTEM = 1500  # equations
MOST_FILLED = 5000  # equations; up to here sparse terms can fall back on a full matrix
# The gap at which to try the finish, its first σ over the multiplier, and the steps allowed it.
ATTEMPTS = [(1e-3, 30, 40), (1e-7, 1e3, 60), (1e-11, 1e5, 300)]


def minimise(terms: Terms, curvature: Floats, guess: Floats | None) -> Steps[Minimum]:
    """`guess` only saves time: the answer is recomputed from which terms are violated or active."""
    ratio = float(curvature.max()) / FAINT_CURVATURE
    if ratio >= 1:
        best = yield from _minimise(terms, curvature, guess)
    else:
        # Rounding drowns so faint a penalty. But below some λ the minimiser stops moving, so a
        # firmer penalty usually finds the same point, and finds it cleanly.
        firm = yield from _minimise(terms, curvature / ratio, guess)
        if firm.multipliers.max() < 1:
            return Minimum(firm.w, firm.multipliers * ratio, firm.gap)
        best = _lower(terms, curvature, firm, (yield from _minimise(terms, curvature, firm.w)))
    if best.gap > CERTIFIED_GAP:  # the penalty may be faint along one axis only
        even = np.where(curvature > 0, np.maximum(curvature, 1e-4 * FAINT_CURVATURE), 0)
        best = _lower(terms, curvature, (yield from _minimise(terms, even, None)), best)
    return best


def _lower(terms: Terms, curvature: Floats, firm: Minimum, true: Minimum) -> Minimum:
    """`firm`, found under another penalty, unless it is worse. `true` supplies the dual bound."""
    at_firm, at_true = (
        objective(np.maximum(1 - terms.values(each.w), 0), curvature, each.w)
        for each in (firm, true)
    )
    if at_firm > at_true * (1 + 1e-12):
        return true
    return Minimum(firm.w, firm.multipliers, max(0.0, 1 - at_true * (1 - true.gap) / at_firm))


def _minimise(terms: Terms, curvature: Floats, guess: Floats | None) -> Steps[Minimum]:
    if terms.unknowns <= FEW_UNKNOWNS or terms.width <= 3:
        return (yield from active_set.minimise(terms, curvature, guess))
    best = yield from _minimise_many(terms, curvature, guess)
    # With a far term on its margin, rounding leaves those methods only about six digits.
    pulls = best.multipliers[terms.far]
    is_exact = best.is_optimal and not ((pulls > 0) & (pulls < 1)).any()
    if is_exact or terms.unknowns > MOST_WALKED:
        return best
    walked = yield from active_set.minimise(terms, curvature, best.w)
    return walked if walked.is_optimal or walked.gap <= CERTIFIED_GAP < best.gap else best


def _minimise_many(terms: Terms, curvature: Floats, guess: Floats | None) -> Steps[Minimum]:
    """The method of multipliers ends on the optimum. An interior-point method can bring it near."""
    if terms.is_sparse:
        found = yield from _minimise_sparse(terms, curvature, guess)
        if found.gap <= CERTIFIED_GAP or min(terms.count, terms.unknowns) > MOST_FILLED:
            return found
    check_size(size := min(terms.count, terms.unknowns))
    space, least = WeightSpace(terms, curvature), float(curvature[curvature > 0].min())
    with suppress(np.linalg.LinAlgError):
        if terms.count > MANY_TERMS and terms.unknowns <= MOST_WALKED and least >= STIFF:
            found = yield from _minimise_near(terms, curvature, guess)
            if found.is_optimal:
                return found
            guess = found.w if found.gap < 1 else None
        if guess is not None and size > LARGE_SYSTEM:  # a sharp start keeps the working set small
            multipliers = np.full(terms.count, min(0.5, float(np.median(curvature)) / 20))
            found = yield from _finish(space, guess, multipliers, 6 * multipliers, 300)
            if found.is_optimal:
                return found
        elif least >= STIFF:
            w = np.zeros(terms.unknowns) if guess is None else guess
            multipliers = np.where(space.residuals(w) > 0, 0.5 if guess is None else 1.0, 0.0)
            found = yield from _finish(space, w, multipliers, np.full(terms.count, 0.5), 150)
            if found.is_optimal:
                return found
    estimates = approach(space)
    estimate, best = next(estimates), unproved(terms)
    for gap, sharpness, steps in ATTEMPTS:
        while estimate.gap > gap and (nearer := next(estimates, None)):
            estimate = nearer
            yield None
        w, multipliers, _ = estimate
        with suppress(np.linalg.LinAlgError):
            found = yield from _finish(space, w, multipliers, sharpness * multipliers, steps)
            if found.is_optimal:
                return found
            best = min(best, found, key=lambda each: each.gap)
    rough = certify(terms, curvature, *estimate[:2], terms.total(estimate.multipliers))
    return rough if best.gap > CERTIFIED_GAP else best


def _minimise_near(terms: Terms, curvature: Floats, guess: Floats | None) -> Steps[Minimum]:
    """Over the terms nearest the guessed margin. The others only add a constant pull."""
    if guess is None:
        sample = ListedTerms(terms.rows(np.arange(0, terms.count, active_set.STRIDE)))
        guess = (yield from _minimise_many(sample, curvature / active_set.STRIDE, None)).w
    residuals = 1 - terms.values(guess)
    near = np.sort(np.argpartition(np.abs(residuals), terms.count // 5)[: terms.count // 5])
    multipliers = (residuals > 0).astype(float)
    multipliers[near] = 0
    space = WeightSpace(ListedTerms(terms.rows(near)), curvature, terms.total(multipliers))
    halves = np.full(len(near), 0.5)
    w, multipliers[near] = yield from find_multipliers(space, guess, halves, 10 * halves, 60)
    return certify(terms, curvature, w, multipliers, terms.total(multipliers))


def _minimise_sparse(terms: Terms, curvature: Floats, guess: Floats | None) -> Steps[Minimum]:
    space, best = SparseSpace(terms, curvature), unproved(terms)
    typical = min(0.5, float(np.median(curvature)))  # of the multipliers
    w = np.zeros(terms.unknowns) if guess is None else guess
    multipliers = np.where(space.residuals(w) > 0, typical, 0.0)
    with suppress(np.linalg.LinAlgError):
        for sharpness in (1, 100):
            found = yield from _finish(
                space, w, multipliers, np.full(terms.count, sharpness * typical), 200
            )
            if found.is_optimal:
                return found
            w, multipliers, best = (
                found.w,
                found.multipliers,
                min(best, found, key=lambda each: each.gap),
            )
    return best


def _finish(
    space: WeightSpace, w: Floats, multipliers: Floats, sigma: Floats, steps: int
) -> Steps[Minimum]:
    w, multipliers = yield from find_multipliers(space, w, multipliers, sigma, steps)
    return certify(space.terms, space.curvature, w, multipliers, space.terms.total(multipliers))

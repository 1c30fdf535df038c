"""One true sentence on why the picture looks as it does, with a fix where there is one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from lcgui.base.numbers import show_count, show_number
from lcgui.base.quoting import quoted
from lcgui.explain.points.causes import DOUBTS, explain_cause
from lcgui.explain.points.feature_fixes import NO_FIX, standardising
from lcgui.explain.points.narrators import narrator, subject
from lcgui.explain.points.narrators.narrator import Diagnosis, needs_offset, objective_text
from lcgui.explain.points.wording import (
    UNCERTIFIED,
    describe_settings,
    model_class_name,
    place_text,
)
from lcgui.learn.metrics import Metrics
from lcgui.learn.parameters import LAMBDA
from lcgui.state.points.causes import FEWEST
from lcgui.state.points.fit import why_untrainable
from lcgui.state.points.scales import scale_of
from lcgui.state.points.scene import Scene
from lcgui.state.points.suggestions import suitable_gamma

FAILURES = ("one class", "zero margin", "overflow", "overshoots", "uncertified", "needs offset")


@lru_cache(maxsize=1)  # the sentence and its button ask at every report of progress
def diagnose(scene: Scene) -> Diagnosis:
    """Judge the finished result. Nothing is claimed of separability until it is decided."""
    state, metrics = scene.state, scene.training
    if len(state.training_rows) == 0:
        if state.points.off.any():
            return Diagnosis(
                "empty", "No training point is switched on.", "Switch all on", state.all_on()
            )
        return Diagnosis(
            "empty", "No training points yet: click to add one, right-click for the other class."
        )
    words = narrator(state.learner)
    if metrics is not None:
        if state.own_model:
            return _own_line(scene, metrics)
        found = _uncertified(scene) or words.diagnose(scene, metrics)
        rules = _outlier, _measured, _small_scale, _reach
        found = next((better for rule in rules if (better := rule(scene, found))), found)
        return replace(found, text=_plainness(scene, metrics) + found.text)
    if state.feature_fault:
        if state.settings.features:
            plain = state.with_settings(features=(), line=None)
            return Diagnosis("no answer", state.feature_fault, "Remove the formulas", plain)
        plain = state.with_settings(kernel=None, standardise=False)
        return Diagnosis("no answer", state.feature_fault, "Use the plain features", plain)
    if fault := why_untrainable(state):
        return Diagnosis("no answer", fault, "Remove the kernel", state.with_settings(kernel=None))
    refusal = Diagnosis("no answer", scene.fit.refusal, *words.refusal_fix(state))
    return needs_offset(scene) or refusal


def _uncertified(scene: Scene) -> Diagnosis | None:
    """Nothing else may be said of such a result, since it may be far from the optimum."""
    state, solution = scene.state, scene.fit.solution
    if not state.learner.is_exact or solution is None or solution.is_certified:
        return None
    fix = standardising(state)
    if fix == NO_FIX and not state.is_hard:
        firmer = state.with_lambda(float(f"{1000 * state.lam:.1g}"))
        fix = f"Set λ = {show_number(firmer.lam)}", firmer
    return Diagnosis("uncertified", UNCERTIFIED, *fix)


def _own_line(scene: Scene, metrics: Metrics) -> Diagnosis:
    state, best = scene.state, scene.reference
    text = f"{describe_settings(state)} makes {show_count(metrics.errors, 'error')}"
    if state.is_hard:
        inside = int(np.count_nonzero(metrics.losses))
        text += (
            f" and has {show_count(inside, 'point')} with z < Δ, where a hard margin allows none"
        )
    else:
        text += f" and has {objective_text(metrics.objective)}"
        text += f". The optimum has J = {show_number(best.objective)}" if best else ""
    back = state.with_settings(line=None)
    return Diagnosis("own line", f"{text}.", f"Back to {subject(state.learner)}", back)


def _measured(scene: Scene, found: Diagnosis) -> Diagnosis | None:
    state = scene.state
    for cause in scene.fit.causes or ():
        if cause.kind not in DOUBTS and (state.cut or found.kind in FAILURES):
            return None
        if cause.kind != "kernel":
            return explain_cause(state, cause)
        if found.fixed is None or not found.fixed.settings.features:  # which are simpler
            better = explain_cause(state, cause)
            is_stuck = found.kind == "not separable"  # which says why a perceptron never stops
            return replace(better, text=f"{found.text} {better.text}") if is_stuck else better
    return None


def _plainness(scene: Scene, metrics: Metrics) -> str:
    """Of a model that says less than it seems to."""
    state, predicted, line = scene.state, metrics.predicted, metrics.model.linear
    is_alike = not np.ptp(predicted) and predicted[0] >= 0 and metrics.scores.any()
    if is_alike and np.ptp(metrics.labels):
        return f"Every point gets class {model_class_name(state, int(predicted[0]))}. "
    if line and state.dimensions > 3 and len(used := np.flatnonzero(line.weights.any(axis=0))) == 1:
        return f"Only {quoted(state.feature_names[used[0]])} has a weight. "
    return ""


def _outlier(scene: Scene, found: Diagnosis) -> Diagnosis | None:
    state = scene.state
    rows = state.training_rows[scale_of(state.problem).outliers]
    if state.settings.features or not 0 < len(rows) <= len(state.problem) // 4:
        return None
    place = place_text(state, int(rows[0]), 10)
    more = f", like {show_count(len(rows) - 1, 'other')}" if len(rows) > 1 else ""
    text = f"Point {rows[0] + 1} {place} lies far from the rest{more}: a missing value?"
    fix = "Switch it off" if len(rows) == 1 else "Switch them off"
    kind = "uncertified" if found.kind == "uncertified" else "outlier"
    return Diagnosis(kind, f"{text} {found.text}", fix, state.changed("off", rows, True))


def _reach(scene: Scene, found: Diagnosis) -> Diagnosis | None:
    """An RBF whose γ suits points of another scale sees them all as far apart, or as one."""
    state, kernel, spread = scene.state, scene.state.kernel, scale_of(scene.state.problem).spread
    if not (kernel and kernel.width and spread) or 1e-3 < (spread / kernel.width) ** 2 < 2000:
        return None
    if (gamma := suitable_gamma(spread)) == state.gamma:
        return None
    reach, spread_text = show_number(kernel.width, 1), show_number(spread, 1)
    text = f"The kernel’s width 1/√γ is about {reach}, but the points spread over {spread_text}."
    fix = f"Set γ = {show_number(gamma)}", state.with_settings(gamma=gamma)
    kind = "uncertified" if found.kind == "uncertified" else "reach"
    return Diagnosis(kind, f"{text} {found.text}", *fix)


def _small_scale(scene: Scene, found: Diagnosis) -> Diagnosis | None:
    """Near points need a long θ, which a λ that suits coordinates near 1 does not allow."""
    state, spread = scene.state, scale_of(scene.state.problem).spread
    is_penalised = "lam" in state.learner.takes and not (state.is_hard or state.kernel)
    if not is_penalised or found.kind in FAILURES or not (scene.training and scene.training.errors):
        return None
    if not 0 < spread < 0.3 or state.lam * (state.loss.delta or 1) < 2 * spread**2:
        return None
    if np.ptp(state.problem.labels) == 0 or len(state.problem) >= FEWEST:  # more get a trial
        return None
    cause = f"The points lie only about {show_number(spread, 1)} apart"
    text = f"{cause}, so λ = {show_number(state.lam)} keeps θ too short to separate them."
    lam = float(f"{spread**2 / 100 / (state.loss.delta or 1):.1g}")
    if state.learner.has_timeline or lam != LAMBDA.nearest(lam):
        return Diagnosis("small scale", text, *standardising(state))
    return Diagnosis("small scale", text, f"Set λ = {show_number(lam)}", state.with_lambda(lam))

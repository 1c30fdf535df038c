"""What the sentence under the picture claims, checked against the shown scores."""

import re

import numpy as np
from scipy.optimize import linprog

from lcgui.explain.points.diagnosis import diagnose
from lcgui.learn.inputs import dense
from tests.learn.oracles import term_matrix

NUMBER = r"(\d[\d,]*(?:\.\d+)?(?:e[−+-]?\d+)?)"
OWN = r"(?<!and the optimum has )(?<!to compute\. The optimum has )"  # the shown model’s J


def check_sentence(scene):
    state, metrics, text = scene.state, scene.training, diagnose(scene).text
    if metrics is None or scene.time is not None or not len(state.problem):
        return
    errors = int(np.count_nonzero(metrics.predicted != state.problem.labels))
    shown = {
        rf"(?:makes|misclassifies|give up|keeps [^.]* with) (no|{NUMBER}) (?:error|point)": errors,
        rf"{NUMBER} support vector": np.count_nonzero(metrics.support),
        rf"{OWN}\bJ = {NUMBER}": scene.objective,
        rf"and {NUMBER} mistake": scene.fit.run and scene.fit.run.end.updates,
    }
    for pattern, value in shown.items():
        if found := re.search(pattern, text):
            assert np.isclose(_number(found[1]), value, rtol=1e-3, atol=1e-12), (text, value)
    if found := re.search(rf"[Tt]he optimum has J = {NUMBER}", text):
        assert _number(found[1]) <= scene.objective * 1.001 + 1e-9, text
    claims = {
        r"\bno line\b(?! separates)": metrics.model.norm == 0,
        "widest empty margin": metrics.losses.max() <= 1e-3 * state.loss.delta,
        "converged.* changes nothing": errors == 0,
        "and has a J too large to compute": not np.isfinite(scene.objective),
        "Every point gets class": np.ptp(metrics.predicted) == 0,
        "is optimal|[Tt]he optimum (mis|makes)|widest": bool(
            scene.fit.solution and scene.fit.solution.is_certified
        ),
    }
    for pattern, holds in claims.items():
        assert holds or not re.search(pattern, text), text
    if re.search(r"not separable by|No [\w ]+ separates", text):
        assert metrics.agreements.min() <= 0 and not _is_plainly_separable(state.problem), text
    if "points are separable" in text and state.kernel is None:
        assert _is_plainly_separable(state.problem) is not False, text


def _number(text):
    return 0 if text == "no" else float(text.replace(",", "").replace("−", "-"))


def _is_plainly_separable(problem):
    """None where it is too close, or too large, to tell."""
    if problem.kernel or len(problem) * problem.dimensions > 2000:
        return None
    x = dense(problem.inputs)
    x = x - x.mean(axis=0) * problem.offset
    extent, steps = np.abs(x).max(axis=0), np.diff(np.sort(x, axis=0), axis=0)
    if ((steps > 0) & (steps < np.maximum(1e-6 * extent, 1e-8))).any():
        return None
    x = x / np.where(extent > 1e-9 * problem.offset, extent, 1)  # only centring leaves rounding
    rows = term_matrix(x, problem.labels, problem.class_count, problem.offset)
    found = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
    if found.status == 0:
        return True if np.abs(found.x).max() < 1e5 else None
    return False if found.status == 2 else None

"""Problems as courses set them: with classes of any name, with scores, or with each point's α."""

from dataclasses import replace

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.class_names import sorted_classes
from lcgui.base.errors import InputError
from lcgui.learn.features.formulas import nearest_decimal
from lcgui.learn.learners import minimiser_of
from lcgui.learn.model import LinearModel
from lcgui.state.points.point_set import MAX_CLASSES, MAX_COORDINATE, NO_CLASS, PointSet
from lcgui.state.points.state import PointsState

SCORE = "given score"


def with_new_class(points: PointSet, row: int, name: str) -> PointSet:
    """The point gets a class of this name: one that no other point has, or else one more."""
    names, used = list(points.classes), set(np.delete(points.labels, row).tolist())
    name, unused = {"+": "+1", "-": "-1", "−": "-1"}.get(name, name), {*range(len(names))} - used
    label = (max if name in ("1", "+1") else min)(unused, default=len(names))
    if label == MAX_CLASSES:
        raise InputError(f"Points take at most {MAX_CLASSES} classes.")
    names[label : label + 1] = [name]
    points = replace(points, classes=tuple(names)).changed("labels", np.array([row]), label)
    is_first = not used and name != "0"  # beside 0, the other class is written 1
    if len(names) > 2 or is_first or ("+1" in names and not name.isdecimal()):
        return points
    # As in a table that is opened: of two classes, the one that sorts last is +1.
    names = ["1" if each == "+1" and "1" not in names else each for each in names]
    order = sorted_classes(names)
    labels = np.take([*map(order.index, names), NO_CLASS], points.labels)
    return replace(points, labels=labels, classes=tuple(order))


def swapped(state: PointsState) -> PointsState:
    """Each point keeps its class's name, and the other of the two classes is +1."""
    points, (first, second) = state.points, state.model_classes
    names, labels = list(points.classes), points.labels
    names[first], names[second] = names[second], names[first]
    labels = np.where(np.isin(labels, (first, second)), first + second - labels, labels)
    return state.with_points(replace(points, labels=labels, classes=tuple(names)))


def with_scores(state: PointsState) -> PointsState:
    """The columns count as scores if there is one for each row of the model; else the points go."""
    points, classes = state.points, state.points.classes
    axes = (SCORE,) if len(classes) == 2 else tuple(f"{SCORE} of {name}" for name in classes)
    if not (points.is_plain and points.dimensions == len(axes)):
        points = PointSet.of(np.empty((0, len(axes))), (), classes, axes)
    elif set(points.axes) == set(classes):
        points = replace(points, inputs=points.inputs[:, [*map(points.axes.index, classes)]])
    state = state.with_other_points(replace(points, axes=axes)).with_usual_conventions()
    state = state.with_learner(minimiser_of(state.loss).key).with_lambda(0)
    return state.with_settings(line=_passing_on(len(axes)), hard_margin=False)


def holds_scores(state: PointsState) -> bool:
    axes = state.points.axes
    is_named = axes[0].startswith(SCORE) and state.feature_map.is_identity
    return is_named and state.settings.line == _passing_on(len(axes))


def _passing_on(count: int) -> tuple[float, ...]:
    """The model whose scores are its inputs."""
    return tuple(np.eye(count, count + 1).ravel().tolist())


def with_alphas(state: PointsState, alphas: Floats) -> PointsState:
    """Your own line from each point's α or, for a perceptron, its number of updates."""
    if state.kernel or not state.has_two_classes:
        raise InputError("α gives a line only for two classes, with formulas in place of a kernel.")
    if not alphas.min(initial=0) >= 0:
        raise InputError("α and counts cannot be negative. The point’s class gives the sign.")
    line = _line_of(state, alphas)
    if not max(map(abs, line)) <= MAX_COORDINATE:
        raise InputError(f"Weights must be within ±{MAX_COORDINATE:g}.")
    return state.with_settings(line=line, alphas=tuple(alphas.tolist()))


def given_model(state: PointsState) -> LinearModel | None:
    """Your own line as a part of the question. One that comes from typed α is an answer."""
    if state.feature_fault or typed_alphas(state) is not None:
        return None
    return state.own_model


def typed_alphas(state: PointsState) -> Floats | None:
    """One for each point, for as long as they give your own line."""
    alphas = state.settings.alphas
    if not (
        alphas and state.own_model and state.has_two_classes and len(alphas) == len(state.points)
    ):
        return None
    values = np.array(alphas)
    is_current = np.allclose(_line_of(state, values), state.own_model.coefficients, 1e-12, 0)
    return values if is_current else None


def _line_of(state: PointsState, every: Floats) -> tuple[float, ...]:
    """θ = Σ αyx. A perceptron's θ₀ is Σ αy; the SVM's puts the support vectors on the margin."""
    problem, alphas = state.problem, every[state.training_rows]
    y, start = 2.0 * problem.labels - 1, np.zeros(problem.dimensions + 1)
    if state.learner.counts_mistakes:
        alphas, start = alphas * (problem.step or 1), np.array(problem.first_model.rows[0])
    line = start + np.append(problem.inputs.T @ (alphas * y), alphas @ y)
    sizes = np.abs(start) + np.append(abs(problem.inputs).T @ alphas, alphas.sum())
    if not state.learner.counts_mistakes:
        free = (alphas > 0) & (state.is_hard | (alphas < state.cost * (1 - 1e-9)))
        offsets = (y * problem.loss.delta - problem.inputs @ line[:-1])[
            free if free.any() else alphas > 0
        ]
        line[-1], sizes[-1] = offsets.sum() / max(1, len(offsets)), np.abs(offsets).max(initial=0)
    line[-1] *= problem.offset
    return tuple((nearest_decimal(line, sizes + 1e-300) + 0.0).tolist())

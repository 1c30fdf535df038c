"""Formulas with their numbers put in."""

import math
from collections.abc import Container, Sequence

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.direction import isolated
from lcgui.base.maths.terms import (
    ELLIPSIS,
    ZERO,
    Kind,
    Term,
    brackets,
    call,
    name,
    relation,
    sentence,
    sigma,
    symbol,
    total,
)
from lcgui.base.maths.writers import plain
from lcgui.base.numbers import MINUS, as_term, show_count, show_number, subscripted
from lcgui.base.quoting import quoted
from lcgui.explain.points.cells import GAP, values_text
from lcgui.learn.features.formulas import Formula
from lcgui.learn.inputs import row_of
from lcgui.learn.losses import probabilities
from lcgui.learn.metrics import SUPPORT_NAMES, Metrics
from lcgui.learn.model import LinearModel, Model
from lcgui.state.points.point_set import NO_CLASS, ROLES
from lcgui.state.points.scene import Scene, read_places
from lcgui.state.points.state import PointsState

UNCERTIFIED = "At these scales, rounding prevents a proof that this is the optimum."
MOST_LISTED = 12  # of a vector's numbers
MOST_NAMED = 4  # of an equation's words

THETA, THETA0, X = symbol("θ"), symbol("θ", 0), symbol("x")
ALPHA_I, X_I, Y_I = (symbol(letter, "i") for letter in "αxy")


def class_name(state: PointsState, label: int) -> str:
    name = GAP if label == NO_CLASS else state.points.classes[label]
    return MINUS + "1" if name == "-1" else isolated(name)


def model_class_name(state: PointsState, position: int) -> str:
    return class_name(state, state.model_classes[position])


def class_term(state: PointsState, position: int) -> Term:
    """Of one of the model's classes."""
    text = state.points.classes[state.model_classes[position]]
    return name(MINUS + "1" if text == "-1" else text)


def vector(values: Sequence[float], digits: int = 4) -> str:
    more = ", …" if len(values) > MOST_LISTED else ""
    return (
        "(" + ", ".join(show_number(value, digits) for value in values[:MOST_LISTED]) + more + ")"
    )


def factor(value: float, digits: int = 4) -> str:
    """A number that can follow an operator."""
    text = show_number(value, digits)
    return f"({text})" if value < 0 or "/" in text else text


def feature_terms(count: int, formulas: Sequence[Formula] = ()) -> list[Term]:
    """The first features as an equation has them: the formulas, or else x₁, x₂, …"""
    if not formulas:
        return [symbol("x", number) for number in range(1, count + 1)]
    return [
        each.term if each.name[0].isalpha() else brackets(each.term) for each in formulas[:count]
    ]


def linear_term(row: Sequence[float], features: Sequence[Term], digits: int = 4) -> Term:
    """0.64 x₁ + 0.61 x₂ − 1.23, with … for the weights past `features`."""
    *weights, offset = row
    addends = []
    for weight, feature in zip(weights, features, strict=False):
        product = Term(Kind.PRODUCT, " ", (as_term(abs(weight), digits), feature))
        addends.append(-product if weight < 0 else product)
    if len(weights) > len(features):
        addends.append(ELLIPSIS)
    return total([*addends, as_term(offset, digits)] if offset else addends)


def equation_digits(state: PointsState, model: Model) -> int:
    """Far from the origin the terms cancel, and four digits would print another line."""
    offset, digits, features = float(np.abs(model.biases).max()), 4, state.features
    if offset > 100 and model.norm and len(state.points) and not state.kernel:
        span = model.norm * float((features.max(axis=0) - features.min(axis=0)).max())
        if offset > 30 * span > 0:
            digits += math.ceil(math.log10(min(offset / span, 1e12)))
    return digits


def equation_terms(state: PointsState, model: Model, digits: int = 4) -> list[Term]:
    """The boundary's equation or, with more classes, each class's name and score."""
    digits = max(digits, equation_digits(state, model))
    if model.is_line and model.norm == 0:
        offset = relation("=", THETA0, as_term(float(model.biases[0]), digits))
        return [sentence("No line: {}, {}", relation("=", THETA, ZERO), offset)]
    if model.linear is None:
        share = ALPHA_I * Y_I if model.is_line else symbol("a", "i")
        form = sigma(Term(Kind.PRODUCT, "", (share, call("K", X_I, X))))
        forms = [form + as_term(bias, digits) if bias else form for bias in model.biases.tolist()]
    elif has_many_names(state):
        forms = [_strongest_terms(state, model.linear, k, digits) for k in range(len(model.biases))]
    else:
        features = feature_terms(min(model.dimensions, MOST_LISTED), state.feature_map.formulas)
        forms = [linear_term(row, features, digits) for row in model.linear.rows]
    if model.is_line:
        return [relation("=", forms[0], as_term(state.cut, digits))]
    return [sentence("{}:  {}", class_term(state, k), form) for k, form in enumerate(forms)]


def has_many_names(state: PointsState) -> bool:
    """Whether the features are words, or as many as words, so that only the strongest are shown."""
    return (state.points.has_text or state.points.is_sparse) and not state.settings.features


def _strongest_terms(state: PointsState, model: LinearModel, row: int, digits: int) -> Term:
    weights = model.weights[row]
    order = np.argsort(-np.abs(weights), kind="stable")[: MOST_NAMED + 1].tolist()
    spell = quoted if state.points.has_text else str
    names = [name(spell(state.feature_names[each])) for each in order[:MOST_NAMED]]
    return linear_term([*weights[order].tolist(), float(model.biases[row])], names, digits)


def equations(state: PointsState, model: Model, digits: int = 4) -> list[str]:
    return list(map(plain, equation_terms(state, model, digits)))


def coefficient_names(dimensions: int, weight: str = "θ", offset: str = "θ₀") -> list[str]:
    return [*subscripted(weight, dimensions), offset]


def model_coefficient_names(state: PointsState) -> list[str]:
    """In the order of `LinearModel.coefficients`."""
    if state.has_two_classes:
        return coefficient_names(state.dimensions)
    parts = coefficient_names(state.dimensions, "w", "b")
    classes = (isolated(state.points.classes[label][:12]) for label in state.model_classes)
    return [f"{name} {part}" for name in classes for part in parts]


def objective_formula(state: PointsState) -> str:
    return f"J = mean {state.problem.loss.name} + (λ/2)‖θ‖²"


def describe_settings(state: PointsState) -> str:
    """Short enough to name a pinned line."""
    settings, learner = state.settings, state.learner
    if state.own_model:
        return "Your own line" if state.has_two_classes else "Your own model"
    parts = ["Hard margin" if state.is_hard else learner.name]
    if "loss" in learner.takes:
        parts.append(state.loss.name)
    if "lam" in learner.takes and not state.is_hard:
        cost = f" (C = {show_number(state.cost, 3)})" if state.lam > 0 else ""
        parts.append(f"λ = {show_number(state.lam, 3)}{cost}")
        if settings.delta != 1 and "delta" in learner.takes and state.loss.has_margin:
            parts.append(f"Δ = {show_number(settings.delta)}")
    if "passes" in learner.takes:
        parts.append(f"T = {settings.passes:,}")
    return ", ".join(
        [*parts, *describe_features(state), *describe_conventions(state, learner.takes)]
    )


def describe_features(state: PointsState) -> list[str]:
    """What stands between the points and the learner."""
    settings, kernel = state.settings, state.kernel
    found = ["standardised"] * settings.standardise
    if state.in_force("counts"):
        found.append("word counts")
    if stop_words := state.in_force("stop_words"):
        found.append(show_count(len(stop_words), "stop word"))
    if settings.features:
        names = "; ".join(state.feature_names[:6])
        is_short = len(settings.features) <= 5 and len(names) <= 30
        found.append(f"features {names}" if is_short else show_count(state.dimensions, "formula"))
    if kernel is not None:
        shown = {"degree": "degree ", "gamma": "γ = ", "coef0": "c₀ = "}
        values = (shown[name] + show_number(getattr(kernel, name), 3) for name in kernel.takes)
        found.append(f"{kernel.name} kernel ({', '.join(values)})")
    return found


def describe_conventions(state: PointsState, taken: Container[str]) -> list[str]:
    """The settings that are not the usual ones. Of a learner's, only those in `taken`."""
    settings, start = state.settings, state.model_of(state.settings.start)
    orders = {"from": f"from point {settings.order.first + 1}", "list": "listed order"}
    unusual = {
        "step": settings.step and f"η = {show_number(settings.step)}",
        "batch": settings.batch and f"batches of {settings.batch:,}",
        "order": (orders | {"shuffle": f"shuffle {settings.seed}"}).get(settings.order.kind),
        "start": start and any(start.coefficients) and f"start {vector(start.coefficients)}",
    }
    found = [text for name, text in unusual.items() if isinstance(text, str) and name in taken]
    found += [f"threshold {show_number(settings.threshold)}"] if state.cut else []
    found += [f"ties {settings.ties}"] if settings.ties != "mistake" else []
    return found if settings.offset else [*found, "no offset"]


def place_text(state: PointsState, row: int, digits: int) -> str:
    """What follows “Point 3”."""
    points = state.points
    if points.is_plain:
        return f"at {vector(points.inputs[row].tolist(), digits)}"
    return f"({values_text(points, row)})"


def explain_place(scene: Scene, place: Sequence[float], digits: int = 4) -> list[str]:
    """What the probe reads anywhere."""
    lines = [f"x = {vector(place, max(digits, 7))}"]
    if scene.model is not None:
        metrics = read_places(scene, np.array([place]))
        if np.isnan(metrics.scores).any():
            return [*lines, "A formula is undefined or too large here."]
        lines += _score_lines(scene, scene.state.feature_map(np.array([place]))[0], metrics, digits)
        lines.append(f"class  {model_class_name(scene.state, int(metrics.predicted[0]))}")
    return lines


def explain_point(scene: Scene, row: int, digits: int = 4) -> list[str]:
    state, metrics = scene.state, scene.metrics
    roles = {"validation": ", validation", "off": ", switched off", "test": ", test"}
    role = roles.get(ROLES[state.roles(np.array([row]))[0]], "")
    name = class_name(state, int(state.points.labels[row]))
    if state.points.is_plain:
        lines = [f"Point {row + 1} {place_text(state, row, max(digits, 7))}, class {name}{role}"]
    else:
        lines = [f"Point {row + 1}, class {name}{role}", values_text(state.points, row)]
    if metrics is None:
        return lines
    scores, own = metrics.scores[row].tolist(), int(state.model_labels[row])
    alone = metrics.of(np.array([row]))
    *score_lines, distance = _score_lines(scene, row_of(state.features, row), alone, digits)
    if state.points.unlabelled[row]:
        predicted = model_class_name(state, int(alone.predicted[0]))
        return [*lines, *score_lines, distance, f"predicted class  {predicted}"]
    if own < 0:
        return [*lines, *score_lines, distance, "No training point has this class."]
    z, loss = float(metrics.agreements[row]), state.problem.loss
    if metrics.model.is_line:
        agreement = f"z = y·s = {factor(2 * own - 1)}·{factor(scores[0], digits)}"
        filled = loss.formula.replace("Δ", show_number(loss.delta, digits))
        working = f"{loss.formula} = {filled.replace('z', factor(z, digits))}"
    else:
        others = scores[:own] + scores[own + 1 :]
        own_score, best_other = show_number(scores[own], digits), factor(max(others), digits)
        agreement = f"z = own − best other = {own_score} − {best_other}"
        terms = loss.terms(scores[own] - np.array(others)).tolist()
        total = " + ".join(show_number(term, digits) for term in terms)
        working = f"{loss.of_sum.format(f'Σ {loss.term}')} = {loss.of_sum.format(total)}"
    lines += [
        *score_lines,
        f"agreement  {agreement} = {show_number(z, digits)}",
        distance,
        f"{loss.name}  {working} = {show_number(float(metrics.losses[row]), digits)}",
    ]
    if scene.updates is not None:
        lines.append(f"caused {show_count(int(scene.updates[row]), 'update')}")
    if scene.support[row] and state.has_support_vectors:
        alpha = (
            "" if scene.alphas is None else f", α = {show_number(float(scene.alphas[row]), digits)}"
        )
        lines.append(f"support vector: {SUPPORT_NAMES[scene.support[row]]}{alpha}")
    return lines


def _score_lines(scene: Scene, features: Floats, metrics: Metrics, digits: int) -> list[str]:
    """For the metrics of one place."""
    model, scores, distance = metrics.model, metrics.scores[0].tolist(), metrics.distances[0]
    is_mapped = not scene.state.feature_map.is_identity
    lines = []
    if is_mapped and not has_many_names(scene.state):
        lines.append(f"features  φ(x) = {vector(features.tolist(), digits)}")
    if not model.is_line:
        lines += _by_class(scene.state, "scores", scores, digits)
        formula = "to the nearest boundary"
    else:
        working = "θ·φ(x) + θ₀" if is_mapped else "θ·x + θ₀"
        if model.linear is None:
            working = "Σ αᵢyᵢK(xᵢ, x) + θ₀"
        elif len(features) <= 4:
            *theta, theta0 = (factor(value, digits) for value in model.linear.coefficients)
            pairs = zip(theta, features.tolist(), strict=True)
            working += f" = {' + '.join(f'{a}·{factor(b, digits)}' for a, b in pairs)} + {theta0}"
        lines.append(f"score  s = {working} = {show_number(scores[0], digits)}")
        formula = f"|s|/‖θ‖ = {factor(abs(scores[0]), digits)}/{factor(model.norm, digits)} ="
    if scene.state.loss.has_probabilities:
        lines += _probability_lines(scene.state, scores, digits)
    if math.isnan(distance):
        return [*lines, "distance  undefined: there is no boundary"]
    return [*lines, f"distance  {formula} {show_number(float(distance), digits)}"]


def _probability_lines(state: PointsState, scores: list[float], digits: int) -> list[str]:
    shares = probabilities(np.array([scores]))[0].tolist()
    if len(scores) > 1:
        return _by_class(state, "probabilities", shares, digits)
    working = f"1/(1 + exp(−s)) = 1/(1 + exp({show_number(-scores[0], digits)}))"
    name, share = model_class_name(state, 1), show_number(shares[1], digits)
    return [f"probability  P({name}) = {working} = {share}"]


def _by_class(state: PointsState, title: str, values: list[float], digits: int) -> list[str]:
    listed = [
        f"{model_class_name(state, k)} {show_number(v, digits)}" for k, v in enumerate(values)
    ]
    return [f"{title}  " + ",  ".join(listed[k : k + 5]) for k in range(0, len(listed), 5)]

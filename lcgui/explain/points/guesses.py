"""How a guess compares with the answer."""

import math

import numpy as np

from lcgui.base.numbers import show_count, show_number
from lcgui.explain.points.wording import coefficient_names, vector
from lcgui.learn.geometry.lines import Line
from lcgui.state.points.guess import Guess
from lcgui.state.points.projections.projection import Projection
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState
from lcgui.state.points.typed_problems import given_model

MOST_GIVEN = 12  # coefficients in a sentence


def givens(state: PointsState) -> str:
    """The typed line's numbers as the start of a question, or nothing."""
    model = given_model(state)
    if model is None or len(model.coefficients) > MOST_GIVEN:
        return ""
    if not model.is_line:
        rows = np.column_stack([model.weights, model.biases]).tolist()
        listed = ", ".join(vector(each, 6) for each in rows)
        return f"The given weights and bias of each class are {listed}. "
    pairs = zip(coefficient_names(state.dimensions), model.coefficients, strict=True)
    return f"The given line has {', '.join(f'{k} = {show_number(v, 6)}' for k, v in pairs)}. "


def invitation(state: PointsState, scene: Scene, projection: Projection) -> str:
    given = givens(state)
    seeks_line = projection.takes_guess and not given
    start = "Drag to guess the line, or click" if seeks_line else "To guess, click"
    return f"{given}{start} {_sought(scene)[0]}."


def judge(guess: Guess, scene: Scene, projection: Projection) -> str:
    """Empty if nothing was guessed."""
    sentences = [_judge_line(guess.line, scene, projection)] if guess.line else []
    if guess.rows:
        name, rows = _sought(scene)
        others = len(guess.rows - rows)
        sentences.append(
            f"Of {name}, you found {len(guess.rows & rows):,} of {len(rows):,}"
            + (f", and marked {show_count(others, 'other point')}." if others else ".")
        )
    return " ".join(filter(None, sentences))


def _sought(scene: Scene) -> tuple[str, frozenset[int]]:
    learner = scene.state.learner
    if scene.state.has_support_vectors:
        name, flags = "the support vectors", scene.support
    elif learner.counts_mistakes and scene.updates is not None:
        name, flags = "the points that cause updates", scene.updates
    else:
        wrong = scene.metrics.wrong & ~scene.state.points.off if scene.metrics else ()
        name, flags = "the errors", np.asarray(wrong)
    return name, frozenset(np.flatnonzero(flags).tolist())


def _judge_line(line: Line, scene: Scene, projection: Projection) -> str:
    state, answer = scene.state, scene.training
    if answer is None or not state.has_two_classes or not projection.takes_guess:
        return ""
    rows = state.training_rows
    scores = state.points.inputs[rows] @ line[:2] + line[2]
    # A drawn line does not say which side is which, so it gets the better of the two.
    errors = min(
        int(np.count_nonzero((side * scores > 0) != state.model_labels[rows])) for side in (1, -1)
    )
    text = f"Your line makes {show_count(errors, 'error')}, and the answer makes {answer.errors:,}."
    if answer.model.norm == 0 or (drawn := projection.flat(answer.model)) is None:
        return text
    a, b = drawn.weights[0].tolist()
    turn = math.atan2(abs(a * line[1] - b * line[0]), abs(a * line[0] + b * line[1]))
    return f"{text} They are {math.degrees(turn):.0f}° apart."

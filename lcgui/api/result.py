"""What `lcgui.fit` returns."""

import os
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lcgui.api.keywords import naming_keywords, with_keywords
from lcgui.api.points import Labelled
from lcgui.base.arrays import Floats, Ints
from lcgui.base.errors import InputError
from lcgui.cli.fitting import Answer
from lcgui.explain.points.report import DIGITS, place_values
from lcgui.formats.exports.documents import is_pdf, write_source
from lcgui.formats.files import check_outputs
from lcgui.formats.tables.points.matching import unknown_words
from lcgui.learn.losses import probabilities
from lcgui.state.experiment import Experiment
from lcgui.state.points.point_set import PointSet

NAMES = (
    "class",
    "classes",
    "features",
    "skipped",
    "options",
    "predicted",
)  # the lists that are not of numbers
IN_BRIEF = ("n", "theta", "theta0", "weights", "biases", "objective", "errors", "mistakes")


class Result:
    """The keys of `lcgui fit --json`, as attributes. Lists of numbers are arrays.

    `print(result)` gives the command's text, and a notebook shows the figure.
    """

    n: int
    classes: list[str]
    features: list[str]
    theta: Floats  # with two classes, as are theta0 and margin; None under a kernel
    theta0: float
    margin: float | None
    weights: Floats  # with more
    biases: Floats
    objective: float | None
    errors: int
    support_vectors: Ints
    on_margin: Ints
    least_distance: float | None
    certified: bool  # of an exact learner: whether this is proved to be the optimum
    mistakes: int  # of a perceptron
    lam: float | None  # the key "lambda"
    gamma: float | None
    baseline: int
    confusion: Ints
    auc: float | None
    width: float | None
    loss_sum: float | None
    alpha_sum: float | None
    gradient: Floats | None
    polynomial: str | None
    per_point: dict[str, Any]  # this and the following, when their option is given
    trace: dict[str, Any]
    comparison: dict[str, Any]
    at: dict[str, Any]
    predictions: dict[str, Any]
    test: dict[str, Any]
    cross_validation: dict[str, Any]

    def __init__(self, answer: Answer, data: Labelled) -> None:
        self._answer, self._data = answer, data
        self._values: dict[str, Any] = answer.values | {"skipped": []}
        vars(self).update(_with_arrays(self._values), lam=self._values["lambda"])

    def scores(self, X: ArrayLike) -> Floats:
        """n scores, or n×K with more than two classes. X is in the units that `fit` was given."""
        shape = (-1,) if self._answer.scene.state.has_two_classes else (-1, len(self.classes))
        return np.array(self._read(X)["score"], dtype=float).reshape(shape)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """One of y's own labels for each row of X."""
        index = {name: k for k, name in enumerate(self._data.points.classes)}
        return self._data.labels[[index[name] for name in self._read(X)["class"]]]

    def probabilities(self, X: ArrayLike) -> Floats:
        """n×K, with a column for each of `classes`. They need the logistic loss."""
        if not self._answer.scene.state.loss.has_probabilities:
            raise InputError('This model gives no probabilities. Use algorithm="logistic".')
        scores = self.scores(X)
        return probabilities(scores[:, None] if scores.ndim == 1 else scores)

    def figure(self, path: str | os.PathLike[str]) -> None:
        """Write the plot as PNG, SVG or PDF, by the ending of `path`. It needs no display."""
        from lcgui.api.launch import save_drawn

        scene, request = self._answer.scene, self._answer.request
        check_outputs([Path(path)], request.inputs)
        save_drawn((Experiment(scene.state, notation=request.notation), request.visits), Path(path))

    def working(self, path: str | os.PathLike[str]) -> None:
        """Write the worked solution as PDF, LaTeX or Markdown, by the ending of `path`."""
        from lcgui.api.launch import save_drawn

        check_outputs([Path(path)], self._answer.request.inputs)
        (save_drawn if is_pdf(Path(path)) else write_source)(self._answer.working(), Path(path))

    def __str__(self) -> str:
        has_gaps = self._answer.request.auto and self._data.points.needs_encoding
        return with_keywords(self._answer.text(["--fill"] if has_gaps else []))

    def __repr__(self) -> str:
        values = {key: getattr(self, key) for key in IN_BRIEF if key in self._values}
        shown = (
            f"{key}={float(f'{value:.{DIGITS}g}') if isinstance(value, float) else value!r}"
            for key, value in values.items()
        )
        return f"Result({', '.join(shown)})"

    def _repr_png_(self) -> bytes | None:
        with tempfile.TemporaryDirectory() as folder, suppress(RuntimeError):  # without Qt, text
            self.figure(path := Path(folder, "figure.png"))
            return path.read_bytes()
        return None

    def _read(self, places: ArrayLike) -> dict[str, Any]:
        with naming_keywords():
            inputs = self._data.inputs_like(places)
            if isinstance(inputs, PointSet):
                for note in unknown_words(self._data.points, inputs):
                    warnings.warn(note, stacklevel=3)
            return place_values(self._answer.scene, inputs)

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> Any:
            known = ", ".join(vars(self).get("_values", ()))
            raise AttributeError(f"This result has no {name}. It has {known}.")


def _with_arrays(values: dict[str, Any]) -> dict[str, Any]:
    def converted(value: Any) -> Any:
        if isinstance(value, dict):
            return _with_arrays(value)
        if not isinstance(value, list):
            return value
        if value and isinstance(value[0], bool):
            return np.array(value)
        is_whole = set(map(type, np.array(value, object).flat)) <= {int, bool}
        return np.array(value, dtype=np.intp if is_whole else float)  # None becomes NaN

    return {key: value if key in NAMES else converted(value) for key, value in values.items()}

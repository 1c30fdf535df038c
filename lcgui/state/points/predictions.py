"""The classes that a model gave to points, beside their own."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.learn.metrics import Metrics
from lcgui.learn.model import NO_CLASS, predictions
from lcgui.state.points.point_set import MAX_CLASSES
from lcgui.state.points.state import PointsState


class Roc(NamedTuple):
    """The shares of each class that are predicted +1, as the cut falls past each score."""

    false_rates: Floats  # from 0 to 1
    true_rates: Floats
    cuts: Floats  # a score that gives each pair: midway between two, or 1 beyond the ends

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.true_rates, self.false_rates))


@dataclass(frozen=True, eq=False)
class Predictions:
    """The classes that some points were given."""

    rows: Ints
    labels: Ints  # indices into the point set's classes, as are the predicted ones
    predicted: Ints
    loss: float  # the mean, over the points whose class the model knew
    scores: Floats  # with two classes

    @classmethod
    def of(cls, state: PointsState, metrics: Metrics, rows: Ints) -> "Predictions":
        part = metrics.of(rows)
        predicted = part.predicted
        if len(state.model_classes) < len(state.points.classes):
            predicted = np.take([*state.model_classes, NO_CLASS], predicted)
        labels = state.points.labels if part is metrics else state.points.labels[rows]
        return cls(rows, labels, predicted, part.loss, part.scores[:, 0])

    def at_threshold(self, state: PointsState) -> "Predictions":
        """For a state with two classes that differs only in its threshold."""
        winners = predictions(self.scores[:, None] - state.cut, state.settings.ties)
        return replace(self, predicted=np.take([*state.model_classes, NO_CLASS], winners))

    @cached_property
    def by_class(self) -> Ints:
        """For each class, how many of its points are right, and how many wrong."""
        wrong = _class_sizes(self.labels.compress(self.predicted != self.labels))
        return np.column_stack([_class_sizes(self.labels) - wrong, wrong])

    @property
    def errors(self) -> int:
        return int(self.by_class[:, 1].sum())

    @property
    def error(self) -> float:
        return self.errors / len(self.rows)

    def baseline(self, state: PointsState) -> int:
        """The errors made by always naming the largest training class."""
        return len(self.rows) - int(self.by_class[largest_class(state)].sum())

    def confusion(self, class_count: int) -> Ints:
        """A row for each true class, and a column for each predicted one."""
        places = (self.labels * class_count + self.predicted)[self.predicted != NO_CLASS]
        return np.bincount(places, minlength=class_count**2).reshape(class_count, class_count)

    def roc(self, state: PointsState) -> Roc | None:
        """None unless the model has two classes, and both are among these points."""
        if not state.has_two_classes:
            return None
        negative, positive = (self.labels == each for each in state.model_classes)
        known = (negative | positive) & np.isfinite(self.scores)
        scores, group = np.unique(-self.scores[known], return_inverse=True)
        false, true = (
            np.append(0, np.bincount(group, each[known]).cumsum()) for each in (negative, positive)
        )
        if not (false[-1] and true[-1]):
            return None
        ends = np.concatenate([scores[:1] - 2, scores, scores[-1:] + 2])
        return Roc(false / false[-1], true / true[-1], -(ends[1:] / 2 + ends[:-1] / 2))


@lru_cache(maxsize=1)
def largest_class(state: PointsState) -> int:
    labels, rows = state.points.labels, state.training_rows
    return int(_class_sizes(labels if len(rows) == len(labels) else labels[rows]).argmax())


def _class_sizes(labels: Ints) -> Ints:
    """For so few classes, this is several times quicker than `np.bincount`."""
    sizes = np.zeros(MAX_CLASSES, np.intp)
    for label in range(labels.max(initial=0) + 1):
        sizes[label] = np.count_nonzero(labels == label)
    return sizes


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: list[Predictions]

    @cached_property
    def pooled(self) -> Predictions:
        """Every training point, as judged by the model that did not see it."""
        rows, labels, predicted, scores = (
            np.concatenate([getattr(fold, name) for fold in self.folds])
            for name in ("rows", "labels", "predicted", "scores")
        )
        losses, sizes = np.array([(fold.loss, len(fold.rows)) for fold in self.folds]).T
        known = ~np.isnan(losses)
        loss = np.average(losses[known], weights=sizes[known]) if known.any() else np.nan
        return Predictions(rows, labels, predicted, float(loss), scores)

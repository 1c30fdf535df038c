"""What a learner produces: a model that gives each point a score for each class."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.rationals import as_fractions
from lcgui.learn.features.formulas import nearest_decimal
from lcgui.learn.features.kernels import Kernel, block_rows, exact_sum, monomials
from lcgui.learn.inputs import Inputs, dense, is_sparse

# What a score of exactly 0 is. With more classes: a mistake, or won by the first or the last.
TIES = {"mistake": "A mistake", "negative": "Class −1", "positive": "Class +1"}
LARGEST = 1e285  # a weight this large still gives finite scores at any allowed coordinate
MOST_FRACTIONS = 10_000  # weights; more would take longer than a frame
NO_CLASS = -1  # predicted where a score is not a number


class Model(ABC):
    """Scores f(x) = W·φ(x) + b, with a row of W and a bias for each class.

    A single row is the two-class form s = θ·φ(x) + θ₀, where class 0 is −1 and class 1 is +1.
    """

    biases: Floats

    @property
    def is_line(self) -> bool:
        return len(self.biases) == 1

    @property
    def linear(self) -> "LinearModel | None":
        """The model as a weight for each feature, if it has such weights."""
        return None

    @property
    def dual(self) -> "KernelModel | None":
        """The model as a sum over training points, if it is known in that form."""
        return None

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """Of the inputs that it scores."""

    @abstractmethod
    def scores(self, inputs: Inputs) -> Floats:
        """n×D inputs to n×K scores."""

    @cached_property
    @abstractmethod
    def norm(self) -> float:
        """‖W‖. The biases are never penalised, so they are left out."""

    @cached_property
    @abstractmethod
    def gaps(self) -> Floats:
        """‖wⱼ − wₖ‖ for each pair of rows."""

    @abstractmethod
    def lead(self, first: int, second: int) -> "Model":
        """The model whose one score is the second class's minus the first's."""

    @abstractmethod
    def distance_from(self, other: "Model") -> float | None:
        """‖W − W′‖, if both are of one shape."""


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """φ(x) = x, and W is K×D."""

    weights: Floats
    biases: Floats
    # The rows as whole numbers and their denominator, where the floats have rounded them.
    unrounded: tuple[Any, int] | None = field(default=None, kw_only=True, repr=False)

    @classmethod
    def of(cls, coefficients: Sequence[float] | Floats, dimensions: int) -> "LinearModel":
        """The inverse of `coefficients`."""
        rows = np.array(coefficients, dtype=float).reshape(-1, dimensions + 1)
        return cls(rows[:, :-1], rows[:, -1])

    @classmethod
    def line(cls, *coefficients: float) -> "LinearModel":
        """From θ₁, θ₂, …, θ₀."""
        return cls.of(coefficients, len(coefficients) - 1)

    @property
    def linear(self) -> "LinearModel":
        return self

    @property
    def dimensions(self) -> int:
        return int(self.weights.shape[1])

    @property
    def rows(self) -> list[list[float]]:
        """Each row followed by its bias: θ₁, θ₂, …, θ₀ for a line."""
        rows: list[list[float]] = np.column_stack([self.weights, self.biases]).tolist()
        return rows

    @property
    def coefficients(self) -> tuple[float, ...]:
        return tuple(value for row in self.rows for value in row)

    @cached_property
    def fractions(self) -> Any:
        """`rows` as an array of fractions, or None unless all are short ones."""
        if self.weights.size > MOST_FRACTIONS:
            return None
        found = as_fractions(chain.from_iterable(np.column_stack([self.weights, self.biases])))
        return found and np.array(found, dtype=object).reshape(len(self.biases), -1)

    def scores(self, inputs: Inputs) -> Floats:
        if self.weights.shape[1] == 2 and not is_sparse(inputs):
            # Rounds as the per-point learners do, so a tie for them is a tie here.
            first, second = self.weights.T[:, :, None]
            rows: Floats = first * inputs[:, 0] + second * inputs[:, 1] + self.biases[:, None]
            return rows.T
        scores: Floats = inputs @ self.weights.T + self.biases
        return scores

    @cached_property
    def norm(self) -> float:
        if self.weights.size <= 100:
            return math.hypot(*self.weights.flat)
        largest = float(np.abs(self.weights).max()) or 1.0  # runaway weights overflow when squared
        return largest * float(np.linalg.norm(self.weights / largest))

    @cached_property
    def gaps(self) -> Floats:
        if self.weights.size <= 1000:
            gaps: Floats = np.hypot.reduce(self.weights[:, None] - self.weights, axis=2, initial=0)
            return gaps
        rows = range(len(self.biases))
        gaps = np.array([[self.lead(j, k).norm if j < k else 0.0 for k in rows] for j in rows])
        return gaps + gaps.T

    def lead(self, first: int, second: int) -> "LinearModel":
        weights, biases = self.weights, self.biases
        return LinearModel(weights[[second]] - weights[[first]], biases[[second]] - biases[[first]])

    def distance_from(self, other: Model) -> float | None:
        if other.linear is None or other.linear.weights.shape != self.weights.shape:
            return None
        return LinearModel(self.weights - other.linear.weights, self.biases).norm


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    """A row of W is Σᵢ duals[k, i]·φ(pointsᵢ), so its score is Σᵢ duals[k, i]·K(pointsᵢ, x) + b."""

    duals: Floats  # K×n. With two classes they are αᵢyᵢ
    biases: Floats
    kernel: Kernel
    points: Floats  # the n×D training inputs
    unit: float = field(default=0, kw_only=True)  # if the duals and biases are its whole multiples

    @property
    def dual(self) -> "KernelModel":
        return self

    @property
    def dimensions(self) -> int:
        return int(self.points.shape[1])

    def alphas(self, labels: Ints) -> Floats:
        """Of its points, given their classes."""
        own = self.duals[0 if self.is_line else labels, np.arange(len(labels))]
        alphas: Floats = np.abs(own)
        return alphas

    def scores(self, inputs: Inputs) -> Floats:
        if is_sparse(inputs):
            parts = (inputs[first : first + 200] for first in range(0, inputs.shape[0] or 1, 200))
            return np.vstack([self.scores(dense(part)) for part in parts])
        scores = self._sums(inputs) + self.biases
        if self.kernel.is_checked_by_hand(self.points):
            return nearest_decimal(scores, self.score_sizes(inputs) + 1e-300) + 0.0
        rows = np.flatnonzero(np.abs(scores).min(axis=1) < 1e-13 * self._size * (self.unit > 0))
        if len(rows):
            scores[rows] = self._summed_exactly(inputs[rows], scores[rows])
        return scores

    def score_sizes(self, inputs: Floats) -> Floats:
        """A column: how large each row's scores could be if nothing cancelled."""
        sizes: Floats = self.kernel.lengths(inputs)[:, None] * self._size
        return sizes + float(np.abs(self.biases).max())

    def _summed_exactly(self, inputs: Floats, scores: Floats) -> Floats:
        """Where large terms cancel, the tiny term of a far point still decides the class."""
        points, duals = self._support
        sizes = np.abs(replace(self, duals=np.abs(self.duals))._sums(inputs))
        for row, k in np.argwhere(np.abs(scores) < 1e-10 * sizes)[:MOST_FRACTIONS].tolist():
            values = self.kernel.matrix(inputs[[row]], points)[0]
            counts, offset = np.rint(duals[k] / self.unit), round(self.biases[k] / self.unit)
            scores[row, k] = exact_sum(values, counts, offset) * self.unit
        return scores

    def grid_scores(self, origin: Floats, across: Floats, up: Floats) -> Floats:
        """The score of class k at origin + up[r] + across[c], at [k, r, c], in one product."""
        return self.kernel.on_grid(*self._support, origin, across, up) + self.biases[:, None, None]

    @cached_property
    def norm(self) -> float:
        return math.sqrt(np.trace(self._products))

    @cached_property
    def gaps(self) -> Floats:
        squares = self._products.diagonal()
        squared = squares[:, None] + squares - self._products - self._products.T
        gaps: Floats = np.sqrt(np.maximum(squared, 0))
        return gaps

    def lead(self, first: int, second: int) -> Self:
        duals, biases = (each[[second]] - each[[first]] for each in (self.duals, self.biases))
        return replace(self, duals=duals, biases=biases)

    def distance_from(self, other: Model) -> float | None:
        if other.dual is None or other.biases.shape != self.biases.shape:
            return None
        both = np.vstack([self.points, other.dual.points])
        points, places = np.unique(both, axis=0, return_inverse=True)
        duals = np.zeros((len(points), len(self.biases)))
        np.add.at(duals, places.ravel(), np.hstack([self.duals, -other.dual.duals]).T)
        return KernelModel(duals.T, self.biases, self.kernel, points).norm

    @cached_property
    def _products(self) -> Floats:
        """wⱼ·wₖ for each pair of rows; all 0 where the points cancel but for rounding."""
        points, duals = self._support
        products = duals @ self._sums(points)
        return products if np.trace(products) > 1e-17 * self._size**2 else np.zeros_like(products)

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        used = self.duals.any(axis=0)
        return self.points[used], self.duals[:, used]

    @cached_property
    def _size(self) -> float:
        """What ‖θ‖ would be if nothing cancelled."""
        points, duals = self._support
        return float(np.abs(duals).sum(axis=0) @ self.kernel.lengths(points))

    def _sums(self, inputs: Floats) -> Floats:
        points, duals = self._support
        sums = np.empty((len(inputs), len(duals)))
        size = block_rows(points)
        for first in range(0, len(inputs), size):
            part = slice(first, first + size)
            sums[part] = self.kernel.matrix(inputs[part], points) @ duals.T
        return sums


@dataclass(frozen=True, eq=False)
class ExpandedModel(KernelModel):
    """A polynomial kernel's model, which also has the weights of its products, and scores by those.

    On large values the terms of the sum over points cancel, and would leave only rounding.
    """

    expanded: LinearModel  # over the products, each times its factor. Its biases are 0
    powers: Ints
    factors: Floats

    def scores(self, inputs: Inputs) -> Floats:
        features = monomials(dense(inputs), self.powers) * self.factors
        return self.expanded.scores(features) + self.biases

    def grid_scores(self, origin: Floats, across: Floats, up: Floats) -> Floats:
        moves = across.any(axis=0)
        upward = monomials((origin + up)[:, ~moves], self.powers[:, ~moves])
        sideways = monomials((origin + across)[:, moves], self.powers[:, moves])
        sums: Floats = (upward * (self.expanded.weights * self.factors)[:, None]) @ sideways.T
        return sums + self.biases[:, None, None]

    @cached_property
    def norm(self) -> float:
        return self.expanded.norm

    @cached_property
    def gaps(self) -> Floats:
        return self.expanded.gaps

    def lead(self, first: int, second: int) -> Self:
        return replace(super().lead(first, second), expanded=self.expanded.lead(first, second))

    def distance_from(self, other: Model) -> float | None:
        if isinstance(other, ExpandedModel):
            return self.expanded.distance_from(other.expanded)
        return super().distance_from(other)


def predictions(scores: Floats, ties: str = "mistake") -> Ints:
    """The class with the largest score. A tie goes to the first, or if "positive" to the last."""
    winners: Ints
    if scores.shape[1] == 1:
        winners = (scores[:, 0] >= 0 if ties == "positive" else scores[:, 0] > 0).astype(np.intp)
    elif ties == "positive":
        winners = scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)
    else:
        winners = scores.argmax(axis=1)
    if np.isnan(scores.min(initial=0)):
        winners[np.isnan(scores).any(axis=1)] = NO_CLASS
    return winners

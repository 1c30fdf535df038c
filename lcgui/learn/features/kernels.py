"""A kernel gives φ(x)·φ(x′) without making φ. The formulas and names are LIBSVM's."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import ClassVar

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.errors import InputError
from lcgui.base.maths.terms import Term, call
from lcgui.learn.inputs import Inputs, dense

Number = Callable[[float], Term]
MOST_KERNEL_POINTS = 5000  # their matrix takes 200 MB
LEAST_EXPONENT = -230.0  # 1e-100. Below it, products become subnormal and a hundred times slower
FEW_FEATURES = 4
BLOCK = 2**16  # kernel values made at a time; so few stay in the processor's cache


class Kernel(ABC):
    key: ClassVar[str]  # in flags and files
    name: ClassVar[str]
    formula: ClassVar[str]
    takes: ClassVar[tuple[str, ...]]  # the settings that are its fields
    separates_all: ClassVar[bool] = False  # different points are linearly independent under it

    @abstractmethod
    def matrix(self, first: Floats, second: Floats) -> Floats:
        """K(x, x′) for each row x of `first` and each row x′ of `second`."""

    @abstractmethod
    def lengths(self, inputs: Floats) -> Floats:
        """‖φ(x)‖ = √K(x, x) for each row."""

    @abstractmethod
    def on_grid(
        self, points: Floats, weights: Floats, origin: Floats, across: Floats, up: Floats
    ) -> Floats:
        """Σᵢ weights[k, i]·K(pointsᵢ, origin + up[r] + across[c]) at [k, r, c].

        `across` and `up` hold offsets from the origin, and no feature changes in both.
        """

    @abstractmethod
    def written(self, product: Term, squared_distance: Term, number: Number) -> Term:
        """Its formula, from the terms for x·x′ and ‖x − x′‖²."""

    @property
    def width(self) -> float | None:
        """The distance within which it takes points to be alike, if it has one."""
        return None

    def expansion(self, dimensions: int, most: int) -> list[tuple[tuple[int, ...], float]]:
        """K(x, x′) = Σ scale·Π xⱼx′ⱼ, as the j and the scale of each of at most so many terms."""
        return []

    def is_checked_by_hand(self, points: Floats) -> bool:
        """Whether a score can be a short decimal that somebody compares with their own."""
        return False


@dataclass(frozen=True)
class Polynomial(Kernel):
    key = "poly"
    name = "polynomial"
    formula = "(γ x·x′ + c₀)^degree"
    takes = ("degree", "gamma", "coef0")

    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    def matrix(self, first: Floats, second: Floats) -> Floats:
        return self._of_products(first @ second.T)

    def lengths(self, inputs: Floats) -> Floats:
        return np.sqrt(self._of_products(np.einsum("ij,ij->i", inputs, inputs)))

    def on_grid(
        self, points: Floats, weights: Floats, origin: Floats, across: Floats, up: Floats
    ) -> Floats:
        # (a + b)^degree by the binomial theorem, a varying up the grid and b across it.
        upward = self.gamma * (origin + up) @ points.T + self.coef0
        sideways = self.gamma * points @ across.T
        left, right = [np.ones_like(upward)], [np.ones_like(sideways)]
        for power in range(1, self.degree + 1):
            left.append(left[-1] * upward)
            right.append(right[-1] * sideways * ((self.degree + 1 - power) / power))
        weighted = np.hstack(left[::-1]) * np.tile(weights, self.degree + 1)[:, None]
        sums: Floats = weighted @ np.vstack(right)
        return sums

    def written(self, product: Term, squared_distance: Term, number: Number) -> Term:
        inner = product if self.gamma == 1 else number(self.gamma) * product
        return (inner + number(self.coef0) if self.coef0 else inner) ** number(self.degree)

    def expansion(self, dimensions: int, most: int) -> list[tuple[tuple[int, ...], float]]:
        is_short = math.comb(dimensions + self.degree, self.degree) <= most
        return _terms(self, dimensions) if is_short else []

    def is_checked_by_hand(self, points: Floats) -> bool:
        return len(points) <= 50

    def product_count(self, dimensions: int) -> int:
        return math.comb(dimensions + self.degree - (self.coef0 == 0), self.degree)

    def products(self, dimensions: int) -> tuple[Ints, Floats]:
        """φ itself: its feature m is factors[m]·Π xⱼ^powers[m, j]. Gives powers and factors."""
        return _products(self, dimensions)

    def _of_products(self, products: Floats) -> Floats:
        products *= self.gamma
        products += self.coef0
        result = products.copy()
        for _ in range(self.degree - 1):  # many times faster than pow, and exact on whole numbers
            result *= products
        return result


@dataclass(frozen=True)
class Rbf(Kernel):
    key = "rbf"
    name = "RBF"
    formula = "exp(−γ‖x − x′‖²)"
    takes = ("gamma",)
    separates_all = True

    gamma: float = 1.0

    @property
    def width(self) -> float:
        return 1 / math.sqrt(self.gamma)

    def written(self, product: Term, squared_distance: Term, number: Number) -> Term:
        inner = squared_distance if self.gamma == 1 else number(self.gamma) * squared_distance
        return call("exp", -inner)

    def matrix(self, first: Floats, second: Floats) -> Floats:
        return self._of_squares(_squared_distances(first, second))

    def lengths(self, inputs: Floats) -> Floats:
        return np.ones(len(inputs))

    def on_grid(
        self, points: Floats, weights: Floats, origin: Floats, across: Floats, up: Floats
    ) -> Floats:
        # The kernel is a product of one factor for the row and one for the column.
        moves_across = across.any(axis=0)
        offsets = points - origin
        upward = self.matrix(up[:, ~moves_across], offsets[:, ~moves_across])
        sideways = self.matrix(offsets[:, moves_across], across[:, moves_across])
        return (upward * weights[:, None]) @ sideways

    def _of_squares(self, squares: Floats) -> Floats:
        squares *= -self.gamma
        is_near = squares > LEAST_EXPONENT
        if is_near.all():
            return np.exp(squares, out=squares)
        np.maximum(squares, LEAST_EXPONENT, out=squares)
        np.exp(squares, out=squares)
        squares *= is_near
        return squares


KERNELS: dict[str, type[Kernel]] = {kernel.key: kernel for kernel in (Polynomial, Rbf)}


def check_points(kernel: Kernel, inputs: Inputs) -> None:
    inputs = dense(inputs, "A kernel")
    if len(inputs) > MOST_KERNEL_POINTS:
        raise InputError(
            f"A kernel takes up to {MOST_KERNEL_POINTS:,} training points, not {len(inputs):,}."
        )
    with np.errstate(over="ignore"):
        if kernel.lengths(inputs).max(initial=0) > 1e40:
            raise InputError(
                "The kernel’s values pass 1e80. Standardise, or lower γ or the degree."
            )


def exact_sum(values: Floats, counts: Floats, offset: float) -> float:
    """Σ counts·values + offset, for whole counts. Terms that cancel on paper leave nothing."""
    different, places = np.unique(np.append(values, 1), return_inverse=True)
    return math.fsum((different * np.bincount(places, np.append(counts, offset))).tolist())


def block_rows(points: Floats) -> int:
    """How many rows of the kernel matrix against `points` to make at a time."""
    return max(BLOCK // max(1, len(points)), min(4 * points.shape[1], 1000))


def _terms(kernel: Polynomial, dimensions: int) -> list[tuple[tuple[int, ...], float]]:
    """By the multinomial theorem, the highest order first."""
    degree, terms = kernel.degree, []
    for order in range(degree, -1, -1) if kernel.coef0 else [degree]:
        for factors in combinations_with_replacement(range(dimensions), order):
            repeats = math.prod(map(math.factorial, Counter(factors).values()))
            ways = math.perm(degree, order) / repeats
            terms.append((factors, ways * kernel.gamma**order * kernel.coef0 ** (degree - order)))
    return terms


@lru_cache(maxsize=4)
def _products(kernel: Polynomial, dimensions: int) -> tuple[Ints, Floats]:
    factors, scales = zip(*_terms(kernel, dimensions), strict=True)
    powers = [np.bincount(np.array(each, dtype=np.intp), minlength=dimensions) for each in factors]
    return np.array(powers), np.sqrt(scales)


def monomials(inputs: Floats, powers: Ints) -> Floats:
    """Π xⱼ^powers[m, j] for each row x and each m."""
    values = np.ones((len(inputs), len(powers)))
    for column, exponents in zip(inputs.T, powers.T, strict=True):
        used = exponents.nonzero()[0]
        values[:, used] *= np.vander(column, exponents.max() + 1, increasing=True)[
            :, exponents[used]
        ]
    return values


def _squared_distances(first: Floats, second: Floats) -> Floats:
    if first.shape[1] <= FEW_FEATURES or len(second) == 0:
        squares: Floats = np.zeros((len(first), len(second)))
        for left, right in zip(first.T, np.ascontiguousarray(second.T), strict=True):
            steps = left[:, None] - right
            steps *= steps
            squares += steps
        return squares
    if len(first) == 1:  # each pair on its own, so that its digits do not depend on the others
        return np.atleast_2d(np.square(np.ascontiguousarray(second - first)).sum(axis=1))
    centre: Floats = second.mean(axis=0)
    left, right = first - centre, second - centre
    sizes = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
    squares = (-2 * left) @ right.T
    squares += sizes
    sizes *= 1e-3
    is_cancelled = squares < sizes  # so near that the sum above has lost digits
    for row in is_cancelled.any(axis=1).nonzero()[0]:
        steps = second[is_cancelled[row]] - first[row]
        squares[row, is_cancelled[row]] = np.einsum("ij,ij->i", steps, steps)
    return squares

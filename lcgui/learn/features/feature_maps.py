"""The chain between the table and the learner: fill gaps, encode, standardise, formulas."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.errors import InputError
from lcgui.base.numbers import show_number
from lcgui.base.quoting import listed, quoted
from lcgui.learn.features.encoding import Encoder, Strings
from lcgui.learn.features.formulas import Formula, nearest_decimal, parse_formula
from lcgui.learn.inputs import (
    FEW_FEATURES,
    MOST_DENSE_FEATURES,
    MOST_VALUES,
    Inputs,
    can_be_dense,
    dense,
    is_sparse,
)

MOST_FORMULAS = MOST_DENSE_FEATURES
LARGEST_VALUE = 1e15  # as for coordinates
MOST_TIDIED = 100_000  # values; nobody checks more by hand
MOST_TIDIED_STANDARD = 200  # fewer, since a drag standardises in every frame


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Mean 0 and population deviation 1. A constant feature becomes 0."""

    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, training: Floats) -> "Standardiser":
        if len(training) == 0:
            return cls(np.zeros(training.shape[1]), np.ones(training.shape[1]))
        steps = training - training[0]  # exactly 0 for a constant, whose mean could be rounded
        deviations = steps.std(axis=0)
        return cls(training[0] + steps.mean(axis=0), np.where(deviations > 0, deviations, 1.0))

    def __call__(self, inputs: Floats) -> Floats:
        values = (inputs - self.means) / self.deviations
        if values.size > MOST_TIDIED_STANDARD:
            return values
        # Two values are ±1 on paper, where a score of 0 depends on it.
        sizes = (np.abs(inputs) + np.abs(self.means)) / self.deviations
        return nearest_decimal(values, np.clip(sizes, 1, 1e4)) + 0.0


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """From rows of a table to what the learner sees. It is fitted on the training points."""

    encoder: Encoder | None = None  # None where the columns are numbers without gaps
    standardiser: Standardiser | None = None  # words are never standardised
    formulas: tuple[Formula, ...] = ()  # they replace the encoded columns
    for_kernel: bool = False  # which takes no sparse features

    @classmethod
    def of(
        cls,
        training: Inputs,
        standardise: bool,
        formulas: Sequence[str],
        encoder: Encoder | None = None,
        for_kernel: bool = False,
    ) -> "FeatureMap":
        standardiser = None
        if standardise and encoder:
            standardiser = Standardiser.of(encoder.columns(training, encoder.strings))
        elif standardise:  # what cannot be made dense is refused when the map is applied
            fitted = (
                training[:0] if is_sparse(training) and not can_be_dense(training) else training
            )
            standardiser = Standardiser.of(dense(fitted))
        dimensions = encoder.dimensions if encoder else training.shape[1]
        return cls(encoder, standardiser, read_formulas(formulas, dimensions), for_kernel)

    @property
    def is_identity(self) -> bool:
        return self.encoder is None and self.standardiser is None and not self.formulas

    def __call__(self, inputs: Inputs, strings: Mapping[int, Strings] | None = None) -> Inputs:
        """`strings` are those of `inputs`, if these come from another table.

        Where a formula is undefined or too large, its value is NaN.
        """
        columns = self._before_formulas(inputs, strings)
        return self._evaluate(columns) if self.formulas else columns

    def checked(self, inputs: Inputs, strings: Mapping[int, Strings] | None = None) -> Inputs:
        """The features, or an InputError that names a formula and a point where it fails."""
        if (count := inputs.shape[0]) * len(self.formulas) > MOST_VALUES:
            raise InputError(
                f"{len(self.formulas):,} features of {count:,} points are more than the "
                f"limit of {MOST_VALUES:,} values."
            )
        columns = self._before_formulas(inputs, strings)
        if not self.formulas:
            return columns
        features = self._evaluate(columns)
        if np.isnan(features).any():
            point, column = np.argwhere(np.isnan(features))[0]
            raise InputError(self._complaint(self.formulas[column], columns[[point]]))
        return features

    def _before_formulas(self, inputs: Inputs, strings: Mapping[int, Strings] | None) -> Inputs:
        words = []
        if self.encoder:
            strings = strings or self.encoder.strings
            words = self.encoder.words(inputs, strings)
            inputs = self.encoder.columns(inputs, strings)
        if self.standardiser:
            inputs = self.standardiser(dense(inputs, "Standardising"))
        if words:
            from scipy.sparse import csr_array, hstack

            inputs = hstack([csr_array(inputs), *words], format="csr")
        if self.formulas or self.for_kernel or inputs.shape[1] <= FEW_FEATURES:
            return dense(inputs, "A formula" if self.formulas else "A kernel")
        return inputs

    def _evaluate(self, inputs: Floats) -> Floats:
        features: Floats = np.empty((len(self.formulas), len(inputs)))
        tidy = self.standardiser is None and features.size <= MOST_TIDIED
        inputs = np.asfortranarray(inputs)
        with np.errstate(all="ignore"):
            for row, formula in zip(features, self.formulas, strict=True):
                row[:] = formula.evaluate(inputs, tidy)
            if tidy:
                features = nearest_decimal(features, np.abs(features)) + 0.0
        features[np.abs(features) > LARGEST_VALUE] = np.nan
        return features.T

    def _complaint(self, formula: Formula, seen: Floats) -> str:
        with np.errstate(all="ignore"):
            is_defined = np.isfinite(formula.evaluate(seen, True)).all()
        fault = f"passes ±{LARGEST_VALUE:g}" if is_defined else "is undefined"
        place = listed(
            (f"x{k + 1} = {show_number(float(seen[0, k]), 6)}" for k in sorted(formula.variables)),
            4,
        )
        where = f" at the point with {place}" if place else ""
        units = " after standardising" if place and self.standardiser else ""
        return f"The formula {quoted(formula.text)} {fault}{where}{units}."


def read_formulas(texts: Sequence[str], dimensions: int) -> tuple[Formula, ...]:
    if len(texts) > MOST_FORMULAS:
        raise InputError(f"That makes {len(texts):,} features. The limit is {MOST_FORMULAS:,}.")
    formulas = tuple(map(parse_formula, texts))
    for formula in formulas:
        if (last := max(formula.variables, default=0) + 1) > dimensions:
            have = "only x1" if dimensions == 1 else f"x1 to x{dimensions}"
            raise InputError(
                f"The formula {quoted(formula.text)} uses x{last}, but the points have {have}."
            )
    return formulas


def product_count(dimensions: int, degree: int) -> int:
    return math.comb(dimensions + degree, degree) - 1


def polynomial(dimensions: int, degree: int) -> tuple[str, ...]:
    """The formulas of all products up to this degree: x1, x2, x1^2, x1*x2, x2^2, …"""
    if (count := product_count(dimensions, degree)) > MOST_FORMULAS:
        raise InputError(
            f"Degree {degree} makes {count:,} features, and the limit is {MOST_FORMULAS:,}. "
            "A polynomial kernel has no such limit."
        )
    return tuple(
        "*".join(f"x{k + 1}^{power}".removesuffix("^1") for k, power in Counter(factors).items())
        for size in range(1, degree + 1)
        for factors in combinations_with_replacement(range(dimensions), size)
    )

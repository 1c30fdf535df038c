"""One image's scores with both losses worked out, also for scores typed by hand."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from lcgui.base.errors import InputError
from lcgui.base.numbers import parse_numbers
from lcgui.learn.losses import Hinge, Logistic, leads

MOST_SCORES = 1000
LARGEST_TYPED, LARGEST_SCORE = 1e15, 1e100  # a model or a drag can pass what may be typed
SHOWN_DIGITS, TYPED_DIGITS = 3, 9  # of the largest number


def decimal(value: float) -> Decimal:
    """The number as it would be typed."""
    return Decimal(repr(float(value)))


@dataclass(frozen=True)
class ScoreSheet:
    names: tuple[str, ...]
    scores: tuple[float, ...]
    true_class: int | None  # unknown for a new picture, which then has no loss
    delta: float
    edited: bool = False
    is_worked_out: bool = True  # if not, it has only the scores and no losses

    @property
    def predicted(self) -> int:
        return int(np.argmax(self.scores))

    @cached_property
    def terms(self) -> tuple[float, ...] | None:
        """max(0, sⱼ − s_y + Δ) for each class, and 0 for the true one."""
        if self.true_class is None or not self.is_worked_out:
            return None
        ahead = leads(np.array([self.scores], float), np.array([self.true_class]))
        return tuple(Hinge(self.delta).terms(ahead)[0].tolist())

    @property
    def loss(self) -> float | None:
        return None if self.terms is None else sum(self.terms)

    @cached_property
    def probabilities(self) -> tuple[float, ...]:
        """The softmax of the scores."""
        powers = np.exp(np.subtract(self.scores, max(self.scores)))
        return tuple((powers / powers.sum()).tolist())

    @property
    def softmax_loss(self) -> float | None:
        if self.true_class is None or not self.is_worked_out:
            return None
        return float(
            Logistic().values(np.array([self.scores], float), np.array([self.true_class]))[0]
        )

    @cached_property
    def places(self) -> int:
        """The decimals that scores are shown with."""
        largest = max(map(abs, self.scores), default=0) or 1
        digits = TYPED_DIGITS if self.edited else SHOWN_DIGITS
        return digits - 1 - math.floor(math.log10(largest))

    @cached_property
    def shown_scores(self) -> tuple[float, ...]:
        return tuple(round(score, self.places) for score in self.scores)

    @cached_property
    def shown_terms(self) -> tuple[Decimal, ...] | None:
        """The terms that a reader gets from the shown scores, in exact decimals."""
        if self.true_class is None or not self.is_worked_out:
            return None
        scores = np.array([decimal(each) for each in self.shown_scores])
        terms = Hinge(decimal(self.delta)).terms(scores[self.true_class] - scores)  # type: ignore[arg-type]
        terms[self.true_class] = 0
        return tuple(map(Decimal, terms))


def parse_scores(text: str) -> tuple[float, ...]:
    return check_scores(tuple(parse_numbers(text)), LARGEST_TYPED)


def check_scores(scores: tuple[float, ...], largest: float = LARGEST_SCORE) -> tuple[float, ...]:
    if not 2 <= len(scores) <= MOST_SCORES:
        raise InputError(f"Type 2 to {MOST_SCORES:,} scores, such as 13, −7, 11.")
    if max(map(abs, scores)) > largest:
        raise InputError(f"Scores must lie within ±{largest:g}.")
    return scores

"""An immutable set of labelled points. Every edit returns a new set."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from lcgui.base.arrays import Flags, Ints, Pixels, distinct_rows
from lcgui.base.errors import InputError
from lcgui.base.numbers import subscripted
from lcgui.base.quoting import quoted
from lcgui.learn.features.encoding import Strings
from lcgui.learn.features.words import MOST_WORDS
from lcgui.learn.inputs import (
    FEW_FEATURES,
    MOST_DENSE_FEATURES,
    MOST_VALUES,
    Inputs,
    column_of,
    dense,
    is_sparse,
    row_of,
    stacked,
)

MAX_POINTS = 1_000_000
MAX_FEATURES = MOST_DENSE_FEATURES
MAX_VALUES = MOST_VALUES  # points × features, or the values that a sparse table stores
MAX_CLASSES = 10
MAX_COORDINATE = 1e15
SIGNED_CLASSES = ("-1", "+1")
NO_CLASS = -1  # the label of a point that is to be classified
ROLES = ("training", "validation", "off", "test", "unlabelled")

Cell = float | str  # a gap among numbers is NaN, and a missing category or text is ""
Kind = Literal["number", "category", "text"]


def default_axes(count: int) -> tuple[str, ...]:
    return subscripted("x", count)


DEFAULT_AXES = default_axes(2)


@dataclass(frozen=True, eq=False)
class PointSet:
    # A column for each of the user's. A gap is NaN, and a category or a text is its position in
    # `strings`. So arithmetic on it is right only if `is_plain`.
    inputs: Inputs
    labels: Ints  # indices into `classes`, or NO_CLASS. Of two classes, the first is −1
    validation: Flags  # placed as validation points: never trained on
    off: Flags  # switched off: kept, but neither trained nor validated on
    test: Flags  # from a test table: scored, and used for nothing else
    classes: tuple[str, ...] = SIGNED_CLASSES
    axes: tuple[str, ...] = DEFAULT_AXES  # the columns' names
    strings: Mapping[int, Strings] = field(default_factory=dict, repr=False)  # by column
    # For points that stand for images: the images, and each point's index in them or −1.
    pictures: Pixels | None = field(default=None, repr=False)
    picture_of: Ints | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        inputs: Any = (),
        labels: object = (),
        classes: tuple[str, ...] = SIGNED_CLASSES,
        axes: tuple[str, ...] | None = None,
        gaps: bool = False,
    ) -> "PointSet":
        """Training points from an array-like or a sparse matrix, checked against the limits."""
        places = _matrix(inputs) if hasattr(inputs, "tocsr") else np.array(inputs, dtype=float)
        axes = axes or default_axes(places.shape[1] if places.ndim == 2 else 2)
        places = places if is_sparse(places) else places.reshape(-1, len(axes))
        indices, count = np.array(labels, dtype=np.intp).reshape(-1), places.shape[0]
        _check(places, count, gaps)
        if not 2 <= len(classes) <= MAX_CLASSES:
            raise InputError(f"Points take 2 to {MAX_CLASSES} classes, not {len(classes):,}.")
        if len(indices) != count or ((indices < NO_CLASS) | (indices >= len(classes))).any():
            raise InputError("Every point needs one of the listed classes.")
        none = np.zeros(count, dtype=bool)
        return cls(places, indices, none, none, none, classes, axes)

    @classmethod
    def of_columns(
        cls,
        columns: Sequence[Any],
        labels: object,
        classes: tuple[str, ...],
        axes: tuple[str, ...],
        texts: Collection[int] = (),
    ) -> "PointSet":
        """Each column holds numbers or strings. Strings are categories, except at `texts`."""
        count, strings = len(columns[0]), {}
        check_extent(count, len(columns))
        inputs = np.empty((count, len(columns)))
        for index, column in enumerate(columns):
            if index in texts or (count and isinstance(column[0], str)):
                cells = column.tolist() if isinstance(column, np.ndarray) else column
                strings[index], column = Strings.empty(index in texts).including(cells)
            inputs[:, index] = column
        points = replace(cls.of(inputs, labels, classes, axes, gaps=True), strings=strings)
        return points.checked_categories()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def dimensions(self) -> int:
        """The number of columns."""
        return len(self.axes)

    @property
    def is_sparse(self) -> bool:
        return is_sparse(self.inputs)

    @cached_property
    def needs_encoding(self) -> bool:
        """Whether it has categories, texts or gaps."""
        return bool(self.strings) or (not self.is_sparse and bool(np.isnan(self.inputs.sum())))

    @property
    def is_plain(self) -> bool:
        """Whether `inputs` is an ordinary array of coordinates."""
        return not (self.is_sparse or self.needs_encoding)

    @property
    def has_text(self) -> bool:
        return any(each.is_text for each in self.strings.values())

    @cached_property
    def unlabelled(self) -> Flags:
        unlabelled: Flags = self.labels == NO_CLASS
        return unlabelled

    def kind(self, column: int) -> Kind:
        if column not in self.strings:
            return "number"
        return "text" if self.strings[column].is_text else "category"

    def cells(self, row: int) -> list[Cell]:
        """One point's values, as the user gave them."""
        cells: list[Cell] = row_of(self.inputs, row).tolist()
        for column, strings in self.strings.items():
            cells[column] = strings.values[int(cells[column])]
        return cells

    def sparse_cells(self, row: int) -> list[tuple[int, Cell]]:
        """The columns in which a sparse point is not 0, each with its value."""
        stored: Any = self.inputs[row : row + 1]
        return list(zip(stored.indices.tolist(), stored.data.tolist(), strict=True))

    def column(self, index: int, rows: Ints) -> list[Any]:
        """Some points' values in one column, as the user gave them."""
        values = column_of(self.inputs[rows], index) if self.is_sparse else self.inputs[rows, index]
        return self.strings[index].at(values) if index in self.strings else values.tolist()

    def like(self, rows: Sequence[Sequence[Cell]], label: int = NO_CLASS) -> "PointSet":
        """Other points, with these columns and classes."""
        if not self.strings:
            return PointSet.of(rows, [label] * len(rows), self.classes, self.axes, gaps=True)
        columns: list[Any] = list(zip(*rows, strict=True))
        texts = [index for index, each in self.strings.items() if each.is_text]
        return PointSet.of_columns(columns, [label] * len(rows), self.classes, self.axes, texts)

    def of_texts(self, texts: Sequence[str]) -> "PointSet":
        """Other points, with gaps in all but the first column of texts."""
        gaps: list[Cell] = ["" if k in self.strings else np.nan for k in range(self.dimensions)]
        first = min(index for index, each in self.strings.items() if each.is_text)
        return self.like([[*gaps[:first], text, *gaps[first + 1 :]] for text in texts])

    def added(self, inputs: object, label: int, validation: bool = False) -> "PointSet":
        """New points, from their coordinates."""
        places = np.array(inputs, dtype=float).reshape(-1, self.dimensions)
        new = PointSet.of(places, np.full(len(places), label), self.classes, self.axes)
        return self.joined(replace(new, validation=np.full(len(places), validation)))

    def with_test_points(self, other: "PointSet") -> "PointSet":
        none = np.zeros(len(other), dtype=bool)
        return self.joined(replace(other, validation=none, off=none, test=~none))

    def joined(self, other: "PointSet") -> "PointSet":
        """`other` has the same columns and classes. Its points come last."""
        if not len(other):
            return self
        self.check_kinds(other)
        inputs, strings = stacked(self.inputs, other.inputs), {}
        check_extent(inputs.shape[0], self.dimensions, inputs.size if self.is_sparse else None)
        for index, old in self.strings.items():
            cells = other.column(index, np.arange(len(other)))
            strings[index], inputs[len(self) :, index] = old.including(cells)
        theirs = other._per_point() | {"picture_of": np.full(len(other), -1)}
        grown: dict[str, Any] = {
            name: np.concatenate([old, theirs[name]]) for name, old in self._per_point().items()
        }
        return replace(self, inputs=inputs, strings=strings, **grown)

    def check_kinds(self, other: "PointSet") -> None:
        for index in sorted({*self.strings, *other.strings}):
            if self.kind(index) != other.kind(index):
                raise InputError(f"{quoted(self.axes[index])} must hold a {self.kind(index)}.")

    def without(self, rows: Ints) -> "PointSet":
        kept = np.delete(np.arange(len(self)), rows)
        rest = {name: old[kept] for name, old in self._per_point().items()}
        return replace(self, inputs=self.inputs[kept], **rest)

    def _per_point(self) -> dict[str, Any]:
        names = ("labels", "validation", "off", "test", "picture_of")
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    def changed(self, column: str, rows: Ints, values: object) -> "PointSet":
        """Set `rows` of `inputs`, `labels`, `validation`, `off` or `test`."""
        array = getattr(self, column).copy()
        array[rows] = values
        if column == "inputs":
            _check(array[rows], len(self))
        return replace(self, **{column: array})

    def with_cell(self, row: int, column: int, value: Cell) -> "PointSet":
        inputs, strings = self.inputs.copy(), dict(self.strings)
        if isinstance(value, str):
            strings[column], (value,) = strings[column].including([value])
        inputs[row, column] = value
        _check(inputs[row : row + 1], len(self), gaps=True)
        return replace(self, inputs=inputs, strings=strings)

    def checked_categories(self) -> "PointSet":
        """Itself, unless its categories would make more features than a table may have."""
        sizes = {
            index: len(distinct_rows(self.inputs[:, index]))
            for index, each in self.strings.items()
            if not each.is_text
        }
        try:
            check_extent(len(self), self.dimensions + sum(n - 1 for n in sizes.values() if n > 2))
        except InputError as error:
            most = max(sizes, key=sizes.__getitem__)
            cause = f"{quoted(self.axes[most])} has {sizes[most]:,} categories, each a feature."
            raise InputError(f"{cause} {error}") from None
        return self

    def with_class(self) -> "PointSet":
        """One more class, named by the first free letter."""
        if len(self.classes) == MAX_CLASSES:
            raise InputError(f"Points take at most {MAX_CLASSES} classes.")
        names = ("A", "B") if self.classes == SIGNED_CLASSES else self.classes
        fresh = next(letter for letter in "ABCDEFGHIJ" if letter not in names)
        return replace(self, classes=(*names, fresh))

    def without_class(self, label: int) -> "PointSet":
        rest = self.without(np.flatnonzero(self.labels == label))
        names = self.classes[:label] + self.classes[label + 1 :]
        return replace(
            rest,
            labels=rest.labels - (rest.labels > label),
            classes=SIGNED_CLASSES if names == ("A", "B") else names,
        )

    def with_feature(self) -> "PointSet":
        """One more, which is 0 at every point."""
        check_extent(len(self), self.dimensions + 1)
        inputs = np.pad(dense(self.inputs), ((0, 0), (0, 1)))
        names = default_axes(2 * self.dimensions + 1)[self.dimensions :]
        fresh = next(name for name in names if name not in self.axes)
        return replace(self, inputs=inputs, axes=(*self.axes, fresh))

    def without_feature(self, index: int) -> "PointSet":
        if self.dimensions == 1:
            raise InputError("Points need at least one feature.")
        axes = self.axes[:index] + self.axes[index + 1 :]
        if self.axes == default_axes(self.dimensions):
            axes = default_axes(len(axes))
        inputs = self.inputs[:, np.delete(np.arange(self.dimensions), index)]
        inputs = _matrix(inputs) if self.is_sparse else np.ascontiguousarray(inputs)
        strings = {k - (k > index): each for k, each in self.strings.items() if k != index}
        return replace(self, inputs=inputs, axes=axes, strings=strings)


def check_extent(points: int, features: int, stored: int | None = None) -> None:
    """`stored` counts the values of a sparse table."""
    for count, limit, unit in (
        (points, MAX_POINTS, "points"),
        (features, MAX_FEATURES if stored is None else MOST_WORDS, "features"),
        (points * features if stored is None else 0, MAX_VALUES, "values (points × features)"),
        (stored or 0, MAX_VALUES, "values that are not 0"),
    ):
        if count > limit:
            raise InputError(f"That makes {count:,} {unit}. The limit is {limit:,}.")


def _matrix(sparse: Any) -> Inputs:
    """A copy in the one sparse form that the learners take, or dense if it has few features."""
    from scipy.sparse import csr_array

    points, features = sparse.shape
    check_extent(points, features, None if features <= FEW_FEATURES else sparse.nnz)
    matrix = csr_array(sparse, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return dense(matrix) if features <= FEW_FEATURES else matrix


def _check(places: Inputs, total: int, gaps: bool = False) -> None:
    values = places if isinstance(places, np.ndarray) else places.data
    check_extent(total, places.shape[-1], values.size if is_sparse(places) else None)
    largest = np.fmax if gaps and not is_sparse(places) else np.maximum
    if not largest.reduce(np.abs(values), axis=None, initial=0) <= MAX_COORDINATE:
        raise InputError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}.")

"""From arrays, lists and pandas objects to a point set. pandas is never imported."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcgui.api.columns import GAPS, column_kind, matrix, numbers_of, points_of
from lcgui.base.arrays import Floats
from lcgui.base.class_names import sorted_classes
from lcgui.base.errors import InputError
from lcgui.base.quoting import listed, quoted, quoted_list
from lcgui.formats.column_names import ID_NAME
from lcgui.formats.tables import Wanted
from lcgui.formats.tables.cells import number_name
from lcgui.formats.tables.points.labels import order_classes, point_classes
from lcgui.learn.inputs import is_sparse
from lcgui.state.points.point_set import (
    MAX_CLASSES,
    NO_CLASS,
    Kind,
    PointSet,
    check_extent,
    default_axes,
)

SIGNS = {"-1": "-1", "1": "+1", "+1": "+1"}
LEFT_OUT = NO_CLASS - 1  # for a label that is none of the chosen classes
TO_CLASSIFY = "?"


@dataclass(frozen=True)
class Labelled:
    points: PointSet
    labels: NDArray[Any]  # the caller's own, one for each of the points' classes
    headings: tuple[str, ...]  # of all the columns that were given, if they had any
    width: int  # their number
    kept: list[int]  # those of them that are features
    left_out: set[Any]  # the labels that `classes` does not name
    fill: bool

    def inputs_like(self, given: Any) -> Floats | PointSet:
        """More points to classify. Plain numbers stay an array, whose size has no limit."""
        cells, columns = self._matched(given)
        if self.points.strings or self.fill or is_sparse(cells):
            return self.points_like(given)
        return numbers_of(cells, columns, self.points.axes, np.arange(len(cells)), False)

    def points_like(self, inputs: Any, labels: Any = None) -> PointSet:
        """More points. Those of classes that `classes` left out are left out here too."""
        (cells, columns), points = self._matched(inputs), self.points
        indices = np.full(cells.shape[0], NO_CLASS)
        rows = np.arange(len(indices))
        if labels is not None:
            values = _label_list(labels, len(rows))
            index_of = {label: k for k, label in enumerate(self.labels.tolist())}
            for label in dict.fromkeys(values):
                if label not in index_of and label not in self.left_out:
                    known = quoted_list(points.classes)
                    raise InputError(f"y holds {quoted(str(label))}, but the classes are {known}.")
            indices = np.array([index_of.get(each, -1) for each in values])
            if not len(rows := np.flatnonzero(indices >= 0)):
                raise InputError("No point is of the chosen classes.")
        kinds = [(column, points.kind(k)) for k, column in enumerate(columns)]
        return points_of(cells, rows, kinds, self.fill, indices[rows], points.classes, points.axes)

    def _matched(self, given: Any) -> tuple[Any, list[int]]:
        """The cells, and the column of each feature.

        Columns are matched by name. Without names they are those of X, or else only the features.
        """
        axes, headings = self.points.axes, _headings(given)
        wanted = [self.headings[each] for each in self.kept] if self.headings else axes
        if headings and headings != self.headings and set(wanted) <= set(headings):
            return matrix(given), [headings.index(each) for each in wanted]
        if headings != self.headings and _are_names(headings) and _are_names(self.headings):
            missing = (each for each in wanted if each not in headings)
            raise InputError(
                f"X needs the columns {quoted_list(axes)}, and lacks {quoted_list(missing)}."
            )
        cells = matrix(given, is_row=len(axes) > 1)
        if cells.shape[1] not in (len(axes), self.width):
            unit = "value" if self.points.strings else "number"
            raise InputError(f"X needs one {unit} in a row for each of {quoted_list(axes)}.")
        return cells, self.kept if cells.shape[1] == self.width else list(range(len(axes)))


def read_points(
    inputs: Any, labels: Any, wanted: Wanted, allow_empty: bool, warn: Callable[[str], object]
) -> Labelled:
    cells = matrix(inputs)
    count, width = cells.shape
    if not count * width:
        raise InputError("X holds no points.")
    if is_sparse(cells):
        check_extent(count, width, cells.size)
    headings = _headings(inputs)
    names = headings if _are_names(headings) else default_axes(width)
    kinds = _features(cells, headings or names, _categorical(inputs), wanted, warn)
    if not headings and width == 1 and kinds[0][1] != "number" and np.ndim(inputs[:1]) == 1:
        is_list = isinstance(inputs, list | tuple)  # a Series of few words is a category
        if is_list or column_kind(cells, 0, "")[0] != "category":
            kinds, names = [(0, "text")], ("text",)
    kept = [index for index, _ in kinds]
    check_extent(count, len(kept), cells.size if is_sparse(cells) else None)
    values = _label_list(labels, count)
    distinct = list(dict.fromkeys(values))
    known = [each for each in distinct if each != TO_CLASSIFY]
    if len(known) < 2 or TO_CLASSIFY in (wanted.classes or ()):
        known = distinct
    chosen = None if wanted.classes is None else list(wanted.classes)
    class_names, own, index_of = _classes(known, chosen, allow_empty)
    class_of = dict.fromkeys(distinct, LEFT_OUT) | {TO_CLASSIFY: NO_CLASS} | index_of
    indices = np.fromiter(map(class_of.__getitem__, values), np.intp, count)
    rows = np.flatnonzero(indices != LEFT_OUT)
    axes = tuple(names[each] for each in kept)
    points = points_of(cells, rows, kinds, wanted.fill, indices[rows], class_names, axes)
    is_uniform = len(set(map(type, own))) == 1
    own_labels = np.array(own, dtype=None if is_uniform else object)
    left_out = set(distinct) - index_of.keys()
    return Labelled(points, own_labels, headings, width, kept, left_out, wanted.fill)


def _features(
    cells: Any,
    names: tuple[str, ...],
    categorical: set[int],
    wanted: Wanted,
    warn: Callable[[str], object],
) -> list[tuple[int, Kind]]:
    """Each one's column and kind. A column that is named is used, whatever speaks against it."""
    texts = _positions([wanted.text], names) if wanted.text else []
    named = _positions(wanted.columns or (), names)
    named += [each for each in texts if each not in named]
    dropped = _positions(wanted.drop or (), names)
    features: list[tuple[int, Kind]] = []
    left_out = []
    for index in named or range(len(names)):
        if index in dropped:
            continue
        kind, reason = ("text", "") if index in texts else column_kind(cells, index, names[index])
        if wanted.every and ID_NAME.fullmatch(names[index]) and not named:
            kind, reason = None, "an ID"
        elif wanted.every and kind == "number" and index in categorical:
            kind = "category"
        if kind or named or len(names) == 1:
            features.append((index, kind or "category"))
        else:
            left_out.append(f"{quoted(names[index])} ({reason})")
    if left_out:
        warn(f"Not taken as features: {listed(left_out, 6)}. --columns can name them.")
    if not features:
        raise InputError("No column of X is left as a feature. Name some with --columns.")
    return features


def index_warning(inputs: Any, labels: Any) -> str:
    """Rows are paired by position, where pandas would pair them by index."""
    first, second = (getattr(each, "index", None) for each in (inputs, labels))
    if not (hasattr(first, "equals") and hasattr(second, "equals")):
        return ""
    first, second = list(inputs.index), list(labels.index)
    if first == second or set(first) != set(second):
        return ""
    return (
        "X and y have the same index in different orders, but rows are paired by position. "
        "To pair them by index, give y.loc[X.index]."
    )


def _headings(given: Any) -> tuple[str, ...]:
    return tuple(map(str, getattr(given, "columns", ())))


def _categorical(given: Any) -> set[int]:
    """The columns of a data frame that pandas holds as categories, though they may be numbers."""
    types = getattr(given, "dtypes", ()) if _headings(given) else ()
    return {index for index, each in enumerate(types) if str(each) == "category"}


def _are_names(headings: tuple[str, ...]) -> bool:
    """Not the 0, 1, 2, … that pandas gives to columns without names."""
    return headings != tuple(map(str, range(len(headings))))


def _positions(columns: Sequence[object], names: tuple[str, ...]) -> list[int]:
    """A number is a name where the columns are named by numbers."""
    wanted: list[str] = []
    positions = []
    for column in map(str, columns):
        ends = None if column in names else re.fullmatch(r"(\d{1,6})-(\d{1,6})", column)
        wanted += map(str, range(int(ends[1]), int(ends[2]) + 1) or [column]) if ends else [column]
    counts = not any(each.isdecimal() and each in names for each in wanted)
    for column in wanted:
        if column in names:
            positions.append(names.index(column))
        elif counts and column.isdecimal() and 1 <= int(column) <= len(names):
            positions.append(int(column) - 1)
        else:
            other = "positions from 1, or " if counts else ""
            raise InputError(
                f"X has no column {quoted(column)}. Give {other}any of {quoted_list(names, 20)}. "
                "The labels are y, and are not listed."
            )
    return positions


def _label_list(labels: Any, count: int) -> list[Any]:
    array = np.asarray(labels, dtype=object)
    if array.size != count or count not in array.shape:
        raise InputError(
            f"X has {count:,} rows, so y needs {count:,} labels, but its shape is {array.shape}."
        )
    values: list[Any] = array.ravel().tolist()
    if set(map(type, values)) <= {str, int}:
        return values
    values = [each.item() if isinstance(each, np.generic) else each for each in values]
    for row, value in enumerate(values):
        if not isinstance(value, str | int) and (str(value) in GAPS or value.__hash__ is None):
            raise InputError(f"y[{row}] is {value}, which is no label.")
    return values


def _name(label: object) -> str:
    return number_name(label) if isinstance(label, float) else str(label)


def _classes(
    values: list[Any], wanted: list[Any] | None, allow_empty: bool
) -> tuple[tuple[str, ...], list[Any], dict[Any, int]]:
    """The classes' names, the caller's label for each, and the class of each label in use."""
    names = {label: _name(label) for label in dict.fromkeys(values)}
    if wanted is None and len(names) > MAX_CLASSES:
        raise InputError(
            f"y holds {len(names):,} classes, and the limit is {MAX_CLASSES}. "
            "Choose some with classes=[…]."
        )
    if set(names.values()) <= SIGNS.keys():
        names = {label: SIGNS[name] for label, name in names.items()}
    try:
        asked = wanted and [names.get(each, _name(each)) for each in wanted]
        kept = order_classes(sorted_classes(names.values()), (), asked, allow_empty)
    except InputError as error:
        raise InputError(f"y: {error}") from error
    classes, places = point_classes(kept, [])
    index = dict(zip(kept, places, strict=True))
    index_of = {label: index[name] for label, name in names.items() if name in index}
    own = dict(zip(places, wanted or (), strict=False)) | {k: each for each, k in index_of.items()}
    labels = [own.get(k, _absent(name, values[0])) for k, name in enumerate(classes)]
    return classes, labels, index_of


def _absent(name: str, example: object) -> object:
    """The label for a class without points, of the type of the others where that can be."""
    if isinstance(example, bool):
        return name == "True"
    is_number = isinstance(example, int | float) and name in ("-1", "+1", "0", "1")
    return type(example)(name) if is_number else name  # type: ignore[call-arg]

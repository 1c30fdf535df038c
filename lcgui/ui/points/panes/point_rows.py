"""The point table's model: a sorted view of the session, with one more row to type into."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from lcgui.base.arrays import Ints
from lcgui.base.errors import InputError
from lcgui.base.numbers import MINUS, parse_number, parse_numbers
from lcgui.base.quoting import quoted
from lcgui.explain.points.cells import GAP, cell_text, read_cell
from lcgui.explain.points.columns import HELP, Column, columns
from lcgui.formats.tables.cells import to_number
from lcgui.state.points.point_set import NO_CLASS, ROLES, Cell, PointSet
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState
from lcgui.state.points.typed_problems import with_alphas, with_new_class
from lcgui.ui.widgets.basics import Index, plain_tip
from lcgui.workspace.points.session import PointsSession

Role = Qt.ItemDataRole
AS_PLACED = (0, Qt.SortOrder.AscendingOrder)
FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = ("feature", "class", "role")


class PointRows(QAbstractTableModel):
    def __init__(self, parent: QObject, session: PointsSession) -> None:
        super().__init__(parent)
        self._session = session
        self._count = 0
        self._listed: PointSet | None = None
        self.columns = columns(session.state)
        self._sorting = AS_PLACED
        self._sorted_for: object = None
        self.order: Ints | None = None  # the point in each row; None is as placed
        self._begun: PointSet | None = None  # the points, while their last is being typed
        self._refused: tuple[PointSet, list[Cell]] | None = None  # typed, and waiting for a class

    def point(self, row: int) -> int:
        return row if self.order is None or row >= len(self.order) else int(self.order[row])

    def refresh(self, keep_order: bool = False) -> None:
        session = self._session
        state = session.state
        count = len(state.points)
        self._set_columns(columns(state))
        if count != self._count:
            self._resize(count)
        self._listed = state.points
        # Rows stay put during a drag, and while they are typed into.
        settled = not (session.in_gesture or keep_order)
        if settled and self._sorted_for != (state, session.scene.metrics):
            self._sorted_for = (state, session.scene.metrics)
            self.order = self._sorted()

    def texts(self, column: int, rows: Ints) -> list[str]:
        points = rows if self.order is None else self.order[rows]
        return self.columns[column].texts(self.scene(), points, self._session.options.digits)

    def new_row_text(self, column: int) -> str:
        feature, waiting = self.columns[column].feature, self._waiting()
        if feature is not None and waiting:
            return cell_text(waiting[feature])
        if feature == 0 or self.columns[column].kind == "stored":
            return "type…"
        return "" if column else "new"

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column, arrow = self.columns[section], ""
        if self._sorting != AS_PLACED and self._sorting[0] == section:
            arrow = "▴ " if self._sorting[1] == AS_PLACED[1] else "▾ "
        side = (
            Qt.AlignmentFlag.AlignLeft
            if column.words or column.has_strings
            else Qt.AlignmentFlag.AlignRight
        )
        return {
            Role.DisplayRole: arrow + column.title,
            Role.ToolTipRole: plain_tip(
                f"{column.title}\n{self._session.notated(HELP[column.kind])}"
            ),
            Role.TextAlignmentRole: side | Qt.AlignmentFlag.AlignVCenter,
        }.get(Role(role))

    def flags(self, index: Index) -> Qt.ItemFlag:
        kind, state = (
            self.columns[index.column()].kind if index.isValid() else "",
            self._session.state,
        )
        is_alpha = kind == "alpha" or (kind == "updates" and state.learner.counts_mistakes)
        is_editable = kind in EDITABLE or (is_alpha and index.row() < self._count)
        return FIXED | Qt.ItemFlag.ItemIsEditable if is_editable else FIXED

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column, points = index.row(), index.column(), self._session.state.points
        is_tip = role == Role.ToolTipRole and self.columns[column].has_strings
        if role not in (Role.DisplayRole, Role.EditRole) and not is_tip:
            return None
        if row >= self._count or self.point(row) >= len(points):  # it may ask during a refresh
            return "" if column else "new"
        if role == Role.EditRole and (feature := self.columns[column].feature) is not None:
            (cell,) = points.column(feature, np.array([self.point(row)]))
            if isinstance(cell, str):
                return " ".join(cell.split())
            return GAP if np.isnan(cell) else repr(cell).removesuffix(".0")
        text = self.texts(column, np.array([row]))[0]
        return plain_tip(text) if is_tip else text

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        text, state, column = str(value).strip(), self._session.state, self.columns[index.column()]
        is_stale = state.points is not self._listed  # a cell was left open in a hidden table
        if is_stale or not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return False
        if not text or text == self.data(index, Role.EditRole):
            return False
        point = self.point(index.row())
        is_new = point == len(state.points)
        is_begun = state.points is self._begun and point == len(state.points) - 1
        try:
            if column.kind in EDITABLE:
                state = _edited(self._with_new_point() if is_new else state, point, column, text)
            else:
                state = self._with_alpha(point, column, text)
        except InputError as error:
            if is_begun and column.kind == "class":
                self._withdraw(point)
            self._session.say(str(error), error=True)
            return False
        added = set(state.points.classes) - set(self._session.state.points.classes)
        before = self._session.state
        self._session.edit("Edit the table", state)
        if self._session.state is before:  # it has said why
            return False
        if text in added:
            self._session.say(f"{quoted(text)} is a new class.")
        self._begun = state.points if (is_new or is_begun) and column.kind != "class" else None
        self._session.camera.bring_into_view(point)
        return True

    def _with_new_point(self) -> PointsState:
        state, options = self._session.state, self._session.options
        points = state.points
        blank: list[Cell] = ["" if k in points.strings else 0.0 for k in range(points.dimensions)]
        new = points.like([self._waiting() or blank], options.label)
        new = new.changed("validation", np.array([0]), options.placing_validation)
        return state.with_points(points.joined(new))

    def _with_alpha(self, point: int, column: Column, text: str) -> PointsState:
        """The other points keep the numbers that they show, unless all are typed at once."""
        state = self._session.state
        alphas = np.nan_to_num(column.values(self.scene(), np.arange(self._count))).astype(float)
        try:
            alphas[point] = parse_number(text)
        except InputError:
            if len(listed := parse_numbers(text)) != self._count:
                raise InputError(
                    f"Type one number, or one for each of the {self._count:,} points."
                ) from None
            alphas = np.array(listed)
        return with_alphas(state, alphas)

    def _withdraw(self, point: int) -> None:
        """A new point whose class was refused goes back into the last row, with its values."""
        session = self._session
        state = session.state.without(np.array([point]))
        self._refused = state.points, session.state.points.cells(point)
        session.edit("Edit the table", state)

    def _waiting(self) -> list[Cell]:
        is_current = self._refused and self._refused[0] is self._session.state.points
        return self._refused[1] if self._refused and is_current else []

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting, self._sorted_for = (column, order), None
        self.refresh()

    def _set_columns(self, wanted: list[Column]) -> None:
        """At the end, since a reset would take the place from someone who is typing."""
        before, old, new = self.columns, len(self.columns), len(wanted)
        if new > old:
            self.beginInsertColumns(QModelIndex(), old, new - 1)
            self.columns = wanted
            self.endInsertColumns()
        elif new < old:
            self._sorting = self._sorting if self._sorting[0] < new else AS_PLACED
            self.beginRemoveColumns(QModelIndex(), new, old - 1)
            self.columns = wanted
            self.endRemoveColumns()
        self.columns = wanted
        if any(a.title != b.title for a, b in zip(wanted, before, strict=False)):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, new - 1)

    def _resize(self, count: int) -> None:
        """At the end, so that the row being typed into stays the current one."""
        if count > self._count:
            if self.order is not None:
                self.order = np.append(self.order, np.arange(self._count, count))
            self.beginInsertRows(QModelIndex(), self._count + 1, count)
            self._count = count
            self.endInsertRows()
        else:
            self.order = self._sorted_for = None
            self.beginRemoveRows(QModelIndex(), count + 1, self._count)
            self._count = count
            self.endRemoveRows()

    def scene(self) -> Scene:
        session = self._session
        if session.is_current:
            return session.scene
        return Scene(replace(session.scene.fit, state=session.state, solution=None), None, None)

    def _sorted(self) -> Ints | None:
        column, order = self._sorting
        descending = order == Qt.SortOrder.DescendingOrder
        if self._sorting == AS_PLACED:
            return None
        keys = self.columns[column].values(self.scene(), np.arange(self._count))
        return np.argsort(-keys if descending else keys, kind="stable")


def _edited(state: PointsState, point: int, column: Column, text: str) -> PointsState:
    rows = np.array([point])
    if column.kind == "class":
        names = state.points.classes
        if text == GAP and GAP not in names:
            return state.changed("labels", rows, NO_CLASS)
        if (label := _class_named(text, names)) is None:
            return state.with_points(with_new_class(state.points, point, text))
        return state.changed("labels", rows, label)
    if column.kind == "role":
        role = ROLES[_named(text, ROLES, "role") if text.lower() != "t" else 0]
        was_off = state.points.off[point]
        state = state.changed("off", rows, role == "off")
        if role == "unlabelled":
            return state.changed("labels", rows, NO_CLASS)
        if role != "off" and state.points.unlabelled[point] and not was_off:
            raise InputError(f"Give the point a class, to use it for {role}.")
        for flag in ("validation", "test") if role != "off" else ():
            state = state.changed(flag, rows, role == flag)
        return state
    assert column.feature is not None
    cell = read_cell(state.points, column.feature, text)
    return state.with_points(state.points.with_cell(point, column.feature, cell))


def _class_named(text: str, names: tuple[str, ...]) -> int | None:
    """None for a new name. A number is no beginning of another, but 1 is +1."""
    if text in names:
        return names.index(text)
    if (value := to_number(text)) is not None:
        return next((k for k, name in enumerate(names) if to_number(name) == value), None)
    start = text.replace(MINUS, "-").casefold()
    is_known = any(name.casefold().startswith(start) for name in names)
    return _named(text, names, "class") if is_known else None


def _named(text: str, names: tuple[str, ...], kind: str) -> int:
    """The whole name, or a beginning that only one has."""
    if text in names:
        return names.index(text)
    start = text.replace(MINUS, "-").casefold()
    found = [index for index, name in enumerate(names) if name.casefold().startswith(start)]
    if len(found) != 1:
        raise InputError(f"{quoted(text)} is no {kind}. Choose from {', '.join(names)}.")
    return found[0]

"""The editable point table, whose selection is the canvas's."""

import operator
from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QMenu,
    QTableView,
    QWidget,
)

from lcgui.base.arrays import Ints
from lcgui.base.numbers import MINUS
from lcgui.explain.points.columns import Column
from lcgui.formats.files import spreadsheet_text
from lcgui.state.points.fit import Fit
from lcgui.state.points.point_set import NO_CLASS
from lcgui.state.points.scene import Scene
from lcgui.ui.dialogs import ask_text, reporting
from lcgui.ui.points.panes.cell_image import CellImage, Grid, Span
from lcgui.ui.points.panes.point_rows import AS_PLACED, PointRows
from lcgui.ui.points.view import PointsView
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import column
from lcgui.ui.widgets.command_widgets import add_command
from lcgui.workspace.points import edits
from lcgui.workspace.points.session import PointsSession

MOST_RANGES = 500  # of Qt's own selection; the rows are painted from the session's
MOST_COPIED, MOST_COPIED_CELLS = 20_000, 300_000
MOST_MEASURED = 40  # features; the columns of more are as wide as any number
Move = QAbstractItemView.CursorAction


class PointTable(QTableView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__()
        self._session = session
        self._mirrored: tuple[object, object] = (None, None)
        self._shown: tuple[object, ...] = (None,)
        self._following = False
        self._spaced_for: object = None
        self._image = CellImage()
        self.rows = PointRows(self, session)
        self.setModel(self.rows)
        self.setAccessibleName("Point table")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)  # Tab leaves the table, except while typing
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        # With the table's selection, painting a title would visit every selected row.
        header.setSelectionModel(QItemSelectionModel(self.rows, header))
        header.setSortIndicator(*AS_PLACED)
        self.setSortingEnabled(True)
        header.setSortIndicatorShown(False)  # it would overprint the title, which has its own
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.sortIndicatorChanged.connect(self.refresh)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_menu)
        look.changed.connect(self._space_out)

    def refresh(self) -> None:
        session = self._session
        now = (
            session.state,
            session.scene.metrics,
            session.selection,
            self._session.options,
            self.rows.order,
        )
        if not any(map(operator.is_not, now, self._shown)) and session.in_gesture:
            return  # only a comparison has arrived, and no cell shows those
        self._shown = now
        self._following = True
        self.rows.refresh(keep_order=self.isAncestorOf(QApplication.focusWidget() or self.window()))
        selection, order = self._session.selection, self.rows.order
        if self._mirrored[0] is not selection or self._mirrored[1] is not order:
            self._mirror(selection if order is None else np.isin(order, selection).nonzero()[0])
            self._mirrored = (selection, order)
        self._following = False
        self._space_out()
        self.viewport().update()  # dataChanged would wipe what is being typed

    def copy(self) -> None:
        points = self._session.selection
        order = np.arange(self.rows.rowCount() - 1) if self.rows.order is None else self.rows.order
        rows = np.isin(order, points).nonzero()[0] if len(points) else np.arange(len(order))
        most = min(MOST_COPIED, MOST_COPIED_CELLS // len(self.rows.columns))
        if len(rows) > most:
            self._session.say(f"Up to {most:,} rows can be copied. Export more as CSV.", error=True)
            return
        copied = [
            [each.title, *self.rows.texts(k, rows)] for k, each in enumerate(self.rows.columns)
        ]
        for cells, each in zip(copied, self.rows.columns, strict=True):
            if each.has_strings and each.feature is not None:  # a long text is shown cut short
                cells[1:] = self._session.state.points.column(each.feature, order[rows])
        QApplication.clipboard().setText(tab_separated(zip(*copied[1:], strict=True)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def moveCursor(self, action: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Through the features and the class to the next point, so that a list can be typed."""
        if action != Move.MoveNext:
            return super().moveCursor(action, modifiers)
        now, listed = self.currentIndex(), self.rows.columns
        if listed[now.column()].kind in ("alpha", "updates"):
            return self.rows.index(min(now.row() + 1, self.rows.rowCount() - 2), now.column())
        for k in range(now.column() + 1, len(listed)):
            if listed[k].kind in ("feature", "class"):
                return self.rows.index(now.row(), k)
        return self.rows.index(min(now.row() + 1, self.rows.rowCount() - 1), 1)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """At the end of the list Enter goes on as Tab does, or the next point would overwrite."""
        super().closeEditor(editor, hint)
        is_last = self.currentIndex().row() == self.rows.rowCount() - 2
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and is_last:
            self.setCurrentIndex(self.moveCursor(Move.MoveNext, Qt.KeyboardModifier.NoModifier))

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._following:
            count = self.rows.rowCount() - 1
            ranges = self.selectionModel().selection()
            spans = [
                np.arange(ranges.at(k).top(), min(ranges.at(k).bottom() + 1, count))
                for k in range(ranges.count())
            ]
            rows = np.concatenate([np.empty(0, np.intp), *spans])
            self._session.select(rows if self.rows.order is None else self.rows.order[rows])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._space_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        """One pass for all cells: Qt's own would call into Python a dozen times for each."""
        theme, selection, viewport = look.theme, self._session.selection, self.viewport()
        height, first, count = self.rowHeight(0), max(0, self.rowAt(0)), self.rows.rowCount()
        shown = np.arange(first, min(count, self.rowAt(viewport.height() - 1) + 1 or count))
        rows = shown[shown < min(count - 1, len(self._session.state.points))]
        points = rows if self.rows.order is None else self.rows.order[rows]
        tops = (self.rowViewportPosition(first) + height * (shown - first)).tolist()
        is_selected = selection.searchsorted(points, "right") > selection.searchsorted(points)
        lines = list(zip(tops, [*is_selected.tolist(), False], strict=False))
        inks = [theme.muted if role else theme.ink for role in self._session.state.roles(points)]
        spans, cells = [], []
        for k in range(max(0, self.columnAt(0)), len(self.rows.columns)):
            column, left = self.rows.columns[k], self.columnViewportPosition(k)
            if left > viewport.width():
                break
            colours = inks
            if column.kind in ("class", "predicted"):
                colours = [
                    theme.muted if label == NO_CLASS else theme.class_ink(label)
                    for label in column.values(self.rows.scene(), points).tolist()
                ]
            typed_next = self.rows.new_row_text(k), theme.muted
            cells.append([*zip(self.rows.texts(k, rows), colours, strict=True), typed_next])
            spans.append(Span(left, self.columnWidth(k), not (column.words or column.has_strings)))
        grid = Grid((viewport.width(), viewport.height()), theme, height, lines, spans)
        with QPainter(viewport) as painter:
            self._image.paint(painter, grid, cells)
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QColor(theme.accent))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))

    def _show_menu(self, place: QPoint) -> None:
        session, header, menu = self._session, self.horizontalHeader(), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_command(menu, session.commands, "points.add_feature")
        add_command(menu, session.commands, "points.give_scores")
        section = header.logicalIndexAt(place)
        if section >= 0 and (index := self.rows.columns[section].feature) is not None:
            menu.addAction("Rename this feature…", lambda: self._rename(index))
            if session.state.points.dimensions > 1:
                menu.addAction("Remove this feature", lambda: edits.remove_feature(session, index))
        menu.popup(header.viewport().mapToGlobal(place))

    def _rename(self, index: int) -> None:
        axes = self._session.state.points.axes
        name = ask_text(self, "Rename the feature", "Name", axes[index])
        # A file may have finished opening behind the dialog.
        if name is not None and self._session.state.points.axes == axes:
            with reporting(self):
                edits.rename_feature(self._session, index, name)

    def _mirror(self, rows: Ints) -> None:
        model = self.selectionModel()
        runs = np.split(rows, (np.diff(rows) != 1).nonzero()[0][:MOST_RANGES] + 1)[:MOST_RANGES]
        ranges, last = QItemSelection(), len(self.rows.columns) - 1
        for run in runs:
            if len(run):
                ranges.select(self.rows.index(int(run[0]), 0), self.rows.index(int(run[-1]), last))
        model.select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if (
            len(rows)
            and not self.hasFocus()
            and self.state() != QAbstractItemView.State.EditingState
        ):
            index = self.rows.index(int(rows[0]), 1)
            model.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(index)

    def _space_out(self) -> None:
        session, listed = self._session, self.rows.columns
        if self._shown[0] is not session.state:
            return  # the columns are those of other points, until the next refresh
        theme, digits, points = look.theme, session.options.digits, session.state.points
        measured = points if points.dimensions <= MOST_MEASURED else len(str(len(points)))
        titles = [(each.title, each.words) for each in listed]
        now = (theme.scale, digits, self.viewport().width(), measured, titles)
        if now != self._spaced_for and not (session.in_gesture and self._spaced_for):
            self._spaced_for = now
            self.verticalHeader().setMinimumSectionSize(1)
            self.verticalHeader().setDefaultSectionSize(theme.px(22))
            widths = [self._needed_width(each, digits) for each in listed]
            stretch = max(1.0, self.viewport().width() / sum(widths))
            for k, width in enumerate(widths):
                self.setColumnWidth(k, int(width * stretch))

    def _needed_width(self, described: Column, digits: int) -> int:
        """By the font, and for any result, so that a new fit neither cuts text nor moves it."""
        state, px = self._session.state, look.theme.px
        sign = MINUS if described.kind in ("score", "agreement") else ""
        texts = [*described.words] or [f"{sign}0.000{'0' * digits}"]
        if described.kind == "stored" or (
            described.feature is not None and state.points.kind(described.feature) == "text"
        ):
            return max(px(150), self.viewport().width() // 2)
        if described.kind == "number":
            texts = ["new", str(len(state.points))]
        elif described.feature is not None and state.points.dimensions > MOST_MEASURED:
            texts = [f"{MINUS}0.0{'0' * max(digits, 7)}"]
        elif described.feature is not None:
            first = np.arange(min(len(state.points), 30))
            texts = ["type…", *described.texts(Scene(Fit(state), None, None), first, digits)]
        widest = max(map(self.fontMetrics().horizontalAdvance, [described.title, *texts]))
        return min(widest, px(150)) + px(14)


class TablePane(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self.table = PointTable(session)
        self.setLayout(column(self.table))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self.table.refresh()


def tab_separated(lines: Iterable[Sequence[str]]) -> str:
    """For the clipboard. Spreadsheets want a hyphen for minus, and no formula from a name."""

    def cell(text: str) -> str:
        plain = " ".join(text.replace(MINUS, "-").split())
        try:
            float(plain)
        except ValueError:
            return spreadsheet_text(plain)
        return plain

    return "".join("\t".join(map(cell, line)) + "\n" for line in lines)

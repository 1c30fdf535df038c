"""The working, live with the points, under the question “Why is my answer different?”."""

from bisect import bisect_right
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QTextEdit

from lcgui.base.maths.document import Block, Document, Line, Spot, Table, rich_table
from lcgui.base.maths.terms import words
from lcgui.base.maths.writers import plain, rich
from lcgui.base.steps import Steps, in_thread
from lcgui.explain.notation import notated_term
from lcgui.explain.points.comparison import Comparison, compare
from lcgui.explain.points.working import working
from lcgui.state.points.scene import Scene
from lcgui.ui.points.view import PointsView
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import MenuButton, button, column, elastic, label, plain_tip, row
from lcgui.ui.widgets.command_widgets import add_commands
from lcgui.ui.widgets.panels import term_colours
from lcgui.workspace.jobs import Job
from lcgui.workspace.points.session import PointsSession

MOST_VISITS, MOST_WHILE_DRAGGING = 120, 30  # a file lists more
QUICK_VALUES = 100_000  # with more, one product over the points outlasts a frame
QUESTION = "Why is my answer different?"
HOW_TO_ASK = (
    "Type your weights and press Enter: θ₁, θ₂, θ₀, or an equation. Or paste the weights after "
    "each update, with one update on each line."
)
EXPORTS = ("points.export_working", "points.copy_updates_latex", "points.copy_updates_markdown")
Page = tuple[QTextDocument, list[int], list[Block]]  # with where each block starts


class WorkingPane(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self._shown: object = None
        self._compared: object = None
        self._asked, self._asked_about = "", session.state.dimensions
        self._found: Comparison | None = None
        self._work, self._search = Job(session.scheduler), Job(session.scheduler)
        self.field = QLineEdit()
        self.field.setMaxLength(2**24)
        self.field.setAccessibleName(QUESTION)
        self.field.setPlaceholderText(f"{QUESTION} Type it here")
        self.field.returnPressed.connect(self._ask)
        self.field.textEdited.connect(lambda _: self._ask(""))
        self.export = MenuButton(
            "Export", lambda menu: add_commands(menu, session.commands, EXPORTS)
        )
        self.verdict = label(wrap=True)
        self.verdict.setTextFormat(Qt.TextFormat.RichText)
        self.adopt = button("", self._adopt)
        self.adopt.hide()
        self.remark = label(role="muted", wrap=True)
        self.page = PageView()
        self.page.pointed.connect(lambda spot: session.point_at(spot.rows, spot.overlay))
        self.page.chosen.connect(self._seek)
        top = row(elastic(self.field), self.export)
        self.setLayout(
            column(top, self.verdict, row(self.adopt, None), self.remark, self.page, spacing=4)
        )

    def refresh(self) -> None:
        session, scene = self.session, self.session.scene
        digits, notation = session.options.digits, session.options.notation
        self.field.setToolTip(plain_tip(session.notated(HOW_TO_ASK)))
        self.field.setEnabled(not scene.is_hidden)
        if self._asked and self._asked_about != session.state.dimensions:
            self._asked = ""
            self.field.clear()
        self._compare(scene)
        most = MOST_WHILE_DRAGGING if session.in_gesture else MOST_VISITS
        subject = (scene.state, scene.metrics, most, digits, notation, look.theme)
        if not session.is_current:
            self._say("This is from before the last change.", keep=True)
        elif scene.metrics is None:
            self._work.cancel()
            self._shown = None
            self._say(session.notated(scene.fit.refusal))
        elif subject != self._shown and not (self._work.busy and session.in_gesture):
            self._shown = subject
            self.page.setEnabled(False)  # until it is current again
            self._work.start(
                self._laid_out(scene, most),
                self._show,
                lambda error: self._say(str(error)),
                first_slice=0.01,
            )
        elif not self._work.busy:
            self.remark.hide()
            self.page.setEnabled(True)
            self.page.mark(scene.time)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._work.busy or self._search.busy:
            self._shown = self._compared = None
        self._work.cancel()
        self._search.cancel()
        self.session.point_at()

    def _laid_out(self, scene: Scene, most: int) -> Steps[Page]:
        options = self.session.options
        work = working(scene, options.digits, options.notation, most)
        is_large = scene.state.problem.inputs.size > QUICK_VALUES
        document = yield from in_thread(work) if is_large else work
        return (yield from _page_of(document))

    def _show(self, page: Page) -> None:
        self.page.show_page(page)
        QTimer.singleShot(0, self, self._follow)  # a newer scene may be waiting

    def _say(self, text: str, keep: bool = False) -> None:
        self.remark.setText(text)
        self.remark.setVisible(not keep)
        self.page.setEnabled(False)
        if not keep:
            self.page.show_page((QTextDocument(), [], []))

    def _seek(self, spot: Spot) -> None:
        if spot.time is not None and self.session.is_current:
            self.session.seek(spot.time)

    def _ask(self, text: str | None = None) -> None:
        self._asked = self.field.text().strip() if text is None else text
        self._asked_about = self.session.state.dimensions
        self._compare(self.session.scene)

    def _compare(self, scene: Scene) -> None:
        session = self.session
        is_ready = bool(self._asked) and session.is_current and not session.in_gesture
        is_ready = is_ready and not scene.is_hidden
        subject = is_ready and (self._asked, scene.state, scene.time, session.options.notation)
        if subject != self._compared:
            self._compared = subject
            self._search.cancel()
            self._answer(
                Comparison(False, words("Trying other conventions…")) if is_ready else None
            )
            if is_ready:
                work = compare(scene, self._asked, session.options.digits)
                self._search.start(
                    work,
                    self._answer,
                    lambda error: self._answer(Comparison(False, words(str(error)))),
                )

    def _answer(self, found: Comparison | None) -> None:
        self._found = found
        self.verdict.setVisible(found is not None)
        can_seek = found is not None and found.time not in (None, self.session.cursor)
        self.adopt.setVisible(found is not None and (found.state is not None or can_seek))
        if found is not None:
            term = notated_term(found.text, self.session.options.notation)
            self.verdict.setText(("✓ " if found.matches else "") + rich(term, term_colours()))
            self.verdict.setAccessibleName(plain(term))
            self.adopt.setText("Use these conventions" if found.state else "Show that update")

    def _adopt(self) -> None:
        if (found := self._found) is not None:
            with self.session.changed.batch():
                if found.state is not None:
                    self.session.edit("Conventions", found.state)
                self.session.seek(found.time)


def _page_of(document: Document) -> Steps[Page]:
    """Block by block, so that a long one does not hold up the window."""
    theme, page, colours = look.theme, QTextDocument(), term_colours()
    page.setDefaultFont(theme.font())
    page.setDocumentMargin(theme.px(8))
    page.setUndoRedoEnabled(False)
    cursor, starts, blocks = QTextCursor(page), list[int](), list[Block]()

    def paragraph(text: str, above: int) -> None:
        form = QTextBlockFormat()
        form.setTopMargin(theme.px(above) if cursor.position() else 0)
        if cursor.block().length() > 1:
            cursor.insertBlock(form, QTextCharFormat())
        cursor.setBlockFormat(form)
        starts.append(cursor.position())
        cursor.insertHtml(text)

    for title, listed in document.sections:
        paragraph(f"<b>{title}</b>", 14)
        blocks.append(Line(words(title)))
        for block in listed:
            blocks.append(block)
            if isinstance(block, Table):
                starts.append(cursor.position() + 1)
                cursor.insertHtml(rich_table(block, theme.faint))
            else:
                shade = f' style="color:{theme.muted}"' if block.is_note else ""
                paragraph(f"<span{shade}>{rich(block.term, colours)}</span>", 5)
            yield None
    return page, starts, blocks


class PageView(QTextBrowser):
    """Tells which line or row the pointer or the text cursor is on."""

    pointed, chosen = Signal(object), Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._starts: list[int] = []
        self._blocks: list[Block] = []
        self._time: int | None = None
        self.setAccessibleName("Working")
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.viewport().setMouseTracking(True)

    def show_page(self, page: Page) -> None:
        old, place = self.document(), self.verticalScrollBar().value()
        is_ours = old.parent() is self
        document, self._starts, self._blocks = page
        self.setExtraSelections([])
        document.setParent(self)
        self.setDocument(document)
        if is_ours:
            old.deleteLater()
        if place:
            document.documentLayout().documentSize()  # lays it out, so that there is room to scroll
            self.verticalScrollBar().setValue(place)

    def mark(self, time: int | None) -> None:
        """The row of this place on the timeline."""
        self._time = time
        self.setExtraSelections([])
        for start, block in zip(self._starts, self._blocks, strict=True):
            times = [each.spot.time for each in block.rows] if isinstance(block, Table) else []
            if time and time in times:
                cursor = QTextCursor(self.document())
                cursor.setPosition(start)
                cursor = (
                    cursor.currentTable().cellAt(times.index(time) + 1, 0).firstCursorPosition()
                )
                self._light(cursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self._light(self.cursorForPosition(event.position().toPoint())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.chosen.emit(self._light(self.cursorForPosition(event.position().toPoint())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        is_chosen = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        (self.chosen if is_chosen else self.pointed).emit(self._light(self.textCursor()))

    def leaveEvent(self, event: QEvent) -> None:
        self.mark(self._time)
        self.pointed.emit(Spot())

    def _light(self, cursor: QTextCursor) -> Spot:
        """Tints the cursor's line or row, if that has a part in the picture."""
        index, spot = bisect_right(self._starts, cursor.position()) - 1, Spot()
        block, table = self._blocks[index] if index >= 0 else None, cursor.currentTable()
        spans = []
        if isinstance(block, Line):
            spot, line = block.spot, cursor.block()
            spans = [(line.position(), line.position() + line.length() - 1)]
        elif block and table and (number := table.cellAt(cursor).row()) > 0:
            cells = (table.cellAt(number, k) for k in range(table.columns()))
            spot = block.rows[number - 1].spot
            spans = [(each.firstPosition(), each.lastPosition()) for each in cells]
        self.setExtraSelections([self._tinted(*each) for each in spans if spot != Spot()])
        return spot

    def _tinted(self, start: int, end: int) -> Any:
        selection: Any = QTextEdit.ExtraSelection()
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        selection.cursor = cursor
        selection.format.setBackground(QColor(look.theme.wash))
        return selection

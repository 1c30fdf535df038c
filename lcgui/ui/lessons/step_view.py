"""The open step: its words, its task, its questions and a practice problem's solution."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QSizePolicy, QWidget

from lcgui.base.maths.document import rich_blocks
from lcgui.explain.notation import notated_term
from lcgui.formats.saved.lesson_file import fill_in_numbers
from lcgui.state.points.guess import guess_about
from lcgui.ui.lessons.questions import AnswerKeys, QuestionCard
from lcgui.ui.lessons.typesetting import formula, prose, rich_label
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import STRETCH, button, column, holder, label, row, set_role
from lcgui.workspace.lessons.course import Course
from lcgui.workspace.lessons.practice.rounds import Practice
from lcgui.workspace.workspace import Workspace


class StepView(QScrollArea):
    answered = Signal()  # every question of the step
    picture_wanted = Signal()  # the step has no question to take the keyboard

    def __init__(self, workspace: Workspace, course: Course, practice: Practice) -> None:
        super().__init__()
        self._workspace, self._course, self._practice = workspace, course, practice
        self._player = player = course.player
        self._attempts: object = None
        self._news: object = None
        self._asked: int | None = None  # the question that was last given the keyboard
        self.questions: list[QuestionCard] = []
        self.answer_keys = AnswerKeys(self, self.open_question)
        self.lesson_title = label(role="heading", wrap=True)
        self.title = label(role="title", wrap=True)
        self.text, self.formula, self.task, self.after, self.solution = (
            rich_label() for _ in range(5)
        )
        self.verdict = label(role="heading")
        self.show_button = button("Show me", player.show_me, "Set the scene again and do the task.")
        again = button("Start over", lambda: player.go(player.place), "Set the scene again.")
        self._buttons = holder(row(self.show_button, again, STRETCH))
        self.card = QFrame()
        self.card.setProperty("role", "task")
        self.card.setLayout(column(self.verdict, self.task, self.after, self._buttons, margin=9))
        self._cards = column(self.card, spacing=8)
        self.restore = button("Undo my changes", player.restore, "Set the scene again.")
        words = column(self.lesson_title, self.title, self.text, STRETCH, spacing=6)
        work = (self.formula, self._cards, row(self.restore, STRETCH), self.solution, STRETCH)
        self._work = holder(column(*work, spacing=8))
        self._halves = column(holder(words), self._work, spacing=8)
        self.body = holder(self._halves)
        self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAccessibleName("Lesson text")
        self.setWidget(self.body)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def lay_out(self, wide: bool) -> None:
        """Wide, it is a banner with the words on the left and the work on the right."""
        direction = QBoxLayout.Direction
        self._halves.setDirection(direction.LeftToRight if wide else direction.TopToBottom)
        self._halves.setStretch(0, int(wide))
        self._halves.setStretch(1, 1)
        self.lesson_title.setVisible(not wide)
        self._buttons.setVisible(not wide)

    def needed_height(self, width: int) -> int:
        for each in self.body.findChildren(QWidget):
            each.updateGeometry()  # or a layout would answer for the last step's words
        return self.body.heightForWidth(width)

    def filled(self, text: str) -> str:
        assert self._player.lesson is not None
        text = fill_in_numbers(text, self._player.shown_fact)
        return self._course.worded(text, self._player.lesson)

    def refresh(self) -> None:
        player, lesson, step = self._player, self._player.lesson, self._player.step
        assert lesson is not None and step is not None
        if player.attempts is not self._attempts:
            self._begin_step(len(step.question))
        holds, done = player.goal_holds, player.place in player.achieved
        self.lesson_title.setText(self._course.worded(lesson.title, lesson))
        self.title.setText(self.filled(step.title))
        for name in ("text", "task", "after"):
            getattr(self, name).setText(prose(self.filled(getattr(step, name))))
        self.formula.setText(formula(self.filled(step.formula), look.theme.ink, look.theme.px(15)))
        self.formula.setVisible(bool(step.formula))
        self.card.setVisible(bool(step.task))
        self._work.setVisible(bool(step.formula or step.task or step.question))
        # It speaks of the state that meets the goal, so it goes when that state does.
        self.after.setVisible(holds and bool(step.after))
        self.task.setVisible(not (holds and step.after))
        self.verdict.setText("✓ Done" if holds else "✓ Done earlier" if done else "Your turn")
        set_role(self.verdict, "success" if holds or done else "heading")
        self.show_button.setVisible(bool(step.show_me))
        points = self._workspace.points
        is_changed = bool(points.history.past) and not (player.busy or look.presenting)
        is_asking = not all(each.is_settled for each in player.attempts)
        self.restore.setVisible(is_changed and is_asking and not step.task)
        for index, card in enumerate(self.questions):
            card.take_clicked(guess_about(points.state.points, points.disclosure.guess).rows)
            card.refresh()
            card.setVisible(all(each.is_settled for each in player.attempts[:index]))
        self._move_focus()
        played = self._practice.played if self._practice.is_open else []
        notate = partial(notated_term, notation=points.options.notation)
        blocks = (part.block.with_terms(notate) for part in played)
        self.solution.setText(rich_blocks(blocks, look.theme.muted))
        self.solution.setVisible(bool(played))
        news = (holds, len(played), *(tuple(vars(each).values()) for each in player.attempts))
        if news != self._news and self._news is not None:
            QTimer.singleShot(30, self, self._scroll_to_the_end)
        self._news = news

    def open_question(self) -> QuestionCard | None:
        attempts = self._player.attempts if self._player.lesson else []
        pairs = zip(self.questions, attempts, strict=False)
        return next((card for card, attempt in pairs if not attempt.is_settled), None)

    def _begin_step(self, count: int) -> None:
        self._attempts, self._news, self._asked = self._player.attempts, None, None
        for card in self.questions:
            card.hide()
            card.deleteLater()
        self.questions = [QuestionCard(self._player, k, self.filled) for k in range(count)]
        for card in self.questions:
            self._cards.addWidget(card)
        self.verticalScrollBar().setValue(0)

    def _move_focus(self) -> None:
        """To the open question, so that a round can be typed straight through."""
        settled = [each.is_settled for each in self._player.attempts]
        asked = [*settled, False].index(False)
        if asked != self._asked and not self._player.busy:
            self._asked = asked
            if not settled or look.presenting:
                self.picture_wanted.emit()
            elif asked == len(settled):
                self.answered.emit()
            else:
                self.questions[asked].take_focus()

    def _scroll_to_the_end(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

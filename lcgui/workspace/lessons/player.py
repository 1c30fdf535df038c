"""Plays a lesson in the workspace, while the user's own work is put aside."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from lcgui.base.errors import InputError
from lcgui.explain.points.words import weigh_text
from lcgui.formats.saved.lesson_file import (
    Entries,
    Fact,
    Lesson,
    Lookup,
    Question,
    Step,
    Vocabulary,
)
from lcgui.state.images.scene import ImageScene
from lcgui.state.images.state import ImagesState
from lcgui.state.points.state import PointsState
from lcgui.workspace.disclosure import Disclosure
from lcgui.workspace.lessons.entries import AT_ONCE, ENTRIES, apply_entry, images_of, read_entry
from lcgui.workspace.lessons.image_facts import IMAGE_FACTS
from lcgui.workspace.lessons.marking import Attempt, is_right, right_answer
from lcgui.workspace.lessons.point_facts import POINT_FACTS, SENTENCE_FACTS
from lcgui.workspace.points.options import Options
from lcgui.workspace.revealing import conceal
from lcgui.workspace.signals import Signal
from lcgui.workspace.workspace import Workspace

VOCABULARY = Vocabulary({*POINT_FACTS, *SENTENCE_FACTS, *IMAGE_FACTS}, read_entry)
DEFAULT_SCENE: Entries = {"tab": "points", "pane": "", "section": ""}
UNTIL_ANSWERED = "The picture shows its answer once you have given yours."


def facts_of(workspace: Workspace, only_shown: bool = False) -> Lookup:
    """As they are now. Without `only_shown`, also those that hiding the answers takes away."""
    points, images = workspace.points.answer, workspace.images.full_scene
    if only_shown and workspace.points.disclosure.concealed:
        points, images = workspace.points.scene, workspace.images.scene

    def lookup(fact: Fact) -> float | None:
        name, number = fact
        if name in IMAGE_FACTS:
            value = IMAGE_FACTS[name](images, number - 1)
        elif name in SENTENCE_FACTS:
            text = points and weigh_text(points, workspace.points.camera.viewpoint.sentence)
            value = SENTENCE_FACTS[name](text) if text else None
        else:
            value = POINT_FACTS[name](points, number - 1) if points else None
        return float(value) if value is not None and math.isfinite(value) else None

    return lookup


class Player:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.changed = Signal()
        self.lesson: Lesson | None = None
        self.place = 0
        self.achieved: set[int] = set()  # the steps that have been done
        self.attempts: list[Attempt] = []  # at each of the step's questions
        self.was_shown = False  # Show me has done this step's task
        self.busy = False  # entries are still to be made, or their results to come
        self._queue: deque[tuple[str, Callable[[], object]]] = deque()  # with entries’ names
        self._is_due = False
        workspace.changed.connect(self._follow)
        workspace.progressed.connect(self._advance_soon)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def goal_holds(self) -> bool:
        return self.step is not None and not self.busy and self.step.is_met(self.fact)

    @property
    def is_done(self) -> bool:
        """Whether the step's goal holds, if it has one, and its questions are answered."""
        if self.step is None or self.busy:
            return False
        return (self.goal_holds or not self.step.goal) and all(a.right for a in self.attempts)

    def fact(self, fact: Fact) -> float | None:
        return facts_of(self._workspace)(fact)

    def shown_fact(self, fact: Fact) -> float | None:
        """A step that asks, or that hides the answers itself, may need to state a result."""
        step = self.step
        states_all = step is not None and bool(step.question or step.scene.get("conceal"))
        return facts_of(self._workspace, not states_all)(fact)

    def answer_to(self, question: Question) -> list[float] | None:
        return right_answer(question, self.fact, len(self._workspace.points.state.points))

    def answer(self, index: int, typed: str) -> None:
        """Mark an answer. For a choice, that is its number. InputError if it cannot be marked."""
        assert self.step is not None
        question, attempt = self.step.question[index], self.attempts[index]
        expected = None if self.busy else self.answer_to(question)
        if expected is None:
            raise InputError("The scene has no answer to this just now. Wait, or undo changes.")
        attempt.right = is_right(question, typed, expected)
        attempt.wrong_tries += not attempt.right
        self._reveal_once_settled()

    def show_solution(self, index: int) -> None:
        self.attempts[index].solution_shown = True
        self._reveal_once_settled()

    def start(self, lesson: Lesson, place: int = 0, achieved: Iterable[int] = ()) -> None:
        self._workspace.suspend()
        self.lesson, self.achieved = lesson, set(achieved)
        self.go(place)

    def revise(self, lesson: Lesson, place: int) -> None:
        """If it is the open lesson, take its new version. A change of words keeps the scene."""
        if self.lesson is None or self.step is None or self.lesson.path != lesson.path:
            return
        same = [(k.scene, k.question) for k in lesson.steps[self.place : self.place + 1]]
        if same == [(self.step.scene, self.step.question)]:
            self.lesson = lesson
            self.changed.emit()
        elif lesson.steps:
            self.start(lesson, place)
        else:
            self._workspace.resume()

    def go(self, place: int, then: Iterable[Entries] = ()) -> None:
        """Set the step's scene on an empty workspace."""
        assert self.lesson is not None
        points, images = self._workspace.points, self._workspace.images
        self.place, self.busy, self.was_shown = place, True, False
        self._queue.clear()
        self.attempts = [Attempt() for _ in self.lesson.steps[place].question]
        # In one batch, or all the controls would flash up between two steps that show few.
        with self._workspace.changed.batch():
            prompt = UNTIL_ANSWERED if self.attempts else ""
            points.disclosure = images.disclosure = Disclosure(prompt=prompt)
            points.load(PointsState())
            points.choose(**vars(Options(notation=points.options.notation)))
            images.cancel_exports()
            old, wanted = images.full_scene, images_of(self.lesson.steps[place].scene)
            if old.is_final and wanted == images.setup == old.setup:
                # The training carries over, so the next slide is there at once.
                images.edit("", ImagesState(wanted))
                images.choose(**vars(ImageScene(old.setup, old.loaded, old.run, sweep=old.sweep)))
                images.forget_edits()
            else:
                images.load(ImagesState())
            self._enqueue(DEFAULT_SCENE | self.lesson.steps[place].scene)
            self._queue.append(("", points.forget_edits))  # undo stops at the scene
            self.make(*then)

    def make(self, *tables: Entries) -> None:
        """On the scene as it is."""
        self.busy = True
        for entries in tables:
            self._enqueue(entries)
        self._advance()

    def show_me(self) -> None:
        """From the step's own scene, whatever the student has done to it."""
        if self.step is not None:
            self.restore(self.step.show_me)
            self.was_shown = True

    def restore(self, then: Iterable[Entries] = ()) -> None:
        """Set the scene again, and keep the answers that have been given."""
        attempts = self.attempts
        self.go(self.place, then)
        self.attempts = attempts
        is_answered = attempts and all(attempt.is_settled for attempt in attempts)
        self.make({"conceal": False} if is_answered else {})

    def _reveal_once_settled(self) -> None:
        if all(attempt.is_settled for attempt in self.attempts):
            for session in (self._workspace.points, self._workspace.images):
                session.disclose(prompt="")
            conceal(self._workspace, False)
        self._follow()

    def _enqueue(self, entries: Entries) -> None:
        for name in filter(entries.__contains__, ENTRIES):
            self._queue.append((name, partial(apply_entry, self._workspace, name, entries[name])))

    def _follow(self) -> None:
        if self.lesson is None:
            return
        if self._workspace.suspended is None:  # the user's work has come back
            self.lesson, self.busy = None, False
            self._queue.clear()
        if self.is_done:
            self.achieved.add(self.place)
        self.changed.emit()

    def _advance_soon(self) -> None:
        if self.busy and not self._is_due:
            self._is_due = True
            self._workspace.scheduler.call_soon(self._advance)

    def _advance(self) -> None:
        self._is_due = False
        while self._queue and (self._queue[0][0] in AT_ONCE or not self._workspace.busy):
            try:
                self._queue.popleft()[1]()
            except InputError as error:
                self._queue.clear()
                self._workspace.commands.refused.emit(error)
        if self.busy and not self._workspace.busy:
            self.busy = False
            self._follow()

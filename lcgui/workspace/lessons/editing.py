"""A lesson file that is being edited. Each change is saved at once, and can be undone."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lcgui.base.errors import InputError
from lcgui.base.numbers import show_number
from lcgui.explain.points.guesses import givens
from lcgui.formats.files import fingerprint, replacing
from lcgui.formats.saved.lesson_draft import Draft
from lcgui.formats.saved.lesson_file import MAX_BYTES, Lesson, parse_lesson
from lcgui.formats.text import opening, read_text
from lcgui.workspace.lessons.capture import TOO_LARGE, capture, used_controls
from lcgui.workspace.lessons.player import VOCABULARY, facts_of
from lcgui.workspace.signals import Signal
from lcgui.workspace.undo import UndoHistory
from lcgui.workspace.workspace import Workspace

# The facts that a question can ask for, in words. {} stands for a point's or a class's number.
OF_A_LINE = {"theta1": "θ₁", "theta2": "θ₂", "theta0": "θ₀"}
OF_A_MARGIN = {"d": "the margin d", "support_vectors": "the number of support vectors"}
OF_POINTS = {
    "norm": "the length ‖θ‖",
    "errors": "the number of errors",
    "mistakes": "the number of updates",
    "validation_errors": "the number of validation errors",
    "cv_errors": "the number of errors in cross-validation",
    "loss": "the mean loss",
    "objective": "the objective",
    "sentence_score": "the score of the typed sentence",
    "score": "the score of point {}",
    "z": "the agreement of point {}",
    "distance": "the distance of point {}",
    "hinge": "the loss of point {}",
    "alpha": "α of point {}",
    "probability": "the probability of point {}",
}
OF_IMAGES = {
    "dimensions": "the number of values in x",
    "training_accuracy": "the training accuracy, in per cent",
    "unseen_accuracy": "the accuracy on unseen images, in per cent",
}
# These need what stays visible while the answers are hidden.
OF_OWN_SCORES = {
    "scores_loss": "the hinge loss of these scores",
    "softmax_loss": "the softmax loss of these scores",
    "class_probability": "the probability of class {}",
}
OF_BY_HAND = {"hand_score": "the score of class {}"}
SUPPORT_ASK = "Which are the support vectors?"
SUPPORT_QUESTION = {"ask": SUPPORT_ASK, "answer": "is_support", "points": True}
GIVEN = {"dimensions": "Each image is $side × $side × $channels. "}  # since the images are hidden
MOST_NUMBERED = 30  # points or classes that a question can be about


def offered_questions(workspace: Workspace) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """About the visible tab: a submenu or none, a caption, and the question."""
    lookup, images, state = facts_of(workspace), workspace.images, workspace.points.state
    given = workspace.points.notated(givens(state)) if workspace.tab == "points" else ""
    if workspace.tab == "images":
        facts = OF_IMAGES | (OF_OWN_SCORES if images.state.own.scores else {})
        facts |= OF_BY_HAND if images.pane == "By hand" else {}
    else:
        facts = (OF_A_LINE if state.has_two_classes and not given else {}) | OF_POINTS
        if state.has_support_vectors and lookup(("support_vectors", 1)):
            facts = OF_A_MARGIN | facts
            yield "", "the support vectors", SUPPORT_QUESTION | {"ask": given + SUPPORT_ASK}
    for name, words in zip(facts, map(workspace.points.notated, facts.values()), strict=True):
        menu = words.removesuffix(" {}") if "{}" in words else ""
        for number in range(1, MOST_NUMBERED + 1) if menu else (1,):
            if (value := lookup((name, number))) is not None:
                fact, caption = (f"{name}[{number}]", number) if menu else (name, words)
                question = question_about(fact, words.format(number), value)
                question["ask"] = given + question["ask"]
                yield menu, f"{caption}\t{show_number(value)}", question


def question_about(fact: str, words: str, value: float) -> dict[str, Any]:
    """A small number is asked for with more decimals."""
    places = max(2, 1 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-9 else 2
    advice = "" if abs(value - round(value)) < 1e-9 else f" Give {places} decimals."
    ask = f"{GIVEN.get(fact, '')}What is {words}?{advice}"
    return {"ask": ask, "answer": fact, "tolerance": 5 / 10 ** (places + 1)}


class Editing:
    def __init__(self, workspace: Workspace, path: Path) -> None:
        """A file that does not exist is made with the first change."""
        self._workspace, self.path = workspace, path.absolute()
        self.changed = Signal()
        self.history = UndoHistory(lambda steps: False)
        self.place = 0  # of the selected step
        self.complaint = ""  # why the last change is not saved
        self._captured: dict[str, Any] = {}  # each tab's last undo step when it was captured
        self._typing: object = None
        self._parsed: dict[tuple[str, str], Lesson] = {}
        self._on_disk = fingerprint(path)
        with opening(path):
            self.draft = self._read()
            self.lesson = self._lesson_of(self.draft)

    @property
    def is_on_disk(self) -> bool:
        """Whether the file holds this version."""
        return not self.complaint and fingerprint(self.path) == self._on_disk

    def edit(self, name: str, draft: Draft, place: int | None = None, typing: bool = False) -> None:
        """Typing on in one field makes one undo step."""
        if draft == self.draft:
            return
        if len(draft.text.encode(errors="replace")) > MAX_BYTES:
            raise InputError(TOO_LARGE)
        try:
            lesson = self._lesson_of(draft)
        except ValueError as error:  # the TOML is of a form that cannot take this change
            raise InputError(f"This step must be changed in the file itself. ({error})") from error
        if not typing or self._typing != (name, self.place):
            self.history.record(name, self.draft)
        self._typing = (name, self.place) if typing else None
        self.place = self.place if place is None else place
        self._enter(draft, lesson)

    def undo(self) -> None:
        self._return_to(self.history.undo(self.draft))

    def redo(self) -> None:
        self._return_to(self.history.redo(self.draft))

    def add_scene(self) -> None:
        """After the selected step."""
        place = min(self.place + 1, len(self.draft.steps))
        scene = {"controls": self._used_controls()} | capture(self._workspace)
        self.edit("Add a step", self.draft.with_new_step(place, "", scene), place)

    def capture_again(self) -> None:
        """The step keeps its words and its controls, and still hides a question's answer."""
        step, scene = self.lesson.steps[self.place], capture(self._workspace)
        kept = {name: step.scene[name] for name in ("controls",) if name in step.scene}
        if scene["tab"] != step.scene.get("tab", "points"):
            kept = {"controls": self._used_controls()}
        if step.question and step.scene.get("conceal"):
            kept["conceal"] = True
        self.edit("Capture again", self.draft.with_scene(self.place, kept | scene))

    def duplicate(self) -> None:
        after = self.place + 1
        self.edit("Duplicate", self.draft.spliced(after, after, self.draft.steps[after - 1]), after)

    def delete(self) -> None:
        self.edit("Delete a step", self.draft.spliced(self.place, self.place + 1))

    def move(self, to: int) -> None:
        if 0 <= to < len(self.draft.steps):
            self.edit("Move a step", self.draft.moved(self.place, to), to)

    def add_question(self, question: dict[str, Any]) -> None:
        """The picture would show the answer, so it is hidden."""
        draft = self.draft.with_question(self.place, question)
        draft = draft.with_entry(self.place, "conceal", True)
        if "points" in question or "point " in question["ask"]:
            draft = draft.with_entry(self.place, "numbers", True)
        self.edit("Add a question", draft)

    def save_as(self, path: Path) -> None:
        self.path, self._on_disk = path.absolute(), fingerprint(path)
        self._enter(self.draft, replace(self.lesson, path=self.path))

    def _used_controls(self) -> list[str]:
        """Since the last capture."""
        session, tab = self._workspace.session, self._workspace.tab
        past = session.history.past
        first = next((at + 1 for at, k in enumerate(past) if k is self._captured.get(tab)), 0)
        self._captured[tab] = past[-1] if past else None
        return used_controls(self._workspace, [*(k.state for k in past[first:]), session.state])

    def _read(self) -> Draft:
        if not (self.path.exists() and self.path.stat().st_size):
            return Draft.titled(self.path.stem)
        text = read_text(self.path, MAX_BYTES)
        parse_lesson(text, VOCABULARY, least_steps=0)
        return Draft.of(text)

    def _lesson_of(self, draft: Draft) -> Lesson:
        """Only the steps that have changed are read again."""
        keys = [(draft.head, step) for step in ("", *draft.steps)]
        self._parsed = {
            key: self._parsed.get(key) or parse_lesson("\n".join(key), VOCABULARY, least_steps=0)
            for key in keys
        }
        steps = tuple(step for key in keys for step in self._parsed[key].steps)
        return replace(self._parsed[keys[0]], steps=steps, path=self.path)

    def _return_to(self, draft: Draft) -> None:
        pairs = enumerate(zip(draft.steps, (*self.draft.steps, ""), strict=False))
        self.place = next((at for at, (new, old) in pairs if new != old), self.place)
        self._typing = None
        self._enter(draft, self._lesson_of(draft))

    def _enter(self, draft: Draft, lesson: Lesson) -> None:
        self.draft, self.lesson = draft, lesson
        self.place = max(0, min(self.place, len(draft.steps) - 1))
        try:
            if fingerprint(self.path) not in (None, self._on_disk):
                raise InputError(f"Another window or program has changed {self.path.name}.")
            with replacing(self.path) as stream:
                stream.write(draft.text.encode(errors="replace"))
            self._on_disk, self.complaint = fingerprint(self.path), ""
        except InputError as error:
            self.complaint = f"Not saved. {error} Save the lesson under another name."
        self.changed.emit()

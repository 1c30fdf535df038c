"""What both tabs are built on: a state with its undo history, jobs, panes and one sentence."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from lcgui.base.errors import InputError
from lcgui.base.maths.terms import Term
from lcgui.base.steps import Progress
from lcgui.state.points.guess import HIDDEN
from lcgui.workspace.commands import Command, Commands
from lcgui.workspace.disclosure import Disclosure
from lcgui.workspace.jobs import Callback, Job, Scheduler, Work
from lcgui.workspace.signals import Signal
from lcgui.workspace.undo import Step, UndoHistory

# Lessons and preferences still name these. With each are its controls that are in no section now.
FORMER_SECTIONS = {
    "How it learns": {"method", "step", "batch", "lambda"},
    "Hard margin and C": {"method", "lambda"},
    "Order and start": set(),
    "Show": set(),
}


class Undoable(Protocol):
    def same_as(self, other: Self) -> bool: ...


State = TypeVar("State", bound=Undoable)


class Status(NamedTuple):
    text: str
    command: str = ""  # the id of the button beside it
    progress: Progress | None = None
    error: bool = False
    term: Term | None = None  # the text, for typesetting


class Session(ABC, Generic[State]):
    """`state` is what the user decides. A subclass keeps the `full_scene` that results from it.

    Views and exports read `scene`. While the answers are hidden, that is a scene without its
    result, with HIDDEN as the reason. Only what marks an answer reads `full_scene`.
    """

    name: ClassVar[str]
    panes: ClassVar[tuple[str, ...]]

    def __init__(self, scheduler: Scheduler, commands: Commands, state: State) -> None:
        self.scheduler, self.commands, self.state = scheduler, commands, state
        self.changed, self.progressed, self.layout_changed = Signal(), Signal(), Signal()
        self.history = UndoHistory(self.is_too_large)
        self.in_gesture = False
        self.pane: str | None = None
        self.unfolded: frozenset[str] = frozenset()  # the titles of side sections
        self.message: Status | None = None  # stands in for the sentence until the next edit
        self.disclosure = Disclosure()
        self._jobs: list[Job] = []
        self._exports = {threaded: self.new_job(threaded) for threaded in (True, False)}
        commands.add(
            Command(f"{self.name}.cancel", "Cancel", self.cancel),
            Command(f"{self.name}.dismiss", "Dismiss", lambda: self.say("")),
        )

    @property
    @abstractmethod
    def is_current(self) -> bool:
        """Whether the scene belongs to the state."""

    @abstractmethod
    def describe(self) -> Status:
        """The scene in one sentence."""

    @abstractmethod
    def follow(self, before: State) -> None:
        """Bring the scene after a new state."""

    @abstractmethod
    def inputs(self) -> Iterable[Path | str]:
        """The files that its data came from."""

    def is_too_large(self, steps: list[Step]) -> bool:
        return False

    def edit(self, name: str, state: State, gesture: bool = False) -> None:
        """Make one undo step. With `gesture`, further edits join it until `end_gesture`."""
        if state.same_as(self.state):
            self.changed.emit()  # controls still return to what is in force
            return
        if not (gesture and self.in_gesture):
            self.history.record(name, self.state)
        self._enter(state, gesture)

    def end_gesture(self) -> None:
        if self.in_gesture:
            self.in_gesture = False
            self.changed.emit()

    def undo(self) -> None:
        self._enter(self.history.undo(self.state))

    def redo(self) -> None:
        self._enter(self.history.redo(self.state))

    def load(self, state: State) -> None:
        """Start on other work."""
        with self.changed.batch():
            self.forget_edits()
            self._enter(state)

    def forget_edits(self) -> None:
        self.history = UndoHistory(self.is_too_large)
        self.changed.emit()

    def snapshot(self) -> Callable[[], None]:
        """Returns what brings this moment back. It is cheap, since states never change."""
        history, pane, unfolded = self.history, self.pane, self.unfolded
        disclosure = self.disclosure

        def restore() -> None:
            self.history, self.disclosure = history, disclosure
            self.open_pane(pane)
            self.unfold(unfolded)

        return restore

    def disclose(self, **changes: Any) -> None:
        self.disclosure = replace(self.disclosure, **changes)
        self.changed.emit()

    @contextmanager
    def with_answers(self) -> Iterator[None]:
        """Inside, `scene` has its result. No view hears of it."""
        before = self.disclosure
        with self.changed.batch():
            self.disclosure = replace(before, concealed=False)
            try:
                yield
            finally:
                self.disclosure = before

    def question(self) -> str:
        """Stands in for the sentence while the answers are hidden."""
        return HIDDEN

    def open_pane(self, name: str | None) -> None:
        self.pane = name
        self.layout_changed.emit()

    def unfold(self, titles: frozenset[str]) -> None:
        self.unfolded = frozenset(
            "Conventions" if title in FORMER_SECTIONS else title for title in titles
        )
        self.layout_changed.emit()

    def new_job(self, threaded: bool = False) -> Job:
        self._jobs.append(Job(self.scheduler, threaded))
        self._jobs[-1].progressed.connect(self.progressed.emit)
        return self._jobs[-1]

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._jobs)

    def export(self, text: str, work: Work, then: Callback, threaded: bool = True) -> None:
        """Runs beside the fitting."""
        if any(job.busy for job in self._exports.values()):
            raise InputError("Another export is under way. Wait, or cancel it.")
        self._exports[threaded].start(work, then, self.refuse, text=text)

    def save(self, work: Work, path: Path, threaded: bool = True) -> None:
        """An export that writes `path`."""
        self.export("Saving", work, lambda _: self.say(f"Saved {path.name}."), threaded)

    def cancel(self) -> None:
        """Stop what the status line shows."""
        with self.changed.batch():
            for job in [job for job in self._exports.values() if job.busy] or self._jobs:
                job.flush()
                job.cancel()

    def cancel_exports(self) -> None:
        for job in self._exports.values():
            job.cancel()

    def say(self, text: str, error: bool = False) -> None:
        dismiss = f"{self.name}.dismiss" if error else ""
        self.message = Status(" ".join(text.split()), dismiss, error=error) if text else None
        self.changed.emit()

    def refuse(self, error: InputError) -> None:
        self.say(str(error), error=True)
        self.commands.refused.emit(error)

    def status(self) -> Status:
        for job in self._exports.values():
            if job.progress is not None:
                return self.working(job.progress.text, job)
        if self.disclosure.concealed:
            prompt = self.disclosure.prompt
            return self.message or Status(
                prompt or self.question(), "" if prompt else "view.reveal"
            )
        if self.message is None:
            return self.describe()
        if self.message.error or (self.is_current and not self.busy):
            return self.message
        status = self.describe()
        command = self.message.command if self.is_current else ""
        return Status(f"{self.message.text} {status.text}", command or status.command, *status[2:4])

    def working(self, text: str, job: Job) -> Status:
        return Status(text, f"{self.name}.cancel", job.progress or Progress(text))

    def _enter(self, state: State, gesture: bool = False) -> None:
        with self.changed.batch():
            before, self.state, self.in_gesture, self.message = self.state, state, gesture, None
            self.follow(before)

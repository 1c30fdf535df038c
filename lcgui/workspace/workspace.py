"""Everything that one window has open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lcgui.explain.notation import NOTATIONS
from lcgui.learn.model import LinearModel
from lcgui.state.experiment import Experiment
from lcgui.state.images.state import ImagesState
from lcgui.state.points.examples import OPENING_EXAMPLE, example
from lcgui.state.points.point_set import PointSet
from lcgui.state.points.state import PointsState
from lcgui.workspace.commands import Command, Commands
from lcgui.workspace.jobs import Scheduler
from lcgui.workspace.points.commands import add_points_commands
from lcgui.workspace.points.edits import import_points, warn_of_conventions
from lcgui.workspace.points.overlays import UNTIL_ASKED
from lcgui.workspace.points.session import PointsSession
from lcgui.workspace.session import Session
from lcgui.workspace.signals import Signal

if TYPE_CHECKING:  # it loads on first use, so that the first picture does not wait for Pillow
    from lcgui.workspace.images.session import ImagesSession

TABS = ("points", "images")


class Workspace:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self.commands = scheduler, Commands()
        self.changed, self.progressed = Signal(), Signal()
        self.tab, self.note = TABS[0], ""
        self.points = PointsSession(scheduler, self.commands, PointsState(example(OPENING_EXAMPLE)))
        self.points.example = OPENING_EXAMPLE, 0
        self.suspended: Experiment | None = None  # the user's work, while a lesson has the tabs
        self._restorers: list[Callable[[], object]] = []
        self._images: ImagesSession | None = None
        self._images_state = ImagesState()  # until that session exists
        self.path: Path | None = None
        self.saved: Experiment | None = self.experiment()
        self._listen_to(self.points)
        add_points_commands(self.points, lambda: self.suspended)
        self.commands.add(
            self._history_command("undo", "past", "@Undo"),
            self._history_command("redo", "future", "@Redo Ctrl+Y"),
            Command("tab.points", "&Points tab", partial(self.show_tab, "points"), "Ctrl+1"),
            Command("tab.images", "&Images tab", partial(self.show_tab, "images"), "Ctrl+2"),
        )

    @property
    def images(self) -> "ImagesSession":
        if self._images is None:
            from lcgui.workspace.images.session import ImagesSession

            self._images = ImagesSession(self.scheduler, self.commands)
            self._images.load(self._images_state)
            self._images.projected.connect(self.import_points)
            self._listen_to(self._images)
        return self._images

    @property
    def session(self) -> Session[Any]:
        """Of the visible tab."""
        return self.points if self.tab == "points" else self.images

    @property
    def busy(self) -> bool:
        return self.points.busy or (self._images is not None and self._images.busy)

    @property
    def is_modified(self) -> bool:
        return self.saved is None or not self.experiment().same_as(self.saved)

    def offers(self, command: Command) -> bool:
        tab = command.id.partition(".")[0]
        return (tab == self.tab or tab not in TABS) and bool(command.when())

    def show_tab(self, tab: str) -> None:
        self.tab = tab
        self.changed.emit()

    def set_note(self, note: str) -> None:
        self.note = note
        self.changed.emit()

    def import_points(
        self,
        points: PointSet,
        line: LinearModel | None = None,
        standardise: bool = False,
        tune: bool = False,
    ) -> None:
        self.show_tab("points")
        import_points(self.points, points, line, standardise, tune)
        warn_of_conventions(self.points)

    def experiment(self) -> Experiment:
        """The user's own work."""
        return self.suspended or self.on_screen()

    def on_screen(self) -> Experiment:
        """What the tabs hold, be it a lesson's scene."""
        points, images = self.points, self._images.state if self._images else self._images_state
        hidden, notation = points.options.hidden, points.options.notation
        view, viewpoint = points.camera.view, points.camera.viewpoint
        return Experiment(
            points.state, view, hidden, self.note, images.setup, notation, viewpoint, images.own
        )

    def load(self, experiment: Experiment, path: Path | None = None) -> None:
        with self.changed.batch():
            self.resume()
            self.note = experiment.note
            if experiment.notation in NOTATIONS:
                self.points.choose(notation=experiment.notation)
            self.show_points(experiment)
            if experiment.state.points.has_text:  # the picture alone shows no word
                self.points.open_pane("Weights")
            self._images_state = ImagesState(experiment.images, experiment.own_inputs)
            if self._images is not None:
                self._images.load(self._images_state)
            self.show_tab(_tab_with_work(experiment) or self.tab)
            self.mark_saved(self.experiment(), path)

    def show_points(self, experiment: Experiment) -> None:
        points, hidden = (
            self.points,
            UNTIL_ASKED if experiment.hidden is None else experiment.hidden,
        )
        points.load(experiment.state)
        points.choose(hidden=hidden, tool="place", placing_validation=False)
        points.camera.look_from(experiment.viewpoint, experiment.view)

    def mark_saved(self, experiment: Experiment | None, path: Path | None) -> None:
        self.saved, self.path = experiment, path
        self.changed.emit()

    def suspend(self) -> None:
        """Put the user's work aside, undo history and trained images included."""
        if self.suspended is None:
            show_tab = partial(self.show_tab, self.tab)
            self._restorers = [self.images.snapshot(), self.points.snapshot(), show_tab]
            self.suspended = self.experiment()

    def resume(self) -> None:
        with self.changed.batch():
            while self._restorers:
                self._restorers.pop(0)()
            self.suspended = None

    def _listen_to(self, session: Session[Any]) -> None:
        session.changed.connect(self.changed.emit)
        session.progressed.connect(self.progressed.emit)

    def _history_command(self, verb: str, side: str, keys: str) -> Command:
        def last_name() -> list[str]:
            return [step.name for step in getattr(self.session.history, side)[-1:]]

        def caption() -> str:
            return ": ".join([f"&{verb.capitalize()}", *last_name()])

        def effect() -> None:
            getattr(self.session, verb)()

        return Command(f"edit.{verb}", caption, effect, keys, last_name)


def _tab_with_work(experiment: Experiment) -> str | None:
    """None if both have, or neither. Built-in images may be there from a look at their tab."""
    state, images = experiment.state, experiment.images
    opening = PointsState(example(OPENING_EXAMPLE))
    is_opening = np.array_equal(state.points.inputs, opening.points.inputs)
    if len(state.points) and not (is_opening and state.settings == opening.settings):
        return None if images.path else "points"
    return None if images.source == "none" else "images"

"""The Points tab's state, the scene that belongs to it, and how the user looks at them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lcgui.base.arrays import Ints, distinct_rows
from lcgui.base.maths.terms import sentence
from lcgui.base.maths.writers import plain
from lcgui.base.steps import Steps
from lcgui.explain.notation import notated, notated_term
from lcgui.explain.points.diagnosis import diagnose
from lcgui.explain.points.guesses import invitation
from lcgui.explain.points.narration import describe_moment, explain_visit
from lcgui.learn.model import Model
from lcgui.state.points.causes import with_causes
from lcgui.state.points.fit import Fit, fit_extras, fit_main
from lcgui.state.points.guess import HIDDEN
from lcgui.state.points.projections import is_alike, model_for
from lcgui.state.points.scene import Scene, scene_at
from lcgui.state.points.state import PointsState
from lcgui.state.points.tuning import tuned, tunes_like
from lcgui.state.points.validation import cross_validated
from lcgui.state.points.viewpoint import Viewpoint
from lcgui.workspace.commands import Commands
from lcgui.workspace.jobs import Scheduler
from lcgui.workspace.points.camera import Camera
from lcgui.workspace.points.options import MANY_DIGITS, Options
from lcgui.workspace.points.overlays import Highlight, switched
from lcgui.workspace.session import Session, Status
from lcgui.workspace.signals import Signal
from lcgui.workspace.undo import Step

NO_ROWS = np.empty(0, dtype=np.intp)
FRAME_SECONDS = 0.03  # a fit this quick is waited for, so that its picture is never out of date
PATIENCE_SECONDS = 0.6  # a fit this quick may finish though newer edits wait
QUIET_SECONDS = 0.4  # work that is over sooner shows no progress
QUICK_VISITS = 5000  # up to here the extras, too, arrive with the frame
MAX_STORED_POINTS = 20_000_000  # for undo, with two features: about 500 MB


class PointsSession(Session[PointsState]):
    name = "points"
    panes = (
        "Table",
        "Working",
        "Training",
        "Loss",
        "Landscape",
        "Feature space",
        "λ sweep",
        "Weights",
        "Confusion",
        "Learning curve",
    )

    def __init__(self, scheduler: Scheduler, commands: Commands, state: PointsState) -> None:
        super().__init__(scheduler, commands, state)
        self.full_scene = Scene(Fit(PointsState()), None, None)
        self._without_result = self.full_scene
        self.options = Options()
        self.selection: Ints = NO_ROWS
        self.highlight, self.pointed = Highlight(), Signal()
        self.cursor: int | None = None  # the place on the timeline; None is the finished result
        self.example: tuple[str, int] | None = None  # the last one's name and seed
        self.tables: list[Path] = []  # all that were opened
        self.camera = Camera(lambda: (self.state, self.scene))
        self._earlier_reference: Model | None = None
        self._fit = self.full_scene.fit
        self._guess: Model | None = None
        self._tuned: PointsState | None = None  # the last state for which λ was chosen
        self._main, self._extras, self._seeker = (self.new_job() for _ in range(3))
        self._extras.progressed.connect(self._show_extras_so_far)
        self.changed.connect(self.camera.follow)
        self.refit()

    @property
    def scene(self) -> Scene:
        if not self.disclosure.concealed:
            return self.full_scene
        if self._without_result.state is not self.state:
            fit = Fit(self.state, refusal=HIDDEN, is_complete=True)
            self._without_result = Scene(fit, None, None)
        return self._without_result

    def inputs(self) -> list[Path]:
        return self.tables

    @property
    def earlier_reference(self) -> Model | None:
        """Shown, as such, while the next one is due."""
        return None if self.disclosure.concealed else self._earlier_reference

    @property
    def is_current(self) -> bool:
        return self.scene.state is self.state

    @property
    def answer(self) -> Scene | None:
        """The full scene, if it belongs to the state."""
        return self.full_scene if self.full_scene.state is self.state else None

    @property
    def is_slow(self) -> bool:
        return max(self._main.seconds, self._extras.seconds) > QUIET_SECONDS

    def notated(self, text: str) -> str:
        return notated(text, self.options.notation)

    def describe(self) -> Status:
        status = self._describe()
        return status._replace(text=self.notated(status.text))

    def _describe(self) -> Status:
        scene, stale = self.full_scene, ""
        if not self.is_current and model_for(self.state, scene):
            stale = " The grey line is from before the last change."
        if not self.is_current and self.busy:
            return self.working(f"Fitting.{stale}", self._main)
        if not self.is_current:
            return Status(f"Stopped.{stale}", "points.refit")
        if "boundary" in self.options.hidden and scene.model is not None:
            return Status("The boundary is hidden.", "points.show_boundary")
        if scene.time is not None:
            digits = self.options.digits
            moment = describe_moment(scene).capitalize() + ". " if scene.event else ""
            step = explain_visit(scene, 6 if digits == MANY_DIGITS else digits)
            term = notated_term(sentence(moment + "{}", step), self.options.notation)
            return Status(plain(term), term=term)
        if self.needs_tuning and not self.in_gesture:
            if not self.busy:
                return Status("Stopped before λ was chosen.", "points.refit")
            return self.working("Choosing λ by cross-validation.", self._extras)
        found = diagnose(scene)
        if self.is_slow:
            is_folding = self.state.settings.folds and not self._fit.cross_validation
            task = "Cross-validating" if self._fit.is_complete and is_folding else "Still comparing"
            return self.working(f"{found.text} {task}.", self._extras)
        return Status(found.text, "points.fix" if found.fixed else "")

    def question(self) -> str:
        asked = invitation(self.state, self.full_scene, self.camera.projection)
        return f"{super().question()} {self.notated(asked)}"

    def is_too_large(self, steps: list[Step]) -> bool:
        stored = {step.state.points for step in steps}
        return sum(points.inputs.size for points in stored) > 2 * MAX_STORED_POINTS

    def edit(self, name: str, state: PointsState, gesture: bool = False) -> None:
        """An edit that would leave a formula undefined at some point is refused."""
        if state.settings.features and state.feature_fault and not self.state.feature_fault:
            self.say(f"{state.feature_fault} The change was not made.", error=True)
        elif state.points.strings and self._outdates_own_line(state):
            super().edit(name, state.with_settings(line=None), gesture)
            self.say("Your own line was for other features, so it was removed.")
        else:
            super().edit(name, state, gesture)

    def _outdates_own_line(self, state: PointsState) -> bool:
        """Other training points can bring other categories or words."""
        line = state.settings.line
        return (
            bool(line)
            and line is self.state.settings.line
            and not state.has_features_of(self.state)
        )

    def set(self, name: str, **settings: Any) -> None:
        self.edit(name, self.state.with_settings(**settings))

    def replace_points(self, name: str, state: PointsState) -> None:
        """An edit that brings other data, to which the view and the timeline do not carry over."""
        self.cursor, self.selection = None, NO_ROWS
        self.edit(name, state)
        self.camera.look_from(Viewpoint())
        if state.points.has_text:  # the picture alone shows no word
            self.open_pane("Weights")

    def undo(self) -> None:
        self.camera.keeping_points_in_view(super().undo)

    def redo(self) -> None:
        self.camera.keeping_points_in_view(super().redo)

    def load(self, state: PointsState) -> None:
        self.cursor, self.selection, self._guess = None, NO_ROWS, None
        self.highlight = Highlight()
        super().load(state)
        self.camera.look_from(Viewpoint())

    def snapshot(self) -> Callable[[], None]:
        state, cursor, options = self.state, self.cursor, self.options
        viewpoint, view = self.camera.viewpoint, self.camera.view
        restore_shared = super().snapshot()

        def restore() -> None:
            with self.changed.batch():
                self.load(state)
                self.seek(cursor)
                self.options = replace(options, notation=self.options.notation)
                self.camera.look_from(viewpoint, view)
                restore_shared()

        return restore

    def choose(self, **options: Any) -> None:
        before, self.options = self.options, replace(self.options, **options)
        if self.options != before:
            self.changed.emit()

    def show_overlay(self, key: str, shown: bool = True) -> None:
        self.choose(hidden=switched(self.options.hidden, key, shown))

    def point_at(self, rows: Iterable[int] = (), overlay: str = "") -> None:
        """Light up these points and this overlay in every picture. With neither, nothing is lit."""
        if (highlight := Highlight(tuple(rows), overlay)) != self.highlight:
            self.highlight = highlight
            self.pointed.emit()

    def choose_class(self, label: int) -> None:
        if label != self.options.label:
            self.choose(label=label, other_label=self.options.label)

    def select(self, rows: object) -> None:
        self.selection = distinct_rows(rows)
        self.changed.emit()

    def seek(self, time: int | None) -> None:
        with self.changed.batch():
            self.cursor, self.message = time, None
            self._show(self._fit)

    def refit(self) -> None:
        with self.changed.batch(), self.progressed.batch():  # or it would look stopped in between
            self._extras.cancel()
            long_run = self.state.learner.has_timeline and self._visits() > 40 * QUICK_VISITS
            self._start_main(0 if long_run else FRAME_SECONDS)

    def follow(self, before: PointsState) -> None:
        state = self.state
        if len(state.points) != len(before.points):
            self.selection, self.highlight = NO_ROWS, Highlight()
        if max(self.options.label, self.options.other_label) >= len(state.points.classes):
            self.choose(label=1, other_label=0)
        if state.learner is not before.learner:
            self.cursor = None
        if not state.fits_like(before):
            if not self._main_is_nearly_done():
                self.refit()
        elif self.full_scene.state.fits_like(state):
            self._update_scene(self._fit)
            self._resume()

    def end_gesture(self) -> None:
        if self.in_gesture:
            with self.changed.batch():
                super().end_gesture()
                self._resume()

    @property
    def needs_tuning(self) -> bool:
        """Whether λ is automatic and still to be chosen."""
        state, last = self.state, self._tuned
        return state.is_tuned and not (last and last.lam == state.lam and tunes_like(last, state))

    def _resume(self) -> None:
        """What waited for the end of a drag, or behind an own line."""
        is_waiting = self._fit.causes is None and not self._extras.busy
        if not self.in_gesture and (self.needs_tuning or is_waiting):
            self._start_extras()

    def _visits(self) -> int:
        return len(self.state.points) * self.state.settings.passes

    def _main_is_nearly_done(self) -> bool:
        """During a drag, dropping every fit for a newer one would show nothing at all."""
        progress = self._main.progress
        if progress is None or not self.in_gesture:
            return False
        return self._main.seconds < PATIENCE_SECONDS * (progress.share or 1)

    def _start_main(self, first_slice: float) -> None:
        self._main.start(fit_main(self.state, self._guess), self._fitted, first_slice=first_slice)

    def _fitted(self, fit: Fit) -> None:
        with self.changed.batch():
            self._show(fit)
            if fit.state.fits_like(self.state):
                self._start_extras()
            else:
                self._start_main(0)

    def _start_extras(self) -> None:
        """What follows the main answer. Work of many fits waits until a drag has ended."""

        def keep(fuller: Fit) -> None:
            self._fit = fuller

        def extras(fit: Fit) -> Steps[Fit]:
            if not fit.is_complete:
                keep(fit := (yield from fit_extras(fit, self._guess, on_fuller=keep)))
            if not fit.cross_validation:
                keep(fit := (yield from cross_validated(fit)))
            return fit if self.in_gesture else (yield from with_causes(fit))

        if self._main.busy or not self._fit.state.fits_like(self.state):
            return
        if self.needs_tuning and not self.in_gesture:
            self._extras.start(tuned(self.state), self._take_lambda, first_slice=0)
            return
        is_reference_shown = "companion" not in self.options.hidden or self.pane == "Training"
        if self.in_gesture and not is_reference_shown and self._fit.lacks_only_reference:
            return
        first_slice = FRAME_SECONDS if self._visits() <= QUICK_VISITS else 0
        self._extras.start(extras(self._fit), self._update_scene, first_slice=first_slice)

    def _take_lambda(self, chosen: PointsState) -> None:
        """It belongs to the edit that called for it, so it is no undo step."""
        self._tuned, message = chosen, self.message
        state = self.state.with_settings(lam=chosen.lam, cost=None, auto_lambda=True)
        with self.changed.batch():
            if state.fits_like(self.state) or not self.state.is_tuned:
                self._start_extras()
            else:
                self._enter(state)
            self.message = message
            self.changed.emit()

    def _show_extras_so_far(self) -> None:
        if self._extras.busy and self.full_scene.fit is not self._fit:
            self._update_scene(self._fit)

    def _show(self, fit: Fit) -> None:
        self._fit = fit
        self._guess = fit.solution.model if fit.solution else self._guess
        self._seeker.start(scene_at(fit, self.cursor), self._set_scene, first_slice=FRAME_SECONDS)

    def _set_scene(self, scene: Scene) -> None:
        old = self.full_scene
        if old.state.learner is not scene.state.learner or not is_alike(scene.state, old.state):
            self._earlier_reference = None
        elif old.reference_model is not None:
            self._earlier_reference = old.reference_model
        self.full_scene = scene
        self._update_scene(self._fit)

    def _update_scene(self, fit: Fit) -> None:
        """Take a fuller fit, or other pins, into the scene."""
        if fit.state is not self.state and fit.state.fits_like(self.state):
            fit = fit.for_state(self.state)
        self._fit = fit
        new, old = ((each.state.settings.line, each.state.cut) for each in (fit, self.full_scene))
        if new != old and not self._seeker.busy:
            self._show(fit)
            return
        self._guess = fit.solution.model if fit.solution else self._guess
        if not self._seeker.busy and self.full_scene.fit is not fit:
            self.full_scene = replace(self.full_scene, fit=fit)
        self.changed.emit()

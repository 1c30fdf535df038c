"""Play, scrub and step through a learner's run."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QStackedLayout

from lcgui.explain.points.narrators import subject
from lcgui.learn.history import next_time
from lcgui.learn.learner import Learner
from lcgui.learn.learners import methods_of
from lcgui.state.points.state import PointsState
from lcgui.ui.points.view import PointsView
from lcgui.ui.widgets.basics import STRETCH, IconButton, holder, row
from lcgui.ui.widgets.command_widgets import command_icon
from lcgui.ui.widgets.fields import Choice, Slider
from lcgui.workspace.commands import Command
from lcgui.workspace.jobs import Job
from lcgui.workspace.points.session import PointsSession

UNITS = {"visit": "by visit", "update": "by update", "pass": "by pass"}
PLAY_MILLISECONDS = {"visit": 250, "update": 700, "pass": 500}
SLIDER_STEPS = 1_000_000
LEAST_SLIDER = 56  # pixels, with the space around it


class Timeline(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self._stepper = Job(session.scheduler)
        self._watched: Learner | None = None
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        session.commands.add(
            Command("points.first", "To the start", partial(self.go, 0), "Home"),
            Command("points.previous", "Step back", partial(self.step, False), "["),
            Command("points.play", "Play or pause", self.toggle_play, "Space"),
            Command("points.next", "Step forwards", partial(self.step, True), "]"),
            Command("points.last", "To the result", partial(self.go, None), "End"),
        )
        self.first, self.back, self.play, self.forward, self.last = buttons = [
            command_icon(session.commands, f"points.{name}", name)
            for name in ("first", "previous", "play", "next", "last")
        ]
        self.unit = Choice("Step size", UNITS)
        self.unit.display("update")
        session.commands.add(*map(self._unit_command, UNITS))
        self.slider = Slider("Timeline")
        self.slider.valueChanged.connect(self._scrub)
        self.watch = IconButton("play", "Watch it learn", self.toggle_play, with_text=True)
        self._pages = QStackedLayout(self)
        transport = row(*buttons, self.unit, self.slider, spacing=0)
        transport.insertSpacing(6, 8)
        transport.addSpacing(8)
        self._pages.addWidget(holder(row(self.watch, STRETCH)))
        self._pages.addWidget(holder(transport))
        self._buttons = buttons

    def _unit_command(self, unit: str) -> Command:
        name, choose = f"points.step_by_{unit}", partial(self.unit.display, unit)
        return Command(name, f"Step {UNITS[unit]}", choose, checked=lambda: self.unit.key == unit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow bar only the steps, Play and perhaps the slider remain."""
        (first, *_, last), styles = self._buttons, Qt.ToolButtonStyle
        needed = sum(each.sizeHint().width() for each in (*self._buttons, self.unit))
        has_room = self.width() >= needed + LEAST_SLIDER
        for each in (first, last, self.unit):
            each.setVisible(has_room)
        self.slider.setVisible(self.width() >= 3 * first.sizeHint().width() + LEAST_SLIDER)
        self.watch.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        if self.watch.sizeHint().width() > self.width():
            self.watch.setToolButtonStyle(styles.ToolButtonIconOnly)

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def go(self, time: int | None) -> None:
        self.pause()
        self.session.seek(time)

    def step(self, forwards: bool) -> None:
        self.pause()
        self._advance(forwards)

    def pause(self) -> None:
        self._stepper.cancel()
        if self.playing:
            self._clock.stop()
            self.play.show_icon("play")

    def toggle_play(self) -> None:
        session = self.session
        if self.playing:
            self.pause()
            return
        if not session.state.learner.has_timeline or session.state.own_model:
            if (learner := _stepwise(session.state)) is None:
                return
            session.edit(
                "Learner", session.state.with_learner(learner.key).with_settings(line=None)
            )
        if session.cursor is None:
            session.seek(0)
        self._clock.start(PLAY_MILLISECONDS[self.unit.key])
        self.play.show_icon("pause")

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _tick(self) -> None:
        self._clock.setInterval(PLAY_MILLISECONDS[self.unit.key])
        if not self._stepper.busy and self.session.is_current:
            self._advance(True)

    def _advance(self, forwards: bool) -> None:
        run, cursor = self.session.scene.fit.timeline, self.session.cursor
        if run is None:
            return
        if cursor is None and forwards:
            self.session.seek(0)  # from the result, forwards starts again
            return
        time = run.end.time + 1 if cursor is None else min(cursor, run.end.time)
        work = next_time(run, time, self.unit.key, forwards)
        self._stepper.start(work, self.session.seek, first_slice=0.03)

    def _scrub(self, position: int) -> None:
        run = self.session.scene.fit.timeline
        if run is not None:
            steps = self.slider.maximum() - 1
            self.go(None if position > steps else round(position * run.end.time / max(1, steps)))

    def refresh(self) -> None:
        session = self.session
        state, run = session.state, session.scene.fit.timeline
        exact = not state.learner.has_timeline or bool(state.own_model)
        self._pages.setCurrentIndex(int(not exact))
        other = _stepwise(state)
        self.watch.setVisible(other is not None)
        if other is not None and other is not self._watched:
            self._watched = other
            tip = f"Switch to {subject(other)}, a method that learns step by step, and play it."
            self.watch.rename(self.watch.text(), tip)
        if self.playing and (exact or session.cursor is None):
            self.pause()
        if run is not None:
            steps = min(run.end.time, SLIDER_STEPS)  # one more position stands for the result
            time = session.cursor
            place = None if time is None else min(steps, round(time * steps / max(1, run.end.time)))
            self.slider.display(steps + 1 if place is None else place, steps + 1)
            self.slider.setPageStep(max(1, steps // 20))


def _stepwise(state: PointsState) -> Learner | None:
    """The chosen learner if it has a timeline, or else the first of its family that has one."""
    methods = [] if state.is_hard else [state.learner, *methods_of(state.family)]
    return next((each for each in methods if each.has_timeline), None)

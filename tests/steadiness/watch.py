"""Watches for everything that must never happen."""

import operator
import re
import sys
import threading
import traceback
import warnings
from collections import deque

import numpy as np
import psutil
import shiboken6
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QLabel

from lcgui.base.steps import finish
from lcgui.formats.saved.experiment import read_experiment, write_experiment
from lcgui.learn.inputs import dense
from lcgui.learn.losses import Logistic
from lcgui.learn.solution import CERTIFIED_GAP
from lcgui.learn.solvers.svm import COLD_TERMS
from lcgui.state.points.fit import train
from lcgui.state.points.state import PointsState
from tests.combinations.sentences import check_sentence
from tests.steadiness import claims
from tests.steadiness.tasks import top

NOT_A_NUMBER = re.compile(r"(?<![“\w])(nan|inf)(?![”\w]|\.toml)", re.IGNORECASE)
# The offscreen platform's remarks, and QTest's when a key's release finds its widget disabled.
HARMLESS = re.compile("This plugin does not|Keyboard event not accepted")
LAST_CALL_SECONDS = 2  # a dropped fit still ends the numpy call that it is in
LABELS_KEPT = 20  # actions


class Watch:
    def __init__(self):
        self.faults, self.recent = {}, deque(maxlen=6)
        self._checked, self._texts, self._saved = {}, set(), None
        self._labels, self._age, self._subject = [], 0, (PointsState(),)
        sys.excepthook = lambda *error: self.note("".join(traceback.format_exception(*error)[-7:]))
        threading.excepthook = lambda error: self.note(repr(error.exc_value))
        warnings.simplefilter("error", RuntimeWarning)
        qInstallMessageHandler(
            lambda kind, context, text: HARMLESS.search(text) or self.note(f"Qt: {text}", True)
        )

    def note(self, fault, with_stack=False):
        fault = re.sub(r"Error calling Python override of \S+ ", "", fault)
        if fault not in self.faults:
            print(f"FAULT after {list(self.recent)}:\n{fault}", flush=True)
            traceback.print_stack(limit=10 * with_stack)
            with np.printoptions(floatmode="unique"):  # so that the points can be typed again
                print(self._subject[0].settings, *self._subject[1:], flush=True)
        self.faults[fault] = self.faults.get(fault, 0) + 1

    def is_new(self, check, *subject):
        """States and scenes never change, so each is checked once."""
        before, self._checked[check] = self._checked.get(check), subject
        return before is None or any(map(operator.is_not, before, subject))

    def labels(self, window):
        """Finding them costs more than most actions, so it waits until there may be new ones."""
        workspace, self._age = window.workspace, self._age + 1
        place = window, top(), workspace.tab, workspace.session.pane, workspace.suspended
        if self.is_new("labels", *place) or self._age > LABELS_KEPT:
            self._labels, self._age = window.findChildren(QLabel), 0
        return filter(shiboken6.isValid, self._labels)

    def check_screen(self, window):
        tab = window.points
        session, canvas = tab.session, tab.canvas
        points, camera = session.state.points, session.camera
        self._subject = session.state, points.inputs[:60], points.labels[:60], camera.viewpoint
        assert np.isfinite(camera.view).all(), camera.view
        texts = [each.text() for each in self.labels(window) if each.isVisible()]
        texts = {*texts, tab.readout.text(), *(key.text for key in canvas.legend)}
        new, self._texts = texts - self._texts, texts
        is_a_name = "nan" in (*points.classes, *points.axes)  # which the user typed
        for text in new:
            assert not NOT_A_NUMBER.search(text.replace("nan", "") if is_a_name else text), text
            claims.check_shares(text)
        focus = QApplication.focusWidget()
        assert focus is None or focus.window() is not window or focus.isVisible(), focus
        assert (
            session.is_current or not tab.readout.isVisible() or "Out of date" in tab.readout.text()
        )
        if not (session.is_current or session.busy or session.disclosure.concealed):
            assert session.status().command in ("points.refit", "points.dismiss"), session.status()
            assert not tab.status.isVisible() or tab.status.button.isVisible()
        if session.answer:
            self.check_answer(tab)
        if window.tabs.currentWidget() is not tab and (bar := window.images.top_bar).isVisible():
            assert bar.out_of_date.isVisible() == window.images.session.scene.out_of_date

    def check_answer(self, tab):
        session, state, scene = tab.session, tab.session.state, tab.session.scene
        fit = session.answer.fit
        is_small = (
            len(state.points) * (state.settings.passes * state.learner.has_timeline or 1) < 3000
        )
        if is_small and self.is_new("fit", state.points, state.settings):
            fresh = finish(train(PointsState(state.points, state.settings)))
            assert agree(fresh, fit), (fresh.model, fit.model, state.problem)
        if scene.metrics is None:
            return
        if self.is_new("sentence", scene):
            check_sentence(scene)
        if tab.readout.isVisible() and self.is_new("result", scene.metrics, tab.readout.entries):
            claims.check_result(scene, {each.name: each.value for each in tab.readout.entries})
        pane = session.pane and tab.pane(session.pane)
        if session.pane == "Confusion" and pane.isVisible():
            if self.is_new("confusion", pane.matrix.predictions):
                claims.check_confusion(scene, pane)
        elif session.pane == "Working" and pane.verdict.isVisible():
            if is_small and self.is_new("comparison", pane._found):
                claims.check_comparison(scene, pane._asked, pane._found)
        elif session.pane == "Weights" and pane.words.isVisible():
            text = pane.words.text.text
            if text and self.is_new("words", text.total):
                claims.check_words(text)

    def check_saving(self, window, path):
        work = window.workspace.experiment()
        if len(work.state.points) < 1000 and not (self._saved and work.same_as(self._saved)):
            self._saved = work
            finish(write_experiment(work, path))
            read, saved = finish(read_experiment(path)).state, work.state
            assert read.settings == saved.settings
            assert read.settings.threshold == saved.settings.threshold
            assert np.array_equal(read.points.labels, saved.points.labels)
            assert np.array_equal(dense(read.features), dense(saved.features))

    def check_closed(self):
        for each in set(threading.enumerate()) - {threading.main_thread()}:
            each.join(LAST_CALL_SECONDS)
            assert not each.is_alive(), traceback.format_stack(sys._current_frames()[each.ident])
        assert not [
            each
            for each in psutil.Process().children()
            if "resource_tracker" not in str(each.cmdline())
        ]


def agree(fresh, shown):
    """To the last bit, unless the solver started from the previous fit and so rounded otherwise."""
    first, second = (fit.model and numbers_of(fit.model) for fit in (fresh, shown))
    problem = fresh.state.problem
    is_warm = fresh.state.learner.is_exact and (
        problem.kernel or len(problem) * (problem.class_count - 1) > COLD_TERMS
    )
    if not (is_warm and first and second):
        return first == second
    if max(fresh.solution.gap, shown.solution.gap) > CERTIFIED_GAP:
        return True
    if problem.kernel:  # the optimum's scores are unique, but its α need not be
        first, second = (fit.model.scores(problem.inputs) for fit in (fresh, shown))
        reach = 3 * CERTIFIED_GAP**0.5  # how far apart two certified models can be
        return np.allclose(first, second, rtol=0, atol=reach * (1 + np.abs(first).max(initial=0)))
    # Along a class that can be separated, the logistic J curves only by about λ.
    is_flat = isinstance(problem.loss, Logistic) and problem.lam < 1e-9
    rounding = 1e-6 if is_flat else 1e-9
    return np.allclose(first, second, rtol=0, atol=rounding * np.abs(first).max())


def numbers_of(model):
    weights = model.linear.weights if model.linear else model.dual.duals
    return [*weights.flat, *model.biases]

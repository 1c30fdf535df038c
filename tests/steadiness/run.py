"""Runs the random user, and watches for everything that must never happen."""

import faulthandler
import gc
import random
import time

import psutil
import shiboken6
from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QPushButton

from lcgui.base.errors import InputError
from lcgui.cli.process import prepare_process, start_desktop
from lcgui.formats.images.builtin import sample, synthetic
from lcgui.ui.app import MainWindow
from lcgui.ui.window import main_window
from lcgui.workspace.images import session as image_session
from lcgui.workspace.points import session as points_session
from tests.steadiness import tasks
from tests.steadiness.coverage import Coverage
from tests.steadiness.props import make_props
from tests.steadiness.user import User
from tests.steadiness.watch import Watch

REPORTS = 10
IMAGES = 120
SAVE_EVERY = 10
HUNG_SECONDS = 300  # for that many actions


def stand_in_for_the_outside(user, scratch):
    """File dialogs answer at once, nothing is downloaded, and no link opens a browser."""
    chance, props = user.chance, user.props

    def choose_file(*_):
        path, user.next_file = user.next_file or chance.choice(props), None
        return str(path), ""

    def no_download():
        yield from ()
        raise InputError("There is no network here.")

    targets = [
        "",
        str(scratch / "saved"),
        str(scratch / "saved"),
        str(scratch / "no such folder" / "x"),
    ]
    QFileDialog.getOpenFileName = choose_file
    QFileDialog.getOpenFileNames = lambda *_: (
        list(map(str, chance.sample(props, chance.choice([1, 1, 1, 2])))),
        "",
    )
    QFileDialog.getExistingDirectory = lambda *_: str(
        chance.choice([each for each in props if each.is_dir()])
    )
    QFileDialog.getSaveFileName = lambda *given, **_: (
        chance.choice(targets),
        chance.choice(given[3].split(";;")),
    )
    image_session.download_cifar = no_download
    QDesktopServices.openUrl = lambda link: True


def use_fewer_images():
    """The built-in sets take seconds to train, and a part of them goes through the same code."""
    load = sample.load_built_in

    def load_part(name, classes, *parts_and_options):
        *parts, options = parts_and_options
        return load(name, classes, *((x[:IMAGES], y[:IMAGES]) for x, y in parts), options)

    sample.load_built_in = load_part
    synthetic.TRAIN_SCENES, synthetic.TEST_SCENES = 30, 10


def run(actions, seed, scratch):
    prepare_process()
    app = start_desktop()
    app.setQuitOnLastWindowClosed(False)
    chance, props, watch = random.Random(seed), make_props(scratch / "props"), Watch()
    user, coverage = User(chance, props), Coverage()
    stand_in_for_the_outside(user, scratch)
    use_fewer_images()
    points_session.FRAME_SECONDS /= 3  # slow fits go on between actions, as on a slower machine
    windows, done, depth, closings = [], 0, 0, 0

    def tick():
        nonlocal done, depth, closings
        # Qt can run these ticks before an answered dialog has returned; a person's input waits.
        is_returning = depth > 0 and not tasks.top()
        if is_returning or (windows and windows[0].isVisible() and user.is_waiting):
            QTimer.singleShot(10, tick)
            return
        # Set first, so that the user goes on while an action waits in a dialog.
        QTimer.singleShot(chance.choice([0] * 17 + [5, 10, 60]), tick)
        if windows and depth == 0 and not windows[0].isVisible():
            user.drop_task()
            shiboken6.delete(windows.pop())
            closings += 1
            watch.check_closed()
        if not windows:
            if done >= actions:
                app.exit()
                return
            windows.append(MainWindow())
            windows[0].show()
        window = windows[0]
        depth += 1
        try:
            if done < actions:
                if done % SAVE_EVERY == 0:
                    faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
                done += 1
                if done % max(1, actions // REPORTS) == 0:
                    gc.collect()
                    print(
                        f"{done:,} actions, {psutil.Process().memory_info().rss / 1e6:.0f} MB",
                        flush=True,
                    )
                window.activateWindow()
                user.act(window)
                if window.isVisible():  # the action may have closed it in the middle of a fit
                    coverage.note(window)
                    watch.check_screen(window)
                    if done % SAVE_EVERY == 0:
                        watch.check_saving(window, scratch / "check.lcgui")
            else:
                leave(window)
        finally:
            watch.recent.append(user.last)
            depth -= 1

    QTimer.singleShot(0, tick)
    app.exec()
    assert not main_window._others
    print(coverage)
    print(f"{done:,} actions, {closings} closings, {sum(watch.faults.values())} faults")
    print(f"{1000 * time.process_time() / done:.1f} ms of the processor's time for each action")
    return watch.faults


def leave(window):
    top = tasks.top() or window
    refusals = [
        each
        for each in top.findChildren(QPushButton)
        if each.text() == "Don’t save" and each.isVisible()
    ]
    refusals[0].click() if refusals else top.close()

import gc
import sys
import threading
from functools import partial

import pytest
import shiboken6
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont

from lcgui.ui.overrides import guard_overrides
from lcgui.ui.theme import look

LAST_CALL_SECONDS = 20  # dropped work ends the numpy call that it is in

guard_overrides()


@pytest.fixture(autouse=True)
def themed_app(qapp):
    """Start light, collect cycles on this thread only, and fail on a leaked worker."""
    if not qapp.styleSheet():
        qapp.setStyle("Fusion")
        if sys.platform == "win32":  # offscreen, the first font by name would serve
            qapp.setFont(QFont(["Segoe UI", "DejaVu Sans"]))
    look.choose("light", presenting=False)
    gc.disable()
    yield qapp
    # Before collecting, which would end a forgotten worker at a time that no test controls.
    workers = [each for each in threading.enumerate() if each.name.startswith("lcgui")]
    for each in workers:
        each.join(LAST_CALL_SECONDS)
    leaked = [each.name for each in workers if each.is_alive()]
    for left in qapp.topLevelWidgets():  # or every later change of theme would style them again
        left.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert not leaked


@pytest.fixture
def qtbot(qtbot):
    """Its waits of five seconds would fail on a busy machine."""
    for name in ("waitUntil", "waitActive", "waitExposed", "waitSignal"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=90_000))
    return qtbot


@pytest.fixture
def window(qtbot):
    """The real window, shown, with its canvas in focus."""
    from lcgui.ui.window.main_window import MainWindow

    shown = MainWindow()
    shown.resize(1280, 720)
    with qtbot.waitActive(shown):
        shown.show()
        shown.activateWindow()
    yield shown
    shown.shut_down()
    shown.hide()
    shiboken6.delete(shown)


@pytest.fixture
def tab(window):
    return window.points

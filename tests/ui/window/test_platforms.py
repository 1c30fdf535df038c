"""What Windows and macOS need, as far as any system can show it."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

ROOT = Path(__file__).parents[3]
FINDER = """
import sys
from PySide6.QtCore import Qt
from PySide6.QtGui import QFileOpenEvent
from lcgui.cli.process import start_desktop
from lcgui.ui.app import MainWindow, run
app = start_desktop()
def begin(window, path):
    for name in (sys.argv[1], bytes.fromhex(sys.argv[2]).decode()):
        app.sendEvent(app, QFileOpenEvent(name))
    print(window.windowTitle(), app.activeModalWidget(), app.styleHints().tabFocusBehavior())
    window.shut_down()
    app.exit()
MainWindow.begin = begin
run(app, None)
"""


def test_finder_opens_a_file_but_not_the_script_that_python_runs():
    clicked = str(ROOT / "tests" / "fixtures" / "experiment-v1.lcgui")
    command = [sys.executable, "-X", "utf8", "-c", FINDER, "main.py", clicked.encode().hex()]
    printed = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    assert "experiment-v1" in printed and " None " in printed and "AllControls" in printed


@pytest.mark.parametrize("key", [Qt.Key_Tab, Qt.Key_Backtab])
def test_the_tab_key_reaches_the_tool_bar_and_comes_back(window, key):
    tab, visited = window.points, []
    assert tab.canvas.hasFocus()
    for _ in range(100):
        QTest.keyClick(QApplication.focusWidget(), key)
        visited.append(QApplication.focusWidget())
    bar = tab.toolbar
    # A group is one stop, and the arrow keys move within it.
    for group in (bar.chips, [bar.tool], [bar.examples], [bar.fit], [tab.canvas]):
        assert set(group) & set(visited)


def test_the_menus_have_no_keys_while_another_window_is_in_use(window, qtbot):
    """On macOS they would act from every window, so ⌘Z in the manual would undo a point."""
    undo, leave = (window.menus.actions[each] for each in ("edit.undo", "file.quit"))
    keys = undo.shortcuts()
    window.workspace.commands.run("help.manual")
    manual = window.findChild(QDialog)
    for active, expected in ((manual, []), (window, keys)):
        active.activateWindow()
        qtbot.waitUntil(active.isActiveWindow)
        assert keys and undo.shortcuts() == expected and leave.shortcuts()

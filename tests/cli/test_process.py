"""Only the entry point changes the process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.needs_qt

SLOW_TO_LOAD = {"msgspec", "charset_normalizer", "scipy", "threadpoolctl", "lark", "tomlkit"}
SETTINGS = """
import gc, importlib, os, pkgutil, signal, sys, warnings
import numpy, PySide6.QtWidgets, pyqtgraph, threadpoolctl
from PIL import Image
def settings():
    return {
        "collector": (gc.isenabled(), gc.get_freeze_count()),
        "faults": sys.excepthook,
        "signal": signal.getsignal(signal.SIGINT),
        "streams": sys.stdout.errors,
        "warnings": [each for each in warnings.filters if "PIL" in str(each)],
        "pixels": Image.MAX_IMAGE_PIXELS,
        "blas": ([each["num_threads"] for each in threadpoolctl.threadpool_info()][:1],
                 os.environ.get("OPENBLAS_NUM_THREADS")),
        "qobject": "__init_subclass__" in vars(PySide6.QtCore.QObject),
    }
before = settings()
def report():
    print(*(name for name, value in settings().items() if value != before[name]))
"""


def printed(code):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    command, root = [sys.executable, "-c", code], Path(__file__).parents[2]
    output = subprocess.check_output(command, cwd=root, env=environment)
    return set(output.decode().split())


def test_importing_changes_nothing():
    code = """
import lcgui
for module in pkgutil.walk_packages(lcgui.__path__, "lcgui."):
    importlib.import_module(module.name)
report()
"""
    assert printed(SETTINGS + code) == set()


@pytest.mark.parametrize("is_guest", [False, True])
def test_starting_leaves_another_programs_collector_alone(is_guest):
    code = f"""
from lcgui.cli import main
from lcgui.ui.app import MainWindow, QApplication
theirs = {is_guest} and QApplication([])
MainWindow.begin = lambda *_: QApplication.exit()
assert main([]) == 0
report()
"""
    own = set() if is_guest else {"collector", "faults", "signal"}
    assert printed(SETTINGS + code) - {"qobject"} == {"streams", "warnings", "pixels", "blas"} | own


def test_the_start_imports_no_file_library():
    code = "import sys, lcgui.cli, lcgui.ui.app as ui; app = ui.start_application()"
    modules = printed(f"{code}; window = ui.MainWindow(); print(*sys.modules); window.shut_down()")
    assert not modules & SLOW_TO_LOAD


def test_a_plain_fit_imports_only_what_it_needs(tmp_path):
    (table := tmp_path / "xor.csv").write_text("0,0,1\n1,1,1\n0,1,-1\n1,0,-1\n")
    code = f"import sys, lcgui.cli; assert not lcgui.cli.main(['fit', {str(table)!r}])"
    modules = printed(f"{code}; print(*sys.modules)")
    unneeded = {*SLOW_TO_LOAD, "PIL", "PySide6", "lcgui.state.images"} - {"charset_normalizer"}
    assert not modules & unneeded


def test_the_charts_use_our_qt_whatever_the_environment_asks_for(monkeypatch):
    monkeypatch.setenv("PYQTGRAPH_QT_LIB", "PyQt5")
    code = "from lcgui.cli.process import prepare_process; prepare_process(); import lcgui.ui"
    assert printed(f"{code}; import pyqtgraph; print(pyqtgraph.Qt.QT_LIB)") == {"PySide6"}

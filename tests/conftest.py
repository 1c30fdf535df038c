import gc
import importlib
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from lcgui.base.errors import InputError
from lcgui.cli.desktop import require_qt
from lcgui.cli.process import prepare_process

prepare_process()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # there the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))

settings.register_profile(
    "seeded",
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],  # shrinking a solver’s input takes minutes
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def missing_for_qt():
    try:
        with require_qt():
            importlib.import_module("PySide6.QtWidgets")
    except (ImportError, InputError) as error:
        if os.environ.get("CI"):
            raise
        return str(error)
    return ""


# A bare Linux server cannot load Qt at all, and pytest-qt would stop the whole run there.
QT_PROBLEM = missing_for_qt()
pytest_plugins = [] if QT_PROBLEM else ["pytestqt.plugin"]
collect_ignore = ["ui", "steadiness"] if QT_PROBLEM else []


def pytest_collection_finish():
    gc.freeze()  # the window's tests each collect cycles, which is slow among all imported objects


def pytest_runtest_setup(item):
    if QT_PROBLEM and item.get_closest_marker("needs_qt"):
        pytest.skip("Qt cannot be loaded")


def pytest_terminal_summary(terminalreporter):
    if QT_PROBLEM:
        terminalreporter.write_line(f"The window's tests did not run: {QT_PROBLEM}", yellow=True)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees or touches the user's cache, preferences or unsaved work."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LCGUI_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def patient_frames(monkeypatch):
    """A small fit ends within the edit that asked for it, on a busy machine too."""
    monkeypatch.setattr("lcgui.workspace.points.session.FRAME_SECONDS", 1)


@pytest.fixture
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data sets are not beside the checkout")
    return folder

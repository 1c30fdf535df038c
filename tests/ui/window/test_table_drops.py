"""Tables of every form, dropped on the window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog

from lcgui.ui.tables import predictions
from lcgui.ui.tables.dialog import TableImportDialog
from tests.formats.tables.test_formats import BINARY, TEXTS, X, Y, written
from tests.formats.tables.test_printed import PRINTED, rows
from tests.formats.tables.test_texts import SAID, text_folder
from tests.formats.tables.test_words import SHIP, made

FILES = {
    "t.npz": BINARY["npz"],
    "t.npy": BINARY["npy"],
    "t.zip": BINARY["zip"],
    "t.csv.gz": BINARY["gzip"],
    "t.xlsx": BINARY["xlsx"],
    "t.mat": BINARY["mat"],
    "t.arff": lambda: TEXTS["ARFF"],
    "t.json": lambda: TEXTS["records"],
    "t.tsv": lambda: PRINTED["across"],
}


def drop(target, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    target.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))


def settled_dialog(window, qtbot):
    def shown():
        return [each for each in window.findChildren(TableImportDialog) if each.isVisible()]

    qtbot.wait(1)
    qtbot.waitUntil(lambda: bool(shown()) and shown()[0].progress.isHidden(), timeout=60_000)
    (dialog,) = shown()
    return dialog


def check_import(window, qtbot):
    settled_dialog(window, qtbot).import_button.click()
    points = window.points.session.state.points
    assert np.array_equal(points.inputs, X) and np.array_equal(points.labels, Y)


def test_each_format(window, qtbot, tmp_path):
    for name, content in FILES.items():
        window.workspace.commands.run("points.clear")
        drop(window, written(tmp_path, content(), name))
        check_import(window, qtbot)


@pytest.mark.parametrize("labels_first", [False, True])
@pytest.mark.parametrize("way", ["together", "on the dialog", "on the window", "after Cancel"])
def test_features_and_labels_in_two_files(window, qtbot, tmp_path, way, labels_first):
    first = written(tmp_path, rows("{a},{b}"), "X.csv")
    second = written(tmp_path, rows("{y}", names=("no", "yes")), "y.csv")
    first, second = (second, first) if labels_first else (first, second)
    if way == "together":
        drop(window, first, second)
    else:
        drop(window, first)
        dialog = settled_dialog(window, qtbot)
        assert dialog.other_file.isVisible() and not dialog.import_button.isEnabled()
        if way == "after Cancel":
            dialog.reject()
        drop(dialog if way == "on the dialog" else window, second)
    check_import(window, qtbot)


@pytest.mark.parametrize("together", [False, True])
def test_a_dropped_table_without_classes_is_classified(
    window, qtbot, tmp_path, monkeypatch, together
):
    people = SHIP | {"Sex": lambda n: ("male", "female")[n % 2]}
    train = written(tmp_path, made(people | {"Survived": lambda n: n % 2}), "train.csv")
    others = {name: each for name, each in people.items() if name != "Survived"}
    test = written(tmp_path, made(others, rows=9), "test.csv")
    drop(window, *[test] * together, train)
    settled_dialog(window, qtbot).import_button.click()
    if not together:
        drop(window, test)
    qtbot.waitUntil(lambda: bool(window.findChild(predictions.PredictionsDialog)), timeout=60_000)
    dialog, before = window.findChild(predictions.PredictionsDialog), test.read_bytes()
    for target in (test, tmp_path / "out.csv"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, path=target: (str(path), ""))
        qtbot.waitUntil(dialog.save_button.isEnabled, timeout=60_000)
        dialog.save_button.click()
    qtbot.waitUntil(target.exists, timeout=60_000)
    saved = list(csv.DictReader(target.read_text(encoding="utf-8").splitlines()))
    assert [*saved[0]] == [*others, "predicted", "score"] and test.read_bytes() == before
    assert [row["predicted"] for row in saved] == [*"010101010"]


def test_a_table_with_the_same_columns_and_classes_can_be_the_test_table(window, qtbot, tmp_path):
    for name in ("import_button", "as_test"):
        drop(window, written(tmp_path, rows("{a},{b},{y}", "a,b,label\n"), "t.csv"))
        dialog = settled_dialog(window, qtbot)
        assert dialog.as_test.isVisible() == (name == "as_test")
        getattr(dialog, name).click()
    qtbot.waitUntil(lambda: window.points.session.state.points.test.sum() == 4)


def test_a_folder_of_texts_opens_as_points(window, qtbot, tmp_path):
    drop(window, text_folder(tmp_path / "films"))
    settled_dialog(window, qtbot).import_button.click()
    points = window.points.session.state.points
    assert points.has_text and len(points) == len(SAID)

"""The points and their numbers as a CSV table."""

import csv
import io
import math
from pathlib import Path
from typing import Any

import numpy as np

from lcgui.base.arrays import Ints
from lcgui.base.steps import Steps
from lcgui.formats.files import replacing, spreadsheet_text
from lcgui.learn.metrics import SUPPORT_NAMES
from lcgui.state.points.measures import measure, predicted_labels
from lcgui.state.points.point_set import ROLES, PointSet
from lcgui.state.points.scene import Scene

CHUNK = 2000
EXPORTED = ("score", "agreement", "distance", "loss", "alpha")


def write_csv(scene: Scene, path: Path) -> Steps[None]:
    points = scene.state.points
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig", "backslashreplace", "")  # Excel needs the BOM
        writer = csv.writer(text)
        for first in range(0, max(1, len(points)), CHUNK):
            rows = np.arange(first, min(first + CHUNK, len(points)))
            titles, columns = zip(*_own_columns(points, rows), *_results(scene, rows), strict=True)
            if not first:
                writer.writerow(map(spreadsheet_text, titles))
            writer.writerows(zip(*(map(_cell, each) for each in columns), strict=True))
            yield first / max(1, len(points))
        text.detach()


def _own_columns(points: PointSet, rows: Ints) -> list[tuple[str, list[Any]]]:
    """A sparse table has one, which lists column:value as LIBSVM does."""
    if not points.is_sparse:
        return [(name, points.column(index, rows)) for index, name in enumerate(points.axes)]
    stored = map(points.sparse_cells, rows.tolist())
    return [("values", [" ".join(f"{k + 1}:{value!r}" for k, value in row) for row in stored])]


def _results(scene: Scene, rows: Ints) -> list[tuple[str, list[Any]]]:
    state, names = scene.state, [*scene.state.points.classes, "?"]
    columns: list[tuple[str, list[Any]]] = [
        ("class", [names[label] for label in state.points.labels[rows]]),
        ("role", [ROLES[role] for role in state.roles(rows)]),
    ]
    if state.points.unlabelled.any():
        columns.append(("predicted", [names[label] for label in predicted_labels(scene, rows)]))
    for name in EXPORTED:
        title = state.loss.name if name == "loss" else name
        columns.append((title, measure(name, scene, rows).tolist()))
    columns.append(("support vector", [SUPPORT_NAMES[kind] for kind in scene.support[rows]]))
    if state.loss.has_probabilities:
        columns.append(("probability", measure("probability", scene, rows).tolist()))
    return columns


def _cell(value: float | str) -> float | str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return value if math.isfinite(value) else ""

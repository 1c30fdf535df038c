"""The Images tab's commands that ask a question first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from lcgui.base.numbers import show_count
from lcgui.formats.images import model_file
from lcgui.formats.images.builtin.download import CIFAR_10
from lcgui.formats.images.predictions import export_predictions
from lcgui.ui import dialogs
from lcgui.ui.animation import ask_gif_path, write_gif
from lcgui.ui.figures import figure_image
from lcgui.ui.images.drawing.cards import weights_figure
from lcgui.ui.theme import look
from lcgui.workspace.commands import Command
from lcgui.workspace.images.session import ImagesSession
from lcgui.workspace.jobs import as_work

MEGABYTES = f"{CIFAR_10.size / 1e6:.0f} MB"
MOST_FRAMES = 25
WIDEST_FRAME = 1100


def add_dialog_commands(parent: QWidget, session: ImagesSession) -> None:
    def add(
        name: str, caption: str, effect: Callable[[QWidget, ImagesSession], None], needs: str = ""
    ) -> None:
        run = partial(effect, parent, session)

        def when() -> object:
            return not needs or getattr(session.scene, needs)

        session.commands.add(Command(f"images.{name}", caption, run, when=when))

    add("open_folder", "Open a folder…", _open_folder)
    add("open_file", "Open a model or an image archive…", _open_file)
    add("get_cifar", "Get CIFAR-10…", _get_cifar)
    add("classify", "Classify an image…", _classify, "classifier")
    add("save_model", "Save model…", _save_model, "classifier")
    add("export_predictions", "Export a folder's predictions…", _predictions, "classifier")
    add("export_animation", "Export image training as GIF…", _animation, "run")


def _open(session: ImagesSession, path: Path | None) -> None:
    if path is not None:
        session.open_path(path)


def _open_folder(parent: QWidget, session: ImagesSession) -> None:
    _open(session, dialogs.ask_folder(parent, "Open a folder of class folders"))


def _open_file(parent: QWidget, session: ImagesSession) -> None:
    patterns = "*.npz *.npy *.zip *.tar *.gz *.tgz *.xz *.bz2 *.csv *.bin *ubyte *_batch*"
    kinds = f"Models and sets of images ({patterns});;All files (*)"
    _open(session, dialogs.ask_open_path(parent, "Open a model or an image archive", kinds))


def _classify(parent: QWidget, session: ImagesSession) -> None:
    _open(session, dialogs.ask_open_path(parent, "Classify an image"))


def _get_cifar(parent: QWidget, session: ImagesSession) -> None:
    question = (
        f"Download CIFAR-10, 60,000 small photographs ({MEGABYTES}), from {CIFAR_10.url}?\n\n"
        "It is kept in your cache folder. If it is there already, nothing is downloaded."
    )
    if dialogs.ask(parent, question, "Get CIFAR-10") == "Get CIFAR-10":
        session.get_cifar()


def _save_model(parent: QWidget, session: ImagesSession) -> None:
    path = dialogs.ask_save_path(parent, "Save model", "model", {model_file.SUFFIX: "lcgui model"})
    if path and (classifier := session.scene.classifier):
        session.save(as_work(lambda: model_file.save_model(classifier, path)), path)


def _predictions(parent: QWidget, session: ImagesSession) -> None:
    folder = dialogs.ask_folder(parent, "Classify every image in a folder")
    path = folder and dialogs.ask_save_path(parent, "Save", "predictions", {".csv": "CSV table"})
    if folder and path and (classifier := session.scene.classifier):

        def done(counts: tuple[int, int]) -> None:
            classified, skipped = counts
            rest = f" It also lists {show_count(skipped, 'skipped file')}." if skipped else ""
            session.say(f"Saved {show_count(classified, 'prediction')} as {path.name}.{rest}")

        session.export("Classifying", export_predictions(classifier, folder, path), done)


def _animation(parent: QWidget, session: ImagesSession) -> None:
    path, scene = ask_gif_path(parent), session.scene
    if path is None or scene.run is None:
        return
    kept, frames = scene.run.checkpoints, []
    count = min(len(kept), MOST_FRAMES if len(scene.classes) <= 100 else 3)
    with look.on_paper():
        for position in np.linspace(0, len(kept) - 1, count).round().astype(int):
            figure = weights_figure(replace(scene, chosen_pass=kept[position].number))
            assert figure is not None
            frames.append(figure_image(figure, min(1, WIDEST_FRAME / figure.figure_size().width())))
    session.save(write_gif(frames, path), path)

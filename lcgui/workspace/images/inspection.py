"""What the user picks and tries in the Images tab. None of it changes the training."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lcgui.base.arrays import Ints, Pixels
from lcgui.base.errors import InputError
from lcgui.formats.images.decoding.single import read_image
from lcgui.learn.images.retouching import Place, blank_like, pushed, stroke
from lcgui.learn.images.score_sheet import LARGEST_SCORE, ScoreSheet
from lcgui.learn.images.worksheet import Worksheet
from lcgui.state.images.as_points import images_as_points
from lcgui.state.images.scene import ImageScene
from lcgui.state.images.settings import ImageSetup
from lcgui.state.images.state import NO_IMAGES, ImagesState, Picture, Push
from lcgui.state.points.guess import HIDDEN
from lcgui.workspace.commands import Commands
from lcgui.workspace.jobs import Scheduler, as_work
from lcgui.workspace.session import Session
from lcgui.workspace.signals import Signal

HALVES = ("Picture", "Scores", "Pixels", "Paint")  # what the Decision pane shows
ONLY_THE_RESULT = "This needs all the images, and the lesson stores only a few with their result."
# What no longer applies once another picture is shown.
NO_PICTURE: dict[str, Any] = dict.fromkeys(("chosen_picture", "chosen_contrast"))


class Inspection(Session[ImagesState]):
    def __init__(self, scheduler: Scheduler, commands: Commands) -> None:
        super().__init__(scheduler, commands, ImagesState())
        self.full_scene = ImageScene()
        self._without_result = self.full_scene, self.full_scene.without_result(HIDDEN)
        self.half = "Scores"
        self.projected = Signal()  # a PointSet, and the hyperplane as a line
        self._reader = self.new_job(threaded=True)  # so that a dropped picture stops no training

    @property
    def setup(self) -> ImageSetup:
        return self.state.setup

    @property
    def scene(self) -> ImageScene:
        if not self.disclosure.concealed:
            return self.full_scene
        if self._without_result[0] is not self.full_scene:
            self._without_result = self.full_scene, self.full_scene.without_result(HIDDEN)
        return self._without_result[1]

    def inputs(self) -> Iterable[str]:
        split = self.full_scene.split
        return split.images.files_read() if split else ()

    def edit_own(self, name: str, gesture: bool = False, **changes: Any) -> None:
        """Change these fields of the OwnInputs."""
        self.edit(name, replace(self.state, own=replace(self.state.own, **changes)), gesture)

    def choose(self, **changes: Any) -> None:
        """Change these fields of the scene."""
        self.message = None
        self._show(replace(self.full_scene, **changes))

    def send_to_points(self, first: int, second: int) -> None:
        scene = self.full_scene
        if scene.setup.source == "lesson":
            raise InputError(ONLY_THE_RESULT)
        if scene.classifier is not None and scene.examples is not None:
            work = images_as_points(scene.classifier, scene.examples, first, second)
            self.export("Projecting the images", work, lambda both: self.projected.emit(*both))

    def show_half(self, half: str) -> None:
        self._without_result = self.full_scene, self.full_scene.without_result(HIDDEN)
        self.half = half
        self.changed.emit()

    def edit_worksheet(self, worksheet: Worksheet) -> None:
        self.edit_own("Change a number in By hand", worksheet=worksheet)

    def choose_part(self, part: str) -> None:
        if part != self.full_scene.part:
            self.choose(chosen_part=part, **NO_PICTURE)

    def choose_class(self, label: int | None) -> None:
        self.choose(chosen_class=label)

    def choose_cell(self, true: int, predicted: int) -> None:
        self.choose(chosen_cell=(true, predicted))

    def choose_image(self, index: int, among: Ints | None = None) -> None:
        """`index` is a position in the shown part, and `among` the list to step through."""
        listed = self.full_scene.class_images if among is None else among
        with self.changed.batch():
            self.edit_own("Show another image", picture=None, scores=None)
            picked = self.full_scene.picture_at(index, listed)
            self.choose(chosen_picture=picked, chosen_contrast=None)

    def choose_contrast(self, towards: int, against: int | None) -> None:
        self.choose(chosen_contrast=(towards, None if against == towards else against))

    def classify(self, path: Path) -> None:
        """Inspect a picture from outside the set."""
        classifier = self.full_scene.classifier
        if classifier is None:
            self.refuse(InputError(f"To classify {path.name}, first open images or a model."))
            return
        fitting = (*classifier.shape, classifier.crop)

        def read(pixels: Any) -> None:
            now = self.full_scene.classifier
            if now is not None and (*now.shape, now.crop) == fitting:
                picture = Picture(path.name, pixels, str(path))
                self.edit_own("Classify an image", picture=picture, scores=None)
                self.choose(chosen_contrast=None)
                self.open_pane("Decision")
            else:
                self.classify(path)

        work = as_work(partial(read_image, path, *fitting))
        self._reader.start(work, read, self.refuse)

    def start_blank(self) -> None:
        if (classifier := self.full_scene.classifier) is not None:
            blank = Picture("A blank image", blank_like(classifier.preprocessing.mean))
            self.edit_own("Start a blank image", picture=blank, scores=None)

    def paint(self, start: Place, end: Place, colour: Sequence[int], radius: float) -> None:
        """Strokes make one undo step until `end_gesture`."""
        if (picture := self.full_scene.picture) is not None:
            pixels = stroke(picture.pixels, start, end, colour, radius)
            self._retouch("Paint", picture, pixels, None, gesture=True)

    def push(self, target: int, amount: float, gesture: bool = False) -> None:
        """Move the picture towards a class by up to `amount` levels, in place of the last push."""
        picture, classifier = self.scene.picture, self.scene.classifier
        if picture is not None and classifier is not None:
            pixels = pushed(classifier, picture.unpushed, target, amount)
            push = Push(picture.unpushed, target, amount)
            self._retouch("Push the image", picture, pixels, push, gesture)

    def restore_picture(self) -> None:
        picture, picked = self.full_scene.picture, self.full_scene.picked_picture
        if picture is not None and (first := picture.original) is not None:
            is_picked = picked is not None and np.array_equal(picked.pixels, first.pixels)
            self.edit_own("Restore the image", picture=None if is_picked else first, scores=None)

    def edit_scores(
        self,
        scores: Sequence[float] | None = None,
        true_class: int | None = None,
        delta: float | None = None,
        gesture: bool = False,
    ) -> None:
        """Try scores, a true class or a Δ by hand. What is not given stays as it is shown."""
        sheet = self.scene.scores or ScoreSheet((), (), None, self.setup.delta)
        given = sheet.shown_scores if scores is None else scores
        values = tuple(min(max(float(each), -LARGEST_SCORE), LARGEST_SCORE) for each in given)
        if len(values) != len(sheet.names):
            names = tuple(f"class {number + 1}" for number in range(len(values)))
            sheet = replace(sheet, names=names, true_class=0)
        if values:
            true = sheet.true_class if true_class is None else true_class
            margin = sheet.delta if delta is None else delta
            typed = ScoreSheet(sheet.names, values, true, margin, edited=True)
            self.edit_own("Change the scores", gesture, scores=typed)

    def _retouch(
        self, name: str, picture: Picture, pixels: Pixels, push: Push | None, gesture: bool
    ) -> None:
        first = picture.original or replace(picture, index=None, among=NO_IMAGES)
        changed = Picture(
            f"{first.name}, changed", pixels, label=first.label, original=first, push=push
        )
        self.edit_own(name, gesture, picture=changed, scores=None)

    def _show(self, scene: ImageScene) -> None:
        own = self.state.own
        self.full_scene = scene if scene.own is own else replace(scene, own=own)
        self.changed.emit()

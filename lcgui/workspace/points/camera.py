"""Which picture of the points is shown, and which part of it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lcgui.learn.geometry.lines import EMPTY_VIEW, Box
from lcgui.state.points.projections import model_for, project
from lcgui.state.points.projections.planes import strongest_columns
from lcgui.state.points.projections.projection import Projection
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState
from lcgui.state.points.viewpoint import Picture, Viewpoint
from lcgui.workspace.signals import Signal

LOOSE = 0.7  # the share of the view that the points need


class Camera:
    def __init__(self, subject: Callable[[], tuple[PointsState, Scene]]) -> None:
        self.viewpoint = Viewpoint()
        self.view: Box = EMPTY_VIEW  # always visible, whatever the canvas's shape
        self.equal_axes = True  # settled when the view is fitted, so that no drag can change it
        self.moved, self.fitted = Signal(), Signal()
        self._subject = subject
        self._coordinates: object = None  # what the view's numbers mean
        self._is_fitted = False

    @property
    def projection(self) -> Projection:
        return project(*self._subject(), self.viewpoint)

    def show(self, view: Box) -> None:
        self.view, self._is_fitted = view, False
        self.moved.emit()

    def fit(self) -> None:
        projection, chosen = self.projection, self.viewpoint.equal_axes
        self.equal_axes = projection.suits_equal_axes() if chosen is None else chosen
        self.equal_axes &= not projection.is_number_line
        self.view, self._is_fitted = projection.box(self.equal_axes), True
        self._coordinates = self._present_coordinates()
        self.fitted.emit()
        self.moved.emit()

    def look_from(self, viewpoint: Viewpoint, view: Box | None = None) -> None:
        self.viewpoint = viewpoint
        self.fit()
        if view is not None and not self._follows_model():
            self.show(view)

    def choose(self, **changes: Any) -> None:
        self.look_from(replace(self.viewpoint, **changes))

    def choose_picture(self, picture: Picture) -> None:
        """A slice first opens on the columns that the model leans on most."""
        axes, (state, scene) = self.viewpoint.axes, self._subject()
        if picture == "columns" and axes is None:
            axes = strongest_columns(state, model_for(state, scene))
        self.choose(picture=picture, axes=axes, equal_axes=None)

    def turn(self, azimuth: float, elevation: float) -> None:
        elevation = min(max(elevation, -90), 90)
        self.viewpoint = replace(self.viewpoint, azimuth=azimuth % 360, elevation=elevation)
        self.moved.emit()

    def type_sentence(self, sentence: str) -> None:
        self.viewpoint = replace(self.viewpoint, sentence=sentence)
        self.moved.emit()

    def follow(self) -> None:
        """After any change. The view stays, unless it would no longer show the points."""
        if self._coordinates != self._present_coordinates():
            self.fit()
        elif self._is_fitted and self._follows_model():
            view, needed = self.view, self.projection.box(self.equal_axes)
            for low, high in ((0, 2), (1, 3)):
                slack = 0.06 * (needed[high] - needed[low])  # less than the room around the points
                is_cut = needed[low] < view[low] - slack or needed[high] > view[high] + slack
                if is_cut or view[high] - view[low] > 30 * slack:
                    return self.fit()
        return None

    def bring_into_view(self, row: int) -> None:
        """For a typed point. Unless the user chose the view, it also closes in on the points."""
        projection = self.projection
        axes = slice(1 if projection.is_number_line else 2)
        place, low, high = projection.places[row, axes], self.view[:2][axes], self.view[2:][axes]
        left, bottom, right, top = projection.box(self.equal_axes)
        sizes = np.array([right - left, top - bottom])[axes]
        is_loose = len(projection.places) > 2 and (sizes < LOOSE * np.subtract(high, low)).all()
        is_chosen = not self._is_fitted and self.view != EMPTY_VIEW
        if (place < low).any() or (place > high).any() or (is_loose and not is_chosen):
            self.fit()

    def keeping_points_in_view(self, change: Callable[[], None]) -> None:
        """Undoing an import brings back points of another scale, far from the view."""
        before = self.projection.box(self.equal_axes)
        change()
        after = self.projection.box(self.equal_axes)
        for old, new in ((before[::2], after[::2]), (before[1::2], after[1::2])):
            size = min(old[1] - old[0], new[1] - new[0])
            if len(self.projection.places) > 2 and math.dist(old, new) > 1.4 * size:
                return self.fit()
        return None

    def _follows_model(self) -> bool:
        return self.viewpoint.picture_for(self._subject()[0]) == "edge on"

    def _present_coordinates(self) -> object:
        state = self._subject()[0]
        picture = self.viewpoint.picture_for(state)
        if picture == "columns":
            return state.points.dimensions, self.viewpoint.axes_for(state)
        features = state.points.dimensions, state.settings.features, state.settings.standardise
        return picture, features, self._follows_model() and self.projection.shows_lengths

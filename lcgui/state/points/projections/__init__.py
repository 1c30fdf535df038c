"""From points with any number of features to the two coordinates of a picture."""

import math
from dataclasses import replace
from functools import lru_cache

from lcgui.learn.model import Model
from lcgui.state.points.projections.planes import Columns, Features
from lcgui.state.points.projections.projection import Projection
from lcgui.state.points.projections.space import Space
from lcgui.state.points.projections.true_distances import ThreeClasses, TrueDistances
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState
from lcgui.state.points.viewpoint import Viewpoint


def project(state: PointsState, scene: Scene, viewpoint: Viewpoint) -> Projection:
    """`scene` may be of an earlier state."""
    follows_model = viewpoint.picture_for(state) == "edge on"
    if viewpoint.sentence:  # which moves no other point
        viewpoint = replace(viewpoint, sentence="")
    return _project(state, model_for(state, scene) if follows_model else None, viewpoint)


def model_for(state: PointsState, scene: Scene) -> Model | None:
    """The scene's, unless it is from before a change of features or classes."""
    return scene.model if is_alike(state, scene.state) else None


def is_alike(state: PointsState, other: PointsState) -> bool:
    """Whether a model of the one can be drawn among the points of the other."""
    return state.has_features_of(other) and state.model_classes == other.model_classes


@lru_cache(maxsize=2)  # the main picture, and the one beside it
def _project(state: PointsState, model: Model | None, viewpoint: Viewpoint) -> Projection:
    picture = viewpoint.picture_for(state)
    if picture == "columns":
        return Columns(state, viewpoint.axes_for(state))
    if picture == "edge on":
        if model and len(state.model_classes) == 3 and 0 < model.gaps.max() < math.inf:
            return ThreeClasses(state, model)
        return TrueDistances(state, model, viewpoint.pair_for(state))
    return Space(state, viewpoint) if state.dimensions == 3 else Features(state)

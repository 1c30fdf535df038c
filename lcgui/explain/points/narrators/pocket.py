"""Sentences on the pocket."""

from lcgui.base.numbers import show_count
from lcgui.explain.points.narrators.narrator import Diagnosis
from lcgui.explain.points.narrators.perceptron import PerceptronNarrator
from lcgui.learn.metrics import Metrics
from lcgui.state.points.scene import Scene
from lcgui.state.points.state import PointsState


class PocketNarrator(PerceptronNarrator):
    subject = "the pocket"

    def diagnose(self, scene: Scene, metrics: Metrics) -> Diagnosis:
        run = scene.fit.run
        assert run is not None
        errors, update = metrics.errors, run.end.state.kept_update
        which = f"the weights after update {update:,}" if update else "the starting weights"
        text = f"The pocket keeps {which}, with {show_count(errors, 'error')}"
        if errors == 0:
            return Diagnosis("converged", f"{text}.")
        last = show_count(scene.fit.training(run.weights(run.end)).errors, "error")
        text += f". The perceptron ends with {last}, after {show_count(run.end.updates, 'update')}."
        if scene.fit.separable:
            found = super().diagnose(scene, metrics)
            return Diagnosis(found.kind, f"{text} {found.text}", found.fix, found.fixed)
        return Diagnosis("kept", text)

    def refusal_fix(self, state: PointsState) -> tuple[str, PointsState | None]:
        return "Use the averaged perceptron", state.with_learner("averaged")

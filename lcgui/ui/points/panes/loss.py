"""The loss against agreement, with every point on it, linked to the same point in the picture."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from lcgui.learn.losses import LOSSES
from lcgui.state.points.point_set import MAX_CLASSES
from lcgui.ui.figures import Figure
from lcgui.ui.points.picture.symbols import class_path
from lcgui.ui.points.view import PointsView
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import column
from lcgui.ui.widgets.plot import Plot
from lcgui.workspace.points.session import PointsSession

RESOLUTION = 1000  # points nearer than this share of the range would cover each other
REACH = 10  # pixels


class PointsPlot(Plot):
    def __init__(self, session: PointsSession) -> None:
        super().__init__("Loss", "agreement z", "loss")
        self.session = session
        self.places = np.empty((0, 2))  # of every point; NaN for one that is not shown

    def row_at(self, pixel: QPointF) -> list[int]:
        view = self.getViewBox()
        if view.rect().isEmpty():  # in a small window, the legend and the axes take all the room
            return []
        place = view.mapSceneToView(self.mapToScene(pixel.toPoint())).toTuple()
        gaps = np.hypot(*((self.places - place) / view.viewPixelSize()).T)
        near = np.flatnonzero(gaps <= look.theme.px(REACH))
        return [int(near[gaps[near].argmin()])] if len(near) else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.session.point_at(self.row_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.session.select(self.row_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.session.point_at()


class LossPane(PointsView):
    def __init__(self, session: PointsSession) -> None:
        super().__init__(session)
        self._shown: tuple[object, object] = (None, None)
        self.plot = PointsPlot(session)
        self.error = self.plot.curve("bad", "0–1 loss: an error or not", 1.2, Qt.PenStyle.DotLine)
        self.other = self.plot.curve("muted", "other", 1, Qt.PenStyle.DashDotLine)
        self.loss = self.plot.curve("ink", "loss", 2)
        self.margin = self.plot.marker("muted", Qt.PenStyle.DashLine)
        self.selected = self.plot.curve("wash", width=0, symbol="o", symbol_size=22)
        self.selected.setZValue(-1)
        self.classes = [
            self.plot.curve(k, width=0, symbol=class_path(k), symbol_size=10)
            for k in range(MAX_CLASSES)
        ]
        self.plot.list_in_a_row(self.loss, self.other, self.error)
        session.pointed.connect(self._light_up)
        self.caption(self.plot, formula="Each mark is a point. The upright dashed line is z = Δ.")
        self.setLayout(column(self.plot))

    def figures(self) -> list[Figure]:
        return [self.plot]

    def refresh(self) -> None:
        session = self.session
        state, metrics = session.state, session.scene.metrics if session.is_current else None
        if self._shown[0] is metrics is not None and self._shown[1] is session.selection:
            return
        self._shown = (metrics, session.selection)
        loss, delta = state.problem.loss, state.problem.loss.delta
        z = np.full(len(state.points), np.nan) if metrics is None else metrics.agreements
        losses = z if metrics is None else metrics.losses
        shown = (np.abs(z) < 1e100) & ~state.points.off
        self.plot.places = np.where(shown[:, None], np.column_stack([z, losses]), np.nan)
        unit = delta or 1
        low, high = float(z[shown].min(initial=-unit)), float(z[shown].max(initial=2 * unit))
        along = np.union1d(np.linspace(low, high, 200), [state.settings.delta])
        other = next(kind for kind in LOSSES.values() if kind is not type(loss))
        for curve, each in ((self.loss, loss), (self.other, other(state.settings.delta))):
            curve.setData(along, each.of_leads(along[:, None]))
            self.plot.rename(curve, f"{each.name} {each.formula}")
        self.plot.figure_name = loss.name.capitalize()
        self.margin.setVisible(loss.has_margin)
        self.error.setData([low, 0, 0, high], [1, 1, 0, 0])
        self.margin.setValue(delta)
        # With more classes a point sits above the curve when a second rival adds to its loss.
        self.plot.set_titles(
            "agreement z" if state.has_two_classes else "lead z over the best other class", "loss"
        )
        for label, curve in enumerate(self.classes):
            rows = (shown & (state.points.labels == label)).nonzero()[0]
            if len(rows) > RESOLUTION:
                cells = ((z[rows] - low) / (high - low) * RESOLUTION).astype(int)
                one_each = np.full(RESOLUTION + 1, -1)
                one_each[cells] = rows
                rows = one_each[one_each >= 0]
            if len(rows) or curve.xData is not None:
                curve.setData(z[rows], losses[rows])
        self._light_up()

    def _light_up(self) -> None:
        session, places = self.session, self.plot.places
        if self.isVisible():
            lit = places[[*session.highlight.rows, *session.selection[:RESOLUTION]][:RESOLUTION]]
            self.selected.setData(*lit[~np.isnan(lit[:, 0])].T)

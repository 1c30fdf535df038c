"""The texts that a widget or a figure really paints, read from a paint engine that records them."""

from itertools import combinations
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import (
    QAccessible,
    QFontMetricsF,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPolygonF,
)
from PySide6.QtWidgets import QWidget


class Painted(NamedTuple):
    text: str
    outline: QPolygonF  # of its ink
    is_clipped: bool


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []

    def drawTextItem(self, place, item):
        painter = self.painter()
        ink = QFontMetricsF(item.font()).tightBoundingRect(item.text()).translated(place)
        ink.setRight(min(ink.right(), place.x() + item.width()))
        ink.adjust(0.5, 0.5, -0.5, -0.5)
        is_clipped = painter.hasClipping() and not painter.clipBoundingRect().adjusted(
            -1, -1, 1, 1
        ).contains(ink)
        if item.text().strip():
            outline = painter.combinedTransform().map(QPolygonF(ink))
            self.texts.append(Painted(item.text(), outline, is_clipped))

    def type(self):
        return QPaintEngine.Type.User

    def _pass(self, *_):
        return True

    begin = end = _pass

    def _ignore(self, *_):
        pass

    updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawTiledPixmap = _ignore
    drawRects = drawLines = drawEllipse = drawPoints = _ignore


class _Device(QPaintDevice):
    def __init__(self, size):
        super().__init__()
        self.engine, self.size = _Engine(), size

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        kind = QPaintDevice.PaintDeviceMetric
        return {
            kind.PdmWidth: self.size.width(),
            kind.PdmHeight: self.size.height(),
            kind.PdmDepth: 32,
            kind.PdmDevicePixelRatio: 1,
            kind.PdmDevicePixelRatioScaled: int(QPaintDevice.devicePixelRatioFScale()),
        }.get(metric, 96)


def _size(shown):
    return shown.size() if isinstance(shown, QWidget) else shown.figure_size()


def painted_texts(shown):
    """Of a figure, or of a widget without its children."""
    device = _Device(_size(shown))
    if hasattr(shown, "viewport"):  # a plot
        with QPainter(device) as painter:
            shown.scene().render(painter, QRectF(shown.rect()), QRectF(shown.rect()))
    elif isinstance(shown, QWidget):
        shown.render(device, QPoint(), renderFlags=QWidget.RenderFlag(0))
    else:
        with QPainter(device) as painter:
            shown.paint_figure(painter)
    return device.engine.texts


def words(shown):
    return [each.text for each in painted_texts(shown)]


def text_faults(shown):
    """A line for each painted text that is cut short, lies outside, or overlaps another."""
    texts, page = painted_texts(shown), QRectF(QPoint(), _size(shown)).adjusted(-1, -1, 1, 1)
    faults = [f"{each.text!r} is cut short" for each in texts if each.text.endswith("…")]
    faults += [
        f"{each.text!r} is clipped"
        for each in texts
        if each.is_clipped or not page.contains(each.outline.boundingRect())
    ]
    return faults + [
        f"{first.text!r} overlaps {second.text!r}"
        for (k, first), (after, second) in combinations(enumerate(texts), 2)
        if first.outline.intersects(second.outline)
        and not (_is_kerned(first, second) or (after == k + 1 and _is_index(first)))
    ]


def _is_index(run):
    """Qt splits these off a line if they need another font, and itself places what follows."""
    return not run.text.strip("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹")


def _is_kerned(first, second):
    """Within a formula, a slanted letter leans over its neighbour."""
    here, there = (each.outline.boundingRect() for each in (first, second))
    is_letter = any(len(each.text.strip()) == 1 for each in (first, second))
    return is_letter and (here & there).width() < 0.25 * max(here.height(), there.height())


def listen(monkeypatch):
    """A list that fills with what a screen reader would be told."""
    heard = []
    monkeypatch.setattr(
        QAccessible, "updateAccessibility", lambda event: heard.append(event.message())
    )
    return heard

"""The legend, and the text cards that follow the pointer."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from lcgui.explain.notation import notated
from lcgui.ui.points.picture.labels import Text, shortened, text_size
from lcgui.ui.points.picture.surface import Key, Surface, draw_arrow
from lcgui.ui.points.picture.symbols import Symbol, draw_symbol
from lcgui.ui.theme import Theme, translucent
from lcgui.workspace.points.overlays import OVERLAYS

PITCH = 24  # of the rows
GAP = 12  # between two keys
RANKS = {key: rank for rank, key in enumerate(OVERLAYS)} | {"boundary": -1, "": len(OVERLAYS)}
Entries = list[tuple[Key, QRectF]]


def in_order(keys: list[Key]) -> list[Key]:
    """By overlay, so that a key keeps its place when it is switched off."""
    return sorted(keys, key=lambda key: RANKS[key.overlay])


def lay_out(theme: Theme, keys: list[Key], width: float, most_rows: int) -> Entries:
    """In rows from (0, 0). Keys that find no room are left out."""
    entries: Entries = []
    across, row = 0.0, 0
    for key in keys:
        needed = theme.px(_sample_width(key) + GAP) + text_size(theme, Text(key.text, theme.ink))[0]
        if across and across + needed - theme.px(GAP) > width:
            across, row = 0, row + 1
        if row == most_rows:
            break
        box = QRectF(across, row * theme.px(PITCH), min(needed, width + GAP), theme.px(PITCH))
        entries.append((key, box))
        across += needed
    return entries


def draw_keys(surface: Surface, entries: Entries) -> None:
    painter, theme = surface.painter, surface.theme
    for key, box in entries:
        indent = theme.px(_sample_width(key))
        middle = QPointF(box.left() + indent / 2, box.center().y())
        reach, sample = QPointF(theme.px(9), 0), key.sample
        if isinstance(sample, Symbol):
            radius = min(sample.radius, theme.px(4.5 if sample.shape == "cross" else 6.2))
            opacity = 0.3 if key.is_off else sample.opacity
            edge = min(sample.edge_width, radius / 2)
            small = replace(sample, radius=radius, edge_width=edge, opacity=opacity)
            draw_symbol(painter, small, middle)
        elif sample is not None:
            painter.setOpacity(0.3 if key.is_off else 1)
            if key.arrow:
                draw_arrow(painter, sample, QLineF(middle - reach, middle + reach))
            else:
                painter.setPen(sample)
                painter.drawLine(middle - reach, middle + reach)
            painter.setOpacity(1)
        text = Text(key.text, theme.muted if key.is_off else theme.ink)
        text = shortened(theme, text, box.width() - indent - GAP + 1)
        half = QPointF(text_size(theme, text)[0] / 2, 0)
        middle = QPointF(box.left() + indent, middle.y()) + half
        surface.write(text, middle)
        if key.is_off:
            painter.setPen(theme.pen(theme.muted))
            painter.drawLine(middle - half, middle + half)


def draw_legend(surface: Surface, keys: list[Key], spared: float) -> Entries:
    """A band across the top, but for `spared` pixels at its right. It hides no fitted point."""
    theme, frame, left = surface.theme, surface.frame, surface.theme.px(6)
    most_rows = max(1, int(frame.height / 3 / theme.px(PITCH)))  # the picture comes first
    width = frame.width - spared - left
    entries = lay_out(theme, in_order(keys), width, most_rows)
    if entries and entries[-1][1].top():
        # The picture names the margins, so their key gives way when one row is too short.
        needed = [key for key in keys if key.is_off or key.overlay != "margins"]
        entries = lay_out(theme, in_order(needed), width, most_rows)
    for _, box in entries:
        box.translate(left, 2)
    height = legend_height(entries, theme)
    surface.painter.fillRect(QRectF(0, 0, frame.width, height), QColor(theme.paper))
    surface.painter.fillRect(QRectF(0, height, frame.width, 1), QColor(theme.border))
    for key, box in entries:
        if key.overlay and key.overlay == surface.subject.lit:
            surface.painter.fillRect(box.adjusted(-2, 1, -GAP / 2, -1), QColor(theme.wash))
    draw_keys(surface, entries)
    return entries


def legend_height(entries: Entries, theme: Theme) -> float:
    return entries[-1][1].bottom() + 2 if entries else theme.px(PITCH) + 4


def _sample_width(key: Key) -> int:
    return 0 if key.sample is None else 18 if isinstance(key.sample, Symbol) else 24


def draw_plate(painter: QPainter, theme: Theme, box: QRectF, opacity: float) -> None:
    painter.setPen(QPen(QColor(theme.border), 1))
    painter.setBrush(translucent(theme.paper, opacity))
    painter.drawRoundedRect(box.toRect().toRectF().translated(0.5, 0.5), 5, 5)


def draw_card(
    surface: Surface,
    lines: list[str],
    near: QPointF,
    picture_side: float = 0,
    below: QSizeF | None = None,
) -> QRectF:
    """Text beside a point, the first line bold. Returns the room kept for a picture, or below."""
    theme, painter, frame = surface.theme, surface.painter, surface.frame
    lines = [notated(text, surface.subject.notation) for text in lines]
    fonts = [theme.font(12, bold=index == 0) for index in range(len(lines))]
    pad, gap, leading = theme.px(8), theme.px(22), theme.px(3)
    indent = picture_side + pad if picture_side else 0
    room = QRectF(0, 0, min(frame.width - 8, theme.px(640)) - indent - 2 * pad, 0)
    if below:
        room.setWidth(below.width())
    areas = [
        QFontMetricsF(font).boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        for font, text in zip(fonts, lines, strict=True)
    ]
    width = max(area.width() for area in areas) + indent + 2 * pad + 1
    height = max(sum(area.height() + leading for area in areas) - leading, picture_side) + 2 * pad
    if below:
        width, height = below.width() + 2 * pad, height + below.height() + leading
    is_under = near.y() + gap + height < frame.height or near.y() < frame.height / 2
    top = near.y() + gap if is_under else near.y() - gap - height
    left = max(4, min(near.x() + gap / 2, frame.width - width - 4))
    top = max(2, min(top, frame.height - height - 2))
    draw_plate(painter, theme, QRectF(left, top, width, height), 0.96)
    painter.setPen(QColor(theme.ink))
    down = top + pad
    for font, text, area in zip(fonts, lines, areas, strict=True):
        painter.setFont(font)
        line = QRectF(left + pad + indent, down, room.width(), area.height())
        painter.drawText(line, Qt.TextFlag.TextWordWrap, text)
        down += area.height() + leading
    if below:
        return QRectF(QPointF(left + pad, down), below)
    return QRectF(left + pad, top + pad, picture_side, picture_side)

"""Export anything that can paint itself as PNG, SVG or PDF, or to the clipboard."""

import re
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from lcgui.base.errors import InputError
from lcgui.formats.files import replacing
from lcgui.ui.dialogs import ask_save_path, reporting
from lcgui.ui.theme import look

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
PNG_SCALE = 2.5
DOTS_PER_INCH = 96
NOT_XML = re.compile(
    rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
)  # Qt writes these as they are


class Figure(Protocol):
    figure_name: str

    def figure_size(self) -> QSize:
        """The page, in logical pixels."""

    def paint_figure(self, painter: QPainter) -> None:
        """Fill the page, in the colours of `look.theme`."""


def figure_image(figure: Figure, scale: float = PNG_SCALE) -> QImage:
    with look.on_paper():
        image = QImage(figure.figure_size() * scale, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        _paint(figure, image, scale)
    return image


def save_figure(figure: Figure, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with look.on_paper():
        if suffix == ".png":
            figure_image(figure).save(buffer, "PNG")  # type: ignore[call-overload]
        else:
            page = _svg_page if suffix == ".svg" else _pdf_page
            _paint(figure, page(buffer, figure), 1)
    with replacing(path) as stream:
        content = bytes(buffer.data().data())
        stream.write(NOT_XML.sub(b" ", content) if suffix == ".svg" else content)


def copy_figure(figure: Figure) -> None:
    QApplication.clipboard().setImage(figure_image(figure))


def ask_and_save_figure(parent: QWidget, figure: Figure) -> None:
    path = ask_save_path(parent, "Export figure", figure.figure_name.lower(), FORMATS)
    if path is not None:
        with reporting(parent):
            save_figure(figure, path)


def show_figure_menu(parent: QWidget, figure: Figure, place: QPoint) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Copy figure", lambda: copy_figure(figure))
    menu.addAction("Export figure…", lambda: ask_and_save_figure(parent, figure))
    menu.popup(place)


def _svg_page(buffer: QBuffer, figure: Figure) -> QPaintDevice:
    page = QSvgGenerator()
    page.setOutputDevice(buffer)
    page.setResolution(DOTS_PER_INCH)
    page.setSize(figure.figure_size())
    page.setViewBox(QRect(QPoint(), figure.figure_size()))
    page.setTitle(figure.figure_name)
    page.setDescription("Made with lcgui")
    return page


def _pdf_page(buffer: QBuffer, figure: Figure) -> QPaintDevice:
    page = QPdfWriter(buffer)
    page.setResolution(DOTS_PER_INCH)
    inches = QSizeF(figure.figure_size()) / DOTS_PER_INCH
    page.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    page.setPageMargins(QMarginsF())
    page.setTitle(figure.figure_name)
    return page


def _paint(figure: Figure, device: QPaintDevice, scale: float) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        painter.scale(scale, scale)
        figure.paint_figure(painter)

"""Inputs. Each reports only what the user does, and is told what to show with `display`."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QToolTip,
    QWidget,
)

from lcgui.base.errors import InputError
from lcgui.base.numbers import show_number
from lcgui.learn.parameters import Parameter
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import (
    MenuButton,
    YieldingLabel,
    button,
    column,
    elastic,
    label,
    plain_tip,
    row,
    set_role,
)
from lcgui.workspace.session import Session

ONE_LINE = "one line"  # a property of a panel that is laid flat
SLIDER_STEPS = 700


class Field(QLineEdit):
    """A typed value. Text that `parse` refuses stays, marked, until it is mended or escaped."""

    entered = Signal(object)
    complained = Signal(str)  # the reason, or "" once it no longer holds

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        super().__init__()
        self._parse = parse
        self._shown = ""
        self.setAccessibleName(name)
        self.setMaxLength(2**24)  # Qt would cut a long pasted list short, silently
        self.editingFinished.connect(self._enter)

    def display(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.restore()

    def event(self, event: QEvent) -> bool:
        # Once a value is entered, Undo is the window's and no longer the field's.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if self.text() == self._shown and any(map(event.matches, (keys.Undo, keys.Redo))):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.restore()
        else:
            super().keyPressEvent(event)

    def restore(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self._complain("")

    def _enter(self) -> None:
        if self.text() == self._shown:
            self._complain("")
            return
        try:
            value = self._parse(self.text())
        except InputError as error:
            self._complain(str(error))
            return
        self.entered.emit(value)
        self.restore()

    def _complain(self, reason: str) -> None:
        if reason or self.property("role") == "error":
            set_role(self, "error" if reason else "")
            self.complained.emit(reason)


def complaint_label(*fields: Field) -> QWidget:
    """A line that appears under the fields while one of them holds bad text."""
    line = label(role="error", wrap=True)
    line.hide()
    for field in fields:
        field.complained.connect(line.setText)
        field.complained.connect(partial(_complain, line, field))
    return line


def _complain(line: QWidget, field: Field, reason: str) -> None:
    """Where the controls have only one line, a tip takes its place."""
    around: QWidget | None = field
    while around is not None and not around.property(ONE_LINE):
        around = around.parentWidget()
    line.setVisible(bool(reason) and around is None)
    if around is not None:
        QToolTip.showText(field.mapToGlobal(QPoint()), plain_tip(reason), field)


class Slider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)

    def display(self, position: int, maximum: int) -> None:
        with QSignalBlocker(self):
            self.setRange(0, maximum)
            self.setValue(position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the values on it


class ParameterControl(QWidget):
    """Symbol, plain name, slider and typed field for one parameter."""

    edited = Signal(object)
    released = Signal()  # ends a gesture: a drag, a key press or a typed value

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self._value = parameter.default
        self.slider = Slider("")
        self.slider.setRange(0, SLIDER_STEPS)
        self.slider.setSingleStep(SLIDER_STEPS // 100)
        self.slider.setPageStep(SLIDER_STEPS // 10)
        self.field = Field("", lambda text: self.parameter.parse(text))
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.symbol: QLabel | MenuButton = label(role="title")
        self.name, self.remark = label(), elastic(YieldingLabel("muted"))
        self.reason = label(role="muted", wrap=True)  # in place of the slider, if that is unused
        self.reason.hide()
        self._heading = row(self.symbol, self.name, self.remark, self.field)
        self._lines = column(
            self._heading, self.slider, self.reason, complaint_label(self.field), spacing=1
        )
        self.setLayout(self._lines)
        self.setToolTip(plain_tip(parameter.help))
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.released)
        self.field.entered.connect(self._report)
        look.changed.connect(self._restyle)
        self.remark.show()
        self._restyle()
        self.set_parameter(parameter)

    def set_parameter(self, parameter: Parameter) -> None:
        self.parameter = parameter
        self.symbol.setText(parameter.symbol)
        self.symbol.setHidden(not parameter.symbol)
        self.name.setText(parameter.name)
        for each in (self.slider, self.field):
            each.setAccessibleName(f"{parameter.symbol} {parameter.name}".strip())

    def choose_symbol_with(self, chooser: MenuButton) -> None:
        """For a number that can be written in several forms."""
        chooser.setProperty("role", "symbol")
        self._heading.replaceWidget(self.symbol, chooser)
        self.symbol.hide()
        self.symbol = chooser
        self.set_parameter(self.parameter)

    def dim(self, reason: str, only_scores: bool = False) -> None:
        """`reason` says why it is unused. One that only scores the result can still be moved."""
        if reason:
            self.slider.clearFocus()  # or Qt would ring the next button
            self.field.restore()
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))
        self.slider.setHidden(bool(reason))
        set_role(self.slider, "dimmed" if only_scores else "")
        set_role(self.name, "muted" if only_scores else "")
        if only_scores or reason:
            self.remark.setText("" if reason else "does not train it")

    def lay_flat(self, is_flat: bool) -> None:
        """On one line: the symbol, the slider and the field."""
        self.remark.setHidden(is_flat)
        self.setContentsMargins(look.theme.px(10) if is_flat else 0, 0, 0, 0)
        self._restyle()
        self.name.setHidden(is_flat and bool(self.parameter.symbol))
        source, target = (self._lines, self._heading) if is_flat else (self._heading, self._lines)
        if source.indexOf(self.slider) >= 0:
            source.removeWidget(self.slider)
            target.insertWidget(3 if is_flat else 1, self.slider)
            source.removeWidget(self.reason)
            target.insertWidget(3 if is_flat else 1, self.reason)
            self.reason.setWordWrap(not is_flat)

    def display(self, value: float) -> None:
        self._value = value
        self.field.display("∞" if value == math.inf else self._written(value))
        if not self.slider.isSliderDown() and self._value_at(self.slider.value()) != value:
            self.slider.display(self._position_of(value), SLIDER_STEPS)

    def _written(self, value: float) -> str:
        """With as many digits as the field has room for, or it would cut the exponent off."""
        width = QFontMetrics(look.theme.font()).horizontalAdvance
        for digits in (10,) if self.parameter.whole else (5, 4, 3, 2):
            if width(text := show_number(value, digits)) + look.theme.px(12) <= self.field.width():
                break
        return text

    def _restyle(self) -> None:
        self.field.setFixedWidth(look.theme.px(58 if self.remark.isHidden() else 72))
        self.display(self._value)

    def _slid(self, position: int) -> None:
        value = self._value_at(position)
        if value != self._value:
            self._report(value)

    def _report(self, value: float) -> None:
        self.display(value)
        self.edited.emit(int(value) if self.parameter.whole else float(value))
        if not self.slider.isSliderDown():
            self.released.emit()

    def _value_at(self, position: int) -> float:
        low, high = self.parameter.slider
        share = position / SLIDER_STEPS
        if self.parameter.logarithmic:
            value = float(f"{low * (high / low) ** share:.2g}")
        else:
            value = round(low + (high - low) * share, 2)
        return round(value) if self.parameter.whole else value

    def _position_of(self, value: float) -> int:
        low, high = self.parameter.slider
        value = min(max(value, low), high)
        if self.parameter.logarithmic:
            return round(SLIDER_STEPS * math.log(value / low) / math.log(high / low))
        return round(SLIDER_STEPS * (value - low) / (high - low))


class Segmented(QWidget):
    """A choice between a few options that are all visible."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        group = QButtonGroup(self)
        self.buttons = {key: self._segment(key, text) for key, text in options.items()}
        for each in self.buttons.values():
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), spacing=4))

    def _segment(self, key: str, text: str) -> QPushButton:
        segment = button(text, lambda: self.chosen.emit(key))
        segment.setCheckable(True)
        return segment

    def display(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class Choice(QComboBox):
    """A drop-down list of keyed options."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda index: self.chosen.emit(list(self._options)[index]))

    @property
    def key(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def display(self, key: Any) -> None:
        self.setCurrentIndex(list(self._options).index(key) if key in self._options else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def setting_control(
    session: Session[Any], parameter: Parameter, apply: Callable[[Any, float], Any]
) -> ParameterControl:
    """A slider whose whole drag is one undo step. `apply` gives the state with the new value."""
    control = ParameterControl(parameter)

    def edit(value: float) -> None:
        name = f"Change {control.parameter.symbol or control.parameter.name}"
        session.edit(name, apply(session.state, value), True)

    control.edited.connect(edit)
    control.released.connect(session.end_gesture)
    return control

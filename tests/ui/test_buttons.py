"""A click counts only for what the button offered when it was pressed."""

import pytest
from PySide6.QtCore import Qt

from lcgui.ui.widgets.basics import IconButton, button, check_box

KINDS = {
    "text": lambda action: button("Pause", action),
    "icon": lambda action: IconButton("close", "Pause", action),
    "check box": lambda action: check_box("Pause", lambda _: action()),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("later", "clicks"), [("Pause", 1), ("Play", 0)])
def test_a_button_of_any_kind_that_changes_while_held_does_nothing(qtbot, kind, later, clicks):
    heard = []
    widget = KINDS[kind](lambda: heard.append(True))
    qtbot.addWidget(widget)
    widget.show()
    qtbot.keyPress(widget, Qt.Key_Space)
    widget.setText(later)
    qtbot.keyRelease(widget, Qt.Key_Space)
    assert len(heard) == clicks
    assert widget.isChecked() == (widget.isCheckable() and bool(clicks))

"""The widget that shows the picture and turns mouse and keys into edits."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from lcgui.base.errors import InputError
from lcgui.explain.points.spoken import describe_change, describe_focus
from lcgui.ui.points import gestures
from lcgui.ui.points.gestures import GESTURES, Gesture, Press
from lcgui.ui.points.guessing import guess
from lcgui.ui.points.keys import press_key
from lcgui.ui.points.picture.cloud import Cloud
from lcgui.ui.points.picture.labels import Choices
from lcgui.ui.points.picture.legend import PITCH, Entries, draw_legend, legend_height
from lcgui.ui.points.picture.overlays import paint_picture, paint_texts
from lcgui.ui.points.picture.pointer import Pointer, paint_pointer
from lcgui.ui.points.picture.surface import Key, Subject, Surface
from lcgui.ui.points.viewport import Viewport
from lcgui.ui.theme import look
from lcgui.ui.widgets.basics import MenuButton, plain_tip
from lcgui.ui.widgets.painting import announce, screen_ratio
from lcgui.workspace.points.camera import Camera
from lcgui.workspace.points.options import TOOLS
from lcgui.workspace.points.overlays import OVERLAYS, is_on
from lcgui.workspace.points.session import PointsSession

Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


class Canvas(Viewport):
    menu_wanted = Signal(QPoint)  # for the selected points

    def __init__(self, session: PointsSession, camera: Camera | None = None) -> None:
        super().__init__(session, camera or session.camera)
        self.entries: Entries = []  # of the legend, as last painted
        self.show_menu = MenuButton("Show", self._list_overlays, "Choose what the picture shows.")
        self.show_menu.setParent(self)
        self.show_menu.setCursor(Qt.CursorShape.ArrowCursor)
        self._switched_off: list[Key] = []  # by a click on the legend, which another click undoes
        self._spoken: tuple[object, object] = (None, None)
        self._mouse: QPointF | None = None
        self._gesture: Gesture | None = None
        self._button = Button.NoButton
        self._stepping = False
        self._cloud = Cloud()
        self._choices: Choices = {}
        self._key_texts: list[str] = []
        self._metrics: object = None  # as last painted
        self.setAccessibleName("Picture of the points")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)
        self._held = (session.state.points, session.state.hand_line)
        session.changed.connect(self._session_changed)
        session.pointed.connect(self.update)
        look.changed.connect(self._place_menu)
        self._session_changed()

    @property
    def legend(self) -> list[Key]:
        return [key for key, _ in self.entries]

    def subject(self) -> Subject:
        """The picture with nothing that belongs to the pointer."""
        session = self.session
        return Subject(
            session.state,
            session.scene,
            self.session.options.hidden,
            session.selection,
            session.earlier_reference,
            disclosure=session.disclosure,
            notation=session.options.notation,
            viewpoint=self.camera.viewpoint,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        pointer, subject = self._pointer(), self.subject()
        subject = replace(
            subject,
            focus=pointer.selection,
            hand_anchor=self.hand_anchor(),
            lit=self.session.highlight.overlay,
            is_moving=self.session.in_gesture or self._gesture is not None,
        )
        with QPainter(self) as painter:
            surface = Surface(
                painter, self.frame, look.theme, subject, screen_ratio(painter), self._choices
            )
            paint_picture(surface, self._cloud)
            top = self._paint_legend(surface, event.rect().top())
            paint_texts(surface, self.legend, top)
            paint_pointer(surface, pointer)
        self._metrics = subject.scene.metrics

    def _paint_legend(self, surface: Surface, dirty_from: int) -> float:
        """Returns the height that it takes."""
        if not self.is_main or "legend" in surface.subject.hidden:
            self.entries = []
            return self.show_menu.height() if self.show_menu.isVisible() else 0
        off = {key.overlay for key in self._switched_off}
        keys = [key for key in surface.keys if key.overlay not in off] + self._switched_off
        if dirty_from <= legend_height(self.entries, look.theme):
            self.entries = draw_legend(surface, keys, self.show_menu.width())
            self._key_texts = [key.text for key in keys]
        elif self._key_texts != [key.text for key in keys]:
            self.update()
        return legend_height(self.entries, look.theme)

    def _redraw(self) -> None:
        """A drag seldom changes the legend. So it and its button are left out."""
        is_spared = self.session.in_gesture and self.entries
        top = int(legend_height(self.entries, look.theme)) + 1 if is_spared else 0
        self.update(0, top, self.width(), self.height() - top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_menu()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            return
        if self._is_on_legend(event.position()):
            self._switch(self._overlay_at(event.position()))
            return
        self.session.end_gesture()
        self.key_cursor, self._mouse, self._button = None, event.position(), event.button()
        options, at = self.session.options, event.position()
        other = event.button() == Button.RightButton
        extend = bool(event.modifiers() & (Modifier.ShiftModifier | Modifier.ControlModifier))
        press = Press(at, options.other_label if other else options.label, extend)
        tool = TOOLS[options.tool]
        row = self.point_at(at) if tool.grabs else None
        handle = self.handle_at(at) if tool.grabs and not other else None
        if event.button() not in (Button.LeftButton, Button.RightButton):
            self._gesture = gestures.pan(self, press)
        elif handle is not None:
            self._gesture = gestures.drag_hand_line(self, handle)
        elif self.session.scene.is_hidden and tool.grabs and not (other or extend):
            self._gesture = guess(self, press, row)
        elif row is None:
            self._gesture = GESTURES[options.tool](self, press)
        elif other:
            if row not in self.session.selection:
                self.session.select([row])
            self._mouse = None
            self.menu_wanted.emit(event.globalPosition().toPoint())
        else:
            self._gesture = gestures.drag_points(self, press, row)
        self._step(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._mouse = event.position()
        if self._gesture is not None:
            self._step(at if event.buttons() & self._button else None)
            return
        if self._is_on_legend(at):
            self._hover_legend(self._overlay_at(at))
            return
        grabs = TOOLS[self.session.options.tool].grabs
        row = self.point_at(at) if grabs else None
        self.session.point_at([] if row is None else [row])
        self.setToolTip("")
        grabbing = row is not None or (grabs and self.handle_at(at))
        shape = Qt.CursorShape.OpenHandCursor if grabbing else Qt.CursorShape.CrossCursor
        if not self.projection.is_editable and self.session.options.tool in ("place", "probe"):
            shape = Qt.CursorShape.PointingHandCursor if grabbing else Qt.CursorShape.OpenHandCursor
        if not grabbing and self.session.options.tool == "place" and self.is_on_boundary(at):
            shape = Qt.CursorShape.SizeAllCursor
        self.setCursor(shape)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._step(None)
            self._mouse = None  # or a card would cover the point that was just placed

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.session.point_at()
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._speak()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.key_cursor = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            self.zoom(1.0015 ** max(-600, min(600, event.angleDelta().y())), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:  # a trackpad's pinch
                self.zoom(max(0.2, 1 + event.value()), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture is None:
            if not event.isAutoRepeat():  # a held key is one undo step
                self.session.end_gesture()
            with self._editing():
                event.setAccepted(press_key(self, event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._gesture is None and not event.isAutoRepeat():
            self.session.end_gesture()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        self._stepping = True
        try:
            yield
        except InputError as error:
            self.session.say(str(error), error=True)
        finally:
            self._stepping = False
            self._speak()
            self._redraw()

    def _step(self, pointer: QPointF | None) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            with self._editing(), suppress(StopIteration):
                gesture.send(pointer)
                self._gesture = gesture
            if self._gesture is None:
                self.session.end_gesture()
                self.update()

    def _session_changed(self) -> None:
        state = self.session.state
        edited = (state.points, state.hand_line) != self._held
        if edited and not self._stepping and self._gesture is not None:
            self._gesture.close()  # an undo in mid-drag took away what it was holding
            self._gesture = None
        self._held = (state.points, state.hand_line)
        hidden, is_whole = self.session.options.hidden, self.session.disclosure.controls is None
        self._switched_off = [
            key
            for key in self._switched_off
            if key.overlay in hidden and OVERLAYS[key.overlay].applies(state)
        ]
        self.show_menu.setVisible(self.is_main and (is_whole or "legend" not in hidden))
        self._speak()
        # In a drag, the comparisons arrive after each fit. They are seldom shown.
        shows_comparison = "companion" not in hidden or state.points.off.any()
        if not self._gesture or shows_comparison or self.session.scene.metrics is not self._metrics:
            self._redraw()

    def _speak(self) -> None:
        """Tell a screen reader what has the focus, and what has changed since it last heard."""
        session = self.session
        if not self.hasFocus() or self._stepping or self._gesture or not session.is_current:
            return
        cursor = self.key_cursor if self.projection.is_editable else None
        inputs = cursor and self.projection.inputs_at(np.array([cursor]))[0].tolist()
        focus = describe_focus(session.scene, session.selection, inputs, session.options.digits)
        now = focus, describe_change(session.scene)
        news = [new for new, old in zip(now, self._spoken, strict=True) if new != old]
        self._spoken = now
        announce(self, session.notated(" ".join(now)), session.notated(" ".join(news)))

    def _place_menu(self) -> None:
        width = self.show_menu.sizeHint().width()
        self.show_menu.setGeometry(self.width() - width - 2, 1, width, look.theme.px(PITCH) + 2)
        self.update()

    def _list_overlays(self, menu: QMenu) -> None:
        session = self.session
        for key, overlay in OVERLAYS.items():
            if overlay.applies(session.state):
                shown = is_on(key, session.options.hidden)
                switch = partial(session.show_overlay, key, not shown)
                action = menu.addAction(session.notated(overlay.title), switch)
                action.setCheckable(True)
                action.setChecked(shown)
                action.setToolTip(plain_tip(session.notated(overlay.help)))

    def _is_on_legend(self, at: QPointF) -> bool:
        return bool(self.entries) and at.y() < legend_height(self.entries, look.theme)

    def _overlay_at(self, at: QPointF) -> str:
        return next((key.overlay for key, box in self.entries if box.contains(at)), "")

    def _hover_legend(self, overlay: str) -> None:
        session, self._mouse = self.session, None
        shown = bool(overlay) and is_on(overlay, session.options.hidden)
        session.point_at(overlay=overlay if shown else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if overlay else Qt.CursorShape.ArrowCursor)
        tip = overlay and f"{OVERLAYS[overlay].help} Click to {'hide' if shown else 'show'}."
        self.setToolTip(plain_tip(session.notated(tip)))
        self.update()

    def _switch(self, overlay: str) -> None:
        if overlay:
            shown = is_on(overlay, self.session.options.hidden)
            keys = [replace(key, is_off=True) for key in self.legend if key.overlay == overlay]
            self._switched_off += keys if shown else []
            self.session.show_overlay(overlay, not shown)
            self._hover_legend(overlay)

    def _pointer(self) -> Pointer:
        options, selection, at = self.session.options, self.session.selection, self._mouse
        tool = TOOLS[options.tool]
        row = probe = None
        if self._gesture is None:
            if self.key_cursor is not None:
                row = int(selection[0]) if len(selection) == 1 else None
            if at is not None and tool.grabs and row is None:
                row = self.point_at(at)
            if options.tool == "probe":
                probe = self.key_cursor or (None if at is None else self.place_at(at))
        cursor = None if len(selection) else self.key_cursor
        circle = (at, tool.radius) if at is not None and tool.radius else None
        lit = np.array(self.session.highlight.rows, dtype=np.intp)
        is_beside = self.session.pane == "Weights"
        return Pointer(
            np.append(lit, selection),
            row,
            probe,
            cursor,
            circle,
            self.band,
            options.digits,
            is_beside,
        )

"""Presenting, hiding the answers, capturing a lecture and making figures, in the real window."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QInputDialog,
    QLabel,
    QPlainTextEdit,
    QToolTip,
    QWidget,
)

from lcgui.base.steps import finish
from lcgui.formats.saved.experiment import read_experiment
from lcgui.formats.saved.lesson_file import bundled_lessons, read_lesson
from lcgui.ui.figures import figure_image, save_figure
from lcgui.ui.theme import look
from lcgui.ui.window.shown_controls import ShownControls
from lcgui.workspace.lessons.player import VOCABULARY
from lcgui.workspace.points import edits
from tests.state.points.scenes import state_of
from tests.ui.points.hands import click, drag, legend, type_into
from tests.ui.window.test_finish import svg_text

THREE = [[3, 3, 1], [4, 3, 1], [1, 1, 0]]


@pytest.fixture
def press(window, qtbot):
    def key(*keys):
        for each in keys:
            qtbot.keyClick(QApplication.focusWidget() or window, each)
            settle(window, qtbot)

    return key


def settle(window, qtbot):
    qtbot.waitUntil(
        lambda: not (window.workspace.busy or window.lessons.player.busy), timeout=60_000
    )
    QApplication.processEvents()


def load(window, qtbot, **settings):
    window.points.session.load(state_of(THREE, **settings))
    settle(window, qtbot)


def in_sight(window):
    return {each for each in window.points.findChildren(QWidget) if each.isVisible()}


def test_a_hidden_picture_does_not_depend_on_the_answer(window, qtbot, press):
    window.points.session.open_pane("Table")
    press(Qt.Key_H)
    seen = []
    for lam in (1, 0.01, 5):  # the first lets the layout settle
        load(window, qtbot, lam=lam)
        tab = window.points
        seen.append([each.grab().toImage() for each in (tab.splitter, tab.readout)])
    assert seen[1] == seen[2]
    press(Qt.Key_H)
    assert window.points.splitter.grab().toImage() != seen[2][0]


@pytest.mark.parametrize(
    ("name", "picture", "settings"),
    [
        ("Moons", "columns", {"kernel": "rbf", "folds": 3}),
        ("Moons", "edge on", {"kernel": "rbf", "held_out": 0.3}),
        ("Rings", "features", {"features": ("x1", "x2", "x1^2 + x2^2")}),
        ("Three classes", "columns", {"algorithm": "logistic", "standardise": True}),
        ("Iris", "edge on", {"folds": 3}),
        ("Iris", "columns", {}),
    ],
)
def test_nothing_in_sight_tells_of_a_hidden_result(window, qtbot, press, name, picture, settings):
    """In every pane and section, the tab looks as it would if nothing had been fitted."""
    tab, session = window.points, window.points.session
    edits.load_example(session, name)
    session.set("", **settings)
    session.camera.choose_picture(picture)
    session.unfold(frozenset(tab.sections))
    press(Qt.Key_H)
    fitted = session.full_scene
    for pane in session.panes:
        session.open_pane(pane)
        seen = []
        for scene in (session.scene, fitted):
            session.full_scene = scene
            session.changed.emit()
            for _ in range(3):  # each level of nested layouts takes a turn
                QApplication.processEvents()
            parts = (tab.splitter, tab.readout, *tab.sections.values())
            seen.append([each.grab().toImage() for each in parts])
        assert seen[0] == seen[1], pane


def test_a_guess_is_judged_in_the_tables_units_and_outlasts_a_near_miss(window, qtbot, press):
    session, canvas = window.points.session, window.points.canvas
    session.load(state_of([[1, 1, 0], [4, 2, 1]], hard_margin=True, standardise=True))
    session.choose(snap=True)
    press(Qt.Key_H)
    drag(canvas, (1, 2), (2, 1), (4, 1))  # square to the gap only once both axes are scaled
    click(canvas, (3, 2))
    press(Qt.Key_H)
    assert window.points.status.sentence.text().endswith("They are 0° apart.")
    session.set("", kernel="rbf")
    press(Qt.Key_H)
    assert window.points.status.sentence.text().endswith("To guess, click the support vectors.")


def test_the_answer_is_revealed_beside_the_guess(window, qtbot, press):
    load(window, qtbot, hard_margin=True)
    canvas, state = window.points.canvas, window.points.session.state
    canvas.session.choose(snap=True)
    press(Qt.Key_H)
    drag(canvas, (2, 1), (2, 2), (2, 3))
    for place in ((3, 3), (4, 3), (1, 1), (1, 1)):
        click(canvas, place)
    assert legend(canvas) == ["guessed line", "guessed points"]
    press(Qt.Key_H)
    assert {"boundary", "guessed line", "guessed points"} <= set(legend(canvas))
    assert window.points.status.sentence.text() == (
        "Your line makes 0 errors, and the answer makes 0. They are 45° apart. "
        "Of the support vectors, you found 1 of 2, and marked 1 other point."
    )
    assert canvas.session.state is state
    click(canvas, (2, 2))
    assert "guessed line" not in legend(canvas)


def test_points_can_still_be_moved_and_placed_while_hidden(window, qtbot, press):
    load(window, qtbot)
    canvas = window.points.canvas
    canvas.session.choose(snap=True)
    press(Qt.Key_H)
    drag(canvas, (1, 1), (2, 1), (3, 1))
    click(canvas, (2, 2))
    assert canvas.session.state.points.inputs[2:].tolist() == [[3, 1], [2, 2]]


def test_presenting_shows_less_steps_the_timeline_and_gives_everything_back(window, qtbot, press):
    load(window, qtbot, algorithm="perceptron")
    tab, before = window.points, in_sight(window)
    press(Qt.Key_F5)
    assert window.isFullScreen() and tab.controls.passes.isVisible()
    assert not any(each.isVisible() for each in (window.menuBar(), tab.toolbar, tab.status))
    press(Qt.Key_PageDown, Qt.Key_PageDown, Qt.Key_PageDown, Qt.Key_PageUp)
    caption = window.presenter.caption.lines["points"].sentence
    assert caption.isVisible() and "update 1." in caption.text()
    press(Qt.Key_A)
    assert tab.toolbar.isVisible() and window.menuBar().isVisible()
    press(Qt.Key_A, Qt.Key_End, Qt.Key_Escape)
    assert (window.isFullScreen(), look.theme.scale, in_sight(window)) == (False, 1, before)


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080), (3840, 2160)])
def test_type_and_lines_keep_their_share_of_any_screen(width, height):
    look.choose(presenting=True, screen=QSize(width, height))
    assert look.theme.font().pixelSize() / height == pytest.approx(1 / 45, rel=0.05)
    assert look.theme.pen("black", 2.6).widthF() / height == pytest.approx(1 / 175, rel=0.05)


def test_a_plots_legend_grows_with_the_screen(window, qtbot):
    window.points.session.open_pane("Loss")
    plot_legend = window.points.pane("Loss").plot.legend
    height = plot_legend.sceneBoundingRect().height()
    look.choose(presenting=True, screen=QSize(3840, 2160))
    assert plot_legend.sceneBoundingRect().height() > 3 * height


def test_a_presented_step_takes_only_the_room_and_the_sentence_that_it_needs(window, qtbot, press):
    panel, heights = window.lessons, []
    panel.start(panel.course.lessons[1])
    press(Qt.Key_F5)
    for place in (0, 3, 0):
        panel.player.go(place)
        settle(window, qtbot)
        heights.append(panel.height())
        assert window.presenter.caption.lines["points"].isVisible() == (place == 3)
    assert heights[0] == heights[2] < heights[1]


def test_a_step_shows_only_its_controls_and_leaving_brings_back_the_rest(
    window, qtbot, press, tmp_path
):
    settle(window, qtbot)
    tab, before = window.points, in_sight(window)
    path = tmp_path / "mine.toml"
    path.write_text("format = 2\ntitle = 'T'\n[[step]]\nscene.controls = ['lambda', 'hard_margin']")
    window.opener.open_path(path)
    settle(window, qtbot)
    hard = tab.controls.method
    assert all(each.isVisible() for each in (tab.canvas, tab.controls.lam, hard))
    assert not any(each.isVisible() for each in (tab.controls.delta, tab.toolbar, tab.readout))
    window.lessons.everything.click()
    assert tab.controls.delta.isVisible()
    window.lessons.toggle()
    settle(window, qtbot)
    assert in_sight(window) == before


def test_the_picture_takes_the_room_of_the_controls_that_are_left_out(window, qtbot, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("format = 2\ntitle = 'T'\n[[step]]\nscene = { tab = 'images', controls = [] }")
    window.opener.open_path(path)
    qtbot.waitUntil(lambda: window.images.splitter.width() > window.images.width() - 20)
    assert not window.images.top_bar.isVisible()


def test_every_control_that_a_bundled_lesson_names_is_in_its_tab(window):
    found = {"points": ShownControls(window.points), "images": ShownControls(window.images)}
    for path in bundled_lessons():
        for step in read_lesson(path, VOCABULARY).steps:
            for name in step.scene["controls"]:
                assert found[step.scene.get("tab", "points")].named(name), (path.name, name)


def test_saving_in_a_lesson_saves_its_scene_and_keeps_the_users_work(
    window, qtbot, tmp_path, monkeypatch
):
    click(window.points.canvas, (4, -2))
    window.lessons.practise("The widest margin")
    settle(window, qtbot)
    monkeypatch.setattr("lcgui.ui.lessons.commands.ask_save_path", lambda *_: tmp_path / "s.lcgui")
    window.workspace.commands.run("file.save")
    settle(window, qtbot)
    assert len(finish(read_experiment(tmp_path / "s.lcgui")).state.points) == 5
    assert window.workspace.is_modified and window.workspace.path is None


def test_a_practice_problem_is_clicked_and_typed_through(window, qtbot, press):
    panel = window.lessons
    panel.practise("The widest margin")
    settle(window, qtbot)
    first, second = panel.step.questions
    qtbot.keyClicks(first.field, "9\r")
    assert "Not yet" in first.verdict.text() and "band" in first.help.text()
    assert not second.isVisible()
    for number in first.question.answer:
        click(window.points.canvas, window.points.session.state.points.inputs[number - 1])
    assert QApplication.focusWidget() is window.points.canvas
    press(Qt.Key_Return)
    assert first.verdict.text() == "✓ Right" and len(window.points.session.state.points) == 5
    qtbot.keyClicks(QApplication.focusWidget(), f"{second.question.answer[0]:.2f}\r")
    settle(window, qtbot)
    assert second.verdict.text() == "✓ Right" and "closest" in panel.step.solution.text()
    assert "boundary" in legend(window.points.canvas)
    press(Qt.Key_Return)
    assert (panel.number.text(), panel.count.text()) == ("2", "0 of 1 right first time")


def test_a_questions_scene_can_be_set_again_and_the_tries_stay(window, qtbot):
    panel, session = window.lessons, window.points.session
    panel.practise("A hinge loss")
    settle(window, qtbot)
    posed = session.state.points.inputs.tolist()
    window.points.canvas.setFocus()
    for key in "-99\r":
        qtbot.keyClicks(QApplication.focusWidget(), key)
    assert panel.step.questions[0].field.text() == "-99" and not panel.step.restore.isVisible()
    drag(window.points.canvas, posed[0], (0.5, 0.5))
    settle(window, qtbot)
    assert panel.step.restore.isVisible()
    panel.step.restore.click()
    settle(window, qtbot)
    assert session.state.points.inputs.tolist() == posed and session.disclosure.concealed
    assert panel.step.questions[0].verdict.text() == "Not yet."
    assert not panel.step.restore.isVisible()


@pytest.mark.parametrize("how", ["conceal", "overlay"])
def test_a_figure_without_the_line_has_no_equation(window, qtbot, press, tmp_path, how):
    load(window, qtbot, hard_margin=True)
    if how == "conceal":
        press(Qt.Key_H)
    else:
        window.points.session.choose(hidden=frozenset({"boundary"}))
    save_figure(window.figures()[0], tmp_path / "f.svg")
    text = svg_text(tmp_path / "f.svg")
    assert "x₁ +" not in text and "errors" not in text and "Hard margin" in text


def test_a_figure_for_a_problem_set(window, qtbot, tmp_path):
    window.points.session.load(state_of([[0.2, 0.3, 1], [0.5, 0.1, 0]] * 6, hard_margin=True))
    settle(window, qtbot)
    window.workspace.commands.run("points.problem_figure")
    dialog = window.findChild(QDialog)
    assert not figure_image(dialog.figure(), 1).isGrayscale()
    dialog.boxes["mono"].click()
    assert figure_image(dialog.figure(), 1).isGrayscale()
    dialog.boxes["answers"].click()
    dialog.overlays["legend"].click()
    save_figure(dialog.figure(), tmp_path / "f.svg")
    text = svg_text(tmp_path / "f.svg")
    assert "2, 4, 6, 8, 10, 12" in text and "." not in text and "class" not in text


def test_the_working_is_copied_as_markdown(window, qtbot):
    load(window, qtbot, algorithm="perceptron")
    window.workspace.commands.run("points.copy_updates_markdown")
    settle(window, qtbot)
    rows = QApplication.clipboard().text().splitlines()
    assert "|  | $3$ | $(1, 1)$ | $-1$ | $7$ | $+1$ | $(2, 2)$ | $0$ |" in rows


def test_the_export_menu_opens_nothing(window):
    window.workspace.show_tab("images")
    captions = {}
    for name in (">export", ">images"):
        menu = window.menus.actions[name].menu()
        menu.aboutToShow.emit()
        captions[name] = {action.text().partition(" ")[0] for action in menu.actions()}
    assert not {"Open", "Classify"} & captions[">export"]
    assert {"Open", "Classify"} <= captions[">images"]


def test_the_note_wraps(window, monkeypatch):
    def lines(dialog):
        dialog.show()
        QApplication.processEvents()
        counts.append(dialog.findChild(QPlainTextEdit).document().firstBlock().lineCount())
        dialog.hide()

    counts = []
    monkeypatch.setattr(QInputDialog, "exec", lines)
    window.workspace.set_note("many words " * 60)
    window.workspace.commands.run("edit.note")
    assert counts[0] > 3


@pytest.mark.parametrize("width", [1200, 1280])
@pytest.mark.parametrize("with_lessons", [False, True])
def test_the_table_cuts_no_text_off(window, qtbot, width, with_lessons):
    window.resize(width, 720)
    window.lessons.setVisible(with_lessons)
    rows = [[-0.01234, 3, 1], [4, 3, 1], [1, 1, 0], [1, 2.2, 0]]
    window.points.session.load(state_of(rows, lam=3000))
    window.points.session.open_pane("Table")
    settle(window, qtbot)
    table = window.points.pane("Table").table
    for k in range(table.rows.columnCount()):
        cells = [table.rows.index(row, k).data() for row in range(len(rows))]
        for text in (table.rows.headerData(k, Qt.Horizontal), *cells):
            assert table.fontMetrics().horizontalAdvance(text) + 12 <= table.columnWidth(k), text
    assert with_lessons or width < 1280 or table.horizontalScrollBar().maximum() == 0


def test_presenting_gives_the_keys_to_the_picture(window, qtbot, press):
    load(window, qtbot)
    table = window.points.pane_buttons["Table"]
    table.setFocus()
    press(Qt.Key_F5, Qt.Key_H)
    assert window.workspace.points.disclosure.concealed
    press(Qt.Key_H, Qt.Key_A)
    table.setFocus()
    press(Qt.Key_A, Qt.Key_H)
    assert window.workspace.points.disclosure.concealed
    press(Qt.Key_Escape)


def test_the_menu_sets_the_step_size_where_its_list_has_no_room(window, qtbot):
    load(window, qtbot, algorithm="perceptron")
    session, actions = window.points.session, window.menus.actions
    session.seek(0)
    actions["points.step_by_pass"].trigger()
    actions["points.next"].trigger()
    settle(window, qtbot)
    assert session.cursor == len(THREE) and window.points.timeline.unit.key == "pass"
    window.menus.refresh()
    checked = [actions[f"points.step_by_{each}"].isChecked() for each in ("update", "pass")]
    assert checked == [False, True]


def test_a_closed_list_leaves_the_commands_their_letters(window, qtbot, press):
    load(window, qtbot)
    window.points.controls.method.setFocus()
    press(Qt.Key_H)
    assert window.workspace.points.disclosure.concealed and not window.points.session.state.is_hard


def test_hiding_the_answers_hides_the_results_in_a_steps_formula(window, qtbot, press):
    path = next(each for each in bundled_lessons() if each.stem.endswith("lambda"))
    window.lessons.open_file(path)
    steps = window.lessons.player.lesson.steps
    window.lessons.player.go(next(k for k, each in enumerate(steps) if "$d" in each.formula))
    settle(window, qtbot)
    view, lam = window.lessons.step, window.points.session.state.lam
    window.points.canvas.setFocus()
    shown = view.formula.text()
    press(Qt.Key_H)
    assert view.filled("$lambda, $d") == f"{lam:g}, …" and view.formula.text() != shown
    press(Qt.Key_H)
    assert view.formula.text() == shown


def test_a_bad_number_is_explained_where_the_controls_have_one_line(window, qtbot, press):
    load(window, qtbot)
    press(Qt.Key_F5)
    control = window.points.controls.lam
    type_into(control.field, "b")
    lines = [each for each in control.findChildren(QLabel) if each.property("role") == "error"]
    assert "number" in QToolTip.text() and [each.isVisible() for each in lines] == [False]
    window.presenter.toggle()

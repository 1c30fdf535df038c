"""Editing a lesson changes what it names, keeps all else, and loses nothing when it fails."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from lcgui.base.errors import InputError
from lcgui.formats.saved.lesson_file import (
    as_saved,
    as_typed,
    bundled_lessons,
    fill_in,
    read_lesson,
)
from lcgui.workspace.lessons.editing import (
    SUPPORT_QUESTION,
    Editing,
    offered_questions,
    question_about,
)
from lcgui.workspace.lessons.player import VOCABULARY
from lcgui.workspace.points import edits

FIXTURES = Path(__file__).parents[2] / "fixtures"
WRITTEN = """# é, my lesson
format = 1
title = "T"  # the title

# About the first.
[[step]]
title = "One"  # kept
text = '''
[[step]]
is only text here'''
scene.points = [
  [1, 1, 1],
  [0, 0, 0]
]

# About the second.
[[step]]
title = "Two"
question = [{ ask = "Why?", answer = 1 }]

[step.scene]
# no margins
hide = ["margins"]

[scene]
example = "XOR"
controls = []
"""


def on_disk(editing):
    return read_lesson(editing.path, VOCABULARY)


@pytest.fixture
def editing(workspace, tmp_path):
    (tmp_path / "mine.toml").write_text(WRITTEN, encoding="utf-8")
    return Editing(workspace, tmp_path / "mine.toml")


@pytest.mark.parametrize(
    "source", [*FIXTURES.glob("lesson-v*.toml"), *bundled_lessons()[::4]], ids=lambda k: k.stem
)
def test_every_step_of_a_written_lesson_is_edited_without_loss(workspace, tmp_path, source):
    editing = Editing(workspace, Path(shutil.copyfile(source, tmp_path / "copy.toml")))
    steps = read_lesson(source, VOCABULARY).steps
    for place in range(len(steps)):
        editing.place = place
        editing.edit("", editing.draft.with_words(place, "title", "New"))
        editing.add_question(SUPPORT_QUESTION)
        editing.edit("", editing.draft.without_question(place, len(steps[place].question)))
        editing.move(0)
    hidden = {"conceal": True, "numbers": True}
    wanted = [replace(each, title="New", scene=each.scene | hidden) for each in reversed(steps)]
    assert list(on_disk(editing).steps) == wanted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_move_with_their_step(workspace, tmp_path, encoding):
    (path := tmp_path / "mine.toml").write_bytes(WRITTEN.replace("\n", "\r\n").encode(encoding))
    editing = Editing(workspace, path)
    editing.edit("", editing.draft.with_words(0, "title", "First"))
    editing.move(1)
    text = path.read_text(encoding="utf-8")
    assert text.startswith('# é, my lesson\nformat = 3\ntitle = "T"  # the title')
    assert '# About the first.\n[[step]]\ntitle = "First"  # kept' in text
    assert text.index("# About the second.") < text.index("# no margins") < text.index("first.")


def test_every_edit_is_saved_and_undone(workspace, editing, player, settle):
    lessons = [editing.lesson]
    for action in (
        editing.add_scene,
        editing.duplicate,
        lambda: editing.move(3),
        lambda: setattr(editing, "place", 2) or editing.add_question(SUPPORT_QUESTION),
        editing.capture_again,
        lambda: editing.edit("", editing.draft.with_entry(0, "controls", "all"), 2),
        editing.delete,
    ):
        action()
        assert on_disk(editing) == editing.lesson != lessons[-1]
        lessons.append(editing.lesson)
    player.start(editing.lesson)
    assert workspace.points.disclosure.controls is None
    player.go(1)
    settle()
    assert len(workspace.points.state.points) == 21  # and not the shared scene's
    for earlier in lessons[-2::-1]:
        editing.undo()
        assert on_disk(editing) == earlier
    editing.redo()
    assert on_disk(editing) == lessons[1]


def test_steps_written_as_one_list_can_be_edited(workspace, tmp_path):
    (path := tmp_path / "a.toml").write_text("format = 1\ntitle = 'T'\nstep = [{text = 'a'}, {}]")
    editing = Editing(workspace, path)
    editing.move(1)
    assert [step.text for step in on_disk(editing).steps] == ["", "a"]


@pytest.mark.parametrize(
    "typed", ["a\nb\n\n- c\n- d\ne", "It's '''$5''' \"x\" \\ \x7f é 😀\n\n[[step]]", "$no \\\nx"]
)
def test_typed_text_comes_back(editing, typed):
    editing.edit("", editing.draft.with_words(0, "text", as_saved(typed, VOCABULARY, True)))
    assert fill_in(as_typed(on_disk(editing).steps[0].text), str) == typed


def test_a_step_shows_the_controls_used_since_the_last_capture(workspace, tmp_path):
    editing = Editing(workspace, tmp_path / "new.toml")
    for change in ({"lam": 2}, {"delta": 3}):
        workspace.points.set("", **change)
        editing.add_scene()
    shown = [set(step.scene["controls"]) - {"result", "sentence"} for step in editing.lesson.steps]
    assert shown == [{"lambda"}, {"delta"}]


def test_the_settings_that_come_with_other_data_count_as_unused(workspace, tmp_path):
    editing = Editing(workspace, tmp_path / "new.toml")
    workspace.points.set("", lam=2)
    editing.add_scene()
    edits.load_example(workspace.points, "Iris")
    editing.add_scene()
    assert editing.lesson.steps[1].scene["controls"] == ["result", "sentence"]


@pytest.mark.parametrize(
    ("scene", "asked", "left_out"),
    [
        ("settings.algorithm = 'perceptron'", "mistakes", {"d", "support_vectors"}),
        ("settings.folds = 3", "cv_errors", {"validation_errors"}),
        ("add = [[5, 5, 2]]", "errors", {"theta1", "theta0"}),
    ],
)
def test_questions_are_about_the_numbers_of_the_result(workspace, play, scene, asked, left_out):
    play(f"scene.example = 'Separable'\nscene.{scene}")
    answers = {question["answer"] for _, _, question in offered_questions(workspace)}
    assert asked in answers and not answers & left_out


def test_a_question_about_a_typed_line_gives_that_line(workspace, play):
    play("scene.example = 'Separable'\nscene.settings.line = [-1, 1, 0.5]")
    asked = {each["answer"]: each["ask"] for _, _, each in offered_questions(workspace)}
    assert {"is_support", "score[1]"} <= set(asked) and "theta1" not in asked
    given = "The given line has θ₁ = −1, θ₂ = 1, θ₀ = 0.5. "
    assert all(ask.startswith(given) for ask in asked.values())


def test_a_question_about_typed_weights_of_three_classes_gives_them(workspace, play):
    scene = "scene.example = 'Separable'\nscene.add = [[5, 5, 2]]\n"
    play(scene + "scene.settings.line = [1, 0, 2, 0, 1, 0, -1, -1, 0.5]")
    *_, question = next(offered_questions(workspace))
    assert "of each class are (1, 0, 2), (0, 1, 0), (−1, −1, 0.5). " in question["ask"]


def test_a_question_is_asked_in_the_chosen_notation(workspace, play):
    workspace.points.choose(notation="w")
    play("scene.example = 'Separable'")
    assert not any("θ" in question["ask"] for _, _, question in offered_questions(workspace))


def test_zero_is_no_right_answer_to_a_small_number():
    question = question_about("alpha[3]", "α of point 3", 0.0031)
    assert question["tolerance"] == 0.00005
    assert question["ask"] == "What is α of point 3? Give 4 decimals."


@pytest.mark.parametrize("text", ["[project]\nname = 'x'", "format = 2\ntitle = 'T'\n[[step]\n"])
def test_a_damaged_file_is_left_alone(workspace, tmp_path, text):
    (tmp_path / "other.toml").write_text(text)
    with pytest.raises(InputError, match=r"other\.toml"):
        Editing(workspace, tmp_path / "other.toml")
    assert (tmp_path / "other.toml").read_text() == text


@pytest.mark.parametrize("cause", ["read-only", "Another window"])
def test_a_failed_save_says_why_and_loses_nothing(editing, tmp_path, cause):
    if cause == "read-only":
        editing.path.chmod(0o444)
    else:
        editing.path.write_text(f"{WRITTEN}# more\n", encoding="utf-8")
    before = editing.path.read_bytes()
    editing.duplicate()
    assert cause in editing.complaint and editing.path.read_bytes() == before
    editing.save_as(tmp_path / "other.toml")
    assert not editing.complaint and len(on_disk(editing).steps) == 3


def test_a_question_keeps_its_answer_hidden_when_its_step_is_captured_again(workspace, editing):
    editing.add_question(SUPPORT_QUESTION)
    assert not workspace.points.disclosure.concealed
    editing.capture_again()
    assert on_disk(editing).steps[0].scene["conceal"]


def test_typing_makes_one_undo_step_for_each_field(editing):
    for place, name, text in (
        (0, "title", "a"),
        (0, "title", "ab"),
        (0, "text", "c"),
        (1, "text", "d"),
    ):
        editing.place = place
        editing.edit(name, editing.draft.with_words(place, name, text), typing=True)
    assert [step.name for step in editing.history.past] == ["title", "text", "text"]


def test_scores_by_hand_are_asked_for_only_while_that_pane_is_open(workspace):
    workspace.show_tab("images")
    for pane in ("By hand", None):
        workspace.images.open_pane(pane)
        menus = {menu for menu, *_ in offered_questions(workspace)}
        assert ("the score of class" in menus) == bool(pane)

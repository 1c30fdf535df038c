"""“Why is my answer different?”: looks for the fewest changes of convention that give it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from itertools import combinations, islice
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from lcgui.base.arrays import Floats
from lcgui.base.errors import InputError
from lcgui.base.maths.terms import Term, sentence, words
from lcgui.base.numbers import show_count, show_number
from lcgui.base.steps import Steps
from lcgui.explain.points.conventions import Change, changes, setting
from lcgui.explain.points.typed_models import parse_models
from lcgui.explain.points.working.given import Given
from lcgui.explain.points.working.runs import visit_line
from lcgui.explain.points.working.steps import visits_points, worked_step
from lcgui.learn.history import Event, Run
from lcgui.learn.learner import IterativeLearner
from lcgui.learn.learners.subgradient import SubgradientLearner
from lcgui.learn.model import LinearModel, Model
from lcgui.state.points.fit import train
from lcgui.state.points.scene import Scene, scene_at
from lcgui.state.points.state import PointsState

SECONDS = 4.0  # of the processor's time, for the whole search
MORE_PASSES, MORE_VISITS = 30, 300  # that a run may go on for, if that is more than T
EARLY_VISITS = 60  # after each of which a run may have been stopped
SURE_DIGITS = 4  # with fewer, an answer is easily matched by chance
NEARLY_ONE = 0.1  # a scale this near to 1 fits almost any slip in a short number
CLOSE = 0.01  # the share of a weight that rounding along the way may explain


@dataclass(frozen=True)
class Comparison:
    matches: bool
    text: Term
    options: tuple[str, ...] | None = None  # flags that make it match
    state: PointsState | None = None  # and the same for the window
    time: int | None = None  # a place on that state's timeline, or else that of a wrong update
    scale: float | None = None  # if it is the same boundary
    first_wrong: int | None = None  # in a list of updates, counted from 0


class Typed(NamedTuple):
    """Weights, with how far each may be from the number that was rounded to it."""

    values: Floats
    room: Floats

    @classmethod
    def of(cls, values: tuple[float, ...], digits: int, places: int) -> "Typed":
        """Last zeros are often left out, so each number has at least these digits or places."""
        room = []
        for value in values:
            number = Decimal(repr(value)).normalize()
            alike = min(places, digits - 1 - number.adjusted()) if value else places
            room.append(0.5 * 10.0 ** -min(300, max(_places(number), alike)) + 1e-9 * abs(value))
        return cls(np.array(values), np.array(room))

    def fits(self, model: Model | None) -> bool:
        listed = self._listed(model)
        return listed is not None and bool((np.abs(listed - self.values) <= self.room).all())

    def scale_of(self, model: Model | None, part: slice = slice(None)) -> float | None:
        """The shortest number by which the model's weights give these, if there is one."""
        if (listed := self._listed(model)) is None:
            return None
        ours, values, room = listed[part], self.values[part], self.room[part]
        used = np.abs(ours) > 1e-12 * np.abs(ours).max()
        if not used.any() or (np.abs(values) > room)[~used].any():
            return None
        ends = np.sort(np.array([values - room, values + room])[:, used] / ours[used], axis=0)
        low, high = ends[0].max(), ends[1].min()
        if low > high or low <= 0 <= high:
            return None
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next(each for each in rounded if low <= each <= high)

    def _listed(self, model: Model | None) -> Floats | None:
        if model is None or model.linear is None:
            return None
        weights = model.linear.weights
        if weights.size != len(self.values):  # or else the last feature stands for the offset
            weights = np.column_stack([weights, model.biases])
        return weights.ravel() if weights.size == len(self.values) else None


def _typed(models: list[tuple[float, ...]], text: str, least_digits: int) -> list[Typed]:
    """Each number counts as rounded like the longest one in the text."""
    has_decimal_commas = "." not in text and re.search(r";|\d \S", text)
    written = re.findall(
        r"\d+,\d+(?=[; ]|$)" if has_decimal_commas else r"\d*\.\d+(?:e-?\d{1,3})?", text
    )
    numbers = [Decimal(each.replace(",", ".")[:40].rstrip("e-")) for each in written]
    digits = max((len(each.as_tuple().digits) for each in numbers), default=SURE_DIGITS)
    places = max(map(_places, numbers), default=SURE_DIGITS)
    return [
        Typed.of(each, max(digits, least_digits), max(places, least_digits - 1)) for each in models
    ]


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


Stop = tuple[int, int]  # after so many visits, with so many updates


class Found(NamedTuple):
    made: tuple[Change, ...]
    state: PointsState
    time: int | None = None


def compare(scene: Scene, text: str, digits: int = 4) -> Steps[Comparison]:
    """With the learner's answer, or with the place on the timeline if that fits."""
    state = scene.state.with_settings(line=None) if scene.state.own_model else scene.state
    if state.kernel:
        raise InputError("With a kernel there are no weights to compare.")
    models = parse_models(text, state, False)
    fit = scene.fit if state is scene.state else (yield from train(state))
    if fit.model is None or not len(state.problem):
        raise InputError(fit.refusal or "There are no training points.")
    size = state.problem.row_count * (state.dimensions + 1)
    if any(len(model) != size for model in models):
        raise InputError(
            f"Only {len(state.model_classes)} of the {len(state.points.classes)} classes have "
            f"training points, so the answer has {size} numbers."
        )
    given, search = Given((yield from scene_at(fit)), digits), _Search(state)
    shown = [fit.model, scene.model] if state is scene.state else [fit.model]

    def compared(models: list[tuple[float, ...]]) -> Steps[Comparison]:
        loose, sure = (_typed(models, text, least) for least in (2, SURE_DIGITS))
        if len(models) > 1:
            return _compare_updates(given, search, loose)
        return _compare_answer(given, search, shown, loose[0], sure[0])

    found = yield from compared(models)
    if found.matches or not state.settings.offset:
        return found
    if (offset_first := parse_models(text, state, True)) == models:
        return found
    other = yield from compared(offset_first)
    if _merit(other) <= _merit(found):
        return found
    said = "Your numbers fit better with the offset first, so they are read that way. {}"
    return replace(found, text=sentence(said, other.text), state=other.state, time=other.time)


def _merit(found: Comparison) -> tuple[bool, bool, int]:
    return found.matches, bool(found.state or found.scale), found.first_wrong or 0


def _compare_answer(
    given: Given, search: "_Search", shown: Sequence[Model | None], loose: Typed, sure: Typed
) -> Steps[Comparison]:
    """`shown` starts with the learner's answer. `sure` takes short numbers to be exact."""
    answer = shown[0].linear if shown[0] else None
    assert answer is not None
    right, found = next((model for model in shown if loose.fits(model)), None), None
    is_short = bool((loose.room > 10 * sure.room).any())
    if right is None or (is_short and not sure.fits(right)):
        found = yield from search.run([sure])
    if right and right.linear and not found:
        text = "Your answer is right, to the digits typed: {}."
        return Comparison(True, sentence(text, given.weights(right.linear)), ())
    if not found and (loose.room > sure.room).any():
        found = yield from search.run([loose])
    start = sentence("With the present settings the answer is {}.", given.weights(answer))
    scale = sure.scale_of(answer)
    if not scale and (rough := loose.scale_of(answer)) and abs(rough - 1) > NEARLY_ONE:
        scale = rough
    if scale:
        kind = "at another scale" if scale > 0 else "with its sides swapped"
        remark = f"Yours is the same boundary {kind}: {show_number(scale)} times these weights."
    else:
        remark = _what_agrees(answer, loose)
    start = sentence("{} {}", start, words(remark)) if remark else start
    if scale and not found:
        return Comparison(False, start, scale=scale)
    return search.result(start, found, "your answer", scale=scale)


def _what_agrees(answer: LinearModel, loose: Typed) -> str:
    """For an answer that is another boundary."""
    ours, theirs = np.array(answer.coefficients), loose.values
    gaps = np.abs(theirs - ours)
    if (gaps <= CLOSE * np.abs(ours)).all() or gaps.max() <= CLOSE / 10 * np.abs(ours).max():
        return f"Yours is within {show_number(gaps.max(), 2)} of it, perhaps from rounding early."
    if not answer.is_line:
        return ""
    if (gaps <= loose.room)[:-1].all():
        if abs(theirs[-1] + ours[-1]) <= loose.room[-1]:
            return "Your θ is right, but θ₀ has the other sign. Some books subtract the offset."
        return "Your θ is right, and only θ₀ differs."
    if len(ours) > 2 and (scale := loose.scale_of(answer, slice(-1))):
        return f"Your θ is {show_number(scale)} times this one, to the digits typed, but θ₀ is not."
    return ""


def _compare_updates(given: Given, search: "_Search", typed: list[Typed]) -> Steps[Comparison]:
    if (run := given.scene.fit.timeline) is None:
        raise InputError("This method takes no steps, so type one answer and not a list.")
    typed = _changes_only(typed, run.problem.first_model)
    place, event = yield from _first_wrong(run, typed)
    if place is None:
        return Comparison(
            True, words(f"Your list of {show_count(len(typed), 'update')} is right."), ()
        )
    text = words(f"Your update {place + 1} is one too many: the run ends before it.")
    if event is not None:
        step = (
            visit_line(given, run, event).term
            if visits_points(run)
            else worked_step(given, run, event)
        )
        text = sentence(f"The first update that differs is number {place + 1}. {{}}", step)
    found = yield from search.run(typed, is_list=True)
    at = {} if found or event is None else {"time": event.after.time}
    return search.result(text, found, "your whole list", first_wrong=place, **at)


def _changes_only(typed: list[Typed], start: LinearModel) -> list[Typed]:
    """A list may also give the start, and the visits that change nothing."""
    kept = [
        b
        for a, b in zip([None, *typed], typed, strict=False)
        if a is None or (a.values != b.values).any()
    ]
    return kept[1:] if kept[0].fits(start) and kept[1:] else kept


def _first_wrong(run: Run, typed: list[Typed]) -> Steps[tuple[int | None, Event | None]]:
    place = 0
    for event in run.events(0):
        if event is None:
            yield None
        elif event.updated or not run.learner.counts_mistakes:
            model = run.weights(event.after)
            if typed[place].fits(model):
                if (place := place + 1) == len(typed):
                    return None, None
            elif not (place and typed[place - 1].fits(model)):  # as if nothing had changed
                return place, event
    return place, None


class _Search:
    """Tries no change, then each one, then each pair. Stopping at another time counts as one."""

    def __init__(self, state: PointsState) -> None:
        self._state, self._end = state, process_time() + SECONDS
        self._is_cut_short = False

    def run(self, typed: list[Typed], is_list: bool = False) -> Steps[Found | None]:
        steps = self._tried(typed, is_list)
        while process_time() < self._end:
            try:
                next(steps)
            except StopIteration as end:
                found: Found | None = end.value
                return found
            yield None
        self._is_cut_short = True
        return None

    def result(self, start: Term, found: Found | None, what: str, **more: Any) -> Comparison:
        if found is None:
            ending = f"No change of one or two conventions gives {what}."
            if self._is_cut_short:
                ending = f"No change of convention that could be tried in time gives {what}."
            return Comparison(False, sentence("{} {}", start, words(ending)), **more)
        texts = " and ".join(each.text for each in found.made)
        flags = tuple(flag for each in found.made for flag in each.flags)
        text = sentence("{} {}", start, words(f"You get {what} with {texts}."))
        return Comparison(False, text, flags, found.state, found.time, **more)

    def _tried(self, typed: list[Typed], is_list: bool) -> Steps[Found | None]:
        every, stopped = list(changes(self._state)), None
        for count in range(3):
            with_a_stop = None
            for made in combinations(every, count):
                if count == 2 and made[0].subjects & made[1].subjects:
                    continue
                state = reduce(lambda state, change: change.apply(state), made, self._state)
                if is_list:
                    found = yield from _as_list(Found(made, state), typed)
                else:
                    found = yield from _as_answer(Found(made, state), typed[0], may_stop=count < 2)
                if found and len(found.made) == count:
                    return found
                with_a_stop = with_a_stop or found
                yield None
            if stopped:
                return stopped
            stopped = with_a_stop
        return stopped


def _as_list(tried: Found, typed: list[Typed]) -> Steps[Found | None]:
    """One pass is run first, since most conventions already differ there."""
    state = tried.state
    for passes in (1, state.settings.passes, max(MORE_PASSES, len(typed))):
        if (run := (yield from train(state.with_settings(passes=passes))).timeline) is None:
            return None
        place, event = yield from _first_wrong(run, typed)
        if place is None:
            return tried if passes <= state.settings.passes else _stopped(tried, run.end.time)
        if event is not None:
            return None
    return None


def _as_answer(tried: Found, typed: Typed, may_stop: bool) -> Steps[Found | None]:
    candidates = [tried] if tried.made else []
    if tried.state.learner.has_timeline:
        try:
            times = yield from _fitting_times(tried.state, typed, may_stop)
        except InputError:  # a learner that refuses these points
            return None
        candidates = [tried if at is None else _stopped(tried, *at) for at in times[:2]]
    for found in candidates:  # only what the learner itself gives is reported
        scene = yield from scene_at((yield from train(found.state)), found.time)
        if found.made and typed.fits(scene.model):
            return found
    return None


def _fitting_times(state: PointsState, typed: Typed, may_stop: bool) -> Steps[list[Stop | None]]:
    """When a quick run in floats gives the answer: None for T passes; whole passes first."""
    learner, problem, passes = state.learner, state.problem, state.settings.passes
    assert isinstance(learner, IterativeLearner)
    length, now, time, updates = _pass_length(state), learner.first_state(problem), 0, 0
    now = list(map(float, now)) if isinstance(learner, SubgradientLearner) else now
    most = max(passes + 1, min(MORE_PASSES, MORE_VISITS // length)) if may_stop else passes
    size, stops = max(1, int(1000 / learner.visit_cost(problem))), []
    for _ in range(most):
        visits = iter(
            learner.visits(problem, slice(None) if problem.order is None else problem.order)
        )
        while chunk := list(islice(visits, 1 if may_stop and time < EARLY_VISITS else size)):
            now, updated, made, *_ = learner.visit(chunk, now, problem, time)
            time, updates = time + len(chunk), updates + len(updated)
            if made < len(chunk):  # it overflowed
                return []
            is_due = time == passes * length or (may_stop and (made == 1 or time % length == 0))
            if (
                is_due
                and (updates or time == passes * length)
                and typed.fits(learner.answer(now, problem, time))
            ):
                if time == passes * length:
                    return [None]
                stops.append((time, updates))
            yield None
    return [*sorted(stops, key=lambda stop: stop[0] % length != 0)]


def _pass_length(state: PointsState) -> int:
    assert isinstance(state.learner, IterativeLearner)
    return -(-len(state.problem) // state.learner.batch_size(state.problem))


def _stopped(tried: Found, visits: int, updates: int = 0) -> Found:
    state, length = tried.state, _pass_length(tried.state)
    passes = -(-visits // length)
    stop = setting(f"T = {show_count(passes, 'pass', 'passes')}", passes=passes)
    if visits % length == 0:
        return Found((*tried.made, stop), stop.apply(state))
    is_longer = passes > state.settings.passes
    unit = "step" if state.learner.key == "descent" else "visit"
    count = (updates, "update") if state.learner.key == "perceptron" else (visits, unit)
    flags = (*(stop.flags if is_longer else ()), f"--visits={visits}")
    stop = stop._replace(text=f"a stop after {show_count(*count)}", flags=flags)
    return Found((*tried.made, stop), stop.apply(state) if is_longer else state, visits)

"""Seeded homework, solved again in fractions, and a check of every line and cell of its working.

python -m tests.explain.working_check 1000     checks that many, and compiles their LaTeX
"""

import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction as F
from itertools import pairwise
from pathlib import Path

import numpy as np

from lcgui.base.maths.document import Document, Line, as_latex
from lcgui.base.maths.terms import Kind
from lcgui.base.maths.writers import plain
from lcgui.base.steps import finish
from lcgui.explain.points.working import working
from lcgui.learn.learners import LEARNERS
from lcgui.state.points.fit import fit_main
from lcgui.state.points.scene import scene_at
from tests.learn.oracles import solve
from tests.state.points.scenes import state_of

KINDS = [*LEARNERS, "hard", "line", "logistic line", "logistic descent", "kernel svm", "kernel"]


def homework(seed):
    """Rows [x…, class], and settings."""
    draw, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    size, classes = draw.choice([1, 2, 2, 2, 3]), draw.choice([2, 2, 2, 3])
    unit = draw.choice([1, 1, 1, F(1, 2), F(1, 10)])
    count = draw.randint(classes + (size + 1 if kind == "lda" else 1), 8)
    rows = [[*(draw.randint(-3, 3) * unit for _ in range(size)), k % classes] for k in range(count)]
    settings = {"algorithm": kind if kind in LEARNERS else "svm", "passes": draw.randint(1, 3)}
    settings |= {
        "lam": draw.choice([F(1, 10), F(1, 2), 1]),
        "offset": kind == "lda" or draw.random() < 0.75,
    }
    settings["ties"] = draw.choice(["mistake", "mistake", "negative", "positive"])
    weights = [
        draw.randint(-4, 4) * F(1, 2) for _ in range((size + 1) * (1 if classes == 2 else 3))
    ]
    if kind in ("hard", "kernel svm"):
        settings["hard_margin"] = kind == "hard" or draw.random() < 0.5
    if kind == "hard" and classes == 2:
        rows = [[*x, int(dot(weights, x) > F(1, 100))] for *x, _ in rows]
    if "line" in kind:
        settings |= {"line": weights, "algorithm": "svm" if kind == "line" else "logistic"}
    if kind == "logistic descent":
        settings |= {"algorithm": "descent", "loss": "logistic"}
    if "kernel" in kind:
        settings |= {
            "kernel": draw.choice(["poly", "poly", "rbf"]),
            "gamma": draw.choice([1, F(1, 2)]),
        }
        settings["algorithm"] = "svm" if "svm" in kind else "perceptron"
    elif (
        "start" in LEARNERS[settings["algorithm"]].takes
        and draw.random() < 0.4
        and kind != "newton"
    ):
        settings |= {"start": weights, "step": draw.choice([F(1, 2), F(1, 10)])}
    if kind in ("svm", "line", "pegasos", "descent"):
        settings["delta"] = draw.choice([1, 1, 2])
    return rows, settings


def scene_for(rows, settings):
    floats = {
        k: tuple(map(float, v)) if isinstance(v, list) else float(v) if isinstance(v, F) else v
        for k, v in settings.items()
    }
    state = state_of([[*map(float, row[:-1]), row[-1]] for row in rows], **floats)
    return finish(scene_at(finish(fit_main(state))))


def as_text(document):
    lines = []
    for block in document.blocks():
        rows = (
            [[block.term]]
            if isinstance(block, Line)
            else [block.titles, *(row.cells for row in block.rows)]
        )
        lines += ["\t".join(map(plain, cells)) for cells in rows]
    return "\n".join(lines)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=False))


class Open(Exception):
    """A term with a name that the check has no value for."""


def evaluate(term, known, nudged=None):
    """An array of fractions. The rounded number `nudged` is moved by half of its last digit."""
    kind, text = term.kind, term.text.replace("−", "-")
    if kind in (Kind.NUMBER, Kind.ROUNDED):
        half = F(10) ** (math.floor(math.log10(float(text))) - 3) / 2 if term is nudged else 0
        return np.array([F(text) + half])
    if text != "(" and (name := plain(term)) in known:
        return np.array(known[name], dtype=object).ravel()
    if not term.parts or kind is Kind.SENTENCE:
        raise Open
    a, *rest = parts = [evaluate(each, known, nudged) for each in term.parts]
    match kind:
        case Kind.SIGNED:
            return -a if text == "-" else a
        case Kind.SUM:
            assert len({len(each) for each in parts}) == 1, plain(term)
            return sum(parts)
        case Kind.PRODUCT:
            return np.array([a @ rest[0]]) if min(len(a), len(rest[0])) > 1 else a * rest[0]
        case Kind.QUOTIENT:
            return a / rest[0]
        case Kind.POWER:
            return a ** int(rest[0][0])
        case Kind.BRACKETS if text == "‖":
            return np.array([math.sqrt(a @ a)])
        case Kind.BRACKETS:
            return abs(a) if text == "|" else np.concatenate(parts)
        case Kind.CALL if text in ("max", "sqrt", "exp", "log"):
            return np.array([max(a) if text == "max" else getattr(math, text)(a[0])])
        case Kind.COLOURED:
            return a
    raise Open


def with_error(term, known):
    value = evaluate(term, known)
    rounded = [each for each in term.walk() if each.kind is Kind.ROUNDED]
    is_exact = all(isinstance(each, F | int) for each in value)
    error = sum(abs(evaluate(term, known, each) - value) for each in rounded) * 1.02
    return value, error + (0 if is_exact and not rounded else 1e-9 * (1 + abs(value)))


def shows(term, value):
    """Exactly, unless the term is marked as rounded or the value is a float."""
    shown, error = with_error(term, {})
    value = np.array(value, dtype=object).ravel()
    error = error + np.array([1e-9 * (1 + abs(v)) * isinstance(v, float) for v in value])
    assert len(shown) == len(value) and (abs(shown - value) <= error).all(), (plain(term), value)


def check_relations(term, known, tally):
    for each in term.walk():
        if each.kind is not Kind.RELATION:
            continue
        sides = []
        for sign, side in zip("=" + each.text, each.parts, strict=True):
            try:
                sides.append((sign, side, *with_error(side, known)))
            except Open:
                sides = sides if sign in "=≈" else []
        for (_, left, a, error), (sign, right, b, more) in pairwise(sides):
            room, gap = error + more, a - b
            holds = {"<": gap < room, "≤": gap <= room, ">": gap > -room, "≥": gap >= -room}
            assert holds.get(sign, abs(gap) <= room).all(), (plain(each), a, b)
            assert sign != "=" or not (left.has(Kind.ROUNDED) or right.has(Kind.ROUNDED)), plain(
                each
            )
            tally["relations"] += 1


class Pencil:
    """The textbook's rules. Weights are rows (w, b), or under a kernel (counts, b)."""

    def __init__(self, rows, settings):
        self.x, self.labels = [row[:-1] for row in rows], [row[-1] for row in rows]
        self.get, self.n = settings.get, len(rows)
        self.classes, self.offset = max(2, max(self.labels) + 1), int(settings["offset"])
        self.y = [2 * label - 1 for label in self.labels]
        self.lam, self.delta = F(settings["lam"]), settings.get("delta", 1)
        self.is_logistic = (
            settings["algorithm"] in ("logistic", "newton", "lda") or "loss" in settings
        )
        self.mistakes = []  # whether each visit was one
        self.gram = [[self.kernel(a, b) for b in self.x] for a in self.x]
        self.phi = [[*row, self.offset] for row in (self.gram if self.get("kernel") else self.x)]

    def kernel(self, a, b):
        if self.get("kernel") == "rbf":
            return math.exp(
                -self.get("gamma") * sum((p - q) ** 2 for p, q in zip(a, b, strict=True))
            )
        return (self.get("gamma") * dot(a, b) + 1) ** 2 if self.get("kernel") else dot(a, b)

    def rows(self, listed):
        shape = 1 if self.classes == 2 else self.classes, len(self.phi[0])
        rows = np.array(listed or [F(0)] * math.prod(shape), dtype=object).reshape(shape)
        rows[:, -1] *= self.offset
        return rows

    def scores(self, rows, i):
        return [dot(row, self.phi[i]) for row in rows]

    def predicted(self, scores):
        scores = scores if len(scores) > 1 else [0, *scores]
        tied = [k for k, s in enumerate(scores) if s == max(scores)]
        return tied[-1 if self.get("ties") == "positive" else 0]

    def agreement(self, scores, i):
        if len(scores) == 1:
            return self.y[i] * scores[0]
        own = self.labels[i]
        return scores[own] - max(s for k, s in enumerate(scores) if k != own)

    def errors(self, rows):
        return sum(self.predicted(self.scores(rows, i)) != k for i, k in enumerate(self.labels))

    def loss(self, rows, i, at_corner=False):
        """And its slope in each score."""
        scores, own = self.scores(rows, i), self.labels[i]
        scores = scores if len(scores) > 1 else [0, *scores]
        if self.is_logistic:
            whole = sum(map(math.exp, scores))
            slopes = [math.exp(s) / whole - (k == own) for k, s in enumerate(scores)]
            return math.log(whole) - scores[own], slopes[-len(rows) :]
        short = [s - scores[own] + self.delta for s in scores]
        slopes = [int(k != own and (s > 0 or (at_corner and s == 0))) for k, s in enumerate(short)]
        slopes[own] = -sum(slopes)
        return sum(max(0, s) for s in short) - self.delta, slopes[-len(rows) :]

    def objective(self, rows):
        mean = sum(self.loss(rows, i)[0] for i in range(self.n)) / F(self.n)
        return mean + self.lam / 2 * (rows[:, :-1] ** 2).sum()

    def gradient(self, rows):
        slopes = np.array([self.loss(rows, i)[1] for i in range(self.n)], dtype=object)
        whole = slopes.T @ np.array(self.phi, dtype=object) / F(self.n)
        whole[:, :-1] += self.lam * rows[:, :-1]
        return whole

    def hessian(self, rows):
        size = len(self.x[0]) + self.offset
        chances = [1 / (1 + math.exp(-self.scores(rows, i)[0])) for i in range(self.n)]
        mean = (
            sum(
                p * (1 - p) * np.outer(x, x).astype(float)
                for p, x in zip(chances, self.phi, strict=True)
            )
            / self.n
        )
        return (mean + np.diag([float(self.lam)] * len(self.x[0]) + [0]))[:size, :size]

    def run(self):
        """The weights before the first visit or step, and after each."""
        key, history = self.get("algorithm"), [self.rows(self.get("start"))]
        for t in range(self.get("passes") * (1 if key in ("descent", "newton") else self.n)):
            rows, i = history[-1].copy(), t % self.n
            if key == "descent":
                rows = rows - self.get("step", F(1, 10)) * self.gradient(rows)
            elif key == "newton":
                step = solve(
                    self.hessian(rows).tolist(),
                    self.gradient(rows)[0][: len(self.x[0]) + self.offset],
                )
                rows[0, : len(step)] -= step
            elif key == "pegasos":
                eta = self.eta(t + 1)
                change = np.outer(
                    self.loss(rows, i, at_corner=True)[1], np.array(self.phi[i], dtype=object)
                )
                rows[:, :-1] *= 1 - eta * self.lam
                rows = rows - eta * change
            else:
                self.perceptron_visit(rows, i)
            history.append(rows)
        return history

    def eta(self, t):
        return self.get("step") or (1 / math.sqrt(t) if t > 1 else 1)

    def perceptron_visit(self, rows, i):
        scores, own = self.scores(rows, i), self.labels[i]
        every = scores if len(scores) > 1 else [0, *scores]
        rival = self.predicted([-math.inf if k == own else s for k, s in enumerate(every)])
        is_tie = every[rival] == every[own] and self.get("ties") == "mistake"
        self.mistakes.append(self.predicted(scores) != own or is_tie)
        if self.mistakes[-1]:
            x = (
                [*(int(k == i) for k in range(self.n)), self.offset]
                if self.get("kernel")
                else self.phi[i]
            )
            for k, sign in [(0, self.y[i])] if len(rows) == 1 else [(own, 1), (rival, -1)]:
                rows[k] += sign * self.get("step", 1) * np.array(x, dtype=object)


def check_working(seed, tally):
    """The document, or None where the problem has no answer."""
    rows, settings = homework(seed)
    scene = scene_for(rows, settings)
    if scene.model is None:
        return None
    document, pencil = finish(working(scene)), Pencil(rows, settings)
    model, key, history = scene.model, settings["algorithm"], []
    if "line" in settings:
        final = pencil.rows(settings["line"])
    elif LEARNERS[key].has_timeline and (key != "newton" or model.is_line):
        history = pencil.run()
        final = {
            "averaged": sum(history[1:]) / F(len(history) - 1),
            "pocket": min(history, key=pencil.errors),
        }.get(key, history[-1])
    else:  # an optimum, whose conditions are checked below
        weights = model.linear.weights if model.linear else model.dual.duals
        final = np.column_stack([weights, model.biases]).astype(object)
    if key == "logistic" and "line" not in settings:
        assert abs(pencil.gradient(final)).max() < 1e-9
    pencil.final_scores = [pencil.scores(final, i)[0] for i in range(pencil.n)]
    if key == "lda":
        check_discriminant(pencil, final)
    facts = {"Δ": pencil.delta, "λ": pencil.lam, "n": pencil.n, "C": 1 / (pencil.n * pencil.lam)}
    if key == "descent":
        facts["η"] = settings.get("step", F(1, 10))
    alphas = scene.alphas.tolist() if key == "svm" and "line" not in settings else None
    if alphas and model.is_line:
        check_optimum(
            pencil,
            final,
            alphas,
            " ".join(plain(b.term) for b in document.blocks() if isinstance(b, Line)),
            tally,
        )
        facts |= {plain_index("α", k + 1): alpha for k, alpha in enumerate(alphas)}
    for title, blocks in document.sections:
        for block in blocks:
            at = history[0] if title.startswith("Step") and history else final
            if isinstance(block, Line):
                time = block.spot.time
                if time is not None:
                    at = history[time] if history else None
                elif (
                    title == "The answer"
                    and history
                    and not re.search("mean|pocket|counts", plain(block.term))
                ):
                    at = history[-1]
                is_about_one = title not in ("The rule", "The problem") or time is not None
                known = facts | (
                    names_of(pencil, at)
                    if at is not None and is_about_one and (history or key != "newton")
                    else {}
                )
                check_line(block, known, pencil, history, tally)
                if history or key != "newton":
                    check_statements(block, pencil, at, history)
            elif history or key != "newton":
                for row in block.rows:
                    check_row(
                        dict(zip(map(plain, block.titles), row.cells, strict=True)),
                        row.spot,
                        pencil,
                        history,
                        at,
                        alphas,
                        tally,
                    )
    tally[KINDS[seed % len(KINDS)]] += 1
    return document


def plain_index(letter, number):
    return letter + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def names_of(pencil, rows):
    weights, is_dual = rows[:, :-1], pencil.get("kernel")
    square = (
        sum(w @ np.array(pencil.gram, dtype=object) @ w for w in weights)
        if is_dual
        else (weights**2).sum()
    )
    size = math.sqrt(max(square, 0))
    found = {"‖θ‖": size, "‖W‖": size} | ({"d": pencil.delta / size} if size else {})
    losses = [pencil.loss(rows, i)[0] for i in range(pencil.n)]
    found |= {"mean loss": sum(losses) / F(pencil.n), "Σ loss": sum(losses)}
    found["J"] = found["mean loss"] + pencil.lam / 2 * square
    if len(rows) == 1:
        found["θ₀"] = rows[0, -1]
    if len(rows) == 1 and is_dual and pencil.mistakes:
        found["α"] = abs(weights[0])
    if len(rows) == 1 and not is_dual:
        found |= {
            "θ": weights[0],
            "∇J": pencil.gradient(rows)[0][: len(weights[0]) + pencil.offset],
        }
        found |= {plain_index("θ", k + 1): w for k, w in enumerate(weights[0])}
    return found


def check_line(line, known, pencil, history, tally):
    text, term = plain(line.term), line.term
    if "not unique" in text:  # the other α must do as well
        other = {
            r.parts[0].text: float(evaluate(r.parts[1], {})[0])
            for r in term.walk()
            if r.kind is Kind.RELATION
        }
        change = [
            (
                other.get(f"α_{k + 1}", known[plain_index("α", k + 1)])
                - known[plain_index("α", k + 1)]
            )
            * y
            for k, y in enumerate(pencil.y)
        ]
        scale = max(map(abs, change))
        assert (
            scale > 1e-6
            and abs(np.array(pencil.gram, float) @ change).max()
            < 1e-3 * np.abs(pencil.gram).max() * max(other.values()) + 1e-9
        ), text
        return
    if text.startswith(("Multiplied out", "Its equation")):
        if pencil.get("algorithm") == "newton" and not history:
            return
        [sides] = [r.parts for r in term.walk() if r.kind is Kind.RELATION]
        polynomial = sides[text.startswith("Multiplied")]
        for x, score in zip(pencil.x, pencil.final_scores, strict=True):
            value, error = with_error(
                polynomial, {plain_index("x", k + 1): v for k, v in enumerate(x)}
            )
            assert abs(value - score) <= error + 1e-8, text
        return
    if text.startswith("Point ") and len(line.spot.rows) == 1:
        [i], time = line.spot.rows, line.spot.time
        if history and time and " z " in text and "z < Δ" not in text:
            before, after = (pencil.scores(history[t], i) for t in (time - 1, time))
            z_values = [
                r for r in line.term.walk() if r.kind is Kind.RELATION and r.parts[0].text == "z"
            ]
            for relation, score in zip(z_values, (before, after), strict=False):
                shows(relation.parts[1], pencil.agreement(score, i))
            known = known | {"s": before}
    check_relations(term, known, tally)


def stated(term):
    """The formulas of a sentence that are no relations."""
    if term.kind is Kind.SENTENCE:
        return [each for part in term.parts for each in stated(part)]
    return [] if term.kind in (Kind.WORDS, Kind.NAME, Kind.RELATION) else [term]


def check_statements(line, pencil, rows, history):
    """The numbers and verdicts that stand in a line's words. `rows` are the weights there."""
    text, values, time = plain(line.term), stated(line.term), line.spot.time
    width, wanted = len(pencil.x[0]) + pencil.offset, []
    if text.startswith("The points are"):
        wanted = [*pencil.x, *(pencil.y if pencil.classes == 2 else [])]
    elif re.search(r"A: [(\d−]", text):
        wanted = [*rows[:, :width]]
    elif "log-likelihood" in text:
        wanted = [-sum(pencil.loss(rows, i)[0] for i in range(pencil.n))]
    elif found := re.search("J (falls to|rises to|stays at)", text):
        old, new = (pencil.objective(history[t]) for t in (time - 1, time))
        assert found[1][0] == ("s" if math.isclose(old, new) else "rf"[bool(new < old)]), text
        wanted = [new]
    elif "sum of the gradients" in text:
        k = "ABC".index(text[10]) if text.startswith("For class") else 0
        penalty = pencil.lam * np.append(rows[k, :-1], 0)
        wanted = [pencil.n * (pencil.gradient(rows)[k] - penalty)[:width]]
    elif text.startswith("H⁻¹"):
        values = line.term.parts[1:]
        wanted = [solve(pencil.hessian(rows).tolist(), pencil.gradient(rows)[0][:width])]
    for value, number in zip(values[len(values) - len(wanted) :], wanted, strict=True):
        shows(value, number)
    if found := re.search(r"Errors: (\d+)|(\d+) errors?\.", text):
        is_close = any(
            0 < abs(pencil.agreement(pencil.scores(rows, i), i)) < 1e-9 for i in range(pencil.n)
        )
        assert is_close or int(found[1] or found[2]) == pencil.errors(rows), text
    if found := re.search(r"and (\d+) mistakes?,", text):
        assert int(found[1]) == sum(pencil.mistakes), text
    if pencil.mistakes and time and text.startswith("Point "):
        assert ("a mistake" in text) == pencil.mistakes[time - 1], text
    if found := re.match(r"(.*) ha(ve|s) z < Δ", text):
        inside = [i + 1 for i in range(pencil.n) if pencil.loss(history[time - 1], i)[0] > 0]
        assert [*map(int, re.findall(r"\d+", found[1]))] == inside, text


def check_row(cells, spot, pencil, history, rows, alphas, tally):
    after = None
    if spot.time is not None:
        rows, after = history[spot.time - 1], history[spot.time]
    expected = {}
    if "point" in cells:
        i = int(cells["point"].text) - 1
        scores, own = pencil.scores(rows, i), pencil.labels[i]
        size = names_of(pencil, rows)["‖θ‖"] or math.nan
        loss, slopes = pencil.loss(rows, i)
        z = pencil.agreement(scores, i)
        expected = {
            "point": i + 1,
            "x": pencil.x[i],
            "y": pencil.y[i],
            "class": "ABC"[own],
            "s": scores,
            "scores": scores,
            "z": z,
            "loss": loss,
        }
        guess = pencil.predicted(scores)
        expected["ŷ"] = 2 * guess - 1 if len(scores) == 1 else "ABC"[guess]
        if (
            any(isinstance(s, float) for s in scores)
            and np.diff(sorted(scores if len(scores) > 1 else [0, *scores]))[-1] < 1e-9
        ):
            cells.pop("ŷ", None)  # a tie that floats cannot decide
        expected |= {
            "P(y)": math.exp(-loss),
            "p": 1 / (1 + math.exp(-scores[0])) if pencil.is_logistic else None,
            "g": slopes,
            "α": alphas and alphas[i],
            "η": pencil.eta(spot.time or 1),
        }
        expected |= {
            "g·(x, 1)": [slopes[0] * v for v in pencil.phi[i]],
            "g·x": [slopes[0] * v for v in pencil.x[i]],
        }
        expected |= {"distance |s|/‖θ‖": abs(scores[0]) / size, "signed": z / size}
        if after is not None:
            expected["new α"] = (
                abs(after[0 if len(after) == 1 else own][i]) if pencil.get("kernel") else None
            )
    elif "K" in cells:
        i = int(cells.pop("K").text) - 1
        expected = {title: pencil.gram[i][int(title) - 1] for title in cells}
    elif "H" in cells:
        row = [*cells][1:].index(plain(cells.pop("H")))
        expected = dict(zip(cells, pencil.hessian(rows)[row].tolist(), strict=True))
    elif "S" in cells:
        row = [*cells][1:].index(plain(cells.pop("S")))
        expected = dict(zip(cells, moments(pencil)[1][row], strict=True))
    elif "μ" in cells:
        k = pencil.labels[spot.rows[0]]
        expected = {
            "y": 2 * k - 1,
            "class": "ABC"[k],
            "points": pencil.labels.count(k),
            "μ": moments(pencil)[0][k],
        }
    if after is not None:
        expected |= {
            "new θ": after[0, :-1],
            "new θ₀": after[0, -1],
            "step": spot.time,
            "pass": -(-spot.time // pencil.n),
        }
        expected["new J"] = None if pencil.get("kernel") else pencil.objective(after)
        expected["errors"] = pencil.errors(after)
    for title, cell in cells.items():
        tally["cells"] += 1
        if not plain(cell):
            assert title == "pass" or (after == rows).all()
        elif title == "new rows":
            for name, vector in pairwise(
                part for each in cell.parts for part in each.parts if part.kind is not Kind.WORDS
            ):
                if name.kind is Kind.NAME:
                    shows(vector, after["ABC".index(name.text)][: len(pencil.x[0]) + pencil.offset])
        elif isinstance(expected[title], str):
            assert plain(cell) == expected[title]
        else:
            shows(cell.parts[0] if cell.kind is Kind.RELATION else cell, expected[title])
            check_relations(cell, {"Δ": pencil.delta}, tally)


def moments(pencil):
    x, labels = np.array(pencil.x, dtype=object) * F(1), np.array(pencil.labels)
    means = np.array(
        [x[labels == k].sum(axis=0) / int((labels == k).sum()) for k in range(pencil.classes)]
    )
    return means, (x - means[labels]).T @ (x - means[labels]) / pencil.n


def check_discriminant(pencil, rows):
    means, covariance = moments(pencil)
    wanted = means if len(rows) > 1 else means[1:] - means[:1]
    assert abs(rows[:, :-1] @ covariance - wanted).max() < 1e-9
    if weights := [
        solve(covariance.tolist(), mean) for mean in means if solve(covariance.tolist(), mean)
    ]:
        shares = np.bincount(pencil.labels) / pencil.n
        biases = np.log(shares) - [dot(w, mean) / 2 for w, mean in zip(weights, means, strict=True)]
        assert abs(rows[:, -1] - (biases if len(rows) > 1 else np.diff(biases))).max() < 1e-7


def check_optimum(pencil, rows, alphas, text, tally):
    """The conditions of Karush, Kuhn and Tucker, and whether they leave α any freedom."""
    cost = math.inf if pencil.get("hard_margin") else 1 / (pencil.n * pencil.lam)
    duals, near = np.multiply(alphas, pencil.y), 1e-8 * max(1, *alphas)
    z = np.multiply(pencil.y, np.array(pencil.gram, float) @ duals + rows[0, -1]) - pencil.delta
    assert np.allclose(
        z + pencil.delta,
        [y * float(pencil.scores(rows, i)[0]) for i, y in enumerate(pencil.y)],
        atol=1e-7,
    )
    assert abs(duals.sum()) * pencil.offset < near and "this is the optimum" in text
    assert all(
        -near < a < cost + near and (s < 1e-7 or a < near) and (s > -1e-7 or a > cost - near)
        for a, s in zip(alphas, z, strict=True)
    )
    if names_of(pencil, rows)["‖θ‖"] > 1e-7 and pencil.get("kernel") != "rbf":
        from scipy.optimize import linprog

        kept = np.vstack([np.array(pencil.gram, float), [pencil.offset] * pencil.n]) * pencil.y
        bounds = [
            (0, min(cost, 1e9)) if abs(s) < 1e-7 else (a, a) for a, s in zip(alphas, z, strict=True)
        ]
        way = np.sqrt(np.arange(2, pencil.n + 2) + 0.3)
        low, high = (
            linprog(k * way, A_eq=kept, b_eq=kept @ alphas, bounds=bounds).x for k in (1, -1)
        )
        assert (abs(high - low).max() > 1e-5 * max(alphas)) == ("not unique" in text)
        tally["α not unique"] += "not unique" in text


def compile_latex(documents):
    sections = [section for each in documents for section in each.sections]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.tex").write_text(
            as_latex(Document(documents[0].title, sections)), "ascii"
        )
        command = [
            "pdflatex",
            "-halt-on-error",
            "-interaction=nonstopmode",
            "-draftmode",
            "all.tex",
        ]
        ended = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace"
        )
    assert ended.returncode == 0, ended.stdout[-1500:]
    return ended.stdout


if __name__ == "__main__":
    tally, documents, seed = Counter(), [], 0
    while len(documents) < int(sys.argv[1]):
        try:
            documents += filter(None, [check_working(seed, tally)])
        except Exception as error:
            error.add_note(f"seed {seed}: {homework(seed)}")
            raise
        seed += 1
    print(dict(tally), "too wide:", compile_latex(documents).count("Overfull \\hbox"))

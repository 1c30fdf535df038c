"""Independent solvers, and awkward point sets to try them on."""

from decimal import Decimal, localcontext
from fractions import Fraction

import clarabel
import numpy as np
from scipy import sparse

SHAPES = [
    "clouds",
    "apart",
    "shifted",
    "scaled",
    "lopsided",
    "duplicated",
    "collinear",
    "grid",
    "noise",
]


def awkward_points(shape, seed, class_count=2, most=60):
    random = np.random.default_rng(seed)
    count = int(random.integers(class_count, most))
    labels = random.integers(class_count, size=count)
    labels[:class_count] = np.arange(class_count)
    apart = 12 if shape == "apart" else random.choice([0.5, 2, 10])
    xy = random.normal(size=(count, 2)) + apart * random.normal(size=(class_count, 2))[labels]
    if shape == "shifted":
        xy += random.choice([-1e6, 1e3, 1e6], size=2)
    elif shape == "scaled":
        xy *= random.choice([1e-6, 1e-3, 1e3, 1e6])
    elif shape == "lopsided":
        xy *= random.choice([1e-6, 1e-3, 1, 1e3, 1e6], size=2)
    elif shape == "duplicated":
        xy = xy[random.integers(max(1, count // 4), size=count)]
    elif shape == "collinear":
        xy = np.outer(xy[:, 0], random.choice([0, 1, -0.3, 2], size=2)) + random.integers(3, size=2)
    elif shape == "grid":
        xy = np.round(xy) * random.choice([1, 0.1])
    elif shape == "noise":
        xy = random.integers(-2, 3, size=(count, 2)).astype(float)
    return xy, labels


TABLES = ["plain", "wide", "constant", "repeated", "scales", "wide scales", "counts", "twins"]


def awkward_table(shape, seed, class_count=2):
    random = np.random.default_rng(seed)
    count, width = int(random.integers(20, 120)), int(random.choice([1, 3, 6, 12, 25]))
    if "wide" in shape:
        count, width = int(random.integers(class_count + 2, 30)), int(random.integers(30, 120))
    labels = random.integers(class_count, size=count)
    labels[:class_count] = np.arange(class_count)
    centres = random.choice([0, 0.3, 2]) * random.normal(size=(class_count, width))
    inputs = random.normal(size=(count, width)) + centres[labels]
    if shape == "constant":
        inputs[:, ::2] = random.choice([0, 1, -700], size=inputs[0, ::2].shape)
    elif shape == "repeated":
        inputs = inputs[:, random.integers(width, size=2 * width)]
    elif "scales" in shape:
        inputs = (inputs + random.choice([0, 10], width)) * 10.0 ** random.integers(-3, 5, width)
    elif shape == "counts":
        inputs = (inputs > 0.8).astype(float)
    elif shape == "twins":
        inputs = inputs[random.integers(count // 3, size=count)]
    return inputs, labels


def term_matrix(xy, labels, class_count, offset):
    """One row per hinge term, over the unknowns (weights, then bias) of each class in turn."""
    inputs = np.column_stack([xy, np.full(len(xy), float(offset))])
    if class_count == 2:
        return inputs * np.where(labels == 1, 1, -1)[:, None]
    units = np.eye(class_count)
    return np.array(
        [
            np.kron(units[own] - units[rival], x)
            for x, own in zip(inputs, labels, strict=True)
            for rival in range(class_count)
            if rival != own
        ]
    )


def plain_objective(xy, labels, weights, biases, lam, delta):
    rows = term_matrix(xy, labels, max(2, len(biases)), True)
    agreements = rows @ np.column_stack([weights, biases]).ravel()
    return np.maximum(0, delta - agreements).sum() / len(xy) + lam / 2 * np.sum(weights**2)


def qp_solution(xy, labels, class_count, lam, delta, offset=True):
    """Clarabel's weights and biases. It gets centred, scaled points, to do its best."""
    centre = xy.mean(axis=0) * offset
    scale = np.abs(xy - centre).max(axis=0)
    scale[scale < 1e-9] = 1
    rows = term_matrix((xy - centre) / scale, labels, class_count, offset)
    terms, unknowns = rows.shape
    curvature = np.resize([*(len(xy) * lam / scale**2), 0], unknowns)
    slacks = sparse.eye(terms)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-13
    found = clarabel.DefaultSolver(
        sparse.diags(np.append(curvature, np.zeros(terms))).tocsc(),
        np.append(np.zeros(unknowns), np.ones(terms)),
        sparse.bmat([[-sparse.csc_matrix(rows), -slacks], [None, -slacks]]).tocsc(),
        np.append(np.full(terms, -float(delta)), np.zeros(terms)),
        [clarabel.NonnegativeConeT(2 * terms)],
        settings,
    ).solve()
    matrix = np.reshape(found.x[:unknowns], (-1, xy.shape[1] + 1))
    weights = matrix[:, :-1] / scale
    return weights, matrix[:, -1] * offset - weights @ centre


def kernel_coordinates(inputs, degree, gamma, coef0, offset):
    with localcontext(prec=120):
        exact = np.frompyfunc(Decimal, 1, 1)(inputs)
        gram = (Decimal(gamma) * exact @ exact.T + Decimal(coef0)) ** degree
        return gram_coordinates(gram, offset, 1e-90)


def gram_coordinates(gram, offset, least):
    """Points with these products, by Cholesky's method in decimals.

    With an offset, they are shifted so that the first is at the origin.
    """
    least, columns = gram.diagonal().max() * Decimal(least), []
    if offset:
        gram = gram - gram[:1] - gram[:, :1] + gram[0, 0]
    while gram.diagonal().max() > least:
        pivot = gram.diagonal().argmax()
        columns.append(gram[pivot] / gram[pivot, pivot].sqrt())
        gram = gram - np.outer(columns[-1], columns[-1])
    return np.array(columns or [[0] * len(gram)], dtype=float).T


def solve(matrix, right):
    """By elimination in the entries' own arithmetic. None if it is singular."""
    rows = [
        [*(Fraction(v) if isinstance(v, int) else v for v in (*row, b))]
        for row, b in zip(matrix, right, strict=True)
    ]
    for k in range(len(rows)):
        best = max(range(k, len(rows)), key=lambda r: abs(rows[r][k]))
        if abs(rows[best][k]) < 1e-13:
            return None
        rows[k], rows[best] = rows[best], rows[k]
        rows[k] = [v / rows[k][k] for v in rows[k]]
        rows = [
            row if r == k else [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
            for r, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]


def proven_optimum(rows, curvature, delta, near):
    """The minimum of curvature·‖w‖²/2 + Σ max(0, Δ − row·w), solved and proved in fractions.

    `near` only tells which terms lie on the margin, and which are violated.
    """
    leads = rows @ near / delta
    is_on, is_violated = np.abs(leads - 1) < 1e-6, leads <= 1 - 1e-6
    rows = np.vectorize(Fraction)(rows)
    curvature, delta, held = Fraction(curvature), Fraction(delta), rows[is_on]
    pull = rows[is_violated].sum(axis=0)
    shares = np.array(solve((held @ held.T).tolist(), list(curvature * delta - held @ pull)))
    w = (pull + shares @ held) / curvature
    assert all(0 <= each <= 1 for each in shares)
    assert ((rows @ w < delta) == is_violated).all()
    return w.astype(float)

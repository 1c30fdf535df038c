"""Whether some linear classifier gets every point strictly right.

By Gordan's theorem, either some w has every aⱼ·w > 0, or 0 lies in the convex hull of the aⱼ.
The simplex method, in integers, finds whichever exists. A coordinate counts as the decimal that
it prints as, so (0, 0.1), (0.1, 0.2) and (0.2, 0.3) are on one line, as their author meant.

The integers grow with the number of features. With many, floats look for the same two proofs, and
a gap between the classes of under about 1e-9 of the features' ranges counts as none.
"""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np

from lcgui.base.arrays import Floats, Ints
from lcgui.base.errors import InputError
from lcgui.base.steps import Steps
from lcgui.learn.features.feature_maps import FeatureMap, polynomial, product_count
from lcgui.learn.features.kernels import Kernel, Polynomial
from lcgui.learn.inputs import Inputs, is_sparse
from lcgui.learn.losses import leads
from lcgui.learn.model import KernelModel, LinearModel, Model
from lcgui.learn.solvers.factorisation import check_size
from lcgui.learn.solvers.interior_point import approach
from lcgui.learn.solvers.kernel_svm import solve_kernel_svm
from lcgui.learn.solvers.svm import solve_svm
from lcgui.learn.solvers.terms import Terms, input_columns, terms_of
from lcgui.learn.solvers.units import in_units
from lcgui.learn.solvers.weight_space import WeightSpace

FEW_UNKNOWNS = 8
MOST_SPARSE = 2000  # equations
MOST_EXACT = 40  # unknowns, for what floats leave open
WIDEST_RANGE = 1e12  # of a feature, against its usual size; past it, floats leave a “no” open
MOST_PRODUCTS = 600  # of a polynomial kernel


def is_separable(
    inputs: Inputs,
    labels: Ints,
    class_count: int,
    offset: bool = True,
    witness: LinearModel | None = None,
    is_rounded: bool = False,
) -> Steps[bool]:
    """`witness` is a model that may already prove it.

    Where the inputs were rounded, as by standardising, a gap of the size of that is none.
    """
    if len(labels) == 0:
        return True
    if is_sparse(inputs):
        return (yield from _is_sparse_separable(inputs, labels, class_count, offset, witness))
    stride = 1 + len(inputs) // 2000 * 2  # odd, since labels often alternate
    # Of two quick tests, the quicker comes first.
    if stride == 1 and is_proved_by(witness, inputs, labels, offset):
        return True
    if inputs.shape[1] == 2 and _has_surrounded_point(inputs[::stride], labels[::stride]):
        return False
    if stride > 1 and is_proved_by(witness, inputs, labels, offset):
        return True
    columns = input_columns(inputs, offset)
    extent = np.abs(columns).max(axis=1)
    if class_count > 2:  # two tangled classes settle it, at a fraction of the cost
        for first, second in combinations(range(class_count), 2):
            pair = ((labels == first) | (labels == second)).nonzero()[0]
            if not (yield from is_separable(inputs[pair], (labels[pair] == second) * 1, 2, offset)):
                return False
    unknowns = len(columns) * (1 if class_count == 2 else class_count)
    if len(columns) > 3 and unknowns > FEW_UNKNOWNS:
        verdict = yield from _decide_in_floats(inputs, labels, class_count, offset)
        if verdict or unknowns > MOST_EXACT:
            return bool(verdict)
        if verdict is False and _suit_floats(inputs[::stride], extent):
            return False
    terms = terms_of(columns, labels, class_count, offset)
    extent = np.resize(extent, terms.unknowns)
    w = yield from _separator(terms, extent)
    if w is not None and is_rounded and terms.values(w).min() < 1e-9 * np.abs(w) @ extent:
        return bool((yield from _decide_in_floats(inputs, labels, class_count, offset)))
    return w is not None


def _suit_floats(sample: Floats, extent: Floats) -> bool:
    """Whether no feature has values so far out that rounding hides its usual ones."""
    usual = np.sort(np.abs(sample), axis=0)[len(sample) * 3 // 4]
    return not ((usual > 0) & (extent[: len(usual)] > WIDEST_RANGE * usual)).any()


def has_contradiction(inputs: Inputs, labels: Ints) -> bool:
    """Whether one spot has two labels."""
    if is_sparse(inputs):  # equal rows, and only they, have equal sums under random weights
        inputs = inputs @ np.random.default_rng(0).random((inputs.shape[1], 2))
    spots = np.unique(inputs + 0.0, axis=0, return_inverse=True)[1].ravel()
    return len(np.unique(spots * (labels.max() + 1) + labels)) > int(spots.max()) + 1


def _is_sparse_separable(
    inputs: Inputs, labels: Ints, class_count: int, offset: bool, witness: LinearModel | None
) -> Steps[bool]:
    """With so many features, an SVM with little penalty mostly separates the points."""
    if is_proved_by(witness, inputs, labels, offset):
        return True
    if has_contradiction(inputs, labels) or not (offset or abs(inputs).sum(axis=1).all()):
        return False
    lam = 1e-2 * float(np.median(np.square(inputs.data)) if inputs.size else 1) / len(labels)
    solution = yield from solve_svm(inputs, labels, class_count, lam, 1, offset)
    if is_proved_by(solution.model.linear, inputs, labels, offset):
        return True
    check_size(min(len(labels), inputs.shape[1]) * (class_count - 1), MOST_SPARSE)
    return bool((yield from _decide_in_floats(inputs, labels, class_count, offset)))


def _decide_in_floats(
    inputs: Inputs, labels: Ints, class_count: int, offset: bool
) -> Steps[bool | None]:
    columns, units = in_units(inputs, offset)
    if len(units.far):
        columns /= np.maximum(np.abs(columns).max(axis=0), 1)  # a point's length decides nothing
    verdict = yield from _find_proof(columns, labels, class_count, offset)
    if not verdict and len(units.far):  # shrinking the far points hid their other features
        columns, _ = in_units(inputs, offset, is_robust=False)
        return (yield from _find_proof(columns, labels, class_count, offset)) or verdict
    return verdict


def _find_proof(
    columns: Inputs, labels: Ints, class_count: int, offset: bool
) -> Steps[bool | None]:
    """Head for the least total hinge loss, until the weights or the multipliers are a proof."""
    terms = terms_of(columns, labels, class_count, offset)
    check_size(min(terms.count, terms.unknowns))
    penalties = np.append(np.full(columns.shape[0] - offset, 1e-18), [0.0] * offset)
    for w, multipliers, _ in approach(WeightSpace(terms, np.resize(penalties, terms.unknowns))):
        yield None
        if terms.values(w).min() > 1e-13 * np.abs(w).sum():
            return True
        if np.abs(terms.total(multipliers)).max() <= 1e-11 * multipliers.sum():
            return False
    return None


def is_proved_by(witness: LinearModel | None, inputs: Inputs, labels: Ints, offset: bool) -> bool:
    if witness is None or not 0 < witness.norm < 1e100 or (not offset and witness.biases.any()):
        return False
    least = leads(witness.scores(inputs), labels).min()
    sizes = LinearModel(np.abs(witness.weights), np.abs(witness.biases))
    return bool(least > 0 and least > 1e-14 * sizes.scores(abs(inputs)).max())


def is_proved_under(
    witness: KernelModel, inputs: Floats, labels: Ints, offset: bool, is_rounded: bool
) -> bool:
    """Each lead must pass its own rounding. Rounded inputs have that of the largest."""
    if not offset and witness.biases.any():
        return False
    sizes = witness.score_sizes(inputs)
    least = leads(witness.scores(inputs), labels).min(axis=1, keepdims=True)
    return bool((least > 1e-12 * (sizes.max() if is_rounded else sizes)).all())


def _has_surrounded_point(xy: Floats, labels: Ints) -> bool:
    """A quick proof for overlapping clouds: a point with another class in all four quadrants."""
    is_around = labels == labels[0]
    around, others = xy.T[:, is_around], xy.T[:, ~is_around]
    if others.size == 0:
        return False
    nearest = np.abs(others - around.mean(axis=1, keepdims=True)).sum(axis=0).argmin()
    right, above = around >= others[:, [nearest]]
    return bool(np.bincount(2 * right + above, minlength=4).all())


def _separator(terms: Terms, extent: Floats) -> Steps[Floats | None]:
    """Phase one of the simplex method on Σuⱼ(1, aⱼ) = (1, 0), u ≥ 0."""
    size = terms.unknowns + 1
    # The inverse of the basis times its determinant, which keeps every entry an integer.
    inverse = [[int(i == j) for j in range(size)] for i in range(size)]
    determinant = 1
    artificial = set(range(size))
    while True:
        yield None
        prices = [sum(inverse[i][j] for i in artificial) for j in range(size)]
        if prices[0] == 0:
            return None
        w = [-price for price in prices[1:]]
        largest = max(map(abs, w)) or 1
        rough = np.array([each / largest for each in w])
        column = _unseparated_term(terms, w, rough, extent)
        if column is None:
            return rough
        entering = [sum(a * b for a, b in zip(row, column, strict=True)) for row in inverse]
        leaving = _leaving_row(inverse, entering)
        pivot, pivot_row = entering[leaving], inverse[leaving]
        inverse = [
            [(pivot * a - factor * b) // determinant for a, b in zip(row, pivot_row, strict=True)]
            for row, factor in zip(inverse, entering, strict=True)
        ]
        inverse[leaving], determinant = pivot_row, pivot
        artificial.discard(leaving)


def _unseparated_term(
    terms: Terms, w: list[int], rough: Floats, extent: Floats
) -> list[int] | None:
    """A whole multiple of some (1, aⱼ) with aⱼ·w ≤ 0. Floats only shortlist the candidates."""
    values = terms.values(rough)
    doubt = 1e-14 * float(np.abs(rough) @ extent) + 1e-290
    worst = values.argmin()
    shortlist = np.array([worst]) if values[worst] < -doubt else (values <= doubt).nonzero()[0]
    for term in shortlist:
        row = terms.rows(np.array([term]))[0].tolist()
        ratios = [Decimal(repr(value)).as_integer_ratio() for value in row]
        multiple = math.lcm(*(bottom for _, bottom in ratios))
        whole = [top * (multiple // bottom) for top, bottom in ratios]
        if sum(a * b for a, b in zip(whole, w, strict=True)) <= 0:
            return [multiple, *whole]
    return None


def _leaving_row(inverse: list[list[int]], entering: list[int]) -> int:
    """The ratio test. Breaking its ties lexicographically rules out cycling."""
    tied = [i for i, factor in enumerate(entering) if factor > 0]
    for j in range(len(inverse)):
        if len(tied) == 1:
            break
        ratios = [Fraction(inverse[i][j], entering[i]) for i in tied]
        least = min(ratios)
        tied = [i for i, ratio in zip(tied, ratios, strict=True) if ratio == least]
    return tied[0]


def is_separable_under(
    kernel: Kernel,
    inputs: Floats,
    labels: Ints,
    class_count: int,
    offset: bool = True,
    is_rounded: bool = False,
    witness: Model | None = None,
) -> Steps[bool]:
    if len(inputs) == 0:
        return True
    if has_contradiction(inputs, labels):
        return False
    if not isinstance(kernel, Polynomial):
        return True  # under an RBF, different points are linearly independent
    dual = witness.dual if witness else None
    if dual and is_proved_under(dual, inputs, labels, offset, is_rounded):
        return True
    if product_count(inputs.shape[1], kernel.degree) <= MOST_PRODUCTS:
        features, offset = _products(kernel, inputs), offset or kernel.coef0 > 0
        return (yield from is_separable(features, labels, class_count, offset, None, is_rounded))
    try:
        yield from solve_kernel_svm(kernel, inputs, labels, class_count, None, 1, offset)
    except InputError:
        return False
    return True


def _products(kernel: Polynomial, inputs: Floats) -> Floats:
    """Features that span the kernel's space, its constant aside."""
    dimensions = inputs.shape[1]
    formulas = polynomial(dimensions, kernel.degree)
    if kernel.coef0 == 0:
        formulas = formulas[product_count(dimensions, kernel.degree - 1) :]
    else:  # a shift keeps the span, and far from 0 all powers look alike
        inputs = inputs - np.sort(inputs, axis=0)[len(inputs) // 2]
    sizes = np.abs(inputs).max(axis=0)
    inputs = inputs / 10.0 ** np.ceil(np.log10(np.where(sizes > 1e-300, sizes, 1)))
    return FeatureMap.of(inputs, False, formulas)(inputs)

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.svm import SVC

from lcgui.base.errors import InputError
from lcgui.base.steps import finish
from lcgui.learn.features.kernels import Polynomial, Rbf
from lcgui.learn.losses import Hinge, objective
from lcgui.learn.model import KernelModel
from lcgui.learn.solution import CERTIFIED_GAP
from lcgui.learn.solvers.kernel_svm import solve_kernel_svm
from lcgui.learn.solvers.separability import is_proved_under, is_separable_under
from lcgui.state.points.examples import example
from tests.learn.oracles import awkward_points, plain_objective, qp_solution

KERNELS = [Rbf(1), Polynomial(2), Rbf(0.02), Polynomial(3, 0.1, 0), Rbf(30), Polynomial(1)]
XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([0, 0, 1, 1])


def clouds(count, class_count=2, width=2):
    labels = np.arange(count) % class_count
    return np.random.default_rng(0).normal(size=(count, width)) + labels[:, None], labels


@pytest.mark.parametrize("width", [1, 2, 40])
def test_kernel_values_keep_their_digits_for_near_points_far_from_the_rest(width):
    points = np.random.default_rng(0).normal(size=(30, width)) / 4
    assert Polynomial(3, 0.5, 2).matrix(points, points[:7]) == pytest.approx(
        polynomial_kernel(points, points[:7], 3, 0.5, 2)
    )
    points[::2] += 1e6
    wanted = np.exp(-0.3 * cdist(points, points[:7], "sqeuclidean"))
    assert Rbf(0.3).matrix(points, points[:7]) == pytest.approx(wanted, abs=1e-13)


@pytest.mark.parametrize("kernel", [Rbf(0.7), Polynomial(4, 0.3, 2)])
def test_scores_on_a_grid_are_the_scores_of_its_places(kernel):
    random = np.random.default_rng(0)
    duals, biases = random.normal(size=(3, 9)), random.normal(size=3)
    model = KernelModel(duals, biases, kernel, random.normal(size=(9, 3)))
    origin = random.normal(size=3)
    across, up = np.outer(np.arange(5), [0, 0, 0.4]), np.outer(np.arange(4), [0.3, 0, 0])
    places = (origin + up[:, None] + across).reshape(-1, 3)
    wanted = model.scores(places).T.reshape(3, 4, 5)
    assert model.grid_scores(origin, across, up) == pytest.approx(wanted)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("shape", ["clouds", "duplicated", "collinear", "grid", "noise"])
def test_objective_equals_a_qp_solvers_in_the_kernels_space(shape, class_count):
    for seed, kernel in enumerate(KERNELS * (4 - class_count)):
        xy, labels = awkward_points(shape, seed, class_count, most=40)
        lam, delta, offset = 10.0 ** (seed * 5 % 7 - 4), (1, 3)[seed % 2], seed % 5 != 3
        found = finish(solve_kernel_svm(kernel, xy, labels, class_count, lam, delta, offset))
        values, vectors = np.linalg.eigh(kernel.matrix(xy, xy))
        features = (vectors * np.sqrt(np.abs(values)))[:, values >= 1e-15 * values.max()]
        theirs = qp_solution(features, labels, class_count, lam, delta, offset)
        assert objective(found.model, xy, labels, lam, Hinge(delta)) == pytest.approx(
            plain_objective(features, labels, *theirs, lam, delta), rel=1e-6, abs=1e-10
        )
        assert found.gap <= CERTIFIED_GAP
        assert offset or not found.model.biases.any()


def test_agrees_with_libsvm_on_enough_points_to_start_from_a_sample():
    xy, labels = clouds(900)
    ours = finish(solve_kernel_svm(Rbf(0.5), xy, labels, 2, 1 / (900 * 2), 1))
    theirs = SVC(C=2, gamma=0.5, tol=1e-8).fit(xy, labels)
    assert ours.model.scores(xy + 0.1)[:, 0] == pytest.approx(
        theirs.decision_function(xy + 0.1), abs=1e-4
    )
    assert ours.alphas.max() == pytest.approx(2)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("kept", [120, 119])
def test_a_guess_saves_steps_and_does_not_change_the_answer(class_count, kept):
    xy, labels = clouds(120, class_count)
    guess = finish(solve_kernel_svm(Rbf(1), xy, labels, class_count, 0.01, 2)).model
    xy, labels = xy[-kept:].copy(), labels[-kept:]
    xy[7] += 0.05
    problem = Rbf(1), xy, labels, class_count, 0.01, 2, True
    cold, warm = (finish(solve_kernel_svm(*problem, each)).model for each in (None, guess))
    assert warm.scores(xy) == pytest.approx(cold.scores(xy), abs=1e-9)
    assert len(list(solve_kernel_svm(*problem, guess))) < len(list(solve_kernel_svm(*problem)))


def test_xor_has_the_textbooks_alphas():
    found = finish(solve_kernel_svm(Polynomial(2), *XOR, 2, None, 1))
    assert found.alphas == pytest.approx([1 / 8] * 4, abs=1e-14)
    assert found.model.scores(np.array([[2.0, 3]])) == pytest.approx(-6)


def test_twins_with_both_labels_have_no_boundary_and_no_hard_margin():
    xy, labels = np.tile([[0.3, 1.7], [2.1, 0.4]], (2, 1)), XOR[1]
    found = finish(solve_kernel_svm(Rbf(1), xy, labels, 2, 0.1, 1))
    assert (found.model.norm, found.offset_slack) == (0, pytest.approx(2))
    with pytest.raises(InputError, match="hard margin"):
        finish(solve_kernel_svm(Rbf(1), xy, labels, 2, None, 1))
    assert not finish(is_separable_under(Rbf(1), xy, labels, 2))


@pytest.mark.parametrize(
    ("kernel", "width", "answer"),
    [
        (Rbf(1), 2, True),
        (Polynomial(1), 2, False),
        (Polynomial(2), 2, True),
        (Polynomial(3), 2, True),
        (Polynomial(3, coef0=0), 2, False),
        (Polynomial(2), 40, True),
        (Polynomial(3, coef0=0), 40, False),
    ],
)
def test_which_kernels_separate_xor(kernel, width, answer):
    inputs = np.pad(XOR[0], ((0, 0), (0, width - 2)))
    assert finish(is_separable_under(kernel, inputs, XOR[1], 2)) == answer


@pytest.mark.parametrize("far", [1e4, 2e6, 1e8])
def test_a_far_point_does_not_make_the_moons_inseparable(far):
    """Its fourth power passes the range that floats can weigh against the other points."""
    moons = example("Moons")
    x, y = np.vstack([moons.inputs, [far, 0]]).T
    labels = np.append(moons.labels, 1)
    assert ((0.5 * x**3 - 1.6 * x > y) == labels).all()
    inputs = np.column_stack([x, y, x**2])
    assert finish(is_separable_under(Polynomial(2, 1, 2), inputs, labels, 2))


def test_a_kernels_model_is_a_proof_only_if_every_point_leads():
    moons, kernel = example("Moons"), Polynomial(3, 1, 1)
    model = finish(solve_kernel_svm(kernel, moons.inputs, moons.labels, 2, None, 1, True)).model
    inputs = np.vstack([moons.inputs, [1e6, 0]])
    labels = (model.scores(inputs)[:, 0] > 0) * 1
    assert is_proved_under(model, inputs, labels, offset=True, is_rounded=False)
    assert not is_proved_under(model, inputs, labels, offset=True, is_rounded=True)
    assert not is_proved_under(model, inputs, labels, offset=False, is_rounded=False)
    labels[0] = 1 - labels[0]
    assert not is_proved_under(model, inputs, labels, offset=True, is_rounded=False)

import gc

import numpy as np
import pytest
import scipy.fft
import scipy.sparse
from support import assert_close, noise

import spirfft
from spirfft import Expression, Matrix, Operand, to_device


def awkward_matrix(dtype, index=np.int32):
    """Empty rows, one very long row, and columns that are unsorted and repeated."""
    rng = np.random.default_rng(0)
    lengths = np.concatenate([[0, 0, 5000], rng.integers(0, 9, 200), [70, 0]])
    pointers = np.concatenate([[0], lengths.cumsum()]).astype(index)
    columns = rng.integers(0, 150, pointers[-1]).astype(index)
    matrix = scipy.sparse.csr_array((noise(len(columns), dtype), columns, pointers), (205, 150))
    assert matrix.indices.dtype == index
    assert not matrix.has_canonical_format
    return matrix


def exact_product(matrix, x):
    wide = matrix.data.astype(np.clongdouble), matrix.indices, matrix.indptr
    return (scipy.sparse.csr_array(wide, matrix.shape) @ x.T).T


@pytest.mark.parametrize(
    ("values", "vectors", "disable"),
    [
        ("f4", "f4", ()),
        ("f4", "c8", ()),
        ("c8", "c8", ()),
        ("f8", "f8", ()),
        ("c16", "c16", ()),
        ("f8", "f8", "float64"),
        ("c16", "c16", "float64"),
    ],
)
def test_product_agrees_with_scipy(values, vectors, disable):
    context = spirfft.Context(disable=disable)
    host = awkward_matrix(values)
    matrix = Matrix(host, real=vectors[0] == "f", context=context)
    x, y = noise((3, 150), vectors, seed=1), noise((3, 205), vectors, seed=2)
    assert matrix.multiply(x[0]).dtype == vectors
    assert_close(matrix.multiply(x[0]), exact_product(host, x[0]))

    alpha, beta = (0.5, -3) if vectors[0] == "f" else (0.5 + 2j, -3j)
    out = to_device(y, context=context)
    assert matrix.multiply(to_device(x, context=context), out, alpha=alpha, beta=beta) is out
    assert_close(out, alpha * exact_product(host, x) + beta * y.astype(np.clongdouble))


def test_long_double_goes_through_double_double():
    host, x = awkward_matrix(np.longdouble, np.int64), noise(150, np.longdouble, seed=1)
    # SciPy's own sum of 5000 terms is the larger error.
    assert_close(Matrix(host).multiply(x), host @ x, 100 * np.finfo(np.longdouble).eps)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dia", "lil", "dok", "bsr"])
def test_every_format_is_taken(form):
    host = scipy.sparse.csr_matrix([[1, 0, 2], [0, 3, 0]]).asformat(form)
    assert Matrix(host).multiply([1, 10, 100]).tolist() == [201, 30]


def test_a_matrix_of_zeros():
    assert Matrix(scipy.sparse.csr_array((2, 3))).multiply([1, 2, 3]).tolist() == [0, 0]


def test_a_bad_matrix_or_vector_is_named():
    host = scipy.sparse.csr_array(np.eye(3))
    with pytest.raises(TypeError, match="ndarray"):
        Matrix(np.eye(3))
    with pytest.raises(ValueError, match=r"\(4,\)"):
        Matrix(host).multiply(np.ones(4))
    with pytest.raises(TypeError, match="complex"):
        Matrix(host).multiply([1j, 0, 0])
    with pytest.raises(ValueError, match="beta"):
        Matrix(host).multiply(np.ones(3), beta=1)
    host.indices[1] = 7
    with pytest.raises(ValueError, match=r"column_indices\[1\]"):
        Matrix(host)


def test_an_expression_broadcasts_and_writes():
    operands = {
        "y": Operand(written=True),
        "weight": Operand("real", "length"),
        "shift": Operand(extent="batch"),
    }
    update = Expression(
        "y = y * weight * gain + shift", (4, 5), operands, batch=3, constants="float gain;"
    )
    y, weight, shift = noise((3, 4, 5)), noise((4, 5), "f4", seed=1), noise(3, seed=2)
    arrays = {"shift": to_device(shift), "y": to_device(y), "weight": to_device(weight)}
    assert update(arrays, constants=np.float32(2)) is None
    assert_close(arrays["y"], y * weight * 2 + shift[:, None, None])

    with pytest.raises(ValueError, match="'weight'"):
        update({"y": arrays["y"]})
    with pytest.raises(ValueError, match="shift has shape"):
        update(arrays | {"shift": arrays["y"]})


def test_reductions():
    x = noise((3, 20), "c16")
    arrays, operands = {"x": to_device(x)}, {"x": Operand()}
    norms = Expression("x", 20, operands, batch=3, reduction="norm", precision="f64")
    assert_close(norms(arrays), np.linalg.norm(x, axis=1))
    sums = Expression(
        "x", 20, operands, batch=3, reduction="sum", across_batch=True, precision="f64"
    )
    assert_close(sums(arrays), x.sum(axis=0))
    total = Expression("x", (3, 20), operands, reduction="sum", precision="f64")
    assert_close(total(arrays), x.sum())


def test_a_sequence_replays_and_keeps_what_it_needs():
    x, factor = noise(8), noise(8, seed=1)
    host = scipy.sparse.diags_array([1j, 2], offsets=[-1, 0], shape=(8, 8), dtype="c8")
    state, step = to_device(x), spirfft.Sequence()
    plan, matrix, factors = spirfft.Plan(8), Matrix(host), to_device(factor)
    scale = Expression("z = sf_mul(z, f)", 8, {"z": Operand(written=True), "f": Operand()})
    with step.record():
        spectrum = plan.forward(state)
        scale({"z": spectrum, "f": factors})
        matrix.multiply(plan.inverse(spectrum), state)
        for needs_the_host in (state.numpy, lambda p=plan: p.forward(x), lambda: spirfft.fft(x)):
            with pytest.raises(spirfft.Error, match="being recorded"):
                needs_the_host()
    del plan, matrix, factors, scale, spectrum
    gc.collect()

    np.testing.assert_array_equal(state, x)
    for _ in range(2):
        step.run()
        x = host @ scipy.fft.ifft(factor * scipy.fft.fft(x.astype(complex)))
        assert_close(state, x)

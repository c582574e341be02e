"""The scipy.fft functions against SciPy's own, where SciPy's test suite says little."""

import inspect
import pickle

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, noise, relative_error

import spirfft

FOURIER = [
    stem + suffix
    for stem in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
    for suffix in ("", "2", "n")
]
TRIGONOMETRIC = [stem + suffix for stem in ("dct", "idct", "dst", "idst") for suffix in ("", "n")]


def assert_as_scipy(name, x, **arguments):
    expected = getattr(scipy.fft, name)(x, **arguments)
    before = pickle.dumps(x)
    actual = getattr(spirfft, name)(x, **arguments)
    assert pickle.dumps(x) == before
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.flags.c_contiguous
    if expected.any():
        assert_close(actual, expected)
    else:
        assert not actual.any()


@pytest.mark.parametrize("name", FOURIER + TRIGONOMETRIC)
def test_signature_extends_that_of_scipy(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(parameter.name, parameter.default) for parameter in found]

    added = [("precision", None), ("exec_precision", None)]
    assert parameters(spirfft) == parameters(scipy.fft) + added


@pytest.mark.parametrize(("seed", "name"), list(enumerate(FOURIER + TRIGONOMETRIC)))
def test_random_arguments(seed, name):
    rng = np.random.default_rng(seed)
    real = name.startswith(("rfft", "ihfft")) or rng.random() < 0.3
    dtype = str(rng.choice(["f4", "f8"] if real else ["c8", "c16"]))
    x = noise(rng.integers(2, 7, 4), dtype, seed).transpose(rng.permutation(4))
    axes = (rng.permutation(4)[:2] - 4 * rng.integers(2)).tolist()
    lengths = rng.integers(2, 9, 2).tolist()
    arguments = {"s": lengths, "axes": axes}
    if name.endswith("t"):
        arguments = {"n": lengths[0], "axis": axes[0]}
    if name in TRIGONOMETRIC:
        arguments["type"] = int(rng.integers(1, 5))
    assert_as_scipy(name, x, norm=[None, "ortho", "forward"][rng.integers(3)], **arguments)


GRID = np.arange(24).reshape(3, 8) ** 2 % 11
INPUTS = {
    "list": GRID.tolist(),
    "bool": GRID > 4,
    "int8": GRID.astype(np.int8),
    "uint64": GRID.astype(np.uint64),
    "half": GRID.astype(np.float16),
    "swapped bytes": GRID.astype(">f4"),
    "object": GRID.astype(object),
    "long double": noise((3, 8), np.longdouble),
    "fortran": np.asfortranarray(GRID, float),
    "reversed": GRID.astype(float)[::-1, ::-1],
    "strided": np.repeat(GRID, 2, axis=1).astype(float)[:, ::2],
    "broadcast": np.broadcast_to(GRID[0].astype(float), (3, 8)),
    "unaligned": np.frombuffer(b"\0" + GRID.astype(float).tobytes(), offset=1).reshape(3, 8),
    "empty batch": np.empty((0, 8), np.float32),
}


@pytest.mark.parametrize("name", ["fft", "rfft", "dct"])
@pytest.mark.parametrize("kind", INPUTS)
def test_every_kind_of_input(name, kind):
    assert_as_scipy(name, INPUTS[kind])


@pytest.mark.parametrize(
    ("name", "shape", "dtype", "arguments"),
    [
        ("fft", (3, 0), "f8", {"n": 8}),
        ("fft", (8, 0), "f8", {"axis": 0}),
        ("fft", 1, "c8", {}),
        ("fft", (3, 8), np.clongdouble, {"n": np.int16(8)}),
        ("irfft", (3, 5), "f4", {}),
        ("irfftn", (4, 1), "c8", {}),
        ("irfftn", (5, 4), "c8", {"axes": (1, 0)}),  # not Hermitian, and halved on the first axis
        ("fftn", (3, 8), "f8", {"s": 8}),
        ("fftn", (3, 8), "f8", {"s": np.array([-1]), "axes": np.int8(1)}),
        ("fft", (2,) * 12 + (8,), "f8", {}),
        ("rfftn", (2,) * 9, "f4", {"norm": "ortho"}),  # more axes than one plan takes
        ("irfftn", (2,) * 9, "c8", {"axes": range(0, 9, 2)}),
        ("dct", (3, 1), "f4", {}),
    ],
)
def test_edges(name, shape, dtype, arguments):
    assert_as_scipy(name, noise(shape, dtype), **arguments)


@pytest.mark.parametrize("name", ["dctn", "idctn", "dstn", "idstn"])
@pytest.mark.parametrize("number", [1, 2, 3])
def test_orthogonalize_apart_from_the_norm(name, number):
    x = noise((4, 4), "f4")
    assert_as_scipy(name, x, type=number, norm="ortho", orthogonalize=False, axes=1)
    if number == 1:
        assert_as_scipy(name, x, type=number, orthogonalize=True)


def test_no_axes_give_back_the_input():
    assert spirfft.fftn(GRID, axes=()) is GRID
    assert spirfft.dctn(GRID, s=()) is GRID


def test_long_double_keeps_its_range_in_each_row():
    exponents = np.array([[np.finfo(np.longdouble).maxexp - 9], [0], [-1000]])
    x = noise((3, 8), np.longdouble)
    scale = np.ldexp(np.longdouble(1), exponents)
    assert_close(spirfft.rfft(x * scale) / scale, scipy.fft.rfft(x))


def test_nan_stays_in_its_row():
    x = noise((3, 8), "c16")
    x[1, 2] = np.nan
    y = spirfft.fft(x)
    assert np.isnan(y[1]).all()
    assert_close(y[::2], scipy.fft.fft(x[::2]))


@pytest.mark.parametrize(
    ("name", "x", "arguments"),
    [
        ("fft", [], {}),
        ("fft", 1.0, {}),
        ("fft", ["one"], {}),
        ("fft", [[1, 2], [3]], {}),
        ("fft", GRID, {"n": 0}),
        ("fft", GRID, {"n": -4}),
        ("fft", GRID, {"n": 4.0}),
        ("fft", GRID, {"n": 2**55}),
        ("fft", GRID, {"axis": 2}),
        ("fft", GRID, {"axis": None}),
        ("fft", GRID, {"norm": "none"}),
        ("fft", GRID, {"workers": 0}),
        ("fft", GRID, {"plan": "mine"}),
        ("rfft", [1j, 2], {}),
        ("irfft", [1], {}),
        ("fft2", [1, 2], {}),
        ("fftn", GRID, {"axes": (0, -2)}),
        ("fftn", GRID, {"axes": (0, 2)}),
        ("fftn", GRID, {"axes": (0.5,)}),
        ("fftn", GRID, {"s": (2, 2, 2)}),
        ("fftn", GRID, {"s": (2, 2), "axes": 0}),
        ("fftn", GRID, {"s": (2, 0)}),
        ("fftn", GRID, {"s": (2, None)}),
        ("fftn", [[]], {}),
        ("rfftn", GRID, {"axes": ()}),
        ("dct", GRID, {"type": 5}),
        ("dct", GRID, {"type": 2.0}),
        ("dct", [1], {"type": 1}),
    ],
)
def test_raises_what_scipy_raises(name, x, arguments):
    with pytest.raises(Exception) as theirs:  # noqa: PT011
        getattr(scipy.fft, name)(x, **arguments)
    with pytest.raises(theirs.type):
        getattr(spirfft, name)(x, **arguments)


@pytest.mark.parametrize(
    ("precision", "execution", "dtype", "least", "most"),
    [
        ("bf16", "f32", np.complex64, 5e-4, 5e-3),
        ("f16", None, np.complex64, 1e-4, 4e-3),
        ("f32", None, np.complex64, 1e-8, 2e-7),
        ("f64", "f32", np.complex128, 1e-8, 2e-7),
        ("f64", "f64-emulated", np.complex128, 1e-17, 4e-16),
        ("dd", None, np.clongdouble, 0, 4 * np.finfo(np.longdouble).eps),
    ],
)
def test_precision_sets_the_error(precision, execution, dtype, least, most):
    x = noise((40, 8), "c16")
    y = spirfft.fft(x, precision=precision, exec_precision=execution)
    assert y.dtype == dtype
    assert least <= relative_error(y, scipy.fft.fft(x.astype(np.clongdouble))) <= most


def test_scipy_and_what_is_built_on_it_use_the_backend():
    x = noise(8, "f8")
    hankel = scipy.fft.fht(x, 0.1, 0)
    before = spirfft.cache_info()
    with scipy.fft.set_backend(spirfft, only=True):
        assert_close(scipy.signal.fftconvolve(x[:5], x[4:]), np.convolve(x[:5], x[4:]))
        assert_close(scipy.fft.fht(x, 0.1, 0), hankel)
    after = spirfft.cache_info()
    assert after.hits + after.misses == before.hits + before.misses + 5


def test_next_fast_len():
    assert [spirfft.next_fast_len(n) for n in (0, 1, 11, 97, 93060)] == [0, 1, 12, 98, 93312]
    with pytest.raises(ValueError, match="target is -1"):
        spirfft.next_fast_len(-1)

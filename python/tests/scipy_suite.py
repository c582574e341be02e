"""Runs the tests installed with scipy.fft, with spirfft as the only backend.

    python scipy_suite.py [--one-in N] [pytest's options, such as -n auto]

This file is both the command and the pytest plugin that it loads.
"""

import os
import sys
import zlib
from pathlib import Path

import pytest
import scipy.fft

import spirfft

EXCLUDED = {
    "test_multiprocess": "uses the library on both sides of a fork, which Vulkan does not allow",
    "test_mixed_threads_processes": "the same",
}

# One test walks through 511 lengths, each with kernels of its own. It is cut into parts that
# together cover every length, so that processes can share it.
LONG_TEST, PARTS = "test_identity_extensive", 128

transforms_by_test = []


def pytest_addoption(parser):
    parser.addoption("--one-in", type=int, default=1, help="run a fixed sample of about 1 in N")


def pytest_generate_tests(metafunc):
    if metafunc.function.__name__ == LONG_TEST:
        metafunc.parametrize("part_of_the_lengths", range(PARTS), indirect=True)


def pytest_collection_modifyitems(config, items):
    def chosen(item):
        sampled = zlib.crc32(item.name.encode()) % config.getoption("one_in") == 0
        return sampled and item.originalname not in EXCLUDED

    config.hook.pytest_deselected(items=[item for item in items if not chosen(item)])
    items[:] = filter(chosen, items)


@pytest.fixture(autouse=True)
def part_of_the_lengths(request, monkeypatch):
    if hasattr(request, "param"):
        part = lambda *bounds: range(*bounds)[request.param :: PARTS]  # noqa: E731
        monkeypatch.setattr(request.module, "range", part, raising=False)


def transforms_so_far():
    info = spirfft.cache_info()
    return info.hits + info.misses


@pytest.fixture(autouse=True)
def spirfft_backend(request):
    scipy.fft.set_global_backend(spirfft, only=True)
    before = transforms_so_far()
    yield
    request.node.user_properties.append(("transforms", transforms_so_far() - before))


def pytest_runtest_logreport(report):
    if report.when == "teardown":
        transforms_by_test.append(dict(report.user_properties).get("transforms", 0))


def pytest_sessionfinish(session):
    # A few tests are of helpers such as fftshift, and never transform.
    if sum(map(bool, transforms_by_test)) <= len(transforms_by_test) / 2:
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    for name, reason in EXCLUDED.items():
        terminalreporter.line(f"excluded {name}: {reason}")
    terminalreporter.line(
        f"SciPy {scipy.__version__}: {sum(map(bool, transforms_by_test))} of "
        f"{len(transforms_by_test)} tests ran {sum(transforms_by_test)} transforms "
        f"on {spirfft.default_context().device.name}"
    )


if __name__ == "__main__":
    root = Path(scipy.__file__).parent
    options = ["-q", "-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"]
    plugins = ["-p", "scipy_suite", "-p", "no:cacheprovider"]
    sys.exit(pytest.main([*options, *plugins, str(root / "fft" / "tests"), *sys.argv[1:]]))

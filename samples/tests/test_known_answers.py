"""The bloom, Poisson and vortex samples, against closed forms and NumPy."""

import numpy as np
import pytest
import scipy.signal


def test_bloom(sample, read_image, tmp_path):
    scene = np.linspace(0, 1, 216, endpoint=False)[:, None, None] * np.tile(
        [0.06, 0.03, 0.09], (384, 1)
    )
    scene[90, 120] = 60000, 40000, 15000
    scene[60, 270] = 2000, 6000, 16000
    scene[170, 220] = 3000, 200, 400
    scene[200, 376] = 1000, 9000, 2000
    y, x = np.mgrid[-64:65, -64:65]
    r = np.hypot(x, y)
    taps = np.maximum(1 - r / 64, 0) ** 2 * (1 / (1 + r * r / 4) + 0.1 * np.exp(-y * y))
    glow = scipy.signal.fftconvolve(np.maximum(scene - 1, 0), taps[..., None] / taps.sum(), "same")
    light = np.maximum(scene + 0.1 * glow, 0)

    sample("bloom", tmp_path / "bloom.ppm")
    expected = 255 * (light / (1 + light)) ** (1 / 2.2)
    np.testing.assert_allclose(read_image(tmp_path / "bloom.ppm"), expected, atol=1)


def test_poisson(sample):
    first_cell, error = (float(line.split()[-1]) for line in sample("poisson").splitlines())
    z, y, x = np.pi / 48, np.pi / 64, np.pi / 48
    assert first_cell == pytest.approx(
        np.sin(y) * np.exp(np.cos(z) + np.cos(y) + np.sin(x)), abs=1e-13
    )
    assert error < 1e-14


def vortex_at_time_1(n):
    """Energy and enstrophy, from the convective form of the equations on a grid of n^3 points."""
    x, y, z = np.meshgrid(*[2 * np.pi * np.arange(n) / n] * 3, indexing="ij")
    k = np.array(np.meshgrid(*[np.fft.fftfreq(n, 1 / n).round()] * 3, indexing="ij"))
    k2, kept, space = (k * k).sum(0), (abs(k) <= 7).all(0), (-3, -2, -1)

    def slope(modes):
        u = np.fft.ifftn(modes, axes=space).real
        gradient = np.fft.ifftn(1j * k * modes[:, None], axes=space).real
        force = -np.fft.fftn((u * gradient).sum(1), axes=space) * kept
        return force - k * (k * force).sum(0) / np.maximum(k2, 1) - k2 * modes / 64

    u = np.array([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * z]) * np.cos(z)
    modes = np.fft.fftn(u, axes=space) * kept
    for _ in range(8):
        modes = modes + slope(modes + slope(modes) / 16) / 8
    power = abs(modes / n**3) ** 2 / 2
    return power.sum(), (k2 * power).sum()


@pytest.mark.parametrize("disabled", ["", "float64"])
def test_vortex(sample, disabled):
    lines = sample("vortex", SPIRFFT_DISABLE=disabled).splitlines()
    start, end = ([float(word) for word in line.split()[3::2]] for line in lines)
    assert start == pytest.approx([1 / 8, 3 / 8], abs=2e-14)
    assert end == pytest.approx(vortex_at_time_1(22), abs=2e-14)
    assert end != pytest.approx(vortex_at_time_1(15), abs=1e-10)  # a grid on which products alias

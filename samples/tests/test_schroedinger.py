import math

import pytest


@pytest.mark.parametrize("disable", ["", "float64"])
def test_the_ensemble_mean_is_the_known_one(sample, disable):
    lines = sample("schroedinger", SPIRFFT_DISABLE=disable).splitlines()
    miss, expected, drift = (float(line.split(":")[1]) for line in lines)
    assert expected == pytest.approx(math.sqrt((1 - math.exp(-0.4)) / 500), rel=1e-3)
    # Without the noise the mean would miss by 0.18, which is 7 times this.
    assert expected / 2 < miss < 1.5 * expected
    assert drift < 1e-14

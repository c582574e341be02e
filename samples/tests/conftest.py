import os
import subprocess
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def sample():
    """Runs a built sample. Returns what it prints, or if it `fails`, its complaint."""

    def run(name, *arguments, fails=False, **environment):
        command = [Path(os.environ["SPIRFFT_SAMPLES"]) / name, *arguments]
        result = subprocess.run(
            command, env=os.environ | environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == int(fails), result.stderr
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture
def read_image():
    def read(path):
        magic, size, _, pixels = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        channels = {b"P5": (), b"P6": (3,)}[magic]
        return np.frombuffer(pixels, np.uint8).reshape(height, width, *channels).astype(int)

    return read

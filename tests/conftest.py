import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["SPIRFFT_BUILD"])


@pytest.fixture(scope="session")
def run():
    """Runs a program. Returns what it prints, or if it `fails`, its complaint."""

    def run_program(*command, fails=False, env=None, **options):
        result = subprocess.run(
            [str(word) for word in command],
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            check=False,
            timeout=600,
            **options,
        )
        assert result.returncode == int(fails), result.stdout + result.stderr
        return result.stderr if fails else result.stdout

    return run_program

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def binary():
    return os.environ["GRUNDY"]


@pytest.fixture
def grundy(binary, tmp_path):
    """Runs the program in a scratch folder, and checks its exit code."""
    def call(*arguments, code=0, text=True, **options):
        done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=text, cwd=tmp_path, **options)
        assert done.returncode == code, done.stderr
        return done
    return call

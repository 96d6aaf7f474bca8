import json
import os
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """What the program prints: as JSON, or with no flags as text."""
    def call(*arguments, flags=("--json",)):
        done = subprocess.run([os.environ["GRUNDY"], *map(str, arguments), *flags], check=True, stdout=subprocess.PIPE)
        return json.loads(done.stdout) if flags else done.stdout.decode()
    return call


@pytest.fixture
def script():
    """Runs code in a new Python, which must end well and print no error."""
    def call(code):
        done = subprocess.run([sys.executable, "-B", "-c", textwrap.dedent(code)], capture_output=True, text=True,
                              timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
    return call

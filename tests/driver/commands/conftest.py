import json
import os
import subprocess
import time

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


@pytest.fixture
def run(grundy):
    def call(*arguments, out="run", **options):
        return json.loads(grundy("run", *arguments, "--out", out, "--json", **options).stdout)
    return call


@pytest.fixture
def info(grundy):
    return lambda folder="run": json.loads(grundy("info", folder, "--json").stdout)


@pytest.fixture
def start(binary, tmp_path):
    """Starts a run in the background, and waits until it has written a file anew: by default, a checkpoint's."""
    started = []

    def call(*arguments, until="sequence.h5", stderr=subprocess.PIPE, **options):
        awaited = tmp_path / "run" / until
        before = awaited.read_bytes() if awaited.exists() else None
        process = subprocess.Popen([binary, "run", *map(str, arguments), "--out", "run", "--json"], cwd=tmp_path,
                                   stdout=subprocess.PIPE, stderr=stderr, text=True, **options)
        started.append(process)
        while not awaited.exists() or awaited.read_bytes() == before:
            assert process.poll() is None, process.communicate()
            time.sleep(0.005)
        return process

    yield call
    for process in started:
        process.kill()
        process.communicate()

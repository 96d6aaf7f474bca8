"""The job scripts' handling of signals, with a stand-in for scontrol. scripts/slurm/trial uses a real Slurm."""
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from surveys import wait_until

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/slurm/run.sbatch"


@pytest.fixture
def submit(binary, tmp_path):
    scontrol = tmp_path / "scontrol"
    scontrol.write_text(f'#!/bin/sh\n[ "$1" = show ] && echo "   Command={SCRIPT} a b" || echo "$@" >requests\n')
    scontrol.chmod(0o755)
    shutil.copy(SCRIPT, tmp_path / "slurm_script")
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "GRUNDY": binary, "SLURM_JOB_ID": "7"}
    return lambda *arguments: subprocess.Popen(["./slurm_script", *arguments, "--out", "my run", "--threads", "1"],
                                               cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("warning, code, requeued", [(signal.SIGUSR1, 0, True), (signal.SIGTERM, 75, False)])
def test_only_the_warning_requeues(grundy, submit, tmp_path, warning, code, requeued):
    with submit("0.06", "--to", "1e7") as job:
        wait_until((tmp_path / "my run").exists, job)
        job.send_signal(warning)
    assert job.returncode == code
    assert '"signal"' in grundy("info", "my run", "--json").stdout
    assert [file.read_text() for file in tmp_path.glob("requests")] == ["requeue 7\n"] * requeued


@pytest.mark.parametrize("game, code", [("0.77", 0), ("0.7x", 2)])
def test_the_job_ends_as_the_program_does(submit, tmp_path, game, code):
    assert submit(game, "--to", "100").wait() == code
    assert not (tmp_path / "requests").exists()

"""Limits and settings that clusters impose."""
import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from surveys import wait_until


def address_space(kilobytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (kilobytes * 1024,) * 2)


def test_the_default_cap_fits_under_ulimit(grundy):
    run = ("run", "0.167", "--to", "2^27", "--threads", 2, "--json")
    limited = json.loads(grundy(*run, preexec_fn=address_space(200_000)).stdout)
    assert limited["signatures"] == json.loads(grundy(*run, "--out", "free").stdout)["signatures"]


def test_a_cap_that_is_too_high_under_ulimit_saves_first(grundy):
    run = ("run", "0.167", "--to", "2^27", "--threads", 2, "--json")
    said = grundy(*run, "--memory", "8G", code=1, preexec_fn=address_space(150_000)).stderr
    saved = json.loads(grundy("info", "runs/0.167", "--json").stdout)["last_heap"]
    assert "ulimit -v allows 146 MB" in said and f"saved to heap {saved:,}" in said and saved > 2**22
    assert "all " in grundy("verify", "runs/0.167").stdout
    assert json.loads(grundy(*run, preexec_fn=address_space(150_000)).stdout)["last_heap"] == 2**27


@pytest.mark.parametrize("threads", [8, 18, 256])
def test_a_survey_takes_the_threads_that_fit_under_ulimit(grundy, threads):
    said = grundy("survey", "0.1??", "--to", 3000, "--out", "s", "--threads", threads,
                  preexec_fn=address_space(300_000)).stderr
    assert re.search(r"using \d of \d+ threads: .*ulimit -v allows 292 MB", said)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_stacks_that_do_not_fit_under_ulimit_are_named_as_the_cause(grundy):
    said = grundy("run", "0.167", "--to", "2^22", "--threads", 2, code=1, preexec_fn=address_space(300_000),
                  env={**os.environ, "OMP_STACKSIZE": "512M"}).stderr
    assert "a stack of 512 MB, and ulimit -v allows 292 MB; lower --threads" in said


def test_slurms_memory_caps_a_run(grundy):
    capped = {**os.environ, "SLURM_MEM_PER_NODE": "64"}
    said = grundy("run", "nim", "--no-period", "--to", "1e8", code=1, env=capped).stderr
    assert "the limit is 12,582,912" in said


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize("name, value", [("OMP_PROC_BIND", "true"), ("OMP_PLACES", "threads"), ("OMP_PLACES", "{%d}")])
def test_a_surveys_threads_may_use_every_place(binary, tmp_path, name, value):
    cpus = {max(os.sched_getaffinity(0))} if "%" in value else os.sched_getaffinity(0)
    environment = {**os.environ, name: value.replace("%d", str(max(cpus)))}
    command = [binary, "survey", "0.06", "0.007", "--to", "1e9", "--out", "s", "--threads", "2"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL) as job:
        try:
            wait_until(lambda: len(list(tmp_path.glob("s/*/sequence.h5"))) == 2, job)
            masks = [os.sched_getaffinity(int(task.name)) for task in Path(f"/proc/{job.pid}/task").iterdir()]
        finally:
            job.send_signal(signal.SIGTERM)
    assert len(masks) >= 3 and all(mask == cpus for mask in masks)
    assert job.returncode == 75


def test_tasks_that_cannot_meet_are_told_what_to_do(grundy):
    grundy("run", "0.77", "--to", 100)
    tasks = {**os.environ, "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
    assert grundy("verify", "runs/0.77", env=tasks).stderr == ""  # the job's script itself
    assert "srun --mpi=pmix" in grundy("verify", "runs/0.77", env={**tasks, "SLURM_STEP_NUM_TASKS": "4"}).stderr


def test_closing_a_file_reads_no_freed_memory(grundy):
    scribbling = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"}
    grundy("run", "grundy", "--to", 1000, "--out", "r", env=scribbling)
    assert "ok: " in grundy("verify", "r", "--full", env=scribbling).stdout

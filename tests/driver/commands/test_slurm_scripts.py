"""The job scripts' handling of signals, with a stand-in for scontrol. scripts/slurm/trial uses a real Slurm."""
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from surveys import wait_until

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/slurm/run.sbatch"


@pytest.fixture
def submit(binary, tmp_path):
    scontrol = tmp_path / "scontrol"
    scontrol.write_text(f'#!/bin/sh\n[ "$1" = show ] && echo "   Command={SCRIPT} a b" || echo "$@" >requests\n')
    scontrol.chmod(0o755)
    shutil.copy(SCRIPT, tmp_path / "slurm_script")
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "GRUNDY": binary, "SLURM_JOB_ID": "7",
                   "SLURM_SUBMIT_DIR": str(SCRIPT.parents[1])}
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


def test_a_busy_controller_and_another_working_directory_break_no_chain(submit, tmp_path):
    # Every other call fails, and the job was submitted by a relative path.
    (tmp_path / "scontrol").write_text("""#!/bin/sh
        rm busy 2>/dev/null || { touch busy; exit 1; }
        [ "$1" = show ] && echo "   Command=slurm/run.sbatch a b" || echo "$@" >requests""")
    with submit("0.06", "--to", "1e7") as job:
        wait_until((tmp_path / "my run").exists, job)
        job.send_signal(signal.SIGUSR1)
    assert job.returncode == 0 and (tmp_path / "requests").read_text() == "requeue 7\n"


@pytest.mark.parametrize("restarts, said", [("0", "run --again"), ("2", "run")])
def test_a_check_starts_afresh_only_once(tmp_path, restarts, said):
    environment = {"PATH": os.environ["PATH"], "GRUNDY_LAUNCHER": "echo", "SLURM_RESTART_COUNT": restarts}
    printed = subprocess.check_output([SCRIPT.with_name("verify.sbatch"), "run", "--again"], env=environment, text=True)
    assert printed == f"grundy verify --full {said}\n"


def test_a_resume_that_makes_no_progress_says_so_and_is_not_requeued(binary, grundy, submit, tmp_path):
    # Resuming this game takes as long as computing it did.
    endless = ("0.[9]", "--to", "1e7")
    grundy("run", *endless, "--out", "my run", "--threads", 1, "--max-time", "4s", code=75)
    said = grundy("run", *endless, "--out", "my run", "--threads", 1, "--max-time", "0s", code=1).stderr
    assert "made no progress" in said and "saved" not in said
    with submit(*endless, "--no-verify") as job:
        wait_until((tmp_path / "my run/lock").exists, job)
        job.send_signal(signal.SIGUSR1)
    assert job.returncode == 1 and not (tmp_path / "requests").exists()

    grundy("survey", endless[0], "--to", 1, "--out", "s")
    [folder] = tmp_path.glob("s/*/")
    shutil.rmtree(folder)
    (tmp_path / "my run").rename(folder)
    with subprocess.Popen([binary, "survey", *endless, "--out", "s", "--threads", "1"], cwd=tmp_path, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as job:
        wait_until((folder / "lock").exists, job)
        job.send_signal(signal.SIGUSR1)
        assert "made no progress" in job.stderr.read()
    assert job.returncode == 1


@pytest.mark.parametrize("launcher, exported", [("mpirun", ""), ("srun", "8")])
def test_only_srun_is_told_the_cpus_of_a_task(tmp_path, launcher, exported):
    (tmp_path / launcher).write_text('#!/bin/sh\nprintf %s "$SRUN_CPUS_PER_TASK"\n')
    (tmp_path / launcher).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SLURM_CPUS_PER_TASK": "8",
                   "GRUNDY_LAUNCHER": "srun --mpi=pmix" if launcher == "srun" else ""}
    assert subprocess.check_output([SCRIPT.with_name("survey.sbatch")], env=environment, text=True) == exported


@pytest.mark.parametrize("slurm, ranks", [({"SLURM_JOB_NUM_NODES": "4"}, 4), ({"SLURM_NTASKS": "2"}, 2)])
def test_a_run_on_several_tasks_is_launched(tmp_path, slurm, ranks):
    (tmp_path / "mpirun").write_text('#!/bin/sh\nprintf "%s" "$*"\n')
    (tmp_path / "mpirun").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **slurm}
    said = subprocess.check_output([SCRIPT, "0.06"], env=environment, text=True)
    assert said == f"-n {ranks} --bind-to none grundy run 0.06 --share"


@pytest.mark.parametrize("job", ["run", "survey", "verify"])
def test_every_job_asks_for_memory(job):
    assert "\n#SBATCH --mem=" in SCRIPT.with_name(f"{job}.sbatch").read_text()

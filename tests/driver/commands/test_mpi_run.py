"""One run on several ranks."""
import json
import os
import signal

import pytest

from surveys import wait_until
from test_mpi import finish, launcher, ranks_of, start  # noqa: F401

ALONE = "more ranks cannot speed up this game"


def summary(grundy, folder):
    return json.loads(grundy("info", folder, "--json").stdout)


def unbroken_signature(grundy, game, to):
    return json.loads(grundy("run", game, "--to", to, "--out", f"unbroken-{to}", "--json").stdout)["signature"]


def test_a_run_resumes_on_any_number_of_ranks(grundy, start):  # noqa: F811
    for ranks, to in [(2, 70_000), (1, 72_000), (3, 90_000)]:
        out, error = finish(start(ranks, "run", "0.06", "--to", to, "--out", "r", "--json", "--threads", 1))
        assert ranks == 1 or ALONE not in error
    assert json.loads(out)["signature"] == unbroken_signature(grundy, "0.06", to)
    grundy("verify", "r")


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_a_signal_saves_and_a_killed_rank_loses_no_checkpoint(binary, grundy, start, tmp_path, ranks):  # noqa: F811
    arguments = ("run", "0.06", "--out", "r", "--threads", 1, "--checkpoint-every", "0.1s", "--to")

    def saved_past(heap):
        return (tmp_path / "r/sequence.h5").exists() and summary(grundy, "r")["last_heap"] > heap

    job = start(ranks, *arguments, "1e7")
    wait_until(lambda: saved_past(30_000), job)
    os.kill(ranks_of(job, binary)[-1], signal.SIGUSR1)
    finish(job, code=75)
    stopped = summary(grundy, "r")
    assert stopped["stopped"] == "signal"

    job = start(ranks, *arguments, "1e7")
    wait_until(lambda: saved_past(stopped["last_heap"]), job)
    checkpoint = summary(grundy, "r")["last_heap"]
    os.kill(ranks_of(job, binary)[-1], signal.SIGKILL)
    job.communicate(timeout=120)
    assert job.returncode != 0
    last = summary(grundy, "r")["last_heap"]
    assert last >= checkpoint

    out, _ = finish(start(ranks, *arguments, last + 2000, "--json"))
    assert json.loads(out)["signature"] == unbroken_signature(grundy, "0.06", last + 2000)


@pytest.mark.parametrize("game, to", [("0.167", 2 ** 20), ("nim", 1000)])
def test_ranks_that_cannot_help_say_so_once(grundy, start, game, to):  # noqa: F811
    out, error = finish(start(3, "run", game, "--to", to, "--out", "r", "--json"))
    assert error.count(ALONE) == 1
    assert json.loads(out)["signature"] == unbroken_signature(grundy, game, to)


def test_an_error_is_reported_once_and_ends_every_rank(grundy, start):  # noqa: F811
    grundy("run", "0.77", "--to", 10, "--out", "r")
    for arguments, code, cause in [(("0.7x", "--out", "s"), 2, "0.7x"), (("0.06", "--out", "r"), 2, "0.77"),
                                   (("0.06", "--out", "s", "--memory", "100k"), 1, "the run is saved")]:
        _, error = finish(start(2, "run", *arguments, "--to", "1e6"), code=code)
        assert sum(cause in line for line in error.splitlines()) == 1 and "MPI_ABORT" not in error


def test_ranks_with_other_arguments_each_run_their_own(binary, grundy, start):  # noqa: F811
    second = ("-n", 1, binary, "run", "0.6", "--to", 200, "--out", "b")
    finish(start(1, "run", "0.06", "--to", 100, "--out", "a", ":", *second))
    assert [summary(grundy, folder)["last_heap"] for folder in "ab"] == [100, 200]


def test_a_script_on_each_rank_may_start_many_runs_or_share_one(binary, grundy, start, tmp_path):  # noqa: F811
    own = 'for to in 10 20; do "$0" run 0.06 --to $to --out "r$OMPI_COMM_WORLD_RANK$PMI_RANK"; done; true'
    finish(start(2, "-ec", own, binary, program="sh"))
    assert [summary(grundy, folder)["last_heap"] for folder in ("r0", "r1")] == [20, 20]
    out, _ = finish(start(2, "-ec", '"$0" run 0.06 --to 30 --out s --json --share; true', binary, program="sh"))
    assert json.loads(out)["last_heap"] == 30


def test_ranks_in_other_folders_share_a_run_only_if_asked(binary, grundy, start, tmp_path):  # noqa: F811
    script = 'own="in$OMPI_COMM_WORLD_RANK$PMI_RANK"; mkdir -p "$own"; cd "$own"; exec "$0" run 0.06 --to 30 "$@"'
    _, error = finish(start(2, "-ec", script, binary, "--out", "own", program="sh"))
    assert "--share" in error
    assert [summary(grundy, f"in{rank}/own")["last_heap"] for rank in (0, 1)] == [30, 30]
    finish(start(2, "-ec", script, binary, "--out", "shared", "--share", program="sh"))
    assert [(tmp_path / f"in{rank}/shared").exists() for rank in (0, 1)] == [True, False]

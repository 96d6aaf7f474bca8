import json

import pytest

from test_mpi import finish, launcher, start  # noqa: F401 (fixtures)


@pytest.mark.parametrize("ranks", [1, 3])
def test_ranks_finish_the_check_that_one_process_began(grundy, start, tmp_path, ranks):  # noqa: F811
    summary = json.loads(grundy("run", "0.16", "--to", "1e6", "--out", "run", "--json").stdout)
    grundy("verify", "run", "--full", "--from", 50_000, "--to", 59_999)
    out, _ = finish(start(ranks, "verify", "run", "--full", "--json"))
    verdict = json.loads(out)
    assert verdict["ok"]
    for phrase in ("10,000 were checked earlier", "the pieces join", "hypotheses hold"):
        assert any(phrase in line for line in verdict["checked"])
    [entry] = json.loads((tmp_path / "run/verification.json").read_text())["verified"]
    assert (entry["first"], entry["last"], entry["signature"]) == (0, summary["last_heap"], summary["signature"])
    assert entry["version"] in grundy("--version").stdout


def test_a_failure_is_the_jobs_and_is_told_once(grundy, start, tmp_path):  # noqa: F811
    grundy("run", "0.77", "--to", 1000, "--out", "run")
    path = tmp_path / "run/certificate.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "preperiod": 70}))
    _, error = finish(start(3, "verify", "run", "--full"), code=1)
    assert error.count("the certificate is wrong") == 1


def test_ranks_that_name_different_runs_refuse(binary, grundy, start, tmp_path):  # noqa: F811
    grundy("run", "0.77", "--to", 1000, "--out", "run")
    grundy("run", "0.6", "--to", 1000, "--out", "other/run")
    out, error = finish(start(1, "verify", "run", ":", "-n", 1, binary, "verify", "other/run"), code=2)
    assert "ok" not in out and 'rank 1 has grundy' in error and '"other/run"' in error
    elsewhere = ("-n", 1, "-wdir", tmp_path / "other", binary, "verify", "run")
    out, error = finish(start(1, "verify", "run", ":", *elsewhere), code=2)
    assert "ok" not in out and "not the same run on rank 1" in error

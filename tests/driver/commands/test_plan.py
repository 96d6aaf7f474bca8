"""grundy plan, and the early warnings of run and values. How well times are foretold is measured, not tested."""
import json
import subprocess

import pytest


@pytest.fixture
def plan(grundy):
    return lambda *arguments: json.loads(grundy("plan", *arguments, "--json").stdout)


def folder_bytes(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_a_plan_writes_nothing_and_foretells_the_folder(plan, run, tmp_path):
    planned = plan("0.167", "--to", "2^21")
    assert not list(tmp_path.iterdir())
    assert (planned["at_least"], planned["unchanged"], planned["keep"]) == (False, None, "all")
    assert planned["seconds"] > 0 and planned["memory_bytes"] > 2 * 2**21
    run("0.167", "--to", "2^21")
    assert planned["disk_bytes"] == pytest.approx(folder_bytes(tmp_path / "run"), rel=0.2)

    before = {path: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    further = plan("run", "--to", "2^22")
    assert {path: path.read_bytes() for path in (tmp_path / "run").iterdir()} == before
    run("0.167", "--to", "2^22")
    assert further["disk_bytes"] == pytest.approx(folder_bytes(tmp_path / "run"), rel=0.2)


def test_a_far_target_has_its_files_its_other_size_its_check_and_a_late_rare_heap(plan):
    thin = plan("0.167", "--to", "2^46", "--keep", "waypoints", "--threads", 1)
    assert thin["other_keep_disk_bytes"] == pytest.approx(thin["late_rare_heap"]["disk_bytes"], rel=0.01)
    assert thin["other_keep_disk_bytes"] > 10**13 and thin["disk_bytes"] < 10**9
    assert 4 <= thin["files"] <= 140 and thin["largest_file_bytes"] < thin["disk_bytes"]
    assert thin["verify_seconds"] > 0 and thin["late_rare_heap"]["more_seconds"] > 0


def test_the_memory_is_not_that_of_the_caller(plan):
    ballast = b"x" * 500_000_000
    assert plan("grundy", "--to", 100)["memory_bytes"] < len(ballast)


def test_a_run_that_is_there_already_takes_no_time(grundy, plan, run):
    run("grundy", "--to", 100, "--keep", "waypoints")
    assert (plan("run", "--to", 100)["seconds"], plan("run", "--to", 101)["keep"]) == (0, "waypoints")
    run("kayles", "--to", 1000, out="runs/0.77")
    assert "proved a period" in grundy("plan", "runs/0.77", "--to", "2^62").stdout
    assert "runs/0.77" in grundy("plan", "kayles", "--to", 10).stderr


@pytest.mark.parametrize("game", ["grundy", "nim", "lasker", "0.7F"])
def test_the_first_heap_alone_has_a_plan(plan, game):
    planned = plan(game, "--to", 0)
    assert planned["seconds"] > 0 and planned["disk_bytes"] > 0 and not planned["at_least"]


def test_a_period_ends_the_plan(plan, run):
    run("0.07", "--to", 50)
    assert plan("run", "--to", "2^62")["period"] == 34
    planned = plan("0.07", "--to", "2^62")
    assert (planned["period"], planned["at_least"]) == (34, False) and planned["disk_bytes"] < 10**6


def test_bad_input_is_named(grundy):
    assert "not a run" in grundy("plan", "no/such", "--to", 10, code=2).stderr
    assert "--to" in grundy("plan", "grundy", code=2).stderr
    assert "--keep" in grundy("plan", "grundy", "--to", 10, "--keep", "some", code=2).stderr


def test_jobs_without_hope_are_told_so(binary, tmp_path):
    commands = {"plan": "plan 0.06 --to 2^62 --json", "text": "plan 0.06 --to 2^62",
                "run": "run 0.06 --to 2^40 --keep waypoints --memory 100M", "values": "values 0.7F --to 1e9 --from 1e9"}
    jobs = {name: subprocess.Popen([binary, *words.split(), "--threads", "1"], cwd=tmp_path, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE) for name, words in commands.items()}
    try:
        assert "heap 1,099,511,627,776 takes about " in jobs["run"].stderr.readline()
        assert "may not fit in memory: the limit is 104.9 MB" in jobs["run"].stderr.readline()
        assert "heap 1,000,000,000 takes about " in jobs["values"].stderr.readline()
        assert "does not fit in memory" in jobs["values"].stderr.readline()

        planned = json.loads(jobs["plan"].stdout.read())
        assert planned["at_least"] and planned["unchanged"]["seconds"] > 1000 * planned["seconds"] > 0
        assert planned["unchanged"]["verify_seconds"] > 1000 * planned["verify_seconds"] > 0
        assert planned["unchanged"]["memory_bytes"] >= 2**62 / 2 and planned["useful_threads"] > 1
        said = jobs["text"].stdout.read()
        assert "\nshape       may still change: no sparse space" in said
        for words in (" if the game calms down soon, and ", "years if rare heaps keep coming", " allows "):
            assert words in said
    finally:
        for job in jobs.values():
            job.kill()
            job.communicate()

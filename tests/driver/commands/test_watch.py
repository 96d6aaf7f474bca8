"""A run that is going: its progress line, what info says of it, and its log."""
import csv
import datetime
import json
import os
import pty
import re
import socket
import time

import pytest

ENDLESS = ("0.167", "--to", "2^50", "--keep", "waypoints", "--threads", 1)


def labelled(text):
    return {line[:12].strip(): line[12:] for line in text.splitlines()}


def utc(hours_ago=0):
    return f"{datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(hours=hours_ago):%Y-%m-%dT%H:%M:%SZ}"


@pytest.fixture
def log(tmp_path):
    def lines(kind):
        found = re.findall(rf"^\S+ {kind} (.*)", (tmp_path / "run/checkpoints.log").read_text(), re.M)
        return [dict(re.findall(r'(\w+)=("[^"]*"|\S+)', line)) for line in found]
    return lines


@pytest.mark.parametrize("game, left", [("0.167", rb"\d.* left"), ("0.004", rb"perhaps \d.* left")])
def test_a_terminal_gets_a_bar_with_the_rate_and_the_time_left(start, game, left):
    screen, terminal = pty.openpty()
    start(game, *ENDLESS[1:], stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    drawn = b""
    while not re.search(rb"\r0\.\d+ \[[#.]+\] 0\.0%  heap [\d,]+  [\d.]+ ?[kM]? heaps/s  " + left, drawn):
        drawn += os.read(screen, 1000)
        assert drawn.count(b"\r") < 20, drawn
    os.close(screen)


def test_a_resumed_run_is_running_until_it_is_killed(grundy, run, info, start, log, tmp_path):
    before = utc()
    stopped = run(*ENDLESS, "--max-time", "0.05s", code=75)
    assert (stopped["running"], stopped["stopped"]) == (False, "time")
    assert before <= stopped["checkpoint_time"] <= utc()

    process = start(*ENDLESS, until="running.json")
    while "left" not in (said := labelled(grundy("info", "run").stdout)).get("progress", ""):
        assert process.poll() is None
    assert said["running"] == f"process {process.pid} on {socket.gethostname()}, to heap {2**50:,}"
    assert re.fullmatch(r"heap [\d,]+, [\d.]+ ?[kM]? heaps/s, .* left", said["progress"])
    assert re.fullmatch(stopped["checkpoint_time"] + r", [\d.]+s ago", said["checkpoint"])
    assert "stopped" not in said and info() == {**stopped, "running": True, "stopped": None}

    process.kill()
    process.wait()
    assert (tmp_path / "run/running.json").exists() and info() == stopped
    assert log("start")[-1]["process"] == str(process.pid)
    assert "running" not in labelled(grundy("info", "run").stdout)
    run(*ENDLESS, "--max-time", "0.05s", code=75)
    assert not (tmp_path / "run/running.json").exists()


def test_a_writer_on_another_host_counts_while_it_is_heard_from(grundy, run, info, tmp_path):
    run("grundy", "--to", 100)
    writer = "process 7 on another-node"
    (tmp_path / "run/lock").write_text(writer)
    for name, age, running in ((writer, 1, True), (writer, 100, False), ("process 8 on another-node", 1, False)):
        status = {"writer": name, "time": int(time.time()) - age, "to": 5000, "heap": 200}
        (tmp_path / "run/running.json").write_text(json.dumps(status))
        assert info()["running"] == running
    (tmp_path / "run/running.json").write_text("{")
    assert not info()["running"]


def test_the_log_has_each_checkpoint_record_and_rare_heap(grundy, run, log):
    sizes = (40_000, 60_000, 90_000)
    summaries = [run("grundy", "--to", to, "--threads", 1) for to in sizes]
    assert [(line.get("heap"), line["to"]) for line in log("start")] == [
        (None, "40000"), ("40000", "60000"), ("60000", "90000")]
    ends = [line for line in log("checkpoint") if "stopped" in line]
    for line, summary in zip(ends, summaries, strict=True):
        assert [int(line[key]) for key in ("heap", "max", "rare")] == [
            summary["last_heap"], summary["max_value"], summary["rare_count"]]
        assert int(line["rate"]) > 0 and (line["host"], line["threads"]) == (socket.gethostname(), "1")
    for kind, table in (("record", "records"), ("rare", "rare")):
        rows = csv.DictReader(grundy("export", "run", table, "--from", 40_001, "--format", "csv").stdout.splitlines())
        logged = [line for line in log(kind) if int(line["heap"]) > 40_000]
        assert logged == list(rows) and logged


def test_many_finds_share_one_line(run, log):
    run("nim", "--to", 10)
    run("nim", "--to", 1000, "--no-period")
    assert log("record") == [{"heap": "1000", "value": "1000", "unlisted": "989"}]


def test_info_says_what_is_new_since_a_day_ago(grundy, run, tmp_path):
    path = tmp_path / "run/checkpoints.log"

    def age_the_log(hours):
        path.write_text(re.sub(r"^\S+", when := utc(hours), path.read_text(), flags=re.M))
        return when

    def news():
        return labelled(grundy("info", "run").stdout).get("new")

    early = run("grundy", "--to", 40_000)
    started = age_the_log(23)
    assert news() == f"since {started}: the whole run"
    age_the_log(25)
    assert news() == "since a day ago: nothing"

    late = run("grundy", "--to", 90_000)
    records = len(grundy("export", "run", "records", "--from", 40_001, "--format", "csv").stdout.splitlines()) - 1
    assert news() == (f"since a day ago: 50,000 heaps; {records} records, up to {late['max_value']}; "
                      f"rare heaps from {early['rare_count']:,} to {late['rare_count']:,}")
    age_the_log(25)
    run("grundy", "--to", 90_001)
    assert news() == "since a day ago: 1 heap; no record; no rare heap"

    for stored in path.parent.glob("*.h5"):
        stored.unlink()
    run("grundy", "--to", 10)
    assert news().endswith("Z: the whole run")

    path.write_bytes(b"\xff\0 start\nnotes of mine\n" + f"{utc(30)} checkpoint heap=1{utc(29)} start\n".encode())
    assert news() is None


def test_a_log_that_cannot_be_written_does_not_stop_the_run(run, tmp_path):
    run("grundy", "--to", 100)
    (tmp_path / "run/checkpoints.log").unlink()
    for name in ("checkpoints.log", "running.json"):
        (tmp_path / "run" / name).mkdir()
    assert run("grundy", "--to", 200)["last_heap"] == 200


@pytest.mark.parametrize("name", ["checkpoints.log", "running.json"])
def test_such_a_file_alone_does_not_make_a_folder_a_run(grundy, tmp_path, name):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / name).write_text("mine")
    grundy("run", "grundy", "--to", 100, "--out", "run", code=2)
    assert (tmp_path / "run" / name).read_text() == "mine"

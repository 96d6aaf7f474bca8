"""grundy run and info: summaries, resuming, and every way in which a run is stopped."""
import collections
import json
import os
import random
import re
import resource
import shutil
import signal
import struct
import time
import zlib

import h5py

ENDLESS = ("0.167", "--to", "2^50", "--keep", "waypoints", "--threads", 1)
RESULTS = ("last_heap", "signature", "signatures", "histogram", "max_value", "max_heap", "rare_count", "last_rare")


def results(summary):
    return {field: summary[field] for field in RESULTS}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_summary_describes_the_values(grundy, run, info):
    raw = grundy("values", "grundy", "--to", 5000, "--format", "u32", text=False).stdout
    values = struct.unpack("<5001I", raw)
    counts = collections.Counter(values)
    summary = run("GRUNDY", "--to", "5e3")
    assert summary == info()
    assert (summary["game"], summary["last_heap"], summary["stopped"]) == ("grundy", 5000, "reached")
    assert summary["signature"] == f"{zlib.crc32(raw):08x}"
    assert summary["signatures"] == {str(2**k): f"{zlib.crc32(raw[:4 * 2**k + 4]):08x}" for k in range(13)}
    assert (summary["max_value"], summary["max_heap"]) == (max(values), values.index(max(values)))
    assert summary["histogram"] == [counts[value] for value in range(max(values) + 1)]
    assert summary["lost_count"] == counts[0] == 42
    assert summary["rare_count"] == sum((value & summary["mask"]).bit_count() % 2 == 0 for value in values)
    assert summary["phase"] is None
    assert summary["period"] is None and summary["preperiod"] is None
    assert summary["signature"] in grundy("info", "run").stdout


def test_rare_heaps_are_counted_only_where_there_is_a_sparse_space(run):
    assert run("0.106", "--to", 100_000)["rare_count"] == 15
    wide = run("0.06", "--to", 5000, out="wide")
    assert wide["rare_count"] is None and wide["last_rare"] is None and wide["mask"] is None


def test_every_spelling_of_a_game_extends_one_folder(grundy, info, tmp_path):
    grundy("run", "officers", "--to", 0)
    grundy("run", " .60", "--to", 100)
    assert os.listdir(tmp_path / "runs") == ["0.6"] and info("runs/0.6/")["last_heap"] == 100
    assert "did you mean runs/0.6?" in grundy("info", "officers", code=2).stderr


def test_a_run_extended_moved_and_switched_equals_an_unbroken_one(run, tmp_path):
    unbroken = run("0.376", "--to", 1_200_000, out="unbroken")
    assert unbroken["last_rare"] == 1_140_540
    run("0.376", "--to", 1, out="a b")
    run("0.376", "--to", 70_000, "--threads", 3, "--simd", "scalar", out="a b")
    shutil.move(tmp_path / "a b", tmp_path / "run")
    run("0.376", "--to", 600_000, "--keep", "waypoints")
    assert run("0.376", "--to", 1_100_000, "--threads", 1)["keep"] == "waypoints"
    assert results(run("0.376", "--to", 1_200_000, "--keep", "all")) == results(unbroken)

    before = contents(tmp_path / "run")
    assert results(run("0.376", "--to", 10)) == results(unbroken)
    assert contents(tmp_path / "run") == before


def test_a_period_ends_a_run_unless_it_is_not_wanted(run, tmp_path):
    assert run("kayles", "--to", 100)["period"] is None
    assert run("kayles", "--to", 1000, "--no-period")["period"] is None
    proved = run("kayles", "--to", 1000)
    assert (proved["period"], proved["preperiod"], proved["stopped"]) == (12, 71, "period")
    assert json.loads((tmp_path / "run/certificate.json").read_text())["period"] == 12
    assert run("kayles", "--to", "2^62") == proved
    further = run("kayles", "--to", 2000, "--no-period")
    assert (further["last_heap"], further["period"], further["stopped"]) == (2000, 12, "reached")

    early = run("0.07", "--to", "2^62", out="early")
    assert (early["period"], early["preperiod"]) == (34, 53) and early["last_heap"] < 1000


def test_a_pattern_without_a_proof_is_only_apparent(grundy, run):
    summary = run("0.3F", "--to", 500)
    assert summary["period"] is None and (summary["apparent"]["period"], summary["apparent"]["saltus"]) == (6, 3)
    assert "not proved" in grundy("info", "run").stdout


def test_values_past_16_bits_are_stored_and_resumed(run, tmp_path):
    for to in (200, 60_000, 66_000, 70_000):
        summary = run("nim", "--to", to, "--no-period")
    assert summary["max_value"] == 70_000 and summary["histogram"] == [1] * 70_001
    with h5py.File(tmp_path / "run/sequence.h5", "r") as file:
        assert file["values"][:].tolist() == list(range(70_001))


def test_a_folder_that_is_not_this_run_is_left_alone(grundy, run, tmp_path):
    run("0.6", "--to", 100)
    for folder, name in (("notes", "notes.txt"), ("foreign", "sequence.h5")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text("mine")
    for out, cause in (("run", '"0.6"'), ("notes", "not a run"), ("foreign", "not a run"),
                       ("notes/notes.txt", "not a folder")):
        folder = tmp_path / out.split("/")[0]
        before = contents(folder), folder.stat().st_mtime_ns
        said = grundy("run", "grundy", "--to", 200, "--out", out, code=2).stderr
        assert cause in said and said.count("\n") == 1
        assert (contents(folder), folder.stat().st_mtime_ns) == before


def test_a_run_too_large_for_the_disk_is_refused_before_it_starts(grundy, run, info, tmp_path):
    too_large = ("run", "0.167", "--to", "2^60", "--no-period", "--out", "run")
    assert "--keep waypoints" in grundy(*too_large, code=1).stderr
    assert not list(tmp_path.iterdir())
    run("0.167", "--to", 1000)
    assert "--keep waypoints" in grundy(*too_large, code=1).stderr
    assert info()["last_heap"] == 1000


def test_a_write_that_fails_keeps_the_checkpoint(grundy, run, info):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    first = run("0.167", "--to", 1000)
    said = grundy("run", "0.167", "--to", 500_000, "--out", "run", code=1, preexec_fn=limit_files).stderr
    assert "File too large" in said and "heap 1,000" in said
    assert info() == {**first, "failure": said.removeprefix("grundy: ").strip()}
    assert results(run("0.167", "--to", 500_000)) == results(run("0.167", "--to", 500_000, out="unbroken"))


def test_a_game_that_does_not_fit_is_saved_and_says_what_it_needs(grundy, run, info):
    said = grundy("run", "nim", "--no-period", "--to", "1e7", "--memory", "1M", "--out", "run", code=1).stderr
    saved = info()
    assert saved["max_value"] < 2**17  # the count of each value is within the cap too
    assert re.search(r"needs [\d,]+ bytes", said) and f"saved to heap {saved['last_heap']:,}" in said
    assert run("nim", "--no-period", "--to", saved["last_heap"] + 10)["max_value"] == saved["last_heap"] + 10


def test_signals_the_time_limit_and_kills_lose_nothing(run, info, start):
    last_heap = -1
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGUSR1):
        process = start(*ENDLESS, "--checkpoint-every", "0.01s")
        process.send_signal(number)
        summary = json.loads(process.communicate()[0])
        assert (process.returncode, summary["stopped"]) == (75, "signal")
        assert summary == info() and summary["last_heap"] > last_heap
        last_heap = summary["last_heap"]

    assert run(*ENDLESS, "--max-time", "0.05s", code=75)["stopped"] == "time"

    delays = random.Random(1)
    for _ in range(8):
        process = start(*ENDLESS, "--checkpoint-every", "0s")
        time.sleep(delays.uniform(0, 0.03))
        process.kill()
        assert process.communicate()[1] == ""
        assert info()["last_heap"] >= last_heap
        last_heap = info()["last_heap"]

    to = ("0.167", "--to", last_heap + 1000, "--keep", "waypoints")
    assert results(run(*to)) == results(run(*to, out="unbroken"))


def test_a_second_interrupt_quits_at_once(start, info, tmp_path):
    process = start("0.167", "--to", "2^50", "--max-time", "1h", "--threads", 1)
    first = info()
    while not (tmp_path / "run/values-000002.h5.tmp").exists():
        assert process.poll() is None
        time.sleep(0.005)
    # The save cannot finish: it must open this pipe, which nobody reads.
    os.mkfifo(tmp_path / "run/previous.h5.tmp")
    while process.poll() is None:
        process.send_signal(signal.SIGINT)
        time.sleep(0.02)
    assert process.returncode == -signal.SIGINT and info() == {**first, "running": False}


def test_readers_work_during_a_run_and_a_second_writer_is_refused(grundy, info, start):
    process = start(*ENDLESS, "--checkpoint-every", "0s")
    assert f"in use by process {process.pid} " in grundy("run", *ENDLESS, "--out", "run", code=1).stderr
    expected = grundy("values", "0.167", "--to", 10).stdout
    for _ in range(5):
        assert info()["stopped"] is None
        assert grundy("export", "run", "values", "--to", 10, "--format", "list").stdout == expected

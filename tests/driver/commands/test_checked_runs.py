"""Runs that are checked as they go, and what shows how far a run is checked."""
import json
import shutil
import signal
import zlib

import h5py
import pytest

from forgery import forge


def verdict(grundy, *options, code=0):
    return json.loads(grundy("verify", "run", "--full", "--json", *options, code=code).stdout)


@pytest.mark.parametrize("game, last", [("0.161", 200_000), ("0.06", 9000), ("0.F7", 120), ("nim", 500), ("0.77", 900)])
def test_it_gives_the_same_values_and_leaves_nothing_to_check(grundy, run, info, game, last):
    summary = run(game, "--to", last, "--verify", "--threads", 2)
    plain = run(game, "--to", last, out="plain")
    assert summary["signature"] == plain["signature"] and plain["verified_to"] is None
    assert summary["verified_to"] == info()["verified_to"] == summary["last_heap"]
    assert verdict(grundy)["heaps_checked"] == 0
    assert json.loads(grundy("table", "run", "--format", "json").stdout)[0]["verified_to"] == summary["last_heap"]


def test_it_catches_up_stays_checked_and_can_be_told_not_to(grundy, run, info):
    run("0.161", "--to", 50_000)
    assert "first checking heaps 0..50,000" in grundy("run", "run", "--to", 50_000, "--verify").stderr
    assert run("0.161", "--to", 70_000)["verified_to"] == 70_000
    assert run("0.161", "--to", 80_000, "--verify", "--no-verify")["verified_to"] == 70_000
    assert "verified    to heap 70,000" in grundy("info", "run").stdout
    assert run("0.161", "--to", 90_000)["verified_to"] == 70_000
    assert "first checking heaps 70,001..90,000" in grundy("run", "run", "--to", 99_000, "--verify").stderr
    assert info()["verified_to"] == 99_000


def test_a_wrong_heap_among_the_earlier_ones_stops_it(grundy, run, info, tmp_path):
    run("0.161", "--to", 50_000)
    forge(tmp_path / "run", 30_000, 30_001, lambda values: values ^ 2)
    assert "heap 30000 is wrong" in grundy("run", "run", "--to", 60_000, "--verify", code=1).stderr
    assert info()["last_heap"] == 50_000 and "heap 30000 is wrong" in info()["failure"]
    assert "stopped     by itself: the check fails: heap 30000" in grundy("info", "run").stdout


def test_a_stop_saves_only_checked_heaps_and_a_copy_is_checked_again(grundy, start, info, tmp_path):
    process = start("0.167", "--to", "2^40", "--verify", "--keep", "waypoints", "--memory", "2M")
    process.send_signal(signal.SIGTERM)
    summary = json.loads(process.communicate()[0])
    assert process.returncode == 75 and summary["verified_to"] == summary["last_heap"] == info()["last_heap"]
    assert verdict(grundy)["heaps_checked"] == 0
    shutil.copytree(tmp_path / "run", tmp_path / "copy")
    assert info("copy")["verified_to"] is None
    assert "first checking heaps 0.." in grundy("run", "./copy", "--to", 1).stderr


def stored_ranges(folder):
    with h5py.File(folder / "sequence.h5") as index:
        pieces = index["pieces"][:, :2].tolist()
    firsts, ends = ({piece[side] for piece in pieces} for side in (0, 1))
    return list(zip(sorted(firsts - ends), sorted(ends - firsts)))


@pytest.mark.parametrize("stops", [["2^24+2^22"], [100_001, "2^24+2^22", "2^24+2^22+1001"]])
def test_its_ledger_is_compared_with_every_stored_value_and_needs_few_others(grundy, run, tmp_path, stops):
    for last in stops:
        run("0.167", "--to", last, "--verify", "--keep", "waypoints", "--memory", "2M")
    folder = tmp_path / "run"
    ledger, stored = (folder / "verification.json").read_text(), stored_ranges(folder)
    parts = [(part["first"], part["last"] + 1) for entry in json.loads(ledger)["verified"]
             for part in entry.get("parts", [entry])]
    compared = [part for part in parts if any(first < part[1] and part[0] < end for first, end in stored)]
    assert len(stored) == 4 and len(parts) < 30
    assert {2**power for power in range(17, 25)} <= {first for first, _ in parts}
    assert [part for part in compared if part[0] >= stored[0][1]] == stored[1:]
    assert sum(end - first for first, end in compared) < sum(end - first for first, end in stored) + 2**16

    shutil.copytree(folder, tmp_path / "sound")
    for heap in (stored[0][1] - 1, stored[-1][0]):
        forge(folder, heap, heap + 1, lambda values: values ^ 2)
        assert verdict(grundy, code=1)["wrong_heap"] == heap
        shutil.copytree(tmp_path / "sound", folder, dirs_exist_ok=True)
    assert verdict(grundy)["heaps_checked"] == 0


def test_a_window_proof_needs_no_second_sweep(grundy, run, tmp_path):
    run("0.16", "--to", 200_000, "--verify")
    summary = run("0.16", "--to", "1e9")
    ledger, certificate = tmp_path / "run/verification.json", tmp_path / "run/certificate.json"
    recorded, proof = json.loads(ledger.read_text()), json.loads(certificate.read_text())
    first = verdict(grundy)
    assert "hypotheses hold" in first["checked"][-1] and first["heaps_checked"] < summary["last_heap"] / 4

    # Values that were yet to come had a class already.
    shallow = recorded["verified"][-1]["shallow"]
    assert shallow["mask"] % 32 == proof["mask"] and shallow["mask"] >> 16 == 0xFFFF
    for change in ({"depth": proof["window"]}, {"mask": shallow["mask"] ^ 1}, {"phase": 1}):
        fields = {name: (shallow | change)[name] for name in ("mask", "phase", "depth")}
        signature = zlib.crc32(json.dumps(fields, separators=(",", ":")).encode())
        recorded["verified"][-1]["shallow"] = fields | {"signature": f"{signature:08x}"}
        ledger.write_text(json.dumps(recorded))
        done = grundy("verify", "run", "--full", "--json")
        assert json.loads(done.stdout)["heaps_checked"] > summary["last_heap"] * 3 / 4, change
        assert "not using" not in done.stderr
    recorded["verified"][-1]["shallow"] = shallow | {"depth": 1}
    ledger.write_text(json.dumps(recorded))
    assert "does not match its signature" in grundy("verify", "run", "--full").stderr


def test_a_survey_takes_the_flag(grundy):
    grundy("survey", "0.1?", "--to", 3000, "--out", "survey", "--verify")
    rows = json.loads(grundy("table", "survey", "--format", "json").stdout)
    assert len(rows) == 8 and all(row["verified"] == "full" for row in rows)
    assert [row["verified_to"] for row in rows if not row["period"]] == [3000, 3000]


def test_jobs_for_ranges_read_only_those_and_add_up(grundy, run, info, tmp_path):
    run("0.167", "--to", "2^20")
    assert verdict(grundy, "--from", 600_000)["not_checked"] and info()["verified_to"] is None
    assert verdict(grundy, "--to", 299_999)["heaps_checked"] == 300_000 and info()["verified_to"] == 299_999
    verdict(grundy, "--from", 300_000, "--to", 599_999)
    assert info()["verified_to"] == 2**20 and verdict(grundy)["heaps_checked"] == 0

    forge(tmp_path / "run", 300_000, 300_001, lambda values: values ^ 2)
    assert verdict(grundy, "--again", "--from", 900_000)["ok"]
    assert verdict(grundy, code=1)["wrong_heap"] == 300_000


def test_publish_checks_what_the_ledger_lacks_or_says_at_the_top_that_it_did_not(grundy, run, tmp_path):
    run("0.161", "--to", 50_000, "--verify")
    run("0.161", "--to", 80_000, "--no-verify")
    grundy("publish", "run", "-o", "some", "--sample", 5)
    assert (tmp_path / "some/README.md").read_text().splitlines()[2].startswith("**Not every heap has been checked.**")
    said = grundy("publish", "run", "-o", "all").stderr
    assert "checking the 30,000 heaps that no ledger has, which takes about " in said
    assert "Not every" not in (tmp_path / "all/README.md").read_text()
    packages = [json.loads((tmp_path / name / "datapackage.json").read_text()) for name in ("some", "all")]
    assert [package["grundy"]["verified_to"] for package in packages] == [50_000, 80_000]

"""Whose word a full check takes: only that of the same user in the same folder."""
import datetime
import json
import shutil
import socket
import subprocess

import h5py
import pytest

from forgery import seal

THINNED = ("0.106", "--keep", "waypoints", "--memory", "1M", "--no-period")


@pytest.fixture
def check(grundy):
    def call(folder, *options, code=0):
        done = grundy("verify", folder, "--full", "--json", *options, code=code)
        return {**json.loads(done.stdout), "said": done.stderr}
    return call


@pytest.fixture
def verified(grundy):
    return lambda folder: json.loads(grundy("table", folder, "--format", "json").stdout)[0]["verified"]


@pytest.fixture
def ledger(run, check, tmp_path):
    run("0.6", "--to", 3000)
    assert check("run")["heaps_checked"] == 3001
    return tmp_path / "run/verification.json"


def test_it_notes_when_where_and_by_which_version(grundy, ledger):
    [entry] = json.loads(ledger.read_text())["verified"]
    noted = datetime.datetime.strptime(entry["time"], "%Y-%m-%dT%H:%M:%S%z")
    age = datetime.datetime.now(datetime.timezone.utc) - noted
    assert datetime.timedelta(0) <= age < datetime.timedelta(hours=1)
    assert entry["host"] == socket.gethostname() and entry["version"] in grundy("--version").stdout


def test_it_counts_under_any_path_and_from_any_host(check, verified, ledger, tmp_path):
    ledger.write_text(ledger.read_text().replace(f'"{socket.gethostname()}"', '"another-node"'))
    (tmp_path / "run").rename(tmp_path / "moved")
    (tmp_path / "link").symlink_to("moved")
    found = check("link")
    assert (found["heaps_checked"], found["said"], verified("link")) == (0, "", "full")


def test_in_a_copy_it_is_a_claim(grundy, check, verified, ledger, tmp_path):
    for name in ("copy", "to publish"):
        shutil.copytree(tmp_path / "run", tmp_path / name)
    assert verified("copy") == "claimed" and "claims that 3,001 of" in grundy("verify", "copy").stderr
    assert "earlier" not in grundy("publish", "to publish", "-o", "data", "--full").stdout
    assert check("copy", "--to", 999)["heaps_checked"] == 1000 and verified("copy") == "partial"
    found = check("copy")
    assert found["heaps_checked"] == 2001 and socket.gethostname() in found["said"] and verified("copy") == "full"

    # The new folder has the old one's name, and on many file systems its inode.
    shutil.make_archive(tmp_path / "sent", "tar", tmp_path / "run")
    shutil.rmtree(tmp_path / "run")
    shutil.unpack_archive(tmp_path / "sent.tar", tmp_path / "run")
    assert check("run")["heaps_checked"] == 3001


def test_another_users_is_a_claim_and_is_kept_for_them(check, verified, ledger):
    def swap_users(text):
        record = json.loads(text)
        for each in (record, *record.get("others", [])):
            each["owner"]["user"] ^= 1
        return json.dumps(record)

    ledger.write_text(swap_users(ledger.read_text()))
    assert verified("run") == "claimed" and check("run", "--to", 9)["heaps_checked"] == 10
    ledger.write_text(swap_users(ledger.read_text()))
    assert verified("run") == "full" and check("run")["heaps_checked"] == 0


def test_one_that_names_no_owner_is_a_claim(run, check, verified, ledger):
    record = json.loads(ledger.read_text())
    del record["owner"], record["verified"][0]["host"], record["verified"][0]["time"]
    ledger.write_text(json.dumps(record))
    run("0.6", "--to", 4000)
    assert verified("run") == "partly claimed"
    found = check("run")
    assert found["heaps_checked"] == 4001 and "claims that 3,001 of heaps 0..4,000" in found["said"]
    assert json.loads(ledger.read_text())["others"][0]["verified"][0]["last"] == 3000


def test_a_copied_survey_is_checked_again(grundy, check, tmp_path):
    grundy("survey", "0.6", "0.06", "--to", 500, "--out", "s")
    heaps = check("s")["heaps_checked"]
    assert heaps == 1002 and check("s")["heaps_checked"] == 0 and check("s", "--again")["heaps_checked"] == heaps
    shutil.copytree(tmp_path / "s", tmp_path / "copy")
    found = check("copy")
    assert found["heaps_checked"] == heaps and "2 runs" in found["said"]


def test_again_starts_afresh_and_loses_no_other_heaps(grundy, check, verified, ledger):
    assert check("run", "--again")["heaps_checked"] == 3001
    assert check("run", "--again", "--from", 100, "--to", 199)["heaps_checked"] == 100 and verified("run") == "full"
    assert "needs --full" in grundy("verify", "run", "--again", code=2).stderr


@pytest.fixture(scope="module")
def thinned(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thinned") / "run"
    subprocess.run([binary, "run", *THINNED, "--to", "2^21", "--out", folder], check=True, capture_output=True)
    return folder


def move_a_count(table):
    table[3, 0] += 1
    table[5, 0] -= 1


def delay_a_record(table):
    table[table[:, 0].argmax(), 2] += 2


def change_the_last(table):
    table[-1] ^= 1


@pytest.mark.parametrize("name, change", [("occurrences", move_a_count), ("occurrences", delay_a_record),
                                          ("range_histograms", move_a_count), ("signatures", change_the_last)])
def test_under_waypoints_the_statistics_are_counted_again(grundy, check, verified, thinned, tmp_path, name, change):
    index = shutil.copytree(thinned, tmp_path / "run") / "sequence.h5"
    with h5py.File(index, "r+") as file:
        table = file[name][:]
        change(table)
        file[name][:] = table
    seal(index)
    assert "histograms and records are left to --full" in grundy("verify", "run").stdout
    assert check("run", "--to", "1e6")["ok"]
    assert "histograms, records" in check("run", code=1)["failure"] and verified("run") is None


def test_the_counts_of_ranges_add_up_over_extensions(run, check, verified):
    run(*THINNED, "--to", 5000)
    assert check("run")["heaps_checked"] == 5001
    run(*THINNED, "--to", "2^21")
    assert check("run", "--from", "1e6")["ok"]
    run(*THINNED, "--to", "2^21+99999")
    found = check("run")
    assert found["heaps_checked"] == 10**6 - 5001 + 99_999 and "histograms and records" in found["checked"][-1]
    assert verified("run") == "full"

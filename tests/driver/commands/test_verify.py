import json
import os
import pty
import signal
import struct
import subprocess
import zlib

import pytest

from forgery import forge
from surveys import wait_until


def run(grundy, game, last, *options):
    return json.loads(grundy("run", game, "--to", last, "--out", "run", "--threads", 1, "--json", *options).stdout)


def verify(grundy, *options, code=0):
    return json.loads(grundy("verify", "run", "--json", "--threads", 1, *options, code=code).stdout)


def catches(process, number):
    with open(f"/proc/{process.pid}/status") as status:
        return int(status.read().split("SigCgt:")[1].split()[0], 16) >> (number - 1) & 1


def verified(tmp_path):
    return json.loads((tmp_path / "run/verification.json").read_text())["verified"]


@pytest.mark.parametrize("game, last", [
    ("grundy", 5000), ("0.06", 2000), ("0.F7", 100), ("nim", 300), ("sub:1,3,4", 99), ("0.0", 0), ("couples", 3000),
])
def test_a_sound_run_passes_every_level(grundy, tmp_path, game, last):
    summary = run(grundy, game, last)
    assert "checksums" in grundy("verify", "run").stdout
    assert "at random" in verify(grundy, "--sample", 20)["checked"][-1]
    verdict = verify(grundy, "--full")
    assert verdict["ok"] and verdict["last_heap"] == summary["last_heap"]
    [entry] = verified(tmp_path)
    assert (entry["first"], entry["last"], entry["signature"]) == (0, summary["last_heap"], summary["signature"])
    assert entry["version"] in grundy("--version").stdout


def test_a_flipped_bit_names_its_file(grundy, tmp_path):
    run(grundy, "grundy", 3000)
    for path in (tmp_path / "run").rglob("*.h5"):
        sound = path.read_bytes()
        path.write_bytes(sound[:-9] + bytes([sound[-9] ^ 4]) + sound[-8:])
        assert path.name in verify(grundy, "--full", code=1)["failure"]
        path.write_bytes(sound)


def test_ranges_add_up_and_outlast_an_extension(grundy, tmp_path):
    run(grundy, "grundy", 4000)
    verify(grundy, "--full", "--from", 3000)
    verify(grundy, "--full", "--to", 999)
    assert [(entry["first"], entry["last"]) for entry in verified(tmp_path)] == [(0, 999), (3000, 4000)]
    summary = run(grundy, "grundy", 5000)
    assert "2,001 were checked earlier" in grundy("verify", "run", "--full").stdout
    assert [entry["signature"] for entry in verified(tmp_path)] == [summary["signature"]]


@pytest.mark.parametrize("keep", ["all", "waypoints"])
def test_a_sample_that_is_streamed_or_recomputed_shares_one_heap_between_threads(grundy, tmp_path, keep):
    last = 2**26 + 2**23
    run(grundy, "0.106", last, "--no-period", "--keep", keep)
    one = ("--sample", 1, "--from", last, "--json", "--threads", 2)
    assert json.loads(grundy("verify", "run", *one).stdout)["ok"]
    forge(tmp_path / "run", last, last + 1, lambda values: values ^ 1)
    assert json.loads(grundy("verify", "run", *one, code=1).stdout)["wrong_heap"] == last


@pytest.mark.parametrize("game, last, check", [("0.167", 2**24, ["--sample", "1e7"]), ("0.*", 130, ["--sample", 100]),
                                               ("0.*", 130, ["--full", "--from", 130])])
def test_a_check_that_would_take_days_heeds_its_time_limit(grundy, game, last, check):
    run(grundy, game, last)
    done = grundy("verify", "run", *check, "--max-time", "1s", code=75, timeout=120)
    assert ("no progress" in done.stderr) == ("--full" in check)


def test_the_warning_of_a_time_limit_fails_a_full_check_that_made_no_progress(grundy, binary, tmp_path):
    run(grundy, "0.*", 130)
    with subprocess.Popen([binary, "verify", "run", "--full", "--from", "130"], cwd=tmp_path, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        wait_until(lambda: catches(process, signal.SIGUSR1), process)
        process.send_signal(signal.SIGUSR1)
        assert "made no progress" in process.stderr.read()
    assert process.returncode == 1


def test_a_long_sample_shows_its_progress(grundy, binary, tmp_path):
    run(grundy, "0.*", 130)
    screen, terminal = pty.openpty()
    with subprocess.Popen([binary, "verify", "run", "--sample", "100", "--max-time", "60s"], cwd=tmp_path,
                          stderr=terminal, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(terminal)
        drawn = b""
        while b"%" not in drawn:
            drawn += os.read(screen, 1000)
        process.terminate()
    os.close(screen)
    assert drawn.startswith(b"\rsample [") and process.returncode == 75


def test_a_bad_record_is_never_believed(grundy, tmp_path):
    run(grundy, "grundy", 2000)
    path = tmp_path / "run/verification.json"
    verify(grundy, "--full", "--to", 999)

    def spoil():
        record = json.loads(path.read_text())
        record["verified"][0]["signature"] = "00000000"
        path.write_text(json.dumps(record))

    # The record of a range is compared with the values, and that of a whole check with the run's signature.
    spoil()
    assert verify(grundy, "--full")["heaps_checked"] == 2001
    spoil()
    assert "signature" in verify(grundy, "--full", code=1)["failure"]
    assert verified(tmp_path) == []
    path.write_text("[" * 100000)
    assert "not using" in grundy("verify", "run", "--full").stderr


def test_a_full_check_stops_and_resumes(grundy, tmp_path):
    summary = run(grundy, "grundy", 2**18)
    stopped = verify(grundy, "--full", "--max-time", "0s", code=75)
    assert stopped["stopped"] and 0 < stopped["heaps_checked"] == verified(tmp_path)[0]["last"] + 1 < 2**18
    assert verify(grundy, "--full")["heaps_checked"] == 2**18 + 1 - stopped["heaps_checked"]
    assert [entry["signature"] for entry in verified(tmp_path)] == [summary["signature"]]


def test_a_signal_stops_a_full_check_that_would_take_days(grundy, binary, tmp_path):
    run(grundy, "0.*", 130)
    with subprocess.Popen([binary, "verify", "run", "--full", "--json"], cwd=tmp_path,
                          stdout=subprocess.PIPE) as process:
        try:
            wait_until(lambda: catches(process, signal.SIGTERM), process)
            process.send_signal(signal.SIGTERM)
            verdict = json.loads(process.communicate(timeout=120)[0])
        finally:
            process.kill()
    assert (process.returncode, verdict["ok"], verdict["stopped"]) == (75, False, True)


def test_the_certificate_describes_the_values(grundy, tmp_path):
    assert run(grundy, "kayles", 1000)["stopped"] == "period"
    certificate = json.loads((tmp_path / "run/certificate.json").read_text())
    assert [certificate[key] for key in ("game", "theorem", "period", "preperiod", "exceptions")] == [
        "0.77", "guy-smith", 12, 71, 14]
    values = [int(value) for value in grundy("values", "0.77", "--to", 200).stdout.split(",")]
    assert [(part["first"], part["last"]) for part in certificate["ranges"]] == [(71, 155), (83, 167)]
    assert certificate["ranges"][0]["signature"] == f"{zlib.crc32(struct.pack('<85I', *values[71:156])):08x}"
    assert "period 12 is the smallest" in grundy("verify", "run").stdout


def assert_alterations_fail(grundy, path, changes):
    sound = json.loads(path.read_text())
    resigned = [dict(part, signature="0123abcd") for part in sound["ranges"]]
    for change in [{"period": 2 * sound["period"]}, {"preperiod": sound["preperiod"] + 1},
                   {"preperiod": sound["preperiod"] - 1}, {"ranges": resigned}, *changes]:
        path.write_text(json.dumps({**sound, **change}))
        assert "certificate" in verify(grundy, code=1)["failure"], change
    path.write_text(json.dumps(sound))
    assert verify(grundy)["ok"]


def test_an_altered_certificate_is_rejected(grundy, tmp_path):
    run(grundy, "0.77", 1000)
    path = tmp_path / "run/certificate.json"
    assert_alterations_fail(grundy, path, [
        {"game": "0.07"}, {"theorem": "window"}, {"theorem": "hope"}, {"period": 0}, {"period": 12.5},
        {"period": 2**64 + 12}, {"period": "12"}, {"ranges": []}, {"exceptions": 13}, {"format": 2}])
    path.write_bytes(b"\xff{")
    assert "not JSON" in verify(grundy, code=1)["failure"]
    path.unlink()
    assert "certificate.json" in verify(grundy, code=1)["failure"]


@pytest.mark.parametrize("keep", ["all", "waypoints"])
def test_a_window_proof_survives_a_resume_and_is_rechecked(grundy, tmp_path, keep):
    assert run(grundy, "0.16", 200_000, "--keep", keep)["period"] is None
    summary = run(grundy, "0.16", "1e9")
    assert (summary["period"], summary["preperiod"], summary["exceptions"]) == (149459, 105351, 3634)
    assert summary["last_heap"] < 1.5 * (149459 + 105351)
    assert run(grundy, "0.16", "1e18") == summary
    path = tmp_path / "run/certificate.json"
    sound = json.loads(path.read_text())
    assert sound["theorem"] == "window"
    assert "only --full" in verify(grundy)["checked"][-1]
    assert "hypotheses hold" in verify(grundy, "--full")["checked"][-1]
    assert_alterations_fail(grundy, path, [{"mask": sound["mask"] ^ 1}, {"phase": 0}, {"window": sound["window"] - 1}])


def test_a_period_answers_for_the_largest_heaps(grundy):
    run(grundy, "0.77", 1000)
    early = grundy("values", "0.77", "--from", 100 + (2**62 - 111) % 12, "--to", 111 + (2**62 - 111) % 12).stdout
    for command in (["values", "0.77"], ["export", "run", "values", "--format", "list"]):
        assert grundy(*command, "--from", "2^62-11", "--to", "2^62").stdout == early


def test_a_sample_beside_a_full_check_keeps_to_heaps_that_need_no_recomputing(grundy):
    last = 2**21
    run(grundy, "0.167", last, "--keep", "waypoints", "--memory", "1M")
    lines = "\n".join(verify(grundy, "--sample", 3, "--full")["checked"])
    prefix = int(lines.split("3 of heaps 0..")[1].split(", chosen at random")[0].replace(",", ""))
    assert prefix < last and f"each of heaps 0..{last:,} follows" in lines
    assert "3 of heaps 5..90, chosen" in verify(grundy, "--sample", 3, "--full", "--from", 5, "--to", 90)["checked"][0]
    late = verify(grundy, "--sample", 3, "--full", "--from", prefix + 1)
    assert late["ok"] and "at random" not in "".join(late["checked"]) and "a sample" in late["not_checked"][-1]


@pytest.mark.parametrize("options", [
    ["--sample", "0"], ["--sample", "1e9"], ["--full", "--to", "101"],
    ["--full", "--from", "101"], ["--full", "--from", "9", "--to", "8"], ["--max-time", "3"],
])
def test_bad_usage_is_one_line(grundy, options):
    run(grundy, "grundy", 100)
    done = grundy("verify", "run", *options, code=2)
    assert done.stdout == "" and len(done.stderr.splitlines()) == 1


def test_a_folder_that_is_no_run(grundy):
    assert "nowhere" in grundy("verify", "nowhere", code=2).stderr


def test_selftest_covers_every_target(grundy):
    lines = grundy("selftest").stdout.splitlines()
    assert all(": ok" in line for line in lines)
    assert lines[-1].startswith("scalar")

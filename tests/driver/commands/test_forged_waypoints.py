"""A waypoint that is wrong, though its checksums are right."""
import json
import shutil
import subprocess

import pytest

from forgery import forge

WAYPOINT_END = 2**23
RUN = ("run", "0.167", "--keep", "waypoints", "--memory", "1M", "--out", "run", "--to")


@pytest.fixture(scope="module")
def sound(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    subprocess.run([binary, *RUN, "2^24+2^20"], cwd=folder, check=True, capture_output=True)
    return folder / "run"


@pytest.fixture
def run(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "run")


def test_no_reader_gives_a_value_that_follows_from_it(grundy, run, sound, tmp_path):
    forge(run, WAYPOINT_END - 200, WAYPOINT_END)
    after = ("--from", "2^23", "--to", "2^24")
    for command in (["export", "run", "values", *after], ["export", "run", "values", *after, "-o", "out.csv"],
                    ["export", "run", "histogram", "--from", "2^23+1", "--to", "2^23+9"],
                    ["compare", sound, "run", "--from", "2^23+1", "--to", "2^23+9"], ["play", "./run", "2^23+5"]):
        done = grundy(*command, code=1)
        assert done.stdout == "" and "is stored as" in done.stderr, command
    assert not (tmp_path / "out.csv").exists()
    assert f"at heap {WAYPOINT_END - 200}:" in grundy("compare", sound, "run", code=1).stdout
    verdict = json.loads(grundy("verify", "run", "--sample", 3, *after, "--json", code=1).stdout)
    assert WAYPOINT_END - 200 <= verdict["wrong_heap"] < WAYPOINT_END


def test_a_sample_reads_on_to_the_next_stored_range(grundy, run):
    forge(run, 2**24 - 30_000, 2**24 - 29_999, lambda values: values ^ 1)
    done = grundy("verify", "run", "--sample", 1, "--from", "2^23", "--to", "2^23", "--json", code=1)
    assert json.loads(done.stdout)["wrong_heap"] == 2**24 - 30_000


@pytest.mark.parametrize("parts", ["with parts", "as the first release wrote it"])
def test_a_record_from_before_an_extension_is_compared_with_the_values(grundy, run, parts):
    around = ("--full", "--from", "2^23-2e5", "--to", "2^23+1e4")
    grundy("verify", "run", *around)
    record = json.loads((run / "verification.json").read_text())
    [entry] = record["verified"]
    assert [part["last"] + 1 for part in entry["parts"]] == [WAYPOINT_END - 2**16, WAYPOINT_END, WAYPOINT_END + 10_001]
    if parts != "with parts":
        del entry["parts"]
    grundy(*RUN, "2^24+2^21")
    (run / "verification.json").write_text(json.dumps(record))
    assert "210,001 were checked earlier" in grundy("verify", "run", *around).stdout

    (run / "verification.json").write_text(json.dumps(record))
    forge(run, WAYPOINT_END - 200, WAYPOINT_END)
    done = grundy("verify", "run", *around, "--json", code=1)
    assert "not using" in done.stderr
    assert WAYPOINT_END - 200 <= json.loads(done.stdout)["wrong_heap"] < WAYPOINT_END

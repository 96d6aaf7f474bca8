import hashlib
import json
import os
import re
import resource
import shlex
import subprocess
from pathlib import Path

import pytest

from surveys import wait_until

ROOT = Path(__file__).resolve().parents[3]


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*.*"))


def values_and_tables(folder):
    package = json.loads((folder / "datapackage.json").read_text())
    return {entry["path"]: (folder / entry["path"]).read_bytes() for entry in package["resources"]
            if not entry["name"].startswith("certificate")}


def test_a_data_set_describes_itself(grundy, tmp_path):
    summary = json.loads(grundy("run", "0.77", "--to", 1000, "--out", "run", "--json").stdout)
    grundy("publish", "run", "-o", "new/data", "--to", 5000)
    data = tmp_path / "new/data"
    checked = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=data, check=True, capture_output=True, text=True)
    assert {line.removesuffix(": OK") for line in checked.stdout.splitlines()} == {
        str(path.relative_to(data)) for path in data.rglob("*.*")}
    assert (data / "values.csv").read_text() == grundy("values", "0.77", "--to", 5000, "--format", "csv").stdout
    assert (data / "certificate.json").read_bytes() == (tmp_path / "run/certificate.json").read_bytes()

    package = json.loads((data / "datapackage.json").read_text())
    assert {entry["name"] for entry in package["resources"]} >= {"values", "records", "zeros", "histogram"}
    for entry in package["resources"]:
        content = (data / entry["path"]).read_bytes()
        assert (entry["bytes"], entry["hash"]) == (len(content), "sha256:" + hashlib.sha256(content).hexdigest())
        if entry["format"] == "csv":
            assert content.decode().split("\n")[0].split(",") == [field["name"] for field in entry["schema"]["fields"]]

    readme = (data / "README.md").read_text()
    for fact in (summary["signature"], "G(n + 12) = G(n) for all n >= 71", "verify run --full",
                 "all that were computed"):
        assert fact in readme
    assert str(tmp_path) not in readme

    grundy("publish", "run", "-o", "again", "--to", 5000, "--threads", 1)
    assert (tmp_path / "again/SHA256SUMS").read_text() == (data / "SHA256SUMS").read_text()


@pytest.mark.parametrize("run, publish", [
    ("grundy --to 30000", "--to 20000 --format h5 --full"), ("0.77 --to 1e6", ""), ("0.16 --to 1e6", "--to 100"),
    ("0.77 --to 70000 --no-period", "--format bfile"), ("0.[3] --to 300", "--format npy"),
    ("sub:1,3,4 --to 100", "--to 1000")])
def test_the_readme_reproduces_the_data(grundy, tmp_path, run, publish):
    grundy("run", run.split()[0], "--to", 50, "--out", "first-run", "--no-period")
    grundy("run", *run.split(), "--out", "first-run", "--threads", 1)
    grundy("publish", "first-run", "-o", "first", *publish.split())
    for command in re.findall(r"^    grundy (?:run|publish) .*", (tmp_path / "first/README.md").read_text(), re.M):
        grundy(*shlex.split(command)[1:])
    assert values_and_tables(tmp_path / "data") == values_and_tables(tmp_path / "first")


def test_waypoints_give_the_same_data(grundy, tmp_path):
    for keep in ("all", "waypoints"):
        grundy("run", "0.454", "--to", "2^20", "--out", f"{keep}-run", "--keep", keep, "--memory", "1M")
        grundy("publish", f"{keep}-run", "-o", keep, "--format", "u32")
    assert values_and_tables(tmp_path / "all") == values_and_tables(tmp_path / "waypoints")
    assert "of 1,048,577 values are stored" in (tmp_path / "waypoints/README.md").read_text()


def test_a_data_set_holds_the_whole_run_thinned(grundy, run, info, tmp_path):
    game, last = ("0.106", "--memory", "1M", "--no-period"), 2**23 + 2**20
    whole = run(*game, "--to", last)
    grundy("verify", "run", "--full", "--to", 999)
    grundy("publish", "run", "-o", "data", "--to", 100, "--sample", 10)
    data = tmp_path / "data"
    assert info("data") == {**whole, "keep": "waypoints"}
    assert 10 * bytes_in(data) < bytes_in(tmp_path / "run")
    for command in (("export", "values", "--from", "5e6", "--to", "5e6+99"), ("play", "5e6", "--json"),
                    ("table", "--columns", "game,signature")):
        assert grundy(command[0], "data", *command[1:]).stdout == grundy(command[0], "./run", *command[1:]).stdout
    assert f"Equal: {last + 1} values" in grundy("compare", "run", "data").stdout
    assert json.loads(grundy("plan", "data", "--to", last + 1000, "--json").stdout)["keep"] == "waypoints"

    readme = (data / "README.md").read_text()
    assert "heaps 0..999 have passed the full, independent check, and the others have not" in readme
    assert "tar -czf" in readme
    before = {path: path.read_bytes() for path in data.rglob("*.*")}
    for folder in ("data", "data/run"):
        assert "copy data/run" in grundy("run", *game, "--to", last + 1, "--out", folder, code=2).stderr
    assert "data set" in grundy("survey", "0.6", "--to", 9, "--out", "data", code=2).stderr
    uses = re.findall(r"^    (.*)", readme.split("## Using it")[1].split("##")[0], re.M)
    subprocess.run(" && ".join(uses).replace("grundy ", os.environ["GRUNDY"] + " "), shell=True, cwd=data, check=True)
    assert {path: path.read_bytes() for path in data.rglob("*.*")} == before
    assert info("my-run")["signature"] == run(*game, "--to", 2 * (last + 1))["signature"]


def test_nothing_is_written_unless_all_is_well(grundy, tmp_path):
    grundy("run", "grundy", "--to", 3000, "--out", "run")
    assert "3,000" in grundy("publish", "run", "-o", "data", "--to", 3001, code=2).stderr
    assert "not an empty folder" in grundy("publish", "run", "-o", "run", code=2).stderr
    assert "too large" in grundy("publish", "run", "-o", "data", code=1,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))).stderr

    segment = next((tmp_path / "run").glob("values-*.h5"))
    content = bytearray(segment.read_bytes())
    content[-100] ^= 1
    segment.write_bytes(content)
    assert segment.name in grundy("publish", "run", "-o", "data", code=1).stderr
    assert os.listdir(tmp_path) == ["run"]


def test_a_killed_publish_does_not_block_the_next(grundy, binary, tmp_path):
    grundy("run", "0.77", "--to", 1000, "--out", "run")
    data = tmp_path / "data"
    with subprocess.Popen([binary, "publish", "run", "-o", "data", "--to", "1e9"], cwd=tmp_path) as process:
        try:
            wait_until(lambda: list(data.rglob("*.tmp")), process)
            assert "in use" in grundy("publish", "run", "-o", "data", code=1).stderr
        finally:
            process.kill()
    (data / "mine.txt").touch()
    assert "not an empty folder" in grundy("publish", "run", "-o", "data", code=2).stderr
    (data / "mine.txt").unlink()
    grundy("publish", "run", "-o", "data")
    files = sorted(os.listdir(data))
    assert not list(data.glob(".*")) and grundy("verify", "data").stderr == ""

    # A kill while the files were moving up.
    (data / ".grundy-unfinished").mkdir()
    for name in ("SHA256SUMS", "zeros.csv"):
        (data / name).rename(data / ".grundy-unfinished" / name)
    grundy("publish", "run", "-o", "data")
    assert sorted(os.listdir(data)) == files


def test_the_citation_names_this_version(grundy):
    version = re.search(r"^version: (\S+)$", (ROOT / "CITATION.cff").read_text(), re.M)[1]
    assert version in grundy("--version").stdout.split()


def test_the_sample_keeps_to_heaps_whose_moves_can_be_tried(grundy, tmp_path):
    grundy("run", "0.*", "--to", 130, "--out", "run")
    said = grundy("publish", "run", "-o", "data", "--sample", 100, timeout=300).stdout
    [last] = re.findall(r"of heaps 0\.\.(\d+), chosen", said)
    assert 30 < int(last) < 70
    assert f"--sample 100 --to {last}" in (tmp_path / "data/README.md").read_text()


def test_a_data_set_past_zenodos_limit_is_told_at_once(grundy, binary, tmp_path):
    grundy("run", "0.77", "--to", 1000, "--out", "run")
    with subprocess.Popen([binary, "publish", "run", "-o", "data", "--to", "1e10"], cwd=tmp_path,
                          stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.readline()
        process.terminate()
    assert "Zenodo takes 50 GB" in said and not (tmp_path / "data").exists()

"""grundy values, and what every command shares: help, version and bad input."""
import json
import struct
import subprocess

import h5py
import pytest

from forgery import forge
from surveys import stamps

KAYLES_CYCLE = [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]  # from heap 72


def listed(done):
    return [int(value) for value in done.stdout.split(",")]


def test_the_start_of_grundys_game(grundy):
    done = grundy("values", "grundy", "--to", 20)
    assert done.stdout == "0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0\n"
    assert done.stderr == ""
    assert grundy("values", "grundy", "--to", 0).stdout == "0\n"


def test_every_format_gives_the_same_range(grundy):
    whole = listed(grundy("values", "0.161", "--to", 70_000))
    part = ("values", "0.161", "--from", "65,530", "--to", "7e4")
    rows = [(heap, whole[heap]) for heap in range(65_530, 70_001)]
    assert listed(grundy(*part)) == whole[65_530:]
    assert grundy(*part, "--format", "bfile").stdout == "".join(f"{heap} {value}\n" for heap, value in rows)
    assert grundy(*part, "--format", "csv").stdout.split()[1:] == [f"{heap},{value}" for heap, value in rows]
    assert json.loads(grundy(*part, "--format", "json").stdout)["values"] == whole[65_530:]
    assert grundy(*part, "--format", "u32", text=False).stdout == struct.pack(f"<{len(rows)}I", *whole[65_530:])


@pytest.mark.parametrize("first", [72, 10**18, 2**62 - 500])
def test_a_proved_period_gives_any_heap(grundy, first):
    done = grundy("values", "kayles", "--from", first, "--to", first + 500)
    assert listed(done) == [KAYLES_CYCLE[heap % 12] for heap in range(first, first + 501)]


def test_a_solved_run_serves_and_a_damaged_one_is_reported(grundy, tmp_path):
    asked = ("values", "0.77", "--from", 50, "--to", 5000)
    computed = listed(grundy(*asked))
    grundy("run", "kayles", "--to", 1000)
    assert listed(grundy(*asked)) == computed
    forge(tmp_path / "runs/0.77", 50, 51, lambda values: values + 100)  # shows where the values come from
    assert listed(grundy(*asked)) == [computed[0] + 100, *computed[1:]]
    (tmp_path / "runs/0.77/values-000001.h5").write_bytes(b"")
    done = grundy(*asked)
    assert listed(done) == computed and "not using runs/0.77" in done.stderr and "values-000001.h5" in done.stderr
    assert "runs/GAME" in grundy("values", "--help").stdout


def test_an_open_run_serves_the_heaps_that_it_holds_and_is_carried_on_unchanged(grundy, tmp_path):
    computed = listed(grundy("values", "0.167", "--to", 200_000))
    grundy("run", "0.167", "--to", 150_000)
    before = stamps(tmp_path / "runs")
    for first, last in (0, 9), (149_990, 150_000), (149_990, 150_001), (170_000, 200_000):
        assert listed(grundy("values", "0.167", "--from", first, "--to", last)) == computed[first:last + 1]
    assert stamps(tmp_path / "runs") == before

    grundy("run", "0.6", "--to", 1000)
    [right] = listed(grundy("values", "0.6", "--from", 900, "--to", 900))
    forge(tmp_path / "runs/0.6", 900, 901, lambda values: values ^ 1)  # shows where the values come from
    for last in 1000, 1001:
        assert listed(grundy("values", "0.6", "--from", 900, "--to", last))[0] == right ^ 1


def test_damage_that_is_met_on_the_way_changes_no_value(grundy, tmp_path):
    grundy("run", "nim", "--to", 400_000, "--no-period", "--checkpoint-every", "1h")
    path = max((tmp_path / "runs").glob("*/values-*.h5"), key=lambda path: path.stat().st_size)
    with h5py.File(path) as segment:
        chunks = segment[max(segment, key=lambda name: segment[name].size)].id
        late = chunks.get_chunk_info(chunks.get_num_chunks() - 2)
    with open(path, "r+b") as file:
        file.seek(late.byte_offset + late.size // 2)
        file.write(b"damage")
    done = grundy("values", "nim", "--to", 400_000, "--format", "u32", text=False)
    assert done.stdout == struct.pack("<400001I", *range(400_001)) and b"not using" in done.stderr


def test_output_that_cannot_be_written_fails(binary):
    with open("/dev/full", "w") as full:
        done = subprocess.run([binary, "values", "grundy", "--to", "20"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write" in done.stderr


def test_help_and_version(grundy):
    assert "SIMD target: " in grundy("--version").stdout
    for command in ("values", "run", "info"):
        assert f"\n  {command} " in grundy("--help").stdout
        assert f"Examples:\n  grundy {command} " in grundy(command, "--help").stdout
    assert grundy("help", "run").stdout == grundy("run", "--help").stdout
    assert "Examples:" in grundy(code=2).stderr


BAD_FOR_BOTH = [
    (["0.7x", "--to", 9], "0.7x"),
    (["1.7", "--to", 9], "1.7"),
    (["", "--to", 9], "empty"),
    (["0." + "7" * 1025, "--to", 9], "1,024"),
    (["0.7\n7x", "--to", 9], "game"),
    (["grundy"], "--to"),
    (["grundy", "--to", -1], "negative"),
    (["grundy", "--to", "1.5"], "whole"),
    (["grundy", "--to", "2^62+1"], "2^62"),
    (["grundy", "--to", ""], "--to"),
    (["grundy", "--to", 9, "--threads", 0], "--threads"),
    (["grundy", "--to", 9, "--fast"], "--fast"),
    (["grundy", "--to", 9, "two\nlines"], "lines"),
]


@pytest.mark.parametrize("arguments, cause", [
    *(([command, *arguments], cause) for command in ("values", "run") for arguments, cause in BAD_FOR_BOTH),
    (["values", "grundy", "--from", 10, "--to", 9], "--from"),
    (["values", "grundy", "--to", 9, "--format", "xml"], "xml"),
    (["run", "grundy", "--to", 9, "--keep", "some"], "--keep"),
    (["run", "grundy", "--to", 9, "--max-time", "5"], "--max-time"),
    (["run", "grundy", "--to", 9, "--checkpoint-every", "often"], "--checkpoint-every"),
    (["run", "grundy", "--to", 9, "--memory", "4"], "--memory"),
    (["run", "grundy", "--to", 9, "--simd", "mmx"], "mmx"),
    (["run", "grundy", "--to", 9, "--out", ""], "empty"),
    (["info", "nowhere"], "no such folder"),
    (["info", "."], "not a run"),
    (["valuse", "grundy", "--to", 9], 'no command "valuse"'),
])
def test_bad_input_gets_one_line_and_writes_nothing(grundy, tmp_path, arguments, cause):
    done = grundy(*arguments, code=2)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_file_gets_the_format_of_its_extension(grundy, tmp_path):
    assert grundy("values", "kayles", "--to", 2, "-o", "k.csv").stdout == ""
    assert (tmp_path / "k.csv").read_text() == "heap,value\n0,0\n1,1\n2,2\n"
    grundy("values", "nim", "--to", "2^31", "--from", "2^31-9", "-o", "k.csv", code=2)
    grundy("values", "nim", "--to", 2, "-o", "k.h5", code=2)
    assert [path.name for path in tmp_path.iterdir()] == ["k.csv"] and "2,2" in (tmp_path / "k.csv").read_text()


def test_misere_values_and_genera_come_in_each_text_format(grundy):
    def printed(*flags, code=0):
        return grundy("values", "kayles", "--from", 4, "--to", 5, *flags, code=code).stdout
    assert printed("--misere", "--format", "bfile") == "4 0\n5 1\n"
    assert printed("--genus", "--format", "csv") == "heap,value\n4,1\n5,4^146\n"
    assert printed("--genus", "--format", "json").endswith('"values": ["1", "4^146"]}\n')
    assert printed("--misere", "--format", "json").startswith('{"misere": true, "game": "0.77"')
    assert printed("--genus", "--format", "npy", code=2) == printed("--genus", "--misere", code=2) == ""
    assert grundy("values", "lasker", "--from", 11, "--to", 11, "--genus").stdout == "12^(12)\n"


@pytest.mark.parametrize("game, first", [("sub:1,3,4", 10**18), ("nim", 0), ("0.[2]", 10**9), ("sub:squares", 9)])
def test_misere_subtraction_games_go_as_far_as_normal_play(grundy, game, first):
    def printed(*flags):
        return json.loads(grundy("values", game, "--from", first, "--to", first + 70_000, "--format", "json",
                                 *flags).stdout)
    normal = printed()
    assert printed("--genus") == {**normal, "misere": True, "values": [str(value) for value in normal["values"]]}
    assert printed("--misere") == {**normal, "misere": True,
                                   "values": [value ^ (value < 2) for value in normal["values"]]}


def test_treblecross_gives_the_heaps_of_its_code_and_says_so(grundy):
    by_name, by_code = grundy("values", "treblecross", "--to", 9), grundy("values", "0.007", "--to", 9)
    assert by_name.stdout == by_code.stdout and "heap n + 2" in by_name.stderr and by_code.stderr == ""

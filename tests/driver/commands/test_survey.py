import json
import os
import signal
import struct
import subprocess
import zlib

import pytest

from surveys import last_threads, read_table, stamps, wait_until, without_timings

FIGURES = ("last_heap", "max_value", "signature", "max_heap", "rare_count", "last_rare", "mask", "phase")


def text_of(field):
    return "" if field is None else str(field)


@pytest.fixture
def survey(grundy, tmp_path):
    def call(*arguments, out="s", **options):
        grundy("survey", *arguments, "--out", out, **options)
        return read_table(tmp_path / out)
    return call


def test_cousins_share_a_run_and_get_their_own_figures(grundy, survey, tmp_path):
    table = survey("0.4", "dawsons-kayles", "0.137", "0.070", "0.6", "0.37", "grundy", "sub:1,3", "--to", 701)
    assert list(table) == ["0.07", "0.137", "0.37", "0.4", "0.6", "grundy", "sub:1,3"]
    assert {row["run"] for row in table.values()} == {path.name for path in (tmp_path / "s").iterdir() if path.is_dir()}
    cousins = [[table[game][column] for column in ("standard_form", "shift", "period", "preperiod", "status")]
               for game in ("0.137", "0.07", "0.4", "0.6")]
    assert cousins == [["0.137", "0", "34", "52", "period"], ["0.137", "1", "34", "53", "period"],
                       ["0.137", "2", "34", "54", "period"], ["0.37", "1", "", "", "reached"]]
    for game, row in table.items():
        alone = json.loads(grundy("run", game, "--to", 701, "--no-period", "--json").stdout)
        assert [row[name] for name in FIGURES] == [text_of(alone[name]) for name in FIGURES]


def test_codes_that_differ_in_idle_moves_are_computed_once(grundy, survey, tmp_path):
    table = survey("0.127", "0.1271", "0.161", "0.36", "0.361", "4.004", "4.006", "0.777", "--to", 600)
    assert {game: (row["same_as"], row["run"]) for game, row in table.items()} == {
        "0.127": ("", "0.127"), "0.1271": ("0.127", "0.127"), "0.161": ("", "0.161"), "0.36": ("", "0.36"),
        "0.361": ("0.36", "0.36"), "0.777": ("0.776", "0.777"), "4.004": ("", "0.7007"), "4.006": ("4.004", "0.7007")}
    assert len(list(tmp_path.glob("s/*/"))) == 5
    for game in ("0.1271", "0.361", "4.006"):
        alone = json.loads(grundy("run", game, "--to", 600, "--json").stdout)
        assert [table[game][name] for name in FIGURES] == [text_of(alone[name]) for name in FIGURES]
    assert survey("0.1271", "--to", 600)["0.1271"] == table["0.1271"]


def test_of_several_runs_of_one_game_the_furthest_goes_on(grundy, survey, tmp_path):
    for game, last in (("0.74", 100), ("0.741", 900), ("0.742", 300)):
        grundy("run", game, "--to", last, "--out", f"s/{game}")
    before = stamps(tmp_path / "s")
    table = survey("0.74", "0.741", "0.742", "0.743", "--to", 900)
    assert {(row["run"], row["last_heap"]) for row in table.values()} == {("0.741", "900")}
    assert stamps(tmp_path / "s") == before


def test_a_period_carries_a_row_to_any_heap(survey):
    row = survey("4.0", "--to", 3_000_001)["4.0"]
    assert row["signature"] == f"{zlib.crc32(struct.pack('<2I', 0, 0) + struct.pack('<2I', 1, 0) * 1_500_000):08x}"
    assert (row["period"], row["preperiod"]) == ("2", "1")
    assert row["theorem"] == "guy-smith"
    assert survey("4.0", "--to", "2^62")["4.0"]["last_heap"] == str(2**62)


def test_rows_depend_only_on_the_game_and_the_last_heap(survey, tmp_path):
    survey("0.0?", "?.6", "--to", 900, "--threads", 1, out="straight")
    assert len(survey("0.0?", "?.6", "--to", 400, "--threads", 3)) == 10
    survey("0.0?", "?.6", "--to", 900, "--threads", 2)
    assert without_timings(tmp_path / "s") == without_timings(tmp_path / "straight")

    before = stamps(tmp_path / "s")
    survey("0.0?", "?.6", "--to", 900)
    for to in (0, 1, 300, 800):
        again, fresh = survey("0.06", "--to", to)["0.06"], survey("0.06", "--to", to, out=f"to{to}")["0.06"]
        assert {**again, "seconds": 0, "agrees_with": ""} == {**fresh, "seconds": 0}
    assert stamps(tmp_path / "s") == before


def test_the_time_cap_counts_all_resumes(survey, tmp_path):
    arguments = ("0.06", "kayles", "--to", "1e9", "--threads", 1, "--max-time-per-game")
    first = survey(*arguments, "0.3s")
    assert (first["0.06"]["status"], first["0.06"]["period"]) == ("time", "")
    before = stamps(tmp_path / "s")
    assert survey(*arguments, "0.3s") == first
    assert stamps(tmp_path / "s") == before
    later = survey(*arguments, f"{float(first['0.06']['seconds']) + 0.3:.3f}s")
    assert int(first["0.06"]["last_heap"]) < int(later["0.06"]["last_heap"]) < 10**9


def test_one_failure_does_not_stop_the_rest(grundy, tmp_path):
    grundy("run", "0.6", "--to", 10, "--out", "=s/0.137")
    done = grundy("survey", "0.07", "0.77", "--to", 500, "--out", "=s", "--json", code=1)
    assert "0.07 failed" in done.stderr
    table = read_table(tmp_path / "=s")
    assert [(row["status"], row["period"]) for row in table.values()] == [("failed", ""), ("period", "12")]
    assert "0.6" in table["0.07"]["error"] and table["0.07"]["error"][0] not in "=+-@"
    assert [row["period"] for row in json.loads(done.stdout)["games"]] == [None, 12]


def test_a_game_past_the_memory_cap_fails_alone(survey):
    table = survey("0.06", "0.77", "--to", "2^17", "--memory", "32K", code=1)
    assert (table["0.06"]["status"], table["0.77"]["period"]) == ("failed", "12")
    assert "memory" in table["0.06"]["error"]


def test_a_pattern_that_is_also_a_game_gets_a_note(grundy):
    assert "wildcard" in grundy("survey", "0.4?", "--to", 5, "--out", "s").stderr
    assert grundy("survey", "?.4", "--to", 5, "--out", "s").stderr == ""


def test_prints_what_was_solved(grundy):
    lines = grundy("survey", "kayles", "0.6", "--to", 1000, "--out", "s").stdout.splitlines()
    assert lines[1].split() == ["0.77", "12", "71", "8", "0.77"]
    assert lines[3] == "2 games in 2 standard forms: 1 solved, 1 open at heap 1,000."


def test_a_signal_saves_and_spares_the_last_whole_table(binary, grundy, survey, tmp_path):
    whole = survey("0.77", "--to", 100)
    command = [binary, "survey", "0.06", "0.77", "--to", "1e9", "--out", "s", "--threads", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: len(list(tmp_path.glob("s/*/"))) == 2, process)
            assert "in use" in grundy("survey", "0.6", "--to", 10, "--out", "s", code=1).stderr
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 75
    assert read_table(tmp_path / "s") == whole
    assert [row["status"] for row in read_table(tmp_path / "s", "survey.partial.csv").values()] == ["signal", "waiting"]
    survey("0.77", "--to", 100)
    assert not (tmp_path / "s/survey.partial.csv").exists()
    assert [row["status"] for row in read_table(tmp_path / "s").values()] == ["signal", "reached"]
    grundy("verify", "s", "--sample", 1, "--to", 100)


def test_the_table_keeps_every_game_that_was_ever_asked_for(binary, grundy, survey, tmp_path):
    first = survey("0.77", "0.07", "sub:1,3", "--to", 1000)
    named = json.loads(grundy("survey", "0.6", "--to", 500, "--out", "s", "--json").stdout)["games"]
    table = read_table(tmp_path / "s")
    assert [row["game"] for row in named] == ["0.6"] and list(table) == ["0.07", "0.6", "0.77", "sub:1,3"]
    assert {game: table[game] for game in first} == first
    grundy("publish", "s", "-o", "data")
    assert read_table(tmp_path / "data") == table

    with subprocess.Popen([binary, "survey", "0.06", "--to", "1e9", "--out", "s"], cwd=tmp_path) as process:
        try:
            wait_until((tmp_path / "s/survey.partial.csv").exists, process)
        finally:
            process.kill()
    after = survey("0.6", "--to", 500)
    assert after.pop("0.06")["status"] == "waiting" and after == table


def test_the_rows_of_a_table_with_fewer_columns_are_completed(grundy, survey, tmp_path):
    table = survey("0.1271", "0.33", "nim", "--to", 300)
    path = tmp_path / "s/survey.csv"
    path.write_text("".join(",".join(line.split(",")[:18]) + "\n" for line in path.read_text().splitlines()))
    assert "same_as" not in path.read_text()
    later = survey("0.6", "--to", 10)
    assert {game: later[game] for game in table} == table and table["0.33"]["outcome_period"] == "3"


@pytest.mark.parametrize("name", ["survey.csv", "survey.partial.csv"])
def test_a_table_that_is_not_ours_is_left_alone(grundy, survey, tmp_path, name):
    survey("0.77", "--to", 100, out="other")
    ours = (tmp_path / "other/survey.csv").read_text().splitlines()
    path = tmp_path / "s" / name
    path.parent.mkdir()
    for text in ("game\n0.6\n", "0.6\n0.77\n", "game,last_heap,run\n0.6,,\n", f"{ours[0]},note\n{ours[1]},mine\n"):
        path.write_text(text)
        assert "would be replaced" in grundy("survey", "--list", path, "--to", 9, "--out", "s", code=2).stderr
        assert path.read_text() == text and os.listdir(path.parent) == [name]


def test_a_survey_on_another_host_is_left_alone(grundy, tmp_path):
    (tmp_path / "s").mkdir()
    (tmp_path / "s/survey.lock").write_text("process 7 on another-node")
    (tmp_path / "s/survey.running.json").write_text(json.dumps({"writer": "process 7 on another-node", "time": 2**40}))
    assert "in use by process 7" in grundy("survey", "0.6", "--to", 9, "--out", "s", code=1).stderr


def test_the_last_game_takes_the_idle_cores(survey, tmp_path):
    survey("0.06", "0.77", "--to", "1e9", "--threads", 2, "--max-time-per-game", "2s")
    assert last_threads(tmp_path / "s", "0.06") == 2


@pytest.mark.parametrize("arguments, cause", [
    ([], "no games"), (["0.7x"], "0.7x"), (["0.?x"], 'pattern "0.?x"'), (["0.???????"], "1,048,576"),
    (["0.7", "--keep", "some"], "--keep"), (["0.7", "--max-time-per-game", "5"], "--max-time-per-game"),
    (["--list", "absent"], "absent"), (["0.7", "--column", "2"], "--list")])
def test_bad_input_changes_nothing(grundy, tmp_path, arguments, cause):
    error = grundy("survey", *arguments, "--to", 10, "--out", "s", code=2).stderr
    assert cause in error and error.count("\n") == 1
    assert not os.listdir(tmp_path)


LISTS = {
    "lines": "0.77\n0.6\n4.0\n",
    "spellings and repeats": "Kayles\n .77 \n0.770\nofficers\n0,6\n4\n'0.60\n",
    "bom and crlf": "\ufeff0.77\r\n0.6\r\n4.0",
    "utf-16": "game\r\n0.77\r\n0.6\r\n4.0\r\n".encode("utf-16"),
    "comments and blank rows": "# open games\n\n0.77  # solved\n   \n0.6\n,,\n4.0\n",
    "header": "Game\n0.77\n0.6\n4.0\n",
    "title": "2026 survey\n\nid,game\n1,0.77\n2,0.6\n3,4.0\n",
    "column among numbers": 'seconds,game,note\n0.25,0.77,"a, b"\n4.5,0.6,\n0.1,4.0,c\n',
    "no header": "0,0.77,solved\n4,0.6,open\n5,4.0,trivial\n",
    "names beside codes": "name,octal code\nKayles,0.77\nOfficers,0.6\n,4.0\n",
    "semicolons and decimal commas": "Nr;Spiel;Zeit\r\n1;0,77;0,5\r\n2;0,6;0,25\r\n3;4;1,5\r\n;;\r\n",
    "decimal commas alone": "0,77\n0,6\n4,0\n",
    "quoted": '"game"\n"0,77"\n"=""0.60"""\n"4.0"\n',
    "tabs": "game\tnote\n0.77\tx\n0.6\ty\n4.0\tz\n",
    "markdown": "game | note\n:--- | :---\n.77 | a\n.6 | b\n4.0 | c\n",
    "markdown with borders": "| n | game |\n|-|-|\n| 1 | `0.77` |\n| 2 | `0.6` |\n| 3 | `4.0` |\n",
    "one line": "0.77, 0.6, 4.0\n",
    "joined files": "game,n\n0.77,1\ngame,n\n0.6,2\n4.0,3\n",
}


@pytest.mark.parametrize("form", LISTS)
def test_lists_as_people_save_them(survey, tmp_path, form):
    text = LISTS[form]
    (tmp_path / "list").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert list(survey("--list", "list", "--to", 5)) == ["0.6", "0.77", "4.0"]


def test_a_column_is_named_in_the_lists_own_8_bit_encoding(survey, tmp_path):
    (tmp_path / "list").write_bytes(b"x,caf\xe9\n0.6,0.77\n")
    assert list(survey("--list", "list", "--column", "caf\udce9", "--to", 5)) == ["0.77"]


def test_a_list_takes_suffixes_sets_and_a_surveys_own_table(survey):
    games = ["0.7!", "0.77", "sub:1,3,4"]
    assert list(survey("0.77", "--list", "-", "--to", 5, input="0.7?\nsub:1,3,4\n")) == games
    assert list(survey("--list", "s/survey.csv", "--to", 5, out="a")) == games
    assert list(survey("--list", "-", "--column", "B", "--to", 5, out="b", input="a,b\n0.1,0.2\n")) == ["0.2"]
    assert list(survey("--list", "-", "--column", 2, "--to", 5, out="c", input="0.1,0.2\n0.3,0.4\n")) == ["0.2", "0.4"]


@pytest.mark.parametrize("layout", ["{0}\n{1}\n{2}\n", "{0}, {1}, {2}\n", "game;n\n{0};1\n{1};2\n{2};3\n",
                                    "n,game,m\n1,{0},1\n2,{1},2\n3,{2},3\n", "{0};{1};{2}\n"])
def test_a_list_takes_the_programs_own_spellings(survey, layout):
    games = sorted(survey("0.&40;", "0.7&72;!3", "0.{2,3+}[&40;]", "--to", 5))
    assert sum("&" in game for game in games) == 3
    assert list(survey("--list", "s/survey.csv", "--to", 5, out="a")) == games
    assert list(survey("--list", "-", "--to", 5, out="b", input=layout.format(*games))) == games


@pytest.mark.parametrize("text, cause", [
    ("0.77\n\n# note\n0.7x\n", "line 4"), ("0.7x\n0.77\n", "line 1"), ("kayls\n0.77\n", "line 1"),
    ("game,n\n0.7x,0.5\n", "line 2"), ("game,n\n0.77,1\n,2\n", "line 3"), ("1,kayls\n2,0.77\n", "line 1"),
    ("0.77 done\n", "blank"), ("0.77\n7E-05\n", "spreadsheet"), ("0.???\n", "command line"),
    ("0.77,0.5\n0.6,0.25\n", "--column"), ("game\n", "no games"), ("", "no games"),
    ("0.77\n" * 1000 + "#N/A\n", "line 1001")], ids=lambda text: text[:12])
def test_a_bad_line_is_named_before_any_work(grundy, tmp_path, text, cause):
    assert cause in grundy("survey", "--list", "-", "--to", 5, "--out", "s", input=text, code=2).stderr
    assert not os.listdir(tmp_path)

import csv
import io
import json

import pytest

from surveys import read_table


@pytest.fixture
def table(grundy):
    def call(*arguments):
        return {row["game"]: row for row in json.loads(grundy("table", *arguments, "--format", "json").stdout)}
    return call


def test_each_figure_of_a_survey_is_that_of_the_rows_own_code(grundy, table):
    games = ["0.45", "0.177", "0.1771", "0.4", "0.002", "4.0", "0.6", "0.106", "0.06"]
    grundy("survey", *games, "--to", 2000, "--out", "s")
    rows = table("s")
    assert (rows["0.45"]["exceptions"], rows["0.177"]["exceptions"]) == (67, 66)
    for game in games:
        grundy("run", game, "--to", 2000, "--out", game)
        alone = json.loads(grundy("run", game, "--to", 2000, "--out", game, "--no-period", "--json").stdout)
        assert rows[game] == {name: alone.get(name) for name in rows[game]} == table(game)[game]
    assert list(rows["0.6"]) == ["game", "last_heap", "mask", "rare_count", "last_rare", "max_value", "max_heap",
                                 "lost_count", "period", "saltus", "preperiod", "exceptions", "verified", "verified_to",
                                 "near_period", "agreement", "recent_values", "agrees_with"]


def test_verified_follows_the_ledger(grundy, table, tmp_path):
    def verified():
        return table("run")["0.6"]["verified"]
    grundy("run", "0.6", "--to", 1000, "--out", "run")
    assert verified() is None
    grundy("verify", "run", "--full")
    assert verified() == "full"
    grundy("run", "0.6", "--to", 2000, "--out", "run")
    assert verified() == "partial"
    grundy("run", "0.6", "--to", 2000, "--out", "other")
    (tmp_path / "other/verification.json").write_bytes((tmp_path / "run/verification.json").read_bytes())
    assert table("other")["0.6"]["verified"] is None


def test_people_are_told_what_is_infinite_and_see_one_mask(grundy, tmp_path):
    assert "infinitely many" in grundy("run", "0.15", "--to", 1000, "--out", "a").stdout
    assert "the last at 13,935\nmask        30\n" in grundy("run", "0.16", "--to", "1e6", "--out", "b").stdout
    assert json.loads((tmp_path / "b/certificate.json").read_text())["mask"] == 30
    assert grundy("table", "a", "b", "--columns", "game, rare_count,last_rare,lost_count,period").stdout == (
        "| game | rare count | last rare | lost count | period |\n|---|--:|--:|--:|--:|\n"
        "| 0.15 | ∞ |  | ∞ | 10 |\n| 0.16 | 53 | 13,935 | 7 | 149,459 |\n")
    grundy("publish", "a", "-o", "data")
    assert "infinitely many" in (tmp_path / "data/README.md").read_text()


def test_a_code_stays_text_in_each_format(grundy, tmp_path):
    grundy("survey", "sub:1,3", "0.&40;[3]", "0.{2+}!", "--to", 9, "--out", "s")
    games = list(read_table(tmp_path / "s"))
    assert games == ["0.&40;[3]", "0.{2+}!", "sub:1,3"]
    for name in ("t.md", "t.tex", "t.csv"):
        grundy("table", "s", "--columns", "game,last_heap", "-o", name)
    assert [row["game"] for row in csv.DictReader(io.StringIO((tmp_path / "t.csv").read_text()))] == games
    assert r"| 0.\&40;\[3\] | 9 |" in (tmp_path / "t.md").read_text()
    assert (tmp_path / "t.tex").read_text().splitlines() == [
        r"\begin{tabular}{lr}", r"\hline", r"game & last heap \\", r"\hline", r"0.\&40;{[}3] & 9 \\",
        r"0.\{2+\}! & 9 \\", r"sub:1,3 & 9 \\", r"\hline", r"\end{tabular}"]


def test_bad_input_is_named(grundy, tmp_path):
    grundy("survey", "0.77", "--to", 9, "--out", "s")
    saved = (tmp_path / "s/survey.csv").read_text()
    for arguments, cause in (("", "one or more"), ("absent", "no such folder"), ("s --columns size", "last_heap"),
                             ("s --format html", "latex"), ("s -o t.doc", "--format"),
                             ("s -o s/survey.csv", "another name")):
        assert cause in grundy("table", *arguments.split(), code=2).stderr
    for old, new in (("\n0.77,", "\n=1+1,"), (",0.77,reached", ",../s/0.77,reached")):
        (tmp_path / "s/survey.csv").write_text(saved.replace(old, new))
        assert "line 2" in grundy("table", "s", code=2).stderr


def test_a_long_latex_table_breaks_across_pages(grundy):
    grundy("survey", "0.??", "--to", 9, "--out", "s")
    lines = grundy("table", "s", "--columns", "game,period", "--format", "latex").stdout.splitlines()
    assert lines[:6] == [r"% This needs \usepackage{longtable}.", r"\begin{longtable}{lr}", r"\hline",
                         r"game & period \\", r"\hline", r"\endhead"]
    assert lines[6 + 64:] == [r"\hline", r"\end{longtable}"]

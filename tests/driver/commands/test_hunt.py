"""Choosing among open games: near periods, games that agree, and a survey that goes on by itself."""
import json
import random
import shutil

import numpy as np
import pytest

from surveys import read_table, stamps

RECENT = ("near_period", "agreement", "recent_values")


@pytest.fixture
def survey(grundy, tmp_path):
    def call(*arguments):
        grundy("survey", *arguments, "--out", "s")
        return read_table(tmp_path / "s")
    return call


@pytest.fixture
def values(grundy):
    return lambda game, to: np.frombuffer(
        grundy("values", game, "--to", to, "--format", "u32", text=False).stdout, "<u4")


def table(grundy, *arguments):
    return json.loads(grundy("table", *arguments, "--format", "json").stdout)


def partners(rows):
    return {game: row["agrees_with"] for game, row in rows.items() if row["agrees_with"]}


def recent_figures(values):
    last = values[-65_536:]
    lags = range(1, min(4096, len(last) // 2) + 1)
    pairs = [(np.count_nonzero(last[lag:] == last[:-lag]), len(last) - lag) for lag in lags]
    best = int(np.argmax([equal / count for equal, count in pairs]))
    return [lags[best], pairs[best][0] * 10_000 // pairs[best][1] / 10_000, len(set(last))]


@pytest.mark.parametrize("games, to", [(("0.167",), 70_000), (("0.6", "0.37", "0.06", "0.3F"), 1500)])
def test_open_games_get_the_figures_of_their_last_heaps(grundy, survey, values, games, to):
    rows = survey(*games, "0.77", "nim", "--to", to)
    listed = {row["game"]: row for row in table(grundy, "s")}
    for game in games:
        expected = recent_figures(values(game, to))
        assert [float(rows[game][name]) for name in RECENT] == [listed[game][name] for name in RECENT] == expected
    assert {rows[game][name] for game in ("0.77", "0.[3]") for name in RECENT} == {""}

    run = "s/" + rows[games[-1]]["run"]
    summary = json.loads(grundy("info", run, "--json").stdout)
    assert [summary[name] for name in RECENT] == expected
    assert f"\nnear period {expected[0]:,}, with agreement {expected[1]:g} in " in grundy("info", run).stdout
    assert "near period" not in grundy("info", "s/0.77").stdout


def test_a_row_names_a_game_that_agrees_as_far_as_both_go(grundy, survey):
    rows = survey("0.4004", "0.4044", "0.4444", "0.161", "0.36", "0.361", "--to", 518)
    fours = {"0.4004": "0.4044", "0.4044": "0.4004", "0.4444": "0.4004"}
    assert partners(rows) == {**fours, "0.161": "0.36", "0.36": "0.161", "0.361": "0.161"}
    assert partners(survey("0.36", "0.361", "--to", 600)) == partners(rows)
    assert partners(survey("0.161", "--to", 519)) == fours  # the first heap at which they differ
    rows = survey("0.4044", "0.4444", "--to", 2000)
    assert partners(rows) == {"0.4004": "0.4044", "0.4044": "0.4444", "0.4444": "0.4044"}
    assert partners({row["game"]: row for row in table(grundy, "s")}) == partners(rows)
    printed = json.loads(grundy("survey", "0.4004", "--to", 1500, "--out", "s", "--json").stdout)
    assert printed["games"][0]["agrees_with"] == "0.4044"
    grundy("verify", "s")


def test_games_that_a_theorem_joins_are_not_named_even_from_another_run(survey):
    survey("0.741", "--to", 99)
    rows = survey("0.742", "--to", 99)
    assert rows["0.741"]["run"] != rows["0.742"]["run"] and not partners(rows)


def test_rows_of_any_lengths_and_shifts_name_the_game_that_agrees_furthest(survey, values):
    games = ["0.3", "0.5", "0.35", "0.02", "0.03", "0.033", "sub:2,3", "sub:2", "sub:1,3", "sub:1,1101", "sub:1,1100"]
    written, draw = {game: values(game, 2000) for game in games}, random.Random(1)
    for to in (2000, 1100, 1099, 40, 3):
        rows = survey(*(games if to == 2000 else draw.sample(games, 2)), "--to", to)
        for game, row in rows.items():
            common = {other: min(int(row["last_heap"]), int(rows[other]["last_heap"])) + 1
                      for other in rows if rows[other]["run"] != row["run"]}
            agreeing = [other for other, size in common.items()
                        if np.array_equal(written[game][:size], written[other][:size])]
            assert row["agrees_with"] == max(agreeing, key=common.get, default=""), (to, game)


def test_long_rows_are_compared_by_a_stored_signature_or_a_period(grundy, survey, tmp_path):
    row = survey("0.033", "--to", "2^22+9")["0.033"]
    grundy("run", row["standard_form"], "--to", "2^22", "--no-period", "--out", "s/" + row["run"])
    rows = survey("sub:2,3", "0.77", "--to", "2^50")
    assert row["shift"] == "1" and partners(rows) == {"0.033": "sub:2,3", "sub:2,3": "0.033"}
    shutil.rmtree(tmp_path / "s" / rows["sub:2,3"]["run"])  # the table is still written
    assert partners(survey("0.77", "--to", 9)) == {}


def test_verify_compares_the_new_columns_also_once_a_run_is_solved(grundy, survey, tmp_path):
    row = survey("0.161", "0.36", "0.45", "--to", 500)["0.45"]
    assert "proved" in grundy("run", "0.45", "--to", 2000, "--out", "s/0.45").stdout
    grundy("verify", "s")
    path = tmp_path / "s/survey.csv"
    sound = path.read_text()
    for old, new, cause in ((row["agreement"], "0.9", "agreement"), (",0.36\n", ",0.45\n", "agrees_with"),
                            (",0.36\n", ",0.6\n", "agrees_with"), (",0.36\n", ",0.161\n", "agrees_with")):
        path.write_text(sound.replace(old, new))
        assert cause in grundy("verify", "s", code=1).stderr


def test_a_survey_with_no_games_goes_on_with_the_open_ones(grundy, survey, tmp_path):
    first = survey("0.77", "nim", "0.45", "0.156", "--to", 300)
    printed = json.loads(grundy("survey", "--out", "s", "--to", 2000, "--json").stdout)
    assert {row["game"]: row["period"] for row in printed["games"]} == {"0.156": None, "0.45": 20}
    rows = survey("--to", 20_000)
    assert [row["last_heap"] for row in rows.values()] == ["20000", "2000", "300", "300"]
    assert rows["0.77"] == first["0.77"] and rows["0.156"]["period"] == "349"
    before = stamps(tmp_path / "s")
    assert "every game in s is solved" in grundy("survey", "--out", "s", "--to", "1e9").stderr
    assert read_table(tmp_path / "s") == rows and stamps(tmp_path / "s") == before


def test_a_table_picks_out_and_sorts_the_open_rows(grundy, survey):
    survey("0.6", "0.77", "0.15", "0.06", "0.3F", "0.167", "nim", "--to", 1000)
    by_name = table(grundy, "s", "--open")
    assert [row["game"] for row in by_name] == ["0.06", "0.167", "0.3F", "0.6"]
    assert table(grundy, "s", "--open", "--sort", "Agreement") == sorted(by_name, key=lambda row: -row["agreement"])
    assert table(grundy, "s", "--open", "--sort", "max_value") == sorted(by_name, key=lambda row: row["max_value"])
    assert [row["game"] for row in table(grundy, "s", "--sort", "period", "--columns", "game")] == [
        "0.[3]", "0.15", "0.77", *(row["game"] for row in by_name)]
    lost = grundy("table", "s", "--sort", "lost_count", "--columns", "lost_count").stdout.split()[-2]
    assert lost == "∞" and "near_period" in grundy("table", "s", "--sort", "size", code=2).stderr


def test_only_people_are_spared_empty_columns(grundy, survey):
    survey("0.77", "--to", 1000)

    def head(*flags):
        return grundy("table", "s", *flags).stdout.splitlines()[0]
    assert head().endswith("| lost count | period | preperiod | exceptions |")
    assert head("--format", "latex") == r"\begin{tabular}{l" + "r" * (head().count("|") - 2) + "}"
    assert head("--columns", "game,saltus") == "| game | saltus |" and head("--open") == "| game |"
    assert head("--format", "csv").endswith(",verified_to,near_period,agreement,recent_values,agrees_with")

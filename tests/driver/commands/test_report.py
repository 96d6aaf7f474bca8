import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

SCRIPTS = Path(__file__).parents[3] / "scripts"
sys.path.insert(0, str(SCRIPTS))

from grundy_report import analysis  # noqa: E402
from grundy_report.command_line import main  # noqa: E402
from grundy_report.run import read_run  # noqa: E402

HOSTILE = "<img src=x onerror=\"document.title='ran'\"></td><script>document.title='ran'</script>"


def text_of(page):
    return html.unescape(re.sub("<[^>]*>", " ", page.read_text()))


@pytest.fixture
def browser(tmp_path):
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", f"user-data-dir={tmp_path / 'profile'}"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(driver), options=options) as opened:
        yield opened


def test_pages_in_a_browser(grundy, browser, tmp_path):
    grundy("run", "0.77", "--to", 1000, "--out", "kayles")
    assert main([str(tmp_path / "kayles"), "--figures", str(tmp_path / "figures"), "--format", "svg"]) == 0
    browser.get((tmp_path / "kayles/report.html").as_uri())
    assert "period 12 from heap 71" in browser.find_element(By.CLASS_NAME, "status").text
    assert "the game has 14 exceptions" in browser.find_element(By.TAG_NAME, "body").text  # Guy and Smith
    drawn = browser.execute_script("return [...document.images].filter(i => i.naturalWidth).map(i => i.id)")
    assert drawn == ["values", "period", "histogram", "maximum", "spectrum"]
    assert all(ElementTree.parse(tmp_path / f"figures/{name}.svg").getroot().tag.endswith("svg") for name in drawn)

    quoted = HOSTILE.replace('"', '""')
    (tmp_path / "survey.csv").write_text(
        f'game,period\n0.1,9007199254740993\n"{quoted}",\n0.2,9007199254740992\n"sub:1,3",12\n')
    assert main([str(tmp_path)]) == 0
    browser.get((tmp_path / "report.html").as_uri())
    for order in (["sub:1,3", "0.2", "0.1"], ["0.1", "0.2", "sub:1,3"]):
        browser.find_elements(By.TAG_NAME, "button")[1].click()
        assert [cell.text for cell in browser.find_elements(By.CSS_SELECTOR, "td:first-child")] == [*order, HOSTILE]
    assert browser.title.startswith("Survey") and browser.get_log("browser") == []


@pytest.mark.parametrize("game, last", [("grundy", 2**18), ("0.106", 70_000)])
def test_the_figures_show_what_the_run_holds(grundy, tmp_path, game, last):
    grundy("run", game, "--to", last, "--out", "run", "--threads", 1)
    run = read_run(tmp_path / "run")
    for table, marks in (("rare", analysis.rare_heaps(run)), ("records", analysis.records(run))):
        rows = json.loads(grundy("export", "run", table, "--format", "json").stdout)[table]
        assert list(zip(marks.heaps, marks.values)) == [(row["heap"], row["value"]) for row in rows]

    values = np.frombuffer(grundy("export", "run", "values", "--format", "u32", text=False).stdout, "<u4")
    edges, shares = analysis.density(run)
    counts = np.bincount(values[edges[-2]:], minlength=shares.shape[1])
    assert np.allclose(shares[-1], counts / counts.sum())
    if game == "grundy":
        spectrum = analysis.spectrum(run)
        found = sorted(map(spectrum.frequency, spectrum.lines[:3]))
        assert found == pytest.approx([0.32763, 0.32783, 0.34473], abs=2e-5)


def test_a_survey_may_have_been_saved_again(tmp_path):
    (tmp_path / "survey.csv").write_text("Game ; Period\r\n0.77; 12\r\n  \r\n0.6; \r\n", encoding="utf-16")
    assert main([str(tmp_path)]) == 0
    assert "2 games: 1 with a proved period" in text_of(tmp_path / "report.html")


def test_it_runs_once_installed(grundy, tmp_path):
    shutil.copytree(SCRIPTS / "grundy_report", tmp_path / "share/grundy/grundy_report")
    (tmp_path / "bin").mkdir()
    shutil.copy(SCRIPTS / "grundy-report", tmp_path / "bin")
    grundy("survey", "0.77", "0.6", "--to", 300, "--out", "survey", "--threads", 1)
    subprocess.run([tmp_path / "bin/grundy-report", "survey", "-o", "page.html"], check=True, cwd=tmp_path)
    assert "2 games: 1 with a proved period" in text_of(tmp_path / "page.html")


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_one_heap_is_enough_and_damage_is_named(grundy, tmp_path, capsys):
    grundy("run", "grundy", "--to", 0, "--out", "run")
    assert main([str(tmp_path / "run")]) == 0
    assert "heaps 0 to 0" in text_of(tmp_path / "run/report.html")

    assert main([str(tmp_path)]) == 2
    next((tmp_path / "run").glob("values-*.h5")).unlink()
    assert main([str(tmp_path / "run")]) == 1
    with (tmp_path / "run/sequence.h5").open("ab") as index:
        index.write(b"x")
    assert main([str(tmp_path / "run")]) == 1
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("not the folder of a run", "is missing", "fails its checksum"))

"""A survey's table, with whatever columns it has, sortable by each, with a filter and links."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from .markup import Html, counted, document, tag
from .survey_table import GAME_COLUMNS, PARTIAL_TABLE, read_table

PAGE = "report.html"

# They may look like numbers, but are names: 0.10 and 0.1, or a signature without letters.
TEXT_COLUMNS = (*GAME_COLUMNS, "run", "signature")

# Empty cells go last either way. Heaps can pass 2^53, so whole numbers are compared as BigInt.
SCRIPT = """
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headers = [...document.querySelectorAll("thead th")];
headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach(other => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = text => {
    if (text === "") return null;
    if (!header.classList.contains("number")) return text;
    if (text === "∞") return Infinity;
    return text.includes(".") ? Number(text) : BigInt(text.replaceAll(",", ""));
  };
  const keyed = rows.map(row => [key(row.cells[column].textContent), row]);
  keyed.sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b)));
  body.replaceChildren();
  keyed.forEach(([, row]) => body.append(row));
}));

const [words, kind, shown] = ["words", "kind", "shown"].map(id => document.getElementById(id));
const [period, saltus] = ["period", "saltus"].map(name => headers.findIndex(header => header.textContent === name));
const filter = () => {
  const wanted = words.value.toLowerCase().split(" ").filter(word => word);
  rows.forEach(row => {
    const cells = [...row.cells].map(cell => cell.textContent.toLowerCase());
    const has = word => cells.some(text => text.startsWith(word) || text.replaceAll(",", "").startsWith(word));
    row.hidden = !wanted.every(has) || kind.value === (cells[period] || cells[saltus] ? "open" : "solved");
  });
  shown.textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length} shown`;
};
[words, kind].forEach(control => control.addEventListener("input", filter));
"""


def run_folders(path: Path) -> dict[str, Path]:
    """Those that the table names, and that lie beside it."""
    header, rows = read_table(path)
    named = {row[header.index("run")] for row in rows} if "run" in header else set()
    return {folder.name: folder for folder in sorted(path.parent.iterdir())
            if folder.name in named and (folder / "sequence.h5").is_file()}


def run_links(path: Path, output: Path) -> dict[str, str]:
    """To a run's page if it has one, and otherwise to its folder."""
    def link(folder: Path) -> str:
        target = folder / PAGE if (folder / PAGE).is_file() else folder
        return quote(os.fsencode(os.path.relpath(target.resolve(), output.resolve().parent)))
    return {name: link(folder) for name, folder in run_folders(path).items()}


def cell(text: str, numeric: bool, link: str | None) -> Html:
    if not numeric:
        return tag("td", tag("a", text, href=link) if link else text)
    return tag("td", f"{int(text):,}" if text.isdigit() else text, class_="number")


def readable(row: dict[str, str]) -> dict[str, str]:
    """A rare heap within the period comes back for ever."""
    last, preperiod = row.get("last_rare", ""), row.get("preperiod", "")
    recurs = last.isdecimal() and preperiod.isdecimal() and int(last[:20]) >= int(preperiod[:20])
    return {**row, "rare_count": "∞", "last_rare": ""} if recurs else row


def controls() -> Html:
    kinds = (tag("option", kind, value=kind) for kind in ("all", "solved", "open"))
    return tag("p", tag("label", "Rows with a cell that starts with ", tag("input", id="words", type="search")), " ",
               tag("label", "among ", tag("select", *kinds, id="kind"), " games."), " Choose a heading to sort by it. ",
               tag("output", id="shown"))


def survey_page(path: Path, output: Path) -> str:
    header, rows = read_table(path)
    number = re.compile(r"([0-9]{1,20}(\.[0-9]+)?)?")
    numeric = [name not in TEXT_COLUMNS and all(number.fullmatch(row[column]) for row in rows)
               for column, name in enumerate(header)]
    status = counted(len(rows), "game")
    if "period" in header:
        proved = sum(row[header.index("period")] != "" for row in rows)
        status += f": {proved:,} with a proved period, and {len(rows) - proved:,} without"
    for column, kind in ("saltus", "proved"), ("apparent_saltus", "only apparent"):
        if count := column in header and sum(row[header.index(column)] not in ("", "0") for row in rows):
            status += f"; a saltus is {kind} in {count:,}"
    if path.name == PARTIAL_TABLE:
        status += ". The survey is not finished"
    headings = (tag("th", tag("button", name.replace("_", " ")), scope="col", class_="number" if is_number else "")
                for name, is_number in zip(header, numeric))
    anchors = {row[header.index("game")]: f"#row-{place}" for place, row in enumerate(rows)}
    runs = run_links(path, output)

    def line(place: int, texts: list[str]) -> Html:
        row = dict(zip(header, texts))
        changed = {name: text for name, text in readable(row).items() if text != row.get(name)}
        links = {name: anchors.get(row.get(name, "")) for name in ("same_as", "agrees_with")}
        links["game"] = runs.get(row.get("run", ""))
        return tag("tr", *(cell(changed.get(name, text), is_number, links.get(name))
                           for name, text, is_number in zip(header, texts, numeric)), id=f"row-{place}")
    lines = (line(place, texts) for place, texts in enumerate(rows))
    table = tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *lines))
    return document(f"Survey: {path.resolve().parent.name}",
                    [tag("p", status + ".", class_="status"), controls(),
                     tag("div", table, class_="scroll")], SCRIPT)

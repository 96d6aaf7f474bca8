"""The page about one run."""

import base64

from ..errors import InputError
from . import analysis, figures
from .figures import Picture, StyledFigure, View
from .layout import Layout
from .markup import Html, counted, document, facts, tag
from .run import Run

MOST_LISTED = 2000

STOPS = {"reached": "it reached the heap that was asked for", "period": "it proved a period",
         "time": "its time ran out; the same command resumes it",
         "signal": "it got a signal; the same command resumes it", "": "not yet: it is still going, or it was killed"}
THEOREMS = {"guy-smith": "the theorem of Guy and Smith", "unequal-parts": "Guy and Smith's theorem for unequal parts",
            "window": "the window theorem"}


def status(run: Run) -> str:
    reach = f"{run.title} is computed for heaps 0 to {run.size - 1:,}"
    if run.period:
        return f"{reach}, and is proved to have period {run.period.length:,} from heap {run.period.preperiod:,} on."
    unproved = f"{reach}, with values up to {run.max_value:,}; no period is proved."
    if run.saltus is None:
        return unproved
    pattern = f"period {run.saltus.period:,} with saltus {run.saltus.saltus:,} from heap {run.saltus.first:,} on"
    return (f"{reach}, and is proved to have {pattern}." if run.saltus.proved else
            f"{unproved} So far it has the apparent {pattern}, which may well end.")


def four_digits(number: float) -> str:
    return f"{number:,.{max(0, 4 - len(str(int(number))))}f}"


def listed(summary: str, items: list[str], total: int) -> Html:
    rest = f", and {total - len(items):,} more" if total > len(items) else ""
    return tag("details", tag("summary", summary), tag("p", ", ".join(items) + rest, class_="values"))


def listed_marks(summary: str, marks: analysis.Marks) -> Html:
    pairs = zip(marks.heaps[:MOST_LISTED], marks.values[:MOST_LISTED])
    return listed(summary, [f"G({heap})\u00a0=\u00a0{value}" for heap, value in pairs], len(marks.heaps))


class RunPage:
    def __init__(self, run: Run, layout: Layout) -> None:
        self.run = run
        self.heaps = layout.heaps(run.size)
        self.view = View(run, self.heaps, layout)
        self.records = analysis.records(run)
        self.body: list[str | Picture] = [tag("p", status(run), class_="status")]
        if len(self.heaps) < run.size:
            self.body.append(tag("p", f"The figures show heaps {self.heaps[0]:,} to {self.heaps[-1]:,}."))
        self.last_text = "No period is proved."

    def section(self, heading: str, text: str, picture: Picture | None = None) -> None:
        self.body += [tag("h2", heading), tag("p", text)]
        self.last_text = text
        if picture:
            self.body.append(picture)

    def pictures(self) -> list[Picture]:
        return [part for part in self.body if isinstance(part, Picture)]

    def image(self, picture: Picture) -> Html:
        source = "data:image/png;base64," + base64.b64encode(picture.render("png")).decode()
        return tag("img", src=source, alt=f"{picture.name.capitalize()}: {self.run.title}", id=picture.name)

    def add_values(self) -> None:
        run, marks = self.run, analysis.rare_heaps(self.run, self.heaps)
        text = ("Each dot is a heap." if self.view.drawn_as_dots(self.heaps) else
                "The darker the shade, the more of the heaps of that size have that value.")
        if run.rare is None:
            text += " No mask leaves under a quarter of the heaps rare, so none is marked."
        elif run.rare.count == 0:
            text += " No heap is rare."
        else:
            text += (f" The game has infinitely many rare heaps, since its period holds one; "
                     f"{run.rare.count:,} lie in the run." if run.rare_heaps_recur() else
                     f" The run has {counted(run.rare.count, 'rare heap')}, the last at heap {run.rare.last:,}.")
            if len(marks.heaps) < run.rare.count:
                text += f" Of these, {len(marks.heaps):,} are marked; grundy export lists them all."
        self.section("Values", text, figures.values_figure(self.view, marks, self.records.within(self.heaps)))

    def add_histogram(self) -> None:
        run, counts = self.run, analysis.counts(self.run, self.heaps)
        if counts is None:
            self.section("Histogram", "These heaps are too many to count, or not stored; grundy export counts them.")
            return
        totals = counts.sum(axis=1)
        text = f"The most frequent value is {totals.argmax():,}, at {totals.max() / len(self.heaps):.1%} of the heaps."
        if run.rare:
            text += f" A heap is rare if its value has an even number of the bits of the mask {run.rare.bits}"
            odd = "odd" if run.rare.phase == 0 else "even"
            text += "." if run.rare.phase < 0 else f"; at {odd} heaps it is the other way round."
        self.section("Histogram", text, figures.histogram_figure(self.view, counts))

    def add_maximum(self) -> None:
        records = self.records
        self.section("Growth of the maximum",
                     f"The largest value, {self.run.max_value:,}, first occurs at heap {records.heaps[-1]:,}.",
                     figures.maximum_figure(self.view, records))
        self.body.append(listed_marks(counted(len(records.heaps), "record"), records))

    def add_spectrum(self) -> None:
        spectrum = analysis.spectrum(self.run, self.heaps)
        if spectrum is None:
            self.section("Spectrum", "There is none: the last values are too few, all equal, or hardly recur.")
            return
        text = (f"Where the {spectrum.value_count} most frequent values occur among the last {len(spectrum.heaps):,} "
                "heaps: the sum of their periodograms, under a Hann window. ")
        text += ("A sharp line is a near-period: a value favours certain phases of that cycle. It proves nothing."
                 if spectrum.lines else "No line stands out.")
        self.section("Spectrum", text, figures.spectrum_figure(self.view, spectrum))
        if spectrum.lines:
            headings = ("cycles a heap", "heaps a cycle", "power, relative to the mean")
            rows = [(spectrum.label(index), four_digits(1 / spectrum.frequency(index)), f"{spectrum.power[index]:,.1f}")
                    for index in spectrum.lines]
            self.body.append(tag("table", tag("tr", *(tag("th", name, class_="number") for name in headings)),
                                 *(tag("tr", *(tag("td", cell, class_="number") for cell in row)) for row in rows),
                                 id="lines"))

    def add_period(self) -> None:
        run, period = self.run, self.run.period
        if period is None:
            return
        exceptions = analysis.exceptions(run, period.length, period.preperiod)
        count = len(exceptions.heaps) if exceptions else period.exceptions
        text = f"G(n + {period.length:,}) = G(n) for all n ≥ {period.preperiod:,}, and neither number can be smaller."
        if period.theorem:
            text += f" The proof is by {THEOREMS.get(period.theorem, period.theorem)}."
        if period.preperiod > 0:
            text += " An exception is an earlier heap that differs from the period carried backwards"
            text += "" if count is None else f": the game has {counted(count, 'exception')}"
            text += f", and the last is heap {period.preperiod - 1:,}."
        if exceptions is None:
            self.section("Period", text + " The values before and in the period are too many to draw, or not stored.")
            return
        self.section("Period", text + " The first period is shaded.",
                     figures.period_figure(self.view, period.length, period.preperiod, exceptions))
        cycle = run.read(period.preperiod, period.preperiod + min(period.length, MOST_LISTED))
        self.body.append(listed(f"One period, from heap {period.preperiod:,}", list(map(str, cycle)), period.length))
        if count:
            self.body.append(listed_marks(counted(count, "exception"), exceptions))

    def add_provenance(self) -> None:
        run = self.run
        self.body += [tag("h2", "Provenance"), facts([
            ("Game", run.game), ("Signature", f"{run.signature} (CRC-32 of all the values)"),
            ("Values stored", f"{sum(map(len, run.stored)):,} of {run.size:,}"),
            ("Stopped", STOPS.get(run.stopped, run.stopped)), *run.provenance])]


SECTIONS = {"values": RunPage.add_values, "period": RunPage.add_period, "histogram": RunPage.add_histogram,
            "maximum": RunPage.add_maximum, "spectrum": RunPage.add_spectrum}


def run_page(run: Run, layout: Layout) -> tuple[str, list[Picture]]:
    page = RunPage(run, layout)
    with figures.style(layout):
        for add in SECTIONS.values():
            add(page)
    page.add_provenance()
    body = [page.image(part) if isinstance(part, Picture) else part for part in page.body]
    return document(run.title, body), page.pictures()


def run_figure(run: Run, layout: Layout, name: str) -> StyledFigure:
    if name not in SECTIONS:
        raise InputError(f"figure {name!r}: choose among {', '.join(SECTIONS)}")
    page = RunPage(run, layout)
    with figures.style(layout):
        SECTIONS[name](page)
    if not page.pictures():
        raise InputError(f"the {name} cannot be drawn. {page.last_text}")
    return page.pictures()[0].figure

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError, ReportError
from .survey_page import find_table, survey_page

EXAMPLES = """examples:
  grundy-report runs/grundy                                 writes runs/grundy/report.html
  grundy-report runs/grundy --figures figures --format svg  and each figure as a file
  grundy-report survey -o survey.html                       a sortable table of a survey"""


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="grundy-report", epilog=EXAMPLES,
                                     description="Write one self-contained HTML page about a run or a survey.",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder of a run or a survey")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="the page (default: DIR/report.html)")
    parser.add_argument("--figures", metavar="FOLDER", type=Path, help="also write each figure of a run here")
    parser.add_argument("--format", choices=("png", "svg"), help="of those figures (default: png)")
    return parser.parse_args(arguments)


def write_atomically(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        temporary = target.with_name(f".grundy-{os.urandom(4).hex()}.tmp")
        try:
            temporary.write_bytes(content)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise ReportError(f"cannot write {path}: {error.strerror}") from error


def report(folder: Path, output: Path, figures: Path | None, image_format: str) -> None:
    if output.suffix.lower() in (".h5", ".csv", ".json", ".png", ".svg", ".pdf"):
        raise InputError(f"-o {output}: the page is HTML; for pictures, use --figures FOLDER")
    if table := find_table(folder):
        if figures is not None:
            raise InputError("a survey has no figures; name the folder of one of its games")
        page = survey_page(table)
    else:
        # These take a second to load, which --help and a survey can do without.
        from .run import read_run
        from .run_page import run_page

        page, pictures = run_page(read_run(folder))
        if figures is not None:
            figures.mkdir(parents=True, exist_ok=True)
            for picture in pictures:
                write_atomically(figures / f"{picture.name}.{image_format}", picture.render(image_format))
    write_atomically(output, page.encode(errors="replace"))


def main(arguments: Sequence[str]) -> int:
    options = parse(arguments)
    output = options.output or options.folder / "report.html"
    try:
        if options.format and options.figures is None:
            raise InputError("--format is that of the figures; add --figures FOLDER")
        report(options.folder, output, options.figures, options.format or "png")
    except (ReportError, OSError) as error:
        print(f"grundy-report: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return error.exit_code if isinstance(error, ReportError) else 1
    except KeyboardInterrupt:
        return 130
    print(f"Wrote {output}", file=sys.stderr)
    return 0

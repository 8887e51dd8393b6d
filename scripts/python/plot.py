"""Turns a sweep into DIR/report.html, and DIR/plots/*.svg and *.pdf."""

import argparse
import base64
import html
import sys
from pathlib import Path

from figures import plots_of, rendered
from sweep_results import BadResults, Row, accesses, read_rows

STYLE = """body { font: 15px/1.5 system-ui, sans-serif;
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
img { max-width: 100% } figure { margin: 2rem 0 } table { border-collapse: collapse }
td, th { padding: .1rem .7rem; text-align: right; border-bottom: 1px solid #ddd }"""


def table_of(rows: list[Row]) -> str:
    def line(tag: str, cells: list[object]) -> str:
        return (
            "<tr>"
            + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells)
            + "</tr>\n"
        )

    def figures(row: Row) -> list[object]:
        if row["status"] != "ok":
            return []
        counts = [
            row["cycles"]["total"],
            accesses(row["dma"]["total"]),
            row["collections"]["minor"],
            row["collections"]["major"],
        ]
        return [f"{row['seconds']:.4g}", *(f"{count:,}" for count in counts)]

    header = [*rows[0]["axes"], "status", "seconds", "cycles", "DMAs", "minor", "major"]
    body = "".join(
        line("td", [*row["axes"].values(), row["status"], *figures(row)]) for row in rows
    )
    return f"<table>\n{line('th', header)}{body}</table>"


def files_of(title: str, rows: list[Row]) -> dict[str, bytes]:
    files = {}
    sections = []
    for plot in plots_of(rows):
        for kind in ("svg", "pdf"):
            files[f"plots/{plot.name}.{kind}"] = rendered(plot.figure, kind)
        image = base64.b64encode(files[f"plots/{plot.name}.svg"]).decode()
        caption = html.escape(plot.caption)
        sections.append(
            f"<figure><figcaption>{caption}</figcaption>"
            f'<img alt="{caption}" src="data:image/svg+xml;base64,{image}"></figure>\n'
        )
    sources = {
        f"pimgc {row['provenance']['version']} with {row['provenance']['compiler']}"
        for row in rows
        if "provenance" in row
    }
    finished = sum(row["status"] == "ok" for row in rows)
    summary = f"{finished} of {len(rows)} runs finished. {'; '.join(sorted(sources))}"
    files["report.html"] = (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{html.escape(title)}</title>"
        f"<style>{STYLE}</style>\n<h1>{html.escape(title)}</h1><p>{html.escape(summary)}</p>\n"
        f"{''.join(sections)}<h2>Every run</h2>{table_of(rows)}</html>\n"
    ).encode()
    return files


def plot_sweep(folder: Path) -> None:
    rows = read_rows(folder)
    try:
        files = files_of(folder.resolve().name, rows)
    except (KeyError, TypeError, AttributeError) as error:
        raise BadResults(f"{folder}/results.jsonl: a row is incomplete: {error!r}") from error
    (folder / "plots").mkdir(exist_ok=True)
    for name, contents in files.items():
        partial = folder / ".partial"
        partial.write_bytes(contents)
        partial.replace(folder / name)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/plot", description=__doc__)
    parser.add_argument("DIR", type=Path, help="what sim sweep was given as --out")
    folder = parser.parse_args().DIR
    try:
        plot_sweep(folder)
    except (BadResults, OSError) as error:
        print(f"plot: {error}", file=sys.stderr)
        return 2
    print(folder / "report.html")
    return 0


if __name__ == "__main__":
    sys.exit(main())

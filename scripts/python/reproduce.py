"""Remakes the figures in results/, and the simulated tables of the README and docs/."""

import argparse
import re
from pathlib import Path

from experiments import burst, dgc, papers, validation
from experiments.lab import Lab
from project import ROOT

PAGES = {
    "validation": validation.tables,
    "papers": papers.tables,
    "burst": burst.tables,
    "dgc": dgc.tables,
}


def splice(name: str, table: str) -> None:
    """A page holds each table between <!-- NAME --> and <!-- end -->."""
    pattern = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    pages = [
        page
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        if pattern.search(page.read_text())
    ]
    if not pages:
        raise RuntimeError(f"no page has a place for {name}:\n{table}")
    for page in pages:
        page.write_text(pattern.sub(lambda _: f"\n{table}\n", page.read_text(), count=1))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/reproduce", description=__doc__)
    parser.add_argument("--full", action="store_true", help="add the sweeps over many DPUs")
    parser.add_argument("--prim", type=Path, help="a folder of PrIM, for its rows")
    parser.add_argument("--heaps", type=Path, help="the dumps of docs/burst.md, in hprof/ and v8/")
    parser.add_argument("--only", choices=PAGES, help="remake one page")
    arguments = parser.parse_args()
    lab = Lab(arguments.full, arguments.heaps and arguments.heaps.resolve(), arguments.prim)
    for page in [arguments.only] if arguments.only else PAGES:
        for name, table in PAGES[page](lab):
            splice(f"{page}.{name}", table)


if __name__ == "__main__":
    main()

"""Running sweeps, and the pieces that tables are made of."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Optional

from figures import along, rendered
from project import ROOT, SIM, markdown_table
from sweep_results import Row, accesses, group_by, read_rows, value_at

Tables = Iterator[tuple[str, str]]
Columns = dict[str, Callable[[Row], str]]


@dataclass
class Lab:
    is_full: bool
    heaps: Optional[Path]
    prim: Optional[Path]

    def sweep(self, name: str, description: Optional[Row] = None) -> list[Row]:
        """Runs configs/NAME.json, or the description. The build folder keeps finished runs."""
        folder = SIM.parent / "reproduce" / name
        folder.mkdir(parents=True, exist_ok=True)
        file = ROOT / f"configs/{name}.json"
        if description:
            file = folder / "sweep.json"
            file.write_text(json.dumps(description))
        print(f"Running {name}", flush=True)
        subprocess.run([SIM, "sweep", file, "--out", folder], check=True, stdout=subprocess.DEVNULL)
        return finished(read_rows(folder))


def finished(rows: list[Row]) -> list[Row]:
    for row in rows:
        if row["status"] != "ok":
            raise RuntimeError(f"{row['axes']}: {row['error']}")
    return rows


def sim_json(*arguments: object) -> Any:
    return json.loads(
        subprocess.check_output([str(word) for word in (SIM, *arguments, "--json", "-")])
    )


def save_figure(name: str, rows: list[Row], axis: str, lines: list[str]) -> None:
    (ROOT / f"results/{name}.svg").write_bytes(rendered(along(axis, group_by(rows, lines)), "svg"))


def place(row: Row) -> tuple[Any, ...]:
    return tuple(row["axes"].values())


def table(rows: list[Row], axes: list[str], columns: Columns) -> str:
    cells = [
        [*(str(row["axes"][axis]) for axis in axes), *(cell(row) for cell in columns.values())]
        for row in rows
    ]
    return markdown_table([*axes, *columns], cells, len(axes))


def spreads(rows: list[Row], axis: str, columns: Columns) -> str:
    """A line for each value of the axis, with each column's least and most over the other axes."""

    def spread(cells: set[str]) -> str:
        least, *others = sorted(cells, key=lambda cell: float(re.sub("[,%]", "", cell) or 0))
        return " to ".join([least, *others[-1:]])

    lines = [
        [
            str(line.rows[0]["axes"][axis]),
            *(spread(set(map(cell, line.rows))) for cell in columns.values()),
        ]
        for line in group_by(rows, [axis])
    ]
    return markdown_table([axis, *columns], lines)


def pivot(rows: list[Row], down: str, across: str, cell: Callable[[Row], str]) -> str:
    lines = group_by(rows, [down])
    header = [f"{down} \\ {across}", *(str(row["axes"][across]) for row in lines[0].rows)]
    return markdown_table(
        header, [[str(line.rows[0]["axes"][down]), *map(cell, line.rows)] for line in lines]
    )


def milliseconds(row: Row, key: str) -> float:
    return float(value_at(row, key) / row["config"]["machine"]["clock_mhz"] / 1e3)


def in_ms(key: str, digits: int = 1) -> Callable[[Row], str]:
    return lambda row: f"{milliseconds(row, key):,.{digits}f}"


def number(key: str, style: str = ",") -> Callable[[Row], str]:
    return lambda row: "" if value_at(row, key, None) is None else format(value_at(row, key), style)


def dmas(row: Row, phase: str) -> int:
    return accesses(row["dma"]["by_phase"][phase])

"""A sweep's rows, grouped by where they lie on its axes."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Iterable

Row = dict[str, Any]


class BadResults(Exception):
    pass


def read_rows(folder: Path) -> list[Row]:
    path = folder / "results.jsonl"
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BadResults(f"{path}: {error}") from error
    rows = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError as error:
            raise BadResults(f"{path}: line {number}: {error}") from error
        if not isinstance(row, dict) or row.get("schema") != 1 or "axes" not in row:
            raise BadResults(f"{path}: line {number}: not a sweep's row of schema 1")
        rows.append(row)
    if not rows:
        raise BadResults(f"{path}: it has no rows")
    return rows


def value_at(row: Row, key: str, default: Any = 0) -> Any:
    value: Any = row
    for part in key.split("."):
        if part not in value:
            return default
        value = value[part]
    return default if value is None else value


def accesses(counts: Row) -> int:
    return int(counts["reads"] + counts["writes"])


def varying_axes(rows: list[Row]) -> list[str]:
    return [axis for axis in rows[0]["axes"] if len({row["axes"][axis] for row in rows}) > 1]


@dataclass
class Group:
    label: str
    rows: list[Row]

    @property
    def finished(self) -> list[Row]:
        """A run that ended early has counts too, but they measure nothing."""
        return [row for row in self.rows if row["status"] == "ok"]

    @property
    def failures(self) -> str:
        statuses = [row["status"].replace("_", " ") for row in self.rows if row["status"] != "ok"]
        names = ", ".join(sorted(set(statuses)))
        return (
            f"{len(statuses)} of {len(self.rows)} {names}" if statuses and self.finished else names
        )

    def mean(self, key: str) -> float:
        return fmean(value_at(row, key) for row in self.finished)


def group_by(rows: Iterable[Row], axes: list[str]) -> list[Group]:
    def part(axis: str, value: Any) -> str:
        if axis.endswith(".name") or (isinstance(value, str) and "." not in axis):
            return str(value)
        name = axis if axis.startswith("heap.") else axis.split(".")[-1]
        return f"{name} {value}"

    groups: dict[tuple[Any, ...], Group] = {}
    for row in rows:
        place = tuple(row["axes"][axis] for axis in axes)
        label = ", ".join(map(part, axes, place)) or "all runs"
        groups.setdefault(place, Group(label, [])).rows.append(row)
    return list(groups.values())

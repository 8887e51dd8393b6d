"""The figures that a sweep's rows allow. Seeds are averaged, except in their own figure."""

import io
import itertools
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Callable, Iterator, Optional

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from sweep_results import Group, Row, accesses, group_by, value_at, varying_axes

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # Labels are users' text.
        "svg.hashsalt": "pimgc",
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)

MAX_BARS = 48
MAX_LINES = 10
COLOURS = [*matplotlib.colormaps["tab10"].colors, *matplotlib.colormaps["tab20"].colors[1::2]]
MARKERS = "os^Dv<>ph*"

Parts = Callable[[Row], dict[str, float]]


@dataclass
class Plot:
    name: str
    caption: str
    figure: Figure


def rendered(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    undated = {"Date": None, "Creator": None} if kind == "svg" else {"CreationDate": None}
    figure.savefig(image, format=kind, metadata=undated)
    return image.getvalue()


def spread_out(groups: list[Group], limit: int) -> tuple[list[Group], str]:
    if len(groups) <= limit:
        return groups, ""
    chosen = [groups[i * (len(groups) - 1) // (limit - 1)] for i in range(limit)]
    return chosen, f" Only {limit} of {len(groups)} are shown."


def canvas_with_rows(groups: list[Group]) -> tuple[Figure, Any]:
    figure = Figure(figsize=(8, 1.4 + 0.2 * len(groups)), layout="constrained")
    axes = figure.subplots()
    labels = [
        f"{group.label} ({group.failures})" if group.failures else group.label for group in groups
    ]
    axes.set_yticks(range(len(groups)), labels)
    axes.set_ylim(len(groups) - 0.5, -0.5)
    return figure, axes


def add_legend(axes: Any) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def use_log_scale(axes: Any, unit: str) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter(unit))
    low, high = axes.get_xlim()
    axes.xaxis.set_minor_formatter(EngFormatter(unit) if high < 5 * low else NullFormatter())


def stacked(groups: list[Group], parts: Parts, unit: str) -> Figure:
    figure, axes = canvas_with_rows(groups)
    samples = [[parts(row) for row in group.finished] for group in groups]
    names = dict.fromkeys(name for runs in samples for run in runs for name in run)
    left = [0.0] * len(groups)
    for name, colour in zip(names, itertools.cycle(COLOURS)):
        widths = [fmean(run.get(name, 0) for run in runs) if runs else 0 for runs in samples]
        if not any(widths):
            continue
        axes.barh(range(len(groups)), widths, left=left, label=name, color=colour)
        left = [start + width for start, width in zip(left, widths)]
    axes.set_xlabel(unit)
    axes.xaxis.set_major_formatter(EngFormatter())
    if any(left):
        add_legend(axes)
    return figure


def seconds(row: Row, key: str) -> float:
    replay = value_at(row, "cycles.by_phase.replay") if key == "cycles.total" else 0
    return float((value_at(row, key) - replay) / row["config"]["machine"]["clock_mhz"] / 1e6)


def percentiles(groups: list[Group], section: str, keys: list[str]) -> Figure:
    figure, axes = canvas_with_rows(groups)
    for key, marker in zip(keys, MARKERS):
        dots = [
            (fmean(seconds(row, f"{section}.{key}") for row in group.finished), place)
            for place, group in enumerate(groups)
            if group.finished and group.mean(f"{section}.max") > 0
        ]
        axes.plot(*zip(*dots), marker, label=key, fillstyle="none")
    use_log_scale(axes, "s")
    axes.grid(alpha=0.3)
    add_legend(axes)
    return figure


def position_on(axis: str, row: Row) -> Optional[float]:
    written = row["axes"][axis]
    if axis == "heap.old" and str(written).strip().lower().endswith("x"):
        return float(written.strip()[:-1])
    value = value_at(row["config"], axis, None)
    return float(value) if type(value) in (int, float) else None


def along(axis: str, series: list[Group]) -> Figure:
    panels = {
        "Whole run": "cycles.total",
        "Minor collections": "cycles.by_phase.minor",
        "Major collections": "cycles.by_phase.major",
        "Latency, p99": "latency.p99",
    }
    finished = [row for line in series for row in line.finished]
    panels = {
        title: key for title, key in panels.items() if any(value_at(row, key) for row in finished)
    }
    figure = Figure(figsize=(1.8 + 2.6 * len(panels), 3), layout="constrained")
    is_multiple = axis == "heap.old" and str(finished[0]["axes"][axis]).strip().lower().endswith(
        "x"
    )
    for axes, (title, key) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items()
    ):
        for line, colour, marker in zip(series, COLOURS, MARKERS):
            draw_line(axes, axis, key, line, {"color": colour, "marker": marker, "markersize": 4})
        axes.set(title=title, xlabel="heap.old, in minimum heaps" if is_multiple else axis)
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.yaxis.set_major_formatter(EngFormatter("s"))
    add_legend(axes)
    return figure


def draw_line(axes: Any, axis: str, key: str, line: Group, style: dict[str, Any]) -> None:
    places = [
        (position_on(axis, group.rows[0]) or 0, group) for group in group_by(line.rows, [axis])
    ]
    points = []
    for place, group in sorted(places, key=lambda pair: pair[0]):
        if group.failures:
            axes.plot(
                place,
                1,
                "x",
                color=style["color"],
                clip_on=False,
                transform=axes.get_xaxis_transform(),
            )
            continue
        times = [seconds(row, key) for row in group.rows]
        points.append((place, fmean(times)))
        axes.vlines(place, min(times), max(times), color=style["color"])
    axes.plot([x for x, _ in points], [y for _, y in points], label=line.label, **style)


def utilisation(groups: list[Group]) -> Figure:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    for group, colour, marker in zip(groups, COLOURS, MARKERS):
        windows = [
            key
            for key in group.finished[0]["mmu"]
            if all(key in row["mmu"] for row in group.finished)
        ]
        axes.plot(
            [float(key.removesuffix("us")) / 1e6 for key in windows],
            [group.mean(f"mmu.{key}") for key in windows],
            color=colour,
            marker=marker,
            markersize=4,
            label=group.label,
        )
    axes.set(xlabel="window", ylabel="minimum mutator utilisation", ylim=(0, 1.02))
    use_log_scale(axes, "s")
    add_legend(axes)
    return figure


def seed_spread(groups: list[Group]) -> Figure:
    figure, axes = canvas_with_rows(groups)
    for place, group in enumerate(groups):
        totals = [row["cycles"]["total"] for row in group.finished]
        distances = [100 * (total / fmean(totals) - 1) for total in totals]
        axes.plot(distances, [place] * len(totals), "o", color=COLOURS[0], alpha=0.6, markersize=4)
    axes.axvline(0, color="grey", linewidth=0.5)
    axes.set_xlabel("total cycles, in percent from the mean")
    return figure


BREAKDOWNS: list[tuple[str, str, str, Parts]] = [
    ("cycles-by-phase", "Cycles by phase.", "cycles", lambda row: dict(row["cycles"]["by_phase"])),
    (
        "cycles-by-state",
        "Cycles by what the issue slot did.",
        "cycles",
        lambda row: dict(row["cycles"]["by_state"]),
    ),
    (
        "dma-by-cause",
        "DMAs by cause.",
        "DMAs",
        lambda row: {cause: accesses(counts) for cause, counts in row["dma"]["by_cause"].items()},
    ),
    (
        "dma-by-size",
        "DMAs by size.",
        "DMAs",
        lambda row: {f"up to {size} B": count for size, count in row["dma"]["by_size"].items()},
    ),
]


def plots_of(rows: list[Row]) -> Iterator[Plot]:
    finished = [row for row in rows if row["status"] == "ok"]
    if not finished:
        return
    axes = [axis for axis in varying_axes(rows) if axis != "seed"]
    for axis in axes:
        if all(position_on(axis, row) is not None for row in finished):
            series, note = spread_out(
                group_by(rows, [other for other in axes if other != axis]), MAX_LINES
            )
            name = "".join(letter if letter.isalnum() else "-" for letter in axis)
            caption = (
                f"Simulated time against {axis}. Bars span the seeds, and a cross on top marks a "
                "run that did not finish."
            )
            yield Plot(f"time-by-{name}", caption + note, along(axis, series))

    groups, note = spread_out(group_by(rows, axes), MAX_BARS)
    shown = [row for group in groups for row in group.finished]
    for name, caption, unit, parts in BREAKDOWNS:
        yield Plot(name, caption + note, stacked(groups, parts, unit))
    for section, keys in [
        ("pauses", ["p50", "p95", "p99", "max"]),
        ("latency", ["p50", "p99", "p999", "max"]),
    ]:
        if any(value_at(row, f"{section}.max") for row in shown):
            yield Plot(
                section, f"Percentiles of {section}.{note}", percentiles(groups, section, keys)
            )
    if "seed" in varying_axes(rows):
        yield Plot("seeds", f"Spread over seeds.{note}", seed_spread(groups))
    lines, note = spread_out(
        [group for group in group_by(finished, axes) if group.rows[0].get("mmu")], MAX_LINES
    )
    if lines:
        yield Plot(
            "utilisation",
            f"The least share of any window left to the mutators.{note}",
            utilisation(lines),
        )

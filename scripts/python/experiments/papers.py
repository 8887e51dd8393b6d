"""Gray-in-Young and Plush. The paper's figures are those of its tables and plots."""

from project import markdown_table
from sweep_results import Row, accesses

from .lab import Lab, Tables, dmas, in_ms, milliseconds, number, pivot, place, save_figure, table

ALPHAS = [7, 15, 100]
MINOR = "cycles.by_phase.minor"

PAPER_DMAS = {
    "giy": [63.3, 74.3, 341.9],
    "giy, no cache": [148.5, 254.9, 1540.4],
    "dfs, no cache": [207.7, 383.5, 2418.6],
}
PAPER_COPIES = [21.3, 45.2, 299.6]
PAPER_MINOR_MS = {
    "giy": [12.7, 21.6, 63.0],
    "giy, no cache": [15.3, 26.5, 80.2],
    "dfs, no cache": [18.1, 32.7, 116.9],
}
PAPER_ONE_TASKLET_MS = {
    "giy": [30, 56, 320],
    "dfs": [40, 78, 465],
    "young-compact": [146, 188, 645],
}
PAPER_SECONDS = {"giy": [17.5, 19.3, 27.1], "mark-compact": [23.8, 26.0, 31.7]}
PAPER_MS_BY_TASKLETS = {
    7: [30, 18, 13, 12, 13, 17, 28],
    15: [56, 31, 22, 21, 22, 29, 48],
    100: [320, 164, 90, 63, 63, 82, 136],
}
PAPER_CODE_BYTES = {
    "none": 7800,
    "giy": 12100,
    "dfs": 12240,
    "young-compact": 13660,
    "mark-compact": 16420,
    "giy, linked": 19040,
}


def beside(row: Row, ours: float, paper: dict[str, list[float]] | dict[str, list[int]]) -> str:
    collector, alpha = place(row)
    return f"{ours:,.1f}" + (
        f" ({paper[collector][ALPHAS.index(alpha)]:,})" if collector in paper else ""
    )


def per_minor(row: Row, count: float) -> float:
    return count / int(row["collections"]["minor"])


def counts(lab: Lab) -> Tables:
    rows = lab.sweep("papers/counts")
    axes = ("collector", "workload.alpha")
    yield "dmas", pivot(
        rows, *axes, lambda row: beside(row, per_minor(row, dmas(row, "minor")), PAPER_DMAS)
    )
    yield "minor-time", pivot(
        rows, *axes, lambda row: beside(row, milliseconds(row, MINOR), PAPER_MINOR_MS)
    )
    at = {place(row): row for row in rows}
    yield "copies", table(
        [at["giy", alpha] for alpha in ALPHAS],
        ["workload.alpha"],
        {
            "Minor": number("collections.minor"),
            "Major": number("collections.major"),
            "Copies a minor collection": lambda row: beside(
                row,
                per_minor(row, accesses(row["dma"]["by_phase_and_cause"]["minor"]["object_copy"])),
                {"giy": PAPER_COPIES},
            ),
        },
    )
    giy = at["giy", 100]
    yield "saving", table(
        [at[name, 100] for name in ("dfs, no cache", "dfs, no cache, batched", "dfs")],
        ["collector"],
        {
            "DMAs that `giy` saves": lambda row: f"{1 - dmas(giy, 'minor') / dmas(row, 'minor'):.1%}",
            "Minor time that it saves": lambda row: f"{1 - milliseconds(giy, MINOR) / milliseconds(row, MINOR):.1%}",
        },
    )
    major, loads = (
        milliseconds(giy, f"cycles.by_phase.{phase}") / giy["collections"]["major"]
        for phase in ("major", "host")
    )
    yield "overlay", markdown_table(
        ["", "A major collection, ms", "Of which loads", "Share"],
        [
            ["Ours", f"{major + loads:.0f}", f"{loads:.0f}", f"{loads / (major + loads):.1%}"],
            ["Paper", "780", "11", "1.4%"],
        ],
    )


def times(lab: Lab) -> Tables:
    axes = ("collector.name", "workload.alpha")
    yield "one-tasklet", pivot(
        lab.sweep("papers/one-tasklet"),
        *axes,
        lambda row: beside(row, milliseconds(row, MINOR), PAPER_ONE_TASKLET_MS),
    )
    yield "whole-program", pivot(
        lab.sweep("papers/whole-program"),
        *axes,
        lambda row: beside(row, row["seconds"], PAPER_SECONDS),
    )
    rows = lab.sweep("papers/tasklets")
    paper = iter(ms for series in PAPER_MS_BY_TASKLETS.values() for ms in series)
    yield "tasklets", pivot(
        rows,
        "workload.alpha",
        "tasklets",
        lambda row: f"{milliseconds(row, MINOR):.0f} ({next(paper)})",
    )
    save_figure("first-sweep", lab.sweep("sweeps/first"), "tasklets", ["collector.name"])


def plush(lab: Lab) -> Tables:
    yield "plush-list", table(
        lab.sweep("papers/plush-list"),
        ["collector"],
        {
            "Cycles": number("cycles.by_phase.major"),
            "ms": in_ms("cycles.by_phase.major", 0),
            "DMAs": lambda row: f"{dmas(row, 'major'):,}",
            "Live bytes": number("objects.live_bytes"),
            "Table bytes": number("measures.table_bytes"),
        },
    )
    rows = lab.sweep("papers/plush-messages")
    messages = rows[0]["messages"]["delivered"]
    yield "plush-messages", table(
        rows,
        ["workload.copy"],
        {
            "Cycles to copy": lambda row: f"{sum(cycles for step, cycles in row['cycles']['by_step']['mutator'].items() if step not in ('boot', 'run', 'undo')) / messages:,.0f}",
            "Cycles to undo": lambda row: f"{row['cycles']['by_step']['mutator'].get('undo', 0) / messages:,.0f}",
            "DMAs of the log": lambda row: f"{accesses(row['dma']['by_cause']['undo_log']) / messages:.0f}",
            "DMAs of the table": lambda row: f"{accesses(row['dma']['by_cause']['hash_table']) / messages:.0f}",
        },
    )


def tables(lab: Lab) -> Tables:
    yield from counts(lab)
    yield from times(lab)
    yield "code-size", table(
        lab.sweep("papers/code-size"),
        ["collector"],
        {
            "Kernel": number("footprint.iram_bytes"),
            "Overlay": number("footprint.overlay.iram_bytes"),
            "The paper's kernel": lambda row: f"{PAPER_CODE_BYTES[place(row)[0]]:,}",
        },
    )
    yield from plush(lab)

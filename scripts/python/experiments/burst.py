"""burst against giy. Every ratio is giy's figure over burst's."""

import subprocess
from pathlib import Path
from typing import Callable

from project import SIM, markdown_table
from sweep_results import Row, accesses, value_at

from .lab import Lab, Tables, dmas, number, place, table

PAIR = ["giy", "burst"]

MEASURES: dict[str, Callable[[Row], float]] = {
    "Minor DMAs": lambda row: dmas(row, "minor"),
    "Minor cycles": lambda row: int(row["cycles"]["by_phase"]["minor"]),
    "Major cycles": lambda row: int(row["cycles"]["by_phase"]["major"]),
    "Whole run": lambda row: int(row["cycles"]["total"] - value_at(row, "cycles.by_phase.replay")),
}


def gains(giy: Row, burst: Row) -> list[str]:
    return [
        f"{measure(giy) / measure(burst):.2f}" if measure(giy) and measure(burst) else ""
        for measure in MEASURES.values()
    ]


def pairs(rows: list[Row]) -> list[tuple[Row, Row]]:
    return list(zip(rows[::2], rows[1::2]))


def ratios(rows: list[Row]) -> str:
    return markdown_table(
        [next(iter(rows[0]["axes"])), *MEASURES],
        [[str(place(giy)[0]), *gains(giy, burst)] for giy, burst in pairs(rows)],
    )


def workloads(rows: list[Row]) -> str:
    def slot_share(giy: Row) -> str:
        slots = accesses(giy["dma"]["by_phase"]["minor"]) - accesses(
            giy["dma"]["by_phase_and_cause"]["minor"]["object_copy"]
        )
        return f"{slots / dmas(giy, 'minor'):.0%}" if dmas(giy, "minor") else ""

    return markdown_table(
        ["workload", *MEASURES, "`giy`'s minor DMAs that copy no object"],
        [[place(giy)[0], *gains(giy, burst), slot_share(giy)] for giy, burst in pairs(rows)],
    )


def floor(row: Row, moved_bytes: float) -> float:
    """The DMA engine's time for those bytes, in whole rows, with its refreshes."""
    dma = row["config"]["machine"]["dma"]
    a_byte = dma["cycles_per_byte"] + dma["write_setup_cycles"] / dma["row_bytes"]
    return float(moved_bytes * a_byte / (1 - dma["refresh_cycles"] / dma["refresh_period_cycles"]))


def least_heap(collector: str, settings: list[str]) -> int:
    flags = [f"--set={setting}" for setting in [f"collector.name={collector}", *settings]]
    return int(subprocess.check_output([str(SIM), "minimum", *flags]))


def dumps(lab: Lab, folder: Path) -> Tables:
    files = [
        file
        for file in sorted([*folder.glob("hprof/*"), *folder.glob("v8/*")])
        if "pid1884" not in file.name
    ]
    base = {"workload.name": "snapshot"}
    axis = {file.name: {"workload.file": str(file)} for file in files}
    rows = lab.sweep("burst/dumps", {"base": base, "axes": {"dump": axis, "collector.name": PAIR}})
    cells = []
    for giy, burst in pairs(rows):
        name = place(giy)[0]
        least = [
            least_heap(
                one, ["workload.name=snapshot", f"workload.file={axis[name]['workload.file']}"]
            )
            for one in PAIR
        ]
        # Marking and fixing read each live byte, and moving writes it.
        distance = burst["cycles"]["by_phase"]["major"] / floor(
            burst, 3 * burst["objects"]["live_bytes"]
        )
        cells.append(
            [
                name,
                f"{burst['objects']['live']:,}",
                gains(giy, burst)[2],
                f"{giy['pauses']['max'] / burst['pauses']['max']:.2f}",
                f"{least[1] / least[0] - 1:+.1%}",
                f"{distance:.1f}",
            ]
        )
    yield "dumps", markdown_table(
        [
            "dump",
            "Live objects",
            "Major cycles",
            "Pause, with loads",
            "Least `heap.old`",
            "Times the floor",
        ],
        cells,
    )

    grid = {"base": {"workload.name": "rebuild"}, "axes": {"dump": axis, "collector.name": PAIR}}
    yield "rebuilt", ratios(lab.sweep("burst/rebuilt", grid))

    variants: Row = {"giy": {"collector.name": "giy"}, "burst": {}, "one tasklet": {"tasklets": 1}}
    variants |= {
        f"no {idea}": {f"collector.{idea}": False} for idea in ("class_memo", "dense_prefix")
    }
    base |= {"collector.name": "burst", **axis["openjdk_jdk11_04_x64.hprof.gz"]}
    rows = lab.sweep("burst/major-ideas", {"base": base, "axes": {"collector": variants}})
    yield "major-ideas", table(
        rows[1:], ["collector"], {"Major cycles": lambda row: gains(rows[0], row)[2]}
    )


def tables(lab: Lab) -> Tables:
    seeds = lab.sweep("burst/seeds")
    yield "seeds", ratios(seeds)
    least_cycles = floor(
        seeds[0], value_at(seeds[0], "dma.by_phase_and_cause.minor.object_copy.bytes")
    )

    def above_floor(row: Row) -> str:
        return f"{MEASURES['Minor cycles'](row) / least_cycles:.1f}"

    least = {one: least_heap(one, ["workload.insertions=10000"]) for one in PAIR}
    yield "floor", table(
        seeds[:2],
        ["collector.name"],
        {
            "Minor cycles, times the floor": above_floor,
            "IRAM bytes": lambda row: f"{row['footprint']['iram_bytes']:,}",
            "WRAM bytes": lambda row: f"{row['footprint']['wram_bytes']:,}",
            "Least `heap.old`": lambda row: f"{least[place(row)[1]]:,}",
        },
    )
    yield "workloads", workloads(lab.sweep("burst/workloads"))
    yield "unseen", workloads(lab.sweep("burst/unseen"))
    giy, *variants = lab.sweep("burst/ideas")
    yield "ideas", markdown_table(
        ["collector", *MEASURES], [[place(row)[0], *gains(giy, row)] for row in variants]
    )
    yield "cases", ratios(lab.sweep("burst/cases"))
    compacting = {"Cycles to compact": number("cycles.by_step.major.compact")}
    yield "prefix", table(lab.sweep("burst/prefix"), ["collector.dense_prefix"], compacting)
    yield "machines", ratios(lab.sweep("burst/machines"))
    if lab.heaps:
        yield from dumps(lab, lab.heaps)

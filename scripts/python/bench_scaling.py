"""How sweeps, imports and many DPUs scale. Each figure is a ratio within this run, or memory."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

from project import ROOT, SIM, markdown_table

Lines = Iterator[list[str]]


def timed(folder: Path, *arguments: object) -> tuple[float, float]:
    """Seconds and megabytes."""
    memory = folder / "memory"
    start = time.perf_counter()
    command = ["time", "-f", "%M", "-o", memory, SIM, *arguments]
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return time.perf_counter() - start, int(memory.read_text()) / 1000


def sweeps(folder: Path) -> Lines:
    def sweep(points: int, jobs: int) -> tuple[float, float, float]:
        file, out = folder / "sweep.json", folder / f"sweep-{points}-{jobs}"
        axes = {"seed": {"from": 1, "to": points}}
        file.write_text(json.dumps({"base": {"workload.insertions": 10000}, "axes": axes}))
        seconds, megabytes = timed(folder, "sweep", file, "--out", out, "-j", jobs)
        with (out / "results.jsonl").open() as rows:
            return seconds, megabytes, sum(json.loads(row)["host"]["seconds"] for row in rows)

    alone = sorted(timed(folder, "--set=workload.insertions=10000")[0] for _ in range(21))[10]
    _, few_megabytes, _ = sweep(100, 2)
    one_core, _, runs = sweep(1000, 1)
    two_cores, megabytes, _ = sweep(1000, 2)
    yield [
        "A sweep of 1,000 short points over as many runs of `sim`",
        f"{one_core / alone / 1000:.2f}",
    ]
    yield [f"The same over their `host.seconds`, of {runs:.0f} ms each", f"{one_core / runs:.2f}"]
    yield ["The same on two cores, times as fast", f"{one_core / two_cores:.2f}"]
    yield ["Memory for 100 and 1,000 points, MB", f"{few_megabytes:.0f}, {megabytes:.0f}"]


def traces(folder: Path) -> Lines:
    def replay(events: int) -> tuple[float, float]:
        with (folder / "long.trace").open("w") as trace:
            for new in range(1, events // 4 + 1):
                trace.write(f"a O{new} S32 N1\n+ O{new}\nr O{new}\n- O{max(new - 1000, 1)}\n")
        return timed(folder, "--set=workload.name=trace", f"--set=workload.file={trace.name}")

    replay(8)  # Compiles the kernel.
    (short, short_megabytes), (long, megabytes) = replay(1_000_000), replay(10_000_000)
    yield ["A trace of 10 million events over one of a million, time", f"{long / short:.1f}"]
    yield ["Their memory, MB", f"{short_megabytes:.0f}, {megabytes:.0f}"]


def dpus(folder: Path) -> Lines:
    config = ["--config", ROOT / "configs/dgc/rdma.json", "--set=workload.requests=8000"]
    timed(folder, *config, "--set=dpus=1")
    (few, _), (many, _) = (timed(folder, *config, f"--set=dpus={count}") for count in (2, 20))
    yield ["20 DPUs that share a marker over 2, time", f"{many / few:.1f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = [line for measure in (sweeps, traces, dpus) for line in measure(Path(scratch))]
    print(markdown_table(["Measure", "Result"], lines))

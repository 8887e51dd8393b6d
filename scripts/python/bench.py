"""Times whole processes on one core, by their CPU time, beside a yardstick and another build."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Iterable, Optional, Sequence

from project import ROOT, SIM, markdown_table

YARDSTICK_STEPS = 100_000_000
DEFAULT_RUN = "--config configs/gc.json"
ELEVEN_MUTATORS = "--set collector.name=burst --set workload.mutators=11"

# Paths are relative to the tree of the build that runs.
BUSY_RUNS = {
    "`bst` under `burst`": f"{ELEVEN_MUTATORS} --set workload.name=bst",
    "`gcbench`, depth 10, under `burst`": (
        f"{ELEVEN_MUTATORS} --set workload.name=gcbench --set workload.depth=10"
    ),
    "`graph`, 200,000 nodes, under `burst`": (
        f"{ELEVEN_MUTATORS} --set workload.name=graph --set workload.nodes=200000"
    ),
    "`configs/dgc/local.json`, one DPU": "--config configs/dgc/local.json --set dpus=1",
}
OTHER_RUNS = {
    "`list`, 10,000 nodes, under `concurrent-mark`": (
        "--set collector.name=concurrent-mark --set workload.name=list --set workload.nodes=10000"
    ),
    "`configs/gc.json`": DEFAULT_RUN,
    **{f"`{name}.S`": f"run benchmarks/{name}.S" for name in ("branchy", "locked", "copy")},
}
JAVA_PROGRAMS = [f"workloads/java/{name}.java" for name in ("SplayTree", "HashJoin", "Parser")]


@dataclass
class Sample:
    seconds: float
    megabytes: float
    cycles: int
    instructions: int


@dataclass
class Build:
    sim: Path
    tree: Path

    def run(self, arguments: str) -> Sample:
        output, seconds, megabytes = timed([self.sim, *arguments.split(), "--json", "-"], self.tree)
        result = json.loads(output)
        return Sample(seconds, megabytes, result["cycles"]["total"], result["instructions"])


def timed(command: Sequence[object], folder: Path) -> tuple[bytes, float, float]:
    """A command's output, CPU seconds and megabytes."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        words = [str(word) for word in command]
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(words)} failed:\n{errors.read().decode()}")
        return output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def fastest(samples: Iterable[Sample]) -> Sample:
    """This leaves out a first run that had to compile its kernel."""
    return min(samples, key=attrgetter("seconds"))


class Bench:
    def __init__(self, folder: Path, other: Optional[Path], repeats: int) -> None:
        self.own = Build(SIM, ROOT)
        self.other = Build(other / "build/sim", other) if other else None
        self.repeats = repeats
        self.yardstick = folder / "yardstick"
        source = ROOT / "benchmarks/yardstick.cpp"
        subprocess.run(["g++", "-O2", "-o", self.yardstick, source], check=True)
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        self.steps_a_second = YARDSTICK_STEPS / min(
            timed([self.yardstick], folder)[1] for _ in range(repeats)
        )

    def take_turns(self, *runs: tuple[Build, str]) -> list[tuple[Sample, ...]]:
        """Each run's samples. They take turns, so that neighbours meet much the same noise."""
        turns = [[build.run(words) for build, words in runs] for _ in range(self.repeats)]
        return list(zip(*turns))

    def figures(self, arguments: str, compares: bool = True) -> list[float]:
        builds = [self.own, self.other] if self.other and compares else [self.own]
        samples, *others = self.take_turns(*((build, arguments) for build in builds))
        own = fastest(samples)
        steps = own.seconds * self.steps_a_second
        chip_seconds = own.cycles / 350e6
        figures = [own.cycles / steps, own.instructions / steps, own.seconds / chip_seconds]
        for other in others:
            sooner = statistics.median(b.seconds / a.seconds for a, b in zip(samples, other))
            figures += [sooner * own.instructions / other[0].instructions, sooner]
        return figures


def speed_table(bench: Bench) -> str:
    rows = {name: bench.figures(arguments) for name, arguments in BUSY_RUNS.items()}
    means = [statistics.geometric_mean(column) for column in zip(*rows.values())]
    rows["**Geometric mean of these four**"] = means
    rows.update({name: bench.figures(arguments) for name, arguments in OTHER_RUNS.items()})
    for program in JAVA_PROGRAMS:
        # An older build may not run Java.
        compares = bench.other is not None and (bench.other.tree / program).is_file()
        arguments = f"{ELEVEN_MUTATORS} --set workload.source={program}"
        rows[f"`{Path(program).name}` under `burst`"] = bench.figures(arguments, compares)
    header = ["Run", "Yardsticks", "Instructions a step", "Host's time over the chip's"]
    if bench.other:
        header += ["Instructions a second, over the other build's", "Runs a second, likewise"]
    lines = [[name, *(f"{figure:.2f}" for figure in row)] for name, row in rows.items()]
    return markdown_table(header, [line + [""] * (len(header) - len(line)) for line in lines])


def default_run_table(bench: Bench) -> str:
    variants = ["", "--set verify=false", "--set machine.engine=reference"]
    runs = [(bench.own, f"{DEFAULT_RUN} {variant}") for variant in variants]
    whole, unverified, reference = map(fastest, bench.take_turns(*runs))
    empty = fastest(bench.own.run(f"{DEFAULT_RUN} --set workload.insertions=0") for _ in range(9))
    tenfold = bench.own.run(f"{DEFAULT_RUN} --set workload.insertions=3000000")
    rows = [
        ["Time", f"{whole.seconds:.2f} s"],
        ["Start-up", f"{empty.seconds * 1e3:.0f} ms"],
        ["The verifier's share of the time", f"{1 - unverified.seconds / whole.seconds:.0%}"],
        ["Memory", f"{whole.megabytes:.0f} MB"],
        ["Time with the reference engine", f"{reference.seconds / whole.seconds:.1f} times"],
        ["Time with ten times the insertions", f"{tenfold.seconds / whole.seconds:.1f} times"],
        ["Memory with ten times the insertions", f"{tenfold.megabytes:.0f} MB"],
    ]
    return markdown_table(["The default run, `configs/gc.json`", "Measured"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "--against", type=Path, metavar="TREE", help="another copy of pimgc, built in TREE/build"
    )
    parser.add_argument("--repeats", type=int, default=3, help="how often to time each run")
    options = parser.parse_args()
    other = options.against.resolve() if options.against else None
    if other and not (other / "build/sim").is_file():
        parser.error(f"{other}/build/sim does not exist: run scripts/build in that tree first")
    if options.repeats < 3:
        parser.error("--repeats must be at least 3, since a first run may compile its kernel")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), other, options.repeats)
        print(speed_table(bench), flush=True)
        print(default_run_table(bench))
        print(f"The yardstick took {bench.steps_a_second / 1e6:.0f} million steps a second.")


if __name__ == "__main__":
    main()

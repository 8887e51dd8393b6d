"""Times whole processes on one core. Each figure is a ratio to a yardstick run beside it."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from project import ROOT, SIM, markdown_table

REPEATS = 3
MAIN_JOB = ["--config", str(ROOT / "configs/gc.json")]


@dataclass
class Sample:
    seconds: float
    steps: float  # What the yardstick does in that time.
    cycles: int
    megabytes: float


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.yardstick = folder / "yardstick"
        source = ROOT / "benchmarks/yardstick.cpp"
        subprocess.run(["g++", "-O2", "-o", self.yardstick, source], check=True)
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        os.environ["PIMGC_CACHE"] = str(folder / "cache")
        self.rates: list[float] = []

    def once(self, arguments: list[str]) -> Sample:
        memory = self.folder / "memory"
        command = ["time", "-f", "%M", "-o", str(memory), str(SIM), *arguments, "--json", "-"]
        start = time.perf_counter()
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        seconds = time.perf_counter() - start
        cycles = json.loads(output)["cycles"]["total"]
        return Sample(seconds, seconds * self.rates[-1], cycles, int(memory.read_text()) / 1000)

    def median(self, arguments: list[str], repeats: int = REPEATS) -> Sample:
        self.rates.append(float(subprocess.check_output(self.yardstick)))
        samples = [self.once(arguments) for _ in range(repeats)]
        return sorted(samples, key=lambda sample: sample.seconds)[repeats // 2]

    def both_engines(self, arguments: list[str]) -> list[Sample]:
        return [
            self.median(arguments),
            self.median([*arguments, "--set", "machine.engine=reference"], 1),
        ]


def measure(bench: Bench) -> None:
    empty_job = [*MAIN_JOB, "--set", "workload.insertions=0"]
    cold = bench.median(empty_job, 1)
    rows = []
    for name, required in [("branchy", "2.5"), ("locked", "2.5"), ("copy", "10")]:
        samples = bench.both_engines(["run", str(ROOT / f"benchmarks/{name}.S")])
        speeds = [f"{sample.cycles / sample.steps:.2f}" for sample in samples]
        rows.append([f"`benchmarks/{name}.S`, yardsticks", *speeds, f"at least {required}"])
    main_job, reference = bench.both_engines(MAIN_JOB)
    steps = [f"{sample.steps / 1e6:.0f}" for sample in (main_job, reference)]
    rows.append(["`configs/gc.json`, millions of yardstick steps", *steps, "at most 200"])
    print(markdown_table(["Run", "`fast`", "`reference`", "Target for `fast`"], rows))

    # A small difference, so it takes the fastest of several turns of each.
    turns = [
        [
            bench.once([*MAIN_JOB, "--set", f"verify={verify}"]).seconds
            for verify in ("false", "true")
        ]
        for _ in range(5)
    ]
    unverified, verified = (min(turn[i] for turn in turns) for i in (0, 1))
    tenfold = bench.median([*MAIN_JOB, "--set", "workload.insertions=3000000"], 1)
    print(
        markdown_table(
            ["`configs/gc.json`", "Measured", "Target"],
            [
                ["Host time", f"{main_job.seconds:.2f} s", ""],
                ["Start-up", f"{bench.median(empty_job, 9).seconds * 1e3:.0f} ms", "under 30 ms"],
                ["Compiling its kernel and overlay", f"{cold.seconds:.1f} s", "at most 3 s"],
                [
                    "The verifier's share",
                    f"{1 - unverified / verified:.0%}",
                    "under 25%",
                ],
                ["Memory", f"{main_job.megabytes:.0f} MB", "under 100 MB"],
                [
                    "Ten times the insertions: time",
                    f"{tenfold.seconds / main_job.seconds:.1f} times",
                    "10",
                ],
                ["Ten times the insertions: memory", f"{tenfold.megabytes:.0f} MB", "flat"],
            ],
        )
    )
    print(f"The yardstick took {statistics.median(bench.rates) / 1e6:.0f} million steps a second.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(Path(scratch)))

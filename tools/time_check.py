#!/usr/bin/env python3
"""Times `check` on the simulator, from a changed file to its verdict, against `nvcc -c`.

Each exercise's solution is copied with a new comment before every run, so nothing can be cached.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORKBOOK = str(ROOT / "workbook")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # Of the largest process that took part.


def cost_of(command: list[str]) -> Cost:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        sys.exit(f"this failed: {shlex.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def time_both(name: str, solution: Path, repeats: int) -> tuple[Cost, Cost]:
    """The median run of a check, and of nvcc."""
    checks, compiles = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, solution.name)
        check = [WORKBOOK, "check", name, "--backend", "sim", "--file", str(file)]
        nvcc = ["nvcc", "-c", "-arch=sm_80", f"-I{ROOT / 'common'}", str(file), "-o", f"{file}.o"]
        for _ in range(repeats):
            file.write_text(f"{solution.read_text()}// {time.time_ns()}\n")
            checks.append(cost_of(check))
            compiles.append(cost_of(nvcc))
    return statistics.median_low(checks), statistics.median_low(compiles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="exercises; the default is all")
    parser.add_argument("--repeats", type=int, default=1, metavar="N")
    arguments = parser.parse_args()

    listing = subprocess.run([WORKBOOK, "list", "--json", "-"], check=True, stdout=subprocess.PIPE)
    solutions = {
        exercise["name"]: ROOT / "solutions" / exercise["lecture"] / f"{exercise['name']}.cu"
        for exercise in json.loads(listing.stdout)["exercises"]
        if not exercise["needs_gpu"]
    }
    if unknown := set(arguments.names) - set(solutions):
        parser.error(f"not exercises that the simulator runs: {', '.join(sorted(unknown))}")

    print(f"{'exercise':24}{'check s':>8}{'nvcc s':>8}{'ratio':>8}{'check MiB':>11}")
    ratios = []
    for name in arguments.names or solutions:
        check, nvcc = time_both(name, solutions[name], arguments.repeats)
        ratios.append(check.seconds / nvcc.seconds)
        times = f"{check.seconds:8.2f}{nvcc.seconds:8.2f}{ratios[-1]:8.2f}"
        print(f"{name:24}{times}{check.mebibytes:11.0f}", flush=True)
    print(f"median ratio of {len(ratios)} exercises: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times `check` on the simulator, from a changed file to its verdict, against `nvcc -c`.

Each exercise's solution is copied with a new comment before every run, so nothing can be cached.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORKBOOK = str(ROOT / "workbook")


def seconds_for(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def time_both(name: str, solution: Path, repeats: int) -> tuple[float, float]:
    """The median seconds of a check, and of nvcc."""
    checks, compiles = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, solution.name)
        check = [WORKBOOK, "check", name, "--backend", "sim", "--file", str(file)]
        nvcc = ["nvcc", "-c", "-arch=sm_80", f"-I{ROOT / 'common'}", str(file), "-o", f"{file}.o"]
        for _ in range(repeats):
            file.write_text(f"{solution.read_text()}// {time.time_ns()}\n")
            checks.append(seconds_for(check))
            compiles.append(seconds_for(nvcc))
    return statistics.median(checks), statistics.median(compiles)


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

    print(f"{'exercise':24}{'check s':>8}{'nvcc s':>8}{'ratio':>8}")
    ratios = []
    for name in arguments.names or solutions:
        check, nvcc = time_both(name, solutions[name], arguments.repeats)
        ratios.append(check / nvcc)
        print(f"{name:24}{check:8.2f}{nvcc:8.2f}{ratios[-1]:8.2f}", flush=True)
    print(f"median ratio of {len(ratios)} exercises: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()

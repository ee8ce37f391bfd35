#!/usr/bin/env python3
"""Measures the simulator's throughput, and how its time and memory grow with the size of a run.

It also times a vector add under --fast against a plain loop.

Exits 1 if a target is missed. Build `simcc` first; WORKBOOK_SIM_CXX chooses its compiler.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
MATMUL_SIZE = 256
MATMUL_TILE = 16
LEAST_ACCESSES_PER_SECOND = 20e6
MOST_GROWTH = 12.0  # For ten times the elements.
SMALL_SIZE = 200_000
FAST_SIZE = 2**25
MOST_TIMES_A_LOOP = 10.0


@dataclass(frozen=True)
class Cost:
    seconds: float  # Of processor time, so that other work on the machine matters less.
    mebibytes: float


def build(simcc: Path, load: str, folder: Path, *options: str) -> Path:
    program = folder / load
    source = TOOLS / "simulator_loads" / f"{load}.cu"
    subprocess.run([simcc, *options, source, "-o", program], check=True)
    return program


def run_once(program: Path, size: int) -> Cost:
    child = os.posix_spawn(program, [str(program), str(size)], os.environ)
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        sys.exit(f"{program.name} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def measure(program: Path, size: int, runs: int) -> Cost:
    costs = sorted((run_once(program, size) for _ in range(runs)), key=lambda cost: cost.seconds)
    cost = costs[runs // 2]
    print(f"{program.name:<10} {size:>9,}  {cost.seconds:6.3f} s  {cost.mebibytes:5.0f} MiB")
    return cost


def matmul_accesses(n: int) -> int:
    """Two shared reads a product, two loads and two stores a tile, and the result."""
    return n * n * (2 * n + 4 * (n // MATMUL_TILE) + 1)


def judge(what: str, met: bool) -> bool:
    print(f"  {what}: {'met' if met else 'MISSED'}")
    return met


def judge_fast(simcc: Path, folder: Path) -> bool:
    program = build(simcc, "vecadd_against_loop", folder, "--fast")
    printed = subprocess.check_output([program, str(FAST_SIZE)])
    kernel, kernel_processor, loop, loop_processor = map(float, printed.split())
    print(f"vecadd --fast {FAST_SIZE:,}  {kernel:6.3f} s ({kernel_processor:.3f} s of processor)")
    print(f"plain -O2 loop {FAST_SIZE:,} {loop:6.3f} s ({loop_processor:.3f} s of processor)")
    return judge(
        f"{kernel / loop:.1f} times the loop, of at most {MOST_TIMES_A_LOOP:.0f}",
        kernel <= MOST_TIMES_A_LOOP * loop,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simcc", type=Path, default=TOOLS.parent / "build" / "simcc")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is taken")
    options = parser.parse_args()
    if not options.simcc.exists():
        parser.error(f"there is no {options.simcc}: cmake --build build --target simcc")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    with tempfile.TemporaryDirectory() as folder:
        matmul = build(options.simcc, "matmul", Path(folder))
        rate = matmul_accesses(MATMUL_SIZE) / measure(matmul, MATMUL_SIZE, options.runs).seconds
        met = judge(
            f"{rate / 1e6:.1f} million accesses a second, "
            f"of at least {LEAST_ACCESSES_PER_SECOND / 1e6:.0f}",
            rate >= LEAST_ACCESSES_PER_SECOND,
        )
        for load in ("vecadd", "last_block"):
            program = build(options.simcc, load, Path(folder))
            small = measure(program, SMALL_SIZE, options.runs)
            large = measure(program, 10 * SMALL_SIZE, options.runs)
            time, memory = large.seconds / small.seconds, large.mebibytes / small.mebibytes
            met &= judge(
                f"{time:.1f} times the time and {memory:.1f} times the memory, "
                f"of at most {MOST_GROWTH:.0f}",
                max(time, memory) <= MOST_GROWTH,
            )
        met &= judge_fast(options.simcc, Path(folder))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Rewrites the tables in docs/performance.md from the runs kept in docs/measurements/."""

import json
import re
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"

Row = dict[str, Any]

# The ratio that each tuned solution aims for, shape by shape. None: the shape is only reported.
TARGETS: dict[str, list[float | None]] = {
    "saxpy_wide": [0.99],
    "gray_wide": [0.95],
    "transpose_wide": [1.00],
    "conv2d_fast": [0.70],
    "reduce_wide": [0.99],
    "histogram_wide": [1.20, None],
    "scan_lookback": [1.00],
    "radix_sort": [0.90],
    "softmax_wide": [0.90, 0.90],
    "residual_rmsnorm": [0.97],
    "rope": [0.95],
    "gemv": [1.05],
    "sgemm_pipelined": [0.90],
    "gemm_hopper": [1.00, 1.00],
    "attention_hopper": [0.90],
}


def markdown(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(value: float | None, digits: int = 3) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def cells_of(row: Row) -> list[str]:
    return [
        f"`{row['exercise']}`",
        row["shape"],
        figure(row["ms"]),
        f"{row['rate']:,.0f} {row['unit']}",
        row["baseline"] or "",
        figure(row["ratio"]),
    ]


def tuned_row(row: Row, pytorch: Row, target: float | None) -> list[str]:
    if row["baseline"] is None and "ratio" in pytorch:  # Its baseline exists only in PyTorch.
        timed = {key: pytorch[key] for key in ("ms", "baseline", "ratio", "noise")}
        row = row | timed | {"rate": pytorch["tflop_per_s"]}
    missed = target is not None and (row["ratio"] or 0) < target
    return [
        *cells_of(row),
        figure(target, 2) + (" **missed**" if missed else ""),
        f"{row['noise']:.1%}",
        figure(pytorch.get("eager_ms")),
        figure(pytorch.get("compiled_ms")),
    ]


def tables(bench: Row, pytorch: Row) -> str:
    def rows_of(run: Row, exercise: str) -> list[Row]:
        return [row for row in run["rows"] if row["exercise"] == exercise]

    tuned = []
    for exercise, targets in TARGETS.items():
        in_pytorch = rows_of(pytorch, exercise) + [{}] * len(targets)
        for shape, (row, target) in enumerate(zip(rows_of(bench, exercise), targets, strict=True)):
            tuned.append(tuned_row(row, in_pytorch[shape], target))
    steps = [cells_of(row) for row in bench["rows"] if row["exercise"] not in TARGETS]

    headings = ["Exercise", "Shape", "ms", "Rate", "Baseline", "Ratio"]
    ceilings = bench["ceilings"]
    machine = (
        f"Every row is from an {bench['gpu']}, which copied {ceilings['copy_gb_per_s']:,.0f} "
        f"GB/s and did {ceilings['fma_tflop_per_s']:.0f} TFLOP/s in float32 and "
        f"{ceilings['tensor_tflop_per_s']:.0f} on its tensor cores.\nThe last two columns are "
        f"PyTorch {pytorch['pytorch']} on an {pytorch['gpu']}, in a process of its own."
    )
    return "\n\n".join(
        [
            machine,
            markdown([*headings, "Target", "Noise", "Eager ms", "Compiled ms"], tuned),
            "The steps on the way there, from the same run:",
            markdown(headings, steps),
        ]
    )


def updated_page() -> str:
    bench, pytorch = (
        json.loads((DOCS / "measurements" / f"{name}.json").read_text())
        for name in ("bench", "pytorch")
    )
    return re.sub(
        r"(<!-- tables -->\n).*(<!-- end of tables -->)",
        lambda match: f"{match[1]}{tables(bench, pytorch)}\n{match[2]}",
        (DOCS / "performance.md").read_text(),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    (DOCS / "performance.md").write_text(updated_page())

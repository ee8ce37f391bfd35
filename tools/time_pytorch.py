#!/usr/bin/env python3
"""Times PyTorch, eager and under torch.compile, on the shapes of the tuned exercises.

It also times attention_hopper's solution against cuDNN, which is reached through PyTorch's
scaled_dot_product_attention. It needs a GPU and PyTorch, and for that row nvcc and a Hopper card.
"""

import argparse
import json
import sys
from pathlib import Path

EXIT_FAILED = 1
EXIT_UNAVAILABLE = 3
EXIT_USAGE = 64


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="exercises; the default is all")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the rows here")
    parser.add_argument("--no-compile", action="store_true", help="leave out torch.compile")
    parser.add_argument("--file", type=Path, help="an attention_hopper to time, not the solution")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        import torch
    except ImportError:
        print("UNAVAILABLE: this needs PyTorch. Try: pip install torch", file=sys.stderr)
        return EXIT_UNAVAILABLE
    if not torch.cuda.is_available():
        print("UNAVAILABLE: PyTorch finds no GPU here.", file=sys.stderr)
        return EXIT_UNAVAILABLE

    from pytorch_timing import attention, operations, timing

    known = {operation.exercise for operation in operations.ALL} | {attention.EXERCISE}
    wanted = set(arguments.names) or known
    if wanted - known:
        print(f"error: choose from {', '.join(sorted(known))}", file=sys.stderr)
        return EXIT_USAGE

    gpu = torch.cuda.get_device_name()
    print(f"{gpu}, PyTorch {torch.__version__}")
    rows: list[timing.Row] = []

    def report(row: timing.Row) -> None:
        rows.append(row)
        cells = (f"{key} {value:.4g}" for key, value in row.items() if isinstance(value, float))
        print(f"{row['exercise']:18}{row['shape']:32}{'  '.join(cells)}", flush=True)

    for operation in operations.ALL:
        if operation.exercise in wanted:
            report(operation.measure(compiled=not arguments.no_compile))

    status = 0
    if attention.EXERCISE in wanted:
        try:
            report(attention.measure(arguments.file or attention.SOLUTION))
        except attention.Unavailable as reason:
            print(f"UNAVAILABLE: {reason}", file=sys.stderr)
            status = EXIT_UNAVAILABLE
        except attention.Failed as reason:
            print(f"error: {reason}", file=sys.stderr)
            status = EXIT_FAILED

    if arguments.json:
        document = {"version": 1, "gpu": gpu, "pytorch": torch.__version__, "rows": rows}
        arguments.json.write_text(json.dumps(document, indent=2) + "\n")
    return status


if __name__ == "__main__":
    sys.exit(main())

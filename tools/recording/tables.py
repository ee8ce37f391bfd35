"""Reads numbers back from what a program printed for people."""

import re

from . import RecordError

NUMBER = r"[-+]?\d[\d,]*\.?\d*(?:[eE][-+]?\d+)?"

# A row's cells, by the heading of their column.
Row = dict[str, str]


def read_table(output: str, columns: list[str], which: int = 1) -> list[Row]:
    """The rows of the first table (or second, and so on) that has all of these columns.

    Two or more spaces part the cells. The table ends at a line with another number of cells.
    """
    lines = [re.split(r"\s{2,}", line.strip()) for line in output.splitlines()]
    lines = [cells for cells in lines if not re.fullmatch(r"[-=]+", "".join(cells))]
    starts = [i for i, cells in enumerate(lines) if set(columns) <= set(cells)]
    if not 1 <= which <= len(starts):
        raise RecordError(f"the output has no table {which} with the columns {columns}")
    headings, *rest = lines[starts[which - 1] :]
    rows = []
    for cells in rest:
        if len(cells) != len(headings):
            break
        rows.append(dict(zip(headings, cells, strict=True)))
    if not rows:
        raise RecordError(f"the table {headings} has no rows; two spaces must part its cells")
    return rows


def number(cell: str) -> float:
    """The number that a cell starts with, as in 2,990 or 1.5x or 12%."""
    match = re.match(NUMBER, cell)
    if not match:
        raise RecordError(f"'{cell}' is not a number")
    return float(match[0].replace(",", ""))


def read_figure(output: str, name: str) -> float:
    """The number after `name` at the start of a line, as in 'L2 cache: 50 MiB'."""
    match = re.search(rf"^ *{re.escape(name)}(?:: +| {{2,}})({NUMBER})", output, re.MULTILINE)
    if not match:
        raise RecordError(f"the output has no line like '{name}: 123'")
    return number(match[1])


def tabulate_figures(outputs: dict[str, str]) -> str:
    """A table with a row for each program, and a column for each figure that all of them print."""
    figures = {
        program: dict(re.findall(rf"^(\w[\w ]*): +({NUMBER})", output, re.MULTILINE))
        for program, output in outputs.items()
    }
    shared = sorted(set.intersection(*(set(found) for found in figures.values())))
    rows = [[program, *(found[name] for name in shared)] for program, found in figures.items()]
    return "\n".join("  ".join(cells) for cells in [["program", *shared], *rows])

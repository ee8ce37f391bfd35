"""Finds the markers in a lesson, and rewrites the text blocks under them."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from . import RecordError

MARKER = re.compile(
    r"^<!--\s*(output|simulated|totals|profile|plot|picture):(.*?)-->", re.MULTILINE | re.DOTALL
)
TEXT_BLOCK = re.compile(r"\s*^```text\n(.*?)^```$", re.MULTILINE | re.DOTALL)

SIMULATOR_KINDS = ("simulated", "totals")

# A program's name, then its arguments; or "ncu", its options, and last "./NAME"; or "python3"
# and a script's path from the repository's root.
Command = tuple[str, ...]
PROFILER = "ncu"
PYTHON = "python3"


def program_of(command: Command) -> str:
    return command[-1].removeprefix("./") if command[0] == PROFILER else command[0]


@dataclass(frozen=True)
class Marker:
    kind: str
    place: str  # FILE:LINE, for messages.
    command: Command
    block: tuple[int, int] = (0, 0)  # Where the text of an output block starts and ends.
    file: str = ""  # The plot or picture, which lies beside the lesson.
    settings: dict[str, list[str]] = field(default_factory=dict)
    rivals: tuple[Command, ...] = ()  # The other programs of a plot that compares several.


@dataclass(frozen=True)
class Lesson:
    path: Path
    text: str
    markers: list[Marker]


def find_lessons(root: Path, lectures: list[str]) -> list[Path]:
    """The lessons of the lectures, each given as 4, 04 or 04_coalescing. None means all."""
    lessons = sorted(root.glob("lectures/*/README.md"))
    chosen = []
    for lecture in lectures:
        name = Path(lecture).name.zfill(2)
        found = [path for path in lessons if name in (path.parent.name, path.parent.name[:2])]
        if not found:
            known = ", ".join(path.parent.name for path in lessons)
            raise RecordError(f"no lecture is called '{lecture}'; there are: {known}")
        chosen += found
    return sorted(set(chosen)) or lessons


def read_lesson(path: Path) -> Lesson:
    text = path.read_text(encoding="utf-8")
    markers = []
    for match in MARKER.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        place = f"{path}:{line}"
        try:
            markers.append(_parse_marker(match, place))
        except ValueError as error:
            raise RecordError(f"{place}: {error}") from error
    return Lesson(path, text, markers)


def with_blocks(lesson: Lesson, blocks: dict[tuple[int, int], str]) -> str:
    """The lesson's text, with new contents for some of its markers' blocks."""
    text = lesson.text
    for (start, end), contents in sorted(blocks.items(), reverse=True):
        text = text[:start] + contents + text[end:]
    return text


def _parse_marker(match: re.Match[str], place: str) -> Marker:
    kind, words = match[1], shlex.split(match[2])
    if not words:
        raise ValueError(f"this {kind} marker is empty")
    if kind in ("output", "profile", *SIMULATOR_KINDS):
        block = TEXT_BLOCK.match(match.string, match.end())
        if not block or "```" in block[1]:
            raise ValueError("a closed ```text block must follow this marker")
        if kind == "profile":
            words = [PROFILER, "--clock-control", "none", *words[1:], f"./{words[0]}"]
        return Marker(kind, place, tuple(words), block=block.span(1))

    file = words[0]
    if Path(file).name != file or Path(file).suffix not in (".svg", ".png", ".jpg"):
        raise ValueError(f"'{file}' must be a .svg, .png or .jpg file, with no folder")
    settings: dict[str, list[str]] = {}
    for word in words[1:]:
        key, equals, value = word.partition("=")
        if not equals:
            raise ValueError(f"'{word}' is not KEY=VALUE; put quotes round a value with spaces")
        settings.setdefault(key, []).append(value)
    commands = [tuple(shlex.split(line)) for line in settings.pop("from", [""])]
    if not all(commands):
        raise ValueError(f'this {kind} marker needs from="PROGRAM ARGS"')
    return Marker(
        kind, place, commands[0], file=file, settings=settings, rivals=tuple(commands[1:])
    )

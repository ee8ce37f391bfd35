"""What the GPU runs left behind, kept in a folder that can travel to another machine."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import RecordError

VERSION = 1
INDEX = "recording.json"


@dataclass
class Recording:
    card: str
    lectures: list[str]
    outputs: dict[str, str] = field(default_factory=dict)  # By the command, as a shell has it.


def save(recording: Recording, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    document = {"version": VERSION, **asdict(recording)}
    (folder / INDEX).write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")


def load(folder: Path) -> Recording:
    try:
        document = json.loads((folder / INDEX).read_text(encoding="utf-8"))
        if document["version"] != VERSION:
            raise ValueError(f"its version is not {VERSION}")
        return Recording(document["card"], document["lectures"], document["outputs"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RecordError(f"{folder} holds no recording made by --save: {error}") from error

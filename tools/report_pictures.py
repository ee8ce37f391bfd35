#!/usr/bin/env python3
"""Makes the screenshots in docs/images again, from pages that `./workbook report` writes.

It needs Chromium and Playwright, and no GPU. The pictures of the tiled and the padded transpose
show none of their source, since that is an exercise's answer.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
NAIVE = ROOT / "tools/report_examples/naive_transpose.cu"
PADDED = ROOT / "solutions/05_shared_memory/transpose.cu"
REVERSE = ROOT / "lectures/05_shared_memory/block_reverse.cu"


def edited(source: Path, old: str, new: str) -> str:
    text = source.read_text()
    if old not in text:
        sys.exit(f"{source} no longer holds {old}")
    return text.replace(old, new)


def save(screenshot: bytes, name: str) -> None:
    file = ROOT / "docs/images" / f"{name}.png"
    file.write_bytes(screenshot)
    print(file.relative_to(ROOT))


def make_pictures(checker: Path, page: Page, folder: Path) -> None:
    def show(name: str, text: str, *exercise: str) -> None:
        (folder / name).write_text(text)
        chosen = [*exercise, "--seed", "1", "--file", name] if exercise else [name]
        command = [str(checker), "report", *chosen, "-o", "page.html"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        page.goto((folder / "page.html").as_uri())

    def card(words: str) -> bytes:
        return page.locator(".card", has_text=words).first.screenshot()

    show("transpose.cu", NAIVE.read_text(), "transpose")
    save(page.screenshot(), "report")
    save(card("Writing out"), "transpose_naive_write")
    page.locator("button.line", has_text="= in[").click()
    save(card("Reading in"), "transpose_naive_read")

    show("transpose.cu", edited(PADDED, "[kTileSize + 1]", "[kTileSize]"), "transpose")
    save(card("Reading tile"), "transpose_tiled")

    show("transpose.cu", PADDED.read_text(), "transpose")
    save(card("Reading tile"), "transpose_padded")

    show("block_reverse.cu", edited(REVERSE, "__syncthreads();", ""))
    save(card("Race on"), "race")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checker", type=Path, default=ROOT / "workbook", help="what to run")
    checker = parser.parse_args().checker.resolve()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 830}, color_scheme="light")
        make_pictures(checker, page, Path(folder))


if __name__ == "__main__":
    main()

"""Reads the manual's pages."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent.parent
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


class Block(NamedTuple):
    language: str
    text: str
    example: Path | None  # the file under examples/ that the page linked last


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(name):
    text = page(name)
    found = []
    for fence in FENCE.finditer(text):
        links = re.findall(r"\]\(\.\./(examples/[\w/]+\.\w+)\)", text[: fence.start()])
        found.append(Block(fence[1], fence[2], ROOT / links[-1] if links else None))
    return found


def section(name, heading):
    """The text under a heading, up to the next one of any level."""
    return re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", page(name))[1]


def code_words(text):
    """The identifiers that stand in backticks, outside fenced blocks."""
    return set(re.findall(r"\b[A-Za-z_]\w*", " ".join(re.findall(r"`([^`]+)`", FENCE.sub("", text)))))

"""Reads declarations from headers. It relies on clang-format: a namespace is not indented, and a member is, once."""

import re
from collections import defaultdict

from manual import ROOT

FUNCTION = re.compile(r"(?:[\w:<>,*&\[\]]+ )+[*&]*(\w+)\(")


def code(path):
    return re.sub(r'"[^"\n]*"|//.*', "", path.read_text())


def headers(folder):
    return sorted((ROOT / folder).rglob("*.h"))


def functions(paths):
    """The names of the public functions by their class, which is "" for those in a namespace."""
    found = defaultdict(set)
    for path in paths:
        owner, public = "", True
        for line in code(path).splitlines():
            if opening := re.match(r"(class|struct) (\w+)[^;]*$", line):
                owner, public = opening[2], opening[1] == "struct"
            elif line.startswith("};"):
                owner, public = "", True
            elif line in ("public:", "protected:", "private:"):
                public = line == "public:"
            elif public and (function := FUNCTION.match(line.removeprefix("    ") if owner else line)):
                found[owner].add(function[1])
    return found


def fields(path, *nesting):
    """The data members of a struct, in order. Each of `nesting` is text that leads on towards its opening line."""
    text = code(ROOT / path)
    start = 0
    for step in nesting:
        start = text.index(step, start)
    indent = re.match(" *", text[text.rindex("\n", 0, start) + 1 :])[0]
    body = text[text.index("{", start) + 1 : text.index(f"\n{indent}}};", start)]
    return re.findall(r"(\w+)(?: = \w+)?[,;]", re.split(r"__aicore__|template", body)[0])

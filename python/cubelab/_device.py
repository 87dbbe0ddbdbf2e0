"""The process's one device, and what its checker finds."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _native

LOCK = threading.Lock()
"""Held from choosing the chip until the findings are taken, and while building."""


@dataclass(frozen=True)
class Site:
    file: str
    line: int
    note: str


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str
    message: str
    fix: str
    sites: tuple[Site, ...]

    def __str__(self) -> str:
        lines = [f"{self.severity}: {self.message} [{self.kind}]"]
        lines += [f"  {site.file}:{site.line}: {site.note}".rstrip(": ") for site in self.sites if site.line]
        return "\n".join(lines + [f"  fix: {self.fix}"] * bool(self.fix))


class KernelError(RuntimeError):
    """A launch had a finding that is an error."""

    def __init__(self, findings: tuple[Finding, ...]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class KernelWarning(RuntimeWarning):
    """A warning of the compiler, or a finding that is not an error."""


def chosen_chip(chip: str | None) -> str:
    return chip or os.environ.get("CUBELAB_CHIP") or _native.DEFAULT_CHIP


def chosen_check(check: bool | None) -> bool:
    return _native.checks_wanted() if check is None else bool(check)


@contextmanager
def gated(baseline: str | os.PathLike[str] | None = None, werror: bool | None = None) -> Iterator[None]:
    """Holds the device. What is None is left to CUBELAB_BASELINE or CUBELAB_WERROR."""
    __tracebackhide__ = True
    with LOCK:
        _native.set_gate(None if baseline is None else os.fspath(baseline), None if werror is None else bool(werror))
        try:
            yield
        finally:
            _native.set_gate(None, None)


def findings_of(entries: list[dict[str, Any]]) -> tuple[Finding, ...]:
    """Takes the findings of a JSON report."""
    return tuple(
        Finding(
            entry["kind"],
            entry["severity"],
            entry["message"],
            entry["fix"],
            tuple(Site(site["file"], site["line"], site["note"]) for site in entry["sites"]),
        )
        for entry in entries
    )


def raise_findings(findings: tuple[Finding, ...]) -> None:
    """In a function that the user called."""
    __tracebackhide__ = True
    if any(finding.severity == "error" for finding in findings):
        raise KernelError(findings)
    for finding in findings:
        warnings.warn(str(finding), KernelWarning, stacklevel=3)

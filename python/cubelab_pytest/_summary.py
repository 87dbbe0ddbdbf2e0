"""The part that runs in pytest's main process: it gathers what the tests found, writes the report and sums up."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

import pytest

from ._judge import failing
from ._library import Library, Results


def _time_lines(launches: list[Results], by_test: bool) -> Iterator[str]:
    groups: dict[tuple[str, str, str], list[Results]] = {}
    for launch in launches:
        if launch["predicted_us"] is not None:
            groups.setdefault((launch["test"] if by_test else "", launch["kernel"], launch["chip"]), []).append(launch)
    for (test, kernel, chip), group in sorted(groups.items()):
        group.sort(key=lambda launch: launch["predicted_us"])
        least, most = (f"{launch['predicted_us']:.2f}" for launch in (group[0], group[-1]))
        yield (
            f"{test + ': ' if test else ''}{kernel} is predicted to take "
            f"{least if least == most else f'{least} to {most}'} us on the {chip}"
            f"{f' ({len(group)} launches)' if len(group) > 1 else ''}, bound by {group[-1]['bound']}"
        )


class Summary:
    def __init__(self, baseline: str, report: str) -> None:
        self._baseline = baseline
        self._report = report
        self._library_path = ""
        self._findings: list[Results] = []
        self._launches: list[Results] = []
        self._trust: set[str] = set()
        self._errors: list[str] = []  # that no test has failed for
        self._baseline_summary = ""
        self._has_refused = False

    def add(self, results: Results, test: str = "") -> None:
        if "error" in results:
            if not self._has_refused:
                self._has_refused = True
                pytest.exit(f"cubelab: {results['error']}", pytest.ExitCode.USAGE_ERROR)
            return
        self._library_path = results["library"]
        for finding in results["findings"]:
            self._findings.append(dict(finding, record=dict(finding["record"], tests=[test] if test else [])))
        self._launches += [dict(launch, test=test) for launch in results["launches"]]
        self._trust |= {results["trust"]} - {""}
        if not test:
            self._errors += [f"{finding['text']}  outside any test" for finding in failing(results["findings"])]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "cubelab"):
            self.add(report.cubelab, report.nodeid)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        for results in getattr(node, "workeroutput", {}).get("cubelab", []):
            self.add(results)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Iterator[None]:
        yield
        if self._has_refused:
            return
        if self._library_path:
            self._conclude()
        elif session.config.getoption("cubelab_report"):
            self._write_empty_report()
        if self._errors and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _conclude(self) -> None:
        records = [finding["record"] for finding in self._findings]
        ending = Library(self._library_path).end_tests(
            findings=records, launches=self._launches, baseline=self._baseline, report=self._report
        )
        if "error" in ending:
            self._errors.append(f"error: {ending['error']}")
            return
        self._baseline_summary = ending["summary"]
        for number in ending["surplus"]:
            record = records[number]
            record["accepted"] = False
            if record["severity"] == "error" or ending["warnings_fail"]:
                place = "".join(record["tests"]) or "no test"
                text = self._findings[number]["text"]
                self._errors.append(f"{text}  in {place}: the baseline's entry for this has accepted another place")

    def _write_empty_report(self) -> None:
        if not (self._baseline and os.path.exists(self._report) and os.path.samefile(self._baseline, self._report)):
            with open(self._report, "w") as file:
                json.dump({"format": 2, "findings": [], "launches": []}, file)

    def _warnings(self) -> Iterator[str]:
        """Each once, with the first test that had it."""
        by_place: dict[str, list[Results]] = {}
        for finding in self._findings:
            record = finding["record"]
            if record["severity"] == "warning" and not record["accepted"] and not finding["fails"]:
                by_place.setdefault(finding["identity"], []).append(finding)
        for first, *others in by_place.values():
            tests = list(dict.fromkeys(test for finding in [first, *others] for test in finding["record"]["tests"]))
            more = f", and {len(tests) - 1} more" if len(tests) > 1 else ""
            yield first["text"] + (f"  in {tests[0]}{more}" if tests else "  outside any test")

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        times = list(_time_lines(self._launches, by_test=config.getoption("verbose") > 0))
        notes = times + [f"this is {trust}" for trust in sorted(self._trust) if times]
        notes += self._baseline_summary.splitlines()
        warnings = list(self._warnings())
        if notes or warnings or self._errors:
            terminalreporter.section("cubelab")
        for text in dict.fromkeys(self._errors):
            terminalreporter.line(text, red=True)
        for text in warnings:
            terminalreporter.line(text, yellow=True)
        for text in notes:
            terminalreporter.line(text)

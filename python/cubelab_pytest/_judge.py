"""The part that runs beside the tests, and decides whether each one fails."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator
from typing import Any, NoReturn

import pytest

from ._library import Library, Results


def failing(findings: list[Results]) -> list[Results]:
    """One that was taken has been raised as a KernelError, which has failed the test or which the test expected."""
    return [finding for finding in findings if finding["fails"] and not finding["taken"]]


def _describe(findings: list[Results], item: pytest.Item) -> str:
    text = "".join(finding["text"] for finding in findings)
    if any(finding["record"]["severity"] == "warning" for finding in findings):
        text += "cubelab: warnings fail, by --werror\n"
    # Garbage that nothing reads is found only when the test is over.
    path, line, _ = item.location
    if line is None or f"{os.path.basename(path)}:" in text:
        return text
    return f"{text}  {path}:{line + 1}: in this test\n"


def judge_forked_child() -> None:
    """multiprocessing ends a forked child by os._exit, which skips what gives any other process its status."""
    exit_at_once = os._exit

    def exit_judged(status: int) -> NoReturn:
        try:
            if status == 0 and (library := Library.if_loaded()):
                status = 1 if failing(library.take_results(True).get("findings", [])) else 0
        finally:
            exit_at_once(status)

    os._exit = exit_judged


class Judge:
    def __init__(self, outside_tests: Callable[[Results], None]) -> None:
        self._outside_tests = outside_tests
        self._library: Library | None = None
        self._from_fixtures: list[Results] = []

    def _take_results(self, has_test_ended: bool) -> Results | None:
        self._library = self._library or Library.if_loaded()
        return self._library.take_results(has_test_ended) if self._library else None

    def _pass_on(self, has_test_ended: bool) -> None:
        if results := self._take_results(has_test_ended):
            self._outside_tests(results)

    def pytest_sessionstart(self) -> None:
        self._pass_on(False)

    def pytest_collection_finish(self) -> None:
        self._pass_on(False)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        results = self._take_results(call.when != "setup")
        if results is None:
            yield
            return
        findings = results.get("findings", [])
        failures, self._from_fixtures = self._from_fixtures + failing(findings), []
        if call.when == "setup" and call.excinfo is None:
            # The test still runs, so that one run shows all its findings.
            failures, self._from_fixtures = [], failures
        text = _describe(failures, item) if failures else ""
        ours = None
        if failures and call.excinfo is None:
            # As an exception, so that xfail and other plugins treat it as any failure.
            ours = call.excinfo = call.from_call(lambda: pytest.fail(text, pytrace=False), call.when).excinfo

        report = (yield).get_result()
        is_skipped = report.skipped and not hasattr(report, "wasxfail")
        has_raised = not report.passed and not is_skipped and (ours is None or call.excinfo is not ours)
        if failures and is_skipped:
            report.outcome, report.longrepr = "failed", text
        elif failures and has_raised and hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("cubelab", text)
        if not has_raised:
            # A baseline that had an expected KernelError would stop it from being raised.
            results["findings"] = [finding for finding in findings if not (finding["taken"] and finding["fails"])]
        report.cubelab = results

    def pytest_runtest_logfinish(self) -> None:
        if self._library:
            self._library.clear_streams()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self._pass_on(True)

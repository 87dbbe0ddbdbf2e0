"""The pytest plugin: a finding fails the test that launched it.

set_env.sh gives it to whichever Python a team has. So it imports neither cubelab nor NumPy, and keeps to Python 3.8.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

import pytest

from ._judge import Judge, judge_forked_child
from ._summary import Summary

_SHORT_OPTIONS = ("--baseline", "--report", "--werror")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cubelab", "cubelab (--baseline, --report and --werror do too, if nothing else takes them)")
    group.addoption("--cubelab-baseline", metavar="FILE", help="accept the findings of this earlier report")
    group.addoption("--cubelab-report", metavar="FILE", help="write the findings and the launches as JSON")
    group.addoption("--cubelab-werror", action="store_true", help="fail on warnings too")


def _set_variable(config: pytest.Config, name: str, value: str) -> None:
    """Settings go by the environment, because any test may be the one that loads libcubelab."""
    patch = pytest.MonkeyPatch()
    patch.setenv(name, value)
    config.add_cleanup(patch.undo)


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Iterator[None]:
    """The short options are never registered, so they cannot clash. Those that nobody else has taken become ours."""
    _set_variable(early_config, "CUBELAB_TEST_RUNNER", str(os.getpid()))
    # Until then pytest takes an option's value for a test, and would look for conftest.py only beside it.
    tests = early_config.known_args_namespace.file_or_dir
    for place, value in enumerate(args[1:]):
        if (
            args[place] in ("--baseline", "--report")
            and value in tests
            and not os.path.isdir(value)
            and ".py" not in value
        ):
            tests.remove(value)
    yield
    if any(argument.startswith(_SHORT_OPTIONS) for argument in args):
        unknown = parser.parse_known_and_unknown_args(args)[1]
        for place, argument in enumerate(args):
            if argument in unknown and argument.partition("=")[0] in _SHORT_OPTIONS:
                args[place] = argument.replace("--", "--cubelab-", 1)


def _path(config: pytest.Config, option: str) -> str:
    """Absolute, since tests change directory. The variable of the option's name is its default."""
    path = config.getoption(option) or os.environ.get(option.upper())
    return os.path.join(config.invocation_params.dir, os.path.expanduser(path)) if path else ""


def pytest_configure(config: pytest.Config) -> None:
    _set_variable(config, "CUBELAB_TEST_RUNNER", str(os.getpid()))
    baseline, report = _path(config, "cubelab_baseline"), _path(config, "cubelab_report")
    if baseline:
        if not os.path.isfile(baseline):
            raise pytest.UsageError(f"cubelab: there is no baseline {baseline}; --report writes one")
        _set_variable(config, "CUBELAB_BASELINE", baseline)
    if report and (os.path.isdir(report) or not os.path.isdir(os.path.dirname(report))):
        raise pytest.UsageError(f"cubelab: cannot write the report {report}: it is not a file in an existing folder")
    if config.getoption("cubelab_werror"):
        _set_variable(config, "CUBELAB_WERROR", "1")
    os.register_at_fork(after_in_child=judge_forked_child)
    if hasattr(config, "workeroutput"):  # of pytest-xdist, which hands it to the main process at the end
        config.pluginmanager.register(Judge(config.workeroutput.setdefault("cubelab", []).append))
    else:
        summary = Summary(baseline, report)
        config.pluginmanager.register(summary)
        config.pluginmanager.register(Judge(summary.add))

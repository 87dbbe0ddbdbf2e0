"""The pytest plugin, as a team has it: by set_env.sh, on a library of kernels that its own tests load."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import cubelab
import pytest

SOURCE = Path(__file__).with_name("mistakes.asc")
BUILD = Path(os.environ["CUBELAB"]).parents[1]
PRELUDE = """\
import ctypes, multiprocessing, os, unittest, pytest
NONE, RACE, OTHER_RACE, WARNING, TRAP, HALF_WRITTEN, UNREAD_GARBAGE = range(7)
def launch(mistake):
    ctypes.CDLL(os.environ["KERNELS"]).Launch(mistake)
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "libmistakes.so"
    subprocess.run([BUILD / "bin/cubelab-c++", "-shared", "-fPIC", SOURCE, "-o", path], check=True)
    return path


@pytest.fixture(autouse=True)
def in_repository(tmp_path, monkeypatch, kernels):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KERNELS", str(kernels))
    monkeypatch.delenv("PYTHONPATH")


def write_tests(text):
    Path("test_it.py").write_text(PRELUDE + textwrap.dedent(text))


def marked(comment):
    lines = Path("test_it.py").read_text().splitlines()
    return f"test_it.py:{[line.endswith('# ' + comment) for line in lines].index(True) + 1}"


def run(*options, status, script=BUILD / "set_env.sh"):
    """Gives the output, and what each test that failed has said."""
    Path("junit.xml").write_text("<none/>")
    line = ["bash", "-c", 'source "$0" && exec "$@"', script, sys.executable, "-B", "-m", "pytest", *options]
    result = subprocess.run([*line, "--junitxml=junit.xml"], capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    cases = ElementTree.parse("junit.xml").iter("testcase")
    failures = {case.get("name"): part.text for case in cases for part in case if part.tag in ("failure", "error")}
    return result.stdout + result.stderr, failures


def read(path):
    return json.loads(Path(path).read_text())


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_finding_fails_the_test_that_launched_it(workers):
    write_tests("""
        def test_clean():
            launch(NONE)
        def test_race():
            launch(NONE)
            launch(RACE)  # race
        def test_same_race():
            launch(RACE)  # again
        def test_wrong_too():
            launch(RACE)
            assert 1 == 2
        def test_skipped():
            launch(RACE)
            pytest.skip()
        @pytest.mark.xfail(strict=True)
        def test_expected():
            launch(RACE)
        def test_warning():
            launch(WARNING)
        def test_trap():
            launch(TRAP)  # trap
        def test_after_trap():
            assert ctypes.CDLL("libcubelab.so").aclrtSynchronizeDevice() == 0
        def test_copy():
            launch(HALF_WRITTEN)  # copy
        def test_garbage():  # garbage
            launch(UNREAD_GARBAGE)
        class Case(unittest.TestCase):
            def test_method(self):
                launch(OTHER_RACE)  # method
        def test_clean_after():
            launch(NONE)
    """)
    output, failures = run("-n", workers, "--report", "report.json", status=1)
    expected = {
        "test_race": ("[race]", "mistakes.asc:20", marked("race")),
        "test_same_race": ("[race]", marked("again")),
        "test_wrong_too": ("[race]", "assert 1 == 2"),
        "test_skipped": ("[race]",),
        "test_trap": ("[trap]", marked("trap")),
        "test_copy": ("[output]", marked("copy")),
        "test_garbage": ("[uninitialized]", marked("garbage")),
        "test_method": ("[race]", "mistakes.asc:30", marked("method")),
    }
    assert failures.keys() == expected.keys()
    for name, parts in expected.items():
        assert [part for part in parts if part not in failures[name]] == [], failures[name]

    summary = output.split("= cubelab =")[1]
    assert "[bounds]" in summary and "in test_it.py::test_warning" in summary
    report = read("report.json")
    times = [launch["predicted_us"] for launch in report["launches"] if launch["test"] != "test_it.py::test_trap"]
    assert f"Fill is predicted to take {min(times):.2f} to {max(times):.2f} us on the 910B3 (12 launches)" in summary
    races = [finding["tests"] for finding in report["findings"] if finding["kind"] == "race"]
    assert sorted(map(len, races)) == [1, 5]


def test_a_copy_that_the_torch_stand_in_makes_is_placed_in_the_test():
    source = Path("site-packages/torch_npu/backend/copy.cc").absolute()
    source.parent.mkdir(parents=True)
    source.write_text("""#include "acl/acl.h"
        extern "C" void Copy(void* from) {
            char to[512];
            aclrtMemcpyAsync(to, 512, from, 512, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
        }
    """)
    subprocess.run([BUILD / "bin/cubelab-c++", "-shared", "-fPIC", source, "-o", "libcopy.so"], check=True)
    write_tests("""
        def test_copy():
            library = ctypes.CDLL(os.environ["KERNELS"])
            library.Output.restype = ctypes.c_void_p
            ctypes.CDLL("./libcopy.so").Copy(ctypes.c_void_p(library.Output(HALF_WRITTEN)))  # copy
    """)
    assert run(status=1)[1]["test_copy"].startswith(f"{marked('copy')}: error: a host copy")


def test_findings_in_fixtures():
    write_tests("""
        @pytest.fixture
        def before():
            launch(RACE)  # before
        @pytest.fixture
        def after():
            yield
            launch(OTHER_RACE)  # after
        @pytest.fixture
        def broken():
            launch(RACE)
            raise KeyError("broken")
        def test_before(before): pass
        def test_after(after): pass
        def test_broken(broken): pass
        def test_clean():
            launch(NONE)
    """)
    output, failures = run("-v", status=1)
    assert failures.keys() == {"test_before", "test_after", "test_broken"}
    assert marked("before") in failures["test_before"] and marked("after") in failures["test_after"]
    assert "[race]" in failures["test_broken"] and "KeyError" in failures["test_broken"]
    assert re.search(r"test_it.py::test_clean: Fill is predicted to take [\d.]+ us", output)


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_finding_outside_any_test_fails_the_run(workers):
    write_tests("""
        launch(RACE)  # import
        def test_nothing(): pass
    """)
    output, failures = run("-n", workers, status=1)
    assert not failures
    assert f"{marked('import')}\n" in output.split("= cubelab =")[1] and "outside any test" in output


def test_a_forked_child_fails_by_its_status():
    write_tests("""
        @pytest.mark.parametrize("mistake, status", [(NONE, 0), (WARNING, 0), (RACE, 1)])
        def test_child(mistake, status):
            child = multiprocessing.get_context("fork").Process(target=launch, args=[mistake])
            child.start()
            child.join()
            assert child.exitcode == status
            launch(NONE)
    """)
    assert "3 passed" in run(status=0)[0]


def test_a_baseline_accepts_only_what_it_has(monkeypatch):
    write_tests("""
        def test_known():
            launch(RACE)
        def test_warning():
            launch(WARNING)
    """)
    assert run("--werror", "--report=known.json", status=1)[1].keys() == {"test_known", "test_warning"}
    write_tests("""
        def test_renamed(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            launch(RACE)
        def test_new():
            launch(OTHER_RACE)
    """)
    output, failures = run("-n", "2", "--baseline", "known.json", status=1)
    assert failures.keys() == {"test_new"}
    assert re.search(r"accepted 1 of its 2 findings\n  did not occur: .*\[bounds\]", output)
    monkeypatch.setenv("CUBELAB_BASELINE", "known.json")
    run("-k", "renamed", status=0)


def test_a_bad_baseline_stops_the_run():
    write_tests("def test_clean(): launch(NONE)")
    assert "there is no baseline" in run("--baseline=bad.json", status=4)[0]
    Path("bad.json").write_text("[]")
    for workers in "01":
        assert (
            'bad.json is not a report: "findings" is missing' in run("-n", workers, "--baseline=bad.json", status=4)[0]
        )


def test_a_project_keeps_its_own_options_and_hears_nothing_without_kernels():
    Path("conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--baseline')")
    write_tests("def test_own(request): assert request.config.getoption('baseline') == 'theirs'")
    assert "= cubelab =" not in run("--baseline", "theirs", "--report", "report.json", status=0)[0]
    assert read("report.json") == {"format": 2, "findings": [], "launches": []}


@pytest.mark.parametrize("script", [os.devnull, cubelab.PREFIX / "set_env.sh"])
def test_the_wheel_brings_it_and_a_kernel_error_can_be_expected(script, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(cubelab.PREFIX.parent))
    write_tests(f"""
        import cubelab, numpy
        fill = cubelab.load_kernel({str(SOURCE)!r}, "Fill")
        def test_expected():
            with pytest.raises(cubelab.KernelError):
                fill(numpy.zeros(128, "f4"), RACE, blocks=1)
        def test_unexpected():
            fill(numpy.zeros(128, "f4"), OTHER_RACE, blocks=1)  # launch
    """)
    output, failures = run("--report=report.json", status=1, script=script)
    assert failures.keys() == {"test_unexpected"} and marked("launch") in failures["test_unexpected"]
    assert output.count("Fill is predicted to take") == 1
    assert [finding["tests"] for finding in read("report.json")["findings"]] == [["test_it.py::test_unexpected"]]

"""--baseline, --werror and --report, through cubelab run, cubelab gemm and the Python package."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import cubelab
import numpy as np
import pytest

HERE = Path(__file__).parent
SOURCE = HERE / "mistakes.asc"
# As cubelab wrote it at commit 3adf9d6, for RACE, WARNING and twice TRAP.
FORMAT_1 = HERE / "format_1_report.json"
NONE, RACE, OTHER_RACE, WARNING, TRAP = range(5)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments, status, **settings):
    """Gives what it wrote to standard error."""
    line = [cubelab.PREFIX / "bin/cubelab", *map(str, arguments)]
    result = subprocess.run(line, capture_output=True, text=True, check=False, env=os.environ | settings)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stderr


def read(path):
    return json.loads(Path(path).read_text())


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    """A baseline of one race and one warning."""
    path = tmp_path_factory.mktemp("基线") / "known.json"
    command("run", SOURCE, "--report", path, "--", RACE, WARNING, status=1)
    return path


def test_a_report_lists_every_launch():
    printed = command("run", SOURCE, "--chip", "910B1", "--report", "report.json", "--", NONE, TRAP, NONE, status=1)
    report = read("report.json")
    first, stopped, last = report["launches"]
    assert first == last
    assert stopped == {"kernel": "Fill", "chip": "910B1", "predicted_us": None, "bound": None}
    assert float(printed.split("Fill is predicted to take ")[1].split()[0]) == pytest.approx(last["predicted_us"], 0.01)
    assert f"bound by {last['bound']}\n" in printed
    assert [finding["kind"] for finding in report["findings"]] == ["trap"]


def test_only_what_is_new_fails(known):
    printed = command("run", SOURCE, "--baseline", known, "--", RACE, RACE, status=0)
    assert "accepted 1 of its 2 findings\n  did not occur: " in printed
    assert "[race]" not in printed
    printed = command(
        "run", SOURCE, "--report", "new.json", "--", RACE, OTHER_RACE, status=1, CUBELAB_BASELINE=str(known)
    )
    assert printed.count("[race]") == 1
    assert [finding["accepted"] for finding in read("new.json")["findings"]] == [True, False]


def test_a_baseline_outlives_moved_lines_and_a_moved_checkout(known):
    moved = Path("elsewhere/mistakes.asc")
    moved.parent.mkdir()
    text = SOURCE.read_text().replace("using namespace", "\n" * 9 + "using namespace")
    moved.write_text(
        text.replace("    DataCopy(to, values, 64);", "    // Why.\n    DataCopy(to,\n             values, 64);")
    )
    for baseline, accepted in ((known, "2 of its 2"), (FORMAT_1, "2 of its 3")):
        printed = command("run", moved, "--baseline", baseline, "--werror", "--", RACE, WARNING, status=0)
        assert f"accepted {accepted}" in printed
        assert "[race]" in command("run", moved, "--baseline", baseline, "--", OTHER_RACE, status=1)


def test_sources_are_found_from_any_directory(known):
    Path("kernels/include").mkdir(parents=True)
    shutil.copy(SOURCE, "kernels/include")
    Path("kernels/main.asc").write_text('#include "include/mistakes.asc"\n')
    subprocess.run([cubelab.PREFIX / "bin/cubelab-c++", "kernels/main.asc", "-o", "program"], check=True)
    settings = os.environ | {"CUBELAB_REPORT": "report.json", "CUBELAB_BASELINE": str(known)}
    subprocess.run(["../program", str(RACE)], cwd="kernels", env=settings, check=True)
    site = read("kernels/report.json")["findings"][0]["sites"][0]
    assert (Path(site["file"]), site["code"]) == (
        Path.cwd() / "kernels/include/mistakes.asc",
        "DataCopy(to, values, 64);",
    )


def test_a_stopped_launch_is_printed_even_if_it_is_accepted():
    printed = command("run", SOURCE, "--baseline", FORMAT_1, "--", TRAP, TRAP, status=0)
    assert printed.count("the baseline accepts this") == 2


def test_werror():
    assert "warning: " in command("run", SOURCE, "--", WARNING, status=0)
    assert "error: " in command("run", SOURCE, "--werror", "--", WARNING, status=1)
    command("run", SOURCE, "--", WARNING, status=1, CUBELAB_WERROR="1")
    command("run", SOURCE, "--werror", "--", NONE, status=0)


def test_a_baseline_that_is_also_the_report_gains_what_is_new(known):
    shutil.copy(known, "both.json")
    both = ("--baseline", "both.json", "--report", "both.json")
    command("run", SOURCE, *both, "--", OTHER_RACE, status=1)
    command("gemm", 16, 16, 16, *both, "--werror", status=0)
    assert [finding["occurred"] for finding in read("both.json")["findings"]] == [False] * 3
    command("run", SOURCE, *both, "--werror", "--", RACE, OTHER_RACE, WARNING, status=0)


@pytest.mark.parametrize("start", [("run", SOURCE), ("gemm", 16, 16, 16)])
def test_a_bad_baseline_is_refused(start):
    Path("cut.json").write_text('{"findings": [\n')
    for name, cause in (("absent.json", "No such file"), ("cut.json", "not a report: parse error at line 2")):
        for printed in (
            command(*start, "--baseline", name, status=2),
            command(*start, status=2, CUBELAB_BASELINE=name),
        ):
            assert name in printed and cause in printed


@pytest.fixture(scope="module")
def fill():
    kernel = cubelab.load_kernel(SOURCE, "Fill")

    def launch(mistake, **gate):
        y = np.zeros(128, "f4")
        kernel(y, mistake, blocks=1, **gate)
        return list(y)

    return launch


def test_python_takes_a_baseline_for_one_call_or_for_all(fill, known, monkeypatch):
    assert fill(RACE, baseline=known) == [1] * 64 + [2] * 64
    with pytest.raises(cubelab.KernelError, match="race"):
        fill(RACE)
    monkeypatch.setenv("CUBELAB_BASELINE", str(known))
    fill(RACE)
    with pytest.raises(cubelab.KernelError, match="race"):
        fill(OTHER_RACE)


def test_python_raises_for_a_launch_that_has_no_result(fill):
    with pytest.raises(cubelab.KernelError, match="trap"):
        fill(TRAP, baseline=FORMAT_1)


def test_python_takes_werror(fill, known):
    with pytest.warns(cubelab.KernelWarning, match="bounds"):
        fill(WARNING)
    with pytest.raises(cubelab.KernelError, match="bounds"):
        fill(WARNING, werror=True)
    fill(WARNING, werror=True, baseline=known)


def test_python_refuses_a_bad_baseline(fill, known):
    ones = np.ones((16, 16), "f2")
    for call in (lambda path: fill(NONE, baseline=path), lambda path: cubelab.matmul(ones, ones, baseline=path)):
        with pytest.raises(ValueError, match="cannot read the baseline absent.json"):
            call("absent.json")
    assert (cubelab.matmul(ones, ones, baseline=known, werror=True) == 16).all()

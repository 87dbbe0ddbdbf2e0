"""Importing the stand-in: where it is found, and its cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PREFIX = Path(os.environ["ASCEND_HOME_PATH"])


def python(code, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"} | variables
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("modules", ["torch", "torch_npu, torch"])
def test_a_second_import_builds_nothing(modules):
    result = python(f"import {modules}; print(torch.ones(2).npu().sum().item())", CUBELAB_CLANG="absent++")
    assert (result.returncode, result.stdout, result.stderr) == (0, "2.0\n", "")


def test_a_failed_build_gives_its_cause_and_leaves_nothing(tmp_path):
    result = python("import torch_npu", CUBELAB_CACHE_DIR=str(tmp_path), CUBELAB_CLANG="absent++")
    assert result.returncode == 1 and "'absent++'" in result.stderr
    assert list(tmp_path.rglob("*.so")) == []


def test_garbage_fails_a_plain_script(built):
    code = f"""import torch
torch.ops.load_library("{built}/kernels.so")
y = torch.empty(64, device="npu")
torch.ops.kernels.twice(torch.ones(64).npu(), y, 32)
print(y.cpu()[0].item())"""
    result = python(code)
    assert (result.returncode, result.stdout) == (1, "2.0\n") and "never written" in result.stderr


def test_a_moved_installation(tmp_path):
    subprocess.run(["cmake", "--install", PREFIX, "--prefix", tmp_path / "first", "--component", "Tools"], check=True)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    code = "import torch; print(torch.ones(2).npu().sum().item(), open('/proc/self/maps').read())"
    result = python(code, PYTHONPATH=str(moved / "python/site-packages"), CUBELAB_CHIP="950PR")
    assert result.stdout.startswith("2.0 "), result.stderr
    assert f"{moved}/lib/libcubelab.so" in result.stdout and f"{PREFIX}/lib/libcubelab.so" not in result.stdout

"""These tests run after set_env.sh, in a Python that has torch. The plugin fails any that leaves an error finding."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from cubelab_pytest._library import Library
from torch.utils import cpp_extension

EXTENSION = Path(__file__).with_name("extension")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Both extensions, side by side, since each takes a while."""
    folder = tmp_path_factory.mktemp("extensions")
    kernels = ["ccec", "--npu-arch=dav-2201", "kernels.asc", "-shared", "-o", folder / "kernels.so"]
    # set_env.sh alone has to lead it to torch_npu.
    kernels += [f"-I{path}" for path in cpp_extension.include_paths()]
    kernels += [f"-L{path}" for path in cpp_extension.library_paths()]
    kernels += [
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        "-lc10",
        "-ltorch_cpu",
        "-ltorch_npu",
    ]
    kernels += ["-std=c++20"] if torch.__version__ >= "2.8" else []  # the latest need it
    host = [sys.executable, "setup.py", "--quiet", "build_ext", "--build-lib", folder, "--build-temp", folder]
    environment = os.environ | {"CC": "gcc", "CXX": "g++"}
    builds = [subprocess.Popen(command, cwd=EXTENSION, env=environment) for command in (kernels, host)]
    assert [build.wait() for build in builds] == [0, 0]
    for name in ("kernels.so", "host.so"):
        torch.ops.load_library(str(folder / name))
    return folder


@pytest.fixture
def kernels(built):
    return torch.ops.kernels


@pytest.fixture
def host(built):
    return torch.ops.host


@pytest.fixture
def take_findings():
    """Gives (severity, kind, text) of each finding so far, which then cannot fail the test."""

    def take():
        findings = Library.if_loaded().take_results(False)["findings"]
        return [(finding["record"]["severity"], finding["record"]["kind"], finding["text"]) for finding in findings]

    return take

"""The commands and the files that the wheel installs."""

import re
import subprocess
import sys
from pathlib import Path

import cubelab

COMMANDS = cubelab.PREFIX.parent / "bin"
ANSWER = Path(__file__).parents[1] / "install/consumer/kernel/answer.asc"


def output(*command: str | Path, cwd: Path) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def test_gemm_and_run(tmp_path: Path) -> None:
    assert output(COMMANDS / "cubelab", "--version", cwd=tmp_path) == f"cubelab {cubelab.__version__}\n"
    assert "verified" in output(COMMANDS / "cubelab", "gemm", "30", "40", "50", cwd=tmp_path)
    assert output(COMMANDS / "cubelab", "run", ANSWER, cwd=tmp_path) == "42\n"


def test_the_compiler_links_the_vendors_names(tmp_path: Path) -> None:
    output(COMMANDS / "cubelab-c++", ANSWER, f"-L{cubelab.PREFIX}/lib64", "-lascendcl", "-lplatform", cwd=tmp_path)
    assert output("./a.out", cwd=tmp_path) == "42\n"
    assert f"{cubelab.PREFIX}/lib/libcubelab.so" in output("ldd", "a.out", cwd=tmp_path)


def test_operator_projects_have_their_tool_and_library(tmp_path: Path) -> None:
    source = '#include "aclnn/acl_meta.h"\nint main() { return aclDestroyIntArray(aclCreateIntArray(nullptr, 0)); }'
    (tmp_path / "main.cpp").write_text(source)
    folders = [f"-I{cubelab.PREFIX}/include", f"-L{cubelab.PREFIX}/lib64", f"-Wl,-rpath,{cubelab.PREFIX}/lib"]
    output("g++", "main.cpp", *folders, "-lnnopbase", cwd=tmp_path)
    output("./a.out", cwd=tmp_path)
    tool = subprocess.run([cubelab.PREFIX / "bin/cubelab-opbuild"], capture_output=True, text=True)
    assert tool.stderr.startswith("usage: cubelab-opbuild calls")


def test_the_stub_matches_the_native_module() -> None:
    assert (cubelab.PREFIX / "py.typed").exists()
    stub = (cubelab.PREFIX / "_native.pyi").read_text()
    declared = re.findall(r"^(?:def |class )?([A-Za-z]\w*)[(:]", stub, re.MULTILINE)
    assert sorted(declared) == [name for name in dir(cubelab._native) if not name.startswith("_")]


def test_torch_is_not_imported(tmp_path: Path) -> None:
    (tmp_path / "torch.py").write_text("raise SystemExit(1)")
    assert (
        output(sys.executable, "-c", "import cubelab; print(cubelab.to_nz([[1.0]]).shape)", cwd=tmp_path)
        == "(1, 1, 16, 4)\n"
    )

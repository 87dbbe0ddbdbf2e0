"""Builds the backend against this Python's torch, once, and loads it."""

import fcntl
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

from torch_npu._library import PACKAGE

PREFIX = PACKAGE.parents[2]
OLDEST_TORCH = "2.5"


def load() -> None:
    if torch.__version__ < OLDEST_TORCH:
        raise ImportError(f"cubelab's torch_npu needs torch {OLDEST_TORCH} or later, not {torch.__version__}")
    library = _cache() / f"backend-{_key()}.so"
    if not library.exists():
        try:
            _build_once(library)
        except OSError as error:
            raise ImportError(f"cannot build torch_npu in {library.parent} (see CUBELAB_CACHE_DIR): {error}") from None
    torch.utils.backend_registration.rename_privateuse1_backend("npu")
    torch.ops.load_library(str(library))


def _cache() -> Path:
    for variable, below in [("CUBELAB_CACHE_DIR", ""), ("XDG_CACHE_HOME", "cubelab"), ("HOME", ".cache/cubelab")]:
        if folder := os.environ.get(variable):
            return Path(folder).absolute() / below / "torch_npu"
    raise ImportError("there is no place for the compile cache; set CUBELAB_CACHE_DIR or HOME")


def _key() -> str:
    core = (Path(torch.__file__).parent / "lib/libtorch_cpu.so").stat()
    digest = hashlib.sha256(repr([torch.__version__, torch.__file__, core.st_size, core.st_mtime_ns]).encode())
    headers = PACKAGE / "include/torch_npu"
    sources = [*PACKAGE.glob("backend/*"), *headers.glob("stand_in/*"), headers / "csrc/core/NPUStorageImpl.h"]
    for source in [Path(__file__), *sorted(sources)]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _build_once(library: Path) -> None:
    library.parent.mkdir(parents=True, exist_ok=True)
    with open(library.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if library.exists():
            return
        print(f"cubelab: building torch_npu for torch {torch.__version__}; this is done once", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            _compile(Path(scratch)).replace(library)


def _compile(scratch: Path) -> Path:
    from torch.utils import cpp_extension  # slow to import

    source, output = scratch / "backend.cc", scratch / "backend.so"
    source.write_text("".join(f"#include <{path.name}>\n" for path in sorted(PACKAGE.glob("backend/*.cc"))))
    command = [str(PREFIX / "bin/cubelab-c++"), str(source), "-shared", "-fPIC", "-o", str(output)]
    # The kernels that take the time are torch's and cubelab's, so optimising this would gain little.
    command += ["-std=c++20", "-O0", "-w", "-DNDEBUG", "-fdelayed-template-parsing", "-fvisibility-inlines-hidden"]
    command += [f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"]
    command += [f"-I{folder}" for folder in [PACKAGE / "backend", PACKAGE / "include", *cpp_extension.include_paths()]]
    command += [f"-L{folder}" for folder in [PACKAGE / "lib", *cpp_extension.library_paths()]]
    # All three are loaded before it is, so it needs no path to them.
    command += ["-lc10", "-ltorch_cpu", "-ltorch_npu"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise ImportError(f"cubelab's torch_npu does not build against torch {torch.__version__}:\n{result.stderr}")
    return output

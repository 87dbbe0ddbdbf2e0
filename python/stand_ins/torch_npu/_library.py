"""libtorch_npu.so and, through it, ACL."""

import ctypes
import os
import sys
from ctypes import POINTER, c_bool, c_char_p, c_int64, c_void_p
from pathlib import Path
from typing import Any

PACKAGE = Path(str(sys.modules["torch_npu"].__file__)).resolve().parent


class Options(ctypes.Structure):
    _fields_ = [(name, c_bool) for name in ["allow_internal_format", "allow_matmul_hf32", "keeps_strides"]]


class Counter(ctypes.Structure):
    _fields_ = [(name, c_int64) for name in ["current", "peak", "allocated", "freed"]]


class MemoryStatistics(ctypes.Structure):
    _fields_ = [(name, Counter) for name in ["allocation", "requested_bytes", "allocated_bytes", "reserved_bytes"]]


# The real library links torch's, so an extension may link it alone. This one is built without torch, so torch's
# libraries, which are loaded by now, are made visible to all instead.
for _name in ["libc10.so", "libtorch_cpu.so", "libtorch_python.so"]:
    ctypes.CDLL(_name, os.RTLD_NOLOAD | os.RTLD_GLOBAL)

library = ctypes.CDLL(str(PACKAGE / "lib/libtorch_npu.so"))
library.CubelabNpuCurrentStream.restype = c_int64
library.CubelabNpuNewStream.restype = c_int64
library.CubelabNpuSetStream.argtypes = [c_int64]
library.CubelabNpuStreamHandle.argtypes = [c_int64]
library.CubelabNpuStreamHandle.restype = c_void_p
library.CubelabNpuOptions.restype = POINTER(Options)
library.aclGetRecentErrMsg.restype = c_char_p
library.aclrtGetSocName.restype = c_char_p

options: Options = library.CubelabNpuOptions().contents


def call(function: str, *arguments: Any) -> None:
    """Calls a function that returns an aclError, on a thread that has a context."""
    library.CubelabNpuAttach()
    if status := library[function](*arguments):
        message = library.aclGetRecentErrMsg()
        raise RuntimeError(message.decode(errors="replace") if message else f"{function} failed with {status}")

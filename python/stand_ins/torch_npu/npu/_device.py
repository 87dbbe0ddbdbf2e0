"""The one device, and its properties."""

import contextlib
import dataclasses
from ctypes import byref, c_int64
from types import TracebackType
from typing import Any

import torch

from torch_npu._library import call, library

__all__ = [
    "_is_in_bad_fork",
    "_lazy_init",
    "current_device",
    "device",
    "device_count",
    "device_of",
    "get_amp_supported_dtype",
    "get_device_limit",
    "get_device_name",
    "get_device_properties",
    "get_soc_version",
    "init",
    "is_available",
    "is_bf16_supported",
    "is_initialized",
    "set_device",
    "synchronize",
]

Device = torch.device | str | int | None


def check(device: Device) -> None:
    named = torch.device(device) if isinstance(device, str) else device
    if isinstance(named, torch.device) and named.type != "npu":
        raise ValueError(f"Expected a npu device, but got: {named}")
    index = named.index if isinstance(named, torch.device) else named
    if index is not None and index > 0:
        raise RuntimeError(f"there is no device npu:{index}; cubelab has one, npu:0")


def init() -> None:
    library.CubelabNpuAttach()


_lazy_init = init


def _is_in_bad_fork() -> bool:
    return False


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported(including_emulation: bool = False) -> bool:
    return True


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


def device_count() -> int:
    return 1


def current_device() -> int:
    init()
    return 0


def set_device(device: Device) -> None:
    check(device)
    init()


def synchronize(device: Device = None) -> None:
    """Raises the error of a kernel that was stopped."""
    check(device)
    call("aclrtSynchronizeDevice")


class device(contextlib.AbstractContextManager[None]):
    def __init__(self, device: Device) -> None:
        check(device)
        self.idx = 0

    def __enter__(self) -> None:
        init()

    def __exit__(self, kind: Any, error: BaseException | None, traceback: TracebackType | None) -> None:
        pass


def device_of(obj: Any) -> device:
    return device(None)


@dataclasses.dataclass(frozen=True)
class _NPUDeviceProperties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int
    multi_processor_count: int


def _attribute(number: int) -> int:
    value = c_int64()
    call("aclrtGetDeviceInfo", 0, number, byref(value))
    return value.value


def get_device_name(device_name: Device = None) -> str:
    check(device_name)
    return str(library.aclrtGetSocName().decode())


def get_device_properties(device_name: Device = None) -> _NPUDeviceProperties:
    memory, cube_cores, vector_cores, l2 = map(_attribute, [301, 102, 201, 302])  # of aclrtDevAttr
    return _NPUDeviceProperties(get_device_name(device_name), memory, cube_cores, vector_cores, l2, vector_cores)


def get_device_limit(device: Device) -> dict[str, int]:
    properties = get_device_properties(device)
    return {"cube_core_num": properties.cube_core_num, "vector_core_num": properties.vector_core_num}


def get_soc_version() -> int:
    return int(library.CubelabNpuSocVersion())

"""Statistics of the tensors' memory, in the sizes that the real allocator would give them."""

from ctypes import byref, c_size_t

from torch_npu import _missing
from torch_npu._library import Counter, MemoryStatistics, call, library
from torch_npu.npu._device import Device, check

__all__ = [
    "empty_cache",
    "max_memory_allocated",
    "max_memory_cached",
    "max_memory_reserved",
    "mem_get_info",
    "memory_allocated",
    "memory_cached",
    "memory_reserved",
    "memory_stats",
    "memory_stats_as_nested_dict",
    "memory_summary",
    "reset_accumulated_memory_stats",
    "reset_max_memory_allocated",
    "reset_max_memory_cached",
    "reset_peak_memory_stats",
]
__getattr__ = _missing.names_of("torch.npu.memory")


def memory_stats_as_nested_dict(device: Device = None) -> dict[str, dict[str, dict[str, int]]]:
    check(device)
    statistics = MemoryStatistics()
    library.CubelabNpuMemoryStatistics(byref(statistics))
    nested = {
        name: {"all": {field: getattr(getattr(statistics, name), field) for field, *_ in Counter._fields_}}
        for name, *_ in MemoryStatistics._fields_
    }
    # A block is active until the streams that use it are done, which they always are.
    return nested | {"active": nested["allocation"], "active_bytes": nested["allocated_bytes"]}


def memory_stats(device: Device = None) -> dict[str, int]:
    nested = sorted(memory_stats_as_nested_dict(device).items())
    return {f"{name}.all.{field}": value for name, pools in nested for field, value in pools["all"].items()}


def memory_summary(device: Device = None, abbreviated: bool = False) -> str:
    return "".join(f"{name:32}{value:>16}\n" for name, value in memory_stats(device).items())


def memory_allocated(device: Device = None) -> int:
    return memory_stats(device)["allocated_bytes.all.current"]


def max_memory_allocated(device: Device = None) -> int:
    return memory_stats(device)["allocated_bytes.all.peak"]


def memory_reserved(device: Device = None) -> int:
    return memory_stats(device)["reserved_bytes.all.current"]


def max_memory_reserved(device: Device = None) -> int:
    return memory_stats(device)["reserved_bytes.all.peak"]


def reset_peak_memory_stats(device: Device = None) -> None:
    check(device)
    library.CubelabNpuResetPeaks()


def reset_accumulated_memory_stats(device: Device = None) -> None:
    check(device)
    library.CubelabNpuResetTotals()


def empty_cache() -> None:
    library.CubelabNpuEmptyCache()


def mem_get_info(device: Device = None) -> tuple[int, int]:
    """The free and the total bytes of the chip."""
    check(device)
    free, total = c_size_t(), c_size_t()
    call("aclrtGetMemInfo", 1, byref(free), byref(total))
    return free.value, total.value


memory_cached = memory_reserved
max_memory_cached = max_memory_reserved
reset_max_memory_allocated = reset_max_memory_cached = reset_peak_memory_stats

"""Capturing a stream's kernels and operators, and running them later."""

import contextlib
import itertools
from collections.abc import Iterator
from ctypes import byref, c_void_p

from torch_npu._library import call, library
from torch_npu.npu._device import synchronize
from torch_npu.npu.streams import Stream, StreamContext, current_stream, default_stream

__all__ = ["NPUGraph", "graph", "graph_pool_handle", "is_current_stream_capturing"]

Pool = tuple[int, int]
_MODES = ["global", "thread_local", "relaxed"]
_pool_numbers = itertools.count(1)


def graph_pool_handle() -> Pool:
    """Graphs never share memory here, so a pool is only a name."""
    return 0, next(_pool_numbers)


def is_current_stream_capturing() -> bool:
    capture = c_void_p()
    call("aclmdlRICaptureGetInfo", current_stream(), None, byref(capture))
    return bool(capture)


class NPUGraph:
    def __init__(self) -> None:
        self._handle = c_void_p()
        self._pool = graph_pool_handle()
        self._destroy = library.CubelabNpuDestroyGraph  # the module's names may be gone when it is needed

    def __del__(self) -> None:
        self.reset()

    def capture_begin(self, pool: Pool | None = None, capture_error_mode: str = "global") -> None:
        if self._handle:
            raise RuntimeError("this NPUGraph already holds a graph; reset it, or make another")
        if current_stream() == default_stream():
            raise RuntimeError("NPU graphs must be captured on a non-default stream")
        self._pool = pool or self._pool
        call("aclmdlRICaptureBegin", current_stream(), _MODES.index(capture_error_mode))

    def capture_end(self) -> None:
        call("aclmdlRICaptureEnd", current_stream(), byref(self._handle))

    def replay(self) -> None:
        if not self._handle:
            raise RuntimeError("this NPUGraph has captured nothing to replay")
        call("aclmdlRIExecuteAsync", self._handle, current_stream())

    def reset(self) -> None:
        if self._handle:
            self._destroy(self._handle)
            self._handle.value = None

    def pool(self) -> Pool:
        return self._pool


@contextlib.contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: Pool | None = None,
    stream: Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    synchronize()
    with StreamContext(Stream() if stream is None else stream):
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()

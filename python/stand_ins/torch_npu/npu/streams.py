"""Streams and events. All work is done by the time its call returns; the checker knows what would still be pending."""

import contextlib
from ctypes import byref, c_float, c_int, c_void_p
from typing import Any, cast

import torch

from torch_npu._library import call, library
from torch_npu.npu._device import Device, check

__all__ = [
    "Event",
    "ExternalStream",
    "Stream",
    "StreamContext",
    "current_stream",
    "default_stream",
    "set_stream",
    "stream",
]

_PRIVATE_USE_1 = torch._C._autograd.DeviceType.PrivateUse1.value
_EVENT_SYNC, _EVENT_TIME_LINE = 1, 8


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> "Stream":
        check(device)
        stream_id = identity["stream_id"] if "stream_id" in identity else library.CubelabNpuNewStream()
        return cast(Stream, super().__new__(cls, stream_id=stream_id, device_index=0, device_type=_PRIVATE_USE_1))

    @property
    def npu_stream(self) -> int:
        """Its aclrtStream."""
        return int(library.CubelabNpuStreamHandle(self.stream_id))

    @property
    def _as_parameter_(self) -> c_void_p:
        return c_void_p(self.npu_stream)

    def record_event(self, event: Any = None) -> Any:
        event = Event() if event is None else event
        event.record(self)
        return event

    def wait_event(self, event: Any) -> None:
        event.wait(self)

    def wait_stream(self, stream: Any) -> None:
        self.wait_event(stream.record_event())

    def __repr__(self) -> str:
        return f"<torch_npu.npu.Stream device={self.device} npu_stream={self.npu_stream:#x}>"


class ExternalStream(Stream):
    def __new__(cls, stream_ptr: int, device: Device = None) -> "ExternalStream":
        return cast(ExternalStream, super().__new__(cls, device, stream_id=stream_ptr))


def current_stream(device: Device = None) -> Stream:
    return Stream(device, stream_id=library.CubelabNpuCurrentStream())


def default_stream(device: Device = None) -> Stream:
    return Stream(device, stream_id=0)


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        library.CubelabNpuSetStream(stream.stream_id)


class StreamContext(contextlib.AbstractContextManager[None]):
    def __init__(self, stream: torch.Stream | None) -> None:
        self.stream = stream

    def __enter__(self) -> None:
        self._outer = current_stream()
        set_stream(self.stream)

    def __exit__(self, *error: object) -> None:
        set_stream(self._outer)


stream = StreamContext


def _handle(stream: torch.Stream | None) -> c_void_p:
    return c_void_p(library.CubelabNpuStreamHandle((current_stream() if stream is None else stream).stream_id))


class Event:
    _as_parameter_ = c_void_p()  # until it is first recorded

    def __init__(self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> None:
        if interprocess:
            raise NotImplementedError("cubelab's torch_npu has no interprocess events")
        self._flag = _EVENT_SYNC | (_EVENT_TIME_LINE if enable_timing else 0)
        self._destroy = library.aclrtDestroyEvent  # the module's names may be gone when it is needed

    def __del__(self) -> None:
        if self._as_parameter_:
            self._destroy(self)

    @property
    def npu_event(self) -> int:
        return self._as_parameter_.value or 0

    @property
    def device(self) -> torch.device | None:
        return torch.device("npu", 0) if self.npu_event else None

    def record(self, stream: torch.Stream | None = None) -> None:
        if not self.npu_event:
            self._as_parameter_ = c_void_p()
            call("aclrtCreateEventExWithFlag", byref(self._as_parameter_), self._flag)
        call("aclrtRecordEvent", self, _handle(stream))

    def wait(self, stream: torch.Stream | None = None) -> None:
        if self.npu_event:
            call("aclrtStreamWaitEvent", _handle(stream), self)

    def query(self) -> bool:
        complete = c_int(1)
        if self.npu_event:
            call("aclrtQueryEventStatus", self, byref(complete))
        return bool(complete)

    def synchronize(self) -> None:
        if self.npu_event:
            call("aclrtSynchronizeEvent", self)

    def elapsed_time(self, end_event: "Event") -> float:
        """Milliseconds on this computer, not on a card."""
        self.synchronize()
        end_event.synchronize()
        milliseconds = c_float()
        call("aclrtEventElapsedTime", byref(milliseconds), self, end_event)
        return milliseconds.value

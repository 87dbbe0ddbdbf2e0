"""Launching a kernel of one's own on arrays."""

import json
import operator
import os
import struct
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, as_numpy, bytes_of, is_array
from ._device import KernelWarning, chosen_check, chosen_chip, findings_of, gated, raise_findings


@dataclass(frozen=True, eq=False)
class Out:
    """An array that the kernel has to write in full. Its old contents stay on the host."""

    array: Array


@dataclass(frozen=True, eq=False)
class Workspace:
    """So many bytes of global memory that nothing has written."""

    size: int


class _Memory:
    """The device's copy of one argument."""

    def __init__(self, argument: object) -> None:
        given = argument.array if isinstance(argument, Out) else argument
        if isinstance(argument, Workspace):
            self.array = None
            self.buffer = _native.DeviceBuffer(argument.size)
            return
        if not is_array(given):
            raise TypeError(f"a pointer takes an array, Out, Workspace or None, not {type(given).__name__}")
        self.array = as_numpy(given)
        self.before = bytes_of(self.array).copy()
        self.buffer = _native.DeviceBuffer(self.array.nbytes)
        if given is argument:
            self.buffer.upload(self.before)

    def copy_back(self) -> None:
        if self.array is None:
            return
        after = self.buffer.download()
        if np.array_equal(after, self.before):
            return
        if not self.array.flags.writeable:
            raise ValueError("the kernel wrote to an array that is read-only")
        self.array[...] = after.view(self.array.dtype.newbyteorder("=")).reshape(self.array.shape)


def _value_bytes(argument: Any, parameter: _native.Parameter) -> bytes:
    if parameter.kind != "bytes" and (argument is None or isinstance(argument, str | bytes | bytearray | memoryview)):
        raise TypeError(f"the parameter takes a number, not {type(argument).__name__}")
    if parameter.kind == "float":
        return parameter.encode_float(float(argument))
    if parameter.kind == "bool":
        return bytes([bool(argument)])
    size = parameter.size
    if parameter.kind == "integer":
        value, (least, end) = operator.index(argument), parameter.range()
        if not least <= value < end:
            raise OverflowError(f"{value} is not from {least} to {end - 1}")
        return (value % (end - least)).to_bytes(size, "little")
    data = bytes(argument.tobytes() if isinstance(argument, np.generic | np.ndarray) else memoryview(argument))
    if len(data) != size:
        raise ValueError(f"the parameter has {size} bytes, and the argument {len(data)}")
    return data


class Kernel:
    """What load_kernel gives. Call it to launch it."""

    def __init__(self, name: str, chip: str, loaded: _native.LoadedKernel) -> None:
        self.name = name
        self.chip = chip
        self._loaded = loaded

    def __call__(
        self,
        *arguments: object,
        blocks: int,
        check: bool | None = None,
        baseline: str | os.PathLike[str] | None = None,
        werror: bool | None = None,
    ) -> None:
        """Copies the arrays to the device, launches, and copies back those that changed. Raises KernelError."""
        __tracebackhide__ = True
        parameters = self._loaded.parameters()
        if len(arguments) != len(parameters):
            raise TypeError(f"{self.name} takes {len(parameters)} arguments, not {len(arguments)}")
        with gated(baseline, werror):
            _native.prepare_device(self.chip, chosen_check(check))
            was_stopped = False
            try:
                was_stopped = not self._launch(arguments, parameters, blocks)
            finally:
                # A launch that was stopped has no result, so it raises even what the baseline accepts.
                report = _native.take_findings(was_stopped)
        raise_findings(findings_of(json.loads(report)["findings"]))

    def _launch(self, arguments: Iterable[object], parameters: list[_native.Parameter], blocks: int) -> bool:
        with ExitStack() as allocations:
            memories: dict[int, _Memory] = {}
            values = []
            for number, (argument, parameter) in enumerate(zip(arguments, parameters, strict=True), 1):
                try:
                    if parameter.kind == "pointer" and argument is not None and id(argument) not in memories:
                        memories[id(argument)] = _Memory(argument)
                        allocations.callback(memories[id(argument)].buffer.free)
                    values.append(self._bytes_of(argument, parameter, memories))
                except (TypeError, ValueError, OverflowError) as error:
                    raise type(error)(f"argument {number} of {self.name}: {error}") from None
            if not self._loaded.launch(blocks, values):
                return False
            for memory in memories.values():
                memory.copy_back()
            return True

    @staticmethod
    def _bytes_of(argument: object, parameter: _native.Parameter, memories: Mapping[int, _Memory]) -> bytes:
        if parameter.kind != "pointer":
            return _value_bytes(argument, parameter)
        if argument is None:
            return struct.pack("P", 0)
        memory = memories[id(argument)]
        if memory.array is not None:
            parameter.require_elements(memory.array.dtype.name)
        return struct.pack("P", memory.buffer.address())


def load_kernel(
    path: str | os.PathLike[str],
    name: str,
    *,
    chip: str | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    defines: Mapping[str, object] | None = None,
) -> Kernel:
    """Compiles an Ascend C source, through the cache. `name` is as in C++, such as "ops::Gemm<half, 128>"."""
    os.stat(path)
    chip = chosen_chip(chip)
    includes = [os.path.abspath(directory) for directory in include_dirs]
    macros = [f"{macro}={value}" for macro, value in (defines or {}).items()]
    with gated():
        loaded = _native.load_kernel(os.path.abspath(path), name, chip, includes, macros)
    if loaded.warnings():
        warnings.warn(loaded.warnings(), KernelWarning, stacklevel=2)
    return Kernel(name, chip, loaded)

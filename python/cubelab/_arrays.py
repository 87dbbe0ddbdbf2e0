"""Between the caller's arrays and the bytes that the native module takes."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar, cast

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from . import _native


class Tensor(Protocol):
    """A torch tensor, for type checkers that have no torch."""

    def detach(self) -> Any: ...
    def element_size(self) -> int: ...


Array = NDArray[Any] | Tensor
ArrayT = TypeVar("ArrayT", bound=Array)
DType = Any
"""A name such as "bf16", or a type of NumPy, ml_dtypes or torch."""

_NUMPY_TYPES: dict[str, Any] = {
    "fp16": np.float16,
    "fp32": np.float32,
    "fp64": np.float64,
    "bf16": ml_dtypes.bfloat16,
    "int4": ml_dtypes.int4,
    "fp8_e4m3": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2": ml_dtypes.float8_e5m2,
    "fp8_e8m0": ml_dtypes.float8_e8m0fnu,
    "fp4_e2m1": ml_dtypes.float4_e2m1fn,
    "fp4_e1m2": np.uint8,
    "hif8": np.uint8,
}


class DataWarning(RuntimeWarning):
    """A conversion flushed values to zero, or took for values what may be bits."""


@contextmanager
def data_warnings() -> Iterator[None]:
    """Around a native call, in a function that the user called."""
    try:
        yield
    finally:
        for text in _native.take_warnings():
            warnings.warn(text, DataWarning, stacklevel=4)


def _is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or _is_tensor(value)


def _torch_integer(size: int) -> Any:
    return getattr(sys.modules["torch"], f"int{8 * size}")


def type_name(dtype: DType) -> str:
    return dtype.__name__ if isinstance(dtype, type) else str(dtype).removeprefix("torch.")


def as_numpy(value: Any) -> NDArray[Any]:
    """Shares the memory of an array or a tensor."""
    if not _is_tensor(value):
        return np.asarray(value)
    if value.device.type != "cpu":
        raise ValueError(f"the tensor is on {value.device}; call .cpu() first")
    # Tensor.numpy() refuses the types that only ml_dtypes has.
    bits: NDArray[Any] = value.detach().view(_torch_integer(value.element_size())).numpy()
    return bits.view(type_name(value.dtype))


def bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    """In C order and the host's byte order. Copies only if it has to."""
    if array.dtype.hasobject:
        raise TypeError("an array of Python objects has no bytes to give to the device")
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def to_native(value: Any) -> tuple[NDArray[np.uint8], str, Sequence[int]]:
    array = as_numpy(value)
    data = bytes_of(array)
    # ml_dtypes ignores the upper half of an int4's byte.
    return data & np.uint8(15) if array.dtype == ml_dtypes.int4 else data, array.dtype.name, array.shape


def from_native(result: tuple[NDArray[np.uint8], str], shape: Sequence[int], like: ArrayT) -> ArrayT:
    """A tensor if `like` is one. A type that the library lacks comes as its codes, in uint8."""
    data, name = result
    array = data.view(_NUMPY_TYPES.get(name, name)).reshape(shape)
    if not _is_tensor(like):
        return cast(ArrayT, array)
    torch = sys.modules["torch"]
    if name == "int4":
        array = array.astype(np.int8)
    bits = torch.from_numpy(array.view(f"i{array.itemsize}"))
    return cast(ArrayT, bits.view(getattr(torch, array.dtype.name, torch.uint8)))

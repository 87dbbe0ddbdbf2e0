"""Device layouts and microscaling. docs/data.md defines them."""

from collections.abc import Sequence
from typing import Literal

from . import _native
from ._arrays import Array, ArrayT, DType, as_numpy, bytes_of, data_warnings, from_native, to_native, type_name


def _require_matrix(shape: Sequence[int]) -> None:
    if len(shape) < 2:
        raise ValueError(f"a matrix has at least two axes, not the shape {tuple(shape)}")


def _pack(array: ArrayT, layout: str, dtype: DType, c0: int, bits: bool) -> ArrayT:
    native = _, own, shape = to_native(array)
    _require_matrix(shape)
    data, name, device_shape = _native.pack(native, own if dtype is None else type_name(dtype), layout, c0, bits)
    return from_native((data, name), [*shape[:-2], *device_shape], array)


def pack(array: ArrayT, layout: str, *, dtype: DType = None, c0: int = 0, bits: bool = False) -> ArrayT:
    """Lays out the last two axes, converted to `dtype` by value. 4-bit elements come two to a uint8.

    With `bits`, an array of integers holds the bits of `dtype` instead.
    """
    with data_warnings():
        return _pack(array, layout, dtype, c0, bits)


def unpack(packed: ArrayT, shape: Sequence[int], layout: str, *, dtype: DType = None, c0: int = 0) -> ArrayT:
    """Gives back the matrix of `shape`. `dtype` is the type of the packed bytes, if the array holds integers."""
    _require_matrix(shape)
    array = as_numpy(packed)
    name = array.dtype.name if dtype is None else type_name(dtype)
    float_type = array.dtype.name if "float" in array.dtype.name else None
    return from_native(_native.unpack(bytes_of(array), float_type, name, shape, layout, c0), shape, packed)


def to_nz(array: ArrayT, *, dtype: DType = None, c0: int = 0, bits: bool = False) -> ArrayT:
    """(..., R, C) becomes (..., C / C0, R / 16, 16, C0), padded with zeros."""
    with data_warnings():
        return _pack(array, "nz", dtype, c0, bits)


def from_nz(packed: ArrayT, shape: Sequence[int], *, dtype: DType = None, c0: int = 0) -> ArrayT:
    """The inverse of to_nz."""
    return unpack(packed, shape, "nz", dtype=dtype, c0=c0)


def quantize_mx(array: ArrayT, dtype: str = "mxfp8", *, operand: Literal["a", "b"] = "a") -> tuple[ArrayT, ArrayT]:
    """Gives the elements, and an e8m0 scale for each 32 along K: the last axis of A, the one before it of B."""
    native = _, _, shape = to_native(array)
    _require_matrix(shape)
    elements, scales = _native.quantize_mx(native, dtype, operand)
    groups = list(shape)
    axis = -1 if operand.lower() == "a" else -2
    groups[axis] = -(-groups[axis] // 32)
    return from_native(elements, shape, array), from_native(scales, groups, array)


def dequantize_mx(elements: ArrayT, scales: Array, *, operand: Literal["a", "b"] = "a", dtype: DType = None) -> ArrayT:
    """Gives fp32. `dtype` is the type of elements that are codes in uint8."""
    native = _, own, shape = to_native(elements)
    with data_warnings():
        values = _native.dequantize_mx(native, to_native(scales), own if dtype is None else type_name(dtype), operand)
    return from_native(values, shape, elements)

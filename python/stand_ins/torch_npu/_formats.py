"""The formats of storage, and the types that torch has no name for."""

import enum
from collections.abc import Sequence
from typing import Any

import torch

from torch_npu.npu import _device

__all__ = [
    "Format",
    "empty_with_format",
    "float4_e1m2fn_x2",
    "float4_e2m1fn_x2",
    "float8_e4m3fn",
    "float8_e5m2",
    "float8_e8m0fnu",
    "get_npu_format",
    "get_storage_size",
    "hifloat8",
    "int4",
    "npu_format_cast",
    "npu_format_cast_",
]

# ACL's number for each, and 256 more to tell them from torch's.
int4, hifloat8, float8_e5m2, float8_e4m3fn, float8_e8m0fnu, float4_e2m1fn_x2, float4_e1m2fn_x2 = (
    256 + number for number in [29, 34, 35, 36, 37, 40, 41]
)


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NC1HWC0_C04 = 12
    HWCN = 16
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32
    FRACTAL_Z_3D = 33
    NC = 35
    NCL = 47

    def __str__(self) -> str:
        return self.name


def get_npu_format(self: torch.Tensor) -> Format:
    return Format(torch.ops.npu.get_npu_format(self))


def get_storage_size(self: torch.Tensor) -> int:
    """In elements, with the padding of NZ."""
    return int(self.untyped_storage().nbytes() // self.element_size())


def npu_format_cast(
    self: torch.Tensor, acl_format: int | torch.Tensor, *, customize_dtype: Any = None, input_dtype: Any = None
) -> torch.Tensor:
    for name, dtype in [("customize_dtype", customize_dtype), ("input_dtype", input_dtype)]:
        if dtype is not None and (dtype != self.dtype or self.element_size() > 2):
            raise NotImplementedError(f"cubelab's npu_format_cast has no fractals of another width, as {name} asks for")
    wanted = get_npu_format(acl_format) if isinstance(acl_format, torch.Tensor) else acl_format
    cast: torch.Tensor = torch.ops.npu._format_cast(self.detach(), int(wanted))
    return self if cast.is_set_to(self) else cast


def npu_format_cast_(self: torch.Tensor, acl_format: int | torch.Tensor, **dtypes: Any) -> torch.Tensor:
    """With a tensor for a format, `self` keeps its own and takes that tensor's values."""
    if isinstance(acl_format, torch.Tensor):
        return self.copy_(acl_format)
    self.data = npu_format_cast(self, acl_format, **dtypes)
    return self


def empty_with_format(
    size: Sequence[int], *, dtype: torch.dtype | None = None, device: Any = None, acl_format: int = Format.ND
) -> torch.Tensor:
    _device.check(device)
    empty: torch.Tensor = torch.ops.npu._empty_with_format(size, dtype or torch.get_default_dtype(), int(acl_format))
    return empty


_operators = torch.library.Library("npu", "FRAGMENT")
for _schema, _function in [
    ("npu_format_cast(Tensor self, int acl_format) -> Tensor", npu_format_cast),
    ("npu_format_cast_(Tensor(a!) self, int acl_format) -> Tensor(a!)", npu_format_cast_),
    ("get_storage_size(Tensor self) -> int", get_storage_size),
]:
    _operators.impl(_operators.define(_schema), _function, "CompositeImplicitAutograd")

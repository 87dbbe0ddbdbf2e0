"""What torch_npu's unit tests share."""

import os
import unittest
from collections.abc import Collection, Sequence
from typing import Any

import torch

from torch_npu import _formats, _missing
from torch_npu.npu import _device

__getattr__ = _missing.names_of(__name__)


def get_npu_device() -> str:
    return "npu:" + os.environ.get("SET_NPU_DEVICE", "0")


def set_npu_device() -> str:
    _device.set_device(get_npu_device())
    return get_npu_device()


def create_common_tensor(
    item: Sequence[Any], minValue: float, maxValue: float, device: str | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """Uniform numbers, on the host and on the device. `item` is (NumPy type, format or -1, shape)."""
    import numpy  # torch does not depend on it

    dtype, acl_format, shape = item[:3]
    host = torch.from_numpy(numpy.random.uniform(minValue, maxValue, shape).astype(dtype))
    copy = host.to(device or get_npu_device())
    return host, copy if acl_format == -1 else _formats.npu_format_cast(copy, acl_format)


def SupportedDevices(supported_devices: Collection[str]) -> Any:
    """Skips a test on other families of chips than those named, such as Ascend910B, Ascend910_93 and Ascend950."""
    chip = _device.get_device_name()
    return unittest.skipUnless(chip.startswith(tuple(supported_devices)), f"it is not for the {chip}")

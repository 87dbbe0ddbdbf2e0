"""The library's matmul kernel."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, ArrayT, as_numpy, data_warnings, from_native, to_native
from ._device import chosen_check, findings_of, gated, raise_findings
from ._options import Option, settings_of


class WrongResult(AssertionError):
    """The result differs from the reference, or is all NaN. The text says where and why."""


def _broadcast(a: NDArray[Any], b: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], tuple[int, ...]]:
    """The kernel shares a single matrix among all batches. Any other broadcast is copied."""
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a, b = (x if np.prod(x.shape[:-2]) == 1 else np.broadcast_to(x, batch + x.shape[-2:]) for x in (a, b))
    return a, b, batch


def matmul(
    a: ArrayT,
    b: Array,
    *,
    bias: Array | None = None,
    scale_a: Array | None = None,
    scale_b: Array | float | None = None,
    addend: Array | None = None,
    check: bool | None = None,
    baseline: str | os.PathLike[str] | None = None,
    werror: bool | None = None,
    verify: bool = False,
    **options: Option,
) -> ArrayT:
    """epilogue((a @ b + bias) * scales), of logical matrices. `options` are those of `cubelab gemm`."""
    settings = settings_of(options)
    if implied := settings.keys() & {"batch", "broadcast", "seed", "bias-file"}:
        raise TypeError(f"the arrays take the place of {', '.join(sorted(implied))}")
    left, right = as_numpy(a), as_numpy(b)
    if left.ndim < 2 or right.ndim < 2:
        raise ValueError(f"a matrix has at least two axes, but the shapes are {left.shape} and {right.shape}")
    if "groups-k" in settings:
        batch: tuple[int, ...] = (len(settings["groups-k"].split(",")),)
    elif "groups-m" in settings:
        batch = ()
    else:
        left, right, batch = _broadcast(left, right)
    given = {"a": left, "b": right, "bias": bias, "scale_a": scale_a, "scale_b": scale_b, "addend": addend}
    arrays = {name: to_native(array) for name, array in given.items() if array is not None}
    with data_warnings(), gated(baseline, werror):
        result, text = _native.matmul(arrays, settings, chosen_check(check), verify)
    report = json.loads(text)
    raise_findings(findings_of(report["findings"]))
    if result is None or "text" in report:
        raise WrongResult(report.get("text", "the launch failed"))
    return from_native(result, (*batch, left.shape[-2], right.shape[-1]), a)

"""The base class of torch_npu's unit tests. Its verdicts are the real one's, and a failure says which element is worst."""

import os
import random
import unittest
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from torch_npu.testing.common_utils import set_npu_device


def run_tests() -> None:
    unittest.main()


def _on_host(value: Any, dtype: torch.dtype | None = None) -> Tensor:
    if hasattr(value, "__array_interface__"):
        value = value[...].copy()  # torch takes neither every scalar nor a negative stride
    return torch.as_tensor(value, dtype=dtype, device="cpu").detach()


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | complex) or (hasattr(value, "__array_interface__") and value.ndim == 0)


def _distance(x: Tensor, y: Tensor) -> Tensor:
    """0 between two NaNs, and NaN between two infinities."""
    if x.is_floating_point() or x.is_complex() or y.is_floating_point() or y.is_complex():
        wide = torch.complex128 if x.is_complex() or y.is_complex() else torch.float64
        x, y = x.to(wide), y.to(wide)
        return (x - y).abs().masked_fill(x.isnan() & y.isnan(), 0)
    return (x.long() - y.long()).double().abs()


def _describe(x: Tensor, y: Tensor, is_wrong: Tensor, message: str | None) -> str:
    worst = _distance(x, y).nan_to_num(torch.inf).masked_fill(~is_wrong, -1).argmax()
    index = tuple(int(part) for part in torch.unravel_index(worst, x.shape))
    text = f"{int(is_wrong.sum())} of {x.numel()} elements differ; at {list(index)}, {x[index]} != {y[index]}"
    return f"{text} : {message}" if message else text


class TestCase(unittest.TestCase):
    precision = 1e-5
    exact_dtype = False
    maxDiff = None
    npu_device: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.npu_device = set_npu_device()

    def setUp(self) -> None:
        seed = int(os.environ.get("SEED", 666))
        random.seed(seed)
        torch.manual_seed(seed)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """The tolerance is also the share of the elements that may miss it, except in bfloat16."""
        if isinstance(x, Sequence) and isinstance(y, Sequence):
            for pair in zip(x, y, strict=False):
                self.assertRtolEqual(*pair, prec, prec16, auto_trans_dtype, message)
            return
        x = _on_host(x, y.dtype if isinstance(y, Tensor) and (auto_trans_dtype or isinstance(x, Sequence)) else None)
        y = _on_host(y, x.dtype if isinstance(y, Sequence) else None)
        super().assertEqual((x.shape, x.dtype), (y.shape, y.dtype), message)
        if x.dtype == torch.bool:
            is_wrong, allowed = x != y, 0.0
        elif x.dtype == torch.bfloat16:
            is_wrong, allowed = ~torch.isclose(x, y, prec16, prec16), 0.0
        elif not torch.equal(x.isnan(), y.isnan()):
            is_wrong, allowed = x.isnan() != y.isnan(), 0.0
        else:
            tolerance = prec16 if x.dtype == torch.float16 else prec
            size = torch.maximum(x.double().abs(), y.double().abs()).nan_to_num(0)
            absolute, relative = (~(_distance(x, y) <= limit) for limit in (tolerance, tolerance * size))
            is_wrong, allowed = min(absolute, relative, key=lambda missed: int(missed.sum())), tolerance * x.numel()
        if is_wrong.sum() > allowed:
            self.fail(_describe(x, y, is_wrong, message))

    def assertEqual(
        self,
        x: Any,
        y: Any,
        prec: float | str | None = None,
        message: str | None = None,
        allow_inf: bool | None = False,
        exact_dtype: bool | None = None,
    ) -> None:
        """Numbers and tensors, however nested, may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        settings = prec, message, allow_inf, exact_dtype
        if any(_is_number(a) and (_is_number(b) or isinstance(b, Tensor)) for a, b in [(x, y), (y, x)]):
            x, y = (_on_host(one, torch.float64 if isinstance(one, float) else None).reshape(()) for one in (x, y))
            x, y = (one.to(torch.result_type(x, y)) for one in (x, y))
        if isinstance(x, Tensor) and isinstance(y, Tensor):
            x, y = _on_host(x), _on_host(y)
            super().assertEqual(x.shape, y.shape, message)
            if self.exact_dtype if exact_dtype is None else exact_dtype:
                super().assertEqual(x.dtype, y.dtype, message)
            y = y if x.is_floating_point() and x.itemsize == 2 else y.to(x.dtype)
            is_right = _distance(x, y) <= (self.precision if prec is None else prec)
            is_right |= (x == y) & bool(allow_inf)
            if not is_right.all():
                self.fail(_describe(x, y, ~is_right, message))
        elif isinstance(x, Mapping) and isinstance(y, Mapping):
            super().assertEqual(x.keys(), y.keys(), message)
            self.assertEqual(list(x.values()), [y[key] for key in x], *settings)
        elif all(isinstance(one, Iterable) and not isinstance(one, str | bytes | set) for one in (x, y)):
            super().assertEqual(len(x), len(y), message)
            for left, right in zip(x, y, strict=True):
                self.assertEqual(left, right, *settings)
        else:
            super().assertEqual(x, y, message)

    def assertNotEqual(self, x: Any, y: Any, prec: float | str | None = None, message: str | None = None) -> None:
        try:
            self.assertEqual(x, y, prec, allow_inf=True)
        except self.failureException:
            return
        self.fail(message or f"{x} equals {y}")

    def assertAlmostEqual(  # type: ignore[override]
        self,
        x: Any,
        y: Any,
        places: int | None = None,
        msg: str | None = None,
        delta: float | None = None,
        allow_inf: bool | None = None,
    ) -> None:
        self.assertEqual(x, y, 10.0**-places if places else delta, msg, allow_inf)

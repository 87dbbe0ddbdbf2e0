"""Where and why two results differ."""

import json
import math
from dataclasses import dataclass

from . import _native
from ._arrays import Array, to_native


@dataclass(frozen=True, repr=False)
class Comparison:
    """True if the results match, so that `assert compare(got, want)` shows the explanation."""

    mismatches: int
    max_error: float
    rtol: float
    atol: float
    """By default each element has its own, and this is a typical one."""
    cause: str | None
    """A kind such as "transposed", or "unknown" when no mistake fits. None for a match."""
    text: str

    def __bool__(self) -> bool:
        return self.mismatches == 0

    def __repr__(self) -> str:
        return self.text


def compare(
    got: Array,
    want: Array,
    *,
    a: Array | None = None,
    b: Array | None = None,
    layout_a: str | None = None,
    layout_b: str | None = None,
    k: int | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
) -> Comparison:
    """The tolerance follows from the types and `k`, unless one is given. `a` and `b` let more mistakes be tried.

    `layout_a` and `layout_b` are those in which the kernel reads its operands, "nd" by default. `a` and `b` are logical
    matrices, or the arrays of four or more axes that were packed for it.
    """
    if (a is None) != (b is None):
        raise ValueError("a and b go together")
    if a is None and (layout_a or layout_b):
        raise ValueError("layout_a and layout_b describe a and b, so give those too")
    if not all(0 <= amount < math.inf for amount in (rtol or 0, atol or 0, k or 0)):
        raise ValueError("rtol, atol and k are finite numbers from 0 up")
    native_got, native_want = to_native(got), to_native(want)
    if native_got[2] != native_want[2]:
        raise ValueError(f"the shapes differ: got {native_got[2]}, want {native_want[2]}")
    operands = None if a is None else (to_native(a), to_native(b))
    layouts = layout_a or "nd", layout_b or "nd"
    relative, absolute = (None if amount is None else float(amount) for amount in (rtol, atol))
    report = json.loads(_native.compare(native_got, native_want, operands, layouts, relative, absolute, k, equal_nan))
    return Comparison(
        mismatches=report["mismatches"],
        max_error=float(report["max_error"]),
        rtol=report["rtol"],
        atol=report["atol"],
        cause=None if report["match"] else report["cause"]["kind"],
        text=f"all {report['elements']} elements match" if report["match"] else report["text"].rstrip(),
    )

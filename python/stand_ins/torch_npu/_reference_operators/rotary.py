"""Rotary position embedding."""

import torch
from torch import Tensor

from .arguments import refuse_unless

__all__ = ["npu_apply_rotary_pos_emb", "npu_rotary_mul"]


def npu_rotary_mul(
    self: Tensor, r1: Tensor, r2: Tensor, rotary_mode: str = "half", rotate: Tensor | None = None
) -> Tensor:
    refuse_unless("npu_rotary_mul", "rotary_mode", rotary_mode, ["half", "interleave"])
    x = self.float()
    if rotate is not None:
        turned = x @ rotate.float()
    elif rotary_mode == "half":
        first, second = x.chunk(2, -1)
        turned = torch.cat([-second, first], -1)
    else:
        turned = torch.stack([-x[..., 1::2], x[..., 0::2]], -1).flatten(-2)
    return (x * r1.float() + turned * r2.float()).to(self.dtype)


def npu_apply_rotary_pos_emb(
    query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, layout: str = "BSND", rotary_mode: str = "half"
) -> tuple[Tensor, Tensor]:
    """In place. `cos` and `sin` broadcast along the heads, wherever the layout has them."""
    refuse_unless("npu_apply_rotary_pos_emb", "rotary_mode", rotary_mode, ["half", "interleave"])
    for heads in query, key:
        heads.copy_(npu_rotary_mul(heads, cos, sin, rotary_mode))
    return query, key

"""GELU, and SwiGLU alone and between two quantised matmuls."""

import torch
from torch import Tensor

from .arguments import refuse_given, refuse_unless, require
from .encodings import saturate
from .quantize import quantize_rows

__all__ = ["npu_dequant_swiglu_quant", "npu_fast_gelu", "npu_gelu", "npu_swiglu"]


def npu_gelu(self: Tensor, *, approximate: str = "none") -> Tensor:
    return torch.nn.functional.gelu(self, approximate=approximate)


def npu_fast_gelu(self: Tensor) -> Tensor:
    wide = self.float()
    return (wide * torch.sigmoid(1.702 * wide)).to(self.dtype)


def npu_swiglu(self: Tensor, dim: int = -1) -> Tensor:
    require(self.shape[dim] % 2 == 0, "npu_swiglu", f"axis {dim} must be of even length, not {self.shape[dim]}")
    gate, value = self.float().tensor_split(2, dim)
    return (torch.nn.functional.silu(gate) * value).to(self.dtype).contiguous()


def npu_dequant_swiglu_quant(
    x: Tensor,
    *,
    weight_scale: Tensor | None = None,
    activation_scale: Tensor | None = None,
    bias: Tensor | None = None,
    quant_scale: Tensor | None = None,
    quant_offset: Tensor | None = None,
    group_index: Tensor | None = None,
    activate_left: bool = False,
    quant_mode: int = 0,
    dst_type: torch.dtype | None = None,
    round_mode: int | None = None,
    activate_dim: int | None = None,
    swiglu_mode: int = 0,
    clamp_limit: float = 7.0,
    glu_alpha: float = 1.702,
    glu_bias: float = 1.0,
) -> tuple[Tensor, Tensor]:
    """What the card leaves undefined is zero: rows after the last group, and the scales of a static quantisation."""
    name = "npu_dequant_swiglu_quant"
    refuse_unless(name, "dst_type", dst_type, [None, torch.int8])
    refuse_unless(name, "round_mode", round_mode, [None, 0])
    refuse_unless(name, "activate_dim", activate_dim, [None, -1, x.dim() - 1])
    refuse_unless(name, "quant_mode", quant_mode, [0, 1])
    refuse_unless(name, "swiglu_mode", swiglu_mode, [0, 1, 2])
    if group_index is not None:
        refuse_given(f"{name}, with group_index,", bias=bias)
    require(x.shape[-1] % 2 == 0, name, f"the last axis must be of even length, not {x.shape[-1]}")
    rows = x.flatten(0, -2)
    counts = [len(rows)] if group_index is None else group_index.tolist()
    used = sum(counts)
    require(min(counts) >= 0 and used <= len(rows), name, f"group_index must count at most the {len(rows)} rows")
    group_of_row = torch.arange(len(counts)).repeat_interleave(torch.tensor(counts)).to(x.device)

    def by_row(table: Tensor) -> Tensor:
        return table.float().reshape(len(counts), -1)[group_of_row]

    wide = (rows[:used] + bias if bias is not None and bias.dtype == torch.int32 else rows[:used]).float()
    if weight_scale is not None:
        wide = wide * by_row(weight_scale)
    if activation_scale is not None:
        wide = wide * activation_scale.reshape(-1, 1)[:used]
    if bias is not None and bias.dtype != torch.int32:
        wide = wide + bias.float()

    if swiglu_mode == 1:
        gate, value = wide[:, 0::2], wide[:, 1::2]
    else:
        left, right = wide.tensor_split(2, -1)
        gate, value = (left, right) if activate_left else (right, left)
    if swiglu_mode == 0:
        active = torch.nn.functional.silu(gate) * value
    else:
        gate = gate.clamp(max=clamp_limit)
        active = gate * torch.sigmoid(glu_alpha * gate) * (value.clamp(-clamp_limit, clamp_limit) + glu_bias)

    result = torch.zeros(len(rows), active.shape[-1], dtype=torch.int8, device=x.device)
    scale = torch.zeros(len(rows), dtype=torch.float32, device=x.device)
    if quant_mode == 1:
        result[:used], scale[:used] = quantize_rows(
            active if quant_scale is None else active * by_row(quant_scale), torch.int8
        )
    else:
        active = active if quant_scale is None else active / by_row(quant_scale)
        result[:used] = saturate(active if quant_offset is None else active + by_row(quant_offset), torch.int8)
    return result.reshape(*x.shape[:-1], active.shape[-1]), scale.reshape(x.shape[:-1])

"""Quantisation to integers and to the MX formats."""

import math

import torch
from torch import Tensor

from .arguments import refuse_unless, require
from .encodings import FRACTAL_NZ, SCALE_BITS, is_nz, pack_nibbles, pack_scale, saturate

__all__ = ["npu_dynamic_mx_quant", "npu_dynamic_quant", "npu_quantize", "npu_trans_quant_param"]

_STORED_AS = {torch.qint8: torch.int8, torch.quint8: torch.uint8, torch.qint32: torch.int32}
_INTEGERS = [*_STORED_AS, *_STORED_AS.values(), torch.quint4x2]

# torch_npu numbers the types that torch lacks from 256, in ACL's order.
_FLOAT4_E2M1 = 296
_FLOAT8 = {291: torch.float8_e5m2, 292: torch.float8_e4m3fn}


def quantize_rows(x: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """Symmetric, with a scale for each row of the last axis."""
    scale = x.abs().amax(-1, keepdim=True) / (7 if dtype == torch.quint4x2 else 127)
    return saturate(x / scale, dtype), scale.squeeze(-1)


def _pack_int4(operator: str, values: Tensor, as_nz: bool = False) -> Tensor:
    require(values.shape[-1] % 8 == 0, operator, f"for int4 the last axis must be a multiple of 8: {values.shape[-1]}")
    pairs = pack_nibbles(values)
    if as_nz:
        import torch_npu

        # A fractal's row is 32 bytes whatever they hold, so the cast comes before the change of type.
        pairs = torch_npu.npu_format_cast(pairs, FRACTAL_NZ)
    return pairs.view(torch.int32)


def npu_quantize(
    self: Tensor,
    scales: Tensor,
    zero_points: Tensor | None,
    dtype: torch.dtype,
    axis: int = 1,
    div_mode: bool = True,
) -> Tensor:
    name = "npu_quantize"
    refuse_unless(name, "dtype", dtype, _INTEGERS)
    if not div_mode:
        require(-2 <= axis < max(self.dim(), 2), name, f"without div_mode, axis {axis} is out of range")
        axis = -2 if axis == -2 else -1

    def along_axis(values: Tensor) -> Tensor:
        if values.numel() == 1:
            return values.float().reshape(())
        require(values.numel() == self.shape[axis], name, f"{values.numel()} values do not suit axis {axis}")
        return values.float().reshape(-1, *[1] * (self.dim() - 1 - axis % self.dim()))

    scaled = self.float() / along_axis(scales) if div_mode else self.float() * along_axis(scales)
    if zero_points is not None:
        scaled += along_axis(zero_points)
    result = saturate(scaled, _STORED_AS.get(dtype, dtype))
    return _pack_int4(name, result, is_nz(self)) if dtype == torch.quint4x2 else result


def npu_dynamic_quant(
    input: Tensor,
    *,
    smooth_scales: Tensor | None = None,
    group_index: Tensor | None = None,
    dst_type: torch.dtype | None = None,
    quant_mode: str = "pertoken",
    dst_type_max: float = 0.0,
) -> tuple[Tensor, Tensor]:
    name = "npu_dynamic_quant"
    refuse_unless(name, "dst_type", dst_type, [None, torch.int8, torch.quint4x2])
    refuse_unless(name, "quant_mode", quant_mode, ["pertoken"])
    refuse_unless(name, "dst_type_max", dst_type_max, [0])
    require(input.dim() > 1, name, "the input must have at least two axes")
    wide = input.float()
    if group_index is not None:
        counts = torch.tensor([0, *group_index.tolist()]).diff()
        covers = bool((counts >= 0).all()) and int(counts.sum()) == math.prod(input.shape[:-1])
        require(covers, name, "group_index must rise to the number of rows")
        require(smooth_scales is not None, name, "group_index needs smooth_scales")
        if smooth_scales is not None:
            smooth_scales = smooth_scales.repeat_interleave(counts.to(input.device), 0).reshape(input.shape)
    if smooth_scales is not None:
        wide = wide * smooth_scales.float()
    result, scale = quantize_rows(wide, dst_type or torch.int8)
    return _pack_int4(name, result) if dst_type == torch.quint4x2 else result, scale


def _encode_e2m1(x: Tensor) -> Tensor:
    """The magnitudes are 0 to 2 by halves, then 3, 4 and 6. Ties go to the even code."""
    size = x.abs().nan_to_num()
    code = torch.where(size < 2, (size * 2).round(), torch.where(size < 4, size.round() + 2, (size / 2).round() + 4))
    return (code.clamp(max=7) + 8 * x.signbit()).to(torch.uint8)


def npu_dynamic_mx_quant(
    input: Tensor,
    *,
    axis: int = -1,
    round_mode: str = "rint",
    dst_type: torch.dtype | int = _FLOAT4_E2M1,
    block_size: int = 32,
    scale_alg: int | None = 0,
    dst_type_max: float = 0.0,
    max_low_bound: float = 0.0,
) -> tuple[Tensor, Tensor]:
    """The scales are E8M0 codes. Those of two neighbouring blocks lie together, in a new last axis."""
    name = "npu_dynamic_mx_quant"
    refuse_unless(name, "dst_type", dst_type, [_FLOAT4_E2M1, *_FLOAT8, *_FLOAT8.values()])
    refuse_unless(name, "round_mode", round_mode, ["rint"])
    refuse_unless(name, "scale_alg", scale_alg, [None, 0])
    refuse_unless(name, "dst_type_max", dst_type_max, [0])
    refuse_unless(name, "max_low_bound", max_low_bound, [0])
    require(block_size in range(32, 1025, 32), name, "block_size must be a multiple of 32, up to 1024")
    float8 = _FLOAT8.get(dst_type) if isinstance(dst_type, int) else dst_type
    require(float8 is not None or input.shape[-1] % 2 == 0, name, "for float4 the last axis must be of even length")
    greatest = 6 if float8 is None else torch.finfo(float8).max
    length = input.shape[axis]
    padded = torch.nn.functional.pad(input.float().movedim(axis, -1), (0, -length % (2 * block_size)))
    blocks = padded.unflatten(-1, (-1, block_size))
    exponent = blocks.abs().amax(-1, keepdim=True).view(torch.int32) >> 23 & 255
    code = torch.where(exponent == 255, 255, (exponent - int(math.log2(greatest))).clamp(min=0))
    scaled = blocks * torch.where(code == 255, torch.nan, torch.exp2(127.0 - code))
    scaled = scaled.flatten(-2)[..., :length].movedim(-1, axis).clamp(-greatest, greatest).contiguous()
    scales = code.to(torch.uint8).squeeze(-1).unflatten(-1, (-1, 2)).movedim(-2, axis % input.dim()).contiguous()
    return pack_nibbles(_encode_e2m1(scaled)) if float8 is None else scaled.to(float8), scales


def npu_trans_quant_param(scale: Tensor, offset: Tensor | None = None, round_mode: int | None = 0) -> Tensor:
    refuse_unless("npu_trans_quant_param", "round_mode", round_mode, [None, 0, 1])
    if round_mode == 1:
        bits = scale.float().contiguous().view(torch.int32)
        last_kept = (bits & -SCALE_BITS) != 0
        scale = (bits + (~SCALE_BITS >> 1) + last_kept).view(torch.float32)
    return pack_scale(scale, offset)

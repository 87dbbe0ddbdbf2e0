"""How narrow numbers and scales are stored."""

import torch
from torch import Tensor

SCALE_BITS = -0x2000
"""The cube's output stage keeps the top 19 bits of a float32 scale."""
OFFSET_SHIFT = 37
SIGNED_RESULT = 1 << 46
FRACTAL_NZ = 29


def is_nz(x: Tensor) -> bool:
    if x.device.type == "cpu":
        return False
    import torch_npu

    return int(torch_npu.get_npu_format(x)) == FRACTAL_NZ


def saturate(x: Tensor, dtype: torch.dtype) -> Tensor:
    """Rounds to the nearest integer, ties to even. NaN gives 0, and int4 comes as int8."""
    if dtype == torch.quint4x2:
        return x.nan_to_num().round_().clamp_(-8, 7).to(torch.int8)
    limits = torch.iinfo(dtype)
    rounded = x.nan_to_num().round_().clamp_(limits.min, limits.max)
    # float32 cannot hold the greatest int32.
    return rounded.long().clamp_(max=limits.max).int() if dtype == torch.int32 else rounded.to(dtype)


def pack_nibbles(x: Tensor) -> Tensor:
    """Two to a byte along the last axis, the first in the low bits."""
    return ((x[..., 0::2] & 15) | (x[..., 1::2] << 4)).contiguous()


def unpack_int4(x: Tensor) -> Tensor:
    """Each int32 holds eight along the last axis, or along the one before it if the matrix is a transposed view."""
    if x.stride(-2) == 1 and x.stride(-1) != 1:
        return unpack_int4(x.mT.contiguous()).mT
    return torch.stack([(x << (28 - 4 * place)) >> 28 for place in range(8)], -1).flatten(-2).to(torch.int8)


def pack_scale(scale: Tensor, offset: Tensor | None) -> Tensor:
    word = scale.float().contiguous().view(torch.int32).long() & (0xFFFFFFFF & SCALE_BITS) | SIGNED_RESULT
    return word if offset is None else word | (offset.round().clamp(-256, 255).long() & 0x1FF) << OFFSET_SHIFT


def unpack_scale(word: Tensor) -> tuple[Tensor, Tensor]:
    """The scale, and the signed offset of nine bits."""
    word = word.view(torch.int64)
    scale = (((word << 32) >> 32).int() & SCALE_BITS).view(torch.float32)
    return scale, ((word << (64 - 9 - OFFSET_SHIFT)) >> (64 - 9)).float()

"""Quantised and grouped matmuls."""

import itertools
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from .activation import npu_fast_gelu
from .arguments import refuse_given, refuse_unless, require, unimplemented
from .encodings import is_nz, pack_nibbles, pack_scale, saturate, unpack_int4, unpack_scale

__all__ = ["npu_convert_weight_to_int4pack", "npu_grouped_matmul", "npu_quant_matmul", "npu_weight_quant_batchmatmul"]

Tensors = Sequence[Tensor] | None

_QUANTIZED_RESULTS = [torch.int8, torch.int32, torch.float16, torch.bfloat16]
_EXACT_DEPTH = 1024
"""A sum of so many products of int8 is exact in float32, whose matmul is far quicker than that of integers."""
_ACTIVATIONS: dict[int, Callable[[Tensor], Tensor]] = {
    0: lambda x: x,
    1: torch.relu,
    2: lambda x: torch.nn.functional.gelu(x, approximate="tanh"),
    4: npu_fast_gelu,
    5: torch.nn.functional.silu,
}


def _integer_product(operator: str, a: Tensor, b: Tensor) -> Tensor:
    if a.dtype != b.dtype or a.dtype not in (torch.int8, torch.int32):
        unimplemented(operator, f"a product of {a.dtype} and {b.dtype}")
    if a.dtype == torch.int32:
        a, b = unpack_int4(a), unpack_int4(b)
    require(a.shape[-1] == b.shape[-2], operator, f"K is {a.shape[-1]} on the left and {b.shape[-2]} on the right")
    slices = zip(torch.split(a, _EXACT_DEPTH, -1), torch.split(b, _EXACT_DEPTH, -2), strict=True)
    parts = ((left.float() @ right.float()).int() for left, right in slices)
    return sum(parts, next(parts))


def _dequantize(
    total: Tensor, scale: Tensor | None, row_scale: Tensor | None, bias: Tensor | None, dtype: torch.dtype
) -> Tensor:
    """An integer bias comes before the scales and any other after them. The result is float32, or int32 unscaled."""
    if bias is not None and not bias.is_floating_point():
        total, bias = total + bias, None
    if dtype == torch.int32:
        return total
    offset = None
    if scale is not None and not scale.is_floating_point():
        scale, offset = unpack_scale(scale)
    result = total.float() if scale is None else total.float() * scale.float()
    if offset is not None and dtype == torch.int8:
        result = result.round().clamp(-256, 255) + offset
    if row_scale is not None:
        result = result * row_scale.reshape(-1, 1)
    return result if bias is None else result + bias.float()


def _narrow(x: Tensor, dtype: torch.dtype) -> Tensor:
    return saturate(x, dtype) if dtype == torch.int8 else x.to(dtype)


def npu_quant_matmul(
    x1: Tensor,
    x2: Tensor,
    scale: Tensor,
    *,
    offset: Tensor | None = None,
    pertoken_scale: Tensor | None = None,
    bias: Tensor | None = None,
    output_dtype: torch.dtype | None = None,
    x1_dtype: int | None = None,
    x2_dtype: int | None = None,
    pertoken_scale_dtype: int | None = None,
    scale_dtype: int | None = None,
    group_sizes: list[int] | None = None,
    y_scale: Tensor | None = None,
) -> Tensor:
    name = "npu_quant_matmul"
    refuse_given(name, x1_dtype=x1_dtype, x2_dtype=x2_dtype, scale_dtype=scale_dtype, y_scale=y_scale)
    refuse_given(name, pertoken_scale_dtype=pertoken_scale_dtype, group_sizes=any(group_sizes or []) or None)
    dtype = output_dtype or torch.int8
    refuse_unless(name, "output_dtype", dtype, _QUANTIZED_RESULTS)
    if scale.shape[:-1].numel() != 1:
        unimplemented(name, "a scale for each group along K")
    if offset is not None and (dtype != torch.int8 or pertoken_scale is not None):
        unimplemented(name, "offset, except for an int8 result without pertoken_scale")
    if not scale.is_floating_point() and offset is not None:
        scale = unpack_scale(scale)[0]
    # The cube applies these scales itself, with its own precision.
    if scale.dtype == torch.float32 and pertoken_scale is None and dtype in (torch.int8, torch.float16):
        scale = pack_scale(scale, offset)
    return _narrow(_dequantize(_integer_product(name, x1, x2), scale, pertoken_scale, bias, dtype), dtype)


def _antiquantize(weight: Tensor, scale: Tensor, offset: Tensor | None, group_size: int = 0) -> Tensor:
    """In the type of the scales, which have a row for each group along K. Without a size, the groups are equal."""
    values = (unpack_int4(weight) if weight.dtype == torch.int32 else weight).to(scale.dtype)
    depth, columns = values.shape

    def spread(table: Tensor) -> Tensor:
        rows = table.reshape(-1, min(columns, table.numel()))
        return rows if len(rows) == 1 else rows.repeat_interleave(group_size or depth // len(rows), 0)[:depth]

    return (values if offset is None else values + spread(offset)) * spread(scale)


def npu_convert_weight_to_int4pack(weight: Tensor, inner_k_tiles: int = 0) -> Tensor:
    name = "npu_convert_weight_to_int4pack"
    if is_nz(weight) or weight.dtype != torch.int32:
        unimplemented(name, "a weight that is in NZ or is not int32")
    require(weight.shape[-1] % 8 == 0, name, f"the last axis must be a multiple of 8, not {weight.shape[-1]}")
    return pack_nibbles(weight.to(torch.int8)).view(torch.int32)


def npu_weight_quant_batchmatmul(
    x: Tensor,
    weight: Tensor,
    antiquant_scale: Tensor,
    antiquant_offset: Tensor | None = None,
    quant_scale: Tensor | None = None,
    quant_offset: Tensor | None = None,
    bias: Tensor | None = None,
    antiquant_group_size: int = 0,
    inner_precise: int = 0,
    weight_dtype: int | None = None,
) -> Tensor:
    name = "npu_weight_quant_batchmatmul"
    refuse_given(name, quant_scale=quant_scale, quant_offset=quant_offset, weight_dtype=weight_dtype)
    refuse_unless(name, "weight.dtype", weight.dtype, [torch.int8, torch.int32])
    refuse_unless(name, "antiquant_scale.dtype", antiquant_scale.dtype, [x.dtype])
    groups = -(-x.shape[-1] // antiquant_group_size) if antiquant_group_size else 1
    require(antiquant_scale.shape[:-1].numel() == groups, name, f"antiquant_scale must have {groups} rows")
    wide = _antiquantize(weight, antiquant_scale, antiquant_offset, antiquant_group_size).float()
    return (x.float() @ wide if bias is None else torch.addmm(bias.float(), x.float(), wide)).to(x.dtype)


def _group_ranges(group_list: Tensor | list[int], kind: int, length: int) -> list[tuple[int, slice]]:
    """The number of each group, and its part of the axis that is divided."""
    entries = group_list.tolist() if isinstance(group_list, Tensor) else list(group_list)
    numbers = [number for number, _ in entries] if kind == 2 else range(len(entries))
    ends = entries if kind == 0 else itertools.accumulate([size for _, size in entries] if kind == 2 else entries)
    bounds = [0, *ends]
    rule = f"group_list, of type {kind}, must divide an axis of {length}, but its groups end at {bounds[1:]}"
    require(bounds == sorted(bounds) and bounds[-1] <= length, "npu_grouped_matmul", rule)
    return [(number, slice(*ends)) for number, ends in zip(numbers, itertools.pairwise(bounds), strict=True)]


def npu_grouped_matmul(
    x: Sequence[Tensor],
    weight: Sequence[Tensor],
    *,
    bias: Tensors = None,
    scale: Tensors = None,
    offset: Tensors = None,
    antiquant_scale: Tensors = None,
    antiquant_offset: Tensors = None,
    per_token_scale: Tensors = None,
    group_list: Tensor | list[int] | None = None,
    activation_input: Tensors = None,
    activation_quant_scale: Tensors = None,
    activation_quant_offset: Tensors = None,
    split_item: int | None = 0,
    group_type: int | None = None,
    group_list_type: int | None = 0,
    act_type: int | None = 0,
    tuning_config: list[int] | None = None,
    output_dtype: torch.dtype | None = None,
    x_dtype: int | None = None,
    weight_dtype: int | None = None,
    scale_dtype: int | None = None,
    per_token_scale_dtype: int | None = None,
) -> list[Tensor]:
    """Rows after the last group, which the card leaves undefined, are zero. `tuning_config` changes no value."""
    name = "npu_grouped_matmul"
    refuse_given(name, offset=offset, activation_input=activation_input, activation_quant_scale=activation_quant_scale)
    refuse_given(name, activation_quant_offset=activation_quant_offset, x_dtype=x_dtype, weight_dtype=weight_dtype)
    refuse_given(name, scale_dtype=scale_dtype, per_token_scale_dtype=per_token_scale_dtype)
    refuse_unless(name, "split_item", split_item, [None, 0, 1, 2, 3])
    refuse_unless(name, "group_type", group_type, [None, -1, 0, 2])
    refuse_unless(name, "group_list_type", group_list_type, [None, 0, 1, 2])
    refuse_unless(name, "act_type", act_type or 0, _ACTIVATIONS)
    dtype = output_dtype or x[0].dtype
    is_stacked = len(weight) == 1 and weight[0].dim() == 3
    is_joined = split_item in (2, 3)

    def of_group(tensors: Tensors, group: int) -> Tensor | None:
        return None if not tensors else tensors[0][group] if is_stacked else tensors[group]

    def multiply(a: Tensor, b: Tensor, group: int, row_scale: Tensor | None) -> Tensor:
        column_scale, own_bias = of_group(scale, group), of_group(bias, group)
        if a.dtype not in (torch.float16, torch.bfloat16, torch.float32):
            refuse_unless(name, "output_dtype", dtype, _QUANTIZED_RESULTS)
            if column_scale is not None and column_scale.shape[:-1].numel() != 1:
                unimplemented(name, "a scale for each group along K")
            result = _dequantize(_integer_product(name, a, b), column_scale, row_scale, own_bias, dtype)
        else:
            refuse_given(f"{name}, with x of {a.dtype},", scale=scale, per_token_scale=per_token_scale)
            if (weight_scale := of_group(antiquant_scale, group)) is not None:
                b = _antiquantize(b, weight_scale, of_group(antiquant_offset, group))
            require(b.dtype == a.dtype, name, f"x is {a.dtype} and weight {b.dtype}, which needs antiquant_scale")
            result = a.float() @ b.float()
            result = result if own_bias is None else result + own_bias.float()
        return _narrow(_ACTIVATIONS[act_type or 0](result), dtype)

    weights = weight[0] if is_stacked else weight
    if group_type == -1 or group_list is None or len(x) > 1:
        require(len(x) == len(weights), name, f"{len(x)} of x and {len(weights)} of weight need a group_list")
        results = [multiply(a, weights[g], g, per_token_scale[g] if per_token_scale else None) for g, a in enumerate(x)]
        return [torch.cat(results)] if is_joined else results

    ranges = _group_ranges(group_list, group_list_type or 0, x[0].shape[1 if group_type == 2 else 0])
    if group_type == 2:
        refuse_given(f"{name}, with group_type=2,", bias=bias, scale=scale, antiquant_scale=antiquant_scale)
        parts = [weight[0][part] for _, part in ranges] if len(weight) == 1 else weight
        results = [multiply(x[0][:, part], b, g, None) for (g, part), b in zip(ranges, parts, strict=True)]
        return [torch.stack(results)] if is_joined else results

    has_all = group_list_type == 2 or len(ranges) == len(weights)
    require(has_all, name, f"group_list has {len(ranges)} groups, and weight {len(weights)}")
    results = [
        multiply(x[0][part], weights[g], g, per_token_scale[0][part] if per_token_scale else None) for g, part in ranges
    ]
    if not is_joined:
        return results
    return [torch.nn.functional.pad(torch.cat(results), (0, 0, 0, len(x[0]) - ranges[-1][1].stop))]

"""Routing of tokens to experts."""

import math

import torch
from torch import Tensor

from .arguments import refuse_unless, require

__all__ = ["npu_moe_gating_top_k_softmax", "npu_moe_token_permute", "npu_moe_token_unpermute"]


def npu_moe_gating_top_k_softmax(
    x: Tensor, finished: Tensor | None = None, k: int = 1
) -> tuple[Tensor, Tensor, Tensor]:
    """Of equal experts the first is taken. A finished row gets the number of experts as its indices."""
    experts = x.shape[-1]
    require(0 < k <= experts, "npu_moe_gating_top_k_softmax", f"k must be from 1 to {experts}, not {k}")
    weights, order = x.float().softmax(-1).sort(dim=-1, descending=True, stable=True)
    chosen = order[..., :k].int().contiguous()
    if finished is not None:
        chosen = chosen.masked_fill(finished.unsqueeze(-1), experts)
    rows = math.prod(x.shape[:-1])
    places = torch.arange(rows * k, dtype=torch.int32).reshape(k, rows).T.contiguous().reshape(chosen.shape)
    return weights[..., :k].to(x.dtype).contiguous(), chosen, places.to(x.device)


def npu_moe_token_permute(
    tokens: Tensor, indices: Tensor, num_out_tokens: int | None = None, padded_mode: bool = False
) -> tuple[Tensor, Tensor]:
    """The tokens in their experts' order, and the place that each element of `indices` went to."""
    refuse_unless("npu_moe_token_permute", "padded_mode", padded_mode, [False])
    require(len(indices) == len(tokens), "npu_moe_token_permute", "indices must have a row for each token")
    order = indices.flatten().argsort(stable=True)
    return tokens[order[: num_out_tokens or None] // math.prod(indices.shape[1:])], order.argsort().int()


def npu_moe_token_unpermute(
    permuted_tokens: Tensor,
    sorted_indices: Tensor,
    probs: Tensor | None = None,
    padded_mode: bool = False,
    restore_shape: list[int] | None = None,
) -> Tensor:
    """A token that was dropped counts as zero. `restore_shape` has a meaning only in padded mode."""
    refuse_unless("npu_moe_token_unpermute", "padded_mode", padded_mode, [False])
    with_zeros = torch.nn.functional.pad(permuted_tokens, (0, 0, 0, 1))
    restored = with_zeros[sorted_indices.long().clamp(max=len(permuted_tokens))]
    if probs is None:
        return restored
    weighted: Tensor = restored.float().unflatten(0, probs.shape) * probs.float().unsqueeze(-1)
    return weighted.sum(1).to(permuted_tokens.dtype)

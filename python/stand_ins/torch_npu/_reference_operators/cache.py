"""Updates by index, and the paged cache of keys and values.

A cache is [blocks, block size, heads, head size], or in NZ [blocks, heads * head size / C0, block size, C0].
"""

import torch
from torch import Tensor

from .arguments import refuse_given, refuse_unless, require
from .encodings import is_nz

__all__ = ["npu_gather_pa_kv_cache", "npu_scatter_nd_update", "npu_scatter_nd_update_", "npu_scatter_pa_kv_cache"]


def npu_scatter_nd_update_(self: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    name = "npu_scatter_nd_update_"
    depth = indices.shape[-1]
    require(depth <= self.dim(), name, f"an index has {depth} parts, but the tensor has {self.dim()} axes")
    shape = indices.shape[:-1] + self.shape[depth:]
    require(updates.numel() == shape.numel(), name, f"updates must be {list(shape)}, not {list(updates.shape)}")
    return self.index_put_(indices.long().unbind(-1), updates.reshape(shape))


def npu_scatter_nd_update(self: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    return npu_scatter_nd_update_(self.clone(), indices, updates)


def npu_scatter_pa_kv_cache(
    key: Tensor,
    value: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    slot_mapping: Tensor,
    *,
    compress_lens: Tensor | None = None,
    compress_seq_offsets: Tensor | None = None,
    seq_lens: Tensor | None = None,
    cache_mode: str | None = "PA_NZ",
) -> None:
    """A token with a negative slot is skipped."""
    name = "npu_scatter_pa_kv_cache"
    refuse_given(name, compress_lens=compress_lens, compress_seq_offsets=compress_seq_offsets, seq_lens=seq_lens)
    refuse_unless(name, "cache_mode", cache_mode, [None, "Norm", "PA_NZ"])
    require(key.dim() == 3 and slot_mapping.shape == key.shape[:1], name, "key must have 3 axes, and a slot a token")
    kept = slot_mapping >= 0
    slots = slot_mapping[kept].long()
    for tokens, cache in (key, key_cache), (value, value_cache):
        by_slot = cache.transpose(1, 2) if cache_mode == "PA_NZ" else cache
        fits = by_slot.shape[2:].numel() == tokens.shape[1:].numel()
        require(fits, name, f"a cache of {list(cache.shape)} does not suit cache_mode={cache_mode!r} and these tokens")
        size = by_slot.shape[1]
        by_slot[slots // size, slots % size] = tokens[kept].reshape(len(slots), *by_slot.shape[2:])


def npu_gather_pa_kv_cache(
    key_cache: Tensor,
    value_cache: Tensor,
    block_tables: Tensor,
    seq_lens: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    seq_offset: Tensor | None = None,
    is_seq_lens_cumsum: bool = False,
) -> None:
    """A sequence starts with the block that its offset lies in. A block that the cache lacks gives zeros."""
    lengths = seq_lens.cpu().long().diff() if is_seq_lens_cumsum else seq_lens.cpu().long()
    sequence = torch.arange(len(lengths)).repeat_interleave(lengths)[: len(key)]
    position = torch.arange(len(sequence)) - (lengths.cumsum(0) - lengths)[sequence]
    tables = torch.nn.functional.pad(block_tables.long(), (0, 1), value=-1)
    for tokens, cache in (key, key_cache), (value, value_cache):
        by_slot = cache.transpose(1, 2) if is_nz(key_cache) else cache
        blocks, size = by_slot.shape[:2]
        column = position // size + (0 if seq_offset is None else seq_offset.cpu().long()[sequence] // size)
        block = tables[sequence.to(cache.device), column.clamp(max=tables.shape[1] - 1).to(cache.device)]
        found = by_slot[block.clamp(0, blocks - 1), (position % size).to(cache.device)]
        found[(block < 0) | (block >= blocks)] = 0
        tokens[: len(found)] = found.reshape(len(found), *tokens.shape[1:])

"""Normalisation by the root mean square of the axes that gamma has."""

import torch
from torch import Tensor

from .arguments import require

__all__ = ["npu_add_rms_norm", "npu_gemma_rms_norm", "npu_rms_norm", "npu_rms_norm_backward"]


def _normalize(operator: str, x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    while gamma.dim() > 1 and gamma.shape[0] == 1:
        gamma = gamma[0]
    require(x.shape[-gamma.dim() :] == gamma.shape, operator, "gamma must have the shape of the input's last axes")
    wide = x.float()
    rstd = 1 / torch.sqrt(wide.square().mean(tuple(range(-gamma.dim(), 0)), keepdim=True) + epsilon)
    return wide * rstd, rstd


def npu_rms_norm(self: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    normal, rstd = _normalize("npu_rms_norm", self, gamma, epsilon)
    return (normal * gamma.float()).to(self.dtype), rstd


def npu_rms_norm_backward(dy: Tensor, self: Tensor, gamma: Tensor, rstd: Tensor) -> tuple[Tensor, Tensor]:
    """The gradients of the input, and of gamma in float32."""
    normal, scaled = self.float() * rstd, dy.float() * gamma.float()
    along_normal = (scaled * normal).mean(tuple(range(-gamma.dim(), 0)), keepdim=True)
    return ((scaled - normal * along_normal) * rstd).to(self.dtype), (dy.float() * normal).sum_to_size(gamma.shape)


def npu_gemma_rms_norm(self: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    normal, rstd = _normalize("npu_gemma_rms_norm", self, gamma, epsilon)
    return (normal * (1 + gamma.float())).to(self.dtype), rstd


def npu_add_rms_norm(x1: Tensor, x2: Tensor, gamma: Tensor, epsilon: float = 1e-6) -> tuple[Tensor, Tensor, Tensor]:
    total = x1 + x2
    normal, rstd = _normalize("npu_add_rms_norm", total, gamma, epsilon)
    # Unlike npu_rms_norm, the vendor's kernel rounds before it applies gamma.
    return (normal.to(total.dtype).float() * gamma.float()).to(total.dtype), rstd, total

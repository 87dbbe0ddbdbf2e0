"""cubelab's stand-in for torchair, which comes with torch_npu. There is no graph engine: a graph runs call by call."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch_npu import _missing

from torchair.configs.compiler_config import CompilerConfig
from torchair.core.utils import logger

__all__ = ["CompilerConfig", "get_npu_backend", "logger"]
__getattr__ = _missing.names_of(__name__)


def _call_by_call(graph: torch.fx.GraphModule, example_inputs: Sequence[Any]) -> Callable[..., Any]:
    return graph.forward


def get_npu_backend(*, compiler_config: CompilerConfig | None = None) -> Callable[..., Any]:
    """A backend for torch.compile."""
    return _call_by_call

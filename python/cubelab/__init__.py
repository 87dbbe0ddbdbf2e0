"""Ascend C kernels, the matmul library and the data tools, on NumPy arrays and CPU torch tensors."""

from pathlib import Path

from . import _native
from ._arrays import DataWarning
from ._compare import Comparison, compare
from ._device import Finding, KernelError, KernelWarning, Site
from ._kernel import Kernel, Out, Workspace, load_kernel
from ._layouts import dequantize_mx, from_nz, pack, quantize_mx, to_nz, unpack
from ._matmul import WrongResult, matmul
from ._native import CompileError
from ._operator import Input, Operator, OperatorRun, Output, Tiling, load_op
from ._timing import Prediction, predict, tune

__version__ = _native.VERSION

PREFIX = Path(__file__).parent
"""Where the tools, the headers and the CMake packages are."""

__all__ = [
    "PREFIX",
    "Comparison",
    "CompileError",
    "DataWarning",
    "Finding",
    "Input",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Operator",
    "OperatorRun",
    "Out",
    "Output",
    "Prediction",
    "Site",
    "Tiling",
    "Workspace",
    "WrongResult",
    "compare",
    "dequantize_mx",
    "from_nz",
    "load_kernel",
    "load_op",
    "matmul",
    "pack",
    "predict",
    "quantize_mx",
    "to_nz",
    "tune",
    "unpack",
]

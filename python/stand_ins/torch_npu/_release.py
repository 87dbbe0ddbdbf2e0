"""Which of torch_npu's releases the stand-in follows, where they differ."""

import os
import re

import torch

from torch_npu._library import options

FIRST_TO_KEEP_STRIDES = (26, 1)


def choose() -> None:
    """By default it is the release that has torch's own version number."""
    release = os.environ.get("CUBELAB_TORCH_NPU") or ("26.0" if torch.__version__ < "2.11.0a0" else "26.1")
    numbers = re.fullmatch(r"(\d+)\.(\d+)(\.\d+)?", release)
    if numbers is None:
        raise ImportError(f"CUBELAB_TORCH_NPU is '{release}', not a release of torch_npu such as 26.0 or 26.1")
    options.keeps_strides = (int(numbers[1]), int(numbers[2])) >= FIRST_TO_KEEP_STRIDES

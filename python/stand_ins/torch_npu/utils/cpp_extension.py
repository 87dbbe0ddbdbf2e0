from collections.abc import Sequence
from typing import Any

from torch.utils.cpp_extension import CppExtension

from torch_npu._library import PACKAGE

PYTORCH_NPU_INSTALL_PATH = str(PACKAGE)


def NpuExtension(name: str, sources: Sequence[str], *args: Any, **kwargs: Any) -> Any:
    """A setuptools extension that builds against torch and torch_npu."""
    ours = {
        "include_dirs": [str(PACKAGE / "include"), str(PACKAGE / "include/third_party/acl/inc")],
        "library_dirs": [str(PACKAGE / "lib")],
        "libraries": ["torch_npu"],
    }
    return CppExtension(name, sources, *args, **kwargs | {key: [*kwargs.get(key, []), *ours[key]] for key in ours})

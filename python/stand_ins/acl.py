"""cubelab's stand-in for pyACL. It has only the call by which tests choose their cases."""

import ctypes
import os
from typing import NoReturn


def get_soc_name() -> str:
    prefix = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    function = ctypes.CDLL(os.path.join(prefix, "lib/libcubelab.so")).aclrtGetSocName
    function.restype = ctypes.c_char_p
    return str(function().decode())


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"acl.{name} is not in cubelab's stand-in for pyACL; see docs/torch.md")

from collections.abc import Callable
from typing import NoReturn


def names_of(module: str) -> Callable[[str], NoReturn]:
    """A `__getattr__` that says whose gap a missing name is."""

    def refuse(name: str) -> NoReturn:
        raise AttributeError(f"{module}.{name} is not in cubelab's stand-in for torch_npu; see docs/torch.md")

    return refuse

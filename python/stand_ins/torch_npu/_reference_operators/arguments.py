"""Checks of arguments. As in torch_npu, a wrong one is a RuntimeError."""

from collections.abc import Collection
from typing import Any, NoReturn


def require(condition: bool, operator: str, rule: str) -> None:
    if not condition:
        raise RuntimeError(f"{operator}: {rule}")


def unimplemented(operator: str, what: str) -> NoReturn:
    raise NotImplementedError(f"cubelab's {operator} does not implement {what}")


def refuse_given(operator: str, **arguments: Any) -> None:
    """An empty list means the same as None."""
    for name, value in arguments.items():
        if value is not None and not (isinstance(value, list | tuple) and not value):
            unimplemented(operator, name)


def refuse_unless(operator: str, name: str, value: Any, implemented: Collection[Any]) -> None:
    if value not in implemented:
        unimplemented(operator, f"{name}={value!r}")

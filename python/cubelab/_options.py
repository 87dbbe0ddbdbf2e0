"""Keyword arguments as the command line's options."""

from collections.abc import Mapping, Sequence

import numpy as np

from ._arrays import DType, type_name
from ._device import chosen_chip

Option = str | int | Sequence[str] | Sequence[int] | DType


def _text(name: str, value: Option) -> str:
    if "dtype" in name:
        return type_name(value)
    return ",".join(map(str, np.ravel(value)))


def settings_of(options: Mapping[str, Option]) -> dict[str, str]:
    """None and False leave an option out."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    settings = {name.replace("_", "-"): _text(name, value) for name, value in given.items()}
    return settings | {"chip": chosen_chip(settings.get("chip"))}

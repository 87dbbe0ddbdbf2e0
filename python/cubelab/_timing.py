"""The time of the library's kernel on the card, as the model predicts it."""

import json
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._device import LOCK
from ._options import Option, settings_of


@dataclass(frozen=True)
class Prediction:
    """Printing it gives the text of the command."""

    predicted_us: float
    config: dict[str, str | int]
    """Options for `matmul`, `predict` and `tune`."""
    bound: str
    model_error: str
    """How far `predicted_us` can be trusted."""
    details: dict[str, Any] = field(repr=False)
    """All that the command gives with `--json`."""
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def _prediction(report: str, text: str) -> Prediction:
    details = json.loads(report)
    error = details["model_error"]["text"]
    return Prediction(details["predicted_us"], details["config"], details["bound"], error, details, text)


def predict(m: int, n: int, k: int, **options: Option) -> Prediction:
    """Times the kernel without data. `options` are those of `cubelab predict`."""
    with LOCK:
        return _prediction(*_native.predict((m, n, k), settings_of(options)))


def tune(m: int, n: int, k: int, **options: Option) -> Prediction:
    """The configuration that the model rates fastest, of those that `options` leave open."""
    with LOCK:
        return _prediction(*_native.tune((m, n, k), settings_of(options)))

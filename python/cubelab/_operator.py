"""Calling a registered operator on arrays."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, DType, as_numpy, data_warnings, from_native, is_array, to_native, type_name
from ._device import LOCK, Finding, KernelWarning, chosen_check, chosen_chip, findings_of, gated, raise_findings

_Path = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Input:
    """An array that the operator gets in another type or format. With a `shape`, it is laid out already."""

    array: Array
    dtype: DType | None = None
    format: str | None = None
    shape: Sequence[int] | None = None


@dataclass(frozen=True)
class Output:
    """What the operator is not to infer of an output."""

    dtype: DType | None = None
    shape: Sequence[int] | None = None
    format: str | None = None


@dataclass(frozen=True)
class Tiling:
    """What the operator's tiling chose. There is no key when the outputs are empty."""

    tiling_key: int | None
    blocks: int
    workspace_bytes: int
    missed_closed_library: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class OperatorRun(Tiling):
    """An output is an array, a list of them, or None if it was left out or the launch was stopped."""

    outputs: dict[str, Any]
    findings: tuple[Finding, ...]
    predicted_us: float | None


def _members(value: object) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _paths(paths: Iterable[_Path] | _Path) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _extents(name: str, shape: Sequence[int] | None) -> list[int] | None:
    if shape is None:
        return None
    extents = np.atleast_1d(np.asarray(shape))
    if extents.size > 0 and (extents.ndim > 1 or extents.dtype.kind not in "iu" or extents.min() < 0):
        raise ValueError(f"the shape of {name} is {shape!r}, and not a list of sizes such as (8, 128)")
    return list(map(int, extents))


def _native_tensor(name: str, value: object) -> tuple[Any, str | None, Sequence[int] | None, str | None]:
    if isinstance(value, Output):
        return None, None if value.dtype is None else type_name(value.dtype), _extents(name, value.shape), value.format
    given: Any = value if isinstance(value, Input) else Input(value)  # type: ignore[arg-type]
    if not is_array(given.array) and not isinstance(given.array, np.generic):
        raise TypeError(
            f"{name} takes an array, Input, Output, a list of those or None, not {type(given.array).__name__}"
        )
    array, dtype = as_numpy(given.array), None if given.dtype is None else type_name(given.dtype)
    if array.dtype == np.bool_:
        array, dtype = array.view(np.uint8), dtype or "bool"
    return to_native(array), dtype, _extents(name, given.shape), given.format


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _attribute_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=_plain)


def _tiling_of(account: Mapping[str, Any]) -> dict[str, Any]:
    return {member.name: account[member.name] for member in fields(Tiling)}


def _array_of(value: Any) -> Any:
    return value.array if isinstance(value, Input) else value


class Operator:
    """What load_op gives. Inputs are passed in order or by name, and attributes and outputs by name."""

    def __init__(self, loaded: _native.LoadedOperator) -> None:
        self._loaded = loaded
        self.definition: dict[str, Any] = json.loads(loaded.definition())
        self.name: str = self.definition["name"]
        self.chip: str = self.definition["chip"]

    def __str__(self) -> str:
        return self._loaded.describe()

    def __call__(self, *inputs: object, **named: Any) -> Any:
        """Gives the output, or a tuple of them. Takes the keywords of `run`."""
        __tracebackhide__ = True
        run = self._run(inputs, **named)
        raise_findings(run.findings)
        outputs = tuple(run.outputs.values())
        return outputs[0] if len(outputs) == 1 else outputs

    def run(self, *inputs: object, raises: bool = True, **named: Any) -> OperatorRun:
        """Also takes deterministic, check, baseline and werror. An input that the kernel writes is changed in place."""
        __tracebackhide__ = True
        run = self._run(inputs, **named)
        if raises:
            raise_findings(run.findings)
        return run

    def tile(self, *inputs: object, deterministic: bool = False, **named: object) -> Tiling:
        """Builds no kernel."""
        with data_warnings(), LOCK:
            account = json.loads(self._loaded.tile(*self._split(self._by_name(inputs, named)), deterministic))
        return Tiling(**_tiling_of(account))

    def _run(
        self,
        inputs: Sequence[object],
        /,
        *,
        deterministic: bool = False,
        check: bool | None = None,
        baseline: _Path | None = None,
        werror: bool | None = None,
        **named: object,
    ) -> OperatorRun:
        __tracebackhide__ = True
        given = self._by_name(inputs, named)
        with data_warnings(), gated(baseline, werror):
            _native.prepare_device(self.chip, chosen_check(check))
            account = {}
            try:
                text, outputs, changed = self._loaded.run(*self._split(given), deterministic)
                account = json.loads(text)
            finally:
                report = _native.take_findings(account.get("stopped", False))
        if account["warnings"]:
            warnings.warn(account["warnings"], KernelWarning, stacklevel=3)
        for name, member, data, dtype, shape in changed:
            # A list that was left out has no array to change.
            for value in _members(given.get(name))[member : member + 1]:
                target = as_numpy(_array_of(value))
                if not target.flags.writeable:
                    raise ValueError(f"the kernel wrote to {name}, which is read-only")
                target[...] = from_native((data, dtype), shape, target)
        arrays = (_array_of(member) for value in given.values() for member in _members(value))
        like = next(filter(is_array, arrays), np.empty(0))
        results: dict[str, Any] = {}
        for output in self.definition["outputs"]:
            own = [
                from_native((data, dtype), shape, like)
                for name, _, data, dtype, shape in outputs
                if name == output["name"]
            ]
            results[output["name"]] = None if not own else own if output["presence"] == "list" else own[0]
        findings = findings_of(json.loads(report)["findings"])
        return OperatorRun(
            **_tiling_of(account), outputs=results, findings=findings, predicted_us=account["predicted_us"]
        )

    def _by_name(self, inputs: Sequence[object], named: Mapping[str, object]) -> dict[str, object]:
        names = [entry["name"] for entry in self.definition["inputs"]]
        if len(inputs) > len(names):
            raise TypeError(f"{self.name} has {len(names)} inputs, and {len(inputs)} are given")
        if twice := named.keys() & names[: len(inputs)]:
            raise TypeError(f"{self.name} got {', '.join(sorted(twice))} twice")
        return dict(zip(names, inputs, strict=False)) | dict(named)

    def _split(self, given: Mapping[str, object]) -> tuple[dict[str, list[Any]], dict[str, str]]:
        """The tensors and the attributes."""
        attribute_names = {entry["name"] for entry in self.definition["attributes"]}
        tensor_names = {entry["name"] for entry in self.definition["inputs"] + self.definition["outputs"]}
        tensors, attributes = {}, {}
        for name, value in given.items():
            is_tensor = any(isinstance(member, Output) or is_array(_array_of(member)) for member in _members(value))
            if name in tensor_names or (is_tensor and name not in attribute_names):
                tensors[name] = [_native_tensor(name, member) for member in _members(value)]
            elif value is not None or name not in attribute_names:
                attributes[name] = _attribute_text(value)
        return tensors, attributes


def load_op(
    directory: _Path,
    name: str | None = None,
    *,
    chip: str | None = None,
    include_dirs: Iterable[_Path] | _Path = (),
    defines: Mapping[str, object] | None = None,
    sources: Iterable[_Path] | _Path = (),
) -> Operator:
    """Builds the host code of the operator in `directory`, through the cache. Kernels are built as calls need them."""
    macros = [f"{macro}={value}" for macro, value in (defines or {}).items()]
    with gated():
        loaded = _native.load_operator(
            os.fspath(directory),
            name or "",
            chosen_chip(chip),
            _paths(include_dirs),
            macros,
            _paths(sources),
        )
    if loaded.warnings():
        warnings.warn(loaded.warnings(), KernelWarning, stacklevel=2)
    return Operator(loaded)

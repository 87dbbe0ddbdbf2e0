"""Settings. Those that choose how CANN compiles its own operators are accepted, and have nothing to act on."""

from collections.abc import Mapping

from torch_npu._library import options

__all__ = ["config", "conv", "is_jit_compile_false", "matmul", "set_compile_mode", "set_op_timeout_ms", "set_option"]


class _Config:
    @property
    def allow_internal_format(self) -> bool:
        return bool(options.allow_internal_format)

    @allow_internal_format.setter
    def allow_internal_format(self, is_allowed: bool) -> None:
        options.allow_internal_format = is_allowed


class _Matmul:
    __slots__ = ()

    @property
    def allow_hf32(self) -> bool:
        return bool(options.allow_matmul_hf32)

    @allow_hf32.setter
    def allow_hf32(self, is_allowed: bool) -> None:
        options.allow_matmul_hf32 = is_allowed


class _Conv:
    allow_hf32 = True  # allowed, but never used


config, matmul, conv = _Config(), _Matmul(), _Conv()
_compiles_just_in_time = False


def set_compile_mode(jit_compile: bool = False) -> None:
    global _compiles_just_in_time
    _compiles_just_in_time = jit_compile


def is_jit_compile_false() -> bool:
    return not _compiles_just_in_time


def set_option(option: Mapping[str, object]) -> None:
    if "ALLOW_INTERNAL_FORMAT" in option:
        config.allow_internal_format = option["ALLOW_INTERNAL_FORMAT"] == "enable"
    if "ALLOW_MATMUL_HF32" in option:
        matmul.allow_hf32 = option["ALLOW_MATMUL_HF32"] == "enable"


def set_op_timeout_ms(timeout: int) -> None:
    """A deadlock is found at once, with no time-out."""

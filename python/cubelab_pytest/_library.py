"""libcubelab's interface for test runners, which model/runtime/test_runner.h describes."""

from __future__ import annotations

import ctypes
import json
import os
import typing
from typing import Any

Results = typing.Dict[str, Any]  # noqa: UP006 (Python 3.8)


class Library:
    def __init__(self, path: str, mode: int = 0) -> None:
        self._functions = ctypes.CDLL(path, mode)
        self._beginning = self._call("CubelabBeginTests")

    @classmethod
    def if_loaded(cls) -> Library | None:
        """The one that the tests use, from wherever they have loaded it."""
        try:
            return cls("libcubelab.so", os.RTLD_NOLOAD)
        except (OSError, AttributeError):  # or a release that has no such interface, and sets the exit status itself
            return None

    def take_results(self, has_test_ended: bool) -> Results:
        """With the path of the "library", or an "error"."""
        return {**self._call("CubelabTakeResults", has_test_ended), **self._beginning}

    def clear_streams(self) -> None:
        self._functions.CubelabClearStreams()

    def end_tests(self, **run: object) -> Results:
        return self._call("CubelabEndTests", json.dumps(run).encode())

    def _call(self, name: str, *arguments: object) -> Results:
        function = self._functions[name]
        function.restype = ctypes.c_char_p
        return dict(json.loads(function(*arguments)))

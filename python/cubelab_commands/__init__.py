"""The wheel's two commands. They are a package of their own so that starting one does not import NumPy."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(Path(__file__).parent.parent / "cubelab" / "bin" / name, [name, *sys.argv[1:]])


def cubelab() -> NoReturn:
    _become("cubelab")


def compiler() -> NoReturn:
    _become("cubelab-c++")

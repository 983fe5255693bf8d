"""The decorators of compiled code.

Python calls a `kernel`; kernels call `compiled` functions. Neither may allocate: without numba's
reference counting they compile and run much faster. Scratch space is passed in.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_PACKAGE = Path(__file__).parents[1]


def compiled(function: Function) -> Function:
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, but always merged into its caller, which keeps vectors in registers."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compiled on first use, cached on disk, and run without the GIL."""
    # numba's cache misses a change in another file. It files entries by name, so the name
    # carries a digest of all that a kernel may import: its own folder, the world and the tables,
    # and for one from outside the simulator, the rules.
    function.__qualname__ += "_" + _digest(Path(inspect.getfile(function)).parent)
    options: dict[str, Any] = {"cache": True, "nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))


@cache
def _digest(folder: Path) -> str:
    sim = _PACKAGE / "sim"
    folders = [folder, sim / "world", _PACKAGE / "game"]
    folders += [] if folder.is_relative_to(sim) else [sim / "rules"]
    files = [Path(__file__), *(file for each in folders for file in sorted(each.glob("*.py")))]
    files += [_PACKAGE / "macro.py"] if sim / "rules" in folders else []
    sources = b"".join(file.read_bytes() for file in files)
    # numba does not key its cache on bounds checking either.
    checked = repr(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]
    return hashlib.sha256(sources + checked.encode()).hexdigest()[:12]

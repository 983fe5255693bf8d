"""The decorators of compiled code.

Python calls a `kernel`; kernels call `compiled` functions. Neither may allocate: without numba's
reference counting they compile and run much faster. Scratch space is passed in.
"""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending

Function = TypeVar("Function", bound=Callable[..., Any])

intrinsic: Any = extending.intrinsic  # its own annotations count the typing context as an argument
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_IMPORT = re.compile(r"^from (orebound[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def compiled(function: Function) -> Function:
    return cast(Function, extending.register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, but always merged into its caller, which keeps vectors in registers."""
    return cast(Function, extending.register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compiled on first use, cached on disk, and run without the GIL."""
    # numba's cache misses a change in another file, or in bounds checking. It files entries by
    # name, so the name carries a digest of both.
    function.__qualname__ += "_" + _digest(function.__module__)
    options: dict[str, Any] = {"cache": True, "nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))


@cache
def _digest(module: str) -> str:
    """Of a module's source, and of all of ours that it imports."""
    names = [module]
    for name in names:
        names += [each for each in _imports(name) if each not in names]
    checked = repr(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]
    return hashlib.sha256("".join([checked, *map(_source, names)]).encode()).hexdigest()[:12]


@cache
def _imports(module: str) -> list[str]:
    found = []
    for parent, names in _IMPORT.findall(_source(module)):
        found += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in dict.fromkeys(found) if name in sys.modules and name != "orebound"]


@cache
def _source(module: str) -> str:
    return Path(inspect.getfile(sys.modules[module])).read_text(encoding="utf-8")

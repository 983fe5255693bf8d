"""The decorators of compiled code.

Python calls a `kernel`; kernels call `compiled` functions. Neither may allocate: without numba's
reference counting they compile and run much faster. Scratch space is passed in, and arguments
go by position.
"""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba import extending, types
from numba.core import codegen, compiler, event
from numba.core.registry import cpu_target
from numba.core.typing import templates

intrinsic: Any = extending.intrinsic  # its own annotations count the typing context as an argument
signed: Any = np.int64  # in compiled code `int` keeps a small unsigned type, which would wrap
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_IMPORT = re.compile(r"^from (orebound[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def compiled[F: Callable[..., Any]](function: F) -> F:
    return _offer(function, forceinline=False)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """As `compiled`, but always merged into its caller, which keeps vectors in registers."""
    return _offer(function, forceinline=True)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compiled on first use, cached on disk, and run without the GIL."""
    # numba's cache misses a change in another file, or in bounds checking. It files entries by
    # name, so the name carries a digest of both.
    function.__qualname__ += "_" + _digest(function.__module__)
    options: dict[str, Any] = {"cache": True, "nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    return cast(F, numba.njit(**options)(function))


class _Part(codegen.JITCodeLibrary):
    """Left as it is until a kernel takes it in.

    numba would optimise and assemble it with all that it calls, and again in each of its callers.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _offer[F: Callable[..., Any]](function: F, forceinline: bool) -> F:
    """Lets kernels call a function. Python still calls the original."""

    @cache
    def build(kinds: tuple[Any, ...]) -> Any:
        flags: Any = compiler.Flags()
        target = cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline, flags.error_model = forceinline, _OPTIONS["error_model"]
        part = _Part(target.codegen(), function.__qualname__)
        return compiler.compile_extra(
            cpu_target.typing_context, target, function, kinds, None, flags, {}, part
        )

    class Typing(templates.AbstractTemplate):
        key = staticmethod(function)

        def generic(self, kinds: tuple[Any, ...], keywords: Any) -> Any:
            return build(tuple(map(types.unliteral, kinds))).signature

    templates.infer_global(function, types.Function(Typing))

    @extending.lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        built = build(signature.args)
        context.add_linking_libs([built.library])
        return context.call_internal(builder, built.fndesc, signature, values)

    return function


class _Notice(event.Listener):
    """Says once why nothing happens, if a kernel is not in the cache."""

    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith("orebound."):
            self.given = True
            print("Compiling Orebound, once only: this may take a minute.", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())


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

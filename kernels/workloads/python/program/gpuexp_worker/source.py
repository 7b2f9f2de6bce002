"""Loads the user's source as a module."""

from __future__ import annotations

import __future__
import ast
import difflib
import gc
import io
import linecache
import operator
import os
import sys
import types
from typing import Any, Callable

from . import frameworks
from .errors import CellError


def _execute(module: types.ModuleType, path: str, text: str, on_gpu: bool) -> None:
    """Statement by statement, so that a framework is seeded as soon as it is imported."""
    flags = compile(text, path, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
    seeded = None
    for statement in ast.parse(text, path).body:
        if seeded != frameworks.loaded():
            frameworks.seed_all(0, on_gpu)
            seeded = frameworks.loaded()
        exec(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), vars(module))


def load(path: str, text: str, on_gpu: bool) -> types.ModuleType:
    """Runs the text that is stored with the run, whatever the file holds by now."""
    name = os.path.splitext(os.path.basename(path))[0]
    name = name if name.isidentifier() and name not in (*sys.modules, *frameworks.NAMES) else "gpuexp_source"
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(path))
    # Triton and tracebacks read the source through this cache, which keeps an entry that has no date.
    linecache.cache[path] = (len(text), None, io.StringIO(text, newline=None).readlines(), path)
    try:
        _execute(module, path, text, on_gpu)
    except ModuleNotFoundError as error:
        raise CellError(
            f"{os.path.basename(path)} needs the module '{error.name}', which {sys.executable} lacks; "
            "install it, or name another Python under `interpreter`"
        ) from None
    gc.freeze()  # a collection then skips the frameworks' million objects
    return module


def find_function(module: types.ModuleType, name: str) -> Callable[..., Any]:
    try:
        function = operator.attrgetter(name)(module)
    except AttributeError:
        function = None
    if callable(function):
        return function
    names = [key for key, value in vars(module).items() if callable(value)]
    hint = "".join(f"; did you mean '{close}'?" for close in difflib.get_close_matches(name, names, 1))
    raise CellError(f"{os.path.basename(str(module.__file__))} has no function '{name}'{hint}")

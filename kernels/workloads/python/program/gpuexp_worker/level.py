"""A function with its variables and the maker of its inputs."""

from __future__ import annotations

import dataclasses
import decimal
import inspect
import json
import os
import re
import time
import types
from collections.abc import Iterator
from typing import Any, Callable, Optional

from . import frameworks, library, source, values
from .errors import CellError

SCENARIO_FOLDER = os.getcwd()


@dataclasses.dataclass
class Description:
    """As function.c writes it."""

    path: str
    text: str
    function: str
    inputs: str
    interpreter: str
    variables: dict[str, Any]
    environment: dict[str, Optional[str]]
    on_gpu: bool
    rounds_to: Optional[str]

    def key(self) -> str:
        return json.dumps([self.function, self.inputs, self.variables, self.on_gpu], sort_keys=True)

    def shares_process(self, other: Description) -> bool:
        return all(
            getattr(self, key) == getattr(other, key) for key in ("path", "interpreter", "environment")
        )


@dataclasses.dataclass
class Arguments:
    """What the inputs' function returned."""

    positional: tuple[Any, ...]
    named: dict[str, Any]

    def items(self) -> list[tuple[str, Any]]:
        return [
            (f"inputs[{key!r}]", value) for key, value in (*enumerate(self.positional), *self.named.items())
        ]

    def walk(self) -> Iterator[tuple[str, values.Leaf, Any]]:
        for name, value in self.items():
            yield from values.walk(value, name)

    def leaves(self) -> Iterator[tuple[str, values.Leaf]]:
        return ((name, leaf) for name, leaf, _ in self.walk())

    def fingerprints(self) -> dict[str, object]:
        return {name: values.fingerprint(leaf) for name, leaf in self.leaves()}


def _typed(value: Any) -> Any:
    """A scenario keeps as text all but the plainest spelling of a number."""
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[+-]?(0|[1-9][0-9]*|[0-9]*[.][0-9]+|[0-9]+[.])([eE][+-]?[0-9]+)?", value):
        number = float(value)
        return int(decimal.Decimal(value)) if "." not in value and number.is_integer() else number
    return {"true": True, "false": False}.get(value.lower(), value)


def _taken(function: Callable[..., Any], offered: dict[str, Any], given: Arguments) -> dict[str, Any]:
    """Those of the offered values that the function names, in any letter case, and is not given anyway."""
    try:
        signature = inspect.signature(function)
        bound = signature.bind_partial(*given.positional, **given.named).arguments
    except (TypeError, ValueError):  # it is built in, or the call itself will say what does not fit
        return {}
    return {
        name: offered[name.lower()]
        for name, parameter in signature.parameters.items()
        if name.lower() in offered
        and name not in bound
        and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }


class Level:
    """A process has one source, and one Level for each description, which its cell and the checks share."""

    _module: Optional[types.ModuleType] = None
    _all: dict[str, Level] = {}
    _active: Optional[Level] = None
    _switches_of_source: list[Any] = []

    @classmethod
    def of(cls, description: Description) -> Level:
        if cls._module is None:
            path = os.path.normpath(os.path.join(SCENARIO_FOLDER, description.path))
            cls._module = source.load(path, description.text, description.on_gpu)
            cls._switches_of_source = frameworks.read_switches()
        if description.key() not in cls._all:
            cls._all[description.key()] = cls(description, cls._module)
        return cls._all[description.key()]

    def __init__(self, description: Description, module: types.ModuleType) -> None:
        self.on_gpu = description.on_gpu
        self.function = source.find_function(module, description.function)
        self.inputs: Callable[..., Any] = tuple
        if description.inputs:
            self.inputs = source.find_function(module, description.inputs)
        self.offered = {name: _typed(value) for name, value in description.variables.items()}
        self.offered["device"] = "cuda" if self.on_gpu else "cpu"
        self.for_inputs = _taken(self.inputs, {**self.offered, "seed": 0}, Arguments((), {}))
        self.for_function: Optional[dict[str, Any]] = None
        self.recipe = (description.inputs, self.for_inputs)
        self.first_call_s: Optional[float] = None
        self.switches = self._switches_of_source

    def activate(self) -> None:
        """Gives it the framework's switches as it left them, so that no level runs with another's."""
        if Level._active is not self:
            if Level._active:
                Level._active.switches = frameworks.read_switches()
            frameworks.write_switches(self.switches)
            Level._active = self

    def wait(self, value: Any) -> None:
        for array in values.jax_arrays(value):
            array.is_deleted() or array.block_until_ready()
        if self.on_gpu:
            library.call(library.gpu_wait)

    def make_inputs(self, seed: int) -> Arguments:
        self.activate()
        imported = frameworks.loaded()
        frameworks.seed_all(seed, self.on_gpu)
        made = self.inputs(
            **{key: seed if key.lower() == "seed" else v for key, v in self.for_inputs.items()}
        )
        if frameworks.loaded() != imported:  # it has imported a framework, which was not seeded
            return self.make_inputs(seed)
        self.wait(made)
        if isinstance(made, dict) and all(isinstance(key, str) for key in made):
            arguments = Arguments((), made)
        else:
            arguments = Arguments(made if isinstance(made, tuple) else (made,), {})
        if self.for_function is None:
            self.for_function = _taken(self.function, self.offered, arguments)
        return arguments

    def keywords(self, arguments: Arguments) -> dict[str, Any]:
        return {**arguments.named, **(self.for_function or {})}

    def call(self, arguments: Arguments, seed: int) -> Any:
        """An untimed call, in which random numbers are the same for all levels."""
        self.activate()
        frameworks.compile_each_shape()
        frameworks.seed_all(seed ^ 0x2AAAAAAA, self.on_gpu)
        start_s = time.monotonic()
        result = self.function(*arguments.positional, **self.keywords(arguments))
        is_lazy = inspect.isgenerator(result) or inspect.isawaitable(result)
        if is_lazy or type(result) in (map, filter, zip):
            raise CellError(
                f"the function returns a {type(result).__name__}, whose work has not been done yet"
            )
        self.wait(result)
        if self.first_call_s is None:
            self.first_call_s = time.monotonic() - start_s
        return result

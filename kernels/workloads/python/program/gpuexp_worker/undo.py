"""Gives each call its arguments as they were made, or new data in the same objects."""

from __future__ import annotations

import copy
import dataclasses
import functools
import types
from typing import Any, Callable, Optional

from . import values
from .arrays import Array
from .level import Arguments

Undo = Callable[[], object]
GRADIENT = ".grad"


def places(arguments: Arguments) -> dict[str, object]:
    """Where each array lies that can be written to, and its form."""
    return {
        name: (value.data_ptr() if values.is_tensor(value) else leaf.address, leaf.dtype, leaf.shape)
        for name, leaf, value in arguments.walk()
        if isinstance(leaf, Array) and (leaf.is_writable or values.is_tensor(value))
    }


def can_undo(changed: set[str], before: dict[str, object], after: dict[str, object]) -> bool:
    """The last two are places. A gradient that has appeared can be taken away again."""
    return all(
        before[name] == after.get(name) if name in before else name.removesuffix(GRADIENT) in before
        for name in changed
    )


def _undo_writes(leaf: Array, value: Any) -> Undo:
    if leaf.is_writable:
        return functools.partial(leaf.fill_from, leaf.copy())
    return functools.partial(value.detach().copy_, value.detach().clone())


def prepare(arguments: Arguments, changed: set[str]) -> list[Undo]:
    """For arguments that no call has had yet, and changes that can be undone."""
    found = {name: (leaf, value) for name, leaf, value in arguments.walk() if isinstance(leaf, Array)}
    undos = [_undo_writes(*found[name]) for name in sorted(changed & found.keys())]
    owners = [found[name.removesuffix(GRADIENT)][1] for name in changed - found.keys()]
    return [*undos, *(functools.partial(setattr, owner, "grad", None) for owner in owners)]


def has_opaque(value: Any) -> bool:
    return any(isinstance(leaf, values.Opaque) for _, leaf in values.leaves(value, ""))


def _fields(value: Any) -> Optional[dict[Any, Any]]:
    """The parts of a container that can be built again."""
    if isinstance(value, (list, tuple)):
        return dict(enumerate(value))
    if isinstance(value, dict):
        return value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, types.SimpleNamespace) else None


def with_old_objects(old: Any, new: Any) -> Any:
    """`new`, but for objects such as a model, since a new one may have to be compiled."""
    if not has_opaque(old):
        return new
    was, now = _fields(old), _fields(new)
    if was is None or now is None or was.keys() != now.keys():
        return old
    parts = {key: with_old_objects(was[key], part) for key, part in now.items()}
    if isinstance(new, tuple):
        return getattr(type(new), "_make", tuple)(parts.values())
    merged = copy.copy(new)
    for key, part in parts.items():
        if isinstance(merged, (list, dict)):
            merged[key] = part
        else:
            object.__setattr__(merged, key, part)
    return merged

"""Contiguous numbers on the host or the GPU, whichever framework they came from."""

from __future__ import annotations

import ctypes
import dataclasses
import math
from typing import Any, Optional

from . import library

ELEMENT_BYTES = {"bfloat16": 2, "float16": 2, "float32": 4, "float64": 8}
ELEMENT_BYTES.update({f"{sign}int{8 * size}": size for sign in ("", "u") for size in (1, 2, 4, 8)})

# The types that are held as another, and how many elements of that each takes.
STORED_AS = {
    "bool": ("uint8", 1),
    "complex32": ("float16", 2),
    "complex64": ("float32", 2),
    "complex128": ("float64", 2),
}

# From the coarsest.
FLOATS = ("float8", "bfloat16", "float16", "float32", "float64")


def coarsest(*types: Optional[str]) -> Optional[str]:
    return next((name for name in FLOATS if name in types), None)


def is_supported(dtype: str) -> bool:
    return dtype in ELEMENT_BYTES or dtype in STORED_AS


class _GpuMemory:
    def __init__(self, size_bytes: int) -> None:
        self.address: Optional[int] = library.gpu_allocate(size_bytes)
        self._free = library.gpu_free

    def __del__(self) -> None:
        self._free(self.address)


def host_address(memory: bytearray) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


@dataclasses.dataclass
class Array:
    """It has at least one element. Only a copy on the host can be pickled."""

    dtype: str
    shape: tuple[int, ...]
    owner: Any  # keeps the memory alive; a bytearray is the memory itself
    pointer: int = 0
    on_gpu: bool = False
    is_writable: bool = False  # the memory is that of the user's object, not of a contiguous copy
    rounds_to: Optional[str] = None  # the type that the numbers had before
    is_builtin: bool = False  # Python's own numbers, which do not show the precision that they came from

    @property
    def type(self) -> str:
        return STORED_AS.get(self.dtype, (self.dtype, 1))[0]

    @property
    def count(self) -> int:
        return math.prod(self.shape) * STORED_AS.get(self.dtype, (self.dtype, 1))[1]

    @property
    def size_bytes(self) -> int:
        return self.count * ELEMENT_BYTES[self.type]

    @property
    def address(self) -> int:
        return host_address(self.owner) if isinstance(self.owner, bytearray) else self.pointer

    @property
    def precision(self) -> Optional[str]:
        return coarsest(self.type, self.rounds_to)

    def checksum(self) -> int:
        if not self.on_gpu:
            return int(library.checksum(self.address, ELEMENT_BYTES[self.type], self.count))
        checksum = ctypes.c_uint64()
        library.call(library.gpu_checksum, self.address, ELEMENT_BYTES[self.type], self.count, checksum)
        return checksum.value

    def fill_from(self, other: Array) -> None:
        if self.on_gpu or other.on_gpu:
            library.call(library.gpu_copy, self.address, other.address, self.size_bytes)
        else:
            ctypes.memmove(self.address, other.address, self.size_bytes)

    def copy(self, to_host: bool = False) -> Array:
        """In memory that no framework can hand out again. It goes to the host if the GPU lacks the room."""
        memory = _GpuMemory(self.size_bytes) if self.on_gpu and not to_host else None
        if memory and memory.address:
            copy = dataclasses.replace(self, owner=memory, pointer=memory.address)
        else:
            copy = dataclasses.replace(self, owner=bytearray(self.size_bytes), on_gpu=False)
        copy.fill_from(self)
        return copy

    def on_host(self) -> Array:
        return self.copy(to_host=True) if self.on_gpu else self

    def widened(self, as_float: bool) -> Array:
        narrow, wide = self.on_host(), bytearray(8 * self.count)
        library.widen(narrow.address, self.type.encode(), self.count, as_float, host_address(wide))
        return Array("float64" if as_float else "int64", (self.count,), wide, rounds_to=self.precision)

"""Takes arguments and results apart into named leaves, which can be copied and compared."""

from __future__ import annotations

import array
import collections
import dataclasses
import enum
import itertools
import numbers
import sys
import types
from collections.abc import Iterator, Mapping
from typing import Any, Optional, Union

from .arrays import Array, is_supported

# A tuple or a mapping with more items is one leaf, if they are numbers.
FEW_ITEMS = 64


@dataclasses.dataclass(frozen=True)
class Plain:
    """A value that must be equal, as text."""

    text: str


@dataclasses.dataclass(frozen=True)
class Opaque:
    """An object whose state cannot be read."""

    type_name: str


Leaf = Union[Array, Plain, Opaque]

DONATED = Plain("an array that was donated")
MODEL = Opaque("Module")  # stands beside its parameters, for its code and whatever that keeps
OPTIMIZER = Opaque("Optimizer")


def _is_a(value: Any, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_jax_array(value: Any) -> bool:
    return _is_a(value, "jax", "Array")


def is_tensor(value: Any) -> bool:
    return _is_a(value, "torch", "Tensor")


def _is_labelled(value: Any) -> bool:
    return _is_a(value, "pandas", "Series") or _is_a(value, "pandas", "DataFrame")


def _of_torch(tensor: Any) -> Optional[Array]:
    torch = sys.modules["torch"]
    if tensor.layout != torch.strided or tensor.is_nested or tensor.device.type not in ("cpu", "cuda"):
        return None
    if torch.nn.parameter.is_lazy(tensor):
        return None
    is_float8 = "float8" in str(tensor.dtype)
    dense = (tensor.detach().bfloat16() if is_float8 else tensor.detach()).resolve_conj().resolve_neg()
    dense = dense.contiguous()
    dtype, address = str(dense.dtype).removeprefix("torch."), dense.data_ptr()
    if not is_supported(dtype) or (dense.numel() and not address):
        return None
    is_writable = address == tensor.data_ptr()
    rounds_to = "float8" if is_float8 else None
    return Array(dtype, tuple(dense.shape), dense, address, dense.is_cuda, is_writable, rounds_to)


def _of_numpy_or_cupy(value: Any, module: Any, on_gpu: bool) -> Optional[Array]:
    is_float8 = "float8" in value.dtype.name
    dense = module.asarray(value, "float32" if is_float8 else value.dtype.newbyteorder("="), order="C")
    if not is_supported(dense.dtype.name):
        return None
    address = dense.data.ptr if on_gpu else dense.ctypes.data
    is_writable = (
        address == value.data.ptr if on_gpu else address == value.ctypes.data and value.flags.writeable
    )
    rounds_to = "float8" if is_float8 else None
    return Array(dense.dtype.name, value.shape, dense, address, on_gpu, is_writable, rounds_to)


def _of_jax(value: Any) -> Optional[Array]:
    jax, numpy = sys.modules["jax"], sys.modules["numpy"]
    value = jax.random.key_data(value) if str(value.dtype).startswith("key") else value
    value.block_until_ready()
    if is_supported(value.dtype.name) and [device.platform for device in value.devices()] == ["gpu"]:
        return Array(value.dtype.name, value.shape, value, value.unsafe_buffer_pointer(), on_gpu=True)
    return _of_numpy_or_cupy(numpy.array(value), numpy, on_gpu=False)


def _of_cuda_interface(value: Any) -> Optional[Array]:
    interface = value.__cuda_array_interface__
    kind = {"f": "float", "i": "int", "u": "uint", "c": "complex"}.get(interface["typestr"][1])
    dtype = f"{kind}{8 * int(interface['typestr'][2:])}"
    if interface.get("strides") or not is_supported(dtype):
        return None
    return Array(dtype, tuple(interface["shape"]), value, interface["data"][0], on_gpu=True, is_writable=True)


def _of_numbers(value: Any) -> Optional[Array]:
    """Of a number, or of lists of numbers that are nested evenly."""
    shape: list[int] = []
    items = [value]
    while items and set(map(type, items)) <= {list, tuple} and len(shape) < FEW_ITEMS:
        if len(set(map(len, items))) > 1:
            return None
        shape.append(len(items[0]))
        items = list(itertools.chain.from_iterable(items))
    kinds = set(map(type, items))
    try:
        if all(issubclass(kind, numbers.Integral) for kind in kinds):
            return Array("int64", tuple(shape), bytearray(array.array("q", items)), is_builtin=True)
        if all(issubclass(kind, numbers.Real) for kind in kinds):
            return Array("float64", tuple(shape), bytearray(array.array("d", items)), is_builtin=True)
        if all(issubclass(kind, numbers.Complex) for kind in kinds):
            parts = array.array("d", (part for item in items for part in (item.real, item.imag)))
            return Array("complex128", tuple(shape), bytearray(parts), is_builtin=True)
    except OverflowError:
        pass
    return None


def _as_array(value: Any) -> Optional[Array]:
    if isinstance(value, type) or _is_labelled(value) or _is_a(value, "numpy.ma", "MaskedArray"):
        return None
    if is_tensor(value):
        return _of_torch(value)
    if _is_a(value, "cupy", "ndarray"):
        return _of_numpy_or_cupy(value, sys.modules["cupy"], on_gpu=True)
    if is_jax_array(value):
        return _of_jax(value)
    if hasattr(value, "__cuda_array_interface__"):
        return _of_cuda_interface(value)
    if hasattr(value, "__array__") and "numpy" in sys.modules:
        return _of_numpy_or_cupy(sys.modules["numpy"].asarray(value), sys.modules["numpy"], on_gpu=False)
    if isinstance(value, (array.array, collections.deque)):
        return _of_numbers(list(value))
    return None if isinstance(value, tuple) and len(value) <= FEW_ITEMS else _of_numbers(value)


def _as_plain(value: Any) -> Optional[Plain]:
    if value is None or isinstance(value, (str, bytes, range, enum.Enum)) or _is_a(value, "torch", "dtype"):
        return Plain(repr(value))
    if isinstance(value, bytearray):
        return Plain(repr(bytes(value)))
    if isinstance(value, int):
        return Plain(hex(value))
    if isinstance(value, (set, frozenset)):
        return Plain("{" + ", ".join(sorted(map(repr, value))) + "}")
    if isinstance(value, (list, tuple)) and set(map(type, value)) <= {str}:
        return Plain(repr(list(value)))
    return DONATED if is_jax_array(value) and value.is_deleted() else None


def children(value: Any) -> Optional[list[tuple[str, Any]]]:
    """The parts of a container, each with what its name ends in. None for any other value."""
    if isinstance(value, Mapping) and len(value) > FEW_ITEMS:
        keys = sorted(value, key=repr)
        return [(".keys()", list(map(repr, keys))), (".values()", [value[key] for key in keys])]
    if isinstance(value, Mapping):
        return [(f"[{key!r}]", item) for key, item in value.items()]
    if isinstance(value, (list, tuple, collections.deque)):
        return [(f"[{index}]", item) for index, item in enumerate(value)]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [(f".{field.name}", getattr(value, field.name, None)) for field in dataclasses.fields(value)]
    if _is_a(value, "torch.nn", "Module"):
        state = itertools.chain(value.named_parameters(), value.named_buffers())
        return [("", MODEL), *((f".{key}".replace("._orig_mod", ""), item) for key, item in state)]
    if _is_labelled(value):
        columns = value.items() if value.ndim == 2 else [(None, value)]
        parts = [("" if key is None else f"[{key!r}]", column.to_numpy()) for key, column in columns]
        return [(".index", value.index.tolist()), *parts]
    if _is_a(value, "numpy.ma", "MaskedArray"):
        return [("", value.filled(0)), (".mask", sys.modules["numpy.ma"].getmaskarray(value))]
    if _is_a(value, "numpy", "ndarray"):  # of text or objects
        return [("", value.tolist())]
    if isinstance(value, types.SimpleNamespace):
        return [(f".{key}", item) for key, item in vars(value).items()]
    flat = sys.modules["jax"].tree_util.tree_leaves(value) if "jax" in sys.modules else None
    return [(f"[{i}]", item) for i, item in enumerate(flat)] if flat and flat[0] is not value else None


def _as_opaque(value: Any) -> Opaque:
    if is_tensor(value) and value.layout != sys.modules["torch"].strided:
        return Opaque("sparse Tensor")
    if _is_a(value, "torch.optim", "Optimizer"):
        return OPTIMIZER
    return value if isinstance(value, Opaque) else Opaque(type(value).__name__)


def walk(value: Any, name: str, ancestors: tuple[int, ...] = ()) -> Iterator[tuple[str, Leaf, Any]]:
    """Each leaf with its name and the object behind it. An array borrows that one's memory where it can."""
    plain = _as_plain(value)
    found = _as_array(value) if plain is None or isinstance(value, int) else None
    if found:
        yield name, found if found.count else Plain(f"an empty array of shape {found.shape}"), value
        if is_tensor(value) and value.is_leaf and value.grad is not None:
            yield from walk(value.grad, f"{name}.grad")
    elif plain:
        yield name, plain, value
    elif (
        id(value) not in ancestors
        and not isinstance(value, Opaque)
        and (parts := children(value)) is not None
    ):
        for ending, part in parts:
            yield from walk(part, name + ending, (*ancestors, id(value)))
    else:
        yield name, _as_opaque(value), value


def leaves(value: Any, name: str) -> Iterator[tuple[str, Leaf]]:
    return ((name, leaf) for name, leaf, _ in walk(value, name))


def jax_arrays(value: Any, ancestors: tuple[int, ...] = ()) -> list[Any]:
    if is_jax_array(value):
        return [value]
    parts = children(value) if "jax" in sys.modules and id(value) not in ancestors else None
    return [found for _, part in parts or () for found in jax_arrays(part, (*ancestors, id(value)))]


def fingerprint(leaf: Leaf) -> object:
    """Equal for leaves with equal contents, on either side of the link and in any process."""
    return (leaf.dtype, leaf.shape, leaf.checksum()) if isinstance(leaf, Array) else leaf


def keep(leaf: Leaf, to_host: bool) -> Leaf:
    return leaf.copy(to_host) if isinstance(leaf, Array) else leaf

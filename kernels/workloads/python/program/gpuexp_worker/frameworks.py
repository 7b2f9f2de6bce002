"""The state that frameworks keep for a whole process. None of them is imported here: only those count that
the user's code has imported."""

from __future__ import annotations

import contextlib
import glob
import importlib
import operator
import os
import random
import sys
from typing import Any, Optional

NAMES = ("numpy", "torch", "triton", "cupy", "jax")


def loaded() -> dict[str, Any]:
    return {name: sys.modules[name] for name in NAMES if sys.modules.get(name)}


def prepare_environment() -> None:
    """JAX would take three quarters of the GPU's memory from the other levels."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def seed_all(seed: int, on_gpu: bool) -> None:
    random.seed(seed)
    modules = loaded()
    if "numpy" in modules:
        importlib.import_module("numpy.random").seed(seed)
    if "torch" in modules:
        modules["torch"].manual_seed(seed)
    if "cupy" in modules and on_gpu:
        modules["cupy"].random.seed(seed)


def compile_each_shape() -> None:
    """torch.compile would otherwise treat a cell by the shapes that the cells before it had, and stop
    compiling after eight of them."""
    config = sys.modules.get("torch._dynamo.config")
    if config:
        limit = "recompile_limit" if hasattr(config, "recompile_limit") else "cache_size_limit"
        setattr(config, limit, max(getattr(config, limit), 256))
        setattr(config, "automatic_dynamic_shapes", False)


def release_memory() -> None:
    """Hands back what the allocators hold, since another framework or gpuexp may need it next."""
    modules = loaded()
    if "torch" in modules:
        modules["torch"].cuda.empty_cache()
    if "cupy" in modules:
        modules["cupy"].get_default_memory_pool().free_all_blocks()


def current_stream() -> int:
    modules = loaded()
    torch, cupy = modules.get("torch"), modules.get("cupy")
    stream = torch.cuda.current_stream().cuda_stream if torch and torch.cuda.is_initialized() else 0
    return int(stream or (cupy.cuda.get_current_stream().ptr if cupy else 0))


def cupti_file() -> Optional[str]:
    """The one that a framework has loaded, or else one that pip has installed for it."""
    with open("/proc/self/maps", errors="replace") as maps:
        files = [line[line.index("/") :].strip() for line in maps if "/libcupti" in line]
    for folder in sys.path:
        files += sorted(glob.glob(os.path.join(glob.escape(folder), "nvidia/*/lib/libcupti.so.*")))
    return files[0] if files else None


def versions() -> dict[str, str]:
    found = {f"{name}_version": str(getattr(module, "__version__", "")) for name, module in loaded().items()}
    return {"python_version": sys.version.split()[0], "python": sys.executable, **found}


# PyTorch's switches, as an attribute, or as a function that reads and one that writes. The later ones refine
# the earlier ones.
_SWITCHES = (
    ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    ("is_grad_enabled", "set_grad_enabled"),
    ("get_default_dtype", "set_default_dtype"),
    ("get_num_threads", "set_num_threads"),
    ("are_deterministic_algorithms_enabled", "use_deterministic_algorithms"),
    ("is_anomaly_enabled", "set_anomaly_enabled"),
    ("is_autocast_enabled", "set_autocast_enabled"),
    ("backends.mkldnn.enabled", None),
    ("backends.cuda.preferred_blas_library", "backends.cuda.preferred_blas_library"),
    ("backends.cuda.preferred_linalg_library", "backends.cuda.preferred_linalg_library"),
    ("backends.cuda.flash_sdp_enabled", "backends.cuda.enable_flash_sdp"),
    ("backends.cuda.mem_efficient_sdp_enabled", "backends.cuda.enable_mem_efficient_sdp"),
    ("backends.cuda.math_sdp_enabled", "backends.cuda.enable_math_sdp"),
    ("backends.cuda.cudnn_sdp_enabled", "backends.cuda.enable_cudnn_sdp"),
    ("backends.cuda.matmul.allow_fp16_reduced_precision_reduction", None),
    ("backends.cuda.matmul.allow_bf16_reduced_precision_reduction", None),
    ("backends.cuda.matmul.fp32_precision", None),
    ("backends.cudnn.enabled", None),
    ("backends.cudnn.benchmark", None),
    ("backends.cudnn.deterministic", None),
    ("backends.cudnn.allow_tf32", None),
    ("backends.cudnn.conv.fp32_precision", None),
)


def _read_switch(reader: str, writer: Optional[str]) -> Any:
    """None where PyTorch is absent or lacks it, or refuses to tell because a later one contradicts it."""
    with contextlib.suppress(AssertionError, AttributeError, RuntimeError):
        value = operator.attrgetter(reader)(sys.modules.get("torch"))
        return value() if writer else value
    return None


def read_switches() -> list[Any]:
    return [_read_switch(*switch) for switch in _SWITCHES]


def write_switches(values: list[Any]) -> None:
    for (reader, writer), value in zip(_SWITCHES, values):
        if value is None or value == _read_switch(reader, writer):
            continue
        if writer:
            operator.attrgetter(writer)(sys.modules["torch"])(value)
        else:
            owner, _, name = reader.rpartition(".")
            setattr(operator.attrgetter(owner)(sys.modules["torch"]), name, value)

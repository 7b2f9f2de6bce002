"""gpuexp-python.so, with the types of function.h and arrays.h."""

import ctypes
import enum
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from .errors import CellError

MAX_DRAWS = 8
MESSAGE_FD = 3
ARCHIVE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class Step(enum.IntEnum):
    OPEN = 0
    RESTORE = 1
    CALL = 2
    VERIFY = 3
    RENEW = 4
    FEIGN = 5
    CLOSE = 6


class CallTimes(ctypes.Structure):
    _fields_ = [("start_s", c_double), ("launch_s", c_double), ("wall_s", c_double)]


class Error(ctypes.Structure):
    _fields_ = [("message", c_char * 2048)]

    def __str__(self) -> str:
        return str(self.message, errors="replace")


class ResultPair(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("type", c_char_p),
        ("rounds_to", c_char_p),
        ("count", c_size_t),
        ("tolerance", c_double),
        ("terms", c_double),
        ("inputs_vary", c_bool),
        ("draws", c_uint),
        ("actual", c_void_p * MAX_DRAWS),
        ("expected", c_void_p * MAX_DRAWS),
        ("measure", c_void_p),
    ]


class Judgement(ctypes.Structure):
    _fields_ = [
        ("is_wrong", c_bool),
        ("is_void", c_bool),
        ("moves", c_bool),
        ("tells", c_bool),
        ("is_dwarfed", c_bool),
        ("reason", Error),
    ]


Callback = ctypes.CFUNCTYPE(c_void_p, c_int, c_void_p, c_char_p, POINTER(CallTimes))

_library = ctypes.CDLL(os.path.join(os.path.dirname(ARCHIVE), "gpuexp-python.so"))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    """None for a function of the GPU in a build without CUDA, whose cells have no arrays there."""
    function = getattr(_library, name, None)
    if function:
        function.restype, function.argtypes = result, arguments
    return function


worker_main = _declare("worker_main", c_int, c_char_p)
attach = _declare("gpuexp_python_attach", None, Callback)
judge = _declare("gpuexp_python_judge", c_bool, POINTER(ResultPair), POINTER(Judgement))
draws = _declare("gpuexp_python_draws", c_uint, c_size_t, c_double)
widen = _declare("gpuexp_python_widen", None, c_void_p, c_char_p, c_size_t, c_bool, c_void_p)
checksum = _declare("gpuexp_python_checksum", c_uint64, c_void_p, c_uint, c_size_t)

gpu_wait = _declare("gpuexp_python_gpu_wait", c_bool, POINTER(Error))
gpu_checksum = _declare(
    "gpuexp_python_gpu_checksum", c_bool, c_void_p, c_uint, c_size_t, POINTER(c_uint64), POINTER(Error)
)
gpu_copy = _declare("gpuexp_python_gpu_copy", c_bool, c_void_p, c_void_p, c_size_t, POINTER(Error))
gpu_distance = _declare("gpuexp_python_gpu_distance", c_bool)
gpu_allocate = _declare("gpuexp_python_gpu_allocate", c_void_p, c_size_t)
gpu_free = _declare("gpuexp_python_gpu_free", None, c_void_p)


def call(function: Any, *arguments: Any) -> None:
    """Calls a function whose last parameter is an Error."""
    error = Error()
    if not function(*arguments, error):
        raise CellError(str(error))

"""The relay, which is a C library: binding.c, and the CUDA runtime that a C++ submission gets."""

import ctypes
import json
from ctypes import POINTER, c_char_p, c_float, c_int, c_size_t, c_uint32, c_uint64
from pathlib import Path
from typing import Any

from warpjudge.host import Json

_library = ctypes.CDLL(str(Path(__file__).parents[2] / "python-relay.so"))


def _function(name: str, *parameters: Any, returns: Any = c_int) -> Any:
    function = getattr(_library, name)
    function.argtypes, function.restype = parameters, returns
    return function


await_call = _function("python_await_call")
finish_call = _function("python_finish_call")
_ask = _function("python_ask", c_char_p, returns=c_char_p)
find_kernel = _function("python_find_kernel", c_char_p, c_int, POINTER(c_int))
launch = _function("python_launch", *[c_uint32] * 11, c_char_p, c_uint32)

allocate = _function("cudaMalloc", POINTER(c_uint64), c_size_t)
free = _function("cudaFree", c_uint64)
fill = _function("cudaMemsetAsync", c_uint64, c_int, c_size_t, c_uint64)
copy = _function("cudaMemcpy", c_uint64, c_uint64, c_size_t, c_int)
create_event = _function("cudaEventCreate", POINTER(c_uint64))
record_event = _function("cudaEventRecord", c_uint64, c_uint64)
await_event = _function("cudaEventSynchronize", c_uint64)
time_events = _function("cudaEventElapsedTime", POINTER(c_float), c_uint64, c_uint64)
encode_tensor_map = _function(
    "cuTensorMapEncodeTiled",
    *(c_char_p, c_int, c_uint32, c_uint64),
    *(POINTER(c_uint64), POINTER(c_uint64), POINTER(c_uint32), POINTER(c_uint32)),
    *[c_int] * 4,
)

TO_DEVICE, TO_HOST, ON_DEVICE = 1, 2, 3


def ask(question: Json) -> Json:
    """Asks the judge."""
    answer: Json = json.loads(_ask(json.dumps(question).encode()))
    return answer

"""As much of PyTorch as the host code of a Triton kernel needs: allocation, views, indexing, fills,
copies and item(). There is no arithmetic, so that a library cannot do a submission's work.
"""

import sys
from math import e, inf, nan, pi
from types import SimpleNamespace

from torch import _types, cuda
from torch._creation import (
    arange,
    as_tensor,
    cat,
    empty,
    empty_like,
    eye,
    full,
    full_like,
    is_tensor,
    no_grad,
    ones,
    ones_like,
    stack,
    tensor,
    zeros,
    zeros_like,
)
from torch._missing import Missing, MissingFinder, missing
from torch._tensor import OutOfMemoryError, Tensor
from torch._types import (
    Size,
    bfloat16,
    device,
    dtype,
    finfo,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    iinfo,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)

__all__ = [
    "OutOfMemoryError",
    "Size",
    "Tensor",
    "arange",
    "as_tensor",
    "bfloat16",
    "cat",
    "cuda",
    "device",
    "dtype",
    "e",
    "empty",
    "empty_like",
    "eye",
    "finfo",
    "float8_e4m3fn",
    "float8_e5m2",
    "float16",
    "float32",
    "float64",
    "full",
    "full_like",
    "iinfo",
    "inf",
    "int8",
    "int16",
    "int32",
    "int64",
    "is_tensor",
    "nan",
    "no_grad",
    "ones",
    "ones_like",
    "pi",
    "stack",
    "tensor",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "zeros",
    "zeros_like",
]
__version__ = "2.9.0+warpjudge"
version = SimpleNamespace(cuda="13", hip=None)
inference_mode = no_grad

_ALSO_FUNCTIONS = (
    "as_strided chunk clone flatten narrow numel permute ravel reshape select split squeeze t "
    "transpose unbind unsqueeze"
)
globals().update({name: getattr(Tensor, name) for name in _ALSO_FUNCTIONS.split()})
globals().update(_types.SHORT_NAMES)
sys.meta_path.append(MissingFinder())


def __getattr__(name: str) -> Missing:
    return missing(__name__, name)

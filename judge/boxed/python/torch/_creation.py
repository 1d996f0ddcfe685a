"""The functions that make tensors."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any

from torch import _kernels, _types
from torch._layout import sides_of, wrap
from torch._tensor import Tensor, allocate, from_values
from torch._types import Number
from torch._types import dtype as Dtype


def empty(*sides: Any, dtype: Dtype | None = None, device: Any = None, **options: Any) -> Tensor:
    return allocate(sides_of(sides or [options["size"]]), dtype or _types.float32, device)


def zeros(*sides: Any, **options: Any) -> Tensor:
    return empty(*sides, **options).zero_()


def ones(*sides: Any, **options: Any) -> Tensor:
    return empty(*sides, **options).fill_(1)


def full(
    size: Sequence[int], fill_value: Number, dtype: Dtype | None = None, **options: Any
) -> Tensor:
    return empty(size, dtype=dtype or _types.dtype_of([fill_value]), **options).fill_(fill_value)


def empty_like(input: Tensor, dtype: Dtype | None = None, device: Any = None, **_: Any) -> Tensor:
    return input._new_alike(dtype, device)


def zeros_like(input: Tensor, **options: Any) -> Tensor:
    return empty_like(input, **options).zero_()


def ones_like(input: Tensor, **options: Any) -> Tensor:
    return empty_like(input, **options).fill_(1)


def full_like(input: Tensor, fill_value: Number, **options: Any) -> Tensor:
    return empty_like(input, **options).fill_(fill_value)


def as_tensor(data: Any, dtype: Dtype | None = None, device: Any = None) -> Tensor:
    if isinstance(data, Tensor):
        return data.to(dtype=dtype, device=device)
    return from_values(data, dtype, device)


def tensor(data: Any, dtype: Dtype | None = None, device: Any = None, **_: Any) -> Tensor:
    made = as_tensor(data, dtype, device)
    return made.clone() if made is data else made


def arange(
    start: Number,
    end: Number | None = None,
    step: Number = 1,
    *,
    dtype: Dtype | None = None,
    device: Any = None,
) -> Tensor:
    start, end = (0, start) if end is None else (start, end)
    count = max(math.ceil((end - start) / step), 0)
    made = allocate([count], dtype or _types.dtype_of([start, end, step]), device)
    _kernels.torch_arange[(-(-count // _kernels.BLOCK),)](
        made._on_device(), count, float(start), float(step), BLOCK=_kernels.BLOCK
    )
    return made


def eye(n: int, m: int | None = None, **options: Any) -> Tensor:
    m = n if m is None else m
    made = zeros(n, m, **options)
    made.as_strided([min(n, m)], [m + 1]).fill_(1)
    return made


def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    first = tensors[0]
    shape = list(first.shape)
    shape[wrap(dim, first.ndim)] = sum(part.size(dim) for part in tensors)
    made = first.new_empty(shape)
    for place, part in zip(
        made.split([part.size(dim) for part in tensors], dim), tensors, strict=True
    ):
        if part.shape != place.shape or part.dtype is not made.dtype:
            raise RuntimeError(
                f"cat needs one dtype, and shapes that differ only in dimension {dim}"
            )
        place.copy_(part)
    return made


def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return cat([part.unsqueeze(dim) for part in tensors], dim)


def is_tensor(value: Any) -> bool:
    return isinstance(value, Tensor)


@contextlib.contextmanager
def no_grad(*_: Any) -> Iterator[None]:
    yield

"""A tensor: a view of device memory. One that says it is on the cpu is there too, but no kernel of
the submission may be given it.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from torch import _kernels, _types
from torch._layout import Layout, runs_of, sides_of, wrap
from torch._types import Number, Size
from torch._types import device as Device
from torch._types import dtype as Dtype
from warpjudge import host
from warpjudge.errors import refuse

CPU, CUDA = Device("cpu"), Device("cuda", 0)
SHOWN_ELEMENTS = 1000
SHOWN_EDGE = 3


class OutOfMemoryError(RuntimeError):
    pass


class Memory:
    def __init__(self, address: int, owner: host.Host | None = None) -> None:
        self.address, self.owner = address, owner

    def __del__(self) -> None:
        if self.owner:
            self.owner.free(self.address)


def allocate(shape: Sequence[int], dtype: Dtype, device: Any) -> Tensor:
    if min(shape, default=0) < 0:
        raise RuntimeError(f"a tensor cannot have the shape {list(shape)}")
    size = math.prod(shape) * dtype.itemsize
    address = host.current().allocate(size)
    if size and not address:
        raise OutOfMemoryError(f"CUDA out of memory. Tried to allocate {size} bytes")
    place = CPU if device is None or Device(device) == CPU else CUDA
    return Tensor(Memory(address, host.current()), dtype, Layout.dense(shape), place)


def from_values(data: Any, dtype: Dtype | None, device: Any) -> Tensor:
    shape, values = [], [data]
    while values and isinstance(values[0], (list, tuple, range)):
        shape.append(len(values[0]))
        if any(len(row) != shape[-1] for row in values):
            raise ValueError(f"expected sequences of length {shape[-1]}")
        values = [value for row in values for value in row]
    values = [value.item() if isinstance(value, Tensor) else value for value in values]
    made = allocate(shape, dtype or _types.dtype_of(values), device)
    if values:
        host.current().upload(made.data_ptr(), b"".join(map(made.dtype.pack, values)))
    return made


def _store(to: Tensor, source: Tensor | None, bits: int = 0) -> None:
    """Copies a source of the same shape, or stores `bits`, with a kernel."""
    runs = runs_of(to._layout, (to if source is None else source)._layout)
    if len(runs) > _kernels.RANK:
        for index in range(len(to)):
            _store(to[index], None if source is None else source[index], bits)
        return
    dense = all(strides == (1, 1) for _, strides in runs)
    runs = [(1, (0, 0))] * (_kernels.RANK - len(runs)) + runs
    _kernels.torch_copy[(-(-to.numel() // _kernels.BLOCK),)](
        *(to._on_device(), None if source is None else source._on_device(), bits, to.numel()),
        *(side for side, _ in runs[1:]),
        *(strides[which] for which in (0, 1) for _, strides in runs),
        DENSE=dense,
        BLOCK=_kernels.BLOCK,
    )


class Tensor:
    requires_grad = False

    def __init__(self, memory: Memory, dtype: Dtype, layout: Layout, device: Device) -> None:
        self._memory, self._layout = memory, layout
        self.dtype, self.device = dtype, device
        self.shape = Size(layout.shape)
        self.ndim = len(layout.shape)
        self.is_cuda = device is CUDA

    @staticmethod
    def at(address: int, dtype: Dtype, shape: Sequence[int]) -> Tensor:
        """An argument of solve."""
        return Tensor(Memory(address), dtype, Layout.dense(shape), CUDA)

    def __getattr__(self, name: str) -> NoReturn:
        raise refuse(f"Tensor.{name}")

    # What it is.

    def data_ptr(self) -> int:
        return self._memory.address + self._layout.offset * self.dtype.itemsize

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[wrap(dim, self.ndim)]

    def stride(self, dim: int | None = None) -> Any:
        return self._layout.strides if dim is None else self._layout.strides[wrap(dim, self.ndim)]

    def storage_offset(self) -> int:
        return self._layout.offset

    def dim(self) -> int:
        return self.ndim

    def numel(self) -> int:
        return math.prod(self.shape)

    def element_size(self) -> int:
        return self.dtype.itemsize

    nelement, ndimension = numel, dim
    itemsize = property(element_size)

    @property
    def nbytes(self) -> int:
        return self.numel() * self.dtype.itemsize

    def is_contiguous(self) -> bool:
        return self._layout.is_dense

    def is_floating_point(self) -> bool:
        return self.dtype.is_floating_point

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of a 0-d tensor")
        return self.shape[0]

    # Views.

    def _with(self, layout: Layout) -> Tensor:
        return Tensor(self._memory, self.dtype, layout, self.device)

    def _on_device(self) -> Tensor:
        return Tensor(self._memory, self.dtype, self._layout, CUDA)

    def _as_bits(self) -> Tensor:
        return self._view_dtype(_types.INTEGER_OF_SIZE[self.dtype.itemsize])

    def _view_dtype(self, dtype: Dtype) -> Tensor:
        old, new = self.dtype.itemsize, dtype.itemsize
        layout = self._layout
        if old != new:
            counts = (*layout.shape[-1:], layout.offset, *layout.strides[:-1])
            if layout.strides[-1:] != (1,) or any(count * old % new for count in counts):
                raise RuntimeError(f"this tensor's shape or strides allow no view as {dtype}")
            side, offset, *strides = (count * old // new for count in counts)
            layout = Layout((*layout.shape[:-1], side), (*strides, 1), offset)
        return Tensor(self._memory, dtype, layout, self.device)

    def view(self, *shape: Any, dtype: Dtype | None = None) -> Tensor:
        if dtype or (shape and isinstance(shape[0], Dtype)):
            return self._view_dtype(dtype or shape[0])
        layout = self._layout.reshape(self._layout.resolve(sides_of(shape)))
        if not layout:
            raise RuntimeError("view size is not compatible with the strides. Use .reshape(...)")
        return self._with(layout)

    def reshape(self, *shape: Any) -> Tensor:
        layout = self._layout.reshape(self._layout.resolve(sides_of(shape)))
        return self._with(layout) if layout else self.contiguous().view(*shape)

    def view_as(self, other: Tensor) -> Tensor:
        return self.view(other.shape)

    def reshape_as(self, other: Tensor) -> Tensor:
        return self.reshape(other.shape)

    def flatten(self, start_dim: int = 0, end_dim: int = -1) -> Tensor:
        start, end = wrap(start_dim, self.ndim or 1), wrap(end_dim, self.ndim or 1) + 1
        shape = self.shape
        return self.reshape(*shape[:start], math.prod(shape[start:end]), *shape[end:])

    def ravel(self) -> Tensor:
        return self.contiguous().view(-1)

    def squeeze(self, dim: int | None = None) -> Tensor:
        dims = range(self.ndim) if dim is None else [wrap(dim, self.ndim or 1)]
        axes = [axis for d, axis in enumerate(self._layout.axes) if axis[0] != 1 or d not in dims]
        return self._with(Layout.of(axes, self._layout.offset))

    def unsqueeze(self, dim: int) -> Tensor:
        return self[(slice(None),) * wrap(dim, self.ndim + 1) + (None,)]

    def permute(self, *dims: Any) -> Tensor:
        return self._with(self._layout.permute(sides_of(dims)))

    def transpose(self, dim0: int, dim1: int) -> Tensor:
        order = list(range(self.ndim))
        order[dim0], order[dim1] = order[dim1], order[dim0]
        return self.permute(order)

    def t(self) -> Tensor:
        return self.T

    @property
    def T(self) -> Tensor:
        return self.permute(list(reversed(range(self.ndim))))

    @property
    def mT(self) -> Tensor:
        return self.transpose(-2, -1)

    def expand(self, *shape: Any) -> Tensor:
        return self._with(self._layout.expand(sides_of(shape)))

    def expand_as(self, other: Tensor) -> Tensor:
        return self.expand(other.shape)

    def as_strided(
        self, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
    ) -> Tensor:
        offset = self._layout.offset if storage_offset is None else storage_offset
        return self._with(Layout.of(list(zip(size, stride, strict=True)), offset))

    def select(self, dim: int, index: Any) -> Tensor:
        return self[(slice(None),) * wrap(dim, self.ndim) + (index,)]

    def narrow(self, dim: int, start: int, length: int) -> Tensor:
        start += self.size(dim) if start < 0 else 0
        if start < 0 or length < 0 or start + length > self.size(dim):
            raise RuntimeError(f"{length} elements from {start} do not fit {self.size(dim)}")
        return self.select(dim, slice(start, start + length))

    def split(self, split_size: int | Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
        side = self.size(dim)
        if isinstance(split_size, int):
            split_size = [min(split_size, side - start) for start in range(0, side, split_size)]
        if sum(split_size) != side:
            raise RuntimeError(f"the sizes {list(split_size)} do not add up to {side}")
        return tuple(
            self.narrow(dim, sum(split_size[:i]), length) for i, length in enumerate(split_size)
        )

    def chunk(self, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
        return self.split(-(-self.size(dim) // chunks), dim)

    def unbind(self, dim: int = 0) -> tuple[Tensor, ...]:
        return tuple(self.select(dim, index) for index in range(self.size(dim)))

    def detach(self) -> Tensor:
        return self

    data = property(detach)
    broadcast_to = expand

    def __getitem__(self, items: Any) -> Tensor:
        return self._with(self._layout.select(items if isinstance(items, tuple) else (items,)))

    def __iter__(self) -> Iterator[Tensor]:
        return (self[index] for index in range(len(self)))

    # Fills and copies.

    def fill_(self, value: Number | Tensor) -> Tensor:
        if isinstance(value, Tensor):
            return self.copy_(value)
        pattern = self.dtype.pack(value)
        if self.numel() and self.is_contiguous() and len(set(pattern)) == 1:
            host.current().fill(self.data_ptr(), pattern[0], self.nbytes)
        elif self.numel():
            _store(self._as_bits(), None, int.from_bytes(pattern, "little", signed=True))
        return self

    def zero_(self) -> Tensor:
        return self.fill_(0)

    def copy_(self, src: Number | Tensor, non_blocking: bool = False) -> Tensor:
        if not isinstance(src, Tensor):
            return self.fill_(src)
        while src.ndim > self.ndim and src.shape[0] == 1:
            src = src[0]
        src = src.expand(self.shape)
        if not self.numel():
            return self
        if src.dtype is not self.dtype:
            _store(self, src)
        elif self.is_contiguous() and src.is_contiguous():
            host.current().copy(self.data_ptr(), src.data_ptr(), self.nbytes)
        else:
            _store(self._as_bits(), src._as_bits())
        return self

    def __setitem__(self, items: Any, value: Number | Tensor) -> None:
        self[items].copy_(value)

    def new_empty(
        self, *size: Any, dtype: Dtype | None = None, device: Any = None, **_: Any
    ) -> Tensor:
        return allocate(sides_of(size or [_["size"]]), dtype or self.dtype, device or self.device)

    def new_zeros(self, *size: Any, **options: Any) -> Tensor:
        return self.new_empty(*size, **options).zero_()

    def new_ones(self, *size: Any, **options: Any) -> Tensor:
        return self.new_empty(*size, **options).fill_(1)

    def new_full(self, size: Sequence[int], fill_value: Number, **options: Any) -> Tensor:
        return self.new_empty(size, **options).fill_(fill_value)

    def new_tensor(self, data: Any, dtype: Dtype | None = None, device: Any = None) -> Tensor:
        return from_values(data, dtype or self.dtype, device or self.device)

    def _new_alike(self, dtype: Dtype | None = None, device: Any = None) -> Tensor:
        """As in PyTorch, a transposed tensor's like is transposed too."""
        order = sorted(range(self.ndim), key=lambda dim: -self._layout.strides[dim])
        if self.is_contiguous() or not self.permute(order).is_contiguous():
            order = list(range(self.ndim))
        made = self.new_empty([self.shape[dim] for dim in order], dtype=dtype, device=device)
        return made.permute([order.index(dim) for dim in range(self.ndim)])

    def clone(self) -> Tensor:
        return self._new_alike().copy_(self)

    def contiguous(self) -> Tensor:
        return self if self.is_contiguous() else self.new_empty(self.shape).copy_(self)

    def to(
        self, *targets: Any, dtype: Dtype | None = None, device: Any = None, **options: Any
    ) -> Tensor:
        for target in targets:
            if isinstance(target, Tensor):
                dtype, device = target.dtype, target.device
            elif isinstance(target, Dtype):
                dtype = target
            elif not isinstance(target, bool):
                device = target
        place = self.device if device is None else Device(device)
        if dtype in (None, self.dtype) and place == self.device and not options.get("copy"):
            return self
        return self._new_alike(dtype, place).copy_(self)

    type = type_as = to

    def cuda(self, *_: Any, **__: Any) -> Tensor:
        return self.to(CUDA)

    def cpu(self) -> Tensor:
        return self.to(CPU)

    # Reading it.

    def _values(self) -> list[Any]:
        dense = self.contiguous()
        size = self.nbytes
        return self.dtype.unpack(host.current().download(dense.data_ptr(), size)) if size else []

    def item(self) -> Any:
        if self.numel() != 1:
            raise RuntimeError(f"a Tensor with {self.numel()} elements is not one number")
        return self._values()[0]

    def tolist(self) -> Any:
        values = self._values()
        for dim in reversed(range(self.ndim)):
            side = self.shape[dim]
            values = [values[i * side : (i + 1) * side] for i in range(math.prod(self.shape[:dim]))]
        return values[0]

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> int:
        return operator.index(self.item())

    def __format__(self, spec: str) -> str:
        return format(repr(self) if self.ndim else self.item(), spec)

    def _shown(self, whole: bool) -> str:
        if not self.ndim:
            return f"{self.item():.6g}"
        if not whole and len(self) > 2 * SHOWN_EDGE:
            ends = self[:SHOWN_EDGE]._shown(whole), self[-SHOWN_EDGE:]._shown(whole)
            return f"{ends[0][:-1]}, ..., {ends[1][1:]}"
        return f"[{', '.join(row._shown(whole) for row in self)}]"

    def __repr__(self) -> str:
        shown = self._shown(self.numel() <= SHOWN_ELEMENTS)
        return f"tensor({shown}, device='{self.device}', dtype={self.dtype})"


def _refusal(symbol: str) -> Callable[..., NoReturn]:
    def refused(*_: Any) -> NoReturn:
        raise refuse(f"the operator {symbol} on a tensor")

    return refused


def _conversion(dtype: Dtype) -> Callable[[Tensor], Tensor]:
    return lambda tensor: tensor.to(dtype)


_OPERATORS = (
    "add:+ sub:- mul:* truediv:/ floordiv:// mod:% pow:** matmul:@ and:& or:| xor:^ lshift:<< "
    "rshift:>> lt:< le:<= gt:> ge:>= eq:== ne:!= neg:- pos:+ invert:~ abs:abs"
)
for _name, _symbol in (pair.split(":") for pair in _OPERATORS.split()):
    setattr(Tensor, f"__{_name}__", _refusal(_symbol))
    setattr(Tensor, f"__r{_name}__", _refusal(_symbol))
for _name, _dtype in _types.SHORT_NAMES.items():
    setattr(Tensor, _name, _conversion(_dtype))

"""Dtypes, devices and sizes."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable
from typing import Any

Number = bool | int | float


class dtype:
    """`code` is that of the struct module, or empty for a float that it lacks."""

    def __init__(self, name: str, code: str, exponent_bits: int = 0, bits: int = 0) -> None:
        self._name, self._code, self._exponent_bits = name, code, exponent_bits
        self.itemsize = struct.calcsize(f"<{code}") if code else bits // 8
        self.is_floating_point = exponent_bits > 0
        self.is_signed = self.is_floating_point or code.islower()
        self.is_complex = False
        self._fraction_bits = 8 * self.itemsize - 1 - exponent_bits
        self._bias = (1 << exponent_bits) // 2 - 1

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    @property
    def _first_not_finite(self) -> int:
        """E4M3 spends one pattern on NaN, and has no infinity."""
        magnitudes = 1 << 8 * self.itemsize - 1
        return magnitudes - (1 if self._name.endswith("fn") else 1 << self._fraction_bits)

    def _decode(self, magnitude: int) -> float:
        exponent, fraction = divmod(magnitude, 1 << self._fraction_bits)
        whole = fraction + (1 << self._fraction_bits if exponent else 0)
        return math.ldexp(whole, max(exponent, 1) - self._bias - self._fraction_bits)

    def _encode(self, size: float) -> int:
        if math.isnan(size):
            return (1 << 8 * self.itemsize - 1) - 1
        if math.isinf(size):
            return self._first_not_finite
        exponent = max(math.frexp(size)[1] - 1 + self._bias, 1) if size else 1
        whole = round(math.ldexp(size, self._fraction_bits + self._bias - exponent))
        return min(((exponent - 1) << self._fraction_bits) + whole, self._first_not_finite)

    def pack(self, value: Number) -> bytes:
        if self.is_floating_point:
            sign = (math.copysign(1, value) < 0) << 8 * self.itemsize - 1
            return (sign | self._encode(abs(value))).to_bytes(self.itemsize, "little")
        whole = bool(value) if self._code == "?" else int(value)
        return (whole % (1 << 8 * self.itemsize)).to_bytes(self.itemsize, "little")

    def _unpack_float(self, bits: int) -> float:
        sign, magnitude = divmod(bits, 1 << 8 * self.itemsize - 1)
        if magnitude < self._first_not_finite:
            size = self._decode(magnitude)
        else:
            size = math.nan if magnitude % (1 << self._fraction_bits) else math.inf
        return -size if sign else size

    def unpack(self, data: bytes) -> list[Any]:
        code = self._code or "BH"[self.itemsize - 1]
        values = struct.unpack(f"<{len(data) // self.itemsize}{code}", data)
        return list(values if self._code else map(self._unpack_float, values))


float64 = dtype("float64", "d", 11)
float32 = dtype("float32", "f", 8)
float16 = dtype("float16", "e", 5)
bfloat16 = dtype("bfloat16", "", 8, bits=16)
float8_e4m3fn = dtype("float8_e4m3fn", "", 4, bits=8)
float8_e5m2 = dtype("float8_e5m2", "", 5, bits=8)
int8, uint8 = dtype("int8", "b"), dtype("uint8", "B")
int16, uint16 = dtype("int16", "h"), dtype("uint16", "H")
int32, uint32 = dtype("int32", "i"), dtype("uint32", "I")
int64, uint64 = dtype("int64", "q"), dtype("uint64", "Q")
boolean = dtype("bool", "?")

# The names that are also a tensor's methods, as in x.float().
SHORT_NAMES = {
    "double": float64,
    "float": float32,
    "half": float16,
    "bfloat16": bfloat16,
    "long": int64,
    "int": int32,
    "short": int16,
    "bool": boolean,
}
INTEGER_OF_SIZE = {1: int8, 2: int16, 4: int32, 8: int64}


def dtype_of(values: Iterable[Any]) -> dtype:
    kinds = {type(value) for value in values}
    return boolean if kinds == {bool} else int64 if kinds and kinds <= {bool, int} else float32


class finfo:
    def __init__(self, kind: dtype = float32) -> None:
        self.bits = 8 * kind.itemsize
        self.max = kind._decode(kind._first_not_finite - 1)
        self.min = -self.max
        self.eps = math.ldexp(1, -kind._fraction_bits)
        self.tiny = self.smallest_normal = math.ldexp(1, 1 - kind._bias)


class iinfo:
    def __init__(self, kind: dtype) -> None:
        self.bits = 8 * kind.itemsize
        self.min = -(1 << self.bits - 1) if kind.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1


class device:
    def __init__(self, kind: device | str | int, index: int | None = None) -> None:
        self.type, _, number = (f"cuda:{kind}" if isinstance(kind, int) else str(kind)).partition(
            ":"
        )
        self.index = int(number) if number else index
        if self.type not in ("cpu", "cuda") or self.index:
            raise RuntimeError(f"the devices are cpu and cuda:0, and there is no {kind}")

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"device('{self}')"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and self.type == other.type

    def __hash__(self) -> int:
        return hash(self.type)


class Size(tuple[int, ...]):
    __slots__ = ()

    def numel(self) -> int:
        return math.prod(self)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

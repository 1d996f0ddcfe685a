# vector-add with N=12, after a tour of triton.language, whose PTX is not written as nvcc's is. Each
# kernel maps 256 floats to 256 floats, which are held against plain Python at the end.
import itertools
import math

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice

X = [(37 * i % 101 - 50) / 8 for i in range(256)]
ROWS = [X[r : r + 16] for r in range(0, 256, 16)]
PRODUCT = [sum(p * q for p, q in zip(a, b, strict=True)) for a in ROWS for b in ROWS]
TOUR = []


def gives(expected, tolerance=1e-6):
    def add_to_tour(function):
        TOUR.append((triton.jit(function), list(expected), tolerance))

    return add_to_tour


@triton.jit
def square():
    return tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]


@gives(4 * p for p in PRODUCT)
def dots(x, y):
    a = tl.load(x + square())
    total = tl.dot(a, a.T) + tl.dot(a, a.T, input_precision="tf32x3")
    total += tl.dot(a.to(tl.bfloat16), a.T.to(tl.bfloat16))
    tl.store(y + square(), total + tl.dot(a.to(tl.float64), a.T.to(tl.float64)))


@gives((math.sin(v) + math.cos(v) + math.erf(v) + math.tanh(v) + math.atan2(v, 2) for v in X), 1e-5)
def trigonometry(x, y):
    v = tl.load(x + square())
    waves = tl.sin(v) + tl.cos(v) + tl.erf(v)
    tl.store(y + square(), waves + libdevice.tanh(v) + libdevice.atan2(v, 2.0))


@gives((math.log1p(v * v) + abs(v) ** 1.5 + 2**v + 1 / (1 + math.exp(-v)) for v in X), 1e-5)
def powers(x, y):
    v = tl.load(x + square())
    wide = tl.log(1 + v.to(tl.float64) * v)
    tl.store(y + square(), wide + libdevice.pow(tl.abs(v), 1.5) + tl.exp2(v) + tl.sigmoid(v))


@gives(math.floor(v) + math.ceil(v) + v / 3 + abs(v) + math.fmod(v, 2) + max(v, 1) for v in X)
def rounding(x, y):
    v = tl.load(x + square())
    most = tl.maximum(v, 1.0, propagate_nan=tl.PropagateNan.ALL)
    whole = tl.floor(v) + tl.ceil(v)
    tl.store(y + square(), whole + tl.div_rn(v, 3.0) + tl.sqrt_rn(v * v) + v % 2.0 + most)


@gives(4 * v + 2 * max(v, 0) + 2 * (i % 4) for i, v in enumerate(X))
def narrow_floats(x, y):
    v = tl.load(x + square())
    h, b = v.to(tl.float16), v.to(tl.bfloat16)
    small = (square() % 4).to(tl.float32)
    bytes = small.to(tl.float8e4nv).to(tl.float32) + small.to(tl.float8e5).to(tl.float32)
    most = tl.maximum(h, 0.0).to(tl.float32) + tl.where(b > 0, b, 0).to(tl.float32)
    tl.store(y + square(), (h + h).to(tl.float32) + (b * 2).to(tl.float32) + most + bytes)


@gives(i // 7 + (i * 10**10) % 13 + (i >> 2) + bin(i).count("1") + (i & 15) for i in range(256))
def integers(x, y):
    i = square()
    high = tl.umulhi(i.to(tl.uint32), tl.full([1, 1], 1 << 30, tl.uint32))
    low = (i.to(tl.int8) << 4).to(tl.uint8) >> 4
    tl.store(y + i, i // 7 + i.to(tl.int64) * 10**10 % 13 + high + libdevice.popc(i) + low)


@gives(row.index(max(row)) + min(X[c::16]) + 5 for row in ROWS for c in range(16))
def reductions(x, y):
    v = tl.load(x + square())
    odd = tl.xor_sum(tl.where(tl.arange(0, 256) == 5, 5, 0), 0) + tl.min(square())
    tl.store(y + square(), tl.argmax(v, 1)[:, None] + tl.min(v, 0)[None, :] + odd)


@gives(
    sum(values)
    for row in ROWS
    for values in zip(
        list(itertools.accumulate(row))[::-1], sorted(row), row[3:] + row[:3], strict=True
    )
)
def rearrangements(x, y):
    v = tl.load(x + square())
    moved = tl.gather(v, (square() + 3) % 16, 1)
    left, right = tl.split(tl.reshape(tl.flip(tl.cumsum(v, 1), 1), (16, 8, 2)))
    tl.store(y + square(), tl.interleave(left, right) + tl.sort(v, 1) + moved)


@gives(sum(int(abs(v)) == b for v in X) for b in range(256))
def histogram(x, y):
    i = tl.arange(0, 256)
    tl.store(y + i, tl.histogram(tl.abs(tl.load(x + i)).to(tl.int32), 256))


@gives([sum(X), max(X), min(X), 7, 2, *[0] * 251])
def atomics(x, y):
    i = tl.arange(0, 256)
    v = tl.load(x + i)
    tl.atomic_add(y + i * 0, v)
    tl.atomic_max(y + 1 + i * 0, v, sem="acquire", scope="cta")
    tl.atomic_min(y + 2 + i * 0, v, sem="release", scope="sys")
    lock = (y + 5).to(tl.pointer_type(tl.int32))
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.store(y + 3, 7.0)
    tl.atomic_xchg(lock, 0)
    # The upper half of the float 2.
    halves = (y + 4).to(tl.pointer_type(tl.float16))
    tl.atomic_add(halves + tl.arange(0, 2), tl.arange(0, 2).to(tl.float16) * 2)


@triton.jit(noinline=True)
def twice(value):
    return 2 * value


@gives(3 * v + 2 * X[0] for v in X)
def hints_and_calls(x, y):
    i = tl.arange(0, 256)
    v = tl.load(x + i, eviction_policy="evict_last") + tl.load(x + i, cache_modifier=".cg")
    v += tl.load(x + i, eviction_policy="evict_first", mask=i < 256, other=0.0)
    tl.store(y + i, v + twice(tl.load(x)), cache_modifier=".cs")


@gives([1] * 256)
def randomness(x, y):
    uniform = tl.rand(7, square())
    mean = tl.sum(uniform) / 256 + tl.sum(tl.randn(7, square())) / 2560
    tl.store(y + square(), (uniform >= 0) & (uniform < 1) & (tl.abs(mean - 0.5) < 0.1))


@gives(v if i % 16 < 12 else 0 for i, v in enumerate(X))
def descriptor(x, y):
    tile = tl.make_tensor_descriptor(x, [16, 12], [16, 1], [16, 16]).load([0, 0])
    tl.make_tensor_descriptor(y, [16, 16], [16, 1], [16, 16]).store([0, 0], tile)


@triton.jit
def add(pointers, n):
    i = tl.arange(0, 16)
    total = tl.load(pointers[0] + i, mask=i < n) + tl.load(pointers[1] + i, mask=i < n)
    tl.store(pointers[2] + i, total, mask=i < n)


def solve(A, B, C, N):
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    x = torch.tensor(X, device="cuda")
    results = [torch.zeros_like(x) for _ in TOUR]
    for (kernel, _, _), y in zip(TOUR, results, strict=True):
        kernel[(1,)](x, y)
    add[(1,)]((A, B, C), N)
    for (kernel, expected, tolerance), y in zip(TOUR, results, strict=True):
        for i, (got, wanted) in enumerate(zip(y.tolist(), expected, strict=True)):
            close = math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
            assert close, f"{kernel.__name__} gives {got} for {wanted} at {i}"
    print(len(TOUR), "kernels agree")

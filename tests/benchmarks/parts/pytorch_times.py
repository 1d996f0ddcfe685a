"""Times PyTorch on each matrix, convolution and attention problem, at its ranked size.

Prints a slug and its microseconds on each line. A problem may have several methods, and the fastest
counts. All are eager, at the problem's precision, and take and give the problem's layouts. Only
what a program would do once is left out of the time: building masks, and wrapping or repacking a
sparse matrix. A method that fails is reported, the rest go on, and the exit status is 1.

Without a GPU, `--device cpu --most 64` runs every method at small sizes, and `--check` holds every
method against its problem's examples.
"""

import argparse
import importlib
import json
import math
import re
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace as Arguments
from typing import Any, TypeAlias

# A plain import would make mypy take the judge's own small `torch` package for PyTorch.
torch: Any = importlib.import_module("torch")
F = torch.nn.functional
sdpa = F.scaled_dot_product_attention

Tensor: TypeAlias = Any
Json: TypeAlias = dict[str, Any]
# Returns the problem's output, or a tuple of its outputs, in any shape with the right order.
Method: TypeAlias = Callable[[], Any]
Methods: TypeAlias = Iterator[Method]

TAGS = {"matrix", "convolution", "attention"}
TYPES = {
    "float": torch.float32,
    "half": torch.float16,
    "__nv_bfloat16": torch.bfloat16,
    "__nv_fp8_e4m3": torch.float8_e4m3fn,
    "int8_t": torch.int8,
    "uint8_t": torch.uint8,
    "int": torch.int32,
}
ROUNDS = 9
FLUSH_BYTES = 256 << 20
LONGEST_GATE_S = 0.02
CYCLES_PER_S = 2e9

PROBLEMS: dict[str, Callable[[Arguments], Methods]] = {}


def solves(*slugs: str) -> Callable[[Callable[[Arguments], Methods]], None]:
    """Registers a function that yields the methods for these problems."""
    return lambda methods: PROBLEMS.update(dict.fromkeys(slugs, methods))


# ---- Matrices ------------------------------------------------------------------------------------


@solves("matmul", "batched-matmul", "batched-matmul-fp16", "sparse-matmul-dense")
def matmul(a: Arguments) -> Methods:
    yield lambda: a.A @ a.B


@solves("gemv-fp16", "sparse-matvec-dense")
def matvec(a: Arguments) -> Methods:
    yield lambda: a.A @ a.x


@solves("gemm-fp16")
def gemm_fp16(a: Arguments) -> Methods:
    yield lambda: a.C.addmm_(a.A, a.B, alpha=a.alpha, beta=a.beta)


@solves("gemm-bf16")
def gemm_bf16(a: Arguments) -> Methods:
    yield lambda: F.linear(a.A, a.B)


@solves("gemm-fp8")
def gemm_fp8(a: Arguments) -> Methods:
    scales = a.scale_A[:, None], a.scale_B[None, :]
    yield lambda: torch._scaled_mm(a.A, a.B.T, *scales, out_dtype=torch.bfloat16)


@solves("gemm-2-4-sparse")
def gemm_2_4_sparse(a: Arguments) -> Methods:
    places = (a.positions[..., None] >> torch.arange(0, 8, 2) & 3).view(a.M, -1, 2)
    groups = a.values.new_zeros(a.M, a.K // 4, 4)
    dense = groups.scatter_(2, places, a.values.view(a.M, -1, 2)).view(a.M, a.K)
    yield lambda: dense @ a.B
    if dense.is_cuda:
        sparse = torch.sparse.to_sparse_semi_structured(dense)
        yield lambda: torch.mm(sparse, a.B).contiguous()


@solves("matmul-int4")
def matmul_int4(a: Arguments) -> Methods:
    def run() -> Tensor:
        q = torch.stack((a.w_q >> 4, a.w_q & 15), -1).view(torch.int8) - 8
        weights = q.view(a.N, -1, a.group_size) * a.scales[..., None]
        return F.linear(a.x, weights.view(a.N, a.K))

    yield run


@solves("matmul-int8")
def matmul_int8(a: Arguments) -> Methods:
    def run(right: Tensor) -> Tensor:
        sums = torch._int_mm(a.A, right)
        sums -= a.zero_point_B * a.A.sum(1, keepdim=True, dtype=torch.int32)
        sums -= a.zero_point_A * (a.B.sum(0, dtype=torch.int32) - a.K * a.zero_point_B)
        scaled = sums * (a.scale_A * a.scale_B / a.scale_C)
        return scaled.round_().add_(a.zero_point_C).clamp_(-128, 127).to(torch.int8)

    # cuBLAS's fast kernels want both operands to run along k.
    yield lambda: run(a.B.T.contiguous().T)
    yield lambda: run(a.B)


@solves("spmv-csr", "spmm-csr")
def sparse_product(a: Arguments) -> Methods:
    matrix = torch.sparse_csr_tensor(a.row_offsets, a.columns, a.values, (a.M, a.N))
    dense = a.B if hasattr(a, "B") else a.x
    yield lambda: matrix @ dense


@solves("matrix-add")
def matrix_add(a: Arguments) -> Methods:
    yield lambda: a.A + a.B


@solves("matrix-copy")
def matrix_copy(a: Arguments) -> Methods:
    yield a.A.clone


@solves("transpose")
def transpose(a: Arguments) -> Methods:
    yield a.input.T.contiguous


@solves("matrix-power")
def matrix_power(a: Arguments) -> Methods:
    yield lambda: torch.linalg.matrix_power(a.input, a.P)


@solves("all-pairs-paths")
def all_pairs_paths(a: Arguments) -> Methods:
    def run() -> Tensor:
        d = a.dist.clone()
        for k in range(a.N):
            torch.minimum(d, d[:, k, None] + d[k], out=d)
        return d

    yield run


def solve_positive_definite(matrix: Tensor, right: Tensor) -> Tensor:
    """Makes no check of the factor, for which the host would have to wait."""
    lower = torch.linalg.cholesky_ex(matrix).L
    halfway = torch.linalg.solve_triangular(lower, right[:, None], upper=False)
    return torch.linalg.solve_triangular(lower.T, halfway, upper=True)[:, 0]


@solves("least-squares")
def least_squares(a: Arguments) -> Methods:
    yield lambda: solve_positive_definite(a.X.T @ a.X, a.y @ a.X)


@solves("logistic-regression")
def logistic_regression(a: Arguments) -> Methods:
    def newton() -> Tensor:
        beta = torch.zeros(a.n_features)
        for _ in range(30):
            p = torch.sigmoid(a.X @ beta)
            step = solve_positive_definite(a.X.T @ (a.X * (p - p * p)[:, None]), (a.y - p) @ a.X)
            beta += step
            # The error that remains is about the square of the step.
            if step.abs().max().item() < 1e-3:
                break
        return beta

    yield newton


@solves("lora-linear")
def lora_linear(a: Arguments) -> Methods:
    yield lambda: F.linear(a.x, a.W).addmm_(F.linear(a.x, a.A), a.B.T, alpha=a.lora_scale)


@solves("swiglu-mlp")
def swiglu_mlp(a: Arguments) -> Methods:
    yield lambda: (F.silu(a.x @ a.W_gate) * (a.x @ a.W_up)) @ a.W_down


@solves("mlp-forward")
def mlp_forward(a: Arguments) -> Methods:
    def run() -> Tensor:
        h = a.x
        for layer in range(a.layers - 1):
            h = torch._addmm_activation(a.biases[layer], h, a.weights[layer])
        return torch.addmm(a.biases[-1], h, a.weights[-1])

    yield run


# ---- Convolutions --------------------------------------------------------------------------------


@solves("conv1d")
def conv1d(a: Arguments) -> Methods:
    def by_fft() -> Tensor:
        n = 1 << a.input_size.bit_length()
        spectrum = torch.fft.rfft(a.input, n) * torch.fft.rfft(a.kernel, n).conj()
        return torch.fft.irfft(spectrum, n)[: a.input_size - a.kernel_size + 1]

    yield lambda: F.conv1d(a.input[None, None], a.kernel[None, None])
    yield by_fft


@solves("conv2d")
def conv2d(a: Arguments) -> Methods:
    yield lambda: F.conv2d(a.input[None, None], a.kernel[None, None])


@solves("conv3d")
def conv3d(a: Arguments) -> Methods:
    yield lambda: F.conv3d(a.input[None, None], a.kernel[None, None])


@solves("blur")
def blur(a: Arguments) -> Methods:
    yield lambda: F.conv2d(a.input[None, None], a.kernel[None, None], padding="same")


@solves("conv2d-nhwc-fp16")
def conv2d_nhwc_fp16(a: Arguments) -> Methods:
    def run() -> Tensor:
        weights = a.filter.permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
        # Only here: trying every algorithm on a single channel would take many seconds.
        torch.backends.cudnn.benchmark = True
        try:
            out = F.conv2d(a.input.permute(0, 3, 1, 2), weights, None, a.stride, a.kernel_size // 2)
        finally:
            torch.backends.cudnn.benchmark = False
        return out.permute(0, 2, 3, 1).contiguous()

    yield run


@solves("causal-conv1d")
def causal_conv1d(a: Arguments) -> Methods:
    def by_groups() -> Tensor:
        out = F.conv1d(a.x.mT, a.weight.flip(1)[:, None], a.bias, padding=a.K - 1, groups=a.D)
        return out[..., : a.L].mT.contiguous()

    def by_shifts() -> Tensor:
        taps = a.weight.T.contiguous()
        out = torch.addcmul(a.bias, a.x, taps[0])
        for k in range(1, min(a.K, a.L)):
            out[:, k:].addcmul_(a.x[:, :-k], taps[k])
        return out

    yield by_groups
    yield by_shifts


# ---- Attention -----------------------------------------------------------------------------------


def fused(q: Tensor, k: Tensor, v: Tensor, bias: Tensor = None, causal: bool = False) -> Tensor:
    """Takes heads by tokens by columns. The fused kernels need a batch as well."""
    return sdpa(q[None], k[None], v[None], None if bias is None else bias[None], 0, causal)[0]


def unfused(q: Tensor, k: Tensor, v: Tensor, bias: Tensor = None) -> Tensor:
    """The same with the scores in memory, which in float32 can be the faster."""
    scores = (q * q.shape[-1] ** -0.5) @ k.mT
    return (scores if bias is None else scores.add_(bias)).softmax(-1) @ v


def split_heads(x: Tensor, heads: int) -> Tensor:
    return x.view(len(x), heads, -1).transpose(0, 1)


def join_heads(x: Tensor) -> Tensor:
    return x.transpose(0, 1).flatten(1).contiguous()


@solves("attention", "cross-attention", "multi-head-attention")
def attention(a: Arguments) -> Methods:
    heads = getattr(a, "H", getattr(a, "h", 1))
    q, k, v = (split_heads(x, heads) for x in (a.Q, a.K, a.V))
    yield lambda: join_heads(fused(q, k, v))
    yield lambda: join_heads(unfused(q, k, v))


@solves("grouped-query-attention")
def grouped_query_attention(a: Arguments) -> Methods:
    # With no mask, the heads of a group are just more queries.
    q = a.Q.view(a.num_kv_heads, -1, a.head_dim)
    yield lambda: fused(q, a.K, a.V).contiguous()
    yield lambda: unfused(q, a.K, a.V)


@solves("causal-attention")
def causal_attention(a: Arguments) -> Methods:
    yield lambda: fused(a.Q[None], a.K[None], a.V[None], causal=True)
    mask = torch.full((a.M, a.M), -math.inf).triu(1)
    yield lambda: unfused(a.Q, a.K, a.V, mask)


@solves("flash-attention-fp16")
def flash_attention_fp16(a: Arguments) -> Methods:
    def run(backend: Any) -> Tensor:
        with torch.nn.attention.sdpa_kernel(backend):
            return fused(a.Q, a.K, a.V, causal=True).contiguous()

    yield partial(run, torch.nn.attention.SDPBackend.FLASH_ATTENTION)
    if a.Q.is_cuda:
        yield partial(run, torch.nn.attention.SDPBackend.CUDNN_ATTENTION)


@solves("alibi-attention")
def alibi_attention(a: Arguments) -> Methods:
    bias = a.alpha * (torch.arange(a.M)[:, None] - torch.arange(a.N))
    yield lambda: fused(a.Q[None], a.K[None], a.V[None], bias[None])
    yield lambda: unfused(a.Q, a.K, a.V, bias)


@solves("attention-backward")
def attention_backward(a: Arguments) -> Methods:
    def run(forward: Callable[..., Tensor]) -> Any:
        inputs = [x[None].detach().requires_grad_() for x in (a.Q, a.K, a.V)]
        return torch.autograd.grad(forward(*inputs), inputs, a.dO[None])

    yield partial(run, fused)
    yield partial(run, unfused)


def banded(a: Arguments, before: int, after: int, sinks: int, block: int) -> Methods:
    """Each block of queries gathers the keys that it can see, since all pairs would be too many."""
    starts = torch.arange(0, a.M, block)[:, None]
    # The fused kernel would copy a mask whose rows are not aligned.
    spare = -(sinks + before + block + after) % 16
    band = starts + torch.arange(-before, block + after + spare)
    keys = torch.cat((torch.arange(sinks).expand(len(starts), -1), band), 1)
    i, j = (starts + torch.arange(block)).clamp(max=a.M - 1)[:, :, None], keys[:, None, :]
    seen = (j >= sinks) & (j < a.M) & (j >= i - before) & (j <= i + after)
    seen[..., :sinks] = j[..., :sinks] <= i
    bias = torch.where(seen, 0.0, -math.inf)
    keys = keys.clamp(0, a.M - 1)

    def run(attend: Callable[..., Tensor]) -> Tensor:
        q = F.pad(a.Q, (0, 0, 0, -a.M % block)) if a.M % block else a.Q
        out = attend(q.view(-1, block, a.d), F.embedding(keys, a.K), F.embedding(keys, a.V), bias)
        return out.reshape(-1, a.d)[: a.M]

    yield partial(run, fused)
    yield partial(run, unfused)


@solves("window-attention")
def window_attention(a: Arguments) -> Methods:
    return banded(a, a.window_size, a.window_size, 0, 64)


@solves("sink-attention")
def sink_attention(a: Arguments) -> Methods:
    return banded(a, a.window_size - 1, 0, a.num_sinks, 256)


@solves("linear-attention")
def linear_attention(a: Arguments) -> Methods:
    def run() -> Tensor:
        q, k = F.elu(a.Q).add_(1), F.elu(a.K).add_(1)
        return (q @ (k.T @ a.V)).div_((q @ k.sum(0))[:, None])

    yield run


@solves("decay-attention")
def decay_attention(a: Arguments) -> Methods:
    chunk = math.gcd(a.seq_len, 128)
    q, k, v = (x.view(-1, chunk, a.d_model) for x in (a.Q, a.K, a.V))
    tokens, chunks = torch.arange(chunk)[:, None], torch.arange(len(q))[:, None]

    def fade(steps: Tensor) -> Tensor:
        return torch.where(steps >= 0, a.gamma ** steps.double(), 0).float()

    within, between = fade(tokens - tokens.T), fade(chunk * (chunks - chunks.T - 1))
    since_start, until_end = fade(tokens + 1), fade(chunk - 1 - tokens)
    scale = a.d_model**-0.5

    def run() -> Tensor:
        added = (k * until_end).mT @ v
        states = (between @ added.flatten(1)).view_as(added)
        out = (q @ k.mT).mul_(within) @ v
        return out.baddbmm_(q * since_start, states, alpha=scale, beta=scale)

    yield run


@solves("int8-kv-attention")
def int8_kv_attention(a: Arguments) -> Methods:
    def run() -> Tensor:
        scores = (a.Q * a.head_dim**-0.5)[:, None] @ a.K_int8.float().mT
        weights = (scores * a.k_scale[:, None]).softmax(-1) * a.v_scale[:, None]
        return weights @ a.V_int8.float()

    yield run


@solves("paged-attention")
def paged_attention(a: Arguments) -> Methods:
    q = a.Q.view(a.batch, a.kv_heads, -1, a.head_dim)
    tokens = torch.arange(a.max_pages * a.k_cache.shape[1])

    def run() -> Tensor:
        pages = a.page_table.clamp(min=0).flatten()
        k, v = (
            cache.index_select(0, pages).view(a.batch, -1, a.kv_heads, a.head_dim).transpose(1, 2)
            for cache in (a.k_cache, a.v_cache)
        )
        return sdpa(q, k, v, (tokens < a.seq_lens[:, None])[:, None, None]).contiguous()

    yield run


def unpack(weights: Tensor, *shapes: tuple[int, ...]) -> list[Tensor]:
    parts = weights.split([math.prod(shape) for shape in shapes])
    return [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]


@solves("gpt2-block")
def gpt2_block(a: Arguments) -> Methods:
    d = a.x.shape[1]
    scale1, shift1, w_qkv, b_qkv, w_attn, b_attn, scale2, shift2, w_fc, b_fc, w_proj, b_proj = (
        unpack(
            a.weights,
            *((d,), (d,), (d, 3 * d), (3 * d,), (d, d), (d,)),
            *((d,), (d,), (d, 4 * d), (4 * d,), (4 * d, d), (d,)),
        )
    )

    def run() -> Tensor:
        qkv = torch.addmm(b_qkv, F.layer_norm(a.x, (d,), scale1, shift1), w_qkv)
        h = a.x + torch.addmm(b_attn, join_heads(fused(*split_heads(qkv, 36).chunk(3))), w_attn)
        wide = torch.addmm(b_fc, F.layer_norm(h, (d,), scale2, shift2), w_fc)
        return h + torch.addmm(b_proj, F.gelu(wide, approximate="tanh"), w_proj)

    yield run


@solves("llama-block")
def llama_block(a: Arguments) -> Methods:
    d, wide = a.x.shape[1], 1408
    scale1, w_qkv, w_o, scale2, w_gate_up, w_down = unpack(
        a.weights, (d,), (12 * 64, d), (d, d), (d,), (2 * wide, d), (d, wide)
    )

    def run() -> Tensor:
        qk, v = split_heads(F.linear(F.rms_norm(a.x, (d,), scale1, 1e-5), w_qkv), 12).split(10)
        low, high = qk.chunk(2, -1)
        q, k = torch.cat((a.cos * low - a.sin * high, a.sin * low + a.cos * high), -1).split(8)
        # The fused kernel for float32 does not share heads.
        mixed = fused(q, k.repeat_interleave(4, 0), v.repeat_interleave(4, 0), causal=True)
        h = torch.addmm(a.x, join_heads(mixed), w_o.T)
        gate, up = F.linear(F.rms_norm(h, (d,), scale2, 1e-5), w_gate_up).chunk(2, -1)
        return torch.addmm(h, F.silu(gate) * up, w_down.T)

    yield run


# ---- Inputs --------------------------------------------------------------------------------------


def evaluate(formula: str | float, names: Json) -> Tensor:
    """A formula of problem.json, which is Python but for its `if`. The packages are trusted."""

    def double(value: Any) -> Tensor:
        return torch.as_tensor(value, dtype=torch.float64, device="cpu")

    def lift(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
        return lambda *values: function(*map(double, values))

    scope = {
        name: lift(getattr(torch, name))
        for name in ("floor", "ceil", "abs", "sqrt", "log2", "sin", "cos", "min", "max", "pow")
    }
    scope["where"] = lift(lambda condition, yes, no: torch.where(condition != 0, yes, no))
    return double(eval(re.sub(r"\bif\(", "where(", str(formula)), scope | names))


def complete_scalars(problem: Json, given: Json) -> Json:
    """Adds the derived sizes, and the middle of each parameter's drawn range."""
    scalars = dict(given)
    for argument in problem["arguments"]:
        if "shape" in argument or argument["name"] in scalars:
            continue
        ends = [
            argument.get("value", argument.get(f"draw_{end}", argument.get(end)))
            for end in ("min", "max")
        ]
        middle = sum(float(evaluate(end, scalars)) for end in ends) / 2
        scalars[argument["name"]] = middle if argument["type"] == "float" else int(middle)
    return scalars


def shape_of(argument: Json, scalars: Json) -> list[int]:
    return [int(evaluate(length, scalars)) for length in argument["shape"]]


def draw_csr(a: Arguments) -> None:
    """As random_csr does: rows whose lengths have a heavy tail, and columns spread over each."""
    weights = (1 - torch.rand(a.M)).pow(-0.75).clamp(max=500) * (torch.rand(a.M) >= 0.1)
    totals = F.pad(weights.double().cumsum(0), (1, 0))
    offsets = (totals / totals[-1] * a.nnz).round().long()
    rows = torch.repeat_interleave(offsets.diff())
    place, length = torch.arange(a.nnz) - offsets[rows], offsets.diff()[rows]
    low, high = place * a.N // length, (place + 1) * a.N // length
    columns = low + torch.randint(1 << 30, (a.nnz,)) % (high - low).clamp(min=1)
    a.row_offsets, a.columns = offsets.int(), columns.int()


def prepare(slug: str, a: Arguments) -> None:
    """Reshapes uniform inputs as the reference does, where validity or the time depends on it."""
    if slug in ("spmv-csr", "spmm-csr"):
        draw_csr(a)
    elif slug in ("sparse-matmul-dense", "sparse-matvec-dense"):
        a.A *= torch.rand_like(a.A) < a.nnz / a.A.numel()
    elif slug == "gemm-2-4-sparse":
        pairs = torch.tensor([low | high << 2 for high in range(4) for low in range(high)])
        first, second = pairs[torch.randint(len(pairs), (2, *a.positions.shape))]
        a.positions = (first | second << 4).to(torch.uint8)
    elif slug == "matrix-power":
        a.input = a.input / (3 * math.sqrt(a.N)) + torch.eye(a.N)[torch.randperm(a.N)]
    elif slug == "logistic-regression":
        truth = torch.empty(a.n_features).uniform_(-3, 3) / math.sqrt(a.n_features)
        a.y = (a.y < torch.sigmoid(a.X @ truth)).float()
    elif slug == "paged-attention":
        pages = torch.randperm(a.page_table.numel()).view_as(a.page_table)
        used = torch.arange(a.max_pages) * a.k_cache.shape[1] < a.seq_lens[:, None]
        a.page_table = torch.where(used, pages, -1).int()


def draw_ranked(slug: str, problem: Json, most: int) -> Arguments:
    sizes = {name: min(size, most) for name, size in problem["ranked"][0].items()}
    scalars = complete_scalars(problem, sizes)
    a = Arguments(**scalars)
    for argument in problem["arguments"]:
        if argument["role"] not in ("input", "in_place"):
            continue
        shape, dtype = shape_of(argument, scalars), TYPES[argument["type"]]
        low, high = (float(evaluate(argument[end], scalars)) for end in ("min", "max"))
        if dtype.is_floating_point:
            array = torch.empty(shape).uniform_(low, high).to(dtype)
        else:
            array = torch.randint(int(low), int(high) + 1, shape, dtype=dtype)
        setattr(a, argument["name"], array)
    prepare(slug, a)
    return a


def read_array(written: Any, argument: Json, scalars: Json) -> Tensor:
    """An array of an example, in double precision."""

    def flatten(item: Any) -> list[float]:
        return [x for part in item for x in flatten(part)] if type(item) is list else [float(item)]

    shape = shape_of(argument, scalars)
    if isinstance(written, str):
        i = torch.arange(math.prod(shape), dtype=torch.float64)
        return evaluate(written, scalars | {"i": i}).view(shape)
    return torch.tensor(flatten(written), dtype=torch.float64).view(shape)


# ---- Timing and checking -------------------------------------------------------------------------


def host_seconds(method: Method) -> float:
    start = time.perf_counter()
    method()
    return time.perf_counter() - start


def time_on_cpu(method: Method) -> float:
    return 1e6 * statistics.median(host_seconds(method) for _ in range(ROUNDS))


def time_on_gpu(method: Method) -> float:
    """As the judge does: the work queues behind a gate, and starts with a cold L2 cache.

    The gate is a kernel that spins for as long as the host needs. A method that reads a value back,
    or overfills the driver's queue, pays for the host's time from there on.
    """
    method()
    torch.cuda.synchronize()
    gate_s = min(2 * host_seconds(method) + 5e-4, LONGEST_GATE_S)
    other_data = torch.zeros(FLUSH_BYTES // 4)
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times_ms: list[float] = []
    while len(times_ms) < 3 or (len(times_ms) < ROUNDS and sum(times_ms) < 100):
        torch.cuda._sleep(int(gate_s * CYCLES_PER_S))
        other_data.sum()  # reading leaves no dirty lines for the method to write back
        start.record()
        method()
        end.record()
        end.synchronize()
        times_ms.append(start.elapsed_time(end))
    return 1e3 * statistics.median(times_ms)


def report(slug: str, error: Exception) -> None:
    print(f"{slug}: {type(error).__name__}: {error}", file=sys.stderr, flush=True)


def time_problem(slug: str, problem: Json, most: int, clock: Callable[[Method], float]) -> bool:
    times_us, whole = [], True
    try:
        for method in PROBLEMS[slug](draw_ranked(slug, problem, most)):
            try:
                times_us.append(clock(method))
            except Exception as error:  # noqa: PERF203
                report(slug, error)
                whole = False
    finally:
        if times_us:
            print(f"{slug} {min(times_us):.1f}", flush=True)
    return whole


def check_problem(slug: str, problem: Json) -> bool:
    arrays = {argument["name"]: argument for argument in problem["arguments"]}
    for example in problem["examples"]:
        scalars = complete_scalars(problem, example["scalars"])
        inputs = {
            name: read_array(written, arrays[name], scalars).to(TYPES[arrays[name]["type"]])
            for name, written in example["inputs"].items()
        }
        names = [name for name in arrays if name in example["outputs"]]
        for method in PROBLEMS[slug](Arguments(**scalars, **inputs)):
            outputs = method()
            outputs = outputs if isinstance(outputs, tuple) else (outputs,)
            for name, output in zip(names, outputs, strict=True):
                expected = read_array(example["outputs"][name], arrays[name], scalars)
                dtype = TYPES[arrays[name]["type"]]
                if output.dtype != dtype:
                    raise TypeError(f"{name} is {output.dtype}, not {dtype}")
                # The judge scales the tolerance by a magnitude that only the reference knows.
                tolerance = float(evaluate(arrays[name].get("tolerance", 0), scalars))
                allowed = tolerance * float(expected.nan_to_num(0, 0, 0).abs().max())
                given = output.double().reshape(expected.shape)
                torch.testing.assert_close(given, expected, rtol=0, atol=allowed)
    print(f"{slug} ok", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", type=Path, help="the folder of the bundled problems")
    parser.add_argument("slugs", nargs="*", help="only these, of those that have one of the tags")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--most", type=int, default=sys.maxsize, help="lower every size to this")
    parser.add_argument("--check", action="store_true", help="check the examples, on the CPU")
    options = parser.parse_args()
    on_gpu = options.device == "cuda" and not options.check
    if on_gpu and not torch.cuda.is_available():
        parser.error("this PyTorch sees no GPU; try --device cpu --most 64")
    slugs = options.slugs or sorted(p.parent.name for p in options.problems.glob("*/problem.json"))
    if not slugs:
        parser.error(f"{options.problems} holds no problems")

    warnings.simplefilter("ignore", UserWarning)  # that sparse tensors are in beta
    torch.manual_seed(0)
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.set_default_device("cuda" if on_gpu else "cpu")
    clock = time_on_gpu if on_gpu else time_on_cpu

    def succeeds(slug: str) -> bool:
        try:
            problem = json.loads((options.problems / slug / "problem.json").read_text("utf-8"))
            if TAGS.isdisjoint(problem["tags"]):
                return True
            if slug not in PROBLEMS:
                raise NotImplementedError("no method is written for this problem")
            if options.check:
                return check_problem(slug, problem)
            return time_problem(slug, problem, options.most, clock)
        except Exception as error:
            report(slug, error)
            return False

    failures = sum(not succeeds(slug) for slug in slugs)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

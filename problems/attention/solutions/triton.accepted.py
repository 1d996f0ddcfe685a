# A tile of queries walks through the keys, and rescales its sums whenever a row's maximum rises.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["M", "N", "d"])
def attend(Q, K, V, output, M, N, d, scale, TILE: tl.constexpr, WIDTH: tl.constexpr):
    m = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    c = tl.arange(0, WIDTH)[None, :]
    queries = tl.load(Q + m * d + c, mask=(m < M) & (c < d), other=0.0)
    most = tl.full([TILE], -float("inf"), tl.float32)
    total = tl.zeros([TILE], tl.float32)
    blend = tl.zeros([TILE, WIDTH], tl.float32)
    for start in range(0, N, TILE):
        n = start + tl.arange(0, TILE)
        inside = (n[:, None] < N) & (c < d)
        keys = tl.load(K + n[:, None] * d + c, mask=inside, other=0.0)
        scores = tl.dot(queries, keys.T, input_precision="ieee") * scale
        scores = tl.where(n[None, :] < N, scores, -float("inf"))
        higher = tl.maximum(most, tl.max(scores, axis=1))
        weights = tl.exp(scores - higher[:, None])
        shrink = tl.exp(most - higher)
        values = tl.load(V + n[:, None] * d + c, mask=inside, other=0.0)
        blend = tl.dot(weights, values, blend * shrink[:, None], input_precision="ieee")
        total = total * shrink + tl.sum(weights, axis=1)
        most = higher
    tl.store(output + m * d + c, blend / total[:, None], mask=(m < M) & (c < d))


def solve(
    Q: torch.Tensor, K: torch.Tensor, V: torch.Tensor, output: torch.Tensor, M: int, N: int, d: int
) -> None:
    width = 32 if d <= 32 else 128
    attend[(triton.cdiv(M, 16),)](Q, K, V, output, M, N, d, d**-0.5, TILE=16, WIDTH=width)

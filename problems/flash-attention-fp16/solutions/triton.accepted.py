# Block pointers walk through the keys up to the diagonal, and both products use the tensor cores.
import torch
import triton
import triton.language as tl


@triton.jit
def tile_of(array, first_row, length, dim, ROWS: tl.constexpr, WIDTH: tl.constexpr):
    head = array + tl.program_id(1) * length * dim
    return tl.make_block_ptr(head, (length, dim), (dim, 1), (first_row, 0), (ROWS, WIDTH), (1, 0))


@triton.jit
def load(tile):
    return tl.load(tile, boundary_check=(0, 1), padding_option="zero")


@triton.jit(do_not_specialize=["length"])
def attend(Q, K, V, output, length, dim, scale, TILE: tl.constexpr, WIDTH: tl.constexpr):
    first = tl.program_id(0) * TILE
    queries = load(tile_of(Q, first, length, dim, TILE, WIDTH))
    keys = tile_of(K, 0, length, dim, TILE, WIDTH)
    values = tile_of(V, 0, length, dim, TILE, WIDTH)
    most = tl.full([TILE], -float("inf"), tl.float32)
    total = tl.zeros([TILE], tl.float32)
    blend = tl.zeros([TILE, WIDTH], tl.float32)
    for start in range(0, first + 1, TILE):
        seen = start + tl.arange(0, TILE)[None, :] <= first + tl.arange(0, TILE)[:, None]
        scores = tl.where(seen, tl.dot(queries, load(keys).T) * scale, -float("inf"))
        higher = tl.maximum(most, tl.max(scores, axis=1))
        weights = tl.exp2(scores - higher[:, None])
        shrink = tl.exp2(most - higher)
        blend = tl.dot(weights.to(tl.float16), load(values), blend * shrink[:, None])
        total = total * shrink + tl.sum(weights, axis=1)
        most = higher
        keys = tl.advance(keys, (TILE, 0))
        values = tl.advance(values, (TILE, 0))
    place = tile_of(output, first, length, dim, TILE, WIDTH)
    tl.store(place, (blend / total[:, None]).to(tl.float16), boundary_check=(0, 1))


def solve(
    Q: torch.Tensor,
    K: torch.Tensor,
    V: torch.Tensor,
    output: torch.Tensor,
    heads: int,
    seq_len: int,
    head_dim: int,
) -> None:
    # exp2 is one instruction, so the scale takes in log2(e).
    scale = 1.4426950408889634 * head_dim**-0.5
    width = 64 if head_dim <= 64 else 128
    grid = (triton.cdiv(seq_len, 64), heads)
    attend[grid](Q, K, V, output, seq_len, head_dim, scale, TILE=64, WIDTH=width, num_stages=2)

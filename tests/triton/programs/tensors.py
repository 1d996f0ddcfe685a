# vector-add with N=12, after every kind of thing that our torch does. It reads nothing back until
# the end, so that one rehearsal finds all of its kernels.
import math

import torch
import torch.nn.functional as F  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def add(a, b, c, n):
    i = tl.arange(0, 16)
    tl.store(c + i, tl.load(a + i, mask=i < n) + tl.load(b + i, mask=i < n), mask=i < n)


def raises(kind, work):
    try:
        work()
    except kind:
        return True
    return False


def check_layouts(x):
    assert (x.shape, x.stride(), x.numel(), len(x)) == ((3, 4), (4, 1), 12, 3)
    assert x.T.stride() == (1, 4) and not x.T.is_contiguous() and x[1:].is_contiguous()
    assert x[1:, ::2].data_ptr() == x.data_ptr() + 16 and x[1:, ::2].stride() == (4, 2)
    assert x[..., None, 1].shape == (3, 1) and x[5:].shape == (0, 4) and x[-1, -1].dim() == 0
    assert x.unsqueeze(1).expand(-1, 5, -1).stride() == (4, 0, 1)
    assert x[:, :2].view(3, 1, 2).stride()[::2] == (4, 1)
    assert x[:, ::2].view(6).stride() == (2,)
    assert x.view(torch.uint8).shape == (3, 16) and x.view(2, -1, 3).flatten(1).shape == (2, 6)
    assert torch.empty_like(x.T).stride() == (1, 4)
    assert [part.shape[1] for part in x.chunk(3, dim=1)] == [2, 2]
    assert raises(RuntimeError, lambda: x.T.view(12)) and raises(RuntimeError, lambda: x.view(5))
    assert raises(IndexError, lambda: x[3]) and raises(IndexError, lambda: x[0, 0, 0])
    assert raises(RuntimeError, lambda: x.copy_(x.T)) and not hasattr(x, "sum")
    assert torch.finfo(torch.float16).max == 65504 and torch.finfo(torch.float8_e4m3fn).max == 448
    assert torch.finfo(torch.bfloat16).eps == 2**-7 and torch.iinfo(torch.int8).min == -128
    assert x.device.type == "cuda" and x.to("cuda") is x and not x.cpu().is_cuda


def solve(A, B, C, N):
    x = torch.arange(12, device="cuda", dtype=torch.int32).view(3, 4)
    check_layouts(x)
    y = x.clone()
    y[0] = -1
    y[1:, 1::2] = x[0, :2]
    y[2, 0] = 70000
    deep = torch.arange(32, device="cuda", dtype=torch.int32).view(2, 2, 2, 2, 2)
    odd = [1 / 3, -2.5, 1e-7, 1e6, -math.inf]
    made = [
        (y, [[-1, -1, -1, -1], [4, 0, 6, 1], [70000, 0, 10, 1]]),
        (x.T.reshape(2, 6), [[0, 4, 8, 1, 5, 9], [2, 6, 10, 3, 7, 11]]),
        (deep.permute(4, 3, 2, 1, 0).flatten()[:5], [0, 16, 8, 24, 4]),
        (x[1].float(), [4.0, 5.0, 6.0, 7.0]),
        (torch.cat([x[0], x[2, :1]]), [0, 1, 2, 3, 8]),
        (torch.stack([x[0, :2], x[1, :2]], dim=1), [[0, 4], [1, 5]]),
        (torch.full((2,), -math.inf, device="cuda"), [-math.inf] * 2),
        (torch.eye(2, device="cuda"), [[1, 0], [0, 1]]),
        (A.new_zeros(2, 0), [[], []]),
        (torch.tensor([True, False], device="cuda"), [True, False]),
        (torch.tensor(odd, dtype=torch.half), [1365 / 4096, -2.5, 2**-23, math.inf, -math.inf]),
        (torch.tensor(odd[:2], dtype=torch.bfloat16), [171 / 512, -2.5]),
        (torch.tensor([0.3, -448], dtype=torch.float8_e4m3fn).view(torch.uint8), [0x2A, 0xFE]),
        (torch.tensor([1.5], device="cuda").view(torch.int32), [0x3FC00000]),
    ]
    add[(1,)](A, B, C, N)
    # Far more than the device has, unless each is freed.
    for _ in range(8):
        torch.empty(200 << 20, dtype=torch.uint8, device="cuda")
    for tensor, values in made:
        assert tensor.tolist() == values, (tensor, values)
    assert raises(ValueError, lambda: add[(1,)](A.cpu(), B, C, N))
    print(x[1, :2], f"{x[2, 3]:03d}", int(x[0, 2]))

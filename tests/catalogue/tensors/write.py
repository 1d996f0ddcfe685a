"""Writes the files that the tests of saved cases read, with the libraries that authors use.

Run it from the repository's root, with NumPy, ml_dtypes, PyTorch and safetensors installed.
"""

from pathlib import Path

import ml_dtypes
import numpy as np
import torch
from safetensors.torch import save_file

HERE = Path("tests/catalogue/tensors")
SAVED = Path("tests/catalogue/problems/add-norm-fp8/saved")


def write_every_dtype():
    """Each tensor NAME comes with NAME.f64, its values as PyTorch reads them."""
    random = torch.Generator().manual_seed(0)
    noise = torch.randint(0, 256, (256,), dtype=torch.uint8, generator=random)
    every_byte = torch.arange(256, dtype=torch.uint8)
    tensors = {"bool": noise[:8] > 127}
    for name in ["float8_e4m3fn", "float8_e5m2"]:
        tensors[name] = every_byte.view(getattr(torch, name))
    for name in ["float16", "bfloat16", "float32", "float64"]:
        dtype = getattr(torch, name)
        limits = torch.finfo(dtype)
        edges = [0, -np.inf, np.inf, np.nan, limits.max, limits.tiny, limits.tiny * limits.eps]
        tensors[name] = torch.cat([noise[:64].view(dtype), torch.tensor(edges, dtype=dtype)])
    for name in ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]:
        tensors[name] = noise[:32].view(getattr(torch, name))
    tensors = {name: tensor.clone() for name, tensor in tensors.items()}
    tensors |= {f"{name}.f64": tensor.double().clone() for name, tensor in tensors.items()}
    save_file(tensors, HERE / "dtypes.safetensors", metadata={"format": "pt"})


def write_npy_files():
    """Each file in same/ holds the same array."""
    (HERE / "same").mkdir(exist_ok=True)
    array = np.arange(-12, 12).reshape(2, 3, 4)
    for dtype in ["<f2", "<f4", "<f8", ">f4", "i1", "<i2", "<i4", "<i8", ">i2"]:
        name = dtype.replace("<", "").replace(">", "big-endian-")
        np.save(HERE / f"same/{name}.npy", array.astype(dtype))
    np.save(HERE / "same/fortran.npy", np.asfortranarray(array.astype("f4")))
    for version in [2, 3]:
        with open(HERE / f"same/version-{version}.npy", "wb") as file:
            np.lib.format.write_array(file, array.astype("f4"), version=(version, 0))
    np.save(HERE / "complex.npy", np.array([1j]))
    np.save(HERE / "dict.npy", {"x": 1})


def add_norm_fp8(x, residual, weight, eps):
    h = (x.astype(np.float32) + residual.astype(np.float32)).astype(ml_dtypes.bfloat16)
    wide = h.astype(np.float32)
    y = wide / np.sqrt((wide * wide).mean(-1, keepdims=True) + eps) * weight.astype(np.float32)
    scale = np.abs(y).max(-1, keepdims=True) / 57344
    return {"residual_out": h, "out": (y / scale).astype(ml_dtypes.float8_e5m2), "scale": scale}


def write_numpy_case():
    random = np.random.default_rng(0)
    x, residual = random.standard_normal((2, 2, 3, 32)).astype(ml_dtypes.bfloat16)
    weight = random.uniform(0.5, 2, 32).astype(ml_dtypes.bfloat16)
    inputs = {"x": x, "residual": residual, "weight": weight}
    (SAVED / "numpy").mkdir(parents=True, exist_ok=True)
    for name, value in (inputs | add_norm_fp8(**inputs, eps=1e-6)).items():
        np.save(SAVED / f"numpy/{name}.npy", value)


def write_torch_case():
    """Its sizes, its epsilon and its values are all outside the problem's limits."""
    torch.manual_seed(0)
    x, residual = (10 * torch.randn(2, 3, 20)).bfloat16()
    weight = torch.randn(20).bfloat16()
    y = torch.nn.functional.rms_norm((x + residual).float(), [20], weight.float(), 50.0)
    scale = y.abs().amax(-1) / 57344
    tensors = {"x": x, "residual": residual, "weight": weight, "eps": torch.tensor(50.0)}
    tensors |= {"residual_out": x + residual, "scale": scale}
    tensors["out"] = (y / scale[:, None]).to(torch.float8_e5m2)
    save_file({name: value.clone() for name, value in tensors.items()}, SAVED / "torch.safetensors")


write_every_dtype()
write_npy_files()
write_numpy_case()
write_torch_case()

"""attention_hopper against cuDNN, in one process and on the same arrays."""

import ctypes
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from .timing import Row, time_in_turns

EXERCISE = "attention_hopper"
ROOT = Path(__file__).resolve().parents[2]
SOLUTION = ROOT / "solutions" / "11_transformer_kernels" / f"{EXERCISE}.cu"
BATCH, TOKENS, HEADS, HEAD_DIM = 4, 4096, 16, 128

# Two products of two FLOPs a term, for the half of the scores that are not masked.
FLOPS = 2 * 2 * BATCH * HEADS * HEAD_DIM * TOKENS**2 / 2


class Unavailable(Exception):
    pass


class Failed(Exception):
    pass


def load_solve(source: Path) -> Callable[..., None]:
    if torch.cuda.get_device_capability() != (9, 0):
        raise Unavailable(f"{EXERCISE} needs sm_90a (Hopper, such as an H100).")
    if shutil.which("nvcc") is None:
        raise Unavailable(f"{EXERCISE} needs nvcc on PATH.")

    with tempfile.TemporaryDirectory() as folder:
        entry, library = Path(folder, "entry.cu"), Path(folder, "solve.so")
        entry.write_text(
            f'#include "{source.resolve()}"\n'
            'extern "C" void* find_solve() { return reinterpret_cast<void*>(&solve); }\n'
        )
        flags = ["-O3", "-std=c++17", "-gencode=arch=compute_90a,code=sm_90a", "-Xcompiler=-fPIC"]
        command = ["nvcc", *flags, "-shared", f"-I{ROOT / 'common'}", entry, "-o", library]
        if subprocess.run([str(word) for word in command], check=False).returncode != 0:
            raise Failed(f"{source} does not compile.")
        find_solve = ctypes.CDLL(str(library)).find_solve

    find_solve.restype = ctypes.c_void_p
    pointer, size = ctypes.c_void_p, ctypes.c_int
    return ctypes.CFUNCTYPE(None, *[pointer] * 4, *[size] * 5, pointer)(find_solve())


def check(q: Tensor, k: Tensor, v: Tensor, out: Tensor) -> None:
    """Holds every element to float64, allowing for weights and results that are rounded to bf16."""
    future = torch.ones(TOKENS, TOKENS, dtype=torch.bool, device="cuda").triu(1)
    for sequence in range(BATCH):
        for head in range(HEADS):
            queries, keys, values, got = (x[sequence, :, head].double() for x in (q, k, v, out))
            scores = queries @ keys.T / HEAD_DIM**0.5
            weights = scores.masked_fill_(future, -torch.inf).softmax(-1)
            bound = 3 * 2**-8 * (weights @ values.abs())
            if not ((got - weights @ values).abs() <= bound).all():
                raise Failed(f"head {head} of sequence {sequence} is wrong, so it gets no time.")


def measure(source: Path) -> Row:
    solve = load_solve(source)
    q, k, v, out = torch.randn(
        4, BATCH, TOKENS, HEADS, HEAD_DIM, dtype=torch.bfloat16, device="cuda"
    )
    heads_first = [x.transpose(1, 2) for x in (q, k, v)]
    addresses = [x.data_ptr() for x in (q, k, v, out)]
    stream = torch.cuda.current_stream().cuda_stream

    def renew() -> None:
        for x in (q, k, v):
            x.normal_()
        out.fill_(torch.nan)

    def ours() -> None:
        solve(*addresses, BATCH, TOKENS, HEADS, HEADS, HEAD_DIM, stream)

    def eager() -> None:
        scaled_dot_product_attention(*heads_first, is_causal=True)

    def cudnn() -> None:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            eager()

    timing, baseline, default = time_in_turns([ours, cudnn, eager], renew)
    check(q, k, v, out)
    return {
        "exercise": EXERCISE,
        "shape": f"{BATCH}x{HEADS}x{TOKENS}x{HEAD_DIM} bf16, causal",
        "ms": timing.ms,
        "baseline": "cuDNN",
        "baseline_ms": baseline.ms,
        "ratio": baseline.ms / timing.ms,
        "noise": max(timing.noise, baseline.noise),
        "tflop_per_s": FLOPS / timing.ms / 1e9,
        "eager_ms": default.ms,
    }

"""Each tuned exercise as someone would write it in PyTorch, on the shape that `bench` uses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from .timing import Row, time_in_turns


@dataclass(frozen=True)
class Operation:
    exercise: str
    shape: str
    function: Callable[..., object]
    make_inputs: Callable[[], list[Tensor]]
    # False where torch.compile has nothing to fuse, and would call the same library.
    compiles: bool = True

    def measure(self, compiled: bool) -> Row:
        torch.backends.cudnn.allow_tf32 = False  # The float32 exercises may not use it either.
        functions = {"eager_ms": self.function}
        if compiled and self.compiles:
            functions["compiled_ms"] = torch.compile(self.function, dynamic=False)
        inputs = self.make_inputs()
        timings = time_in_turns([partial(function, *inputs) for function in functions.values()])
        row: Row = {"exercise": self.exercise, "shape": self.shape}
        return row | {key: timing.ms for key, timing in zip(functions, timings, strict=True)}


def f32(*shape: int) -> Tensor:
    return torch.empty(shape, device="cuda").uniform_(-1, 1)


def bf16(*shape: int) -> Tensor:
    return f32(*shape).bfloat16()


def u8(*shape: int) -> Tensor:
    return torch.randint(256, shape, dtype=torch.uint8, device="cuda")


def i32(n: int) -> Tensor:
    return torch.randint(-(2**31), 2**31, (n,), dtype=torch.int32, device="cuda")


def gray(rgb: Tensor) -> Tensor:
    return (0.299 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2] + 0.5).to(torch.uint8)


def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


def residual_rmsnorm(x: Tensor, residual: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    total = x + residual
    return total, functional.rms_norm(total, weight.shape, weight, 1e-6)


def rope(x: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    first, second = x.chunk(2, dim=-1)
    return x * cosines + torch.cat((-second, first), dim=-1) * sines


def times_transposed(a: Tensor, b: Tensor) -> Tensor:
    return a @ b.T


ALL = [
    Operation(
        "saxpy_wide",
        "2^28 f32",
        lambda x, y: y.add_(x, alpha=2.5),
        lambda: [f32(1 << 28), f32(1 << 28)],
    ),
    Operation("gray_wide", "16384x16384 RGB u8", gray, lambda: [u8(16384, 16384, 3)]),
    Operation(
        "transpose_wide", "16384x16384 f32", lambda x: x.T.contiguous(), lambda: [f32(16384, 16384)]
    ),
    Operation(
        "conv2d_fast",
        "8192x8192 f32, 7x7",
        partial(functional.conv2d, padding=3),
        lambda: [f32(1, 1, 8192, 8192), f32(1, 1, 7, 7)],
        compiles=False,
    ),
    Operation("reduce_wide", "2^28 f32", lambda x: x.sum(), lambda: [f32(1 << 28)]),
    Operation(
        "histogram_wide",
        "2^30 u8, uniform",
        partial(torch.bincount, minlength=256),
        lambda: [u8(1 << 30)],
        compiles=False,
    ),
    Operation("scan_lookback", "2^28 f32", lambda x: x.cumsum(0), lambda: [f32(1 << 28)]),
    Operation(
        "radix_sort", "2^26 i32, with indices", torch.sort, lambda: [i32(1 << 26)], compiles=False
    ),
    Operation("softmax_wide", "32768x4096 bf16", softmax, lambda: [bf16(32768, 4096)]),
    Operation("softmax_wide", "1024x131072 bf16", softmax, lambda: [bf16(1024, 131072)]),
    Operation(
        "residual_rmsnorm",
        "32768x4096 bf16",
        residual_rmsnorm,
        lambda: [bf16(32768, 4096), bf16(32768, 4096), bf16(4096)],
    ),
    Operation(
        "rope",
        "4x8192x32x128 bf16",
        rope,
        lambda: [bf16(4, 8192, 32, 128), bf16(8192, 1, 128), bf16(8192, 1, 128)],
    ),
    Operation(
        "gemv", "24576x4096 bf16", lambda m, x: m @ x, lambda: [bf16(24576, 4096), bf16(4096)]
    ),
    Operation(
        "sgemm_pipelined",
        "4096^3 f32",
        torch.matmul,
        lambda: [f32(4096, 4096), f32(4096, 4096)],
        compiles=False,
    ),
    Operation(
        "gemm_hopper",
        "4096^3 bf16",
        times_transposed,
        lambda: [bf16(4096, 4096), bf16(4096, 4096)],
        compiles=False,
    ),
    Operation(
        "gemm_hopper",
        "8192^3 bf16",
        times_transposed,
        lambda: [bf16(8192, 8192), bf16(8192, 8192)],
        compiles=False,
    ),
]

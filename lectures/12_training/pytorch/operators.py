"""What PyTorch must know of each operator besides its kernel.

- The schema gives its name and types.
- The fake makes outputs of the right shape and launches nothing. torch.compile traces with it.
- The backward function, with what forward saves for it, is its link in autograd's chain.
"""

from typing import Any

import torch
from torch import Tensor
from torch.library import define, impl, register_autograd, register_fake

ops = torch.ops.workbook
Pair = tuple[Tensor, Tensor]


def like(x: Tensor, *_: Tensor) -> Tensor:
    return x.new_empty(x.shape)


def save_inputs(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


def save_output(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    ctx.save_for_backward(output)


def save_shapes(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    ctx.shapes = [x.shape for x in inputs]


def declare(name: str, schema: str, fake: Any) -> None:
    define(f"workbook::{name}", schema)
    register_fake(f"workbook::{name}", fake)


# add: b has the shape of a, or is a bias for each of its rows.
def add_backward(ctx: Any, d_sum: Tensor) -> Pair:
    is_bias = len(ctx.shapes[1]) < d_sum.dim()
    return d_sum, ops.bias_backward(d_sum) if is_bias else d_sum


declare("add", "(Tensor a, Tensor b) -> Tensor", like)
declare("bias_backward", "(Tensor d_sum) -> Tensor", lambda d: d.new_empty(d.shape[-1]))
register_autograd("workbook::add", add_backward, setup_context=save_shapes)

# row_sum: over the last dimension.
declare("row_sum", "(Tensor x) -> Tensor", lambda x: x.new_empty(x.shape[:-1]))
declare(
    "row_sum_backward",
    "(Tensor d_sums, SymInt length) -> Tensor",
    lambda d_sums, length: d_sums.new_empty((*d_sums.shape, length)),
)
register_autograd(
    "workbook::row_sum",
    lambda ctx, d_sums: ops.row_sum_backward(d_sums, ctx.shapes[0][-1]),
    setup_context=save_shapes,
)

# matmul: of two matrices.
declare(
    "matmul", "(Tensor a, Tensor b) -> Tensor", lambda a, b: a.new_empty(a.shape[0], b.shape[1])
)
declare(
    "matmul_backward",
    "(Tensor a, Tensor b, Tensor d_c) -> (Tensor, Tensor)",
    lambda a, b, d_c: (like(a), like(b)),
)
register_autograd(
    "workbook::matmul",
    lambda ctx, d_c: ops.matmul_backward(*ctx.saved_tensors, d_c),
    setup_context=save_inputs,
)

# softmax: over the last dimension.
declare("softmax", "(Tensor x) -> Tensor", like)
declare("softmax_backward", "(Tensor p, Tensor d_p) -> Tensor", like)
register_autograd(
    "workbook::softmax",
    lambda ctx, d_p: ops.softmax_backward(*ctx.saved_tensors, d_p),
    setup_context=save_output,
)


# residual_rmsnorm: returns x + residual, and that normalised. Only an input or an output can be
# saved, so the scales are a third output of an inner operator.
def save_for_norm(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
    total, _, scales = output
    ctx.mark_non_differentiable(scales)
    ctx.save_for_backward(total, scales, inputs[2])


def norm_backward(ctx: Any, d_sum: Tensor, d_normed: Tensor, _: Tensor) -> tuple[Any, ...]:
    d_x, d_weight = ops.residual_rmsnorm_backward(*ctx.saved_tensors, d_sum, d_normed)
    return d_x, d_x, d_weight, None


def residual_rmsnorm(x: Tensor, residual: Tensor, weight: Tensor, epsilon: float = 1e-5) -> Pair:
    total, normed, _ = ops.residual_rmsnorm_forward(x, residual, weight, epsilon)
    return total, normed


declare(
    "residual_rmsnorm_forward",
    "(Tensor x, Tensor residual, Tensor weight, float epsilon) -> (Tensor, Tensor, Tensor)",
    lambda x, *_: (like(x), like(x), x.new_empty(x.numel() // x.shape[-1])),
)
declare(
    "residual_rmsnorm_backward",
    "(Tensor sum, Tensor scales, Tensor weight, Tensor d_sum, Tensor d_normed) -> (Tensor, Tensor)",
    lambda total, scales, weight, *_: (like(total), like(weight)),
)
register_autograd("workbook::residual_rmsnorm_forward", norm_backward, setup_context=save_for_norm)
define(
    "workbook::residual_rmsnorm",
    "(Tensor x, Tensor residual, Tensor weight, float epsilon=1e-5) -> (Tensor, Tensor)",
)
impl("workbook::residual_rmsnorm", "CompositeImplicitAutograd", residual_rmsnorm)

"""One network written twice, with our operators and with PyTorch's, and trained side by side."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, rms_norm

ops = torch.ops.workbook
BATCH, PIXELS, WIDTH, MEMORIES, CLASSES = 32, 48, 32, 16, 10
STEPS = 60
LOSS_BOUND = 1e-4  # As in train_tiny.


@torch.compile(fullgraph=True)  # An operator that it could not capture would be an error.
def our_loss(weights: list[Tensor], pixels: Tensor, labels: Tensor) -> Tensor:
    embed, keys, bias, values, gain, readout = weights
    features = ops.matmul(pixels, embed)
    attention = ops.softmax(ops.add(ops.matmul(features, keys), bias))
    _, normed = ops.residual_rmsnorm(ops.matmul(attention, values), features, gain, 1e-5)
    losses = cross_entropy(ops.matmul(normed, readout), labels, reduction="none")
    total: Tensor = ops.row_sum(losses)
    return total / BATCH


def their_loss(weights: list[Tensor], pixels: Tensor, labels: Tensor) -> Tensor:
    embed, keys, bias, values, gain, readout = weights
    features = pixels @ embed
    attention = torch.softmax(features @ keys + bias, dim=-1)
    normed = rms_norm(attention @ values + features, [WIDTH], gain, 1e-5)
    return cross_entropy(normed @ readout, labels)


def first_weights() -> list[Tensor]:
    shapes = [(PIXELS, WIDTH), (WIDTH, MEMORIES), (MEMORIES, WIDTH), (WIDTH, CLASSES)]
    embed, keys, values, readout = (torch.randn(shape) / shape[0] ** 0.5 for shape in shapes)
    return [embed, keys, torch.zeros(MEMORIES), values, torch.ones(WIDTH), readout]


def train_both() -> bool:
    """The task is to tell which of ten patterns lies under heavy noise."""
    torch.manual_seed(0)
    patterns = torch.randn(CLASSES, PIXELS)
    start = first_weights()
    ours = [w.cuda().requires_grad_() for w in start]
    theirs = [w.cuda().double().requires_grad_() for w in start]
    optimisers = [torch.optim.AdamW(w, lr=0.01, eps=1e-6) for w in (ours, theirs)]

    print("step      ours   PyTorch      gap")
    for step in range(1, STEPS + 1):
        labels = torch.randint(CLASSES, [BATCH])
        pixels = (patterns[labels] + 1.5 * torch.randn(BATCH, PIXELS)).cuda()
        loss = our_loss(ours, pixels, labels.cuda())
        expected = their_loss(theirs, pixels.double(), labels.cuda())
        torch.autograd.backward([loss, expected])
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()

        gap = abs(loss.item() - expected.item())
        close = gap <= LOSS_BOUND
        if step == 1 or step % 10 == 0 or not close:
            print(f"{step:4}  {loss.item():8.6f}  {expected.item():8.6f}  {gap:7.1e}")
        if not close:
            return False
    return True

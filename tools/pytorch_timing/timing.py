"""Fair timing: a cold L2, candidates in alternation, launch cost hidden from all, the median."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

SAMPLES = 21

# Far more than any L2 holds. Reading it also keeps the GPU busy while Python queues the real work.
FLUSH_BYTES = 1 << 30

Row = dict[str, str | float]


@dataclass(frozen=True)
class Timing:
    ms: float
    noise: float  # The distance between the quartiles, as a share of the median.


def time_in_turns(
    candidates: Sequence[Callable[[], object]], before_round: Callable[[], object] = lambda: None
) -> list[Timing]:
    flush = torch.ones(FLUSH_BYTES // 4, device="cuda")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    for candidate in candidates:
        candidate()  # Not timed: the first call loads or compiles kernels.

    samples: list[list[float]] = [[] for _ in candidates]
    for _ in range(SAMPLES):
        before_round()
        for candidate, times in zip(candidates, samples, strict=True):
            flush.sum()
            start.record()
            candidate()
            stop.record()
            stop.synchronize()
            times.append(start.elapsed_time(stop))

    quartiles = (statistics.quantiles(times, n=4) for times in samples)
    return [Timing(median, (high - low) / median) for low, median, high in quartiles]

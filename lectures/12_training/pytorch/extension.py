"""Builds the operators and loads them. After load(), they are torch.ops.workbook.NAME."""

import importlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
EXIT_UNAVAILABLE = 3


def unavailable(reason: str) -> NoReturn:
    print(f"UNAVAILABLE: {reason}", file=sys.stderr)
    sys.exit(EXIT_UNAVAILABLE)


def require_tools() -> None:
    if importlib.util.find_spec("torch") is None:
        unavailable("this needs PyTorch: python3 -m pip install torch ninja")
    import torch

    if not hasattr(torch.library, "register_autograd"):
        unavailable(f"PyTorch {torch.__version__} is too old: python3 -m pip install -U torch")
    if not torch.cuda.is_available():
        unavailable("PyTorch finds no GPU. docs/setup.md tells how to get one.")
    from torch.utils import cpp_extension

    if not cpp_extension.CUDA_HOME or not Path(cpp_extension.CUDA_HOME, "bin/nvcc").exists():
        unavailable("this needs nvcc: install the CUDA Toolkit, or set CUDA_HOME to its folder")
    if not cpp_extension.is_ninja_available():
        unavailable("PyTorch builds with Ninja: python3 -m pip install ninja")


def gather_mine(folder: Path) -> Path:
    """Has the checker fill a folder with the learner's kernels, wherever those pass."""
    command = [str(ROOT / "workbook"), "mine", str(HERE / "kernels.cu"), "-o", str(folder)]
    done = subprocess.run(command, env={**os.environ, "WORKBOOK_HOME": str(ROOT)}, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return folder


def build(kernels: Path, folder: Path) -> None:
    """Compiles what has changed since the last time, and loads the result."""
    from torch.utils import cpp_extension

    importlib.import_module("operators")
    folder.mkdir(parents=True, exist_ok=True)
    cpp_extension.load(
        name="workbook_operators",
        sources=[str(HERE / "binding.cpp"), str(HERE / "kernels.cu")],
        extra_include_paths=[str(ROOT / "common"), str(kernels)],
        extra_cuda_cflags=["-O2"],
        build_directory=str(folder),
        is_python_module=False,
    )


def load(mine: bool = False) -> None:
    """With `mine`, the learner's own kernels run wherever they pass. Call it once."""
    require_tools()
    folder = ROOT / ".workbook/pytorch" / ("mine" if mine else "solutions")
    kernels = gather_mine(folder / "kernels") if mine else ROOT / "solutions"
    if not kernels.is_dir():
        unavailable("this workbook has no solutions. Solve the exercises, and add --mine.")
    if not (folder / "build.ninja").exists():
        print("Compiling the operators, which takes a minute the first time.", file=sys.stderr)
    build(kernels, folder)

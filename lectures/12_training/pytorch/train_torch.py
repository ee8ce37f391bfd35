"""train_tiny's network in PyTorch, on the exercises' kernels. There is no backward() to write.

A copy made of PyTorch's own operators takes the same steps in double, and the two must agree.

  python3 lectures/12_training/pytorch/train_torch.py [--mine]
"""

import argparse
import sys

import extension

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trains a network on the exercises' kernels.")
    parser.add_argument("--mine", action="store_true", help="use your own kernels that pass")
    extension.load(mine=parser.parse_args().mine)

    from comparison import train_both  # Only now, since it needs PyTorch.

    right = train_both()
    print("The result is right." if right else "The result is WRONG.")
    sys.exit(0 if right else 1)

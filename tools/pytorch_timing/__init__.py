"""The parts of time_pytorch.py. All of them import PyTorch."""

# The runtime that simulated programs link with, and the toolchain that builds them.

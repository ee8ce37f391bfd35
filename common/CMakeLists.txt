# The parts of common that are compiled ahead, with optimisation, rather than included.

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

from daemons import slurm_cluster  # noqa: F401

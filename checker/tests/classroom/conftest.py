from daemons import slurm_cluster  # noqa: F401

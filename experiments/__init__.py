"""Scripts that rebuild every figure in the docs. Run them from the repository root: `python -m experiments.NAME`."""

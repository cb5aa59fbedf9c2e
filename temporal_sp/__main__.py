"""`python -m temporal_sp` is `tsp`."""

from temporal_sp.cli.main import main

main()
